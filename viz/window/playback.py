"""Where the person is in an episode, and everything that they can do to it."""

import math
import threading
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

import pygame

from adhoclab.sim.errors import BadInputError
from adhoclab.sim.frame import Role
from adhoclab.sim.recording import write_recording
from adhoclab.viz.drawing.canvas import Canvas
from adhoclab.viz.instant import Instant, Look
from adhoclab.viz.options import DEFAULT_SPEED, Overlay
from adhoclab.viz.picture import Caption, draw_picture
from adhoclab.viz.source import FrameSource
from adhoclab.viz.window.buffer import FrameBuffer

SPEEDS = (1, 2, 3, DEFAULT_SPEED, 10, 20, 50, 100)  # steps a second
STEPPING_SPEED = 8
NOTICE_SECONDS = 4


class Playback:
    def __init__(self, source: FrameSource, look: Look, piloted: bool = False) -> None:
        self.look, self.piloted = look, piloted
        self.speed = DEFAULT_SPEED
        self.helping = False
        self._notice = "", 0.0
        self._incoming: FrameSource | None = None
        self._dealing = False
        self._load(source)

    def _load(self, source: FrameSource) -> None:
        learners = source.setup.seats_of(Role.LEARNER)
        self.buffer = FrameBuffer(source, learners[0] if self.piloted else None)
        self.position = 0.0  # in steps
        self.goal = math.inf  # the step that it is moving towards; infinite while it plays
        self.look.selected = None

    @property
    def is_playing(self) -> bool:
        return self.goal == math.inf

    def advance(self, seconds: float) -> None:
        if self._incoming:
            self.buffer.close()
            self._load(self._incoming)
            self._incoming, self._dealing = None, False
        ended, last = self.buffer.ending is not None, self.buffer.last
        gap = min(self.goal, last) - self.position
        speed = self.speed
        if self.piloted or not self.is_playing:
            speed = STEPPING_SPEED * max(1, round(abs(gap)))
        if abs(gap) <= speed * seconds:
            self.position = min(self.goal, last)
        else:
            self.position += math.copysign(speed * seconds, gap)
        if ended and self.position == last:
            self.goal = min(self.goal, last)
        self.buffer.reached(int(self.position))

    def instant(self) -> Instant:
        frames, step = self.buffer.frames, int(self.position)
        following = frames[min(step + 1, self.buffer.last)]
        setup, history = self.buffer.source.setup, self.buffer.history
        return Instant(setup, history, self.look, frames[step], following, self.position - step)

    def caption(self) -> Caption:
        source = self.buffer.source
        return Caption(source.title, source.seed, source.description, self._news())

    def _news(self) -> str:
        words, until = self._notice
        if time.monotonic() < until:
            return words
        if self._dealing:
            return "Setting up the episode…"
        if self.buffer.ending == "" and self.position == self.buffer.last and not self.look.truth:
            return "That is the end. Press T for the truth."
        if self.buffer.ending is not None:
            return self.buffer.ending
        if self.buffer.pilot is not None:
            last_action = self.buffer.source.setup.action_names[-1]
            return f"You are agent {self.buffer.pilot}. Arrow keys move; Space plays {last_action}."
        return ""

    def tell(self, words: str) -> None:
        self._notice = words, time.monotonic() + NOTICE_SECONDS

    def toggle_play(self) -> None:
        if self.is_playing:
            self.goal = math.ceil(self.position)
            return
        if self.buffer.ending is not None and self.position == self.buffer.last:
            self.position = 0
        self.goal = math.inf

    def step(self, by: int) -> None:
        start = round(self.position) if self.is_playing else self.goal
        self.goal = min(max(start + by, 0), self.buffer.last + 1)

    def seek(self, step: float) -> None:
        self.position = self.goal = round(min(max(step, 0), self.buffer.last))

    def change_speed(self, by: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + by, 0), len(SPEEDS) - 1)]

    def steer(self, move: tuple[int, int]) -> None:
        self.buffer.steer(self.buffer.artist.moves.index(move))
        self.goal = math.inf

    def toggle(self, overlay: Overlay) -> None:
        self.look.overlays ^= {overlay}

    def toggle_truth(self) -> None:
        self.look.truth = not self.look.truth

    def toggle_help(self) -> None:
        self.helping = not self.helping

    def select(self, seat: int | None) -> None:
        """Selecting a learner also shows its mind, unless that would give its role away."""
        self.look.selected = None if seat == self.look.selected else seat
        if seat in self.buffer.artist.learners and self.look.truth:
            self.look.learner = self.buffer.artist.learners.index(seat)

    def select_next(self) -> None:
        seat = 0 if self.look.selected is None else self.look.selected + 1
        self.look.selected = seat if seat < len(self.buffer.source.setup.seats) else None

    def next_learner(self) -> None:
        self.look.learner += 1

    def back_out(self) -> None:
        if not self.helping:
            self.look.selected = None
        self.helping = False

    def restart(self) -> None:
        if self.piloted:
            self._deal(self.buffer.source.seed)
        else:
            self.position, self.goal = 0, math.inf

    def next_seed(self) -> None:
        self._deal(self.buffer.source.seed + 1)

    def _deal(self, seed: int) -> None:
        with_seed = self.buffer.source.with_seed
        if not with_seed or self._dealing:
            return
        self._dealing = True

        def deal() -> None:
            try:
                self._incoming = with_seed(seed)
            except Exception:
                self._dealing = False
                raise

        self._in_background(deal, "planning")

    def screenshot(self, size: tuple[int, int]) -> None:
        """The picture with no controls, as an export has it."""
        canvas, instant = Canvas(pygame.Surface(size, depth=32)), self.instant()
        caption = self.caption()._replace(notice="")
        draw_picture(canvas, canvas.area, self.buffer.artist, instant, caption)

        def save() -> None:
            path = self._free_name(f"-step{instant.frame.step}", ".png")
            with path.open("xb") as file:
                pygame.image.save(canvas.surface, file, "png")
            self.tell(f"Saved {path.absolute()}")

        self._in_background(save, "saving")

    def save_recording(self) -> None:
        source, frames = self.buffer.source, self.buffer.frames[:]

        def save() -> None:
            path = self._free_name("", ".rec")
            write_recording(path, source.settings, source.seed, source.setup, frames)
            so_far = " so far" if source.stops_early(frames[-1]) else ""
            self.tell(f"Saved the {frames[-1].step} steps{so_far} as {path.absolute()}")

        self._in_background(save, "saving")

    def _free_name(self, detail: str, suffix: str) -> Path:
        stem = f"{self.buffer.source.title}-seed{self.buffer.source.seed}{detail}"
        paths = (Path(f"{stem}{f'-{copy}' * (copy > 1)}{suffix}") for copy in count(1))
        return next(path for path in paths if not path.exists())

    def _in_background(self, work: Callable[[], None], name: str) -> None:
        def attempt() -> None:
            try:
                work()
            except (BadInputError, OSError) as error:
                self.tell(f"That failed: {error}")

        threading.Thread(target=attempt, name=name, daemon=True).start()
