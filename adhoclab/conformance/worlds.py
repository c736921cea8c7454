"""The check of a world. See docs/your-own-world.md."""

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from pydantic import ValidationError

from adhoclab.conformance import rules
from adhoclab.conformance.episodes import (
    ConformanceError,
    copies,
    frames_of,
    leaves_frames_alone,
    pickles,
    repeats,
)
from adhoclab.conformance.secrecy import keeps_secrets
from adhoclab.scenarios.checking import CheckFailedError
from adhoclab.scenarios.loading import load_scenario
from adhoclab.scenarios.replay import check_recording
from adhoclab.scenarios.schema import Scenario
from adhoclab.scenarios.world import World
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.policy import IllegalActionError
from adhoclab.sim.recording import write_recording
from adhoclab.standalone import is_informed

Check = tuple[str, Iterator[str]]  # what holds, and each way in which it does not

# A search finds a fault as well with a small budget, and in a few steps.
_BUDGETS = {"iterations": 8, "depth": 8, "particles": 50}
_THINKING_STEPS = 6


def check_world(scenario: Scenario, episodes: int, steps: int) -> list[str]:
    quick, thinking = _without_searches(scenario), _with_small_searches(scenario)
    for seed in range(episodes):
        holds = []
        for claim, problems in _checks(quick, thinking, seed, steps):
            if problem := _first(problems):
                raise ConformanceError(f"{scenario.world}, with seed {seed}: {problem}")
            holds.append(claim)
    return holds


def _checks(quick: Scenario, thinking: Scenario, seed: int, steps: int) -> Iterator[Check]:
    """The rules come first, since a fault there would show in all the rest, and less clearly."""
    build, few = partial(quick.build, seed), min(steps, _THINKING_STEPS)
    if isinstance(quick, World):  # the others' rules are compiled, or change arrays in place
        yield "Its members are spelt rightly.", rules.spells_its_members(type(quick))
        yield "States and views keep their form.", rules.keeps_its_form(build, steps)
        yield "The rules are pure.", rules.is_pure(build, steps, quick.rules)
        yield (
            "Views and legal actions depend only on the state.",
            rules.views_follow_from_the_state(build, steps, quick.rules),
        )
        yield "The rollout policy plays legal actions.", rules.guides_legally(build, steps)
    yield "Every type plays legal actions.", _types_play(quick, seed, steps)
    yield "One seed gives one episode.", repeats(build, steps)
    yield "Past frames stay as they were.", leaves_frames_alone(build, steps)
    yield "A copy of the model continues the same.", copies(partial(thinking.build, seed), few)
    yield "So does a pickle.", pickles(partial(thinking.build, seed), few)
    yield "A recording replays.", _replays(quick, seed, steps)
    if find_spec("gymnasium") and find_spec("pettingzoo"):  # which are an extra
        yield "Observations lie in their spaces.", _observations_fit(quick, seed, steps)
    yield "No hidden value changes a belief or a decision.", keeps_secrets(thinking, seed, few)


def _first(problems: Iterator[str]) -> str | None:
    """The checks that every episode makes of a world count as problems too."""
    try:
        return next(problems, None)
    except IllegalActionError as error:
        is_a_types = "toward()" not in str(error)
        return f"{error}." + " A type should choose among self.briefing.legal." * is_a_types
    except BadInputError as error:
        return str(error)
    except ValidationError as error:
        if (cause := error.errors()[0])["type"] != "frozen_instance":
            raise
        return f"it assigns self.{cause['loc'][0]}. Keep all that changes in the state."


def _without_searches(scenario: Scenario) -> Scenario:
    cheapest = {"learner.policy": "random", "learner.estimator": "prior"}
    if hasattr(scenario, "adversary"):
        cheapest["adversary.policy"] = "random"
    return load_scenario(scenario, cheapest)


def _with_small_searches(scenario: Scenario) -> Scenario:
    settings, changes = scenario.settings(), dict[str, Any]()
    for table in ("learner", "adversary"):
        for key in _BUDGETS.keys() & settings.get(table, {}).keys():
            changes[f"{table}.{key}"] = min(settings[table][key], _BUDGETS[key])
    if is_informed(scenario):
        changes |= {"learner.policy": "uct", "learner.estimator": "bayes"}
    return load_scenario(scenario, changes)


def _types_play(scenario: Scenario, seed: int, steps: int) -> Iterator[str]:
    """Each in turn takes every seat that is drawn. The model refuses an illegal action."""
    for name in scenario.teammates.types:
        table = scenario.model_dump(exclude_unset=True)
        table.get("teammates", {}).pop("lineup", None)
        model = load_scenario(table, {"teammates.types": [name]}).build(seed)
        try:
            list(frames_of(model, steps))
        except IllegalActionError as error:
            yield f"of the type {name}, {error}. It should choose among self.briefing.legal."


def _replays(scenario: Scenario, seed: int, steps: int) -> Iterator[str]:
    model = scenario.build(seed)
    with TemporaryDirectory() as folder:
        path = Path(folder, "episode.rec")
        write_recording(path, scenario.settings(), seed, model.setup, frames_of(model, steps))
        try:
            check_recording(path, scenario.world)
        except CheckFailedError as error:
            yield (
                f"its recording does not replay, at {error}. "
                "The next state may depend only on the state, the actions, the task and rng."
            )


def _observations_fit(scenario: Scenario, seed: int, steps: int) -> Iterator[str]:
    from adhoclab.envs.parallel import TeamEnv

    env = TeamEnv(scenario, None, None, ("learner", "teammate", "adversary"))
    rng = np.random.default_rng(seed)
    observations, infos = env.reset(seed)
    for step in range(steps):
        for agent, observation in observations.items():
            if not env.observation_space(agent).contains(observation):
                yield (
                    f"{agent}'s observation at step {step} is outside its space. Keep every "
                    "field finite, and give a role's views one shape in all seats and episodes."
                )
        if not env.agents:
            return
        actions = {}
        for agent in env.agents:
            mask = infos[agent].get("action_mask", np.ones(env.action_spaces[agent].n))
            actions[agent] = rng.choice(np.flatnonzero(mask))
        observations, *_, infos = env.step(actions)
