"""The world of world.py in the compiled form, which planners simulate far faster.

adhoclab run examples/compiled_world.toml
"""

from typing import NamedTuple

import numpy as np

import adhoclab

MOVES = ((0, -1), (0, 1), (1, 0), (-1, 0), (0, 0))
STAY = 4


class State(NamedTuple):
    positions: np.ndarray  # an (x, y) row for each seat
    landmarks: np.ndarray
    met: bool


def ways(view, seat, task):
    """The upright and the sideways move that lead nearer to the landmark, or STAY."""
    dx = view.landmarks[task, 0] - view.positions[seat, 0]
    dy = view.landmarks[task, 1] - view.positions[seat, 1]
    upright = STAY if dy == 0 else 0 if dy < 0 else 1
    sideways = STAY if dx == 0 else 2 if dx > 0 else 3
    return upright if dy else sideways, sideways if dx else upright


def distance(view, seat, task):
    dx = view.landmarks[task, 0] - view.positions[seat, 0]
    return abs(dx) + abs(view.landmarks[task, 1] - view.positions[seat, 1])


class Direct(adhoclab.CompiledPolicy):
    """Walks to the landmark, and waits there."""

    def act(self, view):
        return ways(view, self.seat, self.task)[0]


class Shy(adhoclab.CompiledPolicy):
    """Sets out only once the learner is no further from the landmark than it is."""

    def act(self, view):
        is_ahead = distance(view, self.seat, self.task) < distance(view, 0, self.task)
        return STAY if is_ahead else ways(view, self.seat, self.task)[1]


class Tipsy(adhoclab.CompiledPolicy):
    """Takes any good move, but staggers one step in three."""

    def probabilities(self, view):
        chances = np.full(len(MOVES), 1 / 3 / len(MOVES))
        for move in ways(view, self.seat, self.task):
            chances[move] += 1 / 3
        return chances


class Rendezvous(adhoclab.CompiledWorld):
    actions = ("north", "south", "east", "west", "stay")
    tasks = ("well", "mill", "oak")
    teammate_types = {"direct": Direct, "shy": Shy, "tipsy": Tipsy}

    size: tuple[int, int] = (11, 11)
    """Width and height."""

    def start(self, rng):
        width, height = self.size
        cells = rng.choice(width * height, self.seats + len(self.tasks), replace=False)
        points = np.empty((len(cells), 2), np.int64)
        for row, cell in enumerate(cells):
            points[row, 0], points[row, 1] = cell % width, cell // width
        return State(points[: self.seats], points[self.seats :], False)

    def step(self, state, actions, task, rng):
        (width, height), positions, met = self.size, state.positions, True
        for seat, action in enumerate(actions):
            x, y = positions[seat, 0] + MOVES[action][0], positions[seat, 1] + MOVES[action][1]
            if 0 <= x < width and 0 <= y < height:
                positions[seat, 0], positions[seat, 1] = x, y  # a step may change its own arrays
            met &= distance(state, seat, task) == 0
        return State(positions, state.landmarks, met), 1.0 if met else 0.0

    def is_finished(self, state):
        return state.met

    def guided_action(self, state, seat, task):
        return ways(state, seat, task)[0]
