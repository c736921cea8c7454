"""The painter that a world's `draw` is given. See "Drawing your own world" in docs/viewer.md.

It only lists what is drawn, as plain values. Frames keep the list, so a recording needs no code.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Any, Literal, NamedTuple, get_args

import numpy as np
from pydantic import Field, TypeAdapter, ValidationError

from adhoclab.sim.errors import BadInputError, unknown

BOARD = (10, 10)  # of a world that is no grid, until it says otherwise

_Solid = Literal["disc", "tile", "square", "diamond", "star", "triangle", "cross"]
ShapeName = Literal[_Solid, "ring", "outline"]
_Hue = Literal["red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink", "brown"]
ColourName = Literal[_Hue, "grey", "gray", "black", "white", "floor", "wall"]
Rgb = Annotated[tuple[Annotated[int, Field(ge=0, le=255)], ...], Field(min_length=3, max_length=3)]
Point = Annotated[
    tuple[Annotated[float, Field(ge=-1e4, le=1e4)], ...], Field(min_length=2, max_length=2)
]
Share = Annotated[float, Field(ge=0, le=1)]


class Mark(NamedTuple):
    """One thing that was drawn. Lengths are in cells."""

    kind: Literal["board", "cell", "stamp", "line", "text", "row", "bar", "badge", "hint", "agent"]
    points: Annotated[tuple[Point, ...], Field(min_length=1)]
    colour: ColourName | Rgb | tuple[Rgb, Rgb] | None = None  # a pair is for dark and light
    size: Annotated[float, Field(ge=0, le=1000)] = 1
    words: str = ""  # what it says, or its name in the legend
    shape: ShapeName | Annotated[tuple[Point, ...], Field(min_length=3)] = "square"
    share: Share = 1  # a stamp's opacity, or how full a bar is
    seat: Annotated[int, Field(ge=0)] = 0
    probability: Share | None = None  # of a mark that the learner cannot see, but believes in


_MARK, _MARKS = TypeAdapter(Mark), TypeAdapter(tuple[Mark, ...])
_ADVICE = {
    "points": "a place should be (x, y), in cells, and a line a list of places",
    "colour": f"a colour should be (red, green, blue), or one of {', '.join(get_args(ColourName))}",
    "size": "a size should be a number from 0 to 1000, in cells",
    "shape": f"a shape should be a list of corners, or one of {', '.join(get_args(ShapeName))}",
    "share": "a share or an opacity should be a number from 0 to 1",
    "seat": "a seat should be a number from 0",
}


class Sketch:
    """A place is (x, y), with (0, 0) in the middle of the top left cell, and may be a fraction."""

    def __init__(self, world: str, seats: int) -> None:
        self._world, self._seats = world, seats
        self._marks: list[Mark] = []

    def board(self, width: int, height: int) -> None:
        """The size of the picture, in a world that is no grid."""
        self._add("board", [(width, height)])

    def cell(self, at: Any, colour: Any = "wall", name: str = "") -> None:
        """Fill a whole cell. Whatever has a `name` is in the legend."""
        self._add("cell", [at], colour=colour, words=name)

    def tile(self, at: Any, colour: Any = "yellow", radius: float = 0.45, name: str = "") -> None:
        self.stamp("tile", at, radius, colour, name=name)

    def disc(self, at: Any, colour: Any = "yellow", radius: float = 0.3, name: str = "") -> None:
        self.stamp("disc", at, radius, colour, name=name)

    def stamp(
        self,
        shape: Any,
        at: Any,
        radius: float = 0.45,
        colour: Any = "yellow",
        opacity: float = 1,
        name: str = "",
    ) -> None:
        self._add("stamp", [at], shape=shape, size=radius, colour=colour, share=opacity, words=name)

    def line(self, places: Any, colour: Any = "grey", width: float = 2, name: str = "") -> None:
        """Its width is in points, so it stays the same when the board is zoomed."""
        self._add("line", places, colour=colour, size=width, words=name)

    def text(self, words: Any, at: Any, size: float = 0.35, colour: Any = None) -> None:
        """With no colour, it has one that shows on what lies under it."""
        self._add("text", [at], words=words, size=size, colour=colour)

    def bar(
        self, at: Any, share: float, colour: Any = "green", width: float = 0.9, name: str = ""
    ) -> None:
        """A gauge along the foot of a cell, which is full at a share of 1."""
        self._add("bar", [at], share=share, colour=colour, size=width, words=name)

    def badge(self, words: Any, at: Any, colour: Any = "grey") -> None:
        """A small tag, which can be read however small the cells are."""
        self._add("badge", [at], words=words, colour=colour)

    def hint(self, at: Any, words: Any) -> None:
        """What resting the mouse on a cell says."""
        self._add("hint", [at], words=words)

    def agent(self, seat: int, at: Any) -> None:
        """The viewer gives it the look of its role, as far as that may be known."""
        self._add("agent", [at], seat=seat)
        if self._marks[-1].seat >= self._seats:
            raise self._error(f"there is no seat {seat}, only 0 to {self._seats - 1}")

    def ground(self, walls: Any = ()) -> None:
        """The floor is there already. This adds walls, from rows of true and false."""
        for y, x in np.argwhere(np.atleast_2d(walls)).tolist():
            self.cell((x, y), name="wall")

    path, label = line, text  # as the built-in worlds' painter calls them

    def __getattr__(self, name: str) -> Any:
        calls = [call for call in vars(Sketch) if not call.startswith("_")]
        raise AttributeError(f"painter: {unknown('call', name, calls)}")

    def _add(self, kind: str, points: Any, words: Any = "", **looks: Any) -> None:
        given = {"kind": kind, "points": points, "words": str(words), **looks}
        try:
            self._marks.append(_MARK.validate_python(given))
        except ValidationError as error:
            key = str(error.errors()[0]["loc"][0])
            value = points[0] if key == "points" and kind != "line" else given[key]
            raise self._error(f"{_ADVICE[key]}, not {value!r}") from None

    def _error(self, problem: str) -> BadInputError:
        return BadInputError(f"{self._world}: in draw(), {problem}")


def sketched(world: Any, state: Any, name: str, seats: int) -> list[Mark]:
    sketch = Sketch(name, seats)
    world.draw(sketch, state)
    return sketch._marks


def packed(marks: Iterable[Mark]) -> str:
    return _MARKS.dump_json(tuple(marks)).decode()


@lru_cache(maxsize=16)
def unpacked(text: str) -> tuple[Mark, ...]:
    try:
        return _MARKS.validate_json(text)
    except ValidationError:
        raise BadInputError("the recording's picture cannot be read") from None
