"""Imagining: from a view and samples of a belief, to futures that a planner can search or step."""

from copy import copy
from typing import Any

import numpy as np

from adhoclab.agents.search import FREE, Search, advance, begin, grow, rollout_action
from adhoclab.agents.types.futures import Future, PlainFuture, PlainTeam
from adhoclab.agents.types.guesses import Guesses, write_in
from adhoclab.agents.types.models import Models
from adhoclab.sim.compiled import Function, compiled, uncompiled
from adhoclab.sim.policy import Effort, valid_action
from adhoclab.sim.rng import Stream, stream_from, uniform


class Simulator:
    """One future of the world: the real rules, and one guess at who the others are."""

    def __init__(self, future: Any, team: PlainTeam | None, models: Models, effort: Effort) -> None:
        self.future, self.team, self.models, self.effort = future, team, models, effort
        self.is_compiled = isinstance(future, Future)
        if team and self.is_compiled:
            team.future = self.future = future._replace(python=id(team))

    @property
    def view(self) -> Any:
        """The world as it stands in this future. Later steps leave it unchanged."""
        return self.models.view_of(self.future.scene) if self.is_compiled else self.future.state

    @property
    def finished(self) -> bool:
        return bool(self.future.is_over())

    def step(self, action: int) -> float:
        """Play the planner's action beside the others' own, and return the team's reward."""
        if self.finished:
            raise RuntimeError("this future has finished")
        self.effort.simulated_steps += 1
        return self.imagine(action)

    def imagine(self, action: int) -> float:
        """`step`, uncounted, and also where the guess says that the episode is over."""
        action = valid_action(action, self.models.known.own_actions, self.models.known.seat)
        self.run(_advance)(self.future, action)
        reward = float(self.future.reward[0] if self.is_compiled else self.future.reward)
        return int(reward) if reward.is_integer() else reward

    def guided_action(self) -> int:
        """The action that the built-in guided rollouts would play."""
        return self.run(_rollout_action)(self.future)

    def copy(self) -> "Simulator":
        """A branch with the same state and guess. Chance falls differently in each from here."""
        future, team = self.future, self.team and self.team.branch()
        if self.is_compiled:
            own = {name: getattr(future, name).copy() for name in _CHANGING}
            future = future._replace(**own)
        else:
            future = copy(future)
            future.team, future.actions = team, future.actions.copy()
        return Simulator(future, team, self.models, self.effort)

    __copy__ = copy

    def __reduce__(self) -> Any:
        return Simulator, (self.future, self.team, self.models, self.effort)  # for the team's `id`

    def begin(self) -> "Simulator":
        self.run(_begin)(self.future)
        return self

    def search(self, tree: Search) -> int:
        action, steps = tree.run(self.future, self.run(grow))
        self.effort.simulated_steps += steps
        return action

    def run(self, function: Function) -> Function:
        """A `compiled` function of futures, in the form that suits this one."""
        return function if self.is_compiled else uncompiled(function)


_CHANGING = ("scene", "actions", "elapsed", "reward")


class Imagination:
    """Makes one planner's simulators. Beyond its tree it plays as kind `guide`, or at random."""

    def __init__(
        self, briefing: Any, guide: int | None, *, helps: bool = True, paired: bool = False
    ) -> None:
        self.models: Models = briefing.models
        self.rng, self.effort = briefing.rng, briefing.effort
        self.is_guided, self.helps, self.paired = guide is not None, helps, paired
        self.stream = stream_from(self.rng)
        self._scene: Any = None
        known, stand_in = self.models.known, self.models.format.stand_in
        outsiders = set(range(known.seats)).difference(self.models.others)
        self.fixed = {seat: stand_in(self.models.random) for seat in outsiders}
        self.nobody = stand_in(self.models.kind_of(self.models.idler), honest=False)
        kind = self.models.random if guide is None else guide
        self.fixed[known.seat] = self.models.own_guess(kind, honest=helps)

    def of(self, view: Any, samples: Guesses, *, lasting: bool = False) -> Simulator:
        """Unless it is `lasting`, the next one takes over its arrays."""
        models, known = self.models, self.models.known
        models.check(samples, view, 2)
        if not len(samples) or samples.shape[1] != known.seats:
            raise ValueError(
                f"samples should be shaped (count, {known.seats}), not {samples.shape}"
            )
        empty = dict.fromkeys(models.empty_seats(view), self.nobody)
        for seat, guess in (empty | self.fixed).items():
            write_in(samples, seat, guess)
        if known.rules:
            plain = PlainFuture(PlainTeam(models, samples), view, self.rng, self.is_guided)
            return Simulator(plain, plain.team, models, self.effort)
        self._scene = models.scene(view, self.stream, None if lasting else self._scene)
        future = Future(
            scene=self._scene,
            types=models.families,
            samples=samples,
            seat=known.seat,
            scale=models.scale(view) * (1 if self.helps else -1),
            noise=float(known.noise),
            actions=np.zeros(known.seats, np.int32),
            foreseen=np.full(known.seats, FREE, np.int32),
            draw=np.zeros(1, np.int32),
            elapsed=np.zeros(1, np.int32),
            reward=np.zeros(1),
            common_seed=_fresh_seed(self.stream) if self.paired else 0,
            python=None,
        )
        team = (models.team_class or PlainTeam)(models, samples) if models.plain else None
        return Simulator(future, team, models, self.effort)


@compiled
def _fresh_seed(stream: Stream) -> int:
    return 1 + int(uniform(stream) * 2.0**53)


@compiled
def _begin(future: Future) -> None:
    begin(future, 0)


@compiled
def _advance(future: Future, action: int) -> float:
    return advance(future, action)


@compiled
def _rollout_action(future: Future) -> int:
    return rollout_action(future)
