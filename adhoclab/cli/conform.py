"""`adhoclab conform`"""

import sys
from typing import Annotated

import typer

from adhoclab.cli.common import SetOption, announce_compiling, overrides_from


def conform(
    name: Annotated[
        str,
        typer.Argument(help="A module:Class, such as agents:Mine, or a world's name or scenario."),
    ],
    scenario: Annotated[
        str | None,
        typer.Argument(help="A bundled name or a TOML file. For an agent, foraging by default."),
    ] = None,
    role: Annotated[
        str | None,
        typer.Option("--as", help="learner, estimator, teammate or adversary."),
    ] = None,
    assignments: SetOption = None,
    episodes: Annotated[int, typer.Option(min=1, help="Seeds to try.")] = 2,
    steps: Annotated[int, typer.Option(min=1, help="Steps to play of each, at most.")] = 200,
) -> None:
    """Check an agent or a world. Exits 1 and names the first contract that it breaks."""
    from adhoclab import conformance

    overrides = overrides_from(assignments)
    announce_compiling()
    try:
        holds = conformance.conform(
            name, scenario, overrides, role=role, episodes=episodes, steps=steps
        )
    except conformance.ConformanceError as error:
        print(error, file=sys.stderr)
        raise typer.Exit(1) from None
    print(f"{name} conforms.", *holds, sep="\n  ")
