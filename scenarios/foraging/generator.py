"""Foraging boards: what the map draws, and the rest by chance.

An item that is placed by chance can always be reached, and lifted by two.
"""

from collections.abc import Container, Iterator
from itertools import chain, islice

import numpy as np

from adhoclab.scenarios.drawing import Point
from adhoclab.scenarios.foraging.floor import Floor
from adhoclab.scenarios.foraging.roster import rosters
from adhoclab.scenarios.foraging.schema import ForagingScenario
from adhoclab.scenarios.foraging.scripted import ITEMS, WALL
from adhoclab.scenarios.foraging.weights import weigh
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.foraging.setup import ForagingSetup
from adhoclab.sim.rng import Purpose, generator

_CELLS_TO_TRY = 20_000  # so a small board gets many attempts, and a large one is refused quickly
_OPEN_SIDES = 2  # one for a teammate that is stuck at an item, and one for its helper


def generate(scenario: ForagingScenario, seed: int) -> ForagingSetup:
    rng = generator(seed, Purpose.BOARD)
    obstacles, places = _lay_out(scenario, rng)
    shares = rng.random(scenario.items).tolist()
    if scenario.drawing and scenario.placed:
        starts = [scenario.drawing.named[letter] for letter in scenario.placed]
    else:
        free = _shuffled(scenario.size, {*obstacles, *places}, rng)
        starts = list(islice(free, scenario.agent_count))
    teams = rosters(scenario, starts, generator(seed, Purpose.ROSTER))
    seats, items = weigh(scenario, teams, obstacles, dict(zip(places, shares, strict=True)), rng)
    late = scenario.latecomers
    return ForagingSetup(
        max_steps=scenario.max_steps,
        seats=tuple(it.vacated() if seat in late else it for seat, it in enumerate(seats)),
        size=scenario.size,
        obstacles=tuple(obstacles),
        items=items,
        believed_types=scenario.learner.types,
        is_open=scenario.is_open,
        heaviest=max(1, scenario.weight_range[1], *scenario.weights.values()),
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
            barred = {*obstacles, *agents}
            places = _place_items(floor, barred, rng)
            if scenario.weight_range[1] > 1:
                places = chain(_place_items(floor, barred, rng, roomy=True), places)
            items = list(islice(places, scenario.items))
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


def _place_items(
    floor: Floor, barred: set[Point], rng: np.random.Generator, *, roomy: bool = False
) -> Iterator[Point]:
    """`roomy` leaves a way right round each, so that those who wait at one cannot seal it off."""
    for point in _shuffled((floor.width, floor.height), barred, rng):
        sides = floor.open_sides(point)
        has_room = floor.is_clear_around(point) if roomy else len(sides) >= _OPEN_SIDES
        if has_room and floor.take(point):
            barred.update((point, *sides))
            yield point
