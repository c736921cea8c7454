"""Pursuit as a Mesa model."""

from collections.abc import Sequence

from adhoclab.sim.arrays import Fields, Ints
from adhoclab.sim.grid import Grid, Point
from adhoclab.sim.policy import Policy
from adhoclab.sim.pursuit import rules
from adhoclab.sim.pursuit.setup import PursuitSetup
from adhoclab.sim.pursuit.view import PursuitView
from adhoclab.sim.space import GridEpisode, GridPlayer


class PursuitModel(GridEpisode[PursuitView]):
    setup: PursuitSetup
    torus = True
    capacity = 1
    idle_action = rules.STAY

    def __init__(
        self, setup: PursuitSetup, policies: Sequence[Policy[PursuitView]], seed: int
    ) -> None:
        self.board = rules.make_board(setup.size, setup.tasks)
        self.cells = self.layout.cells(seat.position for seat in setup.seats)
        occupant = rules.make_occupant(self.board, self.cells)
        self.caught = rules.is_caught(self.board, self.cells, occupant, setup.task)
        super().__init__(setup, policies, seed)
        self.hidden = rules.make_hidden(self.board, self.cells, self.stream)
        self.reward += self.caught

    @property
    def layout(self) -> Grid:
        return self.board.grid

    @property
    def size(self) -> Point:
        return self.setup.size

    def locate(self, piece: GridPlayer) -> Point:
        return self.layout.point(self.cells[piece.seat])

    def place(self, piece: GridPlayer, point: Point) -> None:
        wanted = self.cells.copy()
        wanted[piece.seat] = self.layout.cells([point])[0]
        if wanted[piece.seat] in self.cells:  # by an empty seat, which the grid does not show
            raise ValueError(f"{point} is taken")
        rules.place(self.cells, self.hidden, wanted)
        occupant = self.hidden.occupant
        self.caught = rules.is_caught(self.board, self.cells, occupant, self.setup.task)
        self.reward += self.caught

    def look(self) -> list[PursuitView]:
        return [PursuitView.of(self.board, self.cells)] * len(self.players)

    def apply(self, actions: Ints) -> float:
        self.caught = rules.step(self.board, self.cells, self.hidden, actions, self.setup.task)
        return float(self.caught)

    def is_finished(self) -> bool:
        return self.caught

    def snapshot(self) -> Fields:
        return {"positions": self.layout.points(self.cells)}

    def measure(self) -> dict[str, float]:
        # A prey that is caught where it starts counts too, though no step paid for it.
        return {"reward": float(self.caught)}
