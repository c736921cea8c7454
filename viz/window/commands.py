"""Every command once, for the keyboard, the buttons and the help alike."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import pygame

from adhoclab.viz.drawing.camera import Camera
from adhoclab.viz.options import Overlay
from adhoclab.viz.window.keys import steering
from adhoclab.viz.window.playback import Playback

if TYPE_CHECKING:
    from adhoclab.viz.window.viewer import Viewer

ZOOM_STEP = 1.25

_OVERLAYS = {
    Overlay.CONES: ("c", "True view cones"),
    Overlay.ESTIMATES: ("e", "View cones as the learner estimates them"),
    Overlay.ROUTES: ("a", "Targets and A* routes"),
    Overlay.SEARCH: ("v", "The search's visits and values"),
    Overlay.FUTURES: ("i", "Futures that the learner imagines"),
    Overlay.TRAILS: ("w", "Where each agent has walked"),
    Overlay.FOG: ("f", "What the learner cannot see"),
}


class Command(NamedTuple):
    keys: tuple[str, ...]  # as pygame names them
    meaning: str
    run: Callable[[], object]
    label: str = ""  # of its button, if it has one
    lit: bool = False
    repeats: bool = False  # while its key is held
    rank: int = 0  # in a narrow window, buttons of the highest rank are left out first


def commands(viewer: "Viewer") -> list[list[Command]]:
    """Those that apply now, in groups."""
    playback = viewer.playback
    groups = [_moving(playback), _looking(playback), _others(viewer)]
    if not playback.game:
        return groups
    playing = [
        Command((key,), f"Play {name}", partial(playback.steer, action), repeats=True)
        for action, (key, name) in steering(playback.buffer.artist).items()
    ]
    if not playback.game.is_over and playback.game.may_accuse:
        playing.append(Command(("x",), "Accuse the inspected agent", playback.accuse, "Accuse"))
    taken = {key for each in playing for key in each.keys}
    return [playing] + [
        [each._replace(keys=tuple(key for key in each.keys if key not in taken)) for each in group]
        for group in groups
    ]


def _moving(playback: Playback) -> list[Command]:
    step, seek, speed = playback.step, playback.seek, playback.change_speed
    toggle = "Pause" if playback.is_playing else "Play"
    moving = [
        Command(("r",), "Restart", playback.restart, "Restart"),
        Command(("left", ","), "Step back", partial(step, -1), "◀", repeats=True),
        Command(("space",), "Play or pause", playback.toggle_play, toggle),
        Command(("right", "."), "Step forward", partial(step, 1), "▶", repeats=True),
        Command(("down", "["), "Slower", partial(speed, -1), "Slower", rank=1),
        Command(("up", "]"), "Faster", partial(speed, 1), "Faster", rank=1),
        Command(("home",), "Go to the start", partial(seek, 0)),
        Command(("end",), "Go to the latest step", lambda: seek(playback.last)),
    ]
    paced = ("Play or pause", "Slower", "Faster")  # a pilot sets the pace by moving
    return [each for each in moving if not (playback.game and each.meaning in paced)]


def _looking(playback: Playback) -> list[Command]:
    look, artist = playback.look, playback.buffer.artist
    looking = [
        Command(
            (key,), meaning, partial(playback.toggle, name), name.title(), name in look.overlays
        )
        for name, (key, meaning) in _OVERLAYS.items()
        if name in artist.overlays
    ]
    looking = [each._replace(rank=int(each.label in ("Estimates", "Trails"))) for each in looking]
    looking += [
        Command(("t",), "Hide or show the truth", playback.toggle_truth, "Truth", look.truth),
        Command(
            ("b",), "Hide or show the beliefs", playback.toggle_beliefs, "Beliefs", look.beliefs
        ),
        Command(("tab",), "Inspect the next agent", playback.select_next, repeats=True),
    ]
    if len(artist.learners) > 1:
        looking.append(
            Command(("l",), "The next learner's mind", playback.next_learner, "Learner", rank=1)
        )
    return looking


def _others(viewer: "Viewer") -> list[Command]:
    playback, window = viewer.playback, viewer.window

    def zoom(factor: float) -> None:
        playback.look.camera.zoom *= factor

    def fit() -> None:
        playback.look.camera = Camera()

    def fill_screen() -> None:
        if window.size in pygame.display.get_desktop_sizes():
            window.set_windowed()
        else:
            window.set_fullscreen(desktop=True)

    live = [
        Command(("n",), "Play the next seed", playback.next_seed, "Next seed", rank=1),
        Command(("o",), "Change the settings", partial(viewer.toggle, "settings"), "Settings"),
    ]
    screenshot = partial(playback.screenshot, window.size)
    return [
        Command(("escape",), "Close a sheet, or stop inspecting", viewer.back_out),
        Command(("=", "+"), "Zoom in", partial(zoom, ZOOM_STEP), repeats=True),
        Command(("-",), "Zoom out", partial(zoom, 1 / ZOOM_STEP), repeats=True),
        Command(("0",), "See the whole board", fit),
        Command(("f11",), "Fill the screen", fill_screen),
        Command(("d",), "Dark or light", playback.toggle_theme),
        *(live if playback.dealer else ()),
        Command(("m",), "Choose another scenario", viewer.close, "Scenarios", rank=1),
        Command(("p",), "Save a screenshot", screenshot, "Screenshot", rank=2),
        Command(("s",), "Save the recording", playback.save_recording, "Save", rank=2),
        Command(("h", "?", "f1"), "Help", partial(viewer.toggle, "help"), "Help"),
        Command(("q",), "Quit", viewer.quit),
    ]
