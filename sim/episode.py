"""The Mesa model that every world extends: the decide-apply-observe cycle."""

import copy
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any, Self

from adhoclab.sim.arrays import Fields, Ints, frozen, frozen_ints
from adhoclab.sim.debrief import debrief
from adhoclab.sim.frame import SEATS, Debrief, Frame, Role, Setup
from adhoclab.sim.mesa_compat import in_batch_run
from adhoclab.sim.player import fixed
from adhoclab.sim.policy import NO_ACTION, Observer, Policy, Transition, View, valid_action
from adhoclab.sim.rng import Purpose, generator, stream_from
from adhoclab.sim.roster import Roster
from adhoclab.sim.scorecard import Reporter, Scorecard, collector
from adhoclab.sim.views import IN_A_MODEL

Reseating = Callable[["Episode[Any]"], None]  # reseats whoever comes, goes or changes after a step


class EpisodeOverError(RuntimeError):
    """A step or an edit came after the end."""


class Episode(Roster[View], ABC):
    """One episode. A world sets up its state, then calls this constructor.

    It must give `look`, `apply`, `is_finished` and `snapshot`. The rest have defaults.
    """

    __slots__ = (
        *("actions", "elapsed", "finished", "metrics", "reward", "turnover", "views"),
        *("_action_counts", "_chosen", "_opening", "_playing", "_scorecard", "_seats"),
    )

    def __init__(self, setup: Setup, policies: Sequence[Policy[View]], seed: int) -> None:
        super().__init__(setup, policies, seed)
        self.episode_seed = seed
        self.stream = stream_from(generator(seed, Purpose.WORLD))
        self.elapsed = 0
        self.reward = 0.0
        self.actions = frozen_ints([])
        self.metrics: dict[str, float] = {}
        self.turnover: Reseating | None = None
        self._opening, self._seats = setup, range(len(policies))
        self._chosen: dict[int, int] = {}  # by seat: the next actions, as far as they are known
        self._playing = False
        self._action_counts = [setup.action_count(seat) for seat in self._seats]
        self._scorecard = Scorecard()
        self.views = self.look()  # [seat]
        for policy, view in zip(policies, self.views, strict=True):
            policy.start(view)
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

    def legal_actions(self, seat: int) -> Sequence[int]:
        return range(self._action_counts[seat])

    def witness(self, seat: int, transition: Transition[View]) -> Transition[View]:
        """What a seat is told of a step. A world that hides actions or reward does it here."""
        return transition

    def choose(self, seat: int, action: int) -> None:
        """Take a seat's next action out of its policy's hands. The policy still observes."""
        if seat not in self._seats:
            raise ValueError(f"there is no seat {seat!r}, only 0 to {len(self.players) - 1}")
        if self.setup.seats[seat].role == Role.ABSENT:
            raise ValueError(f"seat {seat} is empty")
        self._chosen[seat] = self._checked(seat, action)

    def decide(self, seat: int) -> None:
        """A player's step: ask its policy for its next action, unless that has been chosen."""
        if not self._playing:
            self._check_running()
            if seat in self._chosen:
                raise RuntimeError(f"seat {seat} has its next action; model.step() plays it")
        if seat not in self._chosen:
            self._chosen[seat] = self._checked(seat, self._policies[seat].act(self.views[seat]))

    @contextmanager
    def editing(self) -> Iterator[None]:
        """Change the world between steps. Views, metrics and the end of the episode follow."""
        self._check_running()
        yield
        self.views = self.look()
        self._take_stock()
        if not self.running:
            self._collect()  # so that the last row is the final state

    def hand_over(self, seat: int, policy: Policy[View]) -> None:
        """Start a seat's new policy, whose class is the truth that beliefs are now held against."""
        policy.start(self.views[seat])
        self._policies[seat] = policy
        if all(effort is not policy.briefing.effort for _, effort in self._efforts):
            self._efforts.append((self.setup.seats[seat].role, policy.briefing.effort))
        name = f"{type(policy).__module__}:{type(policy).__qualname__}"
        self.setup = self.setup.reseated(seat, replace(self.setup.seats[seat], policy=name))

    def dismiss(self, seat: int) -> None:
        with self.editing():
            super().dismiss(seat)
            self._chosen.pop(seat, None)

    def add_metrics(self, reporters: Mapping[str, Reporter]) -> None:
        """Measure more, at every step from 0. Each reporter is called with this model."""
        if self.elapsed:
            raise RuntimeError("metrics can be added only before the first step")
        if reporters:
            self._scorecard.add(self, reporters)
            self._start_collecting()

    def step(self) -> None:
        """Users' own agents step, then the players do, and the rules play their joint action."""
        self._check_running()
        if len(self.agents) != self._present:
            raise RuntimeError("model.agents was changed in place; call an agent's remove()")
        if self._visitors:
            for agent in self._visitors.copy():
                if agent in self._visitors and not self.finished:
                    agent.step()
            if self.finished:  # by an edit of theirs
                return
        self._playing = True
        try:
            self._player_set.do("step")
            self._play([self._chosen.pop(seat, NO_ACTION) for seat in self._seats])
        finally:
            self._playing = False

    def run_model(self) -> None:
        while self.running:
            self.step()

    def run_for(self, duration: float) -> None:
        """As Mesa's, but it stops at the end of the episode, and Mesa 3.3 has it too."""
        advance = getattr(super(), "run_for", None)
        with suppress(EpisodeOverError):  # a scheduled event may end it between steps
            while self.running and duration > 0:
                if advance:
                    advance(min(duration, 1))
                elif duration >= 1:
                    self.step()
                duration -= 1

    def run_until(self, end_time: float) -> None:
        self.run_for(end_time - getattr(self, "time", self.elapsed))

    @fixed
    def max_steps(self) -> int:
        return self.setup.max_steps

    def frame(self) -> Frame:
        minds, state = tuple(policy.mind() for policy in self._policies), self.snapshot()
        if self.setup.is_open or self.setup is not self._opening:
            state = {**state, SEATS: self.setup.seats_text}
        actions = tuple(self.actions.tolist())
        return Frame(self.elapsed, actions, self.finished, state, minds, self.metrics)

    def frames(self) -> Iterator[Frame]:
        """The present frame, then one for each step played to the end."""
        yield self.frame()
        while self.running:
            self.step()
            yield self.frame()

    def result(self) -> dict[str, Any]:
        efforts, searched = [effort for _, effort in self._efforts], defaultdict[Role, float](float)
        for role, effort in self._efforts:
            searched[role] += effort.seconds
        result = {
            "seed": self.episode_seed,
            "steps": self.elapsed,
            "finished": self.finished,
            "types": ", ".join(s.policy for s in self.setup.seats if s.role == Role.TEAMMATE),
            **self.metrics,
            "simulated_steps": sum(effort.simulated_steps for effort in efforts),
            "planning_seconds": sum(effort.seconds for effort in efforts),
            "learner_search_seconds": searched[Role.LEARNER],
            "estimator_seconds": sum(effort.estimating for effort in efforts),
        }
        if self.setup.is_open or self.setup.seats_of(Role.ADVERSARY):
            result["adversary_search_seconds"] = searched[Role.ADVERSARY]
        return result

    def debrief(self) -> Debrief:
        """What the first learner believes, beside the truth."""
        if not self.learners:
            return Debrief("The team had no learner.", [])
        learner = self.learners[0]
        return debrief(self.setup, learner.seat, learner.policy.mind())

    def _repr_png_(self) -> Any:
        """A notebook shows the board. The name is resolved late, as the worlds do not draw."""
        return resolve_name("adhoclab.viz.monitor:png_of")(self.setup, self.frame())

    def __deepcopy__(self, memo: dict[Any, Any]) -> Self:
        twin: Self = object.__new__(type(self))
        memo[id(self)] = twin
        memo[IN_A_MODEL] = True  # so that views stay read-only
        twin.__setstate__(copy.deepcopy(self.__getstate__(), memo))
        memo.pop(IN_A_MODEL, None)
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), **{name: getattr(self, name) for name in _SLOTS}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name in _SLOTS:
            setattr(self, name, state.pop(name))
        self.__dict__.update(state)
        self.actions = frozen(self.actions)

    def _play(self, actions: list[int]) -> None:
        before, self.actions = self.views, frozen_ints(actions)
        played = self.actions
        if NO_ACTION in actions:
            played = frozen_ints([self.idle_action if it == NO_ACTION else it for it in actions])
        reward = self.apply(played)
        self.elapsed += 1
        self.reward += reward
        if self.turnover and not self.is_finished():
            self.turnover(self)
        self.views = self.look()
        self._tell(before, reward)
        self._welcome()
        self._take_stock()
        self._collect()

    def _tell(self, before: Sequence[View], reward: float) -> None:
        """Most policies ignore a step, and most of the rest can share one account of it."""
        transition = None
        for seat, policy in enumerate(self._policies):
            if getattr(observe := policy.observe, "__func__", None) is not Observer.observe:
                old, new = before[seat], self.views[seat]
                if not transition or old is not transition.before or new is not transition.after:
                    transition = Transition(old, self.actions, new, reward)
                observe(self.witness(seat, transition))

    def _welcome(self) -> None:
        while self._newcomers:
            seat, policy = self._newcomers.popitem()
            policy.start(self.views[seat])
            self._policies[seat] = policy

    def _check_running(self) -> None:
        if self._playing:
            raise RuntimeError("the model cannot be stepped or changed in the middle of a step")
        if self.finished or not self.running or self.elapsed >= self.setup.max_steps:
            self.steps = self.elapsed  # Mesa counts a step before it is taken
            raise EpisodeOverError(f"the episode ended at step {self.elapsed}")

    def _checked(self, seat: int, action: int) -> int:
        return valid_action(action, self._action_counts[seat], seat)

    def _take_stock(self) -> None:
        self.finished = self.is_finished()
        if self.finished or self.elapsed >= self.setup.max_steps:
            self.running = False
        self._scorecard.read(self)

    def _start_collecting(self) -> None:
        self._take_stock()
        self.datacollector = collector(self)
        self._collect()

    def _collect(self) -> None:
        self.datacollector.collect(self)
        if not self.running and in_batch_run():
            self.steps = self.elapsed + 1  # Mesa 3.3's takes row `steps - 1` for the last


_SLOTS = (*Roster.__slots__, *Episode.__slots__)
