"""What a player knows of the board, what it can tell of a step, and lbforaging's observation."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from adhoclab.sim.arrays import NOTHING, Bools, Floats, Ints, Observations, frozen, ints
from adhoclab.sim.compiled import compiled, inlined, natural
from adhoclab.sim.grid import MAX_SEATS, Point, own_first
from adhoclab.sim.lbf import LIFTERS, MAX_FOOD_CELLS, MAX_LEVEL, TOP_LEVEL
from adhoclab.sim.lbf.rules import ABSENT, COLUMN, DOWN, LEVEL, LOAD, NONE, RIGHT, ROW
from adhoclab.sim.observation import Field, Layout, Observer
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


# An observation has triples for the foods in sight, the observer, and the others.


class LbfObserver(Observer):
    """lbforaging's own observation."""

    def describe(self, model: Any) -> Layout:
        setup = model.setup
        top = max(TOP_LEVEL * LIFTERS, *(it.level for it in (*setup.seats, *setup.items)))
        most = setup.size[1] - 1, setup.size[0] - 1, top
        return Layout(
            foods=Field((len(setup.items), 3), ABSENT, most),
            players=Field((len(setup.seats), 3), ABSENT, most),
        )

    def observe(self, view: LbfView, actions: Ints, seats: Ints, told: Floats) -> Observations:
        foods = max(self.opening.food_count, len(view.foods))
        out = np.empty((len(seats), 3 * (foods + len(view.players))), np.float32)
        observe(view.players, view.foods, self.opening.sight, seats, out)
        return out

    def told(self, setup: Any, seat: int) -> float:
        return float(NOTHING)

    def whole(self, model: Any) -> LbfView:
        players, foods, field, _ = model.state
        return LbfView.of(players, foods, np.zeros(field.shape, bool), 0, 0, 0, len(foods))


@compiled
def observe(players: Ints, foods: Ints, sight: int, seats: Ints, out: Observations) -> None:
    """Fill each row of `out`, for `seats` in turn. A sight of 0 is the whole board."""
    room = out.shape[1] // 3 - len(players)  # for foods
    if not sight and len(players) == len(out) == 2:  # the compiler then unrolls the loops
        return _observe_whole(players[:2], foods, room, seats, out[:2])
    if not sight:
        return _observe_whole(players, foods, room, seats, out)
    for place in range(len(out)):
        seat, slot = natural(seats[place]), 0
        row, column = players[seat, ROW], players[seat, COLUMN]
        top, left = max(row - sight, 0), max(column - sight, 0)  # coordinates count from here
        for food in range(len(foods)):
            reach = max(abs(foods[food, ROW] - row), abs(foods[food, COLUMN] - column))
            _write(out, place, slot, foods, food, top, left)
            slot += (foods[food, LEVEL] > 0) & (reach <= sight)
        _pad(out, place, slot, room)
        slot = room
        for rank in range(len(players)):
            _write(out, place, slot, players, own_first(seat, rank), top, left)
            slot += sees(players, seat, own_first(seat, rank), sight)
        _pad(out, place, slot, room + len(players))
    return None


@inlined
def _observe_whole(players: Ints, foods: Ints, room: int, seats: Ints, out: Observations) -> None:
    """Everyone sees the same foods, so they are worked out once."""
    slot = 0
    for food in range(len(foods)):
        _write(out, 0, slot, foods, food, 0, 0)
        slot += foods[food, LEVEL] > 0
    _pad(out, 0, slot, room)
    for place in range(len(out)):
        for rank in range(len(players)):
            _write(out, place, room + rank, players, own_first(seats[place], rank), 0, 0)
    for place in range(1, len(out)):
        at = 0
        while at < 3 * room:  # a triple at a time, as vector code would cost more than it saves
            row, column, level = out[0, at], out[0, at + 1], out[0, at + 2]
            out[place, at], out[place, at + 1], out[place, at + 2] = row, column, level
            at = natural(at + 3)


@inlined
def sees(players: Ints, seat: int, other: int, sight: int) -> bool:
    """At the top and left edges the window for players slides inwards, where food's is clipped."""
    row = players[other, ROW] - max(players[seat, ROW] - sight, 0)
    column = players[other, COLUMN] - max(players[seat, COLUMN] - sight, 0)
    return bool((min(row, column) >= 0) & (max(row, column) <= 2 * sight))


@inlined
def _write(
    out: Observations, place: int, slot: int, triples: Ints, index: int, top: int, left: int
) -> None:
    at = 3 * natural(slot)
    out[place, at + ROW] = triples[index, ROW] - top
    out[place, at + COLUMN] = triples[index, COLUMN] - left
    out[place, at + LEVEL] = triples[index, LEVEL]


@inlined
def _pad(out: Observations, place: int, start: int, stop: int) -> None:
    while start < stop:
        at, start = 3 * natural(start), start + 1
        out[place, at + ROW] = out[place, at + COLUMN] = -1
        out[place, at + LEVEL] = 0
