"""`adhoclab run`"""

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from adhoclab.cli.common import (
    ScenarioArgument,
    SeedOption,
    SetOption,
    announce_compiling,
    scenario_from,
)
from adhoclab.sim.errors import BadInputError

if TYPE_CHECKING:
    from adhoclab.sim.episode import Episode

MAX_RECORDINGS = 100_000


def run(
    scenario: ScenarioArgument,
    seed: SeedOption = 0,
    episodes: Annotated[int, typer.Option(min=1, help="Episode k uses seed + k.")] = 1,
    assignments: SetOption = None,
    record: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save a recording. With several, each gains its seed."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Let --record replace any file.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object an episode.")] = False,
) -> None:
    """Play episodes with no window."""
    from adhoclab.api import result_of
    from adhoclab.sim.recording import write_recording

    loaded = scenario_from(scenario, assignments)
    seeds = range(seed, seed + episodes)
    paths = _recording_paths(record, seeds, loaded.settings(), force) if record else {}
    announce_compiling()
    for episode_seed in seeds:
        episode = loaded.build(episode_seed)
        if path := paths.get(episode_seed):
            verb = "Replaced" if path.exists() else "Recorded"
            write_recording(path, loaded.settings(), episode_seed, episode.setup, episode.frames())
            print(f"{verb} {path}", file=sys.stderr)
        else:
            episode.run_model()
        if as_json:
            print(json.dumps(result_of(episode, loaded)), flush=True)
        else:
            _narrate(episode)


def _recording_paths(
    record: Path, seeds: range, settings: dict[str, Any], force: bool
) -> dict[int, Path]:
    """A file for each seed. Without `force`, none may hold anything but this same episode."""
    if os.path.isdir(record):
        raise BadInputError(f"{record}: this is a folder; name a file, such as {record / 'a.rec'}")
    if not os.path.isdir(record.parent):
        raise BadInputError(f"{record}: there is no folder {record.parent}")
    if len(seeds) > MAX_RECORDINGS:
        raise BadInputError(f"--record takes at most {MAX_RECORDINGS:,} episodes")
    paths = {
        seed: record.with_stem(f"{record.stem}-{seed}") if len(seeds) > 1 else record
        for seed in seeds
    }
    for seed, path in paths.items():
        if os.path.exists(path) and not os.path.isfile(path):
            raise BadInputError(f"{path}: this is not an ordinary file; choose another name")
        if os.path.exists(path) and not force and not _holds(path, settings, seed):
            raise BadInputError(
                f"{path}: the file exists, and is not a recording of this scenario and seed; "
                "choose another name, or add --force to replace it"
            )
    return paths


def _holds(path: Path, settings: dict[str, Any], seed: int) -> bool:
    from adhoclab.sim.recording import read_header

    try:
        header = read_header(path)
    except BadInputError:
        return False
    return (header.settings, header.seed) == (settings, seed)


def _narrate(episode: "Episode[Any]") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, emoji=False, highlight=False)
    ending = "finished in" if episode.finished else "stopped at the limit of"
    console.print(f"Seed {episode.episode_seed}: {ending} {episode.elapsed} steps.", style="bold")
    debrief = episode.debrief()
    console.print(debrief.headline)
    if debrief.rows:
        columns = (Column(title, overflow="fold") for title in debrief.rows[0])
        table = Table(*columns, box=box.SIMPLE_HEAD, padding=0)
        for row in debrief.rows:
            table.add_row(*row.values())
        console.print(table)
    measures = (
        f"{name.replace('_', ' ')} {round(value, 3):g}" for name, value in episode.metrics.items()
    )
    console.print(", ".join(measures).capitalize() + ".\n")
