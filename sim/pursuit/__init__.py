"""Pursuit: predators close in on a prey that wanders a torus.

The Mesa model plays by these rules, and the search simulates by them. The whole state is `cells`,
a cell for each seat. The prey has the last seat.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from adhoclab.sim.arrays import (
    NOTHING,
    Floats,
    Ints,
    Observations,
    frozen,
    frozen_fields,
    ints,
    is_frozen,
)
from adhoclab.sim.compiled import compiled, inlined, natural
from adhoclab.sim.frame import Role, Seat, Setup, fit_on
from adhoclab.sim.grid import AGENT, EMPTY, Grid, Point, make_grid, move_all, own_first
from adhoclab.sim.observation import Field, Layout, Observer
from adhoclab.sim.rng import Stream
from adhoclab.sim.views import (
    CheckedView,
    check_apart,
    checked_cells,
    checked_ints,
    checked_size,
    is_same,
)

# An episode before its first step.


class Quarry(StrEnum):
    PREY = "prey"


@dataclass(frozen=True)
class Animal(Seat):
    role: Role | Quarry  # type: ignore[assignment]
    position: tuple[int, int]


@dataclass(frozen=True)
class Task:
    """A way to catch the prey: a predator at each of these offsets from it."""

    name: str
    offsets: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class PursuitSetup(Setup):
    world = "pursuit"
    artist = "adhoclab.viz.worlds.pursuit:PursuitArtist"
    action_names = ("east", "west", "south", "north", "stay")

    seats: tuple[Animal, ...]  # the prey is last
    size: tuple[int, int]
    tasks: tuple[Task, ...]  # those that are possible; classic pursuit has only one
    task: int = field()  # the index of the true one

    @property
    def task_names(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(task.name for task in self.tasks)

    def is_possible(self) -> bool:
        return fit_on(self.size, [seat.position for seat in self.seats])


# The rules.

EAST, WEST, SOUTH, NORTH, STAY = range(5)
MOVES = 4
ACTIONS = 5
OFFSETS = ((1, 0), (-1, 0), (0, 1), (0, -1), (0, 0))
PREY = -1  # its seat


class Board(NamedTuple):
    """What never changes in an episode, and is no secret. It is always read-only."""

    grid: Grid
    posts: Ints  # [task, the prey's cell, post]: the cells that predators must hold

    def __deepcopy__(self, memo: Any) -> "Board":
        return self if is_frozen(self) else frozen_fields(Board, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return frozen_fields, (Board, tuple(self))


class HiddenState(NamedTuple):
    """What the rules need beyond the visible state."""

    occupant: Ints  # [cell]: AGENT or EMPTY
    order: Ints  # [seat]: scratch
    stream: Stream


@lru_cache(maxsize=8)
def make_board(size: Point, tasks: tuple[Task, ...]) -> Board:
    posts = [make_grid(size, task.offsets, torus=True).neighbours for task in tasks]
    return Board(make_grid(size, OFFSETS, torus=True), frozen(ints(posts)))


def make_occupant(board: Board, cells: Ints) -> Ints:
    occupant = np.full(len(board.grid.x), EMPTY, np.int32)
    occupant[cells] = AGENT
    return occupant


def make_hidden(board: Board, cells: Ints, stream: Stream) -> HiddenState:
    return HiddenState(make_occupant(board, cells), cells.copy(), stream)


@compiled
def step(board: Board, cells: Ints, hidden: HiddenState, actions: Ints, task: int) -> bool:
    """Play a joint action in place, and return whether it caught the prey."""
    move_all(board.grid, cells, hidden.occupant, actions, hidden.order, hidden.stream)
    return is_caught(board, cells, hidden.occupant, task)


@inlined
def is_caught(board: Board, cells: Ints, occupant: Ints, task: int) -> bool:
    caught, prey = True, natural(cells[PREY])
    for post in range(board.posts.shape[2]):
        caught &= occupant[natural(board.posts[natural(task), prey, post])] == AGENT
    return bool(caught)


@inlined
def place(cells: Ints, hidden: HiddenState, wanted: Ints) -> None:
    """Pick everyone up and put them down on the wanted cells."""
    for seat in range(len(cells)):
        hidden.occupant[cells[seat]] = EMPTY
    for seat in range(len(cells)):
        cells[seat] = wanted[seat]
        hidden.occupant[cells[seat]] = AGENT


@inlined
def gaps(grid: Grid, origin: int, goal: int) -> tuple[int, int]:
    """The shorter way round on each axis, with its sign. Half the board counts as positive."""
    return (
        shorter_way(grid.x[goal] - grid.x[origin], grid.width),
        shorter_way(grid.y[goal] - grid.y[origin], grid.height),
    )


@inlined
def shorter_way(gap: int, side: int) -> int:
    return gap - side * (2 * gap > side) + side * (2 * gap <= -side)


# What a predator sees.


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


# What it observes in the environments. docs/environments.md lists the fields.


class PursuitObserver(Observer):
    def __init__(self, opening: PursuitView) -> None:
        super().__init__(opening)
        size, seats = np.array(opening.size), len(opening.cells)
        self.layout = Layout(
            offsets=Field((seats - 1, 2), -((size - 1) // 2), size // 2),
            actions=Field((seats,), NOTHING, 4),
            task=Field((), NOTHING, len(opening.board.posts) - 1),
        )
        self.width = self.layout.width

    def describe(self, model: Any) -> Layout:
        return self.layout

    def observe(self, view: PursuitView, actions: Ints, seats: Ints, told: Floats) -> Observations:
        out = np.empty((len(seats), self.width), np.float32)
        observe(view.board.grid, view.cells, actions, seats, told, out)
        return out


@compiled
def observe(
    grid: Grid, cells: Ints, actions: Ints, seats: Ints, tasks: Floats, out: Observations
) -> None:
    """Fill each row of `out`, for `seats` in turn, which are told these `tasks`."""
    predators = len(cells) - 1
    prey = natural(cells[predators])
    for place in range(len(out)):
        for row in range(predators):
            cell = natural(cells[own_first(seats[place], row)])
            out[place, 2 * row], out[place, 2 * row + 1] = gaps(grid, prey, cell)
        for row in range(len(cells)):
            out[place, 2 * predators + row] = actions[own_first(seats[place], row)]
        out[place, 3 * predators + 1] = tasks[place]
