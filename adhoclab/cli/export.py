"""`adhoclab export`"""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from adhoclab.cli import viewing
from adhoclab.cli.common import SetOption
from adhoclab.sim.errors import BadInputError
from adhoclab.viz import require_pygame_ce
from adhoclab.viz.options import DEFAULT_SPEED, FORMATS, Overlay, Theme, format_of

FASTEST_RATE = {"gif": 50, "mp4": 240}  # pictures a second; browsers slow a faster GIF down
SLOWEST_SPEED = 0.1


def export(
    source: Annotated[str, typer.Argument(help=viewing.SOURCE_HELP)],
    out: Annotated[Path, typer.Argument(help="A .gif, .mp4, .png, .pdf or .svg file.")],
    seed: viewing.SeedOption = None,
    assignments: SetOption = None,
    versus: viewing.VersusOption = None,
    where: viewing.WhereOption = None,
    trust: viewing.TrustOption = False,
    overlays: viewing.OverlaysOption = None,
    hide_truth: viewing.HideTruthOption = False,
    theme: viewing.ThemeOption = Theme.DARK,
    board_only: viewing.BoardOnlyOption = False,
    size: viewing.SizeOption = viewing.USUAL_SIZE,
    start: Annotated[int, typer.Option(min=0, help="The first step of a film.")] = 0,
    stop: Annotated[
        int | None, typer.Option(min=0, help="The last step of a film, or the step of a picture.")
    ] = None,
    speed: Annotated[float, typer.Option(help="Steps a second.")] = DEFAULT_SPEED,
    smooth: Annotated[
        int | None,
        typer.Option(min=1, max=60, help="Pictures to a step.  [default: 1 in a GIF, 6 in an MP4]"),
    ] = None,
    inspect: Annotated[
        int | None, typer.Option(min=0, metavar="AGENT", help="Select an agent, as a click does.")
    ] = None,
) -> None:
    """Render an episode or a recording to a film or a picture, with no display."""
    viewing.end_tidily_on_sigterm()
    shown, pixels = viewing.overlays_from(overlays), viewing.size_from(size)
    kind = check_destination(out, source)
    smooth = smooth or FORMATS[kind]
    if kind in FASTEST_RATE and not SLOWEST_SPEED <= speed <= FASTEST_RATE[kind] / smooth:
        raise BadInputError(
            f"with --smooth {smooth}, --speed should be from {SLOWEST_SPEED} to "
            f"{FASTEST_RATE[kind] / smooth:g} for a .{kind} file, not {speed:g}"
        )
    if stop is not None and stop < start:
        raise BadInputError(f"--stop {stop} comes before --start {start}")
    request = viewing.request_from(source, seed, assignments, versus, where, trust)
    if not isinstance(request, Path):
        drawn = (request.scenarios()[0].overlays or ()) if shown is None else shown
        request = replace(request, insides=inspect is not None or Overlay.FUTURES in drawn)

    require_pygame_ce()
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, SpinnerColumn, TimeElapsedColumn

    from adhoclab.viz import export as exporting
    from adhoclab.viz.instant import Look

    first, *others = viewing.opened(request)
    if inspect is not None and inspect >= (seats := len(first.setup.seats)):
        raise BadInputError(f"--inspect should be from 0 to {seats - 1}, not {inspect}")
    shown = viewing.overlays_for(shown, first, board_only)
    look = Look(shown, not hide_truth, theme=theme, board_only=board_only, selected=inspect)
    cut = exporting.Cut(start, stop, smooth, speed, pixels)
    columns = SpinnerColumn(), "Drawing step", MofNCompleteColumn(), TimeElapsedColumn()
    console = Console(stderr=True)
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        first = replace(first, frames=iter(bar.track(first.frames)))
        made = exporting.export([first, *others], out, look, cut)
    if made.notice:
        print(made.notice, file=sys.stderr)
    steps = f"steps {start} to {made.last}" if kind in FASTEST_RATE else f"step {made.last}"
    print(
        f"Wrote {out.absolute()}: {steps}, in {made.pictures} picture{'s' * (made.pictures > 1)}."
    )


def check_destination(out: Path, source: str) -> str:
    """The format of a file that may be written."""
    kind = format_of(out)
    if not os.path.isdir(out.parent):
        raise BadInputError(f"{out}: there is no folder {out.parent}")
    if os.path.exists(out):
        if not out.is_file() or not os.access(out, os.W_OK):
            raise BadInputError(f"{out}: this is not a file that can be replaced")
        if os.path.exists(source) and out.samefile(source):
            raise BadInputError(f"{out}: this is the file being exported; choose another name")
    return kind
