"""Every command once, for the keyboard, the buttons and the help alike."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pygame

from adhoclab.viz.drawing.camera import Camera
from adhoclab.viz.options import Overlay
from adhoclab.viz.window.playback import Playback

ZOOM_STEP = 1.25

_MOVES = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0), "space": (0, 0)}
_OVERLAYS = {
    Overlay.CONES: ("c", "True view cones"),
    Overlay.ESTIMATES: ("e", "View cones as the learner estimates them"),
    Overlay.ROUTES: ("a", "Targets and A* routes"),
    Overlay.SEARCH: ("v", "The search's visits and values"),
    Overlay.FOG: ("f", "What the learner cannot see"),
}


class Command(NamedTuple):
    keys: tuple[str, ...]  # as pygame names them
    meaning: str
    run: Callable[[], object]
    label: str = ""  # of its button, if it has one
    lit: bool = False
    repeats: bool = False  # while its key is held


def commands(playback: Playback, window: pygame.Window) -> list[list[Command]]:
    """Those that apply now, in groups. A key belongs to the first command that names it."""
    groups = [_moving(playback), _looking(playback), _others(playback, window)]
    if not playback.piloted:
        return groups
    steering = [
        Command((key,), f"Play {name}", partial(playback.steer, move), repeats=True)
        for key, move in _MOVES.items()
        for name in [
            playback.buffer.source.setup.action_names[playback.buffer.artist.moves.index(move)]
        ]
    ]
    return [steering] + [
        [each._replace(keys=tuple(key for key in each.keys if key not in _MOVES)) for each in group]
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
        Command(("down", "["), "Slower", partial(speed, -1), "Slower"),
        Command(("up", "]"), "Faster", partial(speed, 1), "Faster"),
        Command(("home",), "Go to the start", partial(seek, 0)),
        Command(("end",), "Go to the latest step", lambda: seek(playback.buffer.last)),
    ]
    paced = ("Play or pause", "Slower", "Faster")  # a pilot sets the pace by moving
    return [each for each in moving if not (playback.piloted and each.meaning in paced)]


def _looking(playback: Playback) -> list[Command]:
    look, artist = playback.look, playback.buffer.artist
    looking = [
        Command(
            (key,), meaning, partial(playback.toggle, name), name.title(), name in look.overlays
        )
        for name, (key, meaning) in _OVERLAYS.items()
        if name in artist.overlays
    ]
    looking += [
        Command(("t",), "Hide or show the truth", playback.toggle_truth, "Truth", look.truth),
        Command(("tab",), "Inspect the next agent", playback.select_next, repeats=True),
        Command(("escape",), "Stop inspecting", playback.back_out),
    ]
    if len(artist.learners) > 1:
        looking.append(Command(("l",), "The next learner's mind", playback.next_learner, "Learner"))
    return looking


def _others(playback: Playback, window: pygame.Window) -> list[Command]:
    def zoom(factor: float) -> None:
        playback.look.camera.zoom *= factor

    def fit() -> None:
        playback.look.camera = Camera()

    def fill_screen() -> None:
        if window.size in pygame.display.get_desktop_sizes():
            window.set_windowed()
        else:
            window.set_fullscreen(desktop=True)

    others = [
        Command(("=", "+"), "Zoom in", partial(zoom, ZOOM_STEP), repeats=True),
        Command(("-",), "Zoom out", partial(zoom, 1 / ZOOM_STEP), repeats=True),
        Command(("0",), "See the whole board", fit),
        Command(("f11",), "Fill the screen", fill_screen),
        Command(("n",), "Play the next seed", playback.next_seed, "Next seed"),
        Command(
            ("p",), "Save a screenshot", lambda: playback.screenshot(window.size), "Screenshot"
        ),
        Command(("s",), "Save the recording", playback.save_recording, "Save"),
        Command(("h", "?", "f1"), "Help", playback.toggle_help, "Help", playback.helping),
        Command(("q",), "Quit", partial(pygame.event.post, pygame.Event(pygame.QUIT))),
    ]
    live = playback.buffer.source.with_seed is not None
    return [each for each in others if live or each.run != playback.next_seed]
