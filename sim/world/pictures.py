"""What a world's `draw` makes of the true state, and of the states that a learner believes in."""

import inspect
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np

from adhoclab.sim.arrays import Floats
from adhoclab.sim.world.rules import Rules
from adhoclab.sim.world.setup import WorldSetup
from adhoclab.sim.world.sketch import Mark, sketched
from adhoclab.sim.world.states import State, identity

SAMPLES = 25  # states of a belief that are drawn, at most
OPENINGS = 16  # that lend hidden values, to find which marks depend on them


def draws(world: Any) -> bool:
    """A setting, or a helper that draws a card, may be called `draw` too. It takes no painter."""
    draw = getattr(type(world), "draw", None)
    return callable(draw) and "painter" in inspect.signature(draw).parameters


def true_picture(rules: Rules, setup: WorldSetup, state: State) -> list[Mark]:
    """On a grid the agents stand at their `positions`, unless `draw` places them."""
    marks = sketched(rules.world, state, setup.world, len(setup.seats))
    if setup.size and not any(mark.kind == "agent" for mark in marks):
        for seat, (x, y) in enumerate(state.positions):
            marks.append(Mark("agent", ((float(x), float(y)),), seat=seat))
    return marks


class BelievedPicture:
    """Is given a learner's view and belief, and never the true state or parameters."""

    def __init__(self, rules: Rules, setup: WorldSetup, seat: int) -> None:
        self.rules, self.setup, self.seat = copy(rules), setup, seat
        self.rules.set_parameters(rules.middling)

    def of(self, view: State, states: list[State], weights: Floats) -> list[Mark] | None:
        """What the view settles, and the rest with its probability. None if no state fits it."""
        weights = weights * [self._gives(state, view) for state in states]
        sampled = list(_sampled(states, weights)) if weights.any() else []
        counts, places, total = Counter[Mark](), dict[Mark, int](), 0
        for state, times in sampled:
            if (marks := self._marks(state)) is not None:
                total += times
                for place, mark in enumerate(dict.fromkeys(marks)):
                    counts[mark] += times
                    places.setdefault(mark, place)
        if not total:
            return None
        seen = {mark for mark, count in counts.items() if count == total}
        for marks in self._lookalikes(sampled[0][0], view):
            if marks is not None:
                seen.intersection_update(marks)
        return [
            mark if mark in seen else mark._replace(probability=counts[mark] / total)
            for mark in sorted(places, key=places.__getitem__)
        ]

    def _lookalikes(self, state: State, view: State) -> Iterator[list[Mark] | None]:
        """Pictures with other hidden values, since a belief may be sure of what is not seen."""
        others = [self._mixed(state, opening, view) for opening in self._openings]
        for other in {identity(it): it for it in others}.values():
            yield self._marks(other)
        rules = self.rules
        for end in zip(*rules.ranges.values(), strict=True):
            everyones = [rules.parameters(end)] * len(rules.middling)
            everyones[self.seat] = rules.middling[self.seat]
            rules.set_parameters(tuple(everyones))
            yield self._marks(state)
        rules.set_parameters(rules.middling)

    @cached_property
    def _openings(self) -> list[State]:
        rng = np.random.default_rng(0)
        return [self.rules.start(rng) for _ in range(OPENINGS * self.rules.has_views)]

    def _mixed(self, state: State, other: State, view: State) -> State:
        """A state with each field of another, or else each row, that leaves the view as it is."""
        for name, theirs in other._asdict().items():
            if self._gives(changed := state._replace(**{name: theirs}), view):
                state = changed
            elif np.ndim(theirs) and np.shape(theirs) == np.shape(getattr(state, name)):
                for index, row in enumerate(theirs):
                    rows = list(getattr(state, name))
                    rows[index] = row
                    value = tuple(rows) if isinstance(theirs, tuple) else np.array(rows)
                    changed = state._replace(**{name: value})
                    state = changed if self._gives(changed, view) else state
        return state

    def _gives(self, state: State, view: State) -> bool:
        with suppress(Exception):  # a supposed state may be one that the rules never reach
            return identity(self.rules.view(state, self.seat)) == identity(view)
        return False

    def _marks(self, state: State) -> list[Mark] | None:
        with suppress(Exception):  # likewise; a real mistake shows when the truth is drawn
            return true_picture(self.rules, self.setup, state)
        return None


def _sampled(states: list[State], weights: Floats) -> Iterator[tuple[State, int]]:
    """Systematic sampling at fixed offsets: each distinct state, and how often it came up."""
    groups: dict[Any, list[int]] = {}
    for number, state in enumerate(states):
        groups.setdefault(identity(state), []).append(number)
    members = list(groups.values())
    ends = np.cumsum([weights[numbers].sum() for numbers in members])
    chosen = ends.searchsorted((np.arange(SAMPLES) + 0.5) / SAMPLES * ends[-1])
    for group, times in Counter(chosen.tolist()).most_common():
        yield states[members[group][0]], times
