"""Foraging boards: what the map draws, and the rest by chance.

An item that is placed by chance can always be reached, and lifted by two.
"""

from collections.abc import Container, Iterator
from itertools import islice

import numpy as np

from adhoclab.scenarios.drawing import Point
from adhoclab.scenarios.foraging.floor import Floor
from adhoclab.scenarios.foraging.schema import ForagingScenario
from adhoclab.scenarios.foraging.scripted import ITEMS, WALL, PlacedForager
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.foraging.setup import Forager, ForagingSetup, Item, Parameters
from adhoclab.sim.frame import Role
from adhoclab.sim.rng import Purpose, generator

_CELLS_TO_TRY = 20_000  # so a small board gets many attempts, and a large one is refused quickly
_OPEN_SIDES = 2  # one for a teammate that is stuck at an item, and one for its helper
_FACINGS = 4


def generate(scenario: ForagingScenario, seed: int) -> ForagingSetup:
    rng = generator(seed, Purpose.BOARD)
    obstacles, places = _lay_out(scenario, rng)
    items = tuple(map(Item, places, _weights(scenario, rng)))
    if scenario.drawing and scenario.placed:
        starts = [scenario.drawing.named[letter] for letter in scenario.placed]
    else:
        free = _shuffled(scenario.size, {*obstacles, *places}, rng)
        starts = list(islice(free, scenario.agent_count))
    return ForagingSetup(
        max_steps=scenario.max_steps,
        seats=_roster(scenario, starts, generator(seed, Purpose.ROSTER)),
        size=scenario.size,
        obstacles=tuple(obstacles),
        items=items,
        believed_types=scenario.learner.types,
    )


def _lay_out(
    scenario: ForagingScenario, rng: np.random.Generator
) -> tuple[list[Point], list[Point]]:
    """Where the obstacles and the items are."""
    size, drawing = scenario.size, scenario.drawing
    walls = list(drawing.find(WALL)) if drawing else []
    if drawing and (items := list(drawing.find(ITEMS))):
        return walls, items
    agents = set(drawing.named.values()) if drawing else set()
    for _ in range(1 + _CELLS_TO_TRY // (size[0] * size[1] + 100)):
        floor = Floor(size, walls)
        room = filter(floor.take, _shuffled(size, floor.taken, rng))
        obstacles = [*walls, *islice(room, scenario.obstacles - len(walls))]
        if len(obstacles) == scenario.obstacles:
            items = list(islice(_place_items(floor, {*obstacles, *agents}, rng), scenario.items))
            if len(items) == scenario.items:
                return obstacles, items
    if not any(_place_items(Floor(size, walls), set(walls), rng)):
        raise BadInputError(
            f"no item can be placed by chance on this {size[0]}×{size[1]} board: one needs two "
            "open sides and a way round it, which a corridor one cell wide lacks; widen it, or "
            "draw the items in a map"
        )
    raise scenario.overfull()


def _shuffled(size: Point, without: Container[Point], rng: np.random.Generator) -> Iterator[Point]:
    width, height = size
    for cell in rng.permutation(width * height).tolist():
        if (point := (cell % width, cell // width)) not in without:
            yield point


def _place_items(floor: Floor, barred: set[Point], rng: np.random.Generator) -> Iterator[Point]:
    for point in _shuffled((floor.width, floor.height), barred, rng):
        sides = floor.open_sides(point)
        if len(sides) >= _OPEN_SIDES and floor.take(point):
            barred.update(sides)
            yield point


def _weights(scenario: ForagingScenario, rng: np.random.Generator) -> list[float]:
    weights: list[float] = rng.random(scenario.items).tolist()
    symbols = scenario.drawing.find(ITEMS).values() if scenario.drawing else ()
    for item, symbol in enumerate(symbols):
        drawn = int(symbol) / 10 if symbol.isdigit() else weights[item]
        weights[item] = float(scenario.weights.get(symbol, drawn))
    return weights


def _roster(
    scenario: ForagingScenario, starts: list[Point], rng: np.random.Generator
) -> tuple[Forager, ...]:
    roster = list(scenario.placed.values()) or _anonymous(scenario)
    agents = [_forager(scenario, *placed, rng) for placed in zip(roster, starts, strict=True)]
    if not scenario.placed:
        rng.shuffle(agents)  # a seat's number must not betray its role
    return tuple(agents)


def _anonymous(scenario: ForagingScenario) -> list[PlacedForager]:
    """The agents that the counts ask for. Teammates draw first, so the rest cannot change them."""
    anyone, team = scenario.unscripted, scenario.teammates
    return [
        *(anyone.model_copy(update={"type": name}) for name in team.lineup or [None] * team.count),
        *[anyone.model_copy(update={"role": "learner"})] * scenario.learner.count,
        *[anyone.model_copy(update={"role": "adversary"})] * scenario.adversary.count,
    ]


def _forager(
    scenario: ForagingScenario, given: PlacedForager, start: Point, rng: np.random.Generator
) -> Forager:
    team, learner = scenario.teammates, scenario.learner
    turn, kind, *shares = rng.random(5).tolist()  # all five always, so that setting one is local
    facing = given.actions[given.facing] if given.facing else int(turn * _FACINGS)
    if given.role == "learner":
        sight = Parameters(1.0, learner.radius, learner.angle)
        return Forager(Role.LEARNER, learner.policy, start, facing, sight)
    if given.role == "adversary":
        sight = Parameters(1.0, 1.0, 1.0)
        return Forager(Role.ADVERSARY, scenario.adversary.policy, start, facing, sight)
    low, high = team.parameter_range
    level, radius, angle = (low + (high - low) * share for share in shares)
    parameters = Parameters(given.level or level, given.radius or radius, given.angle or angle)
    policy = given.type or team.types[int(kind * len(team.types))]
    return Forager(Role.TEAMMATE, policy, start, facing, parameters)
