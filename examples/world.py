"""A world of one's own: meet a stranger at a landmark, when only the stranger knows which.

adhoclab run examples/world.toml
"""

from typing import NamedTuple

import numpy as np

import adhoclab

MOVES = ((0, -1), (0, 1), (1, 0), (-1, 0), (0, 0))
STAY = 4


class State(NamedTuple):
    positions: tuple  # an (x, y) for each seat, which the picture draws as agents
    landmarks: tuple  # any other points are drawn as marks
    met: bool


def ways(start, goal):
    """The moves that lead nearer to a goal, upright ones first."""
    (x, y), (to_x, to_y) = start, goal
    nearer = [move for move, (dx, dy) in enumerate(MOVES) if dx * (to_x - x) + dy * (to_y - y) > 0]
    return nearer or [STAY]


class Direct(adhoclab.Policy):
    """Walks to the landmark, and waits there."""

    informed = True  # so it is told the task

    def __init__(self, briefing, truth):
        super().__init__(briefing)
        self.task = truth.setup.task

    def way(self, view):
        return ways(view.positions[self.seat], view.landmarks[self.task])

    def act(self, view):
        return self.way(view)[0]


class Shy(Direct):
    """Sets out only once the learner is no further from the landmark than it is."""

    def act(self, view):
        x, y = view.landmarks[self.task]
        away = [abs(x - at_x) + abs(y - at_y) for at_x, at_y in view.positions]
        return self.way(view)[-1] if away[0] <= away[self.seat] else STAY


class Tipsy(Direct):
    """Takes any good move, but staggers one step in three."""

    act = adhoclab.Policy.act  # which draws from `probabilities`

    def probabilities(self, view):
        chances, way = np.full(len(MOVES), 1 / 3 / len(MOVES)), self.way(view)
        chances[way] += 2 / 3 / len(way)
        return chances


class Rendezvous(adhoclab.World):
    actions = ("north", "south", "east", "west", "stay")
    tasks = ("well", "mill", "oak")
    teammate_types = {"direct": Direct, "shy": Shy, "tipsy": Tipsy}

    size: tuple[int, int] = (11, 11)
    """Width and height."""

    def start(self, rng):
        width, height = self.size
        cells = rng.choice(width * height, self.seats + len(self.tasks), replace=False)
        points = tuple((cell % width, cell // width) for cell in cells.tolist())
        return State(points[: self.seats], points[self.seats :], met=False)

    def step(self, state, actions, task, rng):
        (width, height), positions = self.size, []
        for (x, y), action in zip(state.positions, actions, strict=True):
            dx, dy = MOVES[action]
            inside = 0 <= x + dx < width and 0 <= y + dy < height
            positions.append((x + dx, y + dy) if inside else (x, y))
        met = all(position == state.landmarks[task] for position in positions)
        return State(tuple(positions), state.landmarks, met), float(met)

    def is_finished(self, state):
        return state.met

    def guided_action(self, state, seat, task):
        return ways(state.positions[seat], state.landmarks[task])[0]
