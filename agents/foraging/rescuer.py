"""`rescuer`: the learner that needs no model of anyone to help with heavy items."""

from typing import Any

from adhoclab.agents.foraging.distances import Distances, nearest_item
from adhoclab.agents.foraging.estimators.failed_loads import Attempts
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
        self.attempts = Attempts(self.seat)

    def observe(self, transition: Transition[ForagingView]) -> None:
        self.attempts.observe(transition)

    def choose(self, view: ForagingView) -> int:
        view = view.checked(self.briefing.seats, self.seat)
        table, here = self.distances.to_items(view), view.cells[self.seat]
        stuck, hopeless = self.attempts.loaders, self.attempts.hopeless()
        worth = view.weights <= self.level
        worth[list(stuck.keys() - hopeless)] = True
        items = (worth & view.present).nonzero()[0].tolist()
        if not items:
            idle = {self.seat, *view.away}.union(*(stuck[item] for item in hopeless))
            seats = [seat for seat in range(len(view.cells)) if seat not in idle]
            items = [nearest_item(table, view.state, seat) for seat in seats]
        return min(items, key=lambda item: table.steps[item, here], default=NO_ITEM)
