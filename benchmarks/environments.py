"""Steps per CPU second through the environments, beside lbforaging's on a board of the same size.

Both sides are given uniform actions, and pay for their observations and their resets.
"""

import time
from collections.abc import Callable, Iterator

import numpy as np
from lbforaging.foraging import ForagingEnv

import adhoclab

SIZES = ((20, 7, 20), (64, 50, 200))  # side, agents, items
ROUNDS = 3  # the sides take turns, so that a busy spell falls on all of them
SECONDS = 0.8  # of each turn
MAX_STEPS = 1000

Step = Callable[[], None]


def single(overrides: dict[str, object], rng: np.random.Generator) -> Step:
    env = adhoclab.gym_env("foraging", overrides)
    env.reset(seed=0)

    def step() -> None:
        _, _, terminated, truncated, _ = env.step(int(rng.random() * 5))
        if terminated or truncated:
            env.reset()

    return step


def parallel(overrides: dict[str, object], rng: np.random.Generator) -> Step:
    env = adhoclab.parallel_env("foraging", overrides)
    env.reset(seed=0)

    def step() -> None:
        actions = (rng.random(len(env.agents)) * 5).astype(int).tolist()
        env.step(dict(zip(env.agents, actions, strict=True)))
        if not env.agents:
            env.reset()

    return step


def peer(side: int, agents: int, items: int, rng: np.random.Generator) -> Step:
    env = ForagingEnv(
        players=agents,
        min_player_level=1,
        max_player_level=3,
        min_food_level=1,
        max_food_level=None,
        field_size=(side, side),
        max_num_food=items,
        sight=side,
        max_episode_steps=MAX_STEPS,
        force_coop=False,
    )
    env.reset(seed=0)

    def step() -> None:
        _, _, terminated, truncated, _ = env.step((rng.random(agents) * 6).astype(int).tolist())
        if terminated or truncated:
            env.reset()

    return step


def rates(steps: list[Step]) -> list[float]:
    counts, seconds = np.zeros(len(steps)), np.zeros(len(steps))
    for step in steps:
        for _ in range(20):  # compiles
            step()
    for _ in range(ROUNDS):
        for side, step in enumerate(steps):
            started = time.process_time()
            while time.process_time() - started < SECONDS:
                for _ in range(20):
                    step()
                counts[side] += 20
            seconds[side] += time.process_time() - started
    return list(counts / seconds)


def rows() -> Iterator[tuple[str, str, str, str]]:
    rng = np.random.default_rng(0)
    for side, agents, items in SIZES:
        overrides = {
            "size": [side, side],
            "items": items,
            "max_steps": MAX_STEPS,
            "teammates.count": agents - 2,
            "adversary.policy": "random",
        }
        doors = {
            "`gym_env`": single(overrides, rng),
            "`gym_env` with `uct-h`": single(overrides | {"adversary.policy": "uct-h"}, rng),
            "`parallel_env`": parallel(overrides, rng),
        }
        *ours, theirs = rates([*doors.values(), peer(side, agents, items, rng)])
        for door, rate in zip(doors, ours, strict=True):
            yield (
                f"{door}, {side}×{side}, {agents} agents, {items} items",
                f"{rate:,.0f} steps/s",
                f"lbforaging: {theirs:,.0f} steps/s",
                f"{rate / theirs:.1f}×",
            )


if __name__ == "__main__":
    for row in rows():
        print(*row, sep=" | ")
