"""What a scenario adds to its picture: letters, expectations, overlays, terms and settings."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from adhoclab.scenarios import scripted
from adhoclab.scenarios.checking import settled
from adhoclab.scenarios.loading import flattened
from adhoclab.scenarios.schema import Scenario
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.frame import Frame, Setup
from adhoclab.viz.options import Overlay
from adhoclab.viz.source import Expectation, Script, Setting

_NAMES = {"learner.policy": "learner", "learner.estimator": "estimator"}
_NAMES["adversary.policy"] = "adversary"
_NUMBERS = {
    "teammates.count": (1, 2, 3, 5, 8, 12, 20),
    "teammates.noise": (0.0, 0.05, 0.1, 0.2, 0.5),
    "learner.iterations": (10, 30, 100, 300, 1000),
}
_CLAIMS = {
    "at": "{0} is at {1}",
    "believed": "{0} is believed to be {1}",
    "at_least": "{0} is at least {1:g}",
    "at_most": "{0} is at most {1:g}",
    "collected": "{0} is collected",
    "remaining": "{0} remains",
    "suspected": "{0} is suspected",
    "believed_task": "the task is believed to be {0}",
}


def script_of(scenario: Scenario, setup: Setup) -> Script:
    overlays = None if scenario.overlays is None else frozenset(map(Overlay, scenario.overlays))
    settings = flattened(scenario.settings())
    has_adversaries = bool(settings.get("adversary.count") or settings.get("teammates.betrayal"))
    if not isinstance(scenario, scripted.ScriptedScenario):
        return Script(overlays=overlays, terms=_terms(scenario), has_adversaries=has_adversaries)

    def miss(expectation: scripted.Expectation, frame: Frame) -> str | None:
        try:
            return settled(expectation, frame, setup, scenario)
        except (BadInputError, LookupError, ValueError) as error:  # it does not fit this episode
            return str(error)

    named = scenario.drawing.named if scenario.drawing else {}
    return Script(
        list(scenario.placed),
        {point: letter for letter, point in named.items()},
        [Expectation(_words(each), partial(miss, each)) for each in scenario.expect],
        overlays,
        _terms(scenario),
        has_adversaries,
    )


def _words(expectation: scripted.Expectation) -> str:
    timing = {"step", "by", "confidence", "finished"}
    claims = []
    for key, value in expectation.model_dump(
        mode="json", exclude_defaults=True, exclude=timing
    ).items():
        parts = [value] if not isinstance(value, dict | list) else value
        for part in value.items() if isinstance(value, dict) else zip(parts):
            claims.append(_CLAIMS.get(key, f"{key}: {{0}}").format(*part).replace("_", " "))
    if expectation.finished is not None:
        claims.append(f"the task is {'' if expectation.finished else 'not '}finished")
    when = "At the end" if expectation.deadline is None else f"step {expectation.deadline}"
    if expectation.deadline is not None:
        when = f"{'At' if expectation.by is None else 'By'} {when}"
    return f"{when}: {', '.join(claims)}"


def _terms(scenario: Scenario) -> dict[str, str]:
    """Types by their names, and other choices as `key=name`."""
    terms = {}
    for catalogue in scenario.catalogues():
        keys = [key for key, kind in _NAMES.items() if kind == catalogue.kind]
        for name, entry in catalogue.entries.items():
            if catalogue.kind == "teammate type":
                terms[name] = f"The type {name}. {entry.summary}".rstrip(".") + "."
            terms |= {f"{key}={name}": entry.summary for key in keys}
    return terms


def offers_of(
    scenario: Scenario, seed: int, own: Mapping[str, Sequence[float]]
) -> Iterator[Setting]:
    """The settings that the window can change: those that this scenario has, and leaves free."""
    settings = flattened(scenario.model_dump(mode="json"))
    fixed = {each.key for each in scenario.implied() if each.fixed_by}
    for key, kind in _NAMES.items():
        if key in settings:
            choices = list(scenario.catalogue(kind).entries)
            yield Setting(key, settings[key] or "(the policy's)", choices)
    for key, numbers in {**_NUMBERS, **own}.items():
        if key in settings and key not in fixed:
            ordered = sorted({settings[key], *numbers})
            yield Setting(key, str(settings[key]), [*map(str, ordered)])
    yield Setting("seed", str(seed), [*map(str, range(max(seed - 50, 0), seed + 50))])
