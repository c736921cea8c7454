"""The check of a user's learner, estimator, type or adversary."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from adhoclab.agents.basic import Wrapper
from adhoclab.agents.estimators.base import Estimator
from adhoclab.agents.types.live import Live
from adhoclab.conformance.episodes import (
    Build,
    ConformanceError,
    copies,
    frames_of,
    leaves_frames_alone,
    repeats,
)
from adhoclab.scenarios.catalogue import import_member
from adhoclab.scenarios.loading import Overrides, Source, load_scenario
from adhoclab.sim.errors import BadInputError, fold, unknown
from adhoclab.sim.frame import Role

_DRAWS = 2000
_ROLES = {
    "learner": Role.LEARNER,
    "estimator": Role.LEARNER,
    "teammate": Role.TEAMMATE,
    "adversary": Role.ADVERSARY,
}


def check_agent(
    name: str,
    scenario: Source,
    overrides: Overrides | None,
    role: str | None,
    episodes: int,
    steps: int,
) -> list[str]:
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


def _samples_as_it_says(build: Build, steps: int) -> Iterator[str]:
    model = build()
    for frame in frames_of(model, min(steps, 10)):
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
    repeats: "One seed gives one episode.",
    leaves_frames_alone: "Past frames stay as they were.",
    copies: "A copy of the model continues the same.",
}
