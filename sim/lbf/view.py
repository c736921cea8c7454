"""What a player knows of the board, and what it can tell of a step."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from adhoclab.sim.arrays import Bools, Ints, frozen, ints
from adhoclab.sim.grid import MAX_SEATS, Point
from adhoclab.sim.lbf.rules import ABSENT, COLUMN, DOWN, LEVEL, LOAD, NONE, RIGHT, ROW
from adhoclab.sim.lbf.setup import MAX_FOOD_CELLS, MAX_LEVEL
from adhoclab.sim.policy import NO_ACTION
from adhoclab.sim.views import CheckedView, checked_ints

_MOVES = {(DOWN.item(move), RIGHT.item(move)): move for move in range(LOAD)}


@dataclass(frozen=True, slots=True)
class LbfView(CheckedView):
    """Triples of row, column and level, on the whole board. What is unseen is (-1, -1, 0)."""

    players: Ints  # [seat, triple]
    foods: Ints  # [food, triple]: those in sight or remembered, in reading order
    unexplored: Bools  # [row, column]: where a food may lie that it has not seen
    laid: int  # the levels of all the foods that it has ever known of
    steps_left: int
    sight: int = 0  # how many cells each way it sees, or 0 for the whole board
    food_count: int = 0  # how many foods an episode has, or 0 where that is not said

    @classmethod
    def of(cls, players: Ints, foods: Ints, unexplored: Bools, *numbers: int) -> Self:
        """A read-only snapshot of a position that the rules made, which is taken on trust."""
        present = foods[foods[:, LEVEL] > 0]
        return cls(frozen(players), frozen(present), frozen(unexplored), *numbers)._trust()

    @property
    def size(self) -> Point:
        return self.unexplored.shape[1], self.unexplored.shape[0]

    @property
    def cells(self) -> Ints:
        """For each seat, row × width + column, or -1."""
        return ints(np.maximum(self.players[:, ROW] * self.size[0] + self.players[:, COLUMN], -1))

    @property
    def positions(self) -> Ints:
        """An (x, y) row for each seat."""
        return self.players[:, [COLUMN, ROW]]

    def _fields(self) -> tuple[Any, ...]:
        numbers = self.laid, self.steps_left, self.sight, self.food_count
        return self.players, self.foods, self.unexplored, *numbers

    def _rebuilt(self) -> Self:
        unexplored = np.asarray(self.unexplored, bool)
        if unexplored.ndim != 2 or unexplored.size * max(len(self.foods), 1) > MAX_FOOD_CELLS:
            raise ValueError("unexplored should have the board's shape, of [row, column]")
        players = _checked("players", self.players, unexplored.shape, 0)
        foods = _checked("foods", self.foods, unexplored.shape, 1)
        if not 0 < len(players) <= MAX_SEATS:
            raise ValueError(f"players should hold 1 to {MAX_SEATS} triples")
        names = "laid, steps_left, sight and food_count"
        numbers = checked_ints(names, self._fields()[3:], (4,), 0, 2**31 - 1)
        return self.of(players, foods, unexplored, *numbers.tolist())


def _checked(name: str, values: Any, shape: tuple[int, ...], margin: int) -> Ints:
    triples = checked_ints(name, values, (len(values), 3), -1, MAX_LEVEL)
    places = triples[:, :LEVEL]
    inside = ((margin <= places) & (places < np.subtract(shape, margin))).all(axis=1)
    fits = inside & (triples[:, LEVEL] > 0) | (triples == ABSENT).all(axis=1)
    if not fits.all():
        where = "off the border" if margin else "on the board"
        raise ValueError(f"{name}[{fits.argmin()}] should be {where} with a level, or {ABSENT}")
    return triples


def apparent_actions(before: LbfView, after: LbfView, seat: int, action: int) -> Ints:
    """Its own action, and the others' as they look. A failed move or load looks like none."""
    left = after.foods[:, :LEVEL].tolist()
    gone = [food for food in before.foods[:, :LEVEL].tolist() if food not in left]
    actions = []
    for (row, column, level), new in zip(
        before.players.tolist(), after.players.tolist(), strict=True
    ):
        seen = _MOVES.get((new[ROW] - row, new[COLUMN] - column), NO_ACTION)
        lifted = seen == NONE and any(abs(y - row) + abs(x - column) == 1 for y, x in gone)
        actions.append(NO_ACTION if not (level and new[LEVEL]) else LOAD if lifted else seen)
    actions[seat] = action
    return frozen(ints(actions))


class Memory:
    """The board as one player last saw each cell of it."""

    def __init__(self, size: Point, foods: int, sight: int) -> None:
        self.levels = np.zeros(size[::-1], np.int32)  # [row, column]: of the food there
        self.unexplored = np.zeros(size[::-1], bool)
        self.unexplored[1:-1, 1:-1] = True
        self.count, self.missing, self.sight, self.laid = foods, foods, sight, 0

    def shift(self, down: int, right: int) -> None:
        """Move all that it remembers, for one who has misjudged where it is."""
        for layer, blank in ((self.levels, 0), (self.unexplored, True)):
            (height, width), margin = layer.shape, max(abs(down), abs(right))
            padded: Any = np.pad(layer[1:-1, 1:-1], margin, constant_values=blank)
            layer[1:-1, 1:-1] = padded[margin - down :, margin - right :][: height - 2, : width - 2]

    def view(self, seat: int, players: Ints, foods: Ints, steps_left: int) -> LbfView:
        """Take in what is in sight now, as triples on the whole board."""
        row, column, _ = players[seat].tolist()
        window = tuple(slice(max(it - self.sight, 0), it + self.sight + 1) for it in (row, column))
        places = foods[:, ROW], foods[:, COLUMN]
        new = foods[self.unexplored[places], LEVEL]
        self.missing, self.laid = self.missing - len(new), self.laid + int(new.sum())
        self.levels[window], self.unexplored[window] = 0, False
        self.levels[places] = foods[:, LEVEL]
        self.unexplored &= self.missing > 0
        known = ints(np.column_stack((*self.levels.nonzero(), self.levels[self.levels > 0])))
        laid = max(self.laid, int(self.levels.sum()))
        return LbfView.of(players, known, self.unexplored, laid, steps_left, self.sight, self.count)
