"""How each type of predator acts.

One definition serves live teammates, a learner's likelihoods and its rollouts: it either names
the action, or returns BY_CHANCE and leaves a chance for each action in `workspace.chances`.
"""

from typing import NamedTuple

import numpy as np

from adhoclab.agents.pursuit.chancy import circle, evenly, pick, waver
from adhoclab.agents.pursuit.steering import (
    NO_WAY,
    Fringe,
    along_longer_axis,
    make_fringe,
    shortest_path,
    straight_for,
)
from adhoclab.sim.arrays import Floats, Ints
from adhoclab.sim.chance import Stream
from adhoclab.sim.compiled import compiled, inlined
from adhoclab.sim.grid import Grid
from adhoclab.sim.pursuit.rules import ACTIONS, MOVES, PREY, STAY, Board, distance, gaps, is_held

KINDS = (
    "greedy",
    "teammate-aware",
    "greedy-probabilistic",
    "probabilistic-destinations",
    "flanker",
    "filler",
    "random",
)
GREEDY, AWARE, WAVERING, CIRCLING, FLANKER, FILLER, RANDOM = range(len(KINDS))
BY_CHANCE = -2
_FAR = 1 << 30


class Workspace(NamedTuple):
    """What it takes to work out a predator's action."""

    board: Board
    chances: Floats  # [action]
    fringe: Fringe
    stream: Stream


def make_workspace(board: Board, stream: Stream) -> Workspace:
    return Workspace(board, np.zeros(ACTIONS), make_fringe(board.grid), stream)


@compiled
def act(workspace: Workspace, cells: Ints, seat: int, kind: int, task: int) -> int:
    """Draw an action for a predator of this kind that takes `task` for the true one."""
    return draw_action(workspace, cells, seat, kind, task)


@inlined
def draw_action(workspace: Workspace, cells: Ints, seat: int, kind: int, task: int) -> int:
    action = _behave(workspace, cells, seat, kind, task, False)
    return pick(workspace.stream, workspace.chances) if action == BY_CHANCE else action


@compiled
def predict(
    workspace: Workspace, cells: Ints, actions: Ints, observer: int, models: Ints, chances: Floats
) -> None:
    """Set `chances[seat, model]` to that of the seat's action, for the observer's teammates.

    A model is a row of kind and task.
    """
    for seat in range(len(cells) - 1):
        for model in range(0 if seat == observer else len(models)):
            named = _behave(workspace, cells, seat, models[model, 0], models[model, 1], True)
            by_chance = workspace.chances[actions[seat]]
            chances[seat, model] = by_chance if named == BY_CHANCE else named == actions[seat]


@inlined
def _behave(
    workspace: Workspace, cells: Ints, seat: int, kind: int, task: int, exactly: bool
) -> int:
    """Unless asked `exactly`, a type may make some of its draws on the way to its chances."""
    grid, action = workspace.board.grid, NO_WAY
    if kind == GREEDY:
        action = straight_for(grid, cells[seat], _greedy_goal(grid, cells, seat), cells[:PREY])
    elif kind in (AWARE, FILLER):
        posts = workspace.board.posts[task, cells[PREY]]
        if kind == AWARE:
            goal = _assigned_side(grid, cells, seat)
        else:
            goal = _vacant_post(grid, cells, seat, posts)
        if goal == cells[seat]:
            return _press(grid, cells, seat)
        action = shortest_path(grid, cells[seat], goal, cells, workspace.fringe)
    elif kind == WAVERING:
        waver(grid, cells, seat, _greedy_goal(grid, cells, seat), workspace.chances)
        return BY_CHANCE
    elif kind == CIRCLING:
        if distance(grid, cells[seat], cells[PREY]) == 1:
            return _press(grid, cells, seat)
        circle(grid, cells, seat, workspace.chances, workspace.stream, exactly)
        return BY_CHANCE
    elif kind == FLANKER:
        goal = _nearest_post(grid, cells[seat], workspace.board.posts[task, cells[PREY]])
        action = STAY if goal == cells[seat] else straight_for(grid, cells[seat], goal, cells)
    if action != NO_WAY:
        return action
    evenly(workspace.chances)
    return BY_CHANCE


@inlined
def _press(grid: Grid, cells: Ints, seat: int) -> int:
    """Move at the prey from beside it, so as to follow if it flees. Otherwise stay."""
    dx, dy = gaps(grid, cells[seat], cells[PREY])
    return along_longer_axis(dx, dy) if abs(dx) + abs(dy) == 1 else STAY


@inlined
def _greedy_goal(grid: Grid, cells: Ints, seat: int) -> int:
    """The prey from beside it, and otherwise its nearest free neighbour."""
    goal, least = int(cells[PREY]), _FAR
    for move in range(MOVES):
        side = int(grid.neighbours[cells[PREY], move])
        away = distance(grid, cells[seat], side)
        if away == 0:
            return int(cells[PREY])
        if away < least and not is_held(cells, side):
            goal, least = side, away
    return goal


@inlined
def _assigned_side(grid: Grid, cells: Ints, seat: int) -> int:
    """The prey's neighbours are claimed in turn, by whoever is furthest from its nearest one."""
    assigned = claimed = 0  # sets, as bits, of predators and of sides
    while True:
        chooser, choice, furthest = 0, 0, -1
        for predator in range(len(cells) - 1):
            if not assigned >> predator & 1:
                side, least = nearest_side(grid, cells[predator], cells[PREY], claimed)
                if least > furthest:
                    chooser, choice, furthest = predator, side, least
        if chooser == seat:
            return int(grid.neighbours[cells[PREY], choice])
        assigned |= 1 << chooser
        claimed |= 1 << choice


@inlined
def nearest_side(grid: Grid, origin: int, prey: int, claimed: int) -> tuple[int, int]:
    """Which unclaimed side of the prey is nearest, and how far it is."""
    least = _FAR  # distance × MOVES + side, so that one `min` also breaks ties
    for side in range(MOVES):
        away = distance(grid, origin, grid.neighbours[prey, side])
        least = min(least, _FAR if claimed >> side & 1 else away * MOVES + side)
    return least % MOVES, least // MOVES


@inlined
def _nearest_post(grid: Grid, origin: int, posts: Ints) -> int:
    goal, least = 0, _FAR
    for post in range(len(posts)):
        away = distance(grid, origin, posts[post])
        if away < least:
            goal, least = int(posts[post]), away
    return goal


@inlined
def _vacant_post(grid: Grid, cells: Ints, seat: int, posts: Ints) -> int:
    """The post whose nearest other predator is furthest from it; on a tie, the nearer to hand."""
    goal, best = 0, -_FAR
    for post in range(len(posts)):
        cover = _nearest_other(grid, cells, seat, posts[post])
        score = cover * len(grid.x) - distance(grid, cells[seat], posts[post])
        if score > best:
            goal, best = int(posts[post]), score
    return goal


@inlined
def _nearest_other(grid: Grid, cells: Ints, seat: int, cell: int) -> int:
    least = _FAR
    for other in range(len(cells) - 1):
        if other != seat:
            least = min(least, distance(grid, cells[other], cell))
    return least
