"""The ids that lbforaging registers. Its repository goes to nine foods, and its release to four."""

from collections.abc import Iterable, Iterator
from itertools import product

from gymnasium.envs.registration import EnvSpec, registry

SIDES = range(5, 20)
PLAYERS = range(2, 10)
FOODS = range(1, 10)


def flat_ids() -> Iterator[str]:
    for side in SIDES:
        yield from _ids("Foraging", side)
        yield from _ids("Foraging-2s", side)


def grid_ids() -> Iterator[str]:
    for side in SIDES:
        yield from _ids("Foraging-grid", side)
        for sight in range(1, side):
            yield from _ids(f"Foraging-grid-{sight}s", side)


def register_ids(ids: Iterable[str], prefix: str) -> None:
    """`gymnasium.register` searches the whole registry for each id, which would take seconds."""
    for name in ids:
        registry[prefix + name] = EnvSpec(
            prefix + name,
            "adhoclab.envs.lbf:LbfEnv",
            kwargs={"name": name},
            disable_env_checker=True,  # it expects one reward, where lbforaging gives a list
        )


def _ids(start: str, side: int) -> Iterator[str]:
    for players, foods, coop in product(PLAYERS, FOODS, ("", "-coop")):
        yield f"{start}-{side}x{side}-{players}p-{foods}f{coop}-v3"
