"""Checks on a world's own methods, in the states of an episode. Planners call them all."""

import copy
import random
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from functools import cached_property, partial
from inspect import signature
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from adhoclab.conformance.episodes import Build, differences
from adhoclab.sim.policy import NO_ACTION, Moment
from adhoclab.sim.world.rules import Rules
from adhoclab.sim.world.states import State

_SEED = 0
_MEMBERS = {"guided_action", "is_finished", "legal_actions", "observe", "targets", "toward"}


class _Call(NamedTuple):
    method: str
    step: int
    state: State
    run: Callable[[], Any]  # which should always give the same


def spells_its_members(world: type) -> Iterator[str]:
    """A misspelt member is silently a helper of its own."""
    for name in vars(world).keys() - _MEMBERS:
        for meant in get_close_matches(name, _MEMBERS - vars(world).keys(), cutoff=0.9):
            yield f"it defines {name}, which nothing calls. Did you mean {meant}?"
    arguments = signature(draw).parameters if callable(draw := vars(world).get("draw")) else {}
    if len(arguments) == 3 and "painter" not in arguments:
        yield "draw() makes its picture only if its first argument is called painter."


def keeps_its_form(build: Build, steps: int) -> Iterator[str]:
    rules, history = _played(build, steps)
    states = [moment.state for moment in history]
    series = {"the state": states}
    for seat in _seats(rules) if rules.has_views else ():
        series[f"seat {seat}'s view"] = [rules.view(state, seat) for state in states]
    for noun, (first, *later) in series.items():
        for step, now in enumerate(later, 1):
            if _form(now) != _form(first):
                yield (
                    f"{noun} is {_form(first)} at first, and {_form(now)} at step {step}. "
                    "Keep one class and each field's shape, with -1 for what is gone or unseen."
                )


def is_pure(build: Build, steps: int, rules_of: Callable[[Any], Rules]) -> Iterator[str]:
    _, history = _played(build, steps)
    rules = rules_of(history[0].setup)
    calls, answers = list(_calls(rules, history)), []
    for call in calls:
        before = _surroundings(rules, call.state)
        answers.append(call.run())
        for change in differences(before, _surroundings(rules, call.state)):
            yield f"{call.method}() {_ADVICE[change.partition('.')[0]].format(change)}"
    # Backwards, since a planner asks about states in any order.
    for call, answer in zip(reversed(calls), reversed(answers), strict=True):
        if any(True for _ in differences(answer, call.run())):
            yield (
                f"{call.method}() gave two answers for the same arguments, at step {call.step}. "
                "Keep all that changes in the state. Only start() and step() may draw, from rng."
            )


_ADVICE = {
    "state": "changed {}, which it was given. Return a new state, as state._replace(...) makes.",
    "self": "changed {}. Planners call it too, so keep all that changes in the state.",
    "random": "drew from Python's global generator. Only start() and step() may draw, from rng.",
    "numpy": "drew from NumPy's global generator. Only start() and step() may draw, from rng.",
}


def views_follow_from_the_state(
    build: Build, steps: int, rules_of: Callable[[Any], Rules]
) -> Iterator[str]:
    """The filter works out views and legal actions from a particle, which holds no parameters."""
    _, history = _played(build, steps)
    rules = rules_of(history[0].setup)
    ends = zip(*rules.ranges.values(), strict=True)
    extremes = [(rules.parameters(end),) * len(_seats(rules)) for end in ends]
    for call in _calls(rules, history) if extremes else ():
        if call.method in ("observe", "legal_actions"):
            answers = []
            for everyones in extremes:
                rules.set_parameters(everyones)
                answers.append(call.run())
            if any(True for _ in differences(*answers)):
                yield (
                    f"{call.method}() depends on self.parameters. It may read only the state: "
                    "have step() put what follows from them in a field."
                )


def guides_legally(build: Build, steps: int) -> Iterator[str]:
    rules, history = _played(build, steps)
    for step, (setup, state, *_) in enumerate(history):
        for seat in () if rules.world.is_finished(state) else _seats(rules):
            legal = list(rules.legal(state, seat))
            for task in range(len(setup.task_names)):
                action = rules.world.guided_action(state, seat, task)
                if action is not None and not (hasattr(action, "__index__") and action in legal):
                    yield (
                        f"guided_action() gives {action!r} for seat {seat} at step {step}, where "
                        f"the legal actions are {legal}. Return one of those, or None."
                    )


def _played(build: Build, steps: int) -> tuple[Rules, list[Moment]]:
    model: Any = build()
    model.run_for(steps)  # with no frames, whose pictures would already rely on the rules
    return model.rules, model.history


def _calls(rules: Rules, history: list[Moment]) -> Iterator[_Call]:
    yield _Call("start", 0, (), partial(_seeded, rules.start))
    for step, (before, after) in enumerate(pairwise(history)):
        state, task = before.state, before.setup.task
        actions = [rules.idle_action if it == NO_ACTION else it for it in after.actions.tolist()]
        runs = [
            ("step", partial(_seeded, rules.step, state, tuple(actions), task)),
            ("is_finished", partial(rules.world.is_finished, state)),
        ]
        for seat in _seats(rules):
            runs.append(("observe", partial(rules.view, state, seat)))
            runs.append(("legal_actions", partial(rules.legal, state, seat)))
            runs.append(("guided_action", partial(rules.world.guided_action, state, seat, task)))
        yield from (_Call(method, step, state, run) for method, run in runs)


def _seeded(method: Callable[..., Any], *arguments: Any) -> Any:
    return method(*arguments, np.random.default_rng(_SEED))


def _surroundings(rules: Rules, state: State) -> dict[str, Any]:
    """All that a call might change, as it is now."""
    world = rules.world
    private = getattr(world, "__pydantic_private__", None) or {}
    shared = {name: it for name, it in vars(type(world)).items() if not name.startswith("__")}
    changeable = list, dict, set, np.ndarray, int, float
    held = shared | vars(world) | private
    for name in list(held):  # a table that is worked out once changes no answer
        if isinstance(getattr(type(world), name, None), cached_property):
            del held[name]
    numpy: Any = np.random.get_state()
    return {
        "state": copy.deepcopy(state),
        "self": {name: repr(it) for name, it in held.items() if isinstance(it, changeable)},
        "random": hash(random.getstate()),
        "numpy": hash((numpy[1].tobytes(), *numpy[2:])),
    }


def _seats(rules: Rules) -> range:
    return range(len(rules.every_action))


def _form(state: State) -> str:
    shapes = (f"{name}{list(np.shape(value)) or ''}" for name, value in state._asdict().items())
    return f"{type(state).__name__}({', '.join(shapes)})"
