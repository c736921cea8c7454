"""The standard benchmark's tasks, and our learner for someone else's environment."""

import numpy as np
from numpy.typing import ArrayLike

from adhoclab.agents.lbf.reckoning import Reckoner
from adhoclab.api import checked_seed
from adhoclab.scenarios.builder import seated
from adhoclab.scenarios.lbf.world import Lbf, load_lbf, load_task
from adhoclab.scenarios.loading import Overrides, Source
from adhoclab.sim.arrays import Fields, frozen_ints
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.frame import Role
from adhoclab.sim.lbf.rules import DOWN, LOAD, NONE, RIGHT, is_open, make_state
from adhoclab.sim.lbf.view import LbfView, apparent_actions
from adhoclab.sim.policy import NO_ACTION, Transition, Truth, valid_action


class LbfAgent:
    """A learner whose own seat is the scenario's, whichever it has outside."""

    def __init__(self, scenario: Lbf, seed: int, foods: int) -> None:
        """`foods` is how many an observation lists."""
        if not scenario.learner.count:
            raise BadInputError("the scenario has no learner to play")
        if _is_informed(scenario):
            raise BadInputError("an informed policy or estimator needs the truth of our own world")
        self.scenario, self.foods = scenario, foods
        self.reset(checked_seed(seed))

    def reset(self, seed: int | None = None) -> None:
        """Forget the episode. It plays the next as a new agent of this seed, or of a drawn one."""
        if seed is None:
            seed = int(self._seeds.integers(2**63))
        else:
            self._seeds: np.random.Generator = np.random.default_rng(checked_seed(seed))
        setup = self.scenario.draw_setup(seed)
        self.seat = setup.seats_of(Role.LEARNER)[0]
        self.policy = seated(self.scenario, Truth(setup), self.seat, seed)
        self.reckoner = Reckoner(setup, self.seat, self.foods)
        self.view: LbfView | None = None
        self.action = NONE

    def act(self, observation: ArrayLike) -> int:
        """Its action, given lbforaging's flat observation for its seat. Call it once a step."""
        view = self.reckoner.see(observation, self.action)
        if self.view is None:
            self.policy.start(view)
        else:
            actions = apparent_actions(self.view, view, self.seat, self.action)
            if self.reckoner.has_shifted:
                is_own = np.arange(len(actions)) == self.seat
                actions = frozen_ints(np.where(is_own, actions, NO_ACTION).tolist())
            self.policy.observe(Transition(self.view, actions, view, None))
        action = valid_action(self.policy.act(view), LOAD + 1, self.seat)
        # The edge may not be where it supposes, and then such a move would lose it its place.
        row, column, _ = view.players[self.seat]
        field = make_state(view.size, view.players, view.foods).field
        self.view = view
        self.action = action if is_open(field, row + DOWN[action], column + RIGHT[action]) else NONE
        return self.action

    def mind(self) -> Fields:
        return self.policy.mind()


def _is_informed(scenario: Lbf) -> bool:
    learner = scenario.learner
    name = getattr(scenario.types.get(learner.policy), "class", learner.policy)
    policy = scenario.catalogue("learner").load(name)
    name = learner.estimator or getattr(policy, "default_estimator", None) or "prior"
    estimator = scenario.catalogue("estimator").load(name)
    return any(getattr(each, "informed", False) for each in (policy, estimator))


def lbf_agent(name: Source, seed: int = 0, overrides: Overrides | None = None) -> LbfAgent:
    """Our best learner, for the task with this id, in any lbforaging environment."""
    scenario, foods = load_task(name, overrides)
    given = scenario.learner.model_fields_set | scenario.teammates.model_fields_set
    if not given & {"types", "lineup"}:  # nothing is known of whom it will meet
        scenario = load_lbf(scenario, {"learner.types": ["stranger"]})
    return LbfAgent(scenario, seed, foods)
