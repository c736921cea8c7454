"""Where the person is in an episode, or in two at once, and everything that they can do to it."""

import math
import threading
import time
from collections.abc import Callable, Sequence

import pygame

from adhoclab.sim.errors import BadInputError
from adhoclab.sim.frame import Role
from adhoclab.viz.drawing.raster import RasterCanvas
from adhoclab.viz.instant import Game, Instant, Look
from adhoclab.viz.options import DEFAULT_SPEED, Overlay, Theme
from adhoclab.viz.picture import Caption, Side, draw_picture
from adhoclab.viz.source import FrameSource, Origin
from adhoclab.viz.window import saving
from adhoclab.viz.window.buffer import FrameBuffer
from adhoclab.viz.window.dealer import Dealer
from adhoclab.viz.window.keys import key_name, steering

SPEEDS = (1, 2, 3, DEFAULT_SPEED, 10, 20, 50, 100)  # steps a second
STEPPING_SPEED = 8
NOTICE_SECONDS = 4


class Playback:
    def __init__(
        self,
        sources: Sequence[FrameSource],
        look: Look,
        origin: Origin | None = None,
        piloted: bool = False,
    ) -> None:
        """Without an `origin`, as for a recording, nothing can be played anew."""
        self.look, self.piloted, self.speed = look, piloted, DEFAULT_SPEED
        self.dealer = origin and Dealer(origin)
        self.game: Game | None = None
        self.buffers: list[FrameBuffer] = []
        self._notice = "", 0.0
        self._kept: list[int] = []  # the moves with which a game is to be played again
        self._load(sources)

    def _load(self, sources: Sequence[FrameSource]) -> None:
        look, learners = self.look, sources[0].setup.seats_of(Role.LEARNER)
        pilot = learners[0] if self.piloted and learners else None
        overlays = sources[0].script.overlays
        if self.buffers and overlays and overlays != self.buffer.source.script.overlays:
            look.overlays = overlays
        self.close()
        self.buffers = [FrameBuffer(source, pilot, self._kept) for source in sources]
        self.offers = list(sources[0].offers)
        self.position = 0.0  # in steps
        self.goal = math.inf  # the step that it is moving towards; infinite while it plays
        self._resume_at, look.selected = max(len(self._kept) - 1, 0), None
        accused = self.game.accused if self.game and self._kept else set()
        self.game = None
        if pilot is not None:
            is_wary = "adversary" in self.buffer.frames[0].minds[pilot]
            self.game = Game(pilot, is_wary or sources[0].script.has_adversaries, accused)
        if self.game and not self._kept:
            look.truth = look.beliefs = False
        self._kept = []

    def close(self) -> None:
        for buffer in self.buffers:
            buffer.close()

    @property
    def buffer(self) -> FrameBuffer:
        return self.buffers[0]

    @property
    def last(self) -> int:
        """The latest step that every episode has reached, or has ended before."""
        going = [buffer.last for buffer in self.buffers if buffer.ending is None]
        return min(going) if going else max(buffer.last for buffer in self.buffers)

    @property
    def has_ended(self) -> bool:
        return all(buffer.ending is not None for buffer in self.buffers)

    @property
    def is_playing(self) -> bool:
        return self.goal == math.inf

    def advance(self, seconds: float) -> None:
        if self.dealer and self.dealer.was_edited():
            self.deal()
        if self.dealer and (sources := self.dealer.take()):
            self._load(sources)
        ended, last = self.has_ended, self.last
        if self._resume_at:  # the moves that were kept are not shown again
            self.position = min(last, self._resume_at)
            self._resume_at *= last < self._resume_at
        gap = min(self.goal, last) - self.position
        speed = self.speed
        if self.game or not self.is_playing:
            speed = STEPPING_SPEED * max(1, round(abs(gap)))
        if abs(gap) <= speed * seconds:
            self.position = min(self.goal, last)
        else:
            self.position += math.copysign(speed * seconds, gap)
        if ended and self.position == last:
            self.goal = min(self.goal, last)
            if self.game and not self.game.is_over:
                self._end(self.game)
        for buffer in self.buffers:
            buffer.reached(int(self.position))

    def _end(self, game: Game) -> None:
        """Give the truth, and let our learners play the same seed."""
        game.is_over = self.look.truth = self.look.beliefs = True
        self.look.selected = None

        def score(origin: Origin) -> str:
            try:
                for rival in origin.rivals():
                    game.rivals.append(rival)
            finally:
                game.is_scoring = False
            return ""

        if dealer := self.dealer:
            game.is_scoring = True
            self._in_background(lambda: score(dealer.origin), "planning")

    def sides(self) -> list[Side]:
        sides = []
        for buffer in self.buffers:
            source, frames, last = buffer.source, buffer.frames, buffer.last
            step, blend = divmod(min(self.position, last), 1)
            now = frames[int(step)], frames[min(int(step) + 1, last)], blend
            instant = Instant(
                source.setup, buffer.history, self.look, *now, source.script, self.game
            )
            sides.append(Side(buffer.artist, instant, source.label))
        return sides

    def caption(self) -> Caption:
        source = self.buffer.source
        return Caption(source.title, source.seed, source.description, self._news())

    def _news(self) -> str:
        words, until = self._notice
        if words and time.monotonic() < until:
            return words
        if self.dealer and self.dealer.is_dealing:
            return "Setting up the episode. The first time, this has to compile…"
        if trouble := [buffer.ending for buffer in self.buffers if buffer.ending]:
            return trouble[0]
        if self.has_ended:
            is_secret = self.position == self.last and not self.look.truth
            return "That is the end. Press T for the truth." * is_secret
        if self.game:
            keys = "  ·  ".join(
                f"{key_name(key)} {name}" for key, name in steering(self.buffer.artist).values()
            )
            return f"Your keys: {keys}. To undo, step back and play again."
        return ""

    def tell(self, words: str) -> None:
        self._notice = words, time.monotonic() + NOTICE_SECONDS

    def toggle_play(self) -> None:
        if self.is_playing:
            self.goal = math.ceil(self.position)
            return
        if self.has_ended and self.position == self.last:
            self.position = 0
        self.goal = math.inf

    def step(self, by: int) -> None:
        start = round(self.position) if self.is_playing else self.goal
        self.goal = min(max(start + by, 0), self.last + (not self.game))

    def seek(self, step: float) -> None:
        self.position = self.goal = round(min(max(step, 0), self.last))

    def change_speed(self, by: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + by, 0), len(SPEEDS) - 1)]

    def steer(self, action: int) -> None:
        """From an earlier step, the game is played again up to there, and goes on afresh."""
        if self.dealer and self.dealer.is_dealing:
            return
        is_undoing = self.goal < self.last
        step = int(self.goal) if is_undoing else len(self.buffer.actions)
        if not self.buffer.allows(step, action):
            keys = steering(self.buffer.artist)
            legal = ", ".join(keys[it][1] for it in self.buffer.legal[step] if it in keys)
            self.tell(f"You cannot play {keys[action][1]} here. You can play {legal}.")
            return
        self.tell("")
        if is_undoing:
            self.deal(kept=[*self.buffer.actions[:step], action])
        else:
            self.buffer.steer(action)
            self.goal = math.inf

    def accuse(self) -> None:
        assert self.game
        if (seat := self.look.selected) is None or not self.sides()[0].instant.is_stranger(seat):
            self.tell("Click the agent that you suspect, or find it with Tab, and then accuse it.")
        else:
            self.game.accused ^= {seat}

    def toggle(self, overlay: Overlay) -> None:
        self.look.overlays ^= {overlay}

    def toggle_truth(self) -> None:
        self.look.truth = not self.look.truth

    def toggle_beliefs(self) -> None:
        self.look.beliefs = not self.look.beliefs

    def toggle_theme(self) -> None:
        self.look.theme = Theme.LIGHT if self.look.theme == Theme.DARK else Theme.DARK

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

    def restart(self) -> None:
        if self.game:
            self.deal()
        else:
            self.position, self.goal = 0, math.inf

    def next_seed(self) -> None:
        self.change("seed", str(self.buffer.source.seed + 1))

    def change(self, key: str, value: str) -> None:
        self.offers = [it._replace(value=value) if it.key == key else it for it in self.offers]
        if self.dealer:
            self.deal(self.dealer.origin.changed(key, value))

    def deal(self, origin: Origin | None = None, kept: Sequence[int] = ()) -> None:
        if self.dealer:
            self._kept = list(kept)
            self.dealer.deal(origin)

    def screenshot(self, size: tuple[int, int]) -> None:
        """The picture with no controls, as an export has it."""
        canvas = RasterCanvas(pygame.Surface(size, depth=32), self.look.theme)
        draw_picture(canvas, canvas.area, self.sides(), self.caption()._replace(notice=""))
        source, step = self.buffer.source, int(self.position)
        self._in_background(lambda: saving.save_picture(source, step, canvas.surface), "saving")

    def save_recording(self) -> None:
        played = [(buffer.source, buffer.frames[:]) for buffer in self.buffers]
        self._in_background(
            lambda: ". ".join(saving.save_recording(*it) for it in played), "saving"
        )

    def _in_background(self, work: Callable[[], str], name: str) -> None:
        def attempt() -> None:
            try:
                self.tell(work())
            except (BadInputError, OSError) as error:
                self.tell(f"That failed: {error}")

        threading.Thread(target=attempt, name=name, daemon=True).start()
