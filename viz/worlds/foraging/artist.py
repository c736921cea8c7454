"""What the picture of foraging says: who is suspected, and what each stranger is taken for."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import cast

import numpy as np
from pygame import FRect

from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.foraging.rules import OFFSETS
from adhoclab.sim.foraging.setup import ForagingSetup, Parameters
from adhoclab.sim.frame import Frame, Role
from adhoclab.viz.artist import Artist, Track, support
from adhoclab.viz.beliefs import type_question
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import Canvas
from adhoclab.viz.drawing.painter import Painter
from adhoclab.viz.drawing.style import Spot
from adhoclab.viz.history import SUSPICION, Reason
from adhoclab.viz.instant import Instant
from adhoclab.viz.options import Overlay
from adhoclab.viz.panel import tables, widgets
from adhoclab.viz.panel.tables import FEW
from adhoclab.viz.panel.widgets import BeliefTable, Column, Key
from adhoclab.viz.reasons import of_types_and_tasks
from adhoclab.viz.worlds.foraging import board, suspicion

SUSPECTED, DOUBTED = 0.5, 0.22
_TICK = style.turned(style.DASH, 0, 1)


class ForagingArtist(Artist):
    setup: ForagingSetup
    moves = OFFSETS
    has_adversaries = True
    reward_title = "Items collected"
    belief_title = "Suspicion over time"
    riddle = "Collect the items. Is anyone working against you? Click an agent, then Accuse."

    def __init__(self, setup: ForagingSetup) -> None:
        super().__init__(setup)
        self.size, self.most_reward = setup.size, len(setup.items)
        foggy = any(min(setup.seats[seat].parameters[1:]) < 1 for seat in self.learners)
        self.overlays = [overlay for overlay in Overlay if foggy or overlay != Overlay.FOG]
        self.walls = np.zeros(setup.size[::-1], bool)
        for x, y in setup.obstacles:
            self.walls[y, x] = True

    def draw(self, painter: Painter, instant: Instant) -> None:
        board.ForagingBoard(painter, instant, self.at(instant), self.walls).draw()

    def at(self, instant: Instant) -> ForagingSetup:
        return cast(ForagingSetup, instant.setup)

    def legend(self, instant: Instant) -> list[Key]:
        return board.legend(instant, self.at(instant))

    def events(self, before: Frame, frame: Frame) -> list[Spot]:
        collected = np.flatnonzero(before.state["present"] & ~frame.state["present"])
        return [self.setup.at(frame).items[item].position for item in collected]

    def reasons(self, before: Frame, frame: Frame, learner: int) -> Iterator[Reason]:
        """One line for an agent: of its suspicion, or else of its type."""
        setup = self.setup.at(frame)
        doubts = list(suspicion.reasons(setup, before, frame, learner))
        yield from doubts
        deed = partial(suspicion.deed, setup, before, frame, learner)
        old, new = before.minds[learner], frame.minds[learner]
        for reason in of_types_and_tasks(setup, frame.step, old, new, deed):
            is_news = all(reason.seats != doubt.seats for doubt in doubts)
            is_suspect = "adversary" in new and new["adversary"][reason.seats[0]] > SUSPECTED
            if is_news and not is_suspect and reason.change > 0.15:
                yield reason

    def verdict(self, instant: Instant) -> list[str]:
        who, strangers = instant.learner_name, self._by_suspicion(instant)
        if not strangers:
            alone = len(instant.present) == 1
            return [f"{who} has nobody to work out" if alone else f"{who} holds no belief"]
        if self._trusts_all(instant):
            return super().verdict(instant)
        doubt = instant.belief["adversary"]
        suspects = sorted(seat for seat in strangers if doubt[seat] > SUSPECTED)
        headline = f"{who} suspects {instant.named(*suspects) if suspects else 'nobody'}"
        if len(suspects) == 1:
            headline += f" ({doubt[suspects[0]]:.0%})"
        elif not suspects and (doubted := [seat for seat in strangers if doubt[seat] > DOUBTED]):
            headline = f"{who} wonders about {instant.named(*sorted(doubted))}"
        if not instant.look.truth:
            return [headline, "The truth is hidden. Is anyone working against the team?"]
        truth = "There is no adversary."
        if guilty := instant.setup.seats_of(Role.ADVERSARY):
            verb = "adversaries are" if len(guilty) > 1 else "adversary is"
            truth = f"The {verb} {instant.named(*guilty)}."
        if not (guilty or suspects) and doubt.max() > DOUBTED:
            return [headline, truth]
        if suspects == guilty:
            return [headline, f"It is right. {truth}"]
        if set(suspects) <= set(guilty):
            looking = "It never made sure" if instant.is_last else "It is still looking"
            return [headline, f"{looking}. {truth}"]
        return [headline, f"It is wrong. {truth}"]

    def why(self, instant: Instant) -> Reason | None:
        if self._trusts_all(instant):
            return super().why(instant)
        for seat in self._by_suspicion(instant)[:1]:
            if instant.belief["adversary"][seat] > DOUBTED:
                return support(instant, SUSPICION, seat)
        return None

    def inspect(self, instant: Instant, seat: int) -> list[str]:
        lines = []
        if seat in self._by_suspicion(instant):
            believed = [
                f"adversary {instant.belief['adversary'][seat]:.0%}",
                str(type_question(instant.setup, instant.belief, seat) or ""),
                _spelled(board.estimates(instant, seat)),
            ]
            lines.append(f"Believed: {'; '.join(filter(None, believed))}")
        if instant.knows(seat):
            lines.append(f"Truth: {_spelled(self.at(instant).seats[seat].parameters)}")
            if instant.look.truth and (item := board.target(instant, self.at(instant), seat)):
                lines[-1] += f"; after the item of {item.weight:.2f} at {[*item.position]}"
        return lines

    def table(self, canvas: Canvas, instant: Instant) -> BeliefTable:
        """With no belief to show, it gives the truth about each agent."""
        belief, seats = instant.belief, self.at(instant).seats
        rows = self._by_suspicion(instant)
        asked = {seat: it for seat in rows if (it := type_question(instant.setup, belief, seat))}

        def doubt(box: FRect, seat: int) -> None:
            share = belief["adversary"][seat]
            widgets.bar(canvas, box, share, style.AMBER, f"{share:.0%}")

        def types(box: FRect, seat: int) -> None:
            tables.shares(canvas, box, asked[seat])

        def parameter(index: int, box: FRect, seat: int) -> None:
            truth = seats[seat].parameters[index] if instant.role(seat) == Role.TEAMMATE else None
            if guess := board.estimates(instant, seat):
                widgets.gauge(canvas, box, guess[index], truth)
            elif truth is not None:
                canvas.text(f"{truth:.2f}", box, 12)

        columns, keys = [tables.token_column(canvas, instant)], []
        if rows:
            columns += [Column("Suspicion", 76, doubt)] * (not self._trusts_all(instant))
            keys.append(Key(style.CIRCLE, style.TEXT, "estimate"))
            keys += [Key(_TICK, style.GREEN, "truth")] * instant.look.truth
        elif instant.look.truth:
            rows = [seat for seat in instant.present if seat != instant.learner]
        if asked:
            answers = tables.keys_of(asked[rows[0]])
            columns.append(Column("Type, if honest", 176, types, 2 * (len(columns) > 1), answers))
        columns += [
            Column(name.capitalize(), 46, partial(parameter, index), 3, keys)
            for index, name in enumerate(Parameters._fields)
        ]
        columns += tables.truth_column(canvas, instant, 66)
        return BeliefTable(rows if len(rows) > FEW else sorted(rows), columns, of_agents=True)

    def followed(self, mind: Fields) -> Floats:
        return np.asarray(mind.get("adversary", ()))

    def tracks(self, instant: Instant) -> list[Track]:
        tracks: list[Track] = []
        for place, seat in enumerate(self._by_suspicion(instant)):
            name, colour = instant.named(seat), style.TOKENS[instant.role(seat)][1]
            if instant.role(seat) == Role.ADVERSARY or seat == instant.selected:
                tracks.insert(0, Track(seat, name, colour))
            elif instant.belief["adversary"][seat] > DOUBTED:
                tracks.append(Track(seat, name, style.AMBER))
            elif place < FEW:
                tracks.append(Track(seat, "", style.mix(colour, style.CARD, 0.35), 1))
        return [] if self._trusts_all(instant) else tracks[: 2 * FEW]

    def _trusts_all(self, instant: Instant) -> bool:
        """Whether only types are in question, as for an estimator that never suspects."""
        is_missing_one = instant.look.truth and instant.setup.seats_of(Role.ADVERSARY)
        is_calm = not self.followed(instant.belief).any()
        return is_calm and "types" in instant.belief and not is_missing_one

    def _by_suspicion(self, instant: Instant) -> list[int]:
        order = np.argsort(-self.followed(instant.belief), kind="stable").tolist()
        return [seat for seat in order if seat != instant.learner and seat in instant.present]


def _spelled(parameters: Sequence[float]) -> str:
    pairs = zip(Parameters._fields, parameters, strict=False)
    return ", ".join(f"{name} {value:.2f}" for name, value in pairs)
