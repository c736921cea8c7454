"""A matrix game before its first step."""

from dataclasses import dataclass, field

from adhoclab.sim.frame import Setup

LEARNER, TEAMMATE = 0, 1  # the seats; many teammates share one, as a meta-agent

PayoffTable = tuple[tuple[float, ...], ...]  # [action, reply]


@dataclass(frozen=True)
class MatrixSetup(Setup):
    """The learner's choices are called actions, and the teammate's are called replies."""

    world = "matrix"
    artist = "adhoclab.viz.worlds.matrix:MatrixArtist"

    task_names: tuple[str, ...] = field()
    actions: tuple[str, ...]
    replies: tuple[str, ...]
    payoffs: tuple[PayoffTable, ...]  # [task]
    task: int = field()  # the true one, from 0
    memory: int
    noise: float
    discount: float

    @property
    def action_names(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.actions

    def actions_of(self, seat: int) -> tuple[str, ...]:
        return self.actions if seat == LEARNER else self.replies
