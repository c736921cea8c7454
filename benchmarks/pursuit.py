"""The pursuit search beside pomdp-py's POUCT on RockSample, with each type of teammate."""

import random
import time
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from foraging import search_rate

from adhoclab.scenarios.pursuit import CLASSIC_TYPES

ROCK_SAMPLE = "pomdp_py.problems.rocksample.rocksample_problem"
ROCK_SAMPLE_IN_CYTHON = "pomdp_py.problems.rocksample.cythonize.rocksample_problem"


def pouct_rate(module: str) -> float:
    """Simulated steps per CPU second on RockSample(7, 8). POUCT itself is compiled either way."""
    import pomdp_py

    rocks = import_module(module)

    class Counter(pomdp_py.RewardModel):
        """POUCT asks for one reward in each simulated step."""

        def __init__(self, model: Any) -> None:
            self.model, self.steps = model, 0

        def sample(self, *transition: Any) -> Any:
            self.steps += 1
            return self.model.sample(*transition)

    def plan(counted: bool) -> tuple[int, float]:
        random.seed(0)  # both plans are the same, so the timed one need not pay for counting
        state, places = rocks.RockSampleProblem.generate_instance(7, 8)
        belief = rocks.init_particles_belief(8, 200, state, belief="uniform")
        agent = rocks.RockSampleProblem(7, 8, state, places, belief).agent
        counter = Counter(agent.reward_model)
        if counted:
            agent.set_models(reward_model=counter)
        planner = pomdp_py.POUCT(
            max_depth=100,
            discount_factor=0.95,
            num_sims=1000,
            planning_time=-1,
            rollout_policy=agent.policy_model,
        )
        started = time.process_time()
        planner.plan(agent)
        return counter.steps, time.process_time() - started

    return plan(counted=True)[0] / plan(counted=False)[1]


def rows() -> Iterator[tuple[str, str, str, str]]:
    peer, compiled_peer = pouct_rate(ROCK_SAMPLE), pouct_rate(ROCK_SAMPLE_IN_CYTHON)
    against = f"pomdp-py {peer / 1e6:.2f} M, or {compiled_peer / 1e6:.2f} M in Cython"

    def row(path: str, rate: float) -> tuple[str, str, str, str]:
        ratios = f"{rate / peer:.0f}×, or {rate / compiled_peer:.1f}×"
        return path, f"{rate / 1e6:.2f} M steps/s", against, ratios

    greedy = {"teammates.types": ["greedy"]}
    yield row("`pursuit` search, `greedy` teammates", search_rate("pursuit", greedy))
    paper = {**greedy, "learner.rollout": "random", "max_steps": 15}
    yield row("The same with random rollouts", search_rate("pursuit", paper))
    yield row("`task-pursuit` search", search_rate("task-pursuit", {}))
    for name in CLASSIC_TYPES:
        alone = {"teammates.types": [name], "learner.types": [name]}
        yield row(f"`pursuit` search, imagining only `{name}`", search_rate("pursuit", alone))
    large = {**greedy, "size": 64, "max_steps": 5}
    yield row("`pursuit` search, `greedy` teammates, 64×64", search_rate("pursuit", large))


if __name__ == "__main__":
    for cells in rows():
        print(" | ".join(cells))
