"""What a predator sees."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np

from adhoclab.sim.arrays import Ints, frozen, ints, is_frozen
from adhoclab.sim.pursuit.rules import PREY, Board, make_board
from adhoclab.sim.pursuit.setup import Task
from adhoclab.sim.views import (
    CheckedView,
    check_apart,
    checked_cells,
    checked_ints,
    checked_size,
    is_same,
)


@dataclass(frozen=True, slots=True)
class PursuitView(CheckedView):
    """Where everyone stands, and the possible tasks. Types and the true task are not here."""

    board: Board
    cells: Ints  # [seat]; the prey is last

    @classmethod
    def of(cls, board: Board, cells: Ints) -> Self:
        """A read-only snapshot of a position that the rules made, which is taken on trust."""
        return cls(board, frozen(cells))._trust()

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
        return _offsets(self.size, tuple(self.cells.tolist())).copy()

    def _fields(self) -> tuple[Any, ...]:
        return self.board, self.cells

    def _rebuilt(self) -> Self:
        board = _checked_board(self.board)
        cells = checked_cells("cells", self.cells, board.grid)
        check_apart(cells, board.grid)
        return self.of(board, cells)


@lru_cache(maxsize=1)  # each imagined predator in plain Python asks of the same position
def _offsets(size: tuple[int, int], cells: tuple[int, ...]) -> Ints:
    (width, height), (prey_y, prey_x) = size, divmod(cells[PREY], size[0])
    left, up = (width - 1) // 2, (height - 1) // 2
    return ints(
        [
            ((cell - prey_x + left) % width - left, (cell // width - prey_y + up) % height - up)
            for cell in cells[:PREY]
        ]
    )


def _checked_board(board: Board) -> Board:
    """A torus, on which each task's posts lie the same way round every cell."""
    width, height = size = checked_size(board.grid)
    if np.ndim(board.posts) != 3 or not np.size(board.posts):
        raise ValueError("board.posts should be an array of [task, cell, post]")
    posts = checked_ints("board.posts", board.posts, np.shape(board.posts), 0, width * height - 1)
    offsets = [
        tuple((cell % width, cell // width) for cell in task) for task in posts[:, 0].tolist()
    ]
    rebuilt = make_board(size, tuple(Task("", each) for each in offsets))
    if not is_same(rebuilt, board._replace(posts=posts)):
        raise ValueError(f"the board's grid and posts are not those of a {width}×{height} torus")
    return board if is_frozen(board) and is_same(rebuilt, board) else rebuilt
