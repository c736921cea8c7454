"""Our learner, for someone else's lbforaging environment."""

from typing import Any

from adhoclab.lbf.reckoning import Reckoner
from adhoclab.scenarios.lbf import load_lbf, load_task
from adhoclab.scenarios.loading import Overrides, Source
from adhoclab.sim.lbf import LbfSetup
from adhoclab.sim.lbf.rules import DOWN, NONE, RIGHT, is_open, make_state
from adhoclab.sim.lbf.view import LbfView, apparent_actions
from adhoclab.standalone import Agent


class LbfAgent(Agent):
    """It reads lbforaging's observation. Its seat is the scenario's, whichever it has there."""

    def __init__(self, source: Source, seed: int = 0, overrides: Overrides | None = None) -> None:
        scenario, self.foods = load_task(source, overrides)  # how many an observation lists
        given = scenario.learner.model_fields_set | scenario.teammates.model_fields_set
        if not given & {"types", "lineup"}:  # nothing is known of whom it will meet
            scenario = load_lbf(scenario, {"learner.types": ["stranger"]})
        super().__init__(scenario, seed)

    def reset(self, seed: int | None = None) -> None:
        super().reset(seed)
        assert isinstance(self._setup, LbfSetup)
        self.reckoner = Reckoner(self._setup, self.seat, self.foods)

    def _draw_setup(self, seed: int) -> LbfSetup:
        setup: LbfSetup = self.scenario.draw_setup(seed)
        return setup

    def _read(self, observation: Any) -> LbfView:
        return self.reckoner.see(observation, self.action)

    def _checked_actions(self, actions: Any) -> list[int]:
        raise ValueError("in lbf it reads the actions from its observations: leave out actions=")

    def _apparent_actions(self, view: LbfView) -> list[int]:
        if self.reckoner.has_shifted:
            return super()._apparent_actions(view)
        actions: list[int] = apparent_actions(self.view, view, self.seat, self.action).tolist()
        return actions

    def _playable(self, action: int) -> int:
        """The edge may not be where it supposes, and then such a move would lose it its place."""
        view = self.view
        row, column, _ = view.players[self.seat]
        field = make_state(view.size, view.players, view.foods).field
        return action if is_open(field, row + DOWN[action], column + RIGHT[action]) else NONE


def lbf_agent(name: Source, seed: int = 0, overrides: Overrides | None = None) -> LbfAgent:
    """Our best learner, for the task with this id, in any lbforaging environment."""
    return LbfAgent(name, seed, overrides)
