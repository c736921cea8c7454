"""What a forager sees."""

from dataclasses import dataclass

import numpy as np

from adhoclab.sim.arrays import Bools, Floats, Ints
from adhoclab.sim.foraging.rules import (
    NO_ITEM,
    Board,
    State,
    cone_of,
    make_board,
    sees,
    squared_reach,
)
from adhoclab.sim.foraging.setup import Parameters
from adhoclab.sim.grid import EMPTY

UNSEEN = -1  # the cell, facing or action of something outside the view cone


@dataclass(frozen=True, slots=True)
class ForagingView:
    """Positions, facings and weights. Levels, cones, types, targets and roles are not here."""

    board: Board
    state: State
    seen: Bools | None = None  # [cell]; None if the whole board is in sight

    @property
    def positions(self) -> Ints:
        """An (x, y) row for each seat."""
        return self.board.grid.points(self.state.cells)

    @property
    def item_positions(self) -> Ints:
        """An (x, y) row for each item, collected or not."""
        return self.board.grid.points(self.board.item_cells)

    @property
    def weights(self) -> Floats:
        return self.board.weights

    @property
    def present(self) -> Bools:
        """For each item, whether it is still on the board."""
        return self.state.present.astype(bool)

    def through_cone(self, seat: int, parameters: Parameters) -> "ForagingView":
        """This view, with all that lies outside a seat's cone blanked out. Obstacles stay."""
        board, state, grid = self.board, self.state, self.board.grid
        eye = state.cells[seat]
        reach, cone = squared_reach(grid, parameters.radius), cone_of(parameters.angle)
        dx, dy = grid.x - grid.x[eye], grid.y - grid.y[eye]
        seen = np.asarray(sees(dx, dy, state.facing[seat], reach, cone))
        items, agents = seen[board.item_cells] & self.present, seen[state.cells]
        return ForagingView(
            make_board(grid, np.where(items, board.item_cells, UNSEEN), board.weights * items),
            State(
                cells=np.where(agents, state.cells, UNSEEN),
                facing=np.where(agents, state.facing, UNSEEN),
                lifted=np.where(agents, state.lifted, NO_ITEM),
                occupant=np.where(seen, state.occupant, EMPTY),
                present=items.astype(np.int32),
                items=np.argsort(~items, kind="stable").astype(np.int32),
                left=np.array([items.sum()], np.int32),
            ),
            seen,
        )
