"""Items' weights, such that the honest agents can lift each one together."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

import numpy as np

from adhoclab.scenarios.drawing import Point
from adhoclab.scenarios.foraging.floor import floor_of, rooms_of
from adhoclab.scenarios.foraging.schema import ForagingScenario
from adhoclab.scenarios.foraging.scripted import ITEMS
from adhoclab.sim.arrays import Bools
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.foraging.rules import ROUNDING
from adhoclab.sim.foraging.setup import Forager, Item

_TEAMS_TO_TRY = 200

Team = tuple[Forager, ...]


def weigh(
    scenario: ForagingScenario,
    teams: Iterable[Team],
    obstacles: Sequence[Point],
    shares: Mapping[Point, float],
    rng: np.random.Generator,
) -> tuple[Team, tuple[Item, ...]]:
    """The first team that can clear the board, and the items. One that is too heavy is drawn again.

    `shares` says where each item is, and how far up `weight_range` its first draw lies.
    """
    (low, high), given = scenario.weight_range, _given(scenario)
    floor = floor_of(scenario.size, obstacles)
    for team in islice(teams, _TEAMS_TO_TRY):
        items, strongest = [], max(agent.strength for agent in team) or math.inf
        for point, share in shares.items():
            weight = given.get(point, low + (high - low) * share)
            # A map may show a team failing at what a learner would have lifted.
            if weight > (scenario.learner.level if point in given else strongest):
                most = _most_lifted(team, point, floor) + ROUNDING
                if given.get(point, low) > most:
                    break
                weight = weight if weight <= most else low + (most - low) * rng.random()
            items.append(Item(point, weight))
        else:
            return team, tuple(items)
    weighs = f"weighs {weight:g}" if point in given else f"weighs {low:g} or more"
    raise BadInputError(
        f"the honest agents cannot clear the board: the item at {list(point)} {weighs}, and those "
        f"who fit round it lift {most:.3g}; lower the weights, or add agents or raise their levels"
    )


def _given(scenario: ForagingScenario) -> dict[Point, float]:
    symbols = scenario.drawing.find(ITEMS) if scenario.drawing else {}
    return {
        point: int(symbol) / 10 if symbol.isdigit() else float(scenario.weights[symbol])
        for point, symbol in symbols.items()
        if symbol.isdigit() or symbol in scenario.weights
    }


def _most_lifted(team: Team, point: Point, floor: Bools) -> float:
    """By the strongest who can reach the item's sides. Other items do not block, since they go."""
    (x, y), around = point, floor.copy()
    around[y, x] = False
    rooms = np.pad(rooms_of(around), (0, 1))  # so that off the board, on any side, is a wall
    sides = Counter(rooms[[y - 1, y + 1, y, y], [x, x, x + 1, x - 1]].tolist())
    most = 0.0
    for agent in sorted(team, key=lambda agent: -agent.strength):
        if sides[room := rooms.item(agent.position[::-1])]:
            most, sides[room] = most + agent.strength, sides[room] - 1
    return most
