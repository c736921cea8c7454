"""`adhoclab run`"""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from adhoclab.cli.common import (
    ScenarioArgument,
    SeedOption,
    SetOption,
    announce_compiling,
    scenario_from,
)

if TYPE_CHECKING:
    from adhoclab.sim.episode import Episode


def run(
    scenario: ScenarioArgument,
    seed: SeedOption = 0,
    episodes: Annotated[int, typer.Option(min=1, help="Episode k uses seed + k.")] = 1,
    assignments: SetOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object an episode.")] = False,
) -> None:
    """Play episodes with no window."""
    from adhoclab.api import result_of

    loaded = scenario_from(scenario, assignments)
    announce_compiling()
    for episode_seed in range(seed, seed + episodes):
        episode = loaded.build(episode_seed)
        episode.run_model()
        if as_json:
            print(json.dumps(result_of(episode, loaded)), flush=True)
        else:
            _narrate(episode)


def _narrate(episode: "Episode[Any]") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    console = Console(markup=False, emoji=False, highlight=False)
    ending = "finished in" if episode.finished else "cut short at"
    console.print(f"Seed {episode.episode_seed}: {ending} {episode.elapsed} steps.", style="bold")
    debrief = episode.debrief()
    console.print(debrief.headline)
    if debrief.rows:
        table = Table(*debrief.rows[0], box=box.SIMPLE_HEAD, padding=(0, 1, 0, 0))
        for row in debrief.rows:
            table.add_row(*row.values())
        console.print(table)
    measures = (
        f"{name.replace('_', ' ')} {round(value, 3):g}" for name, value in episode.metrics.items()
    )
    console.print(", ".join(measures).capitalize() + ".\n")
