"""Joint steps per CPU second of `vector_env`, beside Jumanji's LevelBasedForaging.

Both sides are given uniform actions, pay for their observations and resets, and get the better of
the batch sizes. The sides take turns, so that a busy spell falls on all of them.
"""

import time
from collections.abc import Callable, Iterator
from itertools import cycle
from typing import Any

import numpy as np
from foraging import LARGE

import adhoclab

SIZES = ((8, 2, 2), (15, 4, 5), (20, 7, 20))  # side, players, foods
BATCHES = (64, 256, 1024)
LIMIT = 50  # steps in an episode of lbf
ROUNDS, SECONDS = 3, 0.3
RANDOM = {"adversary.policy": "random"}
SCRIPTED = {
    "lbf, 12×12": ("lbf", {}),
    "pursuit, 10×10": ("pursuit", {}),
    "pursuit, 50×50": ("pursuit", {"size": 50}),
    "foraging, 20×20, 7 agents, 20 items": ("foraging", RANDOM),
    "the same, cut short at 60 steps": ("foraging", RANDOM | {"max_steps": 60}),
    "foraging, 64×64, 50 agents, 200 items": ("foraging", RANDOM | LARGE),
}

Play = Callable[[], int]  # plays for a moment, and says how many steps that was


def ours(scenario: str, batch: int, *arguments: Any) -> Play:
    env = adhoclab.vector_env(scenario, batch, *arguments)
    env.reset(seed=9000)
    env.action_space.seed(0)
    actions = cycle([env.action_space.sample() for _ in range(LIMIT + 3)])

    def play() -> int:
        for _ in range(LIMIT):
            env.step(next(actions))
        return LIMIT * batch

    return play


def jumanji(side: int, players: int, foods: int, batch: int) -> Play:
    """At its best: a whole episode in one compiled scan, after one reset of every board.

    Its own wrapper for resets is slower. Observations are returned, or the compiler drops them.
    """
    import jax
    from jumanji.environments import LevelBasedForaging
    from jumanji.environments.routing.lbf.generator import RandomGenerator

    generator = RandomGenerator(grid_size=side, fov=side, num_agents=players, num_food=foods)
    env, key = LevelBasedForaging(generator, time_limit=LIMIT), jax.random.PRNGKey(0)

    def episode(keys: Any, actions: Any) -> Any:
        return jax.lax.scan(jax.vmap(env.step), jax.vmap(env.reset)(keys)[0], actions)

    inputs = jax.random.split(key, batch), jax.random.randint(key, (LIMIT, batch, players), 0, 6)
    compiled = jax.jit(episode).lower(*inputs).compile()

    def play() -> int:
        jax.block_until_ready(compiled(*inputs))
        return LIMIT * batch

    return play


def rates(plays: list[Play]) -> np.ndarray:
    steps, seconds = np.zeros((2, len(plays)))
    for play in plays:
        play()  # compiles
    for _ in range(ROUNDS):
        for side, play in enumerate(plays):
            started = time.process_time()
            while time.process_time() - started < SECONDS:
                steps[side] += play()
            seconds[side] += time.process_time() - started
    return steps / seconds


def best(by_batch: np.ndarray) -> str:
    return f"{by_batch.max() / 1e6:.2f} M steps/s, batch {BATCHES[by_batch.argmax()]}"


def rows() -> Iterator[tuple[str, str, str, str]]:
    for side, players, foods in SIZES:
        name = f"Foraging-{side}x{side}-{players}p-{foods}f-v3"
        plays = [ours(name, batch) for batch in BATCHES]
        plays += [jumanji(side, players, foods, batch) for batch in BATCHES]
        own, peer = rates(plays).reshape(2, -1)
        title = f"`vector_env`, lbf, {side}×{side}, {players} players, {foods} foods"
        yield title, best(own), f"Jumanji: {best(peer)}", f"{own.max() / peer.max():.1f}×"
    for title, (scenario, overrides) in SCRIPTED.items():
        own = rates([ours(scenario, batch, overrides, ["learner"]) for batch in BATCHES])
        yield f"`vector_env`, {title}, teammates inside", best(own), "", ""


if __name__ == "__main__":
    for row in rows():
        print(*row, sep=" | ", flush=True)
