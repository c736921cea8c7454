"""The frames of an episode, played ahead of the drawing by a thread of their own."""

import threading
import traceback
from collections.abc import Sequence

from adhoclab.sim.frame import Frame
from adhoclab.viz.history import History
from adhoclab.viz.source import FrameSource
from adhoclab.viz.worlds import artist_for

LOOKAHEAD = 2000  # steps: planning rests when it is this far ahead of the person


class FrameBuffer:
    """Compiled searches release the interpreter's lock, so the window keeps drawing."""

    def __init__(
        self, source: FrameSource, pilot: int | None = None, actions: Sequence[int] = ()
    ) -> None:
        """With a `pilot`, each step waits for that seat's action: from `actions`, then `steer`."""
        self.source, self.pilot = source, pilot
        self.artist = artist_for(source.setup)
        self.history = History()
        self.frames: list[Frame] = []
        self.ending: str | None = None  # once no more frames will come: why, if it is news
        self.actions = list(actions)
        self.legal: list[Sequence[int]] = []  # [step]: the actions that the pilot may take
        self._wanted = LOOKAHEAD
        self._closed = False
        self._changed = threading.Condition()
        self._keep(next(source.frames))
        self.thread = threading.Thread(target=self._fill, name="planning", daemon=True)
        self.thread.start()

    @property
    def last(self) -> int:
        return len(self.frames) - 1

    @property
    def is_thinking(self) -> bool:
        return self.ending is None and self._may_go_on()

    def reached(self, step: int) -> None:
        with self._changed:
            self._wanted = step + LOOKAHEAD
            self._changed.notify()

    def allows(self, step: int, action: int) -> bool:
        """Whether an action of the pilot's is legal at a step, as far as is yet known."""
        return step >= len(self.legal) or action in self.legal[step]

    def steer(self, action: int) -> None:
        """One action may wait behind the one being played; a held key piles up no more."""
        with self._changed:
            if len(self.actions) <= self.last + 1 and self.allows(len(self.actions), action):
                self.actions.append(action)
                self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()

    def _may_go_on(self) -> bool:
        if self.pilot is not None:
            return self.last < len(self.actions)
        return self.last < self._wanted or not self.source.choose

    def _keep(self, frame: Frame) -> None:
        before = self.frames[-1] if self.frames else frame
        self.artist.remember(self.history, self.source.script, before, frame)
        if self.pilot is not None and self.source.legal_actions:
            self.legal.append(tuple(self.source.legal_actions(self.pilot)))
        with self._changed:
            waiting = self.actions[frame.step : frame.step + 1]
            if waiting and not self.allows(frame.step, waiting[0]):  # it was pressed ahead of time
                del self.actions[frame.step :]
            self.frames.append(frame)

    def _fill(self) -> None:
        try:
            while shortfall := self.source.stops_early(self.frames[-1]):
                with self._changed:
                    self._changed.wait_for(lambda: self._closed or self._may_go_on())
                if self.pilot is not None and self.source.choose and not self._closed:
                    self.source.choose(self.pilot, self.actions[self.last])
                if self._closed or (frame := next(self.source.frames, None)) is None:
                    break
                self._keep(frame)
            self.ending = shortfall
        except Exception as error:  # a user's agent: what was played can still be watched
            traceback.print_exc()
            self.ending = f"Step {self.last + 1} failed. {type(error).__name__}: {error}"
