"""What foraging adds to scripted scenarios: walls, items and agents' parameters."""

from collections.abc import Iterator, Mapping
from string import ascii_lowercase, digits
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from adhoclab.scenarios.drawing import Drawing, Point
from adhoclab.scenarios.scripted import Expectation, ItemLetter, Placed, Traits
from adhoclab.sim.foraging.setup import ACTION_NAMES
from adhoclab.sim.settings import AnyCase, Share

if TYPE_CHECKING:
    from adhoclab.sim.frame import Frame

WALL = "#"
ITEMS = ascii_lowercase + digits
_ACTIONS = {name: number for number, name in enumerate(ACTION_NAMES)}
_ACTIONS["stay"] = _ACTIONS["load"]
TRAITS = "type", "level", "radius", "angle"


class ForagerTraits(Traits):
    actions: ClassVar[Mapping[str, int]] = _ACTIONS

    level: Share | None = None
    """What a teammate can lift. Left out, it is drawn from `teammates.parameter_range`."""
    radius: Share | None = None
    """How far a teammate sees, as a share of the board's diagonal. Left out, it is drawn."""
    angle: Share | None = None
    """The width of a teammate's view cone, as a share of a full turn. Left out, it is drawn."""
    facing: Annotated[Literal["north", "south", "east", "west"], AnyCase] | None = None
    """The way that it faces at first. Left out, it is drawn."""


class PlacedForager(ForagerTraits, Placed):
    teammates_only = TRAITS


class ForagingExpectation(Expectation):
    collected: tuple[ItemLetter, ...] = ()
    """Items that are gone, by letter."""
    remaining: tuple[ItemLetter, ...] = ()
    """Items that are still on the board."""

    def letters(self) -> list[str]:
        return [*super().letters(), *self.collected, *self.remaining]

    def misses(self, frame: "Frame", setup: Any, scenario: Any) -> Iterator[str]:
        yield from super().misses(frame, setup, scenario)
        places = [item.position for item in setup.items]
        for letters, wanted in ((self.collected, False), (self.remaining, True)):
            for letter in letters:
                if frame.state["present"][places.index(scenario.drawing.named[letter])] != wanted:
                    yield f"item {letter} is {'collected' if wanted else 'still on the board'}"


def require_reachable(drawing: Drawing, lifters: list[Point] | None) -> None:
    """Refuse a map with an item that no lifter can walk to. Items do not block: they go.

    `lifters` is None where agents or items will be placed at random, so anywhere on the floor.
    """
    import networkx as nx

    floor = nx.grid_2d_graph(*drawing.size)
    floor.remove_nodes_from(drawing.find(WALL))
    rooms = list(nx.connected_components(floor))
    if lifters is None:
        if len(rooms) > 1:
            raise ValueError(
                f"map: walls cut the floor into {len(rooms)} parts, so {list(min(rooms[1]))} is "
                f"unreachable from {list(min(rooms[0]))}; join them, or draw both agents and items"
            )
        return
    reached = set().union(*(room for room in rooms if not room.isdisjoint(lifters)))
    items = drawing.find(ITEMS)
    if stranded := [point for point in items if point not in reached]:
        raise ValueError(
            f"map: {len(stranded)} of {len(items)} items are unreachable for every teammate and "
            f"learner, first {items[stranded[0]]!r} at {list(stranded[0])}"
        )
