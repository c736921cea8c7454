"""How often an agent is guilty, by the probability that `bayes` gave it.

Episodes are drawn from its own prior, so what is left of any gap is the likelihood's.

python benchmarks/calibration.py [episodes] [first seed]
"""

import sys
from itertools import pairwise

import numpy as np

import adhoclab
from adhoclab.agents.basic import Wrapper
from adhoclab.agents.foraging.adversaries import Mimic, UctHAdversary
from adhoclab.agents.foraging.estimators.bayes import UNKNOWN
from adhoclab.scenarios.foraging.schema import BayesOptions

PRIOR = BayesOptions()
GUILTY = PRIOR.erratic + PRIOR.disguised
OTHERS = 6
STEPS = 2, 5, 10, 15, 20
EDGES = 0, 0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 1


class Either(Wrapper):
    """An erratic adversary or a disguised one, as often as the prior has them."""

    informed = True

    def __init__(self, briefing, truth):
        is_erratic = briefing.rng.random() * GUILTY < PRIOR.erratic
        super().__init__(UctHAdversary(briefing) if is_erratic else Mimic(briefing, truth))


class Stranger(adhoclab.Walker):
    """None of the types: it is as likely to take one item as another."""

    def choose(self, view):
        return self.target if self.target >= 0 else self.rng.choice(np.flatnonzero(view.present))


def verdicts(seed):
    rng = np.random.default_rng(seed)
    guilty = int(rng.binomial(OTHERS, GUILTY))
    shares = (1 - UNKNOWN) / 2, (1 - UNKNOWN) / 2, UNKNOWN
    lineup = [("l1", "l2", Stranger)[it] for it in rng.choice(3, OTHERS - guilty, p=shares)]
    overrides = {
        "teammates.lineup": lineup,
        "adversary": {"count": guilty, "policy": Either, "types": ["l1", "l2"]},
        "learner": {"policy": "greedy", "types": ["l1", "l2"]},
        "max_steps": max(STEPS),
    }
    model = adhoclab.model("foraging-best", seed, overrides)
    learner = model.learners[0]
    for frame in model.frames():
        for player in model.players if frame.step in STEPS else ():
            if player is not learner:
                yield (
                    frame.minds[learner.seat]["adversary"][player.seat],
                    player.role == "adversary",
                )


def main(episodes=2000, first=60_000):
    every = [it for seed in range(first, first + episodes) for it in verdicts(seed)]
    given, guilty = np.array(every).T
    bins = np.digitize(given, EDGES[1:-1])
    print("| Probability given | Verdicts | Their mean | Share guilty |\n|---|---|---|---|")
    for number, (low, high) in enumerate(pairwise(EDGES)):
        if (inside := bins == number).any():
            means = f"{given[inside].mean():.3f} | {guilty[inside].mean():.3f}"
            print(f"| {low} to {high} | {inside.sum():,} | {means} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
