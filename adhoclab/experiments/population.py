"""The settings that seat each teammate of a population, and keep the held-out ones unknown."""

from collections.abc import Iterator, Mapping
from typing import Any

from adhoclab.experiments.loading import blaming
from adhoclab.experiments.schema import HELD_OUT, MODELLED, SPLIT, TEAMMATE, Experiment, dotted_key
from adhoclab.experiments.twins import same_as
from adhoclab.scenarios.loading import load_scenario
from adhoclab.scenarios.schema import Scenario
from adhoclab.sim.errors import BadInputError, fold, unknown

DRAWN, BELIEVED = "teammates.types", "learner.types"


def seatings(
    experiment: Experiment, overrides: Mapping[str, Any]
) -> Iterator[tuple[dict[str, str], dict[str, Any]]]:
    """The labels and settings for each teammate. A learner believes the same beside them all."""
    if (population := experiment.population) is None:
        yield {}, {}
        return
    if DRAWN in map(dotted_key, overrides):
        raise BadInputError(f"[population] chooses the teammates, so leave {DRAWN} out")
    usual = load_scenario(experiment.scenario, overrides)
    _require_drawn_teammates(usual)
    splits = {MODELLED: population.modelled, HELD_OUT: population.held_out}
    for split, names in splits.items():
        if names:
            with blaming(f"the {split} teammates"):
                drawn = load_scenario(experiment.scenario, {**overrides, DRAWN: names})
            splits[split] = tuple(_as_stored(drawn, name) for name in names)
            usual = drawn if split == MODELLED else usual
    members = [name for names in splits.values() for name in names]
    for place, name in enumerate(members):
        if twin := same_as(usual, name, members[:place]):
            raise BadInputError(f"population: {twin!r} comes twice, the second time as {name!r}")
    for name in population.best:
        if fold(name) not in map(fold, members):
            raise BadInputError(f"population.best: {unknown(TEAMMATE, name, members)}")
    believed = _believed(usual, splits[HELD_OUT])
    for split, names in splits.items():
        for name in names:
            yield {SPLIT: split, TEAMMATE: name}, {DRAWN: [name], BELIEVED: believed}


def _require_drawn_teammates(scenario: Scenario) -> None:
    team, placed = scenario.teammates, getattr(scenario, "placed", {}).values()
    is_exact = getattr(team, "lineup", None) or getattr(team, "policy", None)
    if is_exact or any(agent.type for agent in placed) or getattr(team, "count", 1) == 0:
        raise BadInputError(
            "[population] needs teammates whose types are drawn, "
            "but this scenario has none, or gives exact types"
        )


def _believed(scenario: Scenario, held_out: tuple[str, ...]) -> list[str]:
    """A world's default may have a held-out type, which is dropped. A user's list may not."""
    types = scenario.learner.types
    leaks = [name for name in types if same_as(scenario, name, held_out)]
    if leaks and "types" in scenario.learner.model_fields_set:
        raise BadInputError(f"{BELIEVED} has {leaks[0]!r}, which is held out; take it out of one")
    if len(leaks) == len(types):
        raise BadInputError(
            f"every type that the learner believes possible is held out; give {BELIEVED}, "
            "or population.modelled"
        )
    return [name for name in types if name not in leaks]


def _as_stored(scenario: Scenario, name: str) -> str:
    is_named = fold(name) in scenario.types
    return fold(name) if is_named else scenario.catalogue("teammate type").canonical(name)
