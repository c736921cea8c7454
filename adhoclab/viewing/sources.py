"""Episodes to be shown: played from a request, or read from a recording."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import oslex

from adhoclab.scenarios.files import SCENARIOS, bundled, read_toml
from adhoclab.scenarios.loading import flattened, load_scenario, parse_assignment
from adhoclab.scenarios.registry import WORLDS
from adhoclab.scenarios.schema import Scenario
from adhoclab.sim.errors import BadInputError
from adhoclab.viewing.scripts import offers_of, script_of
from adhoclab.viz.source import FrameSource, Score, Script
from adhoclab.viz.worlds import artist_for


@dataclass(frozen=True)
class Request:
    """What a command asked to see. Settings are KEY=VALUE, as they were typed."""

    name: str
    seed: int = 0
    assignments: tuple[str, ...] = ()
    versus: tuple[str, ...] = ()
    insides: bool = False
    stored: dict[str, Any] | None = None  # a batch's settings, in place of a scenario's file
    options: tuple[str, ...] = ()  # the other words of the command

    def scenarios(self) -> list[Scenario]:
        """Checked, and not yet played."""
        both = [self.assignments, self.assignments + self.versus]
        return [self._scenario(each) for each in both[: 1 + bool(self.versus)]]

    def _scenario(self, assignments: Sequence[str]) -> Scenario:
        return load_scenario(self.stored or self.name, dict(map(parse_assignment, assignments)))

    def open(self) -> list[FrameSource]:
        scenarios = self.scenarios()
        sources = [self._source(scenario) for scenario in scenarios]
        if not self.versus:
            return sources
        keys = [parse_assignment(each)[0] for each in self.versus]
        labels = (_label(scenario, keys) for scenario in scenarios)
        return [replace(it, label=label) for it, label in zip(sources, labels, strict=True)]

    def preview(self) -> FrameSource:
        return replace(self, insides=False)._source(self._scenario(["learner.policy=random"]))

    def _source(self, scenario: Scenario) -> FrameSource:
        from adhoclab.viewing.insides import frames_with_insides

        model, settings = scenario.build(self.seed), scenario.settings()
        description = _description(scenario.settings()) if self.stored else scenario.description
        keys = [parse_assignment(each)[0] for each in self.assignments + self.versus]
        if keys and "description" not in keys:  # which told of the scenario as it was
            description = f"With {', '.join(self.assignments) or 'the same seed on both sides'}"
        frames = frames_with_insides(model) if self.insides else model.frames()
        first = next(frames)  # now, since it may compile, and a window would wait for it
        return FrameSource(
            Path(self.name.strip()).resolve().stem if self.stored else Path(self.name.strip()).stem,
            settings,
            self.seed,
            model.setup,
            chain([first], frames),
            model.choose,
            description,
            script=script_of(scenario, model.setup),
            offers=list(offers_of(scenario, self.seed, artist_for(model.setup).numbers)),
            legal_actions=model.legal_actions,
        )

    def changed(self, key: str, value: str) -> "Request":
        if key == "seed":
            return replace(self, seed=int(value))
        others = (each for each in self.assignments if parse_assignment(each)[0] != key)
        return replace(self, assignments=(*others, f"{key}={value}"))

    def command(self) -> str:
        words = ["adhoclab", "watch", self.name, "--seed", str(self.seed), *self.options]
        for option, assignments in (("--set", self.assignments), ("--versus", self.versus)):
            words += [word for each in assignments for word in (option, each)]
        return oslex.join(words)

    def edited_at(self) -> float:
        if not self.stored and self.name.strip().casefold() not in _BUNDLED:
            with suppress(OSError):  # an editor may take the file away while it saves
                return os.stat(self.name).st_mtime
        return 0

    def rivals(self) -> Iterator[Score]:
        own = self.scenarios()[0]
        changes = [
            {"learner.policy": policy, "learner.estimator": estimator}
            for policy, estimator in artist_for(self.preview().setup).rivals
        ]
        for scenario in [load_scenario(own, each) for each in changes] or [own]:
            model = scenario.build(self.seed)
            model.run_model()
            yield Score(_learner(scenario), model.elapsed, model.finished, model.reward)


_BUNDLED = bundled(SCENARIOS)


def recorded(path: Path) -> FrameSource:
    """A built-in world's settings give the letters and expectations. No code is imported."""
    from adhoclab.scenarios.replay import stream_recording

    header, setup, frames = stream_recording(path)
    script = Script()
    if header.world in WORLDS.entries:
        with suppress(BadInputError):
            script = script_of(load_scenario(header.settings, {"world": header.world}), setup)
    description = _description(header.settings)
    return FrameSource(
        path.stem, header.settings, header.seed, setup, frames, None, description, script=script
    )


def _description(settings: dict[str, Any]) -> str:
    """Stored settings keep a bundled scenario's line, however they were changed from it."""
    description, now = str(settings.get("description", "")), flattened(settings)
    for name, path in _BUNDLED.items():
        if read_toml(path)["description"] == description:
            was = flattened(load_scenario(name).settings())
            changes = [f"{key}={now[key]}" for key in was if now.get(key, was[key]) != was[key]]
            return f"{name}, with {', '.join(changes)}" if changes else description
    return description


def _learner(scenario: Scenario) -> str:
    learner = scenario.learner
    is_named = learner.estimator not in (None, learner.policy)
    return learner.policy + f" with {learner.estimator}" * is_named


def _label(scenario: Scenario, keys: Sequence[str]) -> str:
    """The values that a comparison is about."""
    settings = flattened(scenario.settings())
    of_learner = {"learner.policy", "learner.estimator"}
    words = [_learner(scenario)] * bool(of_learner.intersection(keys))
    words += [f"{key} = {settings.get(key, '…')}" for key in keys if key not in of_learner]
    return ", ".join(words)
