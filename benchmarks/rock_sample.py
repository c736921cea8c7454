"""RockSample(7, 8) as a user's compiled world: the default learner beside pomdp-py's POMCP.

The problem is from Smith and Simmons, "Heuristic Search Value Iteration for POMDPs". Both play the
same rocks, by pomdp-py's rules, with random rollouts. The return is discounted by 0.95.
"""

import argparse
import contextlib
import io
import math
import random
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

import adhoclab
from adhoclab.sim.compiled import cpu_seconds

SIDE, START, DISCOUNT, STEPS = 7, (0, 3), 0.95, 100
ROCKS = ((2, 0), (0, 1), (3, 1), (6, 3), (2, 4), (3, 4), (5, 5), (1, 6))
MOVES = ((0, -1), (0, 1), (1, 0), (-1, 0))
NORTH, SOUTH, EAST, WEST, SAMPLE, CHECK = range(6)
NO_READING = -1


class State(NamedTuple):
    x: int
    y: int
    reading: int  # the sensor's last, which is right more often from near by
    good: int  # a bit for each rock


class Seen(NamedTuple):
    x: int
    y: int
    reading: int


class RockSample(adhoclab.CompiledWorld):
    actions = ("north", "south", "east", "west", "sample", *(f"check {n}" for n in range(8)))
    teammate_types = {}
    teammate_count = 0

    def start(self, rng):
        return State(START[0], START[1], NO_READING, int(rng.integers(1 << len(ROCKS))))

    def observe(self, state, seat):
        return Seen(state.x, state.y, state.reading)

    def step(self, state, actions, task, rng):
        (x, y, _, good), action = state, actions[0]
        if action < SAMPLE:
            x, y = max(x + MOVES[action][0], 0), min(max(y + MOVES[action][1], 0), SIDE - 1)
            return State(x, y, NO_READING, good), 10.0 * (x == SIDE)
        if action == SAMPLE:
            for rock, place in enumerate(ROCKS):
                if place == (x, y):
                    reward = 10.0 if good >> rock & 1 else -10.0
                    return State(x, y, NO_READING, good & ~(1 << rock)), reward
            return State(x, y, NO_READING, good), 0.0
        rock = action - CHECK
        distance = math.hypot(ROCKS[rock][0] - x, ROCKS[rock][1] - y)
        is_wrong = rng.random() > (1 + 2 ** (-distance / 20)) / 2
        return State(x, y, (good >> rock & 1) ^ int(is_wrong), good), 0.0

    def is_finished(self, state):
        return state.x == SIDE


def episode(seed: int, learner: dict) -> Any:
    settings = {"max_steps": STEPS, "learner": {"discount": DISCOUNT, **learner}}
    return adhoclab.model({"world": RockSample, **settings}, seed)


def ours(seed: int, **learner: object) -> float:
    model, total = episode(seed, learner), 0.0
    while model.running:
        before = model.reward
        model.step()
        total += DISCOUNT ** (model.elapsed - 1) * (model.reward - before)
    return total


def pomcp(seed: int, simulations: int, exploration: float) -> float:
    """With its Cython problem, which is its fastest, and the depth of its own example."""
    import pomdp_py
    from pomdp_py.problems.rocksample.cythonize import rocksample_problem as rocks

    def state_of(good: int) -> object:
        kinds = tuple("good" if good >> rock & 1 else "bad" for rock in range(len(ROCKS)))
        return rocks.RSState(START, kinds, False)

    class EveryAction(pomdp_py.RolloutPolicy):
        """The Cython problem's own policy offers only the moves, and so never samples a rock."""

        actions = [rocks.MoveNorth, rocks.MoveSouth, rocks.MoveEast, rocks.MoveWest]
        actions += [rocks.SampleAction(), *map(rocks.CheckAction, range(len(ROCKS)))]

        def get_all_actions(self, state=None, history=None):
            return self.actions

        def rollout(self, state, history=None):
            return random.choice(self.actions)

    random.seed(seed)
    truth = state_of(episode(seed, {"policy": "random"}).state.good)
    belief = pomdp_py.Particles([state_of(good) for good in range(1 << len(ROCKS))])
    places = {place: rock for rock, place in enumerate(ROCKS)}
    problem = rocks.RockSampleProblem(SIDE, len(ROCKS), truth, places, belief)
    agent, world, total = problem.agent, problem.env, 0.0
    agent.set_models(policy_model=EveryAction())
    planner = pomdp_py.POMCP(
        max_depth=30,
        discount_factor=DISCOUNT,
        num_sims=simulations,
        planning_time=-1,
        exploration_const=exploration,
        rollout_policy=agent.policy_model,
        num_visits_init=1,
    )
    for step in range(STEPS):
        action = planner.plan(agent)
        total += DISCOUNT**step * world.state_transition(action, execute=True)
        if world.state.terminal:
            break
        observation = world.provide_observation(agent.observation_model, action)
        agent.update_history(action, observation)
        with contextlib.redirect_stdout(io.StringIO()):
            planner.update(agent, action, observation)
    return total


def report(name: str, play: Callable[[int], float], seeds: range) -> None:
    started = cpu_seconds()
    returns = [play(seed) for seed in seeds]
    seconds = (cpu_seconds() - started) / len(seeds)
    margin = stats.t.ppf(0.995, len(seeds) - 1) * stats.sem(returns)
    print(f"{name} | {np.mean(returns):.1f} ± {margin:.1f} | {seconds:.2f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=30)
    seeds = range(7000, 7000 + parser.parse_args().episodes)
    print("Planner | Return, with its 99% interval | CPU seconds an episode")
    report("Random play", partial(ours, policy="random"), seeds)
    report("`planner`", ours, seeds)
    report("`planner`, with 20 times its budget", partial(ours, iterations=20_000), seeds)
    for simulations, exploration in ((2000, 10), (2000, 20), (10_000, 10)):
        name = f"pomdp-py's POMCP, {simulations:,} simulations, c = {exploration}"
        report(name, partial(pomcp, simulations=simulations, exploration=exploration), seeds)
    report("`planner` as an oracle", partial(ours, estimator="oracle"), seeds)
