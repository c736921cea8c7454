"""Many boards of one scenario, stepped in one call. See docs/training.md."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from adhoclab.agents.boards import Actions, Boards
from adhoclab.api import checked_seed
from adhoclab.envs.driver import Driver, Masks
from adhoclab.envs.engines import CompiledEngine, Engine, MesaEngine
from adhoclab.envs.layouts import are_alike, padded_space, unpacked
from adhoclab.envs.recipes import UncompilableError
from adhoclab.scenarios.loading import Overrides, Source
from adhoclab.sim.arrays import Bools, Floats, Observations
from adhoclab.sim.compiled import steady
from adhoclab.sim.errors import BadInputError, unknown
from adhoclab.sim.frame import Role
from adhoclab.sim.tally import make_tally, settle

MAX_BOARDS = 100_000
MAX_THREADS = 256

Info = dict[str, Any]


class SlowBoardsWarning(UserWarning):
    """A setting has each board played by a Mesa model, and not in compiled code."""


class ManyBoards:
    """What both vector environments do."""

    def __init__(self, driver: Driver, count: int, threads: int, mode: AutoresetMode) -> None:
        for name, value, most in (("count", count, MAX_BOARDS), ("threads", threads, MAX_THREADS)):
            if not (isinstance(value, int | np.integer) and 1 <= value <= most):
                raise BadInputError(
                    f"{name} should be a whole number from 1 to {most:,}, not {value!r}"
                )
        self.num_envs = int(count)
        self.metadata: dict[str, Any] = {"autoreset_mode": mode}
        self.scenario, self.agents = driver.scenario, _names(driver)
        self._layouts = dict(zip(self.agents, driver.layouts, strict=True))
        self._action_counts, self._has_masks = driver.action_counts, driver.has_masks
        self.max_steps = driver.model.setup.max_steps
        self._shape = self.num_envs, len(self.agents), max(it.width for it in driver.layouts)
        self._all, self._has_begun = np.arange(count), False
        self._np_random: np.random.Generator | None = None  # until it is used, so copies differ
        self.engine = _engine_for(driver, self.num_envs, int(threads))
        self._tally = make_tally(self.num_envs, self.engine.signs, driver.step_cost, self.max_steps)

    @property
    def is_compiled(self) -> bool:
        return isinstance(self.engine, CompiledEngine)

    def unpack(
        self, observation: Observations, agent: str | None = None
    ) -> dict[str, Observations]:
        """The named fields of a batch of observations. Where views differ, of one agent's."""
        if agent is None and not are_alike(self._layouts.values()):
            raise ValueError("the agents' views differ, so unpack one agent's, and give its name")
        return unpacked(observation, self._layouts, agent)

    def _masks(self) -> Masks:
        """[board, agent, action]"""
        masks = np.zeros((*self._shape[:2], max(self._action_counts)), np.int8)
        self.engine.mark_legal(masks)
        return masks

    def _set_spaces(self, observation: spaces.Space[Any], action: spaces.Space[Any]) -> None:
        self.single_observation_space, self.single_action_space = observation, action
        self.observation_space = batch_space(observation, self.num_envs)
        self.action_space = batch_space(action, self.num_envs)

    def _begin(self, seed: int | None, options: Info | None) -> Observations:
        if options:
            raise ValueError(f"reset() takes no options, such as {next(iter(options))!r}")
        seed = None if seed is None else checked_seed(seed)
        if seed is None and self._has_begun:
            self.engine.restart(self._all)
        else:
            if seed is not None or self._np_random is None:
                self._np_random = np.random.default_rng(seed)
            rng = self._np_random
            self.engine.seed(int(rng.integers(2**62)) if seed is None else seed, rng)
        self._tally.steps[:], self._tally.earned[:], self._has_begun = 0, 0, True
        return self._observe(self._all)

    def _play(self, boards: Boards, actions: Actions) -> tuple[Floats, Bools, Bools, Boards]:
        """The rewards, whether each board is terminated or truncated, and which those are."""
        if not self._has_begun:
            raise RuntimeError("no episode is running: call reset() first")
        tally, rewards = self._tally, np.zeros(self._shape[:2])
        finished, truncated = np.zeros(self.num_envs, bool), np.zeros(self.num_envs, bool)
        self.engine.play(boards, actions, tally.rewards, finished)
        ended = tally.ended[: steady(settle)(tally, boards, finished, truncated, rewards)].copy()
        return rewards, finished, truncated, ended

    def _restart(self, boards: Boards) -> None:
        if len(boards):
            self.engine.restart(boards)

    def _observe(self, boards: Boards) -> Observations:
        out = np.empty((len(boards), *self._shape[1:]), np.float32)
        if len(boards):
            self.engine.observe(boards, out)
        return out

    def _checked(self, given: ArrayLike, shape: tuple[int, ...]) -> Actions:
        """Compiled rules do not check their indices."""
        if (actions := np.asarray(given)).shape != shape:
            raise ValueError(f"actions should have the shape {shape}, not {actions.shape}")
        if actions.dtype.kind not in "iu":
            raise TypeError(f"actions should be whole numbers, not {actions.dtype}")
        actions = np.ascontiguousarray(actions, np.int64).reshape(self._shape[:2])
        if actions.view(np.uint64).max() >= min(counts := self._action_counts):  # or is negative
            for board, slot in np.argwhere((actions < 0) | (actions >= counts)):
                raise ValueError(
                    f"{self.agents[slot]} played {actions[board, slot]} on board {board}; "
                    f"actions are 0 to {counts[slot] - 1}"
                )
        return actions


class TeamBoards(ManyBoards):
    """Arrays are [board, agent], for the driven `agents`. A board that ends restarts at once.

    It is no VectorEnv, since Gymnasium's wrappers expect one reward for each board.
    """

    def __init__(
        self,
        scenario: Source,
        count: int,
        overrides: Overrides | None,
        roles: Iterable[str],
        threads: int,
        step_cost: float,
    ) -> None:
        driver = Driver(scenario, overrides, None, roles, step_cost)
        super().__init__(driver, count, threads, AutoresetMode.SAME_STEP)
        self._set_spaces(padded_space(driver.layouts), spaces.MultiDiscrete(driver.action_counts))

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observations, Info]:
        observations = self._begin(seed, options)
        return observations, self._mask_info()

    def step(self, actions: ArrayLike) -> tuple[Observations, Floats, Bools, Bools, Info]:
        given = self._checked(actions, self._shape[:2])
        rewards, terminated, truncated, ended = self._play(self._all, given)
        info = {
            "ended": ended,
            "final_obs": self._observe(ended),
            "steps": self._tally.final_steps[: len(ended)].copy(),
            "reward": self._tally.final_earned[: len(ended)].copy(),
        }
        self._restart(ended)
        return self._observe(self._all), rewards, terminated, truncated, info | self._mask_info()

    def close(self) -> None:
        self.engine.close()

    def _mask_info(self) -> Info:
        return {"action_mask": self._masks()} if self._has_masks else {}


class LearnerBoards(ManyBoards, VectorEnv[Any, Any, Any]):
    """The first learner's seat, by Gymnasium's vector API."""

    closed = True  # until there is an engine: Gymnasium 1.1 closes even one that was refused

    def __init__(
        self,
        num_envs: int,
        scenario: Source = "foraging",
        overrides: Overrides | None = None,
        step_cost: float = 0.0,
        threads: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        modes = AutoresetMode.NEXT_STEP.value, AutoresetMode.SAME_STEP.value
        if (mode := getattr(autoreset_mode, "value", autoreset_mode)) not in modes:
            raise unknown("autoreset mode", str(mode), modes)
        driver = Driver(scenario, overrides, None, [Role.LEARNER], step_cost, most=1)
        super().__init__(driver, num_envs, threads, AutoresetMode(mode))
        self._set_spaces(driver.layout.space(), spaces.Discrete(driver.action_counts[0]))
        self._paused = np.zeros(self.num_envs, bool)
        self.closed = False

    def close_extras(self, **_: Any) -> None:
        self.engine.close()

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observations, Info]:
        self._paused[:] = False
        observations = self._begin(seed, options)
        return observations[:, 0], self._mask_info()

    def step(self, actions: ArrayLike) -> tuple[Observations, Floats, Bools, Bools, Info]:
        given, paused = self._checked(actions, self._shape[:1]), self._paused
        self._restart(np.flatnonzero(paused))
        rewards, terminated, truncated, boards = self._play(np.flatnonzero(~paused), given)
        ended, info, tally = terminated | truncated, {}, self._tally
        if len(boards):
            steps, reward = np.zeros_like(tally.steps), np.zeros_like(tally.earned)
            steps[boards] = tally.final_steps[: len(boards)]
            reward[boards] = tally.final_earned[: len(boards)]
            info = _masked(ended, steps=steps, reward=reward)
        if self.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP:
            paused[:] = ended
        elif info:
            final = np.full(self.num_envs, None)
            for board, seen in zip(boards, self._observe(boards), strict=True):
                final[board] = seen[0]
            info = _masked(ended, final_obs=final, final_info=info)
            self._restart(boards)
        info |= self._mask_info()
        return self._observe(self._all)[:, 0], rewards[:, 0], terminated, truncated, info

    def _mask_info(self) -> Info:
        if not self._has_masks:
            return {}
        return _masked(np.ones(self.num_envs, bool), action_mask=self._masks()[:, 0])


def _engine_for(driver: Driver, count: int, threads: int) -> Engine:
    try:
        return CompiledEngine(driver, count, threads)
    except UncompilableError as error:
        reason = str(error)
    engine = MesaEngine(driver, count)
    slow = "each board is a Mesa model, which is far slower than compiled code"
    warnings.warn(f"{slow}: {reason}", SlowBoardsWarning, stacklevel=5)
    return engine


def _names(driver: Driver) -> list[str]:
    """Of the driven seats, by their roles at the opening. An empty one awaits a teammate."""
    roles = [driver.model.setup.seats[seat].role for seat in driver.seats]
    roles = [Role.TEAMMATE if role == Role.ABSENT else role for role in roles]
    return [f"{role}_{roles[:place].count(role)}" for place, role in enumerate(roles)]


def _masked(mask: Bools, **values: Any) -> Info:
    """Gymnasium's form, in which `_key` says which boards have a `key`."""
    return values | {f"_{key}": mask for key in values}
