"""Pursuit as a learner imagines it: the real rules, and a model drawn for each teammate."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adhoclab.agents.pursuit.behaviours import FILLER, draw_action
from adhoclab.agents.pursuit.chancy import pick
from adhoclab.agents.pursuit.scene import Scene, make_scene, set_scene, take_bearings
from adhoclab.agents.search import Budget, Tree, search
from adhoclab.sim.arrays import Bools, Floats, Ints
from adhoclab.sim.chance import Stream, below
from adhoclab.sim.compiled import compiled, inlined
from adhoclab.sim.pursuit import rules
from adhoclab.sim.pursuit.rules import ACTIONS, PREY, STAY
from adhoclab.sim.pursuit.view import PursuitView


class Chase(NamedTuple):
    """One future of the hunt. The learner keeps `present` and `belief` up to date."""

    models: Ints  # [model]: its kind and task
    belief: Floats  # [seat, model]
    present: Ints  # [seat]: its cell
    seat: int  # the learner's
    kinds: Ints  # [seat]; the learner's own says how it plays beyond the tree
    task: NDArray[np.int64]  # [1]
    scene: Scene
    caught: Bools  # [1]
    actions: Ints  # [seat]

    def begin(self, draw: int) -> None:
        return_to_present(self)

    def advance(self, action: int) -> float:
        return 1.0 if play_step(self, action) else 0.0

    def is_over(self) -> bool:
        return bool(self.caught[0])

    def rollout_action(self) -> int:
        return action_of(self, self.seat)

    def fingerprint(self) -> int:
        """On a torus, only where the predators are from the prey matters."""
        key = 0
        for seat in range(len(self.scene.bearings)):
            key = key << 16 | self.scene.bearings[seat]
        return key


def imagine(view: PursuitView, seat: int, own_kind: int, models: Ints, stream: Stream) -> Chase:
    seats = len(view.cells)
    return Chase(
        models=models,
        belief=np.full((seats, len(models)), 1 / len(models)),
        present=view.cells.copy(),
        seat=seat,
        kinds=np.full(seats, own_kind, np.int32),
        task=np.zeros(1, np.int64),
        scene=make_scene(view.board, view.cells, stream),
        caught=np.zeros(1, bool),
        actions=np.zeros(seats, np.int32),
    )


@compiled
def search_pursuit(chase: Chase, tree: Tree, budget: Budget) -> tuple[int, int]:
    return search(chase, tree, budget)


@compiled
def respond(chase: Chase) -> int:
    """Predict the teammates' moves into `chase.actions`, and make for the post left vacant."""
    return_to_present(chase)
    _play_out(chase, STAY, STAY)
    return draw_action(chase.scene, chase.seat, FILLER, chase.task[0])


@inlined
def return_to_present(chase: Chase) -> None:
    """Draws a model for each teammate. Where the task is hidden, there is just one teammate."""
    set_scene(chase.scene, chase.present)
    chase.caught[0] = False
    for seat in range(len(chase.scene.bearings)):
        if seat != chase.seat:
            model = pick(chase.scene.referee.stream, chase.belief[seat])
            chase.kinds[seat], chase.task[0] = chase.models[model, 0], chase.models[model, 1]


@inlined
def play_step(chase: Chase, action: int) -> bool:
    """Imagine the others' actions, play them with the learner's, and say if the prey is caught."""
    _play_out(chase, action, below(chase.scene.referee.stream, ACTIONS))
    return bool(chase.caught[0])


@inlined
def _play_out(chase: Chase, action: int, prey_action: int) -> None:
    scene, actions, task = chase.scene, chase.actions, chase.task[0]
    for seat in range(len(scene.bearings)):
        actions[seat] = action if seat == chase.seat else action_of(chase, seat)
    actions[PREY] = prey_action
    chase.caught[0] = rules.step(scene.board, scene.cells, scene.referee, actions, task)
    take_bearings(scene)


@inlined
def action_of(chase: Chase, seat: int) -> int:
    return draw_action(chase.scene, seat, chase.kinds[seat], chase.task[0])


@inlined
def scatter(chase: Chase) -> None:
    """Start a new episode, on distinct uniform cells."""
    scene, present = chase.scene, chase.present
    seat = 0
    while seat < len(present):
        present[seat] = below(scene.referee.stream, len(scene.board.grid.x))
        clashes = 0
        for earlier in range(seat):
            clashes += present[earlier] == present[seat]
        seat += clashes == 0
    return_to_present(chase)
    occupant = scene.referee.occupant
    chase.caught[0] = rules.is_caught(scene.board, scene.cells, occupant, chase.task[0])
