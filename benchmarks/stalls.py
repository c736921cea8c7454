"""Why random rollouts stall, and why accusing everyone helps. For docs/reproduction.md."""

from dataclasses import replace

import numpy as np
import pandas as pd
from leaderboard import mean, table

import adhoclab
from adhoclab.agents.estimators.bounds import Oracle
from adhoclab.sim.foraging.rules import LOAD
from adhoclab.sim.policy import Truth

SEEDS = range(200)
PAPERS = {"learner.rollout": "random"}
STALL = HORIZON = 100  # steps with no pickup; steps of each future


class Accuser(adhoclab.Estimator):
    """Never learns, and takes everyone for an adversary."""

    def belief(self) -> adhoclab.Belief:
        return self.prior()._replace(adversary=1.0 * (self.seats != self.seat))


class Corrected(Oracle):
    """The learner's belief, with the truth in place of some of its fields."""

    def __init__(self, model, fields: tuple[str, ...]) -> None:
        self.own, self.fields = model.learners[0].policy.estimator, fields
        super().__init__(self.own.briefing, Truth(model.setup))

    def belief(self) -> adhoclab.Belief:
        return self.own.belief()._replace(**{it: getattr(self.current, it) for it in self.fields})

    sample = adhoclab.Estimator.sample


class Idler(adhoclab.Simulating):
    def act(self, view) -> int:
        return LOAD

    def sees_a_pickup(self, view) -> bool:
        future = self.simulator(view)
        return any(future.step(LOAD) for _ in range(HORIZON))


BELIEFS = {
    "Its own belief": lambda model: Corrected(model, ()),
    "The true types": lambda model: Corrected(model, ("types",)),
    "The true parameters": lambda model: Corrected(model, ("parameters",)),
    "The whole truth": lambda model: Corrected(model, ("adversary", "types", "parameters")),
    "That everyone is an adversary": lambda model: Accuser(model.learners[0].policy.briefing),
}


def steps_to_pickup(model, limit: int) -> int:
    reward = model.result()["reward"]
    for step in range(limit):
        model.step()
        if model.result()["reward"] > reward:
            return step
    return limit


def stalled(seed: int):
    """The paper's agent at its first stall, or None."""
    model = adhoclab.model("foraging", seed, PAPERS)
    while not model.result()["finished"]:
        if steps_to_pickup(model, STALL) == STALL:
            return model
    return None


def main() -> None:
    seeds = [seed for seed in SEEDS if stalled(seed)]
    print(f"{len(seeds)} of {len(SEEDS)} episodes stall.\n")
    rows = []
    for name, believe in BELIEFS.items():
        hopes, ended = [], []
        for model in map(stalled, seeds):
            seat, planner = model.learners[0].seat, model.learners[0].policy.policy
            planner.estimator = believe(model)
            idler = Idler(replace(planner.briefing, estimator=planner.estimator))
            hopes.append(np.mean([idler.sees_a_pickup(model.views[seat]) for _ in range(100)]))
            ended.append(steps_to_pickup(model, STALL) < STALL)
        rows.append([name, mean(pd.Series(hopes), 2), f"{sum(ended)} of {len(ended)}"])
    table("The planner is given | Futures in which teammates lift | Stalls that end", rows)

    def steps(estimator: str, rollout: str) -> str:
        settings = {"learner.estimator": estimator, "learner.rollout": rollout}
        return mean(pd.Series([adhoclab.run("foraging", it, settings)["steps"] for it in SEEDS]), 0)

    names = {"`prior`": "prior", "Accuses everyone": "__main__:Accuser", "`oracle`": "oracle"}
    rows = [[name, steps(it, "random"), steps(it, "guided")] for name, it in names.items()]
    table("Estimator | Steps with random rollouts | With guided ones", rows)


if __name__ == "__main__":
    main()
