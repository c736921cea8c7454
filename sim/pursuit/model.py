"""Pursuit as a Mesa model."""

from collections.abc import Sequence

from adhoclab.sim import pursuit
from adhoclab.sim.arrays import Fields, Ints
from adhoclab.sim.grid import Grid, Point
from adhoclab.sim.policy import Policy
from adhoclab.sim.pursuit import PursuitSetup, PursuitView
from adhoclab.sim.space import GridEpisode, GridPlayer


class PursuitModel(GridEpisode[PursuitView]):
    setup: PursuitSetup
    torus = True
    capacity = 1
    idle_action = pursuit.STAY

    def __init__(
        self, setup: PursuitSetup, policies: Sequence[Policy[PursuitView]], seed: int
    ) -> None:
        self.board = pursuit.make_board(setup.size, setup.tasks)
        self.cells = self.layout.cells(seat.position for seat in setup.seats)
        occupant = pursuit.make_occupant(self.board, self.cells)
        self.caught = pursuit.is_caught(self.board, self.cells, occupant, setup.task)
        super().__init__(setup, policies, seed)
        self.hidden = pursuit.make_hidden(self.board, self.cells, self.stream)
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
        pursuit.place(self.cells, self.hidden, wanted)
        occupant = self.hidden.occupant
        self.caught = pursuit.is_caught(self.board, self.cells, occupant, self.setup.task)
        self.reward += self.caught

    def look(self) -> list[PursuitView]:
        return [PursuitView.of(self.board, self.cells)] * len(self.players)

    def apply(self, actions: Ints) -> float:
        self.caught = pursuit.step(self.board, self.cells, self.hidden, actions, self.setup.task)
        return float(self.caught)

    def is_finished(self) -> bool:
        return self.caught

    def snapshot(self) -> Fields:
        return {"positions": self.layout.points(self.cells)}

    def measure(self) -> dict[str, float]:
        # A prey that is caught where it starts counts too, though no step paid for it.
        return {"reward": float(self.caught)}
