"""A world with hidden state, hidden parameters and a saboteur: dig a survivor out of the rubble.

adhoclab run examples/rescue.toml
"""

from typing import NamedTuple

import numpy as np

import adhoclab

MOVES = ((0, -1), (0, 1), (1, 0), (-1, 0), (0, 0), (0, 0))
REST, DIG = 4, 5


class State(NamedTuple):
    positions: tuple  # an (x, y) for each seat
    piles: tuple  # the (x, y) of each pile of rubble
    depths: tuple  # the layers left in each pile
    survivor: int  # the pile that the survivor is under


class Outside(NamedTuple):
    """What the learner sees. It is part of the state, so the learner can infer the rest."""

    positions: tuple
    piles: tuple
    depths: tuple


def head_for(position, pile):
    """The move that leads to a pile, or DIG when it is there."""
    dx, dy = pile[0] - position[0], pile[1] - position[1]
    if dx:
        return MOVES.index((1 if dx > 0 else -1, 0))
    return MOVES.index((0, 1 if dy > 0 else -1)) if dy else DIG


class Eager(adhoclab.Policy):
    """Goes to the survivor, and digs."""

    def act(self, view):
        return head_for(view.positions[self.seat], view.piles[view.survivor])


class Weary(adhoclab.Policy):
    """Does the same, but rests more often the weaker it is."""

    def probabilities(self, view):
        chances = np.zeros(len(MOVES))
        work = head_for(view.positions[self.seat], view.piles[view.survivor])
        chances[work] = self.parameters.strength
        chances[REST] = 1 - self.parameters.strength
        return chances


class Rescue(adhoclab.World):
    actions = ("north", "south", "east", "west", "rest", "dig")
    teammate_types = {"eager": Eager, "weary": Weary}
    teammate_count = 2
    parameters = {"strength": (0.2, 1.0)}  # the chance that a dig removes a layer
    empty_seat_action = "rest"
    reward_scale = 10

    size: tuple[int, int] = (9, 9)
    """Width and height."""
    layers: int = 25
    """How deep each of the three piles is."""

    def start(self, rng):
        width, height = self.size
        cells = rng.choice(width * height, self.seats + 3, replace=False).tolist()
        points = tuple((cell % width, cell // width) for cell in cells)
        return State(points[3:], points[:3], (self.layers,) * 3, int(rng.integers(3)))

    def observe(self, state, seat):
        is_learner = seat < self.learner.count
        return Outside(state.positions, state.piles, state.depths) if is_learner else state

    def legal_actions(self, state, seat):
        (x, y), (width, height) = state.positions[seat], self.size
        legal = [a for a in range(DIG) if 0 <= x + MOVES[a][0] < width]
        legal = [a for a in legal if 0 <= y + MOVES[a][1] < height]
        return [*legal, DIG] if (x, y) in state.piles else legal

    def step(self, state, actions, task, rng):
        positions, depths = [], list(state.depths)
        for seat, action in enumerate(actions):
            (x, y), (dx, dy) = state.positions[seat], MOVES[action]
            positions.append((x + dx, y + dy))
            if action == DIG and rng.random() < self.parameters[seat].strength:
                pile = state.piles.index((x, y))
                depths[pile] = max(depths[pile] - 1, 0)
        progress = state.depths[state.survivor] - depths[state.survivor]
        return state._replace(positions=tuple(positions), depths=tuple(depths)), progress - 0.5

    def is_finished(self, state):
        return state.depths[state.survivor] == 0

    def guided_action(self, state, seat, task):
        return head_for(state.positions[seat], state.piles[state.survivor])

    def draw(self, painter, state):
        for pile, depth in zip(state.piles, state.depths, strict=True):
            painter.stamp("triangle", pile, 0.5, "brown", name="rubble")
            painter.bar(pile, depth / self.layers, "yellow", name="layers left")
        x, y = state.piles[state.survivor]
        painter.stamp("ring", (x, y), 0.62, "red", name="survivor")
        painter.badge("help!", (x, y - 0.6), "red")
