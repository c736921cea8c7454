"""The Mesa model that every world extends: the roster, and the decide-apply-observe cycle."""

import copy
import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from numbers import Real
from typing import Any, ClassVar, Generic, Self

import mesa
import numpy as np

from adhoclab.sim import metrics
from adhoclab.sim.arrays import Fields, Ints, frozen, ints
from adhoclab.sim.chance import Purpose, generator, stream_from
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.frame import Debrief, Frame, Role, Setup
from adhoclab.sim.policy import Policy, Transition, View
from adhoclab.sim.views import IN_A_MODEL

Reporter = Callable[["Episode[Any]"], float]

# Fields that some episodes lack, or that are added to a result later.
_RESERVED = (
    *metrics.ERRORS,
    *("adversary_search_seconds", "combination", "settings", "step", "types", "variant", "version"),
)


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
        self._scorers = [(learner, metrics.BeliefMetrics(setup)) for learner in self.learners]
        self._reporters: dict[str, Reporter] = {}
        self.views = self.look()  # [seat]
        for player, view in zip(self.players, self.views, strict=True):
            player.policy.start(view)
        self._start_collecting()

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

    def measure(self) -> dict[str, float]:
        """The world's own metrics now, with the same keys at every step."""
        return {}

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

    def add_metrics(self, reporters: Mapping[str, Reporter]) -> None:
        """Measure more, at every step from 0. Each reporter is called with this model."""
        if self.elapsed:
            raise RuntimeError("metrics can be added only before the first step")
        if not reporters:
            return
        taken = {*_RESERVED, *self.result(), *self.snapshot()}
        for name in taken.intersection(reporters):
            raise BadInputError(f"the metric {name!r} has the name of another field; rename it")
        self._reporters.update(reporters)
        self._start_collecting()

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
        learners, adversaries = map(self.setup.seats_of, (Role.LEARNER, Role.ADVERSARY))
        result = {
            "seed": self.episode_seed,
            "steps": self.elapsed,
            "finished": self.finished,
            **self.metrics,
            "simulated_steps": sum(effort.simulated_steps for effort in efforts),
            "planning_seconds": sum(effort.seconds for effort in efforts),
            "learner_search_seconds": math.fsum(efforts[seat].seconds for seat in learners),
            "estimator_seconds": sum(effort.estimating for effort in efforts),
        }
        if adversaries:
            result["adversary_search_seconds"] = sum(efforts[seat].seconds for seat in adversaries)
        return result

    def debrief(self) -> Debrief:
        """What the first learner believes, beside the truth."""
        if not self.learners:
            return Debrief("The team had no learner.", [])
        learner = self.learners[0]
        return metrics.debrief(self.setup, learner.seat, learner.policy.mind())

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
        errors = [scorer.errors(learner.policy.mind()) for learner, scorer in self._scorers]
        self.metrics = {"reward": self.reward, **metrics.averaged(errors), **self.measure()}
        for name, reporter in self._reporters.items():
            self.metrics[name] = _number(name, reporter(self))

    def _start_collecting(self) -> None:
        self._take_stock()
        reporters = {name: partial(_metric, name) for name in self.metrics}
        self.datacollector = mesa.DataCollector(reporters)
        self.datacollector.collect(self)


def _metric(name: str, model: Episode[Any]) -> float:
    return model.metrics.get(name, math.nan)  # a learner may have given up a belief


def _number(name: str, value: Any) -> float:
    if not (isinstance(value, Real | np.bool_) and math.isfinite(value)):
        raise BadInputError(f"the metric {name!r} should give a finite number, not {value!r}")
    return float(value)
