"""`rescuer`: the learner that needs no model of anyone to help with heavy items."""

from typing import Any

from adhoclab.agents.foraging.distances import Distances, nearest_item
from adhoclab.agents.foraging.estimators.loads import heavers
from adhoclab.agents.foraging.walkers import Walker
from adhoclab.sim.foraging.rules import NO_ITEM
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.policy import Briefing, Transition


class Rescuer(Walker):
    """Goes to the nearest item that it can lift alone, or at which someone is stuck.

    It gives up on those with whom it has loaded in vain, until they move on or another joins them.
    With nothing to do it makes for the item nearest to the nearest agent.
    """

    def __init__(self, briefing: Briefing[Any]) -> None:
        super().__init__(briefing)
        self.distances, self.level = Distances(), getattr(briefing.options, "level", 1.0)
        self.stuck: dict[int, frozenset[int]] = {}  # by item: the others who loaded at it
        self.hopeless: dict[int, frozenset[int]] = {}  # likewise, where its own help was in vain

    def observe(self, transition: Transition[ForagingView]) -> None:
        self.stuck = {}
        for item, seats in heavers(transition).items():
            if others := seats - {self.seat}:
                self.stuck[item] = others
                if self.seat in seats:
                    self.hopeless[item] = others

    def choose(self, view: ForagingView) -> int:
        view = view.checked(self.briefing.seats, self.seat)
        table, here = self.distances.to_items(view), view.cells[self.seat]
        lost = {item for item, seats in self.stuck.items() if seats == self.hopeless.get(item)}
        worth = view.weights <= self.level
        worth[list(self.stuck.keys() - lost)] = True
        items = (worth & view.present).nonzero()[0].tolist()
        if not items:
            idle = {self.seat, *view.away}.union(*(self.stuck[item] for item in lost))
            seats = [seat for seat in range(len(view.cells)) if seat not in idle]
            items = [nearest_item(table, view.state, seat) for seat in seats]
        return min(items, key=lambda item: table.steps[item, here], default=NO_ITEM)
