"""What the views of compiled worlds share. Compiled code checks no index, so they do."""

import copy
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from adhoclab.sim.arrays import Ints, ints
from adhoclab.sim.grid import MAX_SEATS, Grid

IN_A_MODEL = "in a model"  # a key of deepcopy's memo, while a whole model is being copied


@dataclass(frozen=True, slots=True)
class CheckedView(ABC):
    """A view that the world made is read-only and trusted. Its deep copy is neither."""

    _trusted: bool = field(default=False, init=False, repr=False, compare=False)

    def checked(self, seats: int | None = None) -> Self:
        """This view, read-only and safe for compiled code, or a ValueError that says why not."""
        view: Any = self if self._trusted else self._rebuilt()
        if seats is not None and len(view.cells) != seats:
            raise ValueError(f"a view needs a cell for each of {seats} agents")
        return view  # type: ignore[no-any-return]

    @abstractmethod
    def _rebuilt(self) -> Self:
        """A trusted view of the same position, with every array validated or derived afresh."""

    @abstractmethod
    def _fields(self) -> tuple[Any, ...]:
        """The arguments of the constructor, and of `of`."""

    def _trust(self) -> Self:
        object.__setattr__(self, "_trusted", True)
        return self

    def __deepcopy__(self, memo: dict[Any, Any]) -> Self:
        if self._trusted and IN_A_MODEL in memo:
            return self
        return type(self)(*[copy.deepcopy(each, memo) for each in self._fields()])

    def __reduce__(self) -> tuple[Any, ...]:
        kind: Any = type(self)
        return kind.of if self._trusted else kind, self._fields()


def checked_ints(name: str, values: Any, shape: tuple[int, ...], low: int, high: int) -> Ints:
    """Whole numbers from `low` to `high`, in an array of this shape."""
    array = np.asarray(values)
    if array.shape != shape or (array.size and array.dtype.kind not in "biu"):
        raise ValueError(
            f"{name} should hold whole numbers in shape {shape}, not {array.dtype} in {array.shape}"
        )
    if array.size and not low <= array.min() <= array.max() <= high:
        where = np.argwhere((array < low) | (array > high))[0].tolist()
        raise ValueError(f"{name}{where} is {array[*where]}, which is outside {low} to {high}")
    return ints(array)


def checked_cells(name: str, cells: Any, grid: Grid) -> Ints:
    """A cell of the board for each seat."""
    if not 0 < (seats := np.size(cells)) <= MAX_SEATS:
        raise ValueError(f"{name} should hold 1 to {MAX_SEATS} cells, not {seats}")
    return checked_ints(name, cells, (seats,), 0, len(grid.x) - 1)


def check_apart(cells: Ints, grid: Grid) -> None:
    counts = np.bincount(cells, minlength=1)
    if counts[cell := counts.argmax()] > 1:
        raise ValueError(f"two things share cell {cell}, at ({grid.x[cell]}, {grid.y[cell]})")


def checked_size(grid: Grid) -> tuple[int, int]:
    sides, cells = (grid.width, grid.height), np.size(grid.x)
    width, height = checked_ints("the grid's size", sides, (2,), 1, cells).tolist()
    if width * height != cells:
        raise ValueError(f"the grid is {width}×{height}, and has {cells} cells")
    return width, height


def is_same(record: Any, other: Any) -> bool:
    """Whether nested NamedTuples hold equal arrays of one dtype."""
    if isinstance(record, tuple):
        return type(record) is type(other) and all(map(is_same, record, other))
    return np.asarray(other).dtype == np.asarray(record).dtype and np.array_equal(record, other)
