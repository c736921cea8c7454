"""The board as a networkx graph, and A* routes on it for live agents."""

from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import networkx as nx

from adhoclab.sim.arrays import Ints
from adhoclab.sim.foraging.rules import MOVES, OFFSETS, floor_of
from adhoclab.sim.grid import EMPTY, Grid, make_grid

Graph: TypeAlias = "nx.Graph[int]"

_DEPTH_FIRST = 1 + 1e-6  # breaks ties towards the goal, and is too small to lengthen a route


@lru_cache(maxsize=2)
def _floor(width: int, height: int) -> Graph:
    """The graph of an empty board, which episodes of one size share."""
    neighbours = make_grid((width, height), OFFSETS).neighbours[:, :MOVES].tolist()
    graph: Graph = nx.empty_graph(width * height)
    graph.add_edges_from(
        (cell, side) for cell, around in enumerate(neighbours) for side in around if side > cell
    )
    return nx.freeze(graph)


@lru_cache(maxsize=2)
def _coordinates(width: int, height: int) -> tuple[list[int], list[int]]:
    return list(range(width)) * height, [y for y in range(height) for _ in range(width)]


class Router(NamedTuple):
    """Finds routes on one board. Nothing in it can change, so copies of an agent share it."""

    grid: Grid
    is_floor: bytes  # [cell]

    @classmethod
    def on(cls, grid: Grid) -> "Router":
        return cls(grid, floor_of(grid).tobytes())

    def __deepcopy__(self, memo: Any) -> "Router":
        return self

    def route(self, start: int, goal: int, occupant: Ints) -> list[int]:
        """A shortest route around everything in the way, from after `start` to `goal`, or []."""
        size, is_floor = (self.grid.width, self.grid.height), self.is_floor
        graph, (x, y) = _floor(*size), _coordinates(*size)
        occupant_of, goal_x, goal_y = occupant.item, x[goal], y[goal]

        def length(_: int, cell: int, __: object = None) -> int | None:
            return 1 if (occupant_of(cell) == EMPTY and is_floor[cell]) or cell == goal else None

        def estimate(cell: int, _: int) -> Any:
            return (abs(x[cell] - goal_x) + abs(y[cell] - goal_y)) * _DEPTH_FIRST

        # A surrounded goal is the usual dead end, and A* would search the whole board for it.
        if not any(side == start or length(goal, side) for side in graph.neighbors(goal)):
            return []
        try:
            return list(nx.astar_path(graph, start, goal, estimate, length)[1:])
        except nx.NetworkXNoPath:
            return []
