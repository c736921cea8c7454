"""The foraging search beside Jumanji's LevelBasedForaging, and at ten times the size."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from typing import Any

import networkx as nx
import numpy as np

import adhoclab

SEEDS = range(9000, 9008)
LARGE = {"size": [64, 64], "items": 200, "obstacles": 100, "teammates.count": 48}
BATCHES = (16, 64, 256, 1024)


def jumanji_rate() -> tuple[float, int]:
    """Steps per CPU second with random actions, at the best batch size, and that size.

    The search builds no observations. Jumanji's go unused here, so its compiler drops them too.
    """
    import jax
    from jumanji.environments import LevelBasedForaging
    from jumanji.environments.routing.lbf.generator import RandomGenerator

    generator = RandomGenerator(grid_size=20, fov=20, num_agents=7, num_food=20)
    env = LevelBasedForaging(generator, time_limit=1000)

    def step(state: Any, action: Any) -> Any:
        state, timestep = jax.vmap(env.step)(state, action)
        return state, timestep.reward

    def rate(batch: int) -> float:
        key = jax.random.PRNGKey(0)
        state, _ = jax.jit(jax.vmap(env.reset))(jax.random.split(key, batch))
        actions = jax.random.randint(key, (20, batch, 7), 0, 6)
        play = jax.jit(lambda *inputs: jax.lax.scan(step, *inputs)).lower(state, actions).compile()
        steps, started = 0, time.process_time()
        while time.process_time() - started < 0.7:
            jax.block_until_ready(play(state, actions))
            steps += 20 * batch
        return steps / (time.process_time() - started)

    return max((rate(batch), batch) for batch in BATCHES)


def rate_of(results: list[dict[str, Any]]) -> float:
    steps = sum(result["simulated_steps"] for result in results)
    return steps / sum(result["planning_seconds"] for result in results)


def search_rate(scenario: Any, overrides: dict[str, Any], seeds: Iterable[int] = SEEDS) -> float:
    adhoclab.run(scenario, overrides=overrides)  # compiles
    return rate_of([adhoclab.run(scenario, seed, overrides) for seed in seeds])


def in_own_process(overrides: dict[str, Any]) -> tuple[float, float]:
    """One episode's search rate, and its peak memory in MB."""
    command = [sys.executable, "-m", "adhoclab", "run", "foraging", "--json", "--seed=9000"]
    command += [f"--set={key}={json.dumps(value)}" for key, value in overrides.items()]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        result = json.loads(process.stdout.read())
        usage = os.wait4(process.pid, 0)[2]
    return rate_of([result]), usage.ru_maxrss / 1024


def maze() -> dict[str, Any]:
    """A 64×64 maze with no loops, whose corridors are three cells wide."""
    rooms = nx.random_spanning_tree(nx.grid_2d_graph(16, 16), seed=0)
    cells = np.full((64, 64), "#")
    for ends in rooms.edges:
        (left, top), (right, bottom) = 4 * np.min(ends, axis=0), 4 * np.max(ends, axis=0)
        cells[top : bottom + 3, left : right + 3] = "."
    return {"map": "\n".join(map("".join, cells)), "items": 200, "teammates.count": 48}


def rows() -> Iterator[tuple[str, str, str, str]]:
    # First, since a child's peak memory counts this process's, which Numba and JAX will swell.
    in_own_process({})  # compiles
    memory = in_own_process({})[1]
    tenfold = {"": in_own_process(LARGE), ", a maze": in_own_process(maze() | {"max_steps": 300})}

    adhoclab.run("foraging")
    started = time.process_time()
    results = [adhoclab.run("foraging", seed) for seed in SEEDS]
    share = sum(it["planning_seconds"] for it in results) / (time.process_time() - started)
    usual = rate_of(results)
    crowded = rate_of([adhoclab.run("foraging", seed, {"items": 100}) for seed in SEEDS[:4]])
    peer, batch = jumanji_rate()
    yield (
        "Foraging search, 20×20, 7 agents, 20 items",
        f"{usual / 1e6:.1f} M steps/s",
        f"Jumanji with no observations: {peer / 1e6:.2f} M, batch {batch}",
        f"{usual / peer:.1f}×",
    )
    ratio = f"{crowded / usual:.2f}×"
    yield "Foraging search, 100 items", f"{crowded / 1e6:.1f} M steps/s", "20 items", ratio
    for name, (rate, megabytes) in tenfold.items():
        yield (
            f"Foraging search, 64×64, 50 agents, 200 items{name}",
            f"{1e9 / rate:,.0f} ns a step; {megabytes:.0f} MB",
            f"7 agents: {1e9 / usual:.0f} ns",
            f"{usual / rate:.1f}×",
        )
    ours = f"{share:.0%} in searches; {memory:.0f} MB"
    yield "An episode of `foraging`", ours, "", ""


if __name__ == "__main__":
    for row in rows():
        print(*row, sep=" | ")
