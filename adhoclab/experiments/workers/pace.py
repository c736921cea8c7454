"""How long a combination's episodes take."""

from dataclasses import dataclass

JOB_SECONDS = 0.2  # short episodes travel together, so that messages and commits cost little
MAX_JOB_SIZE = 500
SLOW_SECONDS = 10
SLOW_FACTOR = 10


@dataclass
class Pace:
    episodes: int = 0
    seconds: float = 0
    job_size: int = 1  # episodes in the next job

    def add(self, episodes: int, seconds: float) -> None:
        self.episodes += episodes
        self.seconds += seconds
        fitting = int(episodes * JOB_SECONDS / seconds)
        self.job_size = max(min(fitting, 4 * self.job_size, MAX_JOB_SIZE), 1)

    def is_slow(self, seconds: float) -> bool:
        """Whether an episode has run far longer than the mean of those that have ended."""
        return seconds > max(SLOW_SECONDS, SLOW_FACTOR * self.seconds / max(self.episodes, 1))
