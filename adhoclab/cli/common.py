"""Arguments and habits that several commands share."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from adhoclab.scenarios.files import SCENARIOS, bundled
from adhoclab.sim.errors import BadInputError

if TYPE_CHECKING:
    from adhoclab.scenarios.schema import Scenario

ScenarioArgument = Annotated[
    str,
    typer.Argument(
        help="A bundled name or a TOML file.", autocompletion=lambda: list(bundled(SCENARIOS))
    ),
]
SeedOption = Annotated[int, typer.Option(min=0, help="The seed of the first episode.")]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting, such as learner.depth=50."),
]


def overrides_from(assignments: list[str] | None, option: str = "--set") -> dict[str, Any]:
    from adhoclab.scenarios.loading import parse_assignment

    try:
        return dict(map(parse_assignment, assignments or []))
    except BadInputError as error:
        raise BadInputError(str(error).replace("--set", option, 1)) from None


def scenario_from(source: str, assignments: list[str] | None) -> "Scenario":
    from adhoclab.scenarios.loading import load_scenario

    return load_scenario(source, overrides_from(assignments))


def announce_compiling() -> None:
    from adhoclab.sim.compiled import on_first_compile

    message = "Compiling for this machine. It is kept for next time, and takes up to a minute."
    on_first_compile(lambda: print(message, file=sys.stderr, flush=True))
