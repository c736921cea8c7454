"""Imagining: from a view and samples of a belief, to futures that a planner can search or step."""

from typing import Any

import numpy as np

from adhoclab.agents.search import FREE, Search, advance, begin, rollout_action
from adhoclab.agents.types.futures import Future, PlainTeam
from adhoclab.agents.types.guesses import Guesses
from adhoclab.agents.types.models import Models
from adhoclab.sim.compiled import compiled
from adhoclab.sim.policy import Effort, legal_action, valid_action
from adhoclab.sim.rng import Stream, stream_from, uniform


class Simulator:
    """One future of the world: the real rules, and one guess at who the others are."""

    def __init__(self, future: Any, team: PlainTeam | None, models: Models, effort: Effort) -> None:
        self.future, self.team, self.models, self.effort = future, team, models, effort
        if team:
            self.future = future._replace(python=id(team))
            team.attach(self.future)

    @property
    def view(self) -> Any:
        """The world as it stands in this future. Later steps leave it unchanged."""
        return self.models.view_of(self.future.scene)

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
        action = valid_action(action, self.models.known.own_actions, self.future.seat)
        _advance(self.future, legal_action(action, self.legal_actions(), "the planner"))
        reward = self.future.reward.item()
        return int(reward) if reward.is_integer() else reward

    def is_certain(self) -> bool:
        """Whether the view is all that matters for what comes next."""
        return self.models.is_certain(self.future.samples)

    def legal_actions(self) -> list[int]:
        return list(filter(self.future.allows, range(self.models.known.own_actions)))

    def guided_action(self) -> int:
        """The action that the built-in guided rollouts would play."""
        return _rollout_action(self.future)

    def copy(self) -> "Simulator":
        """A branch with the same state and guess. Chance falls differently in each from here."""
        own = {name: getattr(self.future, name).copy() for name in _CHANGING}
        team = self.team and self.team.branch()
        return Simulator(self.future._replace(**own), team, self.models, self.effort)

    __copy__ = copy

    def __reduce__(self) -> Any:
        return Simulator, (self.future, self.team, self.models, self.effort)  # for the team's `id`

    def begin(self) -> "Simulator":
        _begin(self.future)
        return self

    def search(self, tree: Search) -> int:
        action, steps = tree.run(self.future)
        self.effort.simulated_steps += steps
        return action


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
        self.fixed = {seat: stand_in(self.models.outsider) for seat in outsiders}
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
            models.format.overwrite(samples, seat, guess)
        spare = None if lasting else self._scene
        self._scene, team = models.simulation(view, samples, self.stream, spare)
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
        return Simulator(future, team, models, self.effort)


@compiled
def _fresh_seed(stream: Stream) -> int:
    return 1 + int(uniform(stream) * 2.0**53)


@compiled
def _begin(future: Future[Any]) -> None:
    begin(future, 0)


@compiled
def _advance(future: Future[Any], action: int) -> float:
    return advance(future, action)


@compiled
def _rollout_action(future: Future[Any]) -> int:
    return rollout_action(future)
