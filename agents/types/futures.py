"""Futures for the search: a world's real rules, and one guess at every other agent.

They are compiled, and call back for any rules or types that are in plain Python.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import numpy as np

from adhoclab.agents.search import FREE, fingerprint, is_over
from adhoclab.agents.types.compiled import (
    Families,
    Scene,
    draw_action,
    features,
    is_legal,
    random_action,
    reset,
    scatter,
    step,
)
from adhoclab.agents.types.copies import clone
from adhoclab.agents.types.guesses import Guesses
from adhoclab.sim.arrays import Floats, Ints, frozen, ints
from adhoclab.sim.compiled import call_back, inlined, natural, operation
from adhoclab.sim.policy import Policy, Transition
from adhoclab.sim.rng import uniform

if TYPE_CHECKING:
    from adhoclab.agents.types.models import Models

_PRIME = 1_000_003


@operation
def suppose(self: Scene, sample: int) -> None:
    """In a world that hides its state, take up the one that goes with a sample of the belief."""


@operation
def misinform(self: Scene, sample: int) -> None:
    """Give the planner's rollout policy the hidden values of a sample, or with FREE the truth."""


@operation
def aim(self: Scene, macro_action: int) -> None:
    """From the next `reset`, have the rollout policy head for a target first, or with FREE not."""


AnyScene = TypeVar("AnyScene", bound=Scene)


class Future(NamedTuple, Generic[AnyScene]):
    scene: AnyScene
    types: Families
    samples: Guesses  # [draw, seat]; the planner's own says how it plays beyond the tree
    seat: int  # the planner's
    scale: float  # what the team's reward is worth to the planner
    noise: float
    actions: Ints  # [seat]
    foreseen: Ints  # [seat]: its action in the first step, if that is known, or FREE
    draw: Ints  # [1]: which sample this future has
    elapsed: Ints  # [1]: steps since the present
    reward: Floats  # [1]: the team's, in the last step
    common_seed: int  # 0 unless futures are paired
    python: int | None  # the `id` of the PlainTeam

    def begin(self, draw: int) -> None:
        for seat in range(len(self.actions)):
            self.scene.team[seat] = self.samples[draw % len(self.samples), seat]
        self.draw[0], self.elapsed[0] = draw, 0
        suppose(self.scene, draw % len(self.samples))
        reset(self.scene)
        _share_luck(self)

    def advance(self, action: int) -> float:
        scene, actions = self.scene, self.actions
        call_back(self.python)
        for seat in range(len(actions)):
            if seat == self.seat:
                actions[seat] = action
            else:
                actions[seat] = draw_action(self.types, scene, seat, natural(actions[seat]))
        if self.noise > 0 or self.elapsed[0] == 0:
            _overrule(self)
        self.reward[0] = step(scene, actions)
        self.elapsed[0] += 1
        _share_luck(self)
        return float(self.reward[0] * self.scale)

    def is_over(self) -> bool:
        return is_over(self.scene)

    def allows(self, action: int) -> bool:
        return is_legal(self.scene, self.seat, action)

    def rollout_action(self) -> int:
        return draw_action(self.types, self.scene, self.seat, 0)

    def fingerprint(self) -> int:
        return fingerprint(self.scene)

    def features(self, seat: int) -> int:
        return features(self.scene, seat)

    def scatter(self) -> None:
        scatter(self.scene)


@inlined
def mislead(future: Future[Any], draw: int) -> None:
    misinform(future.scene, FREE if draw == FREE else draw % len(future.samples))


@inlined
def observation(future: Future[Any], sees_actions: bool, sees_reward: bool) -> int:
    """A hash of what the planner would observe of the last step."""
    key = fingerprint(future.scene)
    for seat in range(len(future.actions) if sees_actions else 0):
        key = key * _PRIME + future.actions[seat]
    return key * _PRIME + (int(future.reward[0] * _PRIME) if sees_reward else 0)


@inlined
def _overrule(future: Future[Any]) -> None:
    """Put noise, and what is foreseen of the first step, in place of what the types intend."""
    scene = future.scene
    for seat in range(len(future.actions)):
        if future.elapsed[0] == 0 and future.foreseen[seat] != FREE:
            future.actions[seat] = future.foreseen[seat]
        elif future.noise > 0 and seat != future.seat and uniform(scene.stream) < future.noise:
            future.actions[seat] = random_action(scene, seat)


@inlined
def _share_luck(future: Future[Any]) -> None:
    """Common random numbers: futures of one draw meet the same luck at each step."""
    if future.common_seed:
        future.scene.stream[0] = future.common_seed + (future.draw[0] << 32) + future.elapsed[0]


class PlainTeam:
    """The agents of one future whose types are in plain Python."""

    macro_actions: Sequence[Any] = ()  # the planner's targets at present

    def __init__(self, models: "Models", samples: Guesses) -> None:
        self.models, self.samples = models, samples
        self.policies: list[Policy[Any]] = []
        self.view: Any = None  # the last that they acted in
        self.restarts = False  # whether a future is a new episode
        self._points = np.zeros(samples.shape, int)
        for seat in models.others:
            for kind in models.plain:
                rows = samples["kind"][:, seat] == kind
                self._points[rows, seat] = models.plain_types.nearest(
                    seat, kind, samples[rows, seat]
                )

    def attach(self, future: Future[Any]) -> None:
        """This future calls it at each step."""
        self.future = future

    def begin(self, draw: int) -> None:
        draw, models = draw % len(self.samples), self.models
        guesses = zip(self.samples["kind"][draw].tolist(), self._points[draw].tolist(), strict=True)
        self.view, self.policies = (
            None,
            [
                models.plain_types.copies(seat, kind, point).draw()
                for seat, (kind, point) in enumerate(guesses)
                if kind in models.plain
            ],
        )

    def act(self, view: Any, actions: Any, reward: float) -> None:
        """Show them the last step, which played `actions`, and write their next ones there."""
        if self.view is not None:
            watchers = [each for each in self.policies if type(each).observe is not Policy.observe]
            step = watchers and Transition(self.view, frozen(ints(actions)), view, reward)
            for policy in watchers:
                policy.observe(step)  # type: ignore[arg-type]
        elif self.restarts:
            for policy in self.policies:
                policy.start(view)
        self.view = view
        for policy in self.policies:
            self.decide(policy, view, actions)

    def decide(self, policy: Policy[Any], view: Any, actions: Any) -> None:
        actions[policy.seat] = policy.checked_act(view)

    def __call__(self) -> None:
        future = self.future
        if future.elapsed.item() == 0:
            self.begin(future.draw.item())
        if self.policies:
            self.act(self.models.view_of(future.scene), future.actions, future.reward.item())

    def branch(self) -> "PlainTeam":
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), policies=[clone(policy) for policy in self.policies])
        return twin
