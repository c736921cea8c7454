"""`adhoclab watch`"""

import os
import sys
import threading
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from adhoclab.cli import viewing
from adhoclab.cli.common import SetOption
from adhoclab.cli.export import check_destination, export
from adhoclab.sim.errors import BadInputError
from adhoclab.viz import require_pygame_ce


def watch(
    source: viewing.SourceArgument,
    seed: viewing.SeedOption = None,
    assignments: SetOption = None,
    play: Annotated[bool, typer.Option("--play", help="Take the learner's seat.")] = False,
    overlays: viewing.OverlaysOption = viewing.USUAL_OVERLAYS,
    hide_truth: viewing.HideTruthOption = False,
    size: viewing.SizeOption = viewing.USUAL_SIZE,
    or_export: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="With no display, export to this file instead."),
    ] = None,
) -> None:
    """Watch an episode or a recording in a window. H shows the keys."""
    viewing.end_tidily_on_sigterm()
    shown, pixels = viewing.overlays_from(overlays), viewing.size_from(size)
    if or_export:
        check_destination(or_export, source)
    checked = viewing.source_from(source, seed, assignments)
    if play and isinstance(checked, Path):
        raise BadInputError(f"{source}: --play needs a scenario, and this is a recording")

    require_pygame_ce()
    from adhoclab.sim.frame import Role
    from adhoclab.viz.instant import Look
    from adhoclab.viz.window.playback import Playback
    from adhoclab.viz.window.viewer import Viewer, display_was_chosen, has_display

    if not has_display():
        if or_export and not play:
            print("There is no display, so the episode goes to a file.", file=sys.stderr)
            export(source, or_export, seed, assignments, overlays, hide_truth, size)
            return
        if not display_was_chosen():
            raise BadInputError(
                f"there is no display to open a window on; use `adhoclab export {source} out.gif` "
                "for a film, or `adhoclab run` for the results"
            )

    episode = viewing.open_source(source, checked, seed)
    if isinstance(checked, Path):  # read it all now, so that damage is refused before it opens
        episode = replace(episode, frames=iter(list(episode.frames)))
    if play and not episode.setup.seats_of(Role.LEARNER):
        raise BadInputError(f"{source}: --play needs a learner's seat; set learner.count = 1")
    look = Look(shown, truth=not (hide_truth or play))
    try:
        Viewer(Playback(episode, look, piloted=play), pixels).run()
    except KeyboardInterrupt:
        _leave(130)
    except SystemExit as signalled:
        _leave(int(signalled.code or 0))
    _leave(0)


def _leave(status: int) -> None:
    """A search or the compiler cannot be stopped, and would crash if Python shut down around it."""
    planners = [thread for thread in threading.enumerate() if thread.name == "planning"]
    for thread in planners:
        thread.join(0.2)
    if any(thread.is_alive() for thread in planners):
        sys.stdout.flush()
        os._exit(status)
    raise typer.Exit(status)
