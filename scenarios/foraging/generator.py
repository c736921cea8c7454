"""Foraging boards: what the map draws, and the rest by chance.

An item that is placed by chance can always be reached, and lifted by two.
"""

from collections.abc import Container, Iterable, Iterator
from itertools import islice

import numpy as np

from adhoclab.scenarios.drawing import Point
from adhoclab.scenarios.foraging.roster import rosters
from adhoclab.scenarios.foraging.schema import ForagingScenario
from adhoclab.scenarios.foraging.scripted import ITEMS, WALL
from adhoclab.scenarios.foraging.weights import weigh
from adhoclab.sim.arrays import Ints, ints
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.foraging import layout
from adhoclab.sim.foraging.layout import ITEM, ROOMY_ITEM
from adhoclab.sim.foraging.setup import ForagingSetup
from adhoclab.sim.rng import Purpose, generator

_CELLS_TO_TRY = 20_000  # so a small board gets many attempts, and a large one is refused quickly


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
    drawn = _cells(size, walls)
    agents = _cells(size, drawing.named.values() if drawing else ())
    floor, area = layout.make_floor(size), size[0] * size[1]

    def placed(count: int, *things: int) -> list[Point]:
        cells, done = np.zeros(count, np.int32), 0
        for thing in things:
            if done < count:
                done += layout.place(floor, ints(rng.permutation(area)), thing, cells[done:])
        return [(cell % size[0], cell // size[0]) for cell in cells[:done].tolist()]

    kinds = (ROOMY_ITEM, ITEM) if scenario.is_roomy else (ITEM,)
    for _ in range(1 + _CELLS_TO_TRY // (area + 100)):
        layout.clear(floor, drawn)
        floor.barred[agents] = True
        obstacles = [*walls, *placed(scenario.obstacles - len(walls), layout.WALL)]
        if len(obstacles) == scenario.obstacles:
            items = placed(scenario.items, *kinds)
            if len(items) == scenario.items:
                return obstacles, items
    layout.clear(floor, drawn)
    if not placed(1, ITEM):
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


def _cells(size: Point, points: Iterable[Point]) -> Ints:
    return ints([y * size[0] + x for x, y in points])
