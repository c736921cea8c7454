"""Pursuit as a planner imagines it: the real rules, and a model drawn for each teammate."""

from typing import NamedTuple

import numpy as np

from adhoclab.agents.pursuit.behaviours import FILLER, Workspace, draw_action
from adhoclab.agents.pursuit.chancy import pick
from adhoclab.agents.search import Budget, Tree, search
from adhoclab.sim.arrays import Bools, Floats, Ints, ints
from adhoclab.sim.chance import below
from adhoclab.sim.compiled import compiled, inlined
from adhoclab.sim.pursuit import rules
from adhoclab.sim.pursuit.rules import ACTIONS, PREY, STAY, Referee


class Chase(NamedTuple):
    """One future of the hunt. The planner writes `present` and `belief` before each search."""

    workspace: Workspace
    models: Ints  # [model]: its kind and task
    belief: Floats  # [seat, model]
    present: Ints  # [seat]
    seat: int  # the planner's
    kinds: Ints  # [seat]; the planner's own says how it plays beyond the tree
    task: Ints  # [1]
    cells: Ints  # [seat]
    caught: Bools  # [1]
    referee: Referee
    actions: Ints  # [seat]

    def begin(self, draw: int) -> None:
        draw_models(self)
        rules.place(self.cells, self.referee, self.present)
        self.caught[0] = False

    def advance(self, action: int) -> float:
        return 1.0 if play_step(self, action) else 0.0

    def is_over(self) -> bool:
        return bool(self.caught[0])

    def rollout_action(self) -> int:
        return action_of(self, self.seat)

    def fingerprint(self) -> int:
        """Everyone's gaps to the prey: on a torus, nothing else matters."""
        key = 0
        for seat in range(len(self.cells) - 1):
            dx, dy = rules.gaps(self.workspace.board.grid, self.cells[seat], self.cells[PREY])
            key = (key * 256 + dx) * 256 + dy
        return key


def imagine(workspace: Workspace, cells: Ints, seat: int, own_kind: int, models: Ints) -> Chase:
    seats = len(cells)
    return Chase(
        workspace=workspace,
        models=models,
        belief=np.full((seats, len(models)), 1 / len(models)),
        present=cells.copy(),
        seat=seat,
        kinds=np.full(seats, own_kind, np.int32),
        task=ints([0]),
        cells=cells.copy(),
        caught=np.zeros(1, bool),
        referee=rules.make_referee(workspace.board, cells, workspace.stream),
        actions=np.zeros(seats, np.int32),
    )


@compiled
def search_pursuit(chase: Chase, tree: Tree, budget: Budget) -> tuple[int, int]:
    return search(chase, tree, budget)


@compiled
def respond(chase: Chase) -> int:
    """Predict the teammates' moves into `chase.actions`, and make for the post left vacant."""
    draw_models(chase)
    rules.place(chase.cells, chase.referee, chase.present)
    for seat in range(len(chase.cells)):
        is_teammate = seat != chase.seat and seat < len(chase.cells) - 1
        chase.actions[seat] = action_of(chase, seat) if is_teammate else STAY
    workspace, task = chase.workspace, chase.task[0]
    rules.step(workspace.board, chase.cells, chase.referee, chase.actions, int(task))
    return draw_action(workspace, chase.cells, chase.seat, FILLER, task)


@inlined
def draw_models(chase: Chase) -> None:
    """The task is hidden only where there is one teammate, so its model settles that too."""
    for seat in range(len(chase.cells) - 1):
        if seat != chase.seat:
            model = pick(chase.workspace.stream, chase.belief[seat])
            chase.kinds[seat], chase.task[0] = chase.models[model, 0], chase.models[model, 1]


@inlined
def play_step(chase: Chase, action: int) -> bool:
    """Imagine the others' actions, play them with the planner's, and say if the prey is caught."""
    for seat in range(len(chase.cells) - 1):
        chase.actions[seat] = action if seat == chase.seat else action_of(chase, seat)
    chase.actions[PREY] = below(chase.workspace.stream, ACTIONS)
    task = int(chase.task[0])
    caught = rules.step(chase.workspace.board, chase.cells, chase.referee, chase.actions, task)
    chase.caught[0] = caught
    return caught


@inlined
def action_of(chase: Chase, seat: int) -> int:
    return draw_action(
        chase.workspace, chase.cells, seat, int(chase.kinds[seat]), int(chase.task[0])
    )


@inlined
def scatter(chase: Chase) -> None:
    """Start a new episode, on distinct uniform cells."""
    board, present = chase.workspace.board, chase.present
    seat = 0
    while seat < len(present):
        present[seat] = below(chase.workspace.stream, len(board.grid.x))
        seat += not rules.is_held(present[:seat], present[seat])
    draw_models(chase)
    rules.place(chase.cells, chase.referee, present)
    chase.caught[0] = rules.is_caught(board, chase.cells, chase.task[0])
