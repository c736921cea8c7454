"""Boards drawn as text: a row a line and a symbol a cell, with a capital letter for each agent."""

from collections.abc import Container
from string import ascii_letters, ascii_uppercase

from adhoclab.scenarios.schema import MAX_SIDE

Point = tuple[int, int]

FLOOR = "."


class Drawing:
    """Spaces and empty lines mean nothing, so a map may be indented and spaced out."""

    def __init__(self, text: str) -> None:
        self.rows = [row for line in text.splitlines() if (row := "".join(line.split()))]
        if not self.rows:
            raise ValueError(f"the map is empty; draw a row a line, with {FLOOR!r} for floor")
        self.size = width, height = len(self.rows[0]), len(self.rows)
        if max(width, height) > MAX_SIDE:
            raise ValueError(f"the map is {width}×{height}; the limit is {MAX_SIDE}×{MAX_SIDE}")
        self.named: dict[str, Point] = {}  # where each letter is
        for y, row in enumerate(self.rows):
            if len(row) != width:
                raise ValueError(
                    f"row {y + 1} has {len(row)} cells, but row 1 has {width}; "
                    f"spaces do not count, and floor is {FLOOR!r}"
                )
            for x, symbol in enumerate(row):
                if symbol in self.named:
                    raise ValueError(f"{symbol!r} is drawn twice; a letter names one thing")
                if symbol in ascii_letters:
                    self.named[symbol] = x, y

    @property
    def agents(self) -> list[str]:
        return sorted(letter for letter in self.named if letter in ascii_uppercase)

    def find(self, symbols: Container[str]) -> dict[Point, str]:
        """The cells that hold one of these symbols, in reading order."""
        return {
            (x, y): symbol
            for y, row in enumerate(self.rows)
            for x, symbol in enumerate(row)
            if symbol in symbols
        }

    def allow_only(self, symbols: str, legend: str) -> None:
        if strays := set("".join(self.rows)) - set(FLOOR + ascii_uppercase + symbols):
            (x, y), symbol = next(iter(self.find(strays).items()))
            raise ValueError(f"row {y + 1}, cell {x + 1} is {symbol!r}; use {legend}")

    def __str__(self) -> str:
        return "".join(f"{' '.join(row)}\n" for row in self.rows)
