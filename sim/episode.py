"""The Mesa model that every world extends: the roster, and the decide-apply-observe cycle."""

import copy
import operator
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import fmean
from typing import Any, ClassVar, Generic, Self

import mesa

from adhoclab.sim.arrays import Fields, Ints, frozen, ints
from adhoclab.sim.chance import Purpose, generator, stream_from
from adhoclab.sim.frame import Debrief, Frame, Role, Setup
from adhoclab.sim.policy import Policy, Transition, View
from adhoclab.sim.views import IN_A_MODEL


class Player(mesa.Agent):
    """A seat in the game, and the policy that fills it."""

    def __init__(self, model: "Episode[Any]", seat: int, policy: Policy[Any]) -> None:
        super().__init__(model)
        self.seat = seat
        self.role = model.setup.seats[seat].role
        self.policy = policy


class Episode(mesa.Model, ABC, Generic[View]):
    """One episode. A world sets up its state, then calls this constructor."""

    player_class: ClassVar[type[Player]] = Player

    def __init__(self, setup: Setup, policies: Sequence[Policy[View]], seed: int) -> None:
        super().__init__(rng=seed)
        self.setup = setup
        self.episode_seed = seed
        self.stream = stream_from(generator(seed, Purpose.WORLD))
        self.players = [self.player_class(self, *seated) for seated in enumerate(policies)]
        self.learners = [player for player in self.players if player.role == Role.LEARNER]
        self.elapsed = 0
        self.reward = 0.0
        self.actions = frozen(ints([]))
        self._chosen: dict[int, int] = {}
        self.views = self.look()  # [seat]
        for player, view in zip(self.players, self.views, strict=True):
            player.policy.start(view)
        self._take_stock()
        self.datacollector = mesa.DataCollector(
            {name: partial(_metric, name) for name in self.metrics}
        )
        self.datacollector.collect(self)

    @abstractmethod
    def look(self) -> Sequence[View]:
        """What each seat sees now. Later steps must leave these views unchanged."""

    @abstractmethod
    def apply(self, actions: Ints) -> float:
        """Play one joint action by the rules, and return the team's reward."""

    @abstractmethod
    def is_finished(self) -> bool:
        """Whether the task is done, as opposed to the steps running out."""

    @abstractmethod
    def snapshot(self) -> Fields:
        """The state as a frame holds it."""

    @abstractmethod
    def measure(self) -> dict[str, float]:
        """The world's own metrics now, with the same keys at every step."""

    @abstractmethod
    def debrief(self) -> Debrief: ...

    def action_count(self, seat: int) -> int:
        return len(self.setup.action_names)

    def witness(self, seat: int, transition: Transition[View]) -> Transition[View]:
        """What a seat is told of a step. A world that hides actions or reward does it here."""
        return transition

    def choose(self, seat: int, action: int) -> None:
        """Take a seat's next action out of its policy's hands. The policy still observes."""
        if seat not in range(len(self.players)):
            raise ValueError(f"there is no seat {seat!r}, only 0 to {len(self.players) - 1}")
        self._chosen[seat] = self._checked(seat, action)

    def step(self) -> None:
        if not self.running:
            raise RuntimeError(f"the episode ended at step {self.elapsed}")
        before = self.views
        self.actions = frozen(ints([self._decide(player) for player in self.players]))
        reward = self.apply(self.actions)
        self.elapsed += 1
        self.reward += reward
        self.views = self.look()
        transition = Transition(before[0], self.actions, self.views[0], reward)
        for player, old, new in zip(self.players, before, self.views, strict=True):
            if old is not transition.before or new is not transition.after:  # most seats share
                transition = Transition(old, self.actions, new, reward)
            player.policy.observe(self.witness(player.seat, transition))
        self._take_stock()
        self.datacollector.collect(self)

    def run_model(self) -> None:
        while self.running:
            self.step()

    def frame(self) -> Frame:
        minds = tuple(player.policy.mind() for player in self.players)
        actions = tuple(self.actions.tolist())
        return Frame(self.elapsed, actions, self.finished, self.snapshot(), minds, self.metrics)

    def frames(self) -> Iterator[Frame]:
        """The present frame, then one for each step played to the end."""
        yield self.frame()
        while self.running:
            self.step()
            yield self.frame()

    def result(self) -> dict[str, Any]:
        efforts = [player.policy.briefing.effort for player in self.players]
        return {
            "seed": self.episode_seed,
            "steps": self.elapsed,
            "finished": self.finished,
            **self.metrics,
            "simulated_steps": sum(effort.simulated_steps for effort in efforts),
            "planning_seconds": sum(effort.seconds for effort in efforts),
        }

    def register_agent(self, agent: mesa.Agent) -> None:
        super().register_agent(agent)
        # Mesa 3.3 numbers agents in a global table, which would keep every model alive.
        if getattr(mesa.Agent, "_ids", {}).pop(self, None):
            agent.unique_id = len(self.agents)

    def __deepcopy__(self, memo: dict[Any, Any]) -> Self:
        twin: Self = object.__new__(type(self))
        memo[id(self)] = twin
        memo[IN_A_MODEL] = True  # so that views stay read-only
        twin.__setstate__(copy.deepcopy(self.__getstate__(), memo))
        memo.pop(IN_A_MODEL, None)
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return dict(vars(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, actions=frozen(state["actions"]))

    def _decide(self, player: Player) -> int:
        if player.seat in self._chosen:
            return self._chosen.pop(player.seat)
        return self._checked(player.seat, player.policy.act(self.views[player.seat]))

    def _checked(self, seat: int, action: int) -> int:
        # Compiled rules do not check their indices.
        action, count = operator.index(action), self.action_count(seat)
        if not 0 <= action < count:
            raise ValueError(f"seat {seat} played {action}; actions are 0 to {count - 1}")
        return action

    def _take_stock(self) -> None:
        self.finished = self.is_finished()
        self.running = not self.finished and self.elapsed < self.setup.max_steps
        self.metrics = {"reward": self.reward, **self.measure()}


def averaged(scores: Sequence[dict[str, float]]) -> dict[str, float]:
    """Each measure's mean over the learners."""
    if len(scores) <= 1:
        return scores[0] if scores else {}
    return {name: fmean(each[name] for each in scores) for name in scores[0]}


def _metric(name: str, model: Episode[Any]) -> float:
    return model.metrics[name]
