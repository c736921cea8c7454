"""The general planner: it grows a tree, then races the best actions. See docs/planner.md."""

from typing import Any, ClassVar

import numpy as np

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.planners.histories import ROOT, Plan, make_histories, simulate
from adhoclab.agents.planners.uct import MAX_SAMPLES
from adhoclab.agents.search import FREE, SLICE
from adhoclab.agents.types.futures import Future, aim, mislead
from adhoclab.agents.types.simulator import Imagination, Simulator
from adhoclab.sim.arrays import Fields, Floats, ints
from adhoclab.sim.policy import Policy

_HEATS = 6  # in which the race is run, with the losers of each left out of the next
_SURE = 2.5  # standard errors behind the leader, at which an action is out of the race
_EVIDENCE = 1.5  # standard errors ahead, at which an action replaces the rollout policy's
_LEAST_ROUNDS = 8  # from which a standard error is trusted to put an action out
_MOST_NODES = 50_000


class Planner(Policy[Any]):
    """Its budget is `iterations` × `depth` simulated steps, however long a simulation is."""

    default_estimator: ClassVar[str | None] = "bayes"

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        self.estimator, self.models, options = briefing.estimator, briefing.models, briefing.options
        self.budget = options.iterations * options.depth
        self.has_guide = options.rollout == "guided" and self.models.has_guide
        guide = self.models.guided if options.rollout == "guided" else None
        self.imagination = Imagination(briefing, guide, paired=True)
        nodes = min(self.budget, _MOST_NODES) + 1
        self.tree = make_histories(nodes, briefing.actions, options.depth, self.rng)
        self.statistics: Fields = {}
        self.target: Any = None  # that of the last macro-action, if the last choice was one

    def act(self, view: Any) -> int:
        legal, models, options = self.briefing.legal, self.models, self.briefing.options
        if len(legal) == 1:
            self.statistics = {}
            return legal[0]
        with self.briefing.effort.timed():
            samples = self.estimator.sample(min(self.budget, MAX_SAMPLES))
            simulator = self.imagination.of(view, samples)
            is_markov = simulator.is_certain()
            self.plan = Plan(
                depth=min(options.depth, models.steps_left),
                discount=float(options.discount),
                has_guide=self.has_guide,
                sees_actions=models.sees_actions and not is_markov,
                sees_reward=models.sees_reward and not is_markov,
                is_markov=is_markov,
            )
            self.tree.size[0] = self.draws = 0
            self._play(simulator.future, [FREE], self.budget // 2)
            return self._choose(simulator)

    def mind(self) -> Fields:
        return self.statistics

    def _choose(self, simulator: Simulator) -> int:
        """Race the legal actions and the macro-actions. One of them is the incumbent."""
        legal, count = self.briefing.legal, self.briefing.actions
        is_guided = self.briefing.options.rollout == "guided"
        targets = list(simulator.team.macro_actions) if simulator.team and is_guided else []
        incumbent = max(legal, key=self.tree.votes[ROOT].item) if self.has_guide else FREE
        if self.target in targets:  # or else it would waver between targets that are as good
            incumbent = count + targets.index(self.target)
        winner = self._race(
            simulator.future, [*legal, *range(count, count + len(targets))], incumbent
        )
        self.target = targets[winner - count] if winner >= count else None
        if winner < count:
            return winner
        aim(simulator.future.scene, winner - count)
        mislead(simulator.future, FREE)
        action = simulator.begin().guided_action()
        return action if action in legal else legal[0]

    def _race(self, future: Future[Any], runners: list[int], incumbent: int) -> int:
        """Successive elimination on common random numbers, with the tree's policy below each.

        These returns are free of the luck that the tree's own values are inflated by.
        """
        returns, starters, count = np.zeros((0, len(runners))), len(runners), self.briefing.actions
        values = np.zeros(max(*runners, count) + 1)
        for heat in range(_HEATS):
            returns = np.vstack([returns, self._play(future, runners, self.budget // 2 // _HEATS)])
            values[runners] = means = returns.mean(axis=0)
            behind = _standard_scores(returns[:, [means.argmax()]] - returns)
            is_out = (behind > _SURE) & (len(returns) >= _LEAST_ROUNDS)
            # Successive halving, so that two are left for the last heat.
            room = max(round(starters ** (1 - (heat + 1) / _HEATS)), 2)
            is_out |= (means < np.sort(means)[-min(room, len(means))]) & np.not_equal(
                runners, incumbent
            )
            runners, returns = np.compress(~is_out, runners).tolist(), returns[:, ~is_out]
            if len(runners) == 1:
                break
        self.statistics = {"visits": self.tree.visits[ROOT].copy(), "values": values[:count]}
        means = returns.mean(axis=0)
        best = int(self.rng.choice(np.flatnonzero(means == means.max())))
        if incumbent in runners:
            lead = _standard_scores(returns[:, [best]] - returns)[runners.index(incumbent)]
            return runners[best] if lead > _EVIDENCE else incumbent
        return runners[best]

    def _play(self, future: Future[Any], openings: list[int], steps: int) -> Floats:
        """[round, opening]: the returns. It is played in slices, so that Ctrl-C is heard."""
        slices: list[Floats] = []
        while steps > 0 or not slices:
            share = min(steps, SLICE)
            out = np.empty((share // len(openings) + 1, len(openings)))
            given = ints(openings), self.draws, share, out
            rounds, played = simulate(future, self.tree, self.plan, *given)
            self.draws += rounds
            self.briefing.effort.simulated_steps += played
            steps -= played
            slices.append(out[:rounds])
        return np.vstack(slices)


def _standard_scores(differences: Floats) -> Floats:
    """[column]: its mean in standard errors. One round says nothing, and rounding is no lead."""
    if len(differences) < 2:
        return np.zeros(differences.shape[1])
    errors = differences.std(axis=0, ddof=1) / np.sqrt(len(differences))
    scores: Floats = differences.mean(axis=0) / (errors + 1e-10)
    return scores
