"""Random foraging boards, on which every item can be reached and lifted by two."""

from collections.abc import Iterator
from itertools import islice

import networkx as nx
import numpy as np

from adhoclab.scenarios.foraging.schema import ForagingScenario
from adhoclab.sim.chance import Purpose, generator
from adhoclab.sim.foraging.routes import Graph, board_graph
from adhoclab.sim.foraging.rules import MOVES, OFFSETS
from adhoclab.sim.foraging.setup import Forager, ForagingSetup, Item, Parameters
from adhoclab.sim.frame import Role
from adhoclab.sim.grid import Point, make_grid

_CELLS_TO_TRY = 20_000  # so a small board gets many attempts, and a large one is refused quickly
_OPEN_SIDES = 2  # one for a teammate that is stuck at an item, and one for its helper


def generate(scenario: ForagingScenario, seed: int) -> ForagingSetup:
    rng = generator(seed, Purpose.BOARD)
    obstacles, items, free = _lay_out(scenario, rng)
    weights = rng.random(len(items)).tolist()
    starts = [free[index] for index in rng.permutation(len(free))]
    return ForagingSetup(
        max_steps=scenario.max_steps,
        seats=_roster(scenario, starts, generator(seed, Purpose.ROSTER)),
        size=scenario.size,
        obstacles=tuple(obstacles),
        items=tuple(map(Item, items, weights)),
        believed_types=scenario.learner.types,
    )


def _lay_out(
    scenario: ForagingScenario, rng: np.random.Generator
) -> tuple[list[Point], list[Point], list[Point]]:
    """The obstacles, the items, and the cells that are left."""
    width, height = scenario.size

    def points(cells: list[int]) -> list[Point]:
        return [(cell % width, cell // width) for cell in cells]

    for _ in range(1 + _CELLS_TO_TRY // (width * height + 100)):
        floor = board_graph(make_grid(scenario.size, OFFSETS), ())
        obstacles = list(islice(_place_obstacles(floor, rng), scenario.obstacles))
        items = list(islice(_place_items(floor, rng), scenario.items))
        if len(obstacles) == scenario.obstacles and len(items) == scenario.items:
            return points(obstacles), points(items), points(list(floor))
    raise scenario.overfull()


def _place_obstacles(floor: Graph, rng: np.random.Generator) -> Iterator[int]:
    return (cell for cell in rng.permutation(list(floor)).tolist() if _take(floor, cell))


def _place_items(floor: Graph, rng: np.random.Generator) -> Iterator[int]:
    beside_an_item: set[int] = set()
    for cell in rng.permutation(list(floor)).tolist():
        sides = list(floor[cell])
        if cell not in beside_an_item and len(sides) >= _OPEN_SIDES and _take(floor, cell):
            beside_an_item.update(sides)
            yield cell


def _take(floor: Graph, cell: int) -> bool:
    """Remove a cell from the floor, unless that would cut the floor in two."""
    sides = list(floor[cell])
    floor.remove_node(cell)
    if all(nx.has_path(floor, sides[0], side) for side in sides[1:]):
        return True
    floor.add_edges_from((cell, side) for side in sides)
    return False


def _roster(
    scenario: ForagingScenario, starts: list[Point], rng: np.random.Generator
) -> tuple[Forager, ...]:
    """The agents, shuffled so that a seat's number says nothing of its role."""
    team, adversary, learner = scenario.teammates, scenario.adversary, scenario.learner
    drawn = [team.types[int(draw * len(team.types))] for draw in rng.random(team.size)]
    parameters = rng.uniform(*team.parameter_range, (team.size, 3)).tolist()
    cast = [
        (Role.TEAMMATE, name, Parameters(*row))
        for name, row in zip(team.lineup or drawn, parameters, strict=True)
    ]
    cast += [
        (Role.LEARNER, learner.policy, Parameters(1, learner.radius, learner.angle))
    ] * learner.count
    cast += [(Role.ADVERSARY, adversary.policy, Parameters(1, 1, 1))] * adversary.count
    agents = [
        Forager(role, policy, start, int(rng.integers(MOVES)), parameters)
        for (role, policy, parameters), start in zip(cast, starts, strict=False)
    ]
    return tuple(agents[index] for index in rng.permutation(len(agents)))
