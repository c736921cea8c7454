"""One episode of a batch's folder, to be played again from its settings and its seed."""

import sys
from collections.abc import Sequence
from itertools import starmap
from pathlib import Path

from adhoclab import __version__
from adhoclab.experiments.results import Results
from adhoclab.experiments.sources import Source, find_module, first_outdated, references
from adhoclab.experiments.store import connect
from adhoclab.experiments.sweep import describe, select
from adhoclab.scenarios.loading import parse_assignment
from adhoclab.sim.errors import BadInputError
from adhoclab.viewing.sources import Request


def episode_of(folder: str, seed: int | None, where: Sequence[str]) -> Request:
    results = Results(folder)
    seeds = f"{results.seeds[0]} to {results.seeds[-1]}"
    if seed is None or seed not in results.seeds:
        raise BadInputError(f"{folder}: choose one of its episodes with --seed, from {seeds}")
    if malformed := [each for each in where if "=" not in each]:
        raise BadInputError(f"--where takes KEY=VALUE, such as items=50, not {malformed[0]!r}")
    try:
        number, *others = select(results.labels, dict(map(parse_assignment, where)))
    except BadInputError as error:
        raise BadInputError(f"{folder}: --where: {error}".replace("`only`", "it")) from None
    if others:
        first, second = results.labels[number], results.labels[others[0]]
        key = next(key for key in first if first[key] != second[key])
        raise BadInputError(
            f"{folder}: {len(others) + 1} combinations fit, such as {describe(first)}; "
            f"choose one with --where {key}=VALUE"
        )
    _require_the_same_code(results)
    settings = results.settings[number]
    for name in references(settings, {}).names:
        if (module := name.partition(":")[0]) == "__main__" or not find_module(module):
            raise BadInputError(f"{folder}: it was played with {name}, which is not found here")
        print(f"Playing it again runs your {name}.", file=sys.stderr)
    options = tuple(word for each in where for word in ("--where", each))
    return Request(folder, seed, stored=settings, options=options)


def _require_the_same_code(results: Results) -> None:
    """Other code would play another episode under this one's name."""
    changed: object = f"adhoclab (from {results.version} to {__version__})"
    if results.version == __version__:
        with connect(Path(results.folder)) as database:
            changed = first_outdated(starmap(Source, database.execute("SELECT * FROM sources")))
    if changed:
        raise BadInputError(
            f"{results.folder}: {changed} has changed since this batch was played, so its episodes "
            "cannot be played again; put it back, or run the batch into a new folder"
        )
