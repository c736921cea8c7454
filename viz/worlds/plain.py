"""How a user's world is drawn, from its set-up and frames alone."""

from collections.abc import Sequence

import numpy as np

from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.frame import PICTURE, SEATS, Frame
from adhoclab.sim.world.setup import VIEW, WorldSetup
from adhoclab.sim.world.sketch import BOARD, Mark, unpacked
from adhoclab.viz.artist import Artist
from adhoclab.viz.drawing import marks as drawing
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.painter import TOKEN, Painter
from adhoclab.viz.history import History
from adhoclab.viz.instant import Instant
from adhoclab.viz.panel.widgets import Key

NOBODY = -1  # whose eyes are looked through, with the truth hidden and no learner
ROWS = 12  # of a table of fields

_LOOKS = ("tile", "yellow"), ("square", "wall"), ("outline", "pink"), ("ring", "grey")
_MOVES = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}
_MOVES |= dict(zip(("up", "down", "right", "left"), _MOVES.values(), strict=True))


class PlainArtist(Artist):
    """Shows what the world's `draw` drew. Without that, it makes a picture of the fields.

    With the truth hidden, all that it reads of a world that has secrets is the learner's mind.
    """

    setup: WorldSetup

    def __init__(self, setup: WorldSetup) -> None:
        super().__init__(setup)
        self.size = setup.size or BOARD
        self.overlays = self.overlays if setup.size else ()

    def size_at(self, instant: Instant) -> tuple[int, int]:
        for mark in self._shown(instant, instant.frame):
            if mark.kind == "board" and not self.setup.size:
                width, height = np.ceil(mark.points[0]).clip(1, 1000).astype(int).tolist()
                return width, height
        return self.size

    def moves_of(self, seat: int) -> Sequence[tuple[int, int]]:
        return [_MOVES.get(name.lower(), (0, 0)) for name in self.setup.actions_of(seat)]

    def draw(self, painter: Painter, instant: Instant) -> None:
        marks, later = (self._shown(instant, it) for it in (instant.frame, instant.following))
        ends = self._positions(marks), self._positions(later)
        cells, seats = painter.positions(instant, ends), np.flatnonzero(ends[0][:, 0] > -1).tolist()
        painter.canvas.box(painter.lens.visible, style.FLOOR)
        if self.setup.size:
            painter.rule()
        drawing.draw(painter, instant, [it for it in marks if it.kind not in drawing.ON_TOP])
        if self.setup.size:
            painter.trails(instant, sorted({*seats} & {*instant.present}), self._onlooker(instant))
            painter.futures(instant)
            if instant.planner in seats:
                painter.search(instant, cells, self.moves_of(instant.planner or 0))
        places = painter.side_by_side(instant, cells, ends)
        for seat in seats:
            painter.agent(instant, seat, places[seat][0], size=TOKEN * places[seat][1])
        drawing.draw(painter, instant, [it for it in marks if it.kind in drawing.ON_TOP])

    def legend(self, instant: Instant) -> list[Key]:
        return drawing.legend(self._shown(instant, instant.frame))

    def facts(self, instant: Instant) -> dict[str, str]:
        """Beside the world's own picture, the fields of a view that are none of the state's."""
        frame, onlooker = instant.frame, self._onlooker(instant)
        fields = self._fields(frame, onlooker)
        if PICTURE in self._source(frame, onlooker):
            names = [name for name in fields if name not in frame.state]
        else:
            names = [name for name in fields if self.setup.size and not self._points(fields[name])]
        return {name: _written(fields[name]) for name in names if np.size(fields[name])}

    def track(self, history: History, frame: Frame) -> None:
        for onlooker in [None, *self.learners] if self.setup.has_secrets else [None]:
            seen = [mark for mark in self._marks(frame, onlooker) if mark.probability is None]
            history.positions[onlooker].append(self._positions(seen))

    def _onlooker(self, instant: Instant) -> int | None:
        """The learner through whose eyes the board is seen, or None for the truth."""
        if instant.look.truth or not self.setup.has_secrets:
            return None
        return NOBODY if instant.learner is None else instant.learner

    def _source(self, frame: Frame, onlooker: int | None) -> Fields:
        if onlooker is None:
            return frame.state
        return {} if onlooker == NOBODY else frame.minds[onlooker]

    def _fields(self, frame: Frame, onlooker: int | None) -> Fields:
        """Those of the state, or of a learner's view."""
        prefix = "" if onlooker is None else VIEW
        return {
            name.removeprefix(prefix): value
            for name, value in self._source(frame, onlooker).items()
            if str(name).startswith(prefix) and name not in (PICTURE, SEATS)
        }

    def _shown(self, instant: Instant, frame: Frame) -> list[Mark]:
        marks = self._marks(frame, self._onlooker(instant))
        return [mark for mark in marks if mark.probability is None or instant.look.beliefs]

    def _marks(self, frame: Frame, onlooker: int | None) -> Sequence[Mark]:
        if picture := self._source(frame, onlooker).get(PICTURE):
            return unpacked(picture)
        fields = self._fields(frame, onlooker)
        if not self.setup.size:
            return self._as_a_table(fields)
        seen = self._fields(frame, self.learners[0] if self.learners else NOBODY)
        names = sorted(fields, key=lambda name: name not in seen)  # so T changes no field's look
        return self._on_the_grid({name: fields[name] for name in names})

    def _positions(self, marks: Sequence[Mark]) -> Floats:
        """[seat]: where it is for sure, or else (-1, -1)."""
        positions = np.full((len(self.setup.seats), 2), -1.0)
        for mark in marks:
            if mark.kind == "agent" and mark.probability in (None, 1):
                positions[mark.seat : mark.seat + 1] = mark.points[0]
        return positions

    def _points(self, value: object) -> list[tuple[int, int]]:
        """Between two seats a lone pair may be a number for each, so it is taken for no point."""
        array = np.asarray(value)
        is_ambiguous = array.shape == (len(self.setup.seats),)
        if array.shape[-1:] != (2,) or array.dtype.kind not in "iu" or is_ambiguous:
            return []
        return [(x, y) for x, y in array.reshape(-1, 2).tolist()]

    def _on_the_grid(self, fields: Fields) -> list[Mark]:
        """`positions` are the agents, and any other field of (x, y) points is a set of marks."""
        marks = []
        if len(agents := self._points(fields.get("positions"))) == len(self.setup.seats):
            marks += [Mark("agent", (point,), seat=seat) for seat, point in enumerate(agents)]
            fields = {name: value for name, value in fields.items() if name != "positions"}
        # A field that is empty keeps its place, so that the others keep their looks.
        names = [
            name for name, value in fields.items() if self._points(value) or not np.size(value)
        ]
        for place, name in enumerate(names):
            shape, colour = _LOOKS[place % len(_LOOKS)]
            points, words = self._points(fields[name]), name.replace("_", " ")
            is_numbered = shape == "tile" and 1 < len(points) <= len(self.setup.task_names)
            for number, point in enumerate(points, 1):
                hint = f"Number {number} of the world's {words}, at {[*point]}"
                marks.append(Mark("stamp", (point,), colour, 0.47, words, shape))  # type: ignore[arg-type]
                marks.append(Mark("hint", (point,), words=hint))
                if is_numbered and point not in agents:  # as tasks are
                    marks.append(Mark("text", (point,), size=0.4, words=str(number)))
        return marks

    def _as_a_table(self, fields: Fields) -> list[Mark]:
        """The agents in rows, and under them a row for each field."""
        width, seats = BOARD[0], range(len(self.setup.seats))
        across = min(len(seats), width)
        left, top = (width - across) / 2, 2 + seats[-1] // across
        marks = [Mark("board", ((width, top + 0.7 * min(len(fields), ROWS)),))]
        for seat in seats:
            marks.append(Mark("agent", ((left + seat % across, 0.6 + seat // across),), seat=seat))
        for row, (name, value) in enumerate(list(fields.items())[:ROWS]):
            y = top + 0.7 * row - 0.3
            marks.append(Mark("line", ((0, y - 0.35), (width - 1, y - 0.35)), "wall"))
            marks.append(Mark("row", ((0, y), (2.8, y)), "grey", 0.3, name))
            marks.append(Mark("row", ((3, y), (width - 1, y)), None, 0.3, _written(value)))
        return marks


def _written(value: object) -> str:
    array = np.asarray(value)
    return str((array.round(3) if array.dtype.kind == "f" else array).tolist())
