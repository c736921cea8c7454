"""`adhoclab check`"""

import os
from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer

from adhoclab.cli.common import SetOption, announce_compiling, overrides_from, scenario_from
from adhoclab.sim.errors import BadInputError


def check(
    files: Annotated[list[str], typer.Argument(help="Recordings and scripted scenarios.")],
    seed: Annotated[int, typer.Option(min=0, help="The seed of scripted scenarios.")] = 0,
    assignments: SetOption = None,
) -> None:
    """Replay recordings and scripted scenarios, and name the first difference in each."""
    from adhoclab.scenarios.checking import CheckFailedError

    checks = [(file, _prepare(file, seed, assignments)) for file in files]
    announce_compiling()
    failed = False
    for file, run in checks:
        try:
            print(f"ok      {file}: {run()}", flush=True)
        except CheckFailedError as failure:
            print(f"FAILED  {file}: {failure}", flush=True)
            failed = True
        except BadInputError as error:
            raise BadInputError(f"{file}: {str(error).removeprefix(f'{file}: ')}") from None
    raise typer.Exit(int(failed))


def _prepare(file: str, seed: int, assignments: list[str] | None) -> Callable[[], str]:
    """The check of one file. Scenarios are all read first, so that bad input costs no work."""
    from adhoclab.scenarios.checking import check_scenario
    from adhoclab.scenarios.replay import check_recording
    from adhoclab.scenarios.scripted import ScriptedScenario
    from adhoclab.sim.recording import is_recording

    if is_recording(file):
        given = overrides_from(assignments)
        if given.keys() - {"world"}:
            raise BadInputError(f"{file}: --set changes scenarios, and this is a recording")
        return partial(check_recording, file, given.get("world"))
    try:
        scenario = scenario_from(file, assignments)
    except BadInputError as error:
        if os.path.isfile(file) and not file.lower().endswith(".toml"):
            raise BadInputError(f"{error}\n{file}: nor is it an adhoclab recording") from None
        raise
    if not isinstance(scenario, ScriptedScenario) or not scenario.expect:
        raise BadInputError(f"{file}: there is nothing to check; it has no [[expect]] table")
    return partial(check_scenario, scenario, seed)
