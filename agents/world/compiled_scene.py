"""A user's compiled world as a scene. It is the same code for every such world."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adhoclab.agents.search import FREE
from adhoclab.agents.types.compiled import draw_legal
from adhoclab.agents.types.guesses import Guesses
from adhoclab.agents.types.linked import handed
from adhoclab.agents.world.program import GUIDE, LOOK, OBSERVATION, START, STEP, VIEW, Addresses
from adhoclab.sim.arrays import NOTHING, Bools, Floats, Ints, Observations
from adhoclab.sim.compiled import inlined, natural
from adhoclab.sim.grid import copy_into, own_first
from adhoclab.sim.linking import Links, call_linked
from adhoclab.sim.rng import Stream, below
from adhoclab.sim.world.packing import Words

_PRIME = 1_099_511_628_211  # of the Fowler-Noll-Vo hash


class Workspace(NamedTuple):
    """What only `vector_env`'s boards need."""

    learners: int
    has_adversaries: bool
    sees_actions: bool


class CompiledScene(NamedTuple):
    links: Links  # [call]
    presents: Words  # [sample, word]: the state that goes with each sample of the belief
    tasks: Ints  # [sample]
    in_doubt: Words  # a mask of the fields on which those states differ
    decoy: Ints  # [1]: the sample whose hidden values the rollout policy is given, or FREE
    state: Words
    scratch_state: Words
    seen: Words  # scratch, for a view
    actions: NDArray[np.int64]  # [seat]
    reward: Floats  # [1]
    over: Bools  # [1]
    legal: Bools  # [seat, action]
    memory: Ints  # [seat]: scratch
    seat: int  # the planner's
    idle_action: int
    team: Guesses  # [seat]
    stream: Stream
    scratch: Floats  # [action]

    def suppose(self, sample: int) -> None:
        copy_into(self.state, self.presents[sample])

    def reset(self) -> None:
        _look(self)

    def step(self, actions: Ints) -> float:
        copy_into(self.actions, actions)
        call_linked(self.links[STEP], (handed(self),))
        copy_into(self.state, self.scratch_state)
        _look(self)
        return float(self.reward[0])

    def is_over(self) -> bool:
        return bool(self.over[0])

    def is_legal(self, seat: int, action: int) -> bool:
        return bool(self.legal[seat, action])

    def random_action(self, seat: int) -> int:
        return draw_legal(self.stream, self.legal[seat])

    def guided_action(self, seat: int) -> int:
        decoy = self.decoy[0] if seat == self.seat else FREE
        task = self.team[0].task if decoy == FREE else self.tasks[decoy]
        for word in range(len(self.state)):
            mask = 0 if decoy == FREE else self.in_doubt[word]
            self.scratch_state[word] = self.state[word] & ~mask | self.presents[decoy, word] & mask
        given = handed(self), np.int64(seat), np.int64(task), decoy != FREE
        return int(call_linked(self.links[GUIDE], given))

    def misinform(self, sample: int) -> None:
        self.decoy[0] = sample

    def fingerprint(self) -> int:
        """Of what the planner would see, since it could not act on more."""
        call_linked(self.links[VIEW], (handed(self), self.seat))
        key = 0
        for word in self.seen:
            key = (key ^ word ^ (key >> 29)) * _PRIME
        return key

    def draw(self, workspace: Workspace, seats: Ints) -> None:
        if workspace.has_adversaries:
            _shuffle_strangers(self.stream, seats, workspace.learners)
        call_linked(self.links[START], (handed(self),))

    def observe(
        self, workspace: Workspace, seats: Ints, actions: Ints, tasks: Floats, out: Observations
    ) -> None:
        """The view, then the last actions, the task as the seat is told it, and its parameters."""
        for slot in range(len(out)):
            seat, row = natural(seats[slot]), out[slot]
            at = call_linked(self.links[OBSERVATION], (handed(self), seat, row.ctypes.data))
            for rank in range(len(actions)):
                is_seen = workspace.sees_actions or rank == 0
                row[at + rank] = actions[own_first(seat, rank)] if is_seen else NOTHING
            row[at + len(actions)] = tasks[slot]

    def handed(self) -> Addresses:
        return Addresses(
            self.state.ctypes.data,
            self.scratch_state.ctypes.data,
            self.seen.ctypes.data,
            self.actions.ctypes.data,
            self.reward.ctypes.data,
            self.legal.ctypes.data,
            self.memory.ctypes.data,
            self.team.ctypes.data,
            self.stream.ctypes.data,
        )

    def copy(self) -> "CompiledScene":
        changing = ("state", "over", "legal", "team")
        return self._replace(**{name: getattr(self, name).copy() for name in changing})


@inlined
def _look(scene: CompiledScene) -> None:
    scene.over[0] = call_linked(scene.links[LOOK], (handed(scene),))


@inlined
def _shuffle_strangers(stream: Stream, seats: Ints, learners: int) -> None:
    """So that a seat's number does not betray its role. A swap with a learner is drawn again."""
    for slot in range(len(seats)):
        while seats[slot] >= learners:
            other = below(stream, slot + 1)
            if seats[other] >= learners:
                seats[slot], seats[other] = seats[other], seats[slot]
                break
