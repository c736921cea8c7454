"""Screenshots and recordings, saved from the window under names that are free."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

import pygame

from adhoclab.sim.frame import Frame
from adhoclab.sim.recording import write_recording
from adhoclab.viz.source import FrameSource


def save_picture(source: FrameSource, step: int, surface: pygame.Surface) -> str:
    """Returns what to tell the person, as `save_recording` does."""
    path = _free_name(source, f"-step{step}", ".png")
    with path.open("xb") as file:
        pygame.image.save(surface, file, "png")
    return f"Saved {path.absolute()}"


def save_recording(source: FrameSource, frames: Sequence[Frame]) -> str:
    path = _free_name(source, "", ".rec")
    write_recording(path, source.settings, source.seed, source.setup, frames)
    so_far = " so far" if source.stops_early(frames[-1]) else ""
    steps = f"{frames[-1].step} step{'s' * (frames[-1].step != 1)}"
    return f"Saved the {steps}{so_far} as {path.absolute()}"


def _free_name(source: FrameSource, detail: str, suffix: str) -> Path:
    stem = f"{source.title}-seed{source.seed}{detail}"
    paths = (Path(f"{stem}{f'-{copy}' * (copy > 1)}{suffix}") for copy in count(1))
    return next(path for path in paths if not path.exists())
