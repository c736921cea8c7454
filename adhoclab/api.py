"""Playing episodes from Python."""

from numbers import Integral
from typing import TYPE_CHECKING, Any

from adhoclab import __version__
from adhoclab.scenarios.loading import Overrides, Source, load_scenario
from adhoclab.scenarios.schema import Scenario
from adhoclab.sim.errors import BadInputError

if TYPE_CHECKING:
    from adhoclab.sim.episode import Episode


def model(
    scenario: Source = "foraging", seed: int = 0, overrides: Overrides | None = None
) -> "Episode[Any]":
    """The Mesa model of one episode, at its opening position.

    `scenario` is a bundled name, a path or a dict. `overrides` has dotted keys, as in `--set`.
    """
    seed = checked_seed(seed)
    return load_scenario(scenario, overrides).build(seed)


def checked_seed(seed: int) -> int:
    if not isinstance(seed, Integral) or seed < 0:
        advice = "; mesa.batch_run takes its seeds as rng=range(...)" if seed is None else ""
        raise BadInputError(f"the seed should be a whole number from 0, not {seed!r}{advice}")
    return int(seed)


def run(
    scenario: Source = "foraging", seed: int = 0, overrides: Overrides | None = None
) -> dict[str, Any]:
    """Play one episode, and return the fields that `adhoclab run --json` prints."""
    loaded = load_scenario(scenario, overrides)
    episode = model(loaded, seed)
    episode.run_model()
    return result_of(episode, loaded)


def result_of(episode: "Episode[Any]", scenario: Scenario) -> dict[str, Any]:
    return {**episode.result(), "version": __version__, "settings": scenario.settings()}
