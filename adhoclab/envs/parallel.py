"""Several seats at once, as a PettingZoo environment."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete, Space
from pettingzoo import ParallelEnv  # type: ignore[import-untyped]

from adhoclab.envs.driver import Driver, seats_in_order
from adhoclab.envs.layouts import unpacked
from adhoclab.scenarios.loading import Overrides, Source
from adhoclab.sim.arrays import Observations
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.frame import Role, Setup
from adhoclab.sim.observation import Layout

MAX_POSSIBLE_AGENTS = 100_000

Infos = dict[str, dict[str, Any]]


class TeamEnv(Driver, ParallelEnv):  # type: ignore[misc]
    """See docs/environments.md. Agents are called learner_0, teammate_0 and so on.

    PettingZoo lets no agent return, so each newcomer takes the next name of its role.
    """

    def __init__(
        self,
        scenario: Source,
        overrides: Overrides | None,
        render_mode: str | None,
        roles: Iterable[str],
        step_cost: float = 0.0,
    ) -> None:
        super().__init__(scenario, overrides, render_mode, roles, step_cost)
        self.agents: list[str] = []
        self.possible_agents: list[str] = []
        self.action_spaces: dict[str, Discrete[np.int64]] = {}
        self.observation_spaces: dict[str, Space[Observations]] = {}
        self._layout_of: dict[str, Layout] = {}
        spaces = [layout.space() for layout in self.layouts]
        for role, count in self._most_agents().items():
            places = self._places_of(role)
            for number in range(count):
                name, place = f"{role}_{number}", places[number % len(places)]
                self.possible_agents.append(name)
                self.action_spaces[name] = Discrete(self.action_counts[place])
                self.observation_spaces[name] = spaces[place]
                self._layout_of[name] = self.layouts[place]
        self.state_space = self.state_layout().space()
        self._rng: np.random.Generator | None = None  # until it is seeded, so that copies differ

    def seats_for(self, setup: Setup) -> list[int]:
        """In a team that changes, a driven agent may turn up in any seat."""
        others = [role for role in Role if role not in self.roles] if setup.is_open else []
        return seats_in_order(setup, [*self.roles, *others])

    def unpack(
        self, observation: Observations, agent: str | None = None
    ) -> dict[str, Observations]:
        """The named fields of an observation, or of a batch of them."""
        return unpacked(observation, self._layout_of, agent)

    def state(self) -> Observations:
        return self.whole_state()

    def observation_space(self, agent: str) -> Space[Observations]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[np.int64]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observations], Infos]:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        observations = self.begin(seed, self._rng or np.random.default_rng())
        self._names: dict[int, str] = {}  # of the live agents, by their place in `seats`
        self._named: Counter[Role] = Counter()
        self._update_agents()
        seen = {name: observations[place] for place, name in self._names.items()}
        return seen, {name: self.mask_info(place) for place, name in self._names.items()}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observations], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        if not self.agents:
            if self._begun and not actions:  # as some wrappers step once more
                return {}, {}, {}, {}, {}
            raise RuntimeError("no episode is running: call reset() first")
        if actions.keys() != set(self.agents):
            raise ValueError(
                f"there should be an action for each of {self.agents}, not {list(actions)}"
            )
        acting, signs = self._names, self.signs
        joint = [actions[acting[place]] if place in acting else 0 for place in range(len(signs))]
        observations, reward, terminated, truncated = self.advance(joint)
        results = self.results()
        seen, rewards, terminations, truncations, infos = {}, {}, {}, {}, {}
        for place, name in acting.items():
            has_left = not self.signs[place]
            seen[name] = observations[place]
            rewards[name] = signs[place] * (reward - self.step_cost)  # by its role as it acted
            terminations[name] = terminated or has_left
            truncations[name] = truncated and not has_left
            infos[name] = results | self.mask_info(place)
            if self.signs[place] == -signs[place]:
                infos[name]["betrays"] = True
        self._update_agents()
        # PettingZoo takes an empty `agents` for the end, so the others play on until one comes.
        while self.model.running and not self.agents:
            observations = self.advance([0] * len(signs))[0]
            self._update_agents()
        for place, name in self._names.items():
            if name not in seen:
                seen[name] = observations[place]
                rewards[name] = 0.0
                terminations[name] = truncations[name] = False
                infos[name] = self.mask_info(place)
        return seen, rewards, terminations, truncations, infos

    def _update_agents(self) -> None:
        """Drop the names of those who have left, and name those who have come."""
        names = {}
        for place, sign in enumerate(self.signs):
            if sign and self.model.running:
                names[place] = self._names.get(place) or self._next_name(self.seats[place])
        self._names = names
        self.agents = list(names.values())

    def _next_name(self, seat: int) -> str:
        role = self.model.setup.seats[seat].role
        self._named[role] += 1
        return f"{role}_{self._named[role] - 1}"

    def _places_of(self, role: Role) -> list[int]:
        """In `seats`. A role that nobody has at first is taken up in a teammate's seat."""
        roles = [self.model.setup.seats[seat].role for seat in self.seats]
        own = [place for place, it in enumerate(roles) if it == role]
        return own or [place for place, it in enumerate(roles) if it != Role.LEARNER]

    def _most_agents(self) -> dict[Role, int]:
        """For each driven role, how many names an episode can need."""
        counts = {role: len(self.model.setup.seats_of(role)) for role in self.roles}
        for (old, new), count in self.scenario.most_changes().items():
            if new in self.roles and old not in self.roles:  # a driven agent keeps its name
                counts[new] += count
        if (total := sum(counts.values())) > MAX_POSSIBLE_AGENTS:
            raise BadInputError(
                f"{total:,} agents could come and go in one episode; "
                f"the limit is {MAX_POSSIBLE_AGENTS:,}, so lower max_steps"
            )
        return counts
