"""How foraging is drawn."""

import math
from collections.abc import Sequence

import numpy as np
from pygame import FRect

from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.foraging.rules import OFFSETS
from adhoclab.sim.foraging.setup import ForagingSetup, Item, Parameters
from adhoclab.sim.frame import Frame, Role
from adhoclab.viz.artist import Artist, Track
from adhoclab.viz.beliefs import Question, type_question
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import Canvas
from adhoclab.viz.drawing.painter import Painter
from adhoclab.viz.drawing.style import Spot
from adhoclab.viz.instant import Instant
from adhoclab.viz.options import Overlay
from adhoclab.viz.panel import widgets
from adhoclab.viz.panel.tables import keys_of, shares
from adhoclab.viz.panel.widgets import BeliefTable, Column, Key

MINIATURE = 2.4  # cells: the drawn reach of a cone of radius 1, unless its agent is selected
FEW = 7  # with more strangers than this, the table is in order of suspicion


class ForagingArtist(Artist):
    setup: ForagingSetup
    moves = OFFSETS
    reward_title = "Items collected"
    belief_title = "Suspicion over time"

    def __init__(self, setup: ForagingSetup) -> None:
        super().__init__(setup)
        self.size, self.most_reward = setup.size, len(setup.items)
        foggy = any(min(setup.seats[seat].parameters[1:]) < 1 for seat in self.learners)
        self.overlays = [overlay for overlay in Overlay if foggy or overlay != Overlay.FOG]
        self.walls = np.zeros(setup.size[::-1], bool)
        for x, y in setup.obstacles:
            self.walls[y, x] = True
        self.ground = np.where(self.walls[..., None], style.WALL, style.FLOOR).astype(np.uint8)

    def draw(self, painter: Painter, instant: Instant) -> None:
        cells = painter.positions(instant)
        facing = (instant.following if instant.blend else instant.frame).state["facing"].tolist()
        seats = [seat for seat in range(len(cells)) if self._in_sight(instant, seat)]
        painter.paint(self.ground)
        painter.rule()
        for seat in seats:
            if instant.look.selected in (None, seat):
                self._draw_cones(painter, instant, seat, cells[seat], OFFSETS[facing[seat]])
                self._draw_route(painter, instant, seat, cells[seat])
        painter.search(instant, cells, self.moves)
        for number in np.flatnonzero(instant.frame.state["present"]).tolist():
            item = self.setup.items[number]
            colour = style.mix(style.YELLOW, style.FLOOR, round(0.35 * (1 - item.weight), 1))
            painter.stamp(style.TILE, item.position, 0.41, colour)
            painter.label(f"{item.weight:.2f}".removeprefix("0")[:3], item.position, 0.35)
        painter.effects(instant, style.YELLOW)
        if "seen" in instant.belief and instant.shows(Overlay.FOG):
            self._draw_fog(painter, instant)
        for seat in seats:
            if seat != instant.learner and "adversary" in instant.belief:
                painter.suspicion(cells[seat], instant.belief["adversary"][seat])
        for seat in seats:
            painter.agent(instant, seat, cells[seat], OFFSETS[facing[seat]])

    def _in_sight(self, instant: Instant, seat: int) -> bool:
        if instant.knows(seat) or "seen" not in instant.belief or not instant.shows(Overlay.FOG):
            return True
        x, y = instant.frame.state["positions"][seat]
        return bool(instant.belief["seen"][y * self.size[0] + x])

    def _draw_cones(
        self, painter: Painter, instant: Instant, seat: int, cell: Spot, ahead: Spot
    ) -> None:
        reach = math.hypot(*self.size) if seat == instant.look.selected else MINIATURE

        def outline(parameters: Sequence[float]) -> list[Spot]:
            _, radius, angle = parameters
            rim = style.turned(style.arc(-angle / 2, angle, radius * reach), *ahead)
            corners = rim if angle >= 1 else ((0, 0), *rim, (0, 0))
            return [painter.lens.spot(cell[0] + x, cell[1] + y) for x, y in corners]

        if instant.shows(Overlay.CONES) and instant.role(seat) == Role.TEAMMATE:
            painter.canvas.wash(outline(self.setup.seats[seat].parameters), style.GREEN, 0.2)
        if instant.shows(Overlay.ESTIMATES) and self._is_judged(instant, seat):
            painter.canvas.path(outline(self._estimates(instant, seat)), style.GREY)

    def _draw_route(self, painter: Painter, instant: Instant, seat: int, cell: Spot) -> None:
        if instant.shows(Overlay.ROUTES) and not instant.frame.finished:
            colour = style.TOKENS[instant.role(seat)][1]
            if (route := np.asarray(instant.plan(seat).get("route"))).shape[1:] == (2,):
                painter.path([cell, *route.tolist()], style.mix(colour, style.FLOOR, 0.45), 2)
            if item := self._target(instant, seat):
                painter.stamp(style.TILE, item.position, 0.52, colour)
                painter.stamp(style.TILE, item.position, 0.45, style.FLOOR)

    def _draw_fog(self, painter: Painter, instant: Instant) -> None:
        seen, explored = (
            instant.belief[key].reshape(self.walls.shape) for key in ("seen", "explored")
        )
        unexplored = np.where(self.walls, 190, 205 if instant.look.truth else 255)
        fog = np.full((*self.walls.shape, 4), (4, 6, 10, 0), np.uint8)
        fog[..., 3] = np.where(explored, 100, unexplored)
        fog[seen] = (*style.BLUE, 28)
        painter.paint(fog)

    def legend(self, instant: Instant) -> list[Key]:
        keys = [
            Key(style.ring(0.7, 0.65), style.AMBER, "suspicion"),
            Key(style.TILE, style.YELLOW, "item and weight"),
            Key(style.SQUARE, style.WALL, "wall"),
        ]
        faint = style.mix(style.GREEN, style.FLOOR, 0.5)
        if instant.shows(Overlay.CONES) and instant.look.truth:
            keys.append(Key(style.FAN, faint, "true cone"))
        if instant.shows(Overlay.ESTIMATES):
            keys.append(Key(style.RING, style.GREY, "estimated cone"))
        if instant.shows(Overlay.ROUTES) and instant.look.truth:
            keys.append(Key(style.DASH, faint, "route"))
        if instant.shows(Overlay.FOG) and "seen" in instant.belief:
            keys.append(Key(style.SQUARE, style.mix(style.FLOOR, style.BLUE, 0.2), "in sight"))
        return keys

    def events(self, before: Frame, frame: Frame) -> list[Spot]:
        collected = np.flatnonzero(before.state["present"] & ~frame.state["present"])
        return [self.setup.items[item].position for item in collected]

    def verdict(self, instant: Instant) -> list[str]:
        strangers = self._by_suspicion(instant)
        if not strangers:
            return [f"{instant.learner_name} has nobody to work out"]
        suspicion = instant.belief["adversary"]
        suspects = sorted(seat for seat in strangers if suspicion[seat] > 0.5)
        headline = f"{instant.learner_name} suspects {_agents(suspects) or 'nobody'}"
        if len(suspects) == 1:
            headline += f" ({suspicion[suspects[0]]:.0%})"
        elif not suspects and (doubtful := [seat for seat in strangers if suspicion[seat] > 0.22]):
            headline = f"{instant.learner_name} wonders about {_agents(sorted(doubtful))}"
        if not instant.look.truth:
            return [headline, "The truth is hidden. Is anyone working against the team?"]
        guilty = self.setup.seats_of(Role.ADVERSARY)
        verb = "adversaries are" if len(guilty) > 1 else "adversary is"
        truth = f"The {verb} {_agents(guilty)}." if guilty else "There is no adversary."
        if suspects == guilty:
            return [headline, f"It is right. {truth}"]
        if set(suspects) <= set(guilty):
            return [headline, f"It is still looking. {truth}"]
        return [headline, f"It is wrong. {truth}"]

    def inspect(self, instant: Instant, seat: int) -> list[str]:
        lines = []
        if self._is_judged(instant, seat):
            estimates = self._estimates(instant, seat)
            suspicion = instant.belief["adversary"][seat]
            lines.append(
                f"Believed: {_spelled(estimates)}; {self._type(instant, seat)}, "
                f"adversary {suspicion:.0%}"
            )
        if instant.knows(seat):
            truth = f"Truth: {_spelled(self.setup.seats[seat].parameters)}"
            if item := self._target(instant, seat):
                truth += f"; after the item of {item.weight:.2f} at {tuple(item.position)}"
            lines.append(truth)
        return lines

    def table(self, canvas: Canvas, instant: Instant) -> BeliefTable:
        belief, seats = instant.belief, self.setup.seats

        def suspicion(box: FRect, seat: int) -> None:
            share = belief["adversary"][seat]
            widgets.bar(canvas, box, share, style.AMBER, f"{share:.0%}")

        def types(box: FRect, seat: int) -> None:
            shares(canvas, box, self._type(instant, seat))

        def parameter(index: int) -> Column:
            def draw(box: FRect, seat: int) -> None:
                honest = instant.role(seat) == Role.TEAMMATE
                truth = seats[seat].parameters[index] if honest else None
                widgets.gauge(canvas, box, self._estimates(instant, seat)[index], truth)

            return Column(Parameters._fields[index].capitalize(), 58, draw)

        def truth(box: FRect, seat: int) -> None:
            role = instant.role(seat)
            name = seats[seat].policy.rpartition(":")[2] if role == Role.TEAMMATE else role or "?"
            canvas.text(name, box, 12, style.TOKENS[role][1])

        columns = [
            Column("", 24, lambda box, seat: widgets.token(canvas, box, instant, seat)),
            Column("Suspicion", 100, suspicion),
            Column("Type, if honest", 164, types),
            *map(parameter, range(3)),
            Column("Truth", 70, truth),
        ]
        rows = self._by_suspicion(instant)
        keys = keys_of(self._type(instant, rows[0])) if rows else []
        keys.append(Key(style.CIRCLE, style.TEXT, "estimate"))
        if instant.look.truth:
            keys.append(Key(style.turned(style.DASH, 0, 1), style.GREEN, "truth"))
        return BeliefTable(rows if len(rows) > FEW else sorted(rows), columns, keys, of_agents=True)

    def followed(self, mind: Fields) -> Floats:
        return np.asarray(mind.get("adversary", ()))

    def tracks(self, instant: Instant) -> list[Track]:
        tracks: list[Track] = []
        for place, seat in enumerate(self._by_suspicion(instant)):
            name, colour = f"agent {seat}", style.TOKENS[instant.role(seat)][1]
            if instant.role(seat) == Role.ADVERSARY or seat == instant.look.selected:
                tracks.insert(0, Track(seat, name, colour))
            elif instant.belief["adversary"][seat] > 0.5:
                tracks.append(Track(seat, name, style.AMBER))
            elif place < FEW:
                tracks.append(Track(seat, "", style.mix(colour, style.CARD, 0.35), 1))
        return tracks[: 2 * FEW]

    def _target(self, instant: Instant, seat: int) -> Item | None:
        target, items = instant.plan(seat).get("target"), self.setup.items
        return (
            items[target]
            if isinstance(target, int | np.integer) and 0 <= target < len(items)
            else None
        )

    def _is_judged(self, instant: Instant, seat: int) -> bool:
        return seat != instant.learner and "adversary" in instant.belief

    def _by_suspicion(self, instant: Instant) -> list[int]:
        order = np.argsort(-self.followed(instant.belief), kind="stable").tolist()
        return [seat for seat in order if seat != instant.learner]

    def _type(self, instant: Instant, seat: int) -> Question:
        question = type_question(self.setup, instant.belief, seat)
        assert question
        return question

    def _estimates(self, instant: Instant, seat: int) -> list[float]:
        """A seat's parameters, as estimated under its likeliest type."""
        column = instant.belief["types"][seat].argmax()
        return list(instant.belief["parameters"][seat, column].tolist())


def _agents(seats: Sequence[int]) -> str:
    if len(seats) > 4:
        return f"{len(seats)} agents"
    if len(seats) > 1:
        return f"agents {', '.join(map(str, seats[:-1]))} and {seats[-1]}"
    return f"agent {seats[0]}" if seats else ""


def _spelled(parameters: Sequence[float]) -> str:
    pairs = zip(Parameters._fields, parameters, strict=True)
    return ", ".join(f"{name} {value:.2f}" for name, value in pairs)
