"""The foraging search beside Jumanji's LevelBasedForaging, and at ten times the size."""

import time
from collections.abc import Iterator
from typing import Any

import adhoclab

SEEDS = range(9000, 9008)
LARGE = {"size": [64, 64], "items": 200, "obstacles": 100, "teammates.count": 48}


def jumanji_rate() -> tuple[float, int]:
    """Steps per CPU second with random actions, at the best batch size, and that size."""
    import jax
    from jumanji.environments import LevelBasedForaging
    from jumanji.environments.routing.lbf.generator import RandomGenerator

    generator = RandomGenerator(grid_size=20, fov=20, num_agents=7, num_food=20)
    env = LevelBasedForaging(generator, time_limit=1000)

    def play(state: Any, actions: Any) -> Any:
        # The observations are not kept, so the compiler is free to drop them.
        def step(state: Any, action: Any) -> Any:
            state, timestep = jax.vmap(env.step)(state, action)
            return state, timestep.reward

        return jax.lax.scan(step, state, actions)

    def rate(batch: int) -> float:
        key = jax.random.PRNGKey(0)
        state, _ = jax.jit(jax.vmap(env.reset))(jax.random.split(key, batch))
        actions = jax.random.randint(key, (100, batch, 7), 0, 6)
        compiled = jax.jit(play).lower(state, actions).compile()
        steps, started = 0, time.process_time()
        while time.process_time() - started < 1:
            jax.block_until_ready(compiled(state, actions))
            steps += 100 * batch
        return steps / (time.process_time() - started)

    return max((rate(batch), batch) for batch in (1, 16, 64, 256, 1024))


def search_rate(scenario: Any, overrides: dict[str, Any], seeds: range = SEEDS) -> float:
    results = [adhoclab.run(scenario, seed, overrides) for seed in seeds]
    steps = sum(result["simulated_steps"] for result in results)
    return steps / sum(result["planning_seconds"] for result in results)


def share_in_search() -> float:
    started = time.process_time()
    planning = sum(adhoclab.run("foraging", seed)["planning_seconds"] for seed in SEEDS)
    return planning / (time.process_time() - started)


def rows() -> Iterator[tuple[str, str, str, str]]:
    adhoclab.run("foraging")
    peer, batch = jumanji_rate()
    against = f"Jumanji {peer / 1e6:.2f} M (batch {batch})"
    usual, crowded = search_rate("foraging", {}), search_rate("foraging", {"items": 100})
    yield (
        "Foraging search, 20 items",
        f"{usual / 1e6:.2f} M steps/s",
        against,
        f"{usual / peer:.1f}× (10×)",
    )
    yield (
        "Foraging search, 100 items",
        f"{crowded / 1e6:.2f} M steps/s",
        "20 items",
        f"{crowded / usual:.2f}× (0.6×)",
    )
    large = search_rate("foraging", LARGE, SEEDS[:1])
    yield (
        "Search at 64×64, 50 agents, 200 items",
        f"{1e9 / large:.0f} ns a step",
        f"7 agents {1e9 / usual:.0f} ns",
        f"{usual / large:.1f}× (at most 7.1×)",
    )
    yield "The paper's setting, whole episodes", f"{share_in_search():.0%} in searches", "", "(80%)"


if __name__ == "__main__":
    for row in rows():
        print(*row, sep=" | ")
