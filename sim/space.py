"""Episodes whose agents stand on a Mesa grid."""

import copyreg
import weakref
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from mesa.discrete_space import CellAgent, OrthogonalVonNeumannGrid

from adhoclab.sim.arrays import Ints
from adhoclab.sim.episode import Episode, Player
from adhoclab.sim.grid import Grid
from adhoclab.sim.policy import View


class Piece(CellAgent):
    """Anything that takes up a cell."""

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_mesa_cell": None}


class GridPlayer(Player, Piece):
    pass


class GridEpisode(Episode[View]):
    """A world calls `lay_grid` once it is built, and `follow` after the rules have moved."""

    player_class = GridPlayer
    torus: ClassVar[bool] = False

    @property
    @abstractmethod
    def layout(self) -> Grid: ...

    @abstractmethod
    def pieces(self) -> Iterator[tuple[Piece, int]]:
        """Everything on the board, with its cell."""

    def lay_grid(self) -> None:
        width, height = self.layout.width, self.layout.height
        self.grid = OrthogonalVonNeumannGrid((width, height), self.torus, random=self.random)
        self._cells = [self.grid[x, y] for y in range(height) for x in range(width)]
        for piece, cell in self.pieces():
            piece.cell = self._cells[cell]
        # Mesa registers a class for each grid, and would keep it for good.
        weakref.finalize(self, copyreg.dispatch_table.pop, type(self._cells[0]), None)

    def follow(self, cells: Ints) -> None:
        """Move the players to the cells that the rules gave them."""
        players: Sequence[Any] = self.players
        for player, number in zip(players, cells.tolist(), strict=True):
            if player.cell is not (cell := self._cells[number]):
                player.cell = cell

    # Mesa would copy a grid by making a class for each cell, so a copy lays a new one.
    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("grid", "_cells")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.lay_grid()
