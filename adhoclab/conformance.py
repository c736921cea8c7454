"""Checks that a user's class keeps the contracts on which results and recordings rest."""

import copy
import dataclasses
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from adhoclab.agents.basic import Wrapper
from adhoclab.agents.estimators.base import Estimator
from adhoclab.agents.types.live import Live
from adhoclab.scenarios.catalogue import import_member, tidy_name
from adhoclab.scenarios.loading import Overrides, Source, load_scenario
from adhoclab.sim.errors import BadInputError, fold, unknown
from adhoclab.sim.frame import Role

if TYPE_CHECKING:
    from adhoclab.sim.episode import Episode

Build = Callable[[], "Episode[Any]"]

_DRAWS = 2000
_ROLES = {
    "learner": Role.LEARNER,
    "estimator": Role.LEARNER,
    "teammate": Role.TEAMMATE,
    "adversary": Role.ADVERSARY,
}


class ConformanceError(AssertionError):
    """A class broke a contract. The message says which, where, and the usual cause."""


def conform(
    agent: type | str,
    scenario: Source = "foraging",
    overrides: Overrides | None = None,
    *,
    role: str | None = None,
    episodes: int = 2,
    steps: int = 200,
) -> list[str]:
    """Play a class, or a `module:Class`, and return what holds, or raise ConformanceError.

    `role` is learner, estimator, teammate or adversary. By default, an Estimator is played as the
    estimator and any other class as the learner. An error in the class propagates as it is.
    """
    if episodes < 1 or steps < 1:
        raise BadInputError("a check needs at least one episode and one step")
    name = tidy_name(
        agent if isinstance(agent, str) else f"{agent.__module__}:{agent.__qualname__}"
    )
    kind = import_member(name)
    role = fold(role or ("estimator" if issubclass(kind, Estimator) else "learner"))
    if role not in _ROLES:
        raise unknown("role", role, _ROLES)
    place = _place(name, role, load_scenario(scenario, overrides).settings())
    loaded = load_scenario(scenario, {**(overrides or {}), **place})
    seats = [seat for seat in loaded.build(0).setup.seats if seat.role == _ROLES[role]]
    if not any(role == "estimator" or seat.policy == name for seat in seats):
        raise BadInputError(
            f"the scenario has no {_ROLES[role]} to spare, so {name} would not play"
        )
    for check in _CHECKS:
        for seed in range(episodes):
            if problem := next(check(partial(loaded.build, seed), steps), None):
                raise ConformanceError(f"{name}, with seed {seed}: {problem}")
    holds = [f"It plays as the {role}, and its answers are valid.", *filter(None, _CHECKS.values())]
    if getattr(kind, "informed", False) and _ROLES[role] == Role.LEARNER:
        holds.append("It is informed: it is handed the truth, so report it as an oracle.")
    return holds


def _place(name: str, role: str, settings: Mapping[str, Any]) -> Overrides:
    """The settings that put a class in a role."""
    if role == "estimator":
        return {"learner.estimator": name}
    if role != "teammate":
        return {f"{role}.policy": name}
    team = settings["teammates"]
    if "policy" in team:
        return {"teammates.policy": name}
    # The learner keeps its types, since imagining one in plain Python would slow every check.
    return {"learner.types": settings["learner"]["types"]} | (
        {"teammates.lineup": [name] * team["count"]}
        if "lineup" in team
        else {"teammates.types": [name]}
    )


def _repeats(build: Build, steps: int) -> Iterator[str]:
    for step, what in _departures(_played(build(), steps), _played(build(), steps)):
        yield (
            f"two runs differ in {what} at step {step}. "
            "Draw only from self.rng, and keep nothing in the class or module between episodes."
        )


def _leaves_frames_alone(build: Build, steps: int) -> Iterator[str]:
    frames, copies = zip(*((f, copy.deepcopy(f)) for f in _frames(build(), steps)), strict=True)
    for step, what in _departures(frames, copies):
        yield (
            f"{what} of step {step} changed afterwards. "
            "Frames keep the arrays that mind() returns: give copies."
        )


def _copies(build: Build, steps: int) -> Iterator[str]:
    model = build()
    _played(model, min(3, steps - 1))
    try:
        twin = copy.deepcopy(model)
    except TypeError as error:
        yield f"it cannot be copied: {error}. Keep open files and generators out of the object."
        return
    for step, what in _departures(_played(twin, steps), _played(model, steps)):
        yield (
            f"a copy of the model and its original differ in {what} at step {step}. "
            "Keep all state in the object, and none in closures, the class or the module."
        )


def _samples_as_it_says(build: Build, steps: int) -> Iterator[str]:
    model = build()
    for frame in _frames(model, min(steps, 10)):
        for player in model.players if model.running else ():
            policy = player.policy
            while isinstance(policy, Wrapper):
                policy = policy.policy
            if isinstance(policy, Live) and policy.is_users:
                said, drawn = policy.audit(model.views[player.seat], _DRAWS)
                if not np.allclose(said, drawn, atol=2.5 / _DRAWS**0.5):  # five standard errors
                    yield (
                        f"at step {frame.step} its probabilities are {said.round(2).tolist()}, "
                        f"but it draws {drawn.round(2).tolist()}. "
                        "Leave chance to probabilities() and sample(), and make them agree."
                    )


_CHECKS = {
    _samples_as_it_says: "",  # which only compiled types can break
    _repeats: "One seed gives one episode.",
    _leaves_frames_alone: "Past frames stay as they were.",
    _copies: "A copy of the model continues the same.",
}


def _frames(model: "Episode[Any]", steps: int) -> Iterator[Any]:
    for frame in model.frames():
        yield frame
        if frame.step >= steps:
            return


def _played(model: "Episode[Any]", steps: int) -> list[Any]:
    return [copy.deepcopy(frame) for frame in _frames(model, steps)]


def _departures(frames: Any, others: Any) -> Iterator[tuple[int, str]]:
    for frame, other in zip(frames, others, strict=False):  # `finished` differs first
        yield from ((frame.step, what) for what in _differences(frame, other))


def _differences(one: Any, other: Any, path: str = "") -> Iterator[str]:
    """The dotted names of the values that differ, in nested records, tables and lists."""
    ours, theirs = _parts(one), _parts(other)
    if ours is None or theirs is None:
        one, other = np.asarray(one), np.asarray(other)
        numbers = one.dtype.kind == other.dtype.kind == "f"
        if not np.array_equal(one, other, equal_nan=numbers):
            yield path
        return
    for key in {**ours, **theirs}:
        inner = path if isinstance(key, int) else f"{path}.{key}".lstrip(".")
        yield from _differences(ours.get(key), theirs.get(key), inner)


def _parts(value: Any) -> Mapping[Any, Any] | None:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, tuple | list):
        return dict(zip(getattr(value, "_fields", range(len(value))), value, strict=True))
    return value if isinstance(value, Mapping) else None
