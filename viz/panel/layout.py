"""Sharing the room: the board takes what it can, and cards fill what is left, in order of worth."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pygame import FRect

from adhoclab.viz.drawing.camera import LARGEST_CELL
from adhoclab.viz.drawing.canvas import cut

GAP = 8
WIDEST_COLUMN = 624
LEAST_BELOW = 187  # under a board, room for the verdict and its log
NARROWEST_COLUMN, LOWEST_COLUMN = 200, 100


class Card(NamedTuple):
    draw: Callable[[FRect], object]
    least: float  # height, without which it is left out
    wanted: float
    most: float
    width: float = WIDEST_COLUMN  # the least, if it is to share a row


def split(
    area: FRect, size: tuple[int, int], below: Callable[[float], float], share: float
) -> tuple[FRect, list[FRect]]:
    """The board's place, and the columns that are left for cards.

    They get `share` of the width or of the height, whichever leaves the board larger. `below` is
    the room that a board of some width needs under it.
    """

    def board(width: float, height: float) -> FRect:
        cell = min(width / size[0], height / size[1], LARGEST_CELL)
        cell = min(cell, (height - below(cell * size[0])) / size[1])
        return FRect(area.topleft, (cell * size[0], cell * size[1]))

    panel = min(max(share * area.w, 320), WIDEST_COLUMN)
    beside = board(area.w - panel - 2 * GAP, area.h)
    above = board(area.w, area.h - max(0.8 * share * area.h, LEAST_BELOW))
    if 0.7 * NARROWEST_COLUMN < area.w - above.w - 2 * GAP < NARROWEST_COLUMN:  # make room for one
        above = board(area.w - NARROWEST_COLUMN - 2 * GAP - 1, area.h)
    stage = max(beside, above, key=lambda box: box.w)
    left, top = stage.right + 2 * GAP, stage.bottom + below(stage.w) + GAP
    right = FRect(left, area.y, area.right - left, area.h)
    under = FRect(area.x, top, area.w, area.bottom - top)
    if stage is beside:
        under.w = stage.w
    else:
        right.h = top - GAP - area.y
    rooms = [right, under] if stage is beside or right.w >= 2 * NARROWEST_COLUMN else [under, right]
    rooms = [room for room in rooms if room.w >= NARROWEST_COLUMN and room.h >= LOWEST_COLUMN]
    if stage is above and right not in rooms:
        stage.centerx = area.centerx
    columns = (cut(room, *[1] * (1 + (room.w > 1.5 * WIDEST_COLUMN)), gap=GAP) for room in rooms)
    return stage, [column for each in columns for column in each]


@dataclass
class _Row:
    height: float
    cards: list[Card] = field(default_factory=list)

    @property
    def most(self) -> float:
        return max(self.height, *(card.most for card in self.cards))


def arranged(cards: Sequence[Card], columns: Sequence[FRect]) -> Iterator[tuple[Card, FRect]]:
    """Each card in the first column with room for it. Those that fit nowhere are left out."""
    stacks: list[list[_Row]] = [[] for _ in columns]
    for card in cards:
        for needed in (card.wanted, card.least):
            places = zip(columns, stacks, strict=True)
            if any(_added(card, needed, column, rows) for column, rows in places):
                break
    for column, rows in zip(columns, stacks, strict=True):
        spare, y = _room(column, rows) + GAP, column.y
        for number, row in enumerate(sorted(rows, key=lambda row: row.most - row.height)):
            growth = min(row.most - row.height, spare / (len(rows) - number))
            row.height, spare = row.height + growth, spare - growth
        for row in rows:
            line = FRect(column.x, y, column.w, row.height)
            boxes = cut(line, *(card.width for card in row.cards), gap=GAP)
            yield from zip(row.cards, boxes, strict=True)
            y += row.height + GAP


def _added(card: Card, needed: float, column: FRect, rows: list[_Row]) -> bool:
    room = _room(column, rows)
    if rows and sum(each.width + GAP for each in rows[-1].cards) + card.width <= column.w:
        row, room = rows[-1], room + GAP + rows[-1].height
    else:
        row = _Row(0)
    if needed > room:
        return False
    if not row.cards:
        rows.append(row)
    row.cards.append(card)
    row.height = max(row.height, min(card.wanted, room))
    return True


def _room(column: FRect, rows: list[_Row]) -> float:
    """For one more row."""
    return column.h - sum(row.height + GAP for row in rows)
