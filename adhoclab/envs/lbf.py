"""A drop-in for lbforaging's environment. It steps the rules alone, with no Mesa model."""

from collections.abc import Iterable
from dataclasses import replace
from enum import IntEnum
from itertools import product
from typing import Any, cast

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from adhoclab.api import checked_seed
from adhoclab.envs.driver import Rendering
from adhoclab.envs.lbf_arguments import heaviest_food, load_arguments
from adhoclab.envs.lbf_observations import bounds, grid_observations, observations
from adhoclab.scenarios.lbf import setup_of
from adhoclab.scenarios.loading import Overrides, Source
from adhoclab.sim.arrays import Ints, Observations, ints
from adhoclab.sim.errors import unknown
from adhoclab.sim.frame import Frame, Setup
from adhoclab.sim.lbf import rules
from adhoclab.sim.lbf.rules import ABSENT, ACTIONS, DOWN, LEVEL, LOAD, NONE, RIGHT, lay_what_fits
from adhoclab.sim.rng import Purpose, generator, stream_from

Joint = tuple[Observations, ...]

_NUMBERS = tuple(range(ACTIONS))


class Action(IntEnum):
    NONE = rules.NONE
    NORTH = rules.NORTH
    SOUTH = rules.SOUTH
    WEST = rules.WEST
    EAST = rules.EAST
    LOAD = rules.LOAD


class Player:
    """Its position and level are those of the rules' arrays, so setting them changes the game."""

    name = "Player"

    def __init__(self, env: "LbfEnv", seat: int) -> None:
        self._env, self._seat = env, seat
        self.score = 0.0  # its rewards so far in the episode

    @property
    def position(self) -> tuple[int, int]:
        row, column, _ = self._env.state.players[self._seat].tolist()
        return row, column

    @position.setter
    def position(self, position: tuple[int, int]) -> None:
        if not rules.is_inside(self._env.field, *position):
            raise ValueError(f"{position} is off the board")
        self._env.state.players[self._seat, :LEVEL] = position

    @property
    def level(self) -> int:
        return int(self._env.state.players[self._seat, LEVEL])

    @level.setter
    def level(self, level: int) -> None:
        if level < 1:
            raise ValueError(f"a player's level should be at least 1, not {level}")
        self._env.state.players[self._seat, LEVEL] = level

    @property
    def reward(self) -> float:
        """That of the last step."""
        return float(self._env._rewards[self._seat])


class LbfEnv(Rendering, gymnasium.Env[Joint, Any]):
    """See docs/lbf.md. Names are lbforaging's, and so are the private ones that programs read."""

    action_set = list(Action)[1:]

    def __init__(
        self,
        name: Source,
        overrides: Overrides | None = None,
        render_mode: str | None = None,
        **given: Any,
    ) -> None:
        super().__init__(render_mode)
        self.scenario, arguments = load_arguments(name, overrides, given)
        self.n_agents = arguments.players
        self.field_size = self.rows, self.cols = arguments.field_size
        self.max_num_food = arguments.max_num_food
        self.min_player_level = arguments.levels("min_player_level")
        self.max_player_level = arguments.levels("max_player_level")
        self.min_food_level = arguments.levels("min_food_level")
        self.max_food_level = arguments.max_food_level and arguments.levels("max_food_level")
        self.sight = arguments.sight
        self.force_coop = arguments.force_coop
        self.penalty = arguments.penalty
        self._max_episode_steps = arguments.max_episode_steps
        self._normalize_reward = arguments.normalize_reward
        self._grid_observation = arguments.grid_observation
        self._observe_agent_levels = arguments.observe_agent_levels
        self._has_usual_levels = arguments.has_usual_levels

        self.state = rules.blank_state(self.field_size[::-1], self.n_agents, self.max_num_food)
        self.players = [Player(self, seat) for seat in range(self.n_agents)]
        self.field = np.zeros(self.field_size, np.int32)  # the level of the food on each cell
        self._known_field = self.field.tobytes()  # as `state` has it
        self._food_spawned = 0
        self._rewards = np.zeros(self.n_agents)
        self.current_step = 0
        self.game_over = True

        self.observation_space = cast(Any, spaces.Tuple([self._box()] * self.n_agents))
        self.action_space = spaces.Tuple([spaces.Discrete(ACTIONS) for _ in range(self.n_agents)])

    def seed(self, seed: int | None = None) -> None:
        if seed is not None:
            self._np_random_seed = checked_seed(seed)
            self._np_random = generator(self._np_random_seed, Purpose.BOARD)

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Joint, dict[str, Any]]:
        self.seed(seed)
        # It keeps no generator until it is seeded, so that its copies lay different boards.
        self._lay(self._np_random or np.random.default_rng())
        self.field = np.zeros(self.field_size, np.int32)
        self._write_field()
        self._food_spawned = int(self.state.foods[:, LEVEL].sum())
        self._rewards[:] = 0
        for player in self.players:
            player.score = 0.0
        self.current_step = 0
        self.game_over = False
        self.show_start()
        return self._make_gym_obs(), {}

    def step(self, actions: Iterable[Any]) -> tuple[Joint, Any, bool, bool, dict[str, Any]]:
        """As in lbforaging, the limit on steps is `terminated`, and a step may follow the end."""
        if not self._begun:
            raise RuntimeError("no episode is running: call reset() first")
        joint = self._joint(actions)
        self._gen_valid_moves()
        collected = rules.step(self.state, joint, max(self._food_spawned, 1), self._rewards)
        if self.penalty or (collected and not self._normalize_reward):
            self._adjust_rewards(joint)
        rewards = self._rewards.tolist()
        if collected:
            self._write_field()
        if collected or self.penalty:
            for player, reward in zip(self.players, rewards, strict=True):
                player.score += reward
        self.current_step += 1
        self.game_over = self._is_cleared or self.current_step >= self._max_episode_steps
        self.show()
        return self._make_gym_obs(), rewards, self.game_over, False, {}

    def render(self, mode: str | None = None) -> NDArray[np.uint8] | None:
        """With no mode here or in `render_mode`, it opens a window, as lbforaging does."""
        mode = mode or self.render_mode or "human"
        if mode not in self.metadata["render_modes"]:
            raise unknown("render mode", mode, self.metadata["render_modes"])
        return self.draw(mode)

    def pictured(self) -> tuple[Setup, Frame]:
        self._gen_valid_moves()
        was_laid = self._opening_foods[:, LEVEL] > 0
        setup = setup_of(self.scenario, self.state._replace(foods=self._opening_foods[was_laid]))
        setup = replace(
            setup, size=self.field_size[::-1], sight=self.sight, max_steps=self._max_episode_steps
        )
        state = rules.snapshot(self.state._replace(foods=self.state.foods[was_laid]))
        metrics = {"reward": sum(player.score for player in self.players)}
        minds: tuple[Any, ...] = ({},) * self.n_agents
        return setup, Frame(self.current_step, (), self._is_cleared, state, minds, metrics)

    def get_valid_actions(self) -> list[tuple[Action, ...]]:
        """Every joint action in which each player's is valid."""
        return list(product(*self._valid_actions.values()))

    @property
    def _valid_actions(self) -> dict[Player, list[Action]]:
        return {
            player: [action for action in Action if self._is_valid_action(player, action)]
            for player in self.players
        }

    def _is_valid_action(self, player: Player, action: Any) -> bool:
        number, (row, column) = _number(action), player.position
        if number == LOAD:
            return self.adjacent_food(row, column) > 0
        ahead = row + DOWN[number], column + RIGHT[number]
        return number == NONE or (rules.is_inside(self.field, *ahead) and not self.field[ahead])

    def neighborhood(self, row: int, col: int, distance: int = 1, ignore_diag: bool = False) -> Any:
        """The square of `field` round a cell, or else the sum of its middle row and column."""
        rows, columns = (slice(max(it - distance, 0), it + distance + 1) for it in (row, col))
        if ignore_diag:
            return self.field[rows, col].sum() + self.field[row, columns].sum()
        return self.field[rows, columns]

    def adjacent_food(self, row: int, col: int) -> int:
        """The levels of the food at a cell's four sides."""
        return sum(int(self.field[side]) for side in self._sides(row, col))

    def adjacent_food_location(self, row: int, col: int) -> tuple[int, int] | None:
        return next((side for side in self._sides(row, col) if self.field[side]), None)

    def adjacent_players(self, row: int, col: int) -> list[Player]:
        sides = self._sides(row, col)
        return [player for player in self.players if player.position in sides]

    def _gen_valid_moves(self) -> bool:
        """Bring the rules' arrays up to date, if the caller has written to `field`."""
        if self.field.tobytes() != self._known_field:
            cells = np.argwhere(self.field)
            if self.field.shape != self.field_size or len(cells) > self.max_num_food:
                raise ValueError(
                    f"field should be {self.rows}×{self.cols}, with up to {self.max_num_food} foods"
                )
            foods = ints([ABSENT] * self.max_num_food)
            foods[: len(cells)] = np.column_stack((cells, self.field[self.field != 0]))
            self.state = rules.make_state(self.field_size[::-1], self.state.players, foods)
            self._opening_foods, self._monitor = foods.copy(), None
            self._write_field()
        return True

    def _make_gym_obs(self) -> Joint:
        shows_levels = self._observe_agent_levels
        if self._grid_observation:
            return tuple(
                grid_observations(self.state.players, self.field, self.sight, shows_levels)
            )
        seen = observations(self.state, self.sight)
        return tuple(seen if shows_levels else self._without_player_levels(seen))

    def test_gen_valid_moves(self) -> bool:
        return self._gen_valid_moves()

    def test_make_gym_obs(self) -> Joint:
        self._gen_valid_moves()
        return self._make_gym_obs()

    def _box(self) -> spaces.Box:
        top_player = int(self.max_player_level.max())
        top_food = heaviest_food(self.max_player_level)
        if self.max_food_level is not None:
            top_food = int(np.max(self.max_food_level))
        if self._grid_observation:
            side = 2 * self.sight + 1
            tops = [top_player if self._observe_agent_levels else 1, top_food, 1]
            return spaces.Box(0, np.full((side, side, 3), tops, np.float32).transpose(2, 0, 1))
        size = self.field_size[::-1]
        low, high = bounds(size, self.n_agents, self.max_num_food, top_player, top_food)
        if self._observe_agent_levels:
            return spaces.Box(low, high)
        return spaces.Box(self._without_player_levels(low), self._without_player_levels(high))

    def _without_player_levels(self, flat: Observations) -> Observations:
        return np.delete(flat, np.s_[3 * self.max_num_food + LEVEL :: 3], axis=-1)

    def _lay(self, rng: np.random.Generator) -> None:
        if self.scenario.drawing:
            self.state = rules.opening(self.scenario.draw_setup(0))
        else:
            count = lay_what_fits(self.state, self.force_coop, stream_from(rng))
            if not self._has_usual_levels:
                self._draw_levels(count, rng)
        self._opening_foods = self.state.foods.copy()

    def _draw_levels(self, foods: int, rng: np.random.Generator) -> None:
        """The bounds of each player and food are dealt out at random, as in lbforaging."""
        players = rng.integers(self.min_player_level, self.max_player_level, endpoint=True)
        self.state.players[:, LEVEL] = rng.permutation(players)
        most = heaviest_food(ints(players)) if self.max_food_level is None else self.max_food_level
        least = most if self.force_coop else self.min_food_level
        levels = rng.integers(least, most, self.max_num_food, endpoint=True)
        self.state.foods[:foods, LEVEL] = rng.permutation(levels)[:foods]

    def _write_field(self) -> None:
        self.field[:] = np.append(self.state.foods[:, LEVEL], 0)[self.state.field]
        self._known_field = self.field.tobytes()
        self._is_cleared = not self.field.any()

    def _joint(self, actions: Iterable[Any]) -> Ints:
        numbers = [_number(action) for action in actions]
        if len(numbers) != self.n_agents:
            raise ValueError(f"there should be {self.n_agents} actions, not {len(numbers)}")
        return np.array(numbers, np.int32)

    def _adjust_rewards(self, joint: Ints) -> None:
        """For `penalty` and `normalize_reward`, while `field` still has the foods that went."""
        for seat in np.flatnonzero(joint == LOAD):
            player = self.players[seat]
            food = self.adjacent_food(*player.position)
            if food and not self._rewards[seat]:
                self._rewards[seat] -= self.penalty
            elif not self._normalize_reward:
                self._rewards[seat] = player.level * food

    def _sides(self, row: int, column: int) -> list[tuple[int, int]]:
        sides = (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)
        return [side for side in sides if rules.is_inside(self.field, *side)]


def _number(action: Any) -> int:
    """Like lbforaging, it takes an enum's member, and all that equals one: 2.0, or an array [2]."""
    try:
        return _NUMBERS.index(getattr(action, "value", action))
    except ValueError:
        raise ValueError(f"{action!r} is no action; they are 0 to {ACTIONS - 1}") from None
