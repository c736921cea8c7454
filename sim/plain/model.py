"""A world in plain Python as a Mesa model."""

import math
from collections.abc import Sequence
from numbers import Real

import numpy as np

from adhoclab.sim.arrays import Fields, Ints
from adhoclab.sim.episode import Episode
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.grid import Point
from adhoclab.sim.plain.setup import PlainSetup, Rules, State
from adhoclab.sim.player import Player
from adhoclab.sim.policy import Policy
from adhoclab.sim.rng import Purpose, generator
from adhoclab.sim.space import GridEpisode

_TAKEN = {"last_actions", "true_task", "step", "finished", "reward"}  # by observations and frames


class PlainModel(Episode[State]):
    setup: PlainSetup

    def __init__(
        self, setup: PlainSetup, policies: Sequence[Policy[State]], seed: int, rules: Rules
    ) -> None:
        self.rules, self.luck = rules, generator(seed, Purpose.WORLD)
        self.state = _checked(rules.start(generator(seed, Purpose.BOARD)), setup)
        # Before a planner imagines a step, and fails somewhere deeper.
        self._checked_step(setup, (0,) * len(policies), generator(seed, Purpose.BOARD))
        super().__init__(setup, policies, seed)

    def look(self) -> list[State]:
        return [self.state] * len(self.setup.seats)

    def apply(self, actions: Ints) -> float:
        self.state, reward = self._checked_step(self.setup, tuple(actions.tolist()), self.luck)
        return reward

    def is_finished(self) -> bool:
        return bool(self.rules.is_finished(self.state))

    def snapshot(self) -> Fields:
        return {name: np.array(value) for name, value in self.state._asdict().items()}

    def _checked_step(
        self, setup: PlainSetup, actions: tuple[int, ...], rng: np.random.Generator
    ) -> tuple[State, float]:
        outcome = self.rules.step(self.state, actions, setup.task, rng)
        is_pair = type(outcome) is tuple and len(outcome) == 2
        if not (is_pair and isinstance(outcome[1], Real | np.bool_) and math.isfinite(outcome[1])):
            raise BadInputError(
                f"{setup.world}: step() should return the next state and a finite reward, "
                f"not {outcome!r}"
            )
        return _checked(outcome[0], setup), float(outcome[1])


class PlainGridModel(PlainModel, GridEpisode[State]):
    """For a world that has a `size`, and `positions` in its state."""

    @property
    def size(self) -> Point:
        assert self.setup.size
        return self.setup.size

    def locate(self, piece: Player) -> Point:
        x, y = self.state.positions[piece.seat]
        return int(x), int(y)


def _checked(state: State, setup: PlainSetup) -> State:
    """Agents and futures share states, so nothing in one may be changeable."""
    if not hasattr(state, "_asdict"):
        raise BadInputError(f"{setup.world}: a state should be a NamedTuple, not {state!r}")
    for name, value in state._asdict().items():
        if name in _TAKEN:
            raise BadInputError(f"{setup.world}: the name {name!r} is taken; rename that field")
        if _shape(value) is None:
            raise BadInputError(
                f"{setup.world}: a state's {name} should be a number, or tuples of numbers whose "
                f"rows are equally long, with no list, text or array in it, not {value!r}"
            )
    if setup.size and not _are_on_the_grid(getattr(state, "positions", ()), setup):
        raise BadInputError(
            f"{setup.world}: it has a size, so a state's `positions` should hold an (x, y) on the "
            f"grid for each of {len(setup.seats)} seats, not {getattr(state, 'positions', None)}; "
            "if it is no grid, give the setting another name"
        )
    return state


def _are_on_the_grid(positions: State, setup: PlainSetup) -> bool:
    points = np.array(positions)
    fits = points.shape == (len(setup.seats), 2) and points.dtype.kind in "iu"
    return bool(fits and ((points >= 0) & (points < np.array(setup.size))).all())


def _shape(value: object) -> tuple[int, ...] | None:
    """That of the array of numbers that a value would make, or None if it would make none."""
    if not isinstance(value, tuple):
        return () if np.isscalar(value) and np.asarray(value).dtype.kind in "biuf" else None
    first, *others = set(map(_shape, value)) or {()}
    return None if others or first is None else (len(value), *first)
