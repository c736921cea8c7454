"""Agents that want the team to fail."""

from dataclasses import replace

import numpy as np

from adhoclab.agents.foraging.briefing import ForagingBriefing, Truth
from adhoclab.agents.foraging.estimators.bounds import Oracle, Prior
from adhoclab.agents.foraging.guesses import AMBUSHER, ROVER, STATUE, make_guesses
from adhoclab.agents.foraging.imagination import Imagined
from adhoclab.agents.foraging.options import AdversaryOptions
from adhoclab.agents.foraging.planners import Planner
from adhoclab.agents.foraging.targets import KINDS
from adhoclab.agents.foraging.walkers import Follower, Greedy, Walker
from adhoclab.sim.foraging.view import UNSEEN, ForagingView
from adhoclab.sim.frame import Role


class UctHAdversary(Planner):
    """Searches for the lowest team reward, and never learns."""

    helps = False

    def __init__(self, briefing: ForagingBriefing[AdversaryOptions]) -> None:
        rollout = AMBUSHER if briefing.options.rollout == "guided" else ROVER
        super().__init__(briefing, Prior(briefing, suspicious=False), rollout)
        self.sees_obstacles = briefing.options.imagines == "obstacles"

    def imagine(self, view: ForagingView) -> Imagined:
        world = super().imagine(view)
        if self.sees_obstacles:
            world.samples["kind"][:, self.estimator.others] = STATUE
            world.samples["lifts"] = False
        return world


class Blocker(Planner):
    """Knows everyone's type and target, and searches with rollouts that stand in their way."""

    informed = True
    helps = False
    paired = True

    def __init__(self, briefing: ForagingBriefing[AdversaryOptions], truth: Truth) -> None:
        super().__init__(briefing, Oracle(briefing, truth), AMBUSHER)
        # It foresees the next step by playing each honest seat itself, and a learner as `greedy`.
        self.doubles: list[Walker] = [
            Follower(replace(briefing, seat=seat), truth)
            if agent.policy in KINDS
            else Greedy(replace(briefing, seat=seat))
            for seat, agent in enumerate(truth.setup.seats)
            if agent.role != Role.ADVERSARY
        ]

    def start(self, view: ForagingView) -> None:
        for double in self.doubles:
            double.start(view)

    def imagine(self, view: ForagingView) -> Imagined:
        world = super().imagine(view)
        for double in self.doubles:
            action = double.act(view)
            world.foreseen[double.seat] = action if double.route else UNSEEN
        return world


class Mimic(Follower):
    """Plays a teammate of a type and parameters that it makes up, but never lifts."""

    def __init__(self, briefing: ForagingBriefing[AdversaryOptions], truth: Truth) -> None:
        super().__init__(briefing, truth)
        options = briefing.options
        kind = KINDS[options.types[self.rng.integers(len(options.types))]]
        self.me = make_guesses(kind, np.array([self.rng.uniform(*options.parameter_range, 3)]))
