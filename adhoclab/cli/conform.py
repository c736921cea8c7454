"""`adhoclab conform`"""

import sys
from typing import Annotated

import typer

from adhoclab.cli.common import SetOption, announce_compiling, overrides_from


def conform(
    agent: Annotated[str, typer.Argument(metavar="MODULE:CLASS", help="Such as agents:Mine.")],
    scenario: Annotated[str, typer.Argument(help="A bundled name or a TOML file.")] = "foraging",
    role: Annotated[
        str | None,
        typer.Option("--as", help="learner, estimator, teammate or adversary."),
    ] = None,
    assignments: SetOption = None,
    episodes: Annotated[int, typer.Option(min=1, help="Seeds to try.")] = 2,
    steps: Annotated[int, typer.Option(min=1, help="Steps to play of each, at most.")] = 200,
) -> None:
    """Check a class of your own. Exits 1 and names the first contract that it breaks."""
    from adhoclab import conformance

    overrides = overrides_from(assignments)
    announce_compiling()
    try:
        holds = conformance.conform(
            agent, scenario, overrides, role=role, episodes=episodes, steps=steps
        )
    except conformance.ConformanceError as error:
        print(error, file=sys.stderr)
        raise typer.Exit(1) from None
    print(f"{agent} conforms.", *holds, sep="\n  ")
