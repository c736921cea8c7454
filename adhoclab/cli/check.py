"""`adhoclab check`"""

from typing import Annotated

import typer

from adhoclab.cli.common import announce_compiling


def check(
    files: Annotated[list[str], typer.Argument(help="Recordings and scripted scenarios.")],
) -> None:
    """Replay recordings and scripted scenarios, and name the first difference in each."""
    from adhoclab.scenarios.replay import CheckFailedError, check_recording

    announce_compiling()
    failed = False
    for file in files:
        try:
            print(f"ok      {file}: {check_recording(file)}", flush=True)
        except CheckFailedError as failure:
            print(f"FAILED  {file}: {failure}", flush=True)
            failed = True
    raise typer.Exit(failed)
