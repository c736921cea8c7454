"""How foraging is drawn."""

import math
from collections.abc import Sequence

import numpy as np
from pygame import FRect

from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.foraging.rules import OFFSETS
from adhoclab.sim.foraging.setup import ForagingSetup, Item, Parameters
from adhoclab.sim.frame import Frame, Role
from adhoclab.viz import style, widgets
from adhoclab.viz.artist import Artist, Track
from adhoclab.viz.board import Board
from adhoclab.viz.canvas import Canvas
from adhoclab.viz.options import Overlay
from adhoclab.viz.scene import Scene
from adhoclab.viz.style import Spot
from adhoclab.viz.widgets import Column, Key, Table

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

    def draw(self, board: Board, scene: Scene) -> None:
        cells = board.positions(scene)
        facing = (scene.following if scene.blend else scene.frame).state["facing"].tolist()
        seats = [seat for seat in range(len(cells)) if self._in_sight(scene, seat)]
        board.paint(self.ground)
        board.rule()
        for seat in seats:
            if scene.look.selected in (None, seat):
                self._draw_cones(board, scene, seat, cells[seat], OFFSETS[facing[seat]])
                self._draw_route(board, scene, seat, cells[seat])
        board.search(scene, cells, self.moves)
        for number in np.flatnonzero(scene.frame.state["present"]).tolist():
            item = self.setup.items[number]
            colour = style.mix(style.YELLOW, style.FLOOR, round(0.35 * (1 - item.weight), 1))
            board.stamp(style.TILE, item.position, 0.41, colour)
            board.label(f"{item.weight:.2f}".removeprefix("0")[:3], item.position, 0.35)
        board.effects(scene, style.YELLOW)
        if "seen" in scene.belief and scene.shows(Overlay.FOG):
            self._draw_fog(board, scene)
        for seat in seats:
            if seat != scene.learner and "adversary" in scene.belief:
                board.suspicion(cells[seat], scene.belief["adversary"][seat])
        for seat in seats:
            board.agent(scene, seat, cells[seat], OFFSETS[facing[seat]])

    def _in_sight(self, scene: Scene, seat: int) -> bool:
        if scene.knows(seat) or "seen" not in scene.belief or not scene.shows(Overlay.FOG):
            return True
        x, y = scene.frame.state["positions"][seat]
        return bool(scene.belief["seen"][y * self.size[0] + x])

    def _draw_cones(self, board: Board, scene: Scene, seat: int, cell: Spot, ahead: Spot) -> None:
        reach = math.hypot(*self.size) if seat == scene.look.selected else MINIATURE

        def outline(parameters: Sequence[float]) -> list[Spot]:
            _, radius, angle = parameters
            rim = style.turned(style.arc(-angle / 2, angle, radius * reach), *ahead)
            corners = rim if angle >= 1 else ((0, 0), *rim, (0, 0))
            return [board.lens.spot(cell[0] + x, cell[1] + y) for x, y in corners]

        if scene.shows(Overlay.CONES) and scene.role(seat) == Role.TEAMMATE:
            board.canvas.wash(outline(self.setup.seats[seat].parameters), style.GREEN, 0.2)
        if scene.shows(Overlay.ESTIMATES) and self._is_judged(scene, seat):
            board.canvas.path(outline(self._guess(scene, seat)[2]), style.GREY)

    def _draw_route(self, board: Board, scene: Scene, seat: int, cell: Spot) -> None:
        if scene.shows(Overlay.ROUTES) and not scene.frame.finished:
            colour = style.TOKENS[scene.role(seat)][1]
            if (route := np.asarray(scene.plan(seat).get("route"))).shape[1:] == (2,):
                board.path([cell, *route.tolist()], style.mix(colour, style.FLOOR, 0.45), 2)
            if item := self._target(scene, seat):
                board.stamp(style.TILE, item.position, 0.52, colour)
                board.stamp(style.TILE, item.position, 0.45, style.FLOOR)

    def _draw_fog(self, board: Board, scene: Scene) -> None:
        seen, explored = (
            scene.belief[key].reshape(self.walls.shape) for key in ("seen", "explored")
        )
        unexplored = np.where(self.walls, 190, 205 if scene.look.truth else 255)
        fog = np.full((*self.walls.shape, 4), (4, 6, 10, 0), np.uint8)
        fog[..., 3] = np.where(explored, 100, unexplored)
        fog[seen] = (*style.BLUE, 28)
        board.paint(fog)

    def legend(self, scene: Scene) -> list[Key]:
        keys = [
            Key(style.ring(0.7, 0.65), style.AMBER, "suspicion"),
            Key(style.TILE, style.YELLOW, "item and weight"),
            Key(style.SQUARE, style.WALL, "wall"),
        ]
        faint = style.mix(style.GREEN, style.FLOOR, 0.5)
        if scene.shows(Overlay.CONES) and scene.look.truth:
            keys.append(Key(style.FAN, faint, "true cone"))
        if scene.shows(Overlay.ESTIMATES):
            keys.append(Key(style.RING, style.GREY, "estimated cone"))
        if scene.shows(Overlay.ROUTES) and scene.look.truth:
            keys.append(Key(style.DASH, faint, "route"))
        if scene.shows(Overlay.FOG) and "seen" in scene.belief:
            keys.append(Key(style.SQUARE, style.mix(style.FLOOR, style.BLUE, 0.2), "in sight"))
        return keys

    def events(self, before: Frame, frame: Frame) -> list[Spot]:
        collected = np.flatnonzero(before.state["present"] & ~frame.state["present"])
        return [self.setup.items[item].position for item in collected]

    def verdict(self, scene: Scene) -> list[str]:
        strangers = self._by_suspicion(scene)
        if not strangers:
            return [f"{scene.learner_name} has nobody to work out"]
        suspicion = scene.belief["adversary"]
        suspects = sorted(seat for seat in strangers if suspicion[seat] > 0.5)
        headline = f"{scene.learner_name} suspects {_agents(suspects) or 'nobody'}"
        if len(suspects) == 1:
            headline += f" ({suspicion[suspects[0]]:.0%})"
        elif not suspects and (doubtful := [seat for seat in strangers if suspicion[seat] > 0.22]):
            headline = f"{scene.learner_name} wonders about {_agents(sorted(doubtful))}"
        if not scene.look.truth:
            return [headline, "The truth is hidden. Is anyone working against the team?"]
        guilty = self.setup.seats_of(Role.ADVERSARY)
        verb = "adversaries are" if len(guilty) > 1 else "adversary is"
        truth = f"The {verb} {_agents(guilty)}." if guilty else "There is no adversary."
        if suspects == guilty:
            return [headline, f"It is right. {truth}"]
        if set(suspects) <= set(guilty):
            return [headline, f"It is still looking. {truth}"]
        return [headline, f"It is wrong. {truth}"]

    def inspect(self, scene: Scene, seat: int) -> list[str]:
        lines = []
        if self._is_judged(scene, seat):
            name, probability, estimates = self._guess(scene, seat)
            suspicion = scene.belief["adversary"][seat]
            lines.append(
                f"Believed: {_spelled(estimates)}; {name} {probability:.0%}, "
                f"adversary {suspicion:.0%}"
            )
        if scene.knows(seat):
            truth = f"Truth: {_spelled(self.setup.seats[seat].parameters)}"
            if item := self._target(scene, seat):
                truth += f"; after the item of {item.weight:.2f} at {tuple(item.position)}"
            lines.append(truth)
        return lines

    def table(self, canvas: Canvas, scene: Scene) -> Table:
        belief, seats = scene.belief, self.setup.seats

        def suspicion(box: FRect, seat: int) -> None:
            share = belief["adversary"][seat]
            widgets.bar(canvas, box, share, style.AMBER, f"{share:.0%}")

        def types(box: FRect, seat: int) -> None:
            name, probability, _ = self._guess(scene, seat)
            part = FRect(box.x, box.centery - 4, 0, 8)
            for column, share in enumerate(belief["types"][seat]):
                part = FRect(part.topright, (share * (box.w - 62), part.h))
                canvas.box(part, style.series(column))
            canvas.text(f"{name} {probability:.0%}", box, 12, align="midright")

        def parameter(index: int) -> Column:
            def draw(box: FRect, seat: int) -> None:
                honest = scene.role(seat) == Role.TEAMMATE
                truth = seats[seat].parameters[index] if honest else None
                widgets.gauge(canvas, box, self._guess(scene, seat)[2][index], truth)

            return Column(Parameters._fields[index].capitalize(), 58, draw)

        def truth(box: FRect, seat: int) -> None:
            role = scene.role(seat)
            name = seats[seat].policy.rpartition(":")[2] if role == Role.TEAMMATE else role or "?"
            canvas.text(name, box, 12, style.TOKENS[role][1])

        columns = [
            Column("", 24, lambda box, seat: widgets.token(canvas, box, scene, seat)),
            Column("Suspicion", 140, suspicion),
            Column("Type, if honest", 124, types),
            *map(parameter, range(3)),
            Column("Truth", 70, truth),
        ]
        names = self.setup.believed_types
        keys = [Key(style.SQUARE, style.series(i), name) for i, name in enumerate(names)]
        keys.append(Key(style.CIRCLE, style.TEXT, "estimate"))
        if scene.look.truth:
            keys.append(Key(style.turned(style.DASH, 0, 1), style.GREEN, "truth"))
        rows = self._by_suspicion(scene)
        return Table(rows if len(rows) > FEW else sorted(rows), columns, keys, of_agents=True)

    def followed(self, mind: Fields) -> Floats:
        return np.asarray(mind.get("adversary", ()))

    def tracks(self, scene: Scene) -> list[Track]:
        tracks: list[Track] = []
        for place, seat in enumerate(self._by_suspicion(scene)):
            name, colour = f"agent {seat}", style.TOKENS[scene.role(seat)][1]
            if scene.role(seat) == Role.ADVERSARY or seat == scene.look.selected:
                tracks.insert(0, Track(seat, name, colour))
            elif scene.belief["adversary"][seat] > 0.5:
                tracks.append(Track(seat, name, style.AMBER))
            elif place < FEW:
                tracks.append(Track(seat, "", style.mix(colour, style.CARD, 0.35), 1))
        return tracks[: 2 * FEW]

    def _target(self, scene: Scene, seat: int) -> Item | None:
        target, items = scene.plan(seat).get("target"), self.setup.items
        return (
            items[target]
            if isinstance(target, int | np.integer) and 0 <= target < len(items)
            else None
        )

    def _is_judged(self, scene: Scene, seat: int) -> bool:
        return seat != scene.learner and "adversary" in scene.belief

    def _by_suspicion(self, scene: Scene) -> list[int]:
        order = np.argsort(-self.followed(scene.belief), kind="stable").tolist()
        return [seat for seat in order if seat != scene.learner]

    def _guess(self, scene: Scene, seat: int) -> tuple[str, float, list[float]]:
        """A seat's likeliest type, its probability, and the parameters estimated under it."""
        types = scene.belief["types"][seat]
        column = types.argmax()
        estimates = scene.belief["parameters"][seat, column].tolist()
        return self.setup.believed_types[column], types[column], estimates


def _agents(seats: Sequence[int]) -> str:
    if len(seats) > 4:
        return f"{len(seats)} agents"
    if len(seats) > 1:
        return f"agents {', '.join(map(str, seats[:-1]))} and {seats[-1]}"
    return f"agent {seats[0]}" if seats else ""


def _spelled(parameters: Sequence[float]) -> str:
    pairs = zip(Parameters._fields, parameters, strict=True)
    return ", ".join(f"{name} {value:.2f}" for name, value in pairs)
