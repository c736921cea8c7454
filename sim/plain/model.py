"""A world in plain Python as a Mesa model."""

from collections.abc import Sequence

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


class PlainModel(Episode[State]):
    setup: PlainSetup

    def __init__(
        self, setup: PlainSetup, policies: Sequence[Policy[State]], seed: int, rules: Rules
    ) -> None:
        self.rules, self.luck = rules, generator(seed, Purpose.WORLD)
        self.state = _checked(rules.start(generator(seed, Purpose.BOARD)), setup)
        super().__init__(setup, policies, seed)

    def look(self) -> list[State]:
        return [self.state] * len(self.setup.seats)

    def apply(self, actions: Ints) -> float:
        joint = tuple(actions.tolist())
        state, reward = self.rules.step(self.state, joint, self.setup.task, self.luck)
        self.state = _checked(state, self.setup)
        return float(reward)

    def is_finished(self) -> bool:
        return bool(self.rules.is_finished(self.state))

    def snapshot(self) -> Fields:
        return {name: np.array(value) for name, value in self.state._asdict().items()}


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
    if not (hasattr(state, "_asdict") and _is_unchanging(state)):
        raise BadInputError(
            f"{setup.world}: a state should be a NamedTuple of numbers and tuples, with no list, "
            f"set, dict or array in it, not {state!r}"
        )
    if setup.size and not _are_on_the_grid(getattr(state, "positions", ()), setup):
        raise BadInputError(
            f"{setup.world}: it has a size, so a state's `positions` should hold an (x, y) on the "
            f"grid for each of {len(setup.seats)} seats, not {getattr(state, 'positions', None)}"
        )
    return state


def _are_on_the_grid(positions: State, setup: PlainSetup) -> bool:
    points = np.array(positions)
    fits = points.shape == (len(setup.seats), 2) and points.dtype.kind in "iu"
    return bool(fits and ((points >= 0) & (points < np.array(setup.size))).all())


def _is_unchanging(value: object) -> bool:
    return all(map(_is_unchanging, value)) if isinstance(value, tuple) else np.isscalar(value)
