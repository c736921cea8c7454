"""What a predator sees."""

from dataclasses import dataclass

from adhoclab.sim.arrays import Ints, ints
from adhoclab.sim.pursuit.rules import PREY, Board


@dataclass(frozen=True, slots=True)
class PursuitView:
    """Where everyone stands, and the possible tasks. Types and the true task are not here."""

    board: Board
    cells: Ints  # [seat]; the prey is last

    @property
    def size(self) -> tuple[int, int]:
        return self.board.grid.width, self.board.grid.height

    @property
    def positions(self) -> Ints:
        """An (x, y) row for each seat."""
        return self.board.grid.points(self.cells)

    @property
    def offsets(self) -> Ints:
        """For each predator, its (x, y) from the prey, the shorter way round."""
        positions = self.positions
        half = [(side - 1) // 2 for side in self.size]
        return ints((positions[:PREY] - positions[PREY] + half) % self.size - half)
