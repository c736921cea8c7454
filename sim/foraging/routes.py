"""The board as a networkx graph, and A* routes on it for live agents."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, TypeAlias

import networkx as nx

from adhoclab.sim.arrays import Ints
from adhoclab.sim.foraging.rules import MOVES, OFFSETS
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


class Router:
    """Finds routes on one board. All its live agents share one."""

    def __init__(self, grid: Grid, obstacles: Iterable[int]) -> None:
        self.size = grid.width, grid.height
        self.obstacles = set(obstacles)
        self.x, self.y = grid.x.tolist(), grid.y.tolist()

    def route(self, start: int, goal: int, occupant: Ints) -> list[int]:
        """A shortest route around everything in the way, from after `start` to `goal`, or []."""
        graph, x, y, obstacles = _floor(*self.size), self.x, self.y, self.obstacles
        occupant_of, goal_x, goal_y = occupant.item, x[goal], y[goal]

        def length(_: int, cell: int, __: object = None) -> int | None:
            is_free = occupant_of(cell) == EMPTY and cell not in obstacles
            return 1 if is_free or cell == goal else None

        def estimate(cell: int, _: int) -> Any:
            return (abs(x[cell] - goal_x) + abs(y[cell] - goal_y)) * _DEPTH_FIRST

        # A surrounded goal is the usual dead end, and A* would search the whole board for it.
        if not any(side == start or length(goal, side) for side in graph.neighbors(goal)):
            return []
        try:
            return list(nx.astar_path(graph, start, goal, estimate, length)[1:])
        except nx.NetworkXNoPath:
            return []
