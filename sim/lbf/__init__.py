"""The standard benchmark, by the rules of lbforaging: an episode before its first step."""

import math
from dataclasses import dataclass

from adhoclab.sim.frame import Seat, Setup, fit_on

ACTION_NAMES = ("none", "north", "south", "west", "east", "load")
TOP_LEVEL = 2  # of a player that is drawn
LIFTERS = 3  # a food that is drawn weighs at most the levels of this many, the weakest
SPACING = 3  # the least Manhattan distance between foods
MAX_LEVEL = 1000
MAX_FOOD_CELLS = 2_000_000  # foods × cells, which the tables of distances grow with


@dataclass(frozen=True)
class LbfSeat(Seat):
    position: tuple[int, int]  # x and y, so column and row
    level: int
    quantiles: tuple[float, ...]  # hidden: they fix those habits that its type leaves open


@dataclass(frozen=True)
class Item:
    position: tuple[int, int]
    level: int


@dataclass(frozen=True)
class LbfSetup(Setup):
    world = "lbf"
    artist = "adhoclab.viz.worlds.lbf:LbfArtist"
    action_names = ACTION_NAMES
    sees_actions = False

    seats: tuple[LbfSeat, ...]
    size: tuple[int, int]
    items: tuple[Item, ...]  # the foods, in reading order
    sight: int  # how many cells each way

    def is_possible(self) -> bool:
        points = [seat.position for seat in self.seats] + [item.position for item in self.items]
        return fit_on(self.size, points)

    @property
    def is_foggy(self) -> bool:
        return self.sight < max(self.size) - 1


def room_for_foods(size: tuple[int, int]) -> int:
    """Off the border, one cell in five can hold a food."""
    width, height = size
    return math.ceil(max(width - 2, 0) * max(height - 2, 0) / 5)


def check_room(size: tuple[int, int], players: int, foods: int) -> None:
    width, height = size
    room = room_for_foods(size)
    if foods > room:
        raise ValueError(f"foods is {foods}, but a {width}×{height} board has room for {room}")
    if players + foods > width * height:
        raise ValueError(f"{players} players and {foods} foods do not fit on {width}×{height}")
