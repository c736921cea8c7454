"""Setting up episodes in the background, since that may have to compile."""

import threading
import traceback
from collections.abc import Sequence

from adhoclab.sim.errors import BadInputError
from adhoclab.viz.source import FrameSource, Origin


class Dealer:
    """Only the latest request counts, so a person may run through several settings at once."""

    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        self.is_dealing = False
        self.mistake = ""  # what was wrong with the latest request
        self._dealt: Sequence[FrameSource] = ()
        self._edited_at = origin.edited_at()
        self._requests = 0
        self._one_at_a_time = threading.Lock()

    def deal(self, origin: Origin | None = None) -> None:
        self.origin, self._requests = origin or self.origin, self._requests + 1
        self.is_dealing, self.mistake, self._dealt = True, "", ()
        self._edited_at = self.origin.edited_at()
        threading.Thread(None, self._open, "planning", [self._requests], daemon=True).start()

    def was_edited(self) -> bool:
        return self.origin.edited_at() != self._edited_at

    def take(self) -> Sequence[FrameSource]:
        """The episodes, once, when they are ready."""
        if dealt := self._dealt:
            self._dealt, self.is_dealing = (), False
        return dealt

    def _open(self, request: int) -> None:
        with self._one_at_a_time:
            if request != self._requests:
                return
            dealt, mistake = list[FrameSource](), ""
            try:
                dealt = self.origin.open()
            except BadInputError as error:
                mistake = str(error)
            except Exception as error:  # a user's class: the last episode can still be watched
                traceback.print_exc()
                mistake = f"{type(error).__name__}: {error}"
            if request == self._requests:
                self._dealt, self.mistake, self.is_dealing = dealt, mistake, not mistake
