"""`adhoclab report`"""

from pathlib import Path
from typing import Annotated

import typer


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A batch or a reproduction.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where it goes. By default, the same folder.")
    ] = None,
    experiment: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Take the figures and other keys of a report from this."),
    ] = None,
    confidence: Annotated[float | None, typer.Option(help="Of intervals, such as 0.95.")] = None,
    width: Annotated[
        str | None, typer.Option(metavar="column|page|INCHES", help="The width of figures.")
    ] = None,
    titles: Annotated[
        bool | None, typer.Option("--titles/--no-titles", help="Draw titles in figures.")
    ] = None,
) -> None:
    """Make a folder's report, figures and LaTeX tables again, without playing anything."""
    from adhoclab.experiments.jobs import StoppedError
    from adhoclab.experiments.reports import remaking
    from adhoclab.scenarios.loading import parse_assignment
    from adhoclab.sim.errors import BadInputError

    inches = width and parse_assignment(f"width={width}")[1]
    given = {"confidence": confidence, "figure_width": inches, "figure_titles": titles}
    changes = {key: value for key, value in given.items() if value is not None}
    try:
        print(remaking.report(folder, out, experiment=experiment, **changes))
    except StoppedError as error:
        raise BadInputError(str(error)) from None
