"""Drawing in cells: what the boards of all worlds have in common."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pygame import FRect

from adhoclab.sim.arrays import Bools, Floats, Ints
from adhoclab.viz.beliefs import SUSPECTED
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.camera import Lens
from adhoclab.viz.drawing.canvas import Canvas, Palette, around
from adhoclab.viz.drawing.style import Colour, Shape, Spot
from adhoclab.viz.instant import Instant
from adhoclab.viz.options import Overlay

# In points. Agents are drawn larger than small cells, and large enough for their numbers
# wherever that leaves the board to be seen.
SMALLEST_TOKEN, NUMBERED_TOKEN, SMALLEST_NUMBERED_CELL = 4.0, 8.5, 6
SMALLEST_TEXT = 8
TOKEN = 0.4  # an agent's radius, in cells
EFFECT_STEPS = 2.5
NOTICE_STEPS = 6
TRAIL_STEPS = 200
CROWD = 12  # with more agents, only the learner and the inspected one have routes and futures

Ends = Sequence[NDArray[Any]]  # each seat's position, in this frame and in the next


class Painter:
    def __init__(self, canvas: Canvas, lens: Lens, size: tuple[int, int], torus: bool) -> None:
        self.canvas, self.lens, self.size, self.torus = canvas, lens, size, torus
        self._near = lens.visible.inflate(3 * lens.cell, 3 * lens.cell)
        least = NUMBERED_TOKEN if lens.cell >= SMALLEST_NUMBERED_CELL else SMALLEST_TOKEN
        self._least_token = least / lens.cell
        self._placed: dict[int, Spot] = {}  # by seat: the agents that have been drawn

    def positions(self, instant: Instant, ends: Ends = ()) -> list[Spot]:
        """Where each seat is, part of the way through a step. On a torus it takes the short way."""
        start, end = ends or _ends(instant)
        move = (end - start) * (np.minimum(start, end) > -1)  # nobody slides on or off the board
        if self.torus:
            move = np.where(abs(move) > 1, -np.sign(move), move)
        return [(x, y) for x, y in (start + move * _eased(instant)).tolist()]

    def side_by_side(
        self, instant: Instant, cells: Sequence[Spot], ends: Ends = ()
    ) -> list[tuple[Spot, float]]:
        """Each seat's place and scale, such that those who share a cell are all seen."""
        now, then = map(_shares, ends or _ends(instant))
        shares = (now + (then - now) * _eased(instant)).tolist()
        return [
            ((x + dx, y + dy), scale) for (x, y), (dx, dy, scale) in zip(cells, shares, strict=True)
        ]

    def spots(self, cell: Spot) -> list[Spot]:
        """Where a cell is in view: on a torus, something crossing an edge is on both sides."""
        if not self.torus:
            spot = self.lens.spot(*cell)
            return [spot] if self._near.collidepoint(spot) else []
        xs, ys = (
            {value % side, (value + 1) % side - 1}
            for value, side in zip(cell, self.size, strict=True)
        )
        spots = (self.lens.spot(x, y) for x in xs for y in ys)
        return [spot for spot in spots if self._near.collidepoint(spot)]

    def stamp(
        self, shape: Shape, cell: Spot, radius: float, colour: Colour, opacity: float = 1
    ) -> None:
        for spot in self.spots(cell):
            self.canvas.stamp(shape, spot, max(radius * self.lens.cell, 1.5), colour, opacity)

    def label(self, words: str, cell: Spot, size: float, colour: Colour = style.INK) -> None:
        """Left out when it would be too small to read."""
        if (points := size * self.lens.cell) >= SMALLEST_TEXT:
            for spot in self.spots(cell):
                room = around(spot, max(len(words), 3) * points)
                self.canvas.text(words, room, points, colour, "center", True)

    def badge(self, words: str, cell: Spot, colour: Colour) -> None:
        """A small tag, which can be read however small the cells are."""
        size = min(max(self.lens.cell / 5, 9), 15)
        tag = FRect(0, 0, self.canvas.width_of(words, size, True) + 6, size + 3)
        for spot in self.spots(cell):
            place = tag.move_to(center=spot).clamp(self.canvas.clip)
            self.canvas.box(place, colour, 4)
            self.canvas.text(words, place, size, style.PAGE, "center", True)

    def hint(self, cell: Spot, words: str) -> None:
        for spot in self.spots(cell):
            self.canvas.hint(around(spot, self.lens.cell / 2), words)

    def path(self, cells: Sequence[Spot], colour: Colour, width: float = 1) -> None:
        """A line through some cells. On a torus it breaks where it wraps."""
        (left, top), cell = self.lens.spot(0, 0), self.lens.cell
        spots, start = [(left + x * cell, top + y * cell) for x, y in cells], 0
        for end in range(1, len(spots)) if self.torus else ():
            if math.dist(cells[end - 1], cells[end]) > 1.5:
                self.canvas.path(spots[start:end], colour, width)
                start = end
        self.canvas.path(spots[start:], colour, width)

    def paint(self, entries: NDArray[Any], palette: Palette) -> None:
        """Fill every cell, from a [y, x] array of places in a palette."""
        board, cell, visible = self.lens.board, self.lens.cell, self.lens.visible
        left, top = int((visible.x - board.x) / cell), int((visible.y - board.y) / cell)
        part = entries[
            top : math.ceil((visible.bottom - board.y) / cell),
            left : math.ceil((visible.right - board.x) / cell),
        ]
        rows, columns = part.shape
        box = FRect(board.x + left * cell, board.y + top * cell, columns * cell, rows * cell)
        self.canvas.cells(box, part, palette)

    def ground(self, walls: Bools | None = None) -> None:
        """The floor and its lines, and any walls, as [y, x]."""
        if walls is None:
            self.canvas.box(self.lens.visible, style.FLOOR)
        else:
            self.paint(walls.view(np.uint8), [(style.FLOOR, 1), (style.WALL, 1)])
        self.rule()

    def rule(self) -> None:
        """The lines between cells."""
        board, cell, visible = self.lens.board, self.lens.cell, self.lens.visible
        if cell >= 8:
            hair = 1 / self.canvas.scale
            for x in range(1, self.size[0]):
                self.canvas.box(FRect(board.x + x * cell, visible.y, hair, visible.h), style.GRID)
            for y in range(1, self.size[1]):
                self.canvas.box(FRect(visible.x, board.y + y * cell, visible.w, hair), style.GRID)

    def agent(
        self,
        instant: Instant,
        seat: int,
        cell: Spot,
        facing: Spot | None = None,
        size: float = TOKEN,
    ) -> None:
        """With the learner's suspicion of it, and any accusation. An empty seat is a ring."""
        radius, self._placed[seat] = max(size, self._least_token), cell
        if instant.is_stranger(seat) and "adversary" in instant.belief:
            self._suspicion(cell, 1.45 * radius, instant.belief["adversary"][seat])
        shape, colour = style.token(instant.role(seat))
        outer = radius * (1 if shape is style.CIRCLE else 1.15)
        if seat == instant.selected:
            self.stamp(style.CIRCLE, cell, 1.7 * radius, style.TEXT, 0.25)
        if facing:
            nose = cell[0] + facing[0] * radius, cell[1] + facing[1] * radius
            self.stamp(pointing(style.NOSE, facing), nose, 0.4 * radius, style.TEXT)
        self.stamp(shape, cell, outer, colour)
        name = instant.label(seat)
        if shape is not style.TRIANGLE or not name.isdigit():
            ink = style.PAGE if seat in instant.present else style.MUTED
            self.label(name, cell, radius * (1.07 if len(name) < 3 else 0.75), ink)
        if instant.game and seat in instant.game.accused:
            self.badge("accused", (cell[0], cell[1] - 1.7 * radius), style.AMBER)
        for spot in self.spots(cell):
            self.canvas.agents.append((around(spot, radius * self.lens.cell + 1), seat))

    def _suspicion(self, cell: Spot, radius: float, probability: float) -> None:
        """A ring that closes, and a glow that grows, as the learner becomes sure."""
        if probability > SUSPECTED:
            self.stamp(style.CIRCLE, cell, 1.6 * radius, style.AMBER, 0.25 * probability)
        if fortieths := round(probability * 40):
            self.stamp(_ring(fortieths), cell, radius, style.AMBER)

    def attended(self, instant: Instant, seats: Iterable[int]) -> list[int]:
        """Those whose plans are worth the room: the inspected one alone, or all but a crowd."""
        if instant.selected is not None:
            return [seat for seat in seats if seat == instant.selected]
        few = len(instant.setup.seats) <= CROWD
        return [seat for seat in seats if few or seat == instant.learner]

    def trails(self, instant: Instant, seats: Iterable[int], onlooker: int | None = None) -> None:
        """Where each has been, from a dot. They lie a little apart, to show on a shared path."""
        step, positions = instant.frame.step, instant.history.positions.get(onlooker)
        if not (instant.shows(Overlay.TRAILS) and positions):
            return
        past = np.array(positions[max(step - TRAIL_STEPS, 0) : step + 1])
        for seat in seats:
            since = 1 + np.flatnonzero(past[:, seat, 0] <= -1).max(initial=-1)  # its arrival
            if since == len(past):
                continue
            trail = (_corners(past[since:, seat], self.torus) + 0.07 * (seat % 5 - 2)).tolist()
            colour = style.mix(style.token(instant.role(seat))[1], style.FLOOR, 0.35)
            self.path(trail, colour, max(1, self.lens.cell / 20))
            self.stamp(style.CIRCLE, trail[0], 0.13, colour)

    def futures(self, instant: Instant) -> None:
        """Where the learner imagines that the others will go, from [future, step, seat]."""
        futures = np.asarray(instant.belief.get("futures", ()))
        if not instant.shows(Overlay.FUTURES) or futures.ndim != 4:
            return
        seats = instant.present
        everyone = instant.selected == instant.learner
        apart = np.linspace(-0.2, 0.2, len(futures))[:, None, None]
        for seat in seats if everyone else self.attended(instant, seats):
            for walk in futures[:, :, seat] + apart if seat != instant.learner else ():
                if cells := walk[walk[:, 0] > -0.5].tolist():  # it may be out of sight
                    self.path(cells, FUTURE)
                    self.stamp(style.CIRCLE, cells[-1], 0.09, FUTURE)

    def search(self, instant: Instant, cells: Sequence[Spot], moves: Sequence[Spot]) -> None:
        """An arrow for each move, whose area is its visits and whose brightness is its value."""
        if not instant.shows(Overlay.SEARCH) or (seat := instant.planner) is None:
            return
        if instant.following is instant.frame:  # that search was made from another cell
            return
        cell, (visits, values) = cells[seat], instant.search(seat)
        for move, count, worth in zip(moves, visits, ranks(visits, values), strict=True):
            if count and any(move):
                tip = cell[0] + move[0], cell[1] + move[1]
                radius = 0.12 + 0.26 * math.sqrt(count / visits.max())
                self.stamp(pointing(style.ARROW, move), tip, radius, style.BLUE, 0.3 + 0.7 * worth)

    def notices(self, instant: Instant) -> None:
        """A tag for a few steps, over an agent that has come or changed, or where one left."""
        step, history = instant.frame.step, instant.history
        recent = history.notices_in(step - NOTICE_STEPS, step)
        latest = {it.seat: it for it in recent if it.is_secret == instant.look.truth}
        for it in latest.values():
            cell = self._placed.get(it.seat)
            if not cell and it.is_secret and history.positions[None]:
                cell = history.positions[None][it.step - 1][it.seat].tolist()
            if cell:
                words = f"{instant.label(it.seat)} {it.words}"
                self.badge(words, (cell[0], cell[1] - 0.75), style.TEXT)

    def effects(self, instant: Instant, colour: Colour) -> None:
        """A ripple where something was just collected or caught."""
        now = instant.frame.step + instant.blend
        for event in instant.history.events_in(now - EFFECT_STEPS, now):
            age = (now - event.step) / EFFECT_STEPS
            self.stamp(style.CIRCLE, event.cell, 0.6, colour, 0.5 * (1 - age) ** 2)
            self.stamp(_RIPPLE, event.cell, 0.6 + round(age**0.6, 1), colour, 1 - age)


def ranks(visits: Floats, values: Floats) -> list[float]:
    """Values from 0, for the worst action that was tried, to 1 for the best."""
    tried = values[visits > 0]
    if not len(tried) or tried.min() == tried.max():
        return [1.0] * len(values)
    return list(np.clip((values - tried.min()) / np.ptp(tried), 0, 1))


def _ends(instant: Instant) -> Ends:
    return instant.frame.state["positions"], instant.following.state["positions"]


def _eased(instant: Instant) -> float:
    return instant.blend**2 * (3 - 2 * instant.blend)


def _shares(positions: Ints) -> Floats:
    """[seat]: an offset and a scale. Those in one cell stand in a ring that fills it."""
    cells = [(x, y) for x, y in positions.tolist()]
    counts, seen = Counter(cells), Counter[tuple[int, int]]()
    shares = np.tile([0.0, 0.0, 1.0], (len(cells), 1))
    for seat, cell in enumerate(cells):
        if (count := counts[cell]) > 1:
            angle, sine = math.tau * (seen[cell] / count + 5 / 8), math.sin(math.pi / count)
            reach = 0.6 / (1 + sine)  # a little over the cell's edge, since a token leaves a gap
            shares[seat] = reach * math.cos(angle), reach * math.sin(angle), 2 * reach * sine
            seen[cell] += 1
    return shares


def _corners(walk: Floats, torus: bool) -> Floats:
    """A walk without its pauses and, where it cannot wrap, without the middles of straight runs."""
    walk = walk.compress(np.append(True, np.diff(walk, axis=0).any(axis=1)), axis=0)
    if not torus and len(walk) > 2:
        walk = walk.compress(np.r_[True, np.diff(walk, 2, axis=0).any(axis=1), True], axis=0)
    return walk


FUTURE = style.mix(style.BLUE, style.FLOOR, 0.25)
_RIPPLE = style.ring(hole=0.9)


@cache
def pointing(shape: Shape, move: Spot) -> Shape:
    return style.turned(shape, *move)


@cache
def _ring(fortieths: int) -> Shape:
    return style.ring(fortieths / 40, 0.82)
