"""Where a foraging learner's model of its teammates parts from the teammates themselves.

Prints the table of detours in docs/foraging.md, and that of pickups in docs/reproduction.md.
"""

import numpy as np
import pandas as pd
from leaderboard import mean, table

import adhoclab
from adhoclab.agents.estimators.bounds import Oracle
from adhoclab.sim.foraging.rules import ACTIONS, NO_ITEM
from adhoclab.sim.frame import Role

SEEDS = range(100)
WATCHER = {"learner.policy": "greedy", "learner.estimator": "oracle", "adversary.policy": "random"}
FOG = {"learner.radius": 0.5, "learner.angle": 0.5}


def detours(seed: int, items: int) -> np.ndarray:
    """[step, teammate]: whether its true type, parameters and target gave its action no chance."""
    model = adhoclab.model("foraging", seed, WATCHER | {"items": items})
    oracle = model.learners[0].policy.estimator
    no_slips = np.zeros(ACTIONS)
    steps = []
    while model.running:
        view, truth = model.views[oracle.seat], oracle.sample(1)
        chances = {
            seat: oracle.models.probabilities(view, seat, truth[:, seat], no_slips)[0]
            for seat in model.setup.seats_of(Role.TEAMMATE)
        }
        model.step()
        steps.append([chance[model.actions[seat]] == 0 for seat, chance in chances.items()])
    return np.array(steps)


class Foreseer(Oracle):
    """Predicts each pickup as an estimator of OEATA-A would, if it were right about the agent."""

    def start(self, view) -> None:
        self.teammates = self.truth.setup.seats_of(Role.TEAMMATE)
        self.estimators = self.guesses[self.teammates, None]
        self.hits = []  # for each pickup that it saw
        self.models.retarget(view, self.teammates, self.estimators)

    def observe(self, transition) -> None:
        lifted = transition.after.state.lifted[self.teammates]
        targets = self.estimators["target"][:, 0]
        has_lifted = lifted != NO_ITEM
        self.hits += (targets == lifted)[has_lifted].tolist()
        targets[has_lifted] = NO_ITEM
        self.models.retarget(transition.after, self.teammates, self.estimators)


def pickups(seed: int, sight: dict[str, float]) -> tuple[float, float]:
    """The share of teammates' pickups that the learner saw, and of those that it foresaw."""
    settings = WATCHER | sight | {"items": 60, "learner.estimator": "__main__:Foreseer"}
    model = adhoclab.model("foraging", seed, settings)
    learner = model.learners[0].policy
    foreseer = (learner.policy if sight else learner).estimator.estimator
    total = 0
    while model.running:
        model.step()
        total += np.count_nonzero(model.state.lifted[foreseer.teammates] != NO_ITEM)
    return len(foreseer.hits) / total, np.mean(foreseer.hits)


def percent(shares) -> str:
    return mean(100 * pd.Series(shares), 1)


def main() -> None:
    rows = []
    for items in (20, 60, 100):
        episodes = [detours(seed, items) for seed in SEEDS]
        early = percent([episode[:50].mean() for episode in episodes])
        rows.append([items, percent([episode.mean() for episode in episodes]), early])
    table("Items | Over the episode, % | In its first 50 steps, %", rows)

    rows = []
    for name, sight in {"The whole board": {}, "Fog": FOG}.items():
        seen, foreseen = zip(*(pickups(seed, sight) for seed in SEEDS), strict=True)
        rows.append([name, percent(seen), percent(foreseen)])
    table("Sight | Pickups seen, % | Of those, foreseen by the true type and parameters, %", rows)


if __name__ == "__main__":
    main()
