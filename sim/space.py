"""Episodes whose agents stand on a Mesa grid. The grid and the rules' state never disagree."""

import copyreg
import weakref
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NoReturn

from adhoclab.sim.episode import Episode
from adhoclab.sim.grid import Point
from adhoclab.sim.mesa_compat import mesa
from adhoclab.sim.player import Player, WorldAgent, fixed
from adhoclab.sim.policy import View

_MesaCell = mesa.discrete_space.Cell


class Piece(WorldAgent, mesa.discrete_space.CellAgent):
    """Anything that takes up a cell. It keeps no place of its own, but asks the rules."""

    model: "GridEpisode[Any]"

    @property
    def pos(self) -> Point | None:
        """Its (x, y), or None once it has gone."""
        return self.model.locate(self) if self in self.model.agents else None

    @pos.setter
    def pos(self, point: Point | None) -> None:
        if point is not None or self in self.model.agents:  # Mesa clears a new or removed agent's
            self.model.move(self, point)

    position = pos

    @property
    def cell(self) -> Any:
        return None if (point := self.pos) is None else self.model.grid[point]

    @cell.setter
    def cell(self, cell: Any) -> None:
        if cell is not None and not isinstance(cell, _MesaCell):
            raise TypeError(f"{cell!r} is not a cell; give model.grid[x, y], or set pos")
        self.pos = None if cell is None else cell.coordinate


class GridPlayer(Player, Piece):
    model: "GridEpisode[Any]"


class Collectable(Piece):
    """A food that is still on the board."""

    def __init__(self, model: "GridEpisode[Any]", item: int) -> None:
        super().__init__(model)
        self._item = item

    @fixed
    def item(self) -> int:
        """Its number among the set-up's items."""
        return self._item

    @fixed
    def role(self) -> str:
        return "food"


def _refuse(*_: Any) -> NoReturn:
    raise RuntimeError("the board's cells and obstacles are fixed: they are up to the scenario")


class Cell(mesa.discrete_space.Cell):
    """Holds what the rules put on it. An obstacle is a cell with no capacity."""

    laid = False  # set on the subclass that Mesa makes for each grid

    @property
    def is_empty(self) -> bool:
        return self.capacity != 0 and not self.agents

    def add_agent(self, agent: Any) -> NoReturn:
        raise RuntimeError("only the world's own agents stand on the grid; to move one, set `cell`")

    remove_agent = add_agent
    disconnect = _refuse

    def connect(self, other: Any, key: Any = None) -> None:
        if self.laid:
            _refuse()
        super().connect(other, key)

    def __setattr__(self, name: str, value: Any) -> None:
        if self.laid and name in ("capacity", "connections", "coordinate"):
            _refuse()
        super().__setattr__(name, value)


class MesaGrid(mesa.discrete_space.OrthogonalVonNeumannGrid):
    add_cell = remove_cell = _refuse

    def __init__(self, model: "GridEpisode[Any]") -> None:
        super().__init__(model.size, model.torus, model.capacity, model.random, Cell)
        obstacle = self.create_property_layer("obstacle", False, bool)
        for point in model.obstacles:
            cell = self[point]
            cell.obstacle, cell.empty, cell.capacity = True, False, 0
        obstacle.data.flags.writeable = False
        self.cell_klass.laid = True
        self.placed: dict[Piece, Point] = {}
        # Mesa registers a class for each grid, and would keep it for good.
        weakref.finalize(model, copyreg.dispatch_table.pop, self.cell_klass, None)

    def follow(self, points: dict[Piece, Point]) -> None:
        """Lift all that have moved or gone before putting any down, since cells may be full."""
        for piece, point in self.placed.items():
            if points.get(piece) != point:
                _MesaCell.remove_agent(self[point], piece)
        for piece, point in points.items():
            if self.placed.get(piece) != point:
                _MesaCell.add_agent(self[point], piece)
        self.placed = points

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("capacity", "dimensions", "torus") and hasattr(self, "placed"):
            _refuse()
        super().__setattr__(name, value)


class GridEpisode(Episode[View]):
    """A world gives `size` and `locate`, and `place` if its pieces may be moved by hand."""

    player_class = GridPlayer
    torus: ClassVar[bool] = False
    capacity: ClassVar[int | None] = None  # of a cell
    _grid: MesaGrid | None = None

    @property
    @abstractmethod
    def size(self) -> Point: ...

    @property
    def obstacles(self) -> Sequence[Point]:
        return ()

    @abstractmethod
    def locate(self, piece: Any) -> Point:
        """Where the rules have a piece."""

    def place(self, piece: Any, point: Point) -> None:
        """Put a piece on a cell that has room for it, in the rules' state."""
        raise RuntimeError("in this world, only actions move an agent")

    @fixed
    def grid(self) -> MesaGrid:
        """Laid when it is first asked for, since that costs as much as a short episode."""
        if self._grid is None:
            self._grid = MesaGrid(self)
            self._follow()
        return self._grid

    def move(self, piece: Piece, point: Any) -> None:
        """What setting a piece's `cell` or `pos` does."""
        if piece.pos is None:
            raise ValueError(f"agent {piece.unique_id} has left the board, and cannot come back")
        try:
            cell = self.grid[tuple(point)]
        except (KeyError, TypeError):
            raise ValueError(f"{point!r} is not an (x, y) on a board of size {self.size}") from None
        if cell.coordinate == piece.pos:
            return
        if cell.is_full:
            raise ValueError(f"{cell.coordinate} is {'an obstacle' if cell.obstacle else 'taken'}")
        with self.editing():
            self.place(piece, cell.coordinate)

    def _take_stock(self) -> None:
        self._follow()
        super()._take_stock()

    def _follow(self) -> None:
        if self._grid is not None:
            self._grid.follow({it: self.locate(it) for it in self.agents if isinstance(it, Piece)})

    # Mesa would copy a grid by making a class for each cell, so a copy lays a new one.
    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_grid": None}
