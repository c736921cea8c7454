"""Episodes whose agents stand on a Mesa grid."""

import copyreg
import weakref
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar

from mesa.discrete_space import CellAgent, OrthogonalVonNeumannGrid

from adhoclab.sim.arrays import Ints
from adhoclab.sim.episode import Episode, Player
from adhoclab.sim.grid import Grid
from adhoclab.sim.policy import View


class Piece(CellAgent):
    """Anything that takes up a cell."""

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_mesa_cell"}

    @cached_property
    def _mesa_cell(self) -> Any:
        """Where Mesa keeps `cell`. Asking for it lays the grid, which puts the piece down."""
        self.model.grid  # noqa: B018
        return vars(self).get("_mesa_cell")

    def remove(self) -> None:
        self.__dict__.setdefault("_mesa_cell", None)
        super().remove()


class GridPlayer(Player, Piece):
    pass


class GridEpisode(Episode[View]):
    """A world calls `follow` after the rules have moved."""

    player_class = GridPlayer
    torus: ClassVar[bool] = False

    @property
    @abstractmethod
    def layout(self) -> Grid: ...

    @abstractmethod
    def pieces(self) -> Iterator[tuple[Piece, int]]:
        """Everything on the board, with its cell."""

    @cached_property
    def grid(self) -> OrthogonalVonNeumannGrid:
        """Laid when it is first asked for, since that costs as much as a short episode."""
        width, height = self.layout.width, self.layout.height
        grid = OrthogonalVonNeumannGrid((width, height), self.torus, random=self.random)
        self._cells = [grid[x, y] for y in range(height) for x in range(width)]
        for piece, cell in self.pieces():
            piece._mesa_cell = None
            piece.cell = self._cells[cell]
        # Mesa registers a class for each grid, and would keep it for good.
        weakref.finalize(self, copyreg.dispatch_table.pop, type(self._cells[0]), None)
        return grid

    def follow(self, cells: Ints) -> None:
        """Move the players to the cells that the rules gave them."""
        if "grid" not in vars(self):
            return
        players: Sequence[Any] = self.players
        for player, number in zip(players, cells.tolist(), strict=True):
            if player.cell is not (cell := self._cells[number]):
                player.cell = cell

    # Mesa would copy a grid by making a class for each cell, so a copy lays a new one.
    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("grid", "_cells")}
