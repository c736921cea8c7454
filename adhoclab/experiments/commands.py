"""The shell commands that go back to one episode of a batch."""

from collections.abc import Mapping
from typing import Any

import oslex

from adhoclab.experiments.labels import Labels, as_written
from adhoclab.scenarios.loading import parse_assignment


def run_command(scenario: str, overrides: Mapping[str, Any], seed: int) -> str:
    return _command(["run", scenario], seed, "--set", overrides)


def watch_command(folder: str, labels: Labels, seed: int) -> str:
    return _command(["watch", folder], seed, "--where", labels)


def _command(words: list[str], seed: int, option: str, values: Mapping[str, Any]) -> str:
    options = (word for pair in values.items() for word in (option, _assignment(*pair)))
    return oslex.join(["adhoclab", *words, "--seed", str(seed), *options])


def _assignment(key: str, value: Any) -> str:
    """Words go bare where `--set` reads them the same, since shells differ on quotes in quotes."""
    exact = f"{key}={as_written(value)}"
    bare = exact.replace('"', "")
    return bare if parse_assignment(bare) == parse_assignment(exact) else exact
