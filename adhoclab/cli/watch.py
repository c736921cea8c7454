"""`adhoclab watch`"""

import os
import sys
import threading
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adhoclab.cli import viewing
from adhoclab.cli.common import SetOption
from adhoclab.cli.export import check_destination, export
from adhoclab.sim.errors import BadInputError
from adhoclab.viz import require_pygame_ce
from adhoclab.viz.options import Overlay, Theme

if TYPE_CHECKING:
    from adhoclab.viewing.sources import Request
    from adhoclab.viz.instant import Look

_FIRST = ("foraging-best", "foraging", "pursuit", "task-pursuit", "ecommerce")  # in the chooser


def watch(
    source: Annotated[
        str | None, typer.Argument(help=f"{viewing.SOURCE_HELP} Without one, choose in the window.")
    ] = None,
    seed: viewing.SeedOption = None,
    assignments: SetOption = None,
    versus: viewing.VersusOption = None,
    where: viewing.WhereOption = None,
    trust: viewing.TrustOption = False,
    play: Annotated[bool, typer.Option("--play", help="Take the learner's seat.")] = False,
    overlays: viewing.OverlaysOption = None,
    hide_truth: viewing.HideTruthOption = False,
    theme: viewing.ThemeOption = Theme.DARK,
    board_only: viewing.BoardOnlyOption = False,
    size: viewing.SizeOption = viewing.USUAL_SIZE,
    or_export: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="With no display, export to this file instead."),
    ] = None,
) -> None:
    """Watch an episode or a recording in a window. H shows the keys."""
    viewing.end_tidily_on_sigterm()
    shown, pixels = viewing.overlays_from(overlays), viewing.size_from(size)
    if source is None and (seed is not None or assignments or versus or where or or_export):
        raise BadInputError("name a scenario for these options, as in `adhoclab watch foraging`")
    if source and or_export:
        check_destination(or_export, source)
    if play and versus:
        raise BadInputError("--play and --versus cannot be used together")
    request = None
    if source is not None:
        request = viewing.request_from(source, seed, assignments, versus, where, trust)
    if play and isinstance(request, Path):
        raise BadInputError(f"{source}: --play needs a scenario, and this is a recording")

    require_pygame_ce()
    from adhoclab.viz.instant import Look
    from adhoclab.viz.window.page import display_was_chosen, has_display

    if not has_display():
        if source and or_export and not play:
            print("There is no display, so the episode goes to a file.", file=sys.stderr)
            looks = overlays, hide_truth, theme, board_only, size
            export(source, or_export, seed, assignments, versus, where, trust, *looks)
            return
        if not display_was_chosen():
            raise BadInputError(
                "there is no display to open a window on; use `adhoclab export "
                f"{source or 'foraging'} out.gif` for a film, or `adhoclab run` for the results"
            )
    look = Look(truth=not hide_truth, theme=theme, board_only=board_only)
    try:
        _show(request, look, shown, pixels, play)
    except KeyboardInterrupt:
        _leave(130)
    except SystemExit as signalled:
        _leave(int(signalled.code or 0))
    _leave(0)


def _show(
    request: "Request | Path | None",
    look: "Look",
    overlays: frozenset[Overlay] | None,
    size: tuple[int, int],
    play: bool,
) -> None:
    """Go between the viewer and the chooser, until the person quits."""
    from adhoclab.scenarios.files import SCENARIOS, bundled, read_toml
    from adhoclab.sim.frame import Role
    from adhoclab.viewing.sources import Request
    from adhoclab.viz.drawing.camera import Camera
    from adhoclab.viz.source import FrameSource, Origin
    from adhoclab.viz.window.chooser import Choice, Chooser
    from adhoclab.viz.window.page import open_window
    from adhoclab.viz.window.playback import Playback
    from adhoclab.viz.window.viewer import Viewer

    def watched(request: Request) -> Request:
        return replace(request, insides=True, options=request.options + ("--play",) * play)

    origin: Origin | None = None
    sources: list[FrameSource] = []
    if isinstance(request, Path):  # read it all now, so that damage is refused before it opens
        sources = [replace(it, frames=iter(list(it.frames))) for it in viewing.opened(request)]
    elif request:
        sources = [*viewing.opened(origin := watched(request))]
    for source in sources:
        if play and not source.setup.seats_of(Role.LEARNER):
            raise BadInputError(
                f"{source.title}: --play needs a learner's seat; set learner.count = 1"
            )
    window, paths = open_window(size), dict.fromkeys(_FIRST, Path()) | bundled(SCENARIOS)
    try:
        while True:
            if not sources:
                choices = {
                    name: Choice(read_toml(path)["description"], watched(Request(name)))
                    for name, path in paths.items()
                }
                (chooser := Chooser(choices, window, look.theme)).run()
                if chooser.has_quit or not chooser.dealer:
                    return
                sources, origin = [*chooser.sources], chooser.dealer.origin
            look.overlays = viewing.overlays_for(overlays, sources[0], look.board_only)
            viewer = Viewer(Playback(sources, look, origin, play), window)
            try:
                viewer.run()
            finally:
                viewer.close()
            if viewer.has_quit:
                return
            sources, look.camera = [], Camera()
    finally:
        window.destroy()


def _leave(status: int) -> None:
    """A search or the compiler cannot be stopped, and would crash if Python shut down around it."""
    planners = [thread for thread in threading.enumerate() if thread.name == "planning"]
    for thread in planners:
        thread.join(0.2)
    if any(thread.is_alive() for thread in planners):
        sys.stdout.flush()
        os._exit(status)
    raise typer.Exit(status)
