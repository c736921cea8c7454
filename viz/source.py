"""An episode to be shown. Live play and recordings differ only in where the frames come from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from adhoclab.sim.frame import Frame, Setup


@dataclass(frozen=True)
class FrameSource:
    title: str
    settings: dict[str, Any]
    seed: int
    setup: Setup
    frames: Iterator[Frame]  # read once, and played only as they are read
    # These two are None for a recording.
    choose: Callable[[int, int], None] | None = None  # sets a seat's next action
    with_seed: "Callable[[int], FrameSource] | None" = None

    @property
    def description(self) -> str:
        return str(self.settings.get("description", ""))

    def stops_early(self, last: Frame) -> str:
        """What to say if the episode had not ended by its last frame."""
        if last.finished or last.step >= self.setup.max_steps:
            return ""
        return f"The recording was cut short at step {last.step}."
