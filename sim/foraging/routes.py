"""The board as a networkx graph: A* routes for live agents, and what can be reached."""

from collections.abc import Iterable
from typing import TypeAlias

import networkx as nx

from adhoclab.sim.arrays import Ints
from adhoclab.sim.foraging.rules import MOVES
from adhoclab.sim.grid import EMPTY, Grid

Graph: TypeAlias = "nx.Graph[int]"

_DEPTH_FIRST = 1 + 1e-6  # breaks ties towards the goal, and is too small to lengthen a route


def board_graph(grid: Grid, without: Iterable[int]) -> Graph:
    """The cells, less the given ones, joined where one move leads from one to another."""
    graph: Graph = nx.Graph()
    graph.add_nodes_from(range(len(grid.x)))
    sides = enumerate(grid.neighbours[:, :MOVES].tolist())
    graph.add_edges_from((cell, side) for cell, around in sides for side in around if side > cell)
    graph.remove_nodes_from(without)
    return graph


class Router:
    """Finds routes on one board. All its live agents share one."""

    def __init__(self, grid: Grid, obstacles: Iterable[int]) -> None:
        self.graph = board_graph(grid, obstacles)
        self.x, self.y = grid.x.tolist(), grid.y.tolist()

    def route(self, start: int, goal: int, occupant: Ints) -> list[int]:
        """A shortest route around everything in the way, from after `start` to `goal`, or []."""
        x, y, occupant_of = self.x, self.y, occupant.item

        def length(_: int, cell: int, __: object) -> int | None:
            return 1 if cell == goal or occupant_of(cell) == EMPTY else None

        def estimate(cell: int, goal: int) -> float:
            return float(abs(x[cell] - x[goal]) + abs(y[cell] - y[goal])) * _DEPTH_FIRST

        # A surrounded goal is the usual dead end, and A* would search the whole board for it.
        if not any(side == start or occupant_of(side) == EMPTY for side in self.graph[goal]):
            return []
        try:
            return list(nx.astar_path(self.graph, start, goal, estimate, length)[1:])
        except nx.NetworkXNoPath:
            return []
