"""Checks that a user's class keeps the contracts on which results and recordings rest."""

import os

from adhoclab.conformance.agents import check_agent
from adhoclab.conformance.episodes import ConformanceError
from adhoclab.conformance.worlds import check_world
from adhoclab.scenarios.catalogue import import_member, tidy_name
from adhoclab.scenarios.loading import Overrides, Source, load_scenario
from adhoclab.scenarios.registry import WORLDS
from adhoclab.scenarios.schema import Scenario
from adhoclab.sim.errors import BadInputError, fold
from adhoclab.sim.settings import as_meant

__all__ = ["ConformanceError", "conform"]


def conform(
    agent: type | Source,
    scenario: Source | None = None,
    overrides: Overrides | None = None,
    *,
    role: str | None = None,
    episodes: int = 2,
    steps: int = 200,
) -> list[str]:
    """Play an agent or a world, and return what holds, or raise ConformanceError.

    Either is a class or a `module:Class`. A world may also be given by its name or a scenario.
    An agent's `role` is learner, estimator, teammate or adversary. By default, an Estimator is
    played as the estimator and any other class as the learner. An error in the class propagates
    as it is.
    """
    if episodes < 1 or steps < 1:
        raise BadInputError("a check needs at least one episode and one step")
    name = as_meant(agent)
    is_class = isinstance(name, str) and ":" in name and not os.path.isfile(name)
    if is_class and not issubclass(import_member(name), Scenario):
        source = "foraging" if scenario is None else scenario
        return check_agent(tidy_name(name), source, overrides, role, episodes, steps)
    if role:
        raise BadInputError("a world is checked in every role, so leave the role out")
    if is_class or (isinstance(name, str) and fold(name) in WORLDS.choices()):
        loaded = load_scenario(scenario or {}, {**(overrides or {}), "world": name})
    elif scenario is None:
        loaded = load_scenario(name, overrides)
    else:
        raise BadInputError(f"{name!r} should be module:Class, such as agents:Mine, or a world")
    return check_world(loaded, episodes, steps)
