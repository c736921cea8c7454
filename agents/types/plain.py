"""The types in plain Python that an agent of a built-in world has models of."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from adhoclab.agents.types.copies import Copies
from adhoclab.agents.types.guesses import Guess, Guesses
from adhoclab.sim.policy import Briefing, Policy, Transition, Truth

if TYPE_CHECKING:
    from adhoclab.agents.types.models import Models

_POINTS = 32  # in the space of parameters, at which an informed class in plain Python is followed
_MOST_COPIES = 256  # of one class in one seat, over all those points


class PlainTypes:
    """A particle filter for each class, seat and point of its support, made when it is needed."""

    def __init__(self, models: "Models", rng: np.random.Generator) -> None:
        self.models, self._rng = models, rng
        self.history: list[Transition[Any]] = []
        self.support: dict[tuple[int, int], Guesses] = {}  # by seat and kind
        self._copies: dict[tuple[int, int, int], Copies] = {}
        self._met: dict[int, tuple[int, Any]] = {}  # by seat: a newcomer's first step and view

    def meet(self, seat: int, view: Any) -> None:
        """A stranger has taken a seat, so the copies that sat in it start afresh."""
        self._met[seat] = len(self.history), view
        self._copies = {key: copies for key, copies in self._copies.items() if key[0] != seat}

    def grouped(
        self, seat: int, kind: int, guesses: Guesses, wanted: Any
    ) -> list[tuple[Copies, Any]]:
        """The wanted guesses at a class in plain Python, by the copies that answer for them."""
        (rows,) = ((guesses["kind"] == kind) & wanted).nonzero()
        points = self.nearest(seat, kind, guesses[rows])
        return [(self.copies(seat, kind, it), rows[points == it]) for it in set(points.tolist())]

    def nearest(self, seat: int, kind: int, guesses: Guesses) -> Any:
        """For each guess at a class in plain Python, the point of its support that stands in."""
        if (seat, kind) not in self.support:
            model = self.models.known.types[self.models.plain[kind]].model
            points = self.models.spread(kind, _POINTS if model.informed else 1)
            self.support[seat, kind] = points if model.informed or model.sees_payoff else points[:1]
        support = self.support[seat, kind]
        gaps = (guesses["task"][:, None] != support["task"]) * 1e6
        for name in self.models.format.parameters:
            gaps += (guesses[name][:, None] - support[name]) ** 2
        return gaps.argmin(axis=1)

    def copies(self, seat: int, kind: int, point: int) -> Copies:
        """The class as it would be by now, had it sat there with those hidden values."""
        support, key = self.support[seat, kind], (seat, kind, point)
        if key not in self._copies:
            rng, most = self._rng.spawn(1)[0], max(min(_MOST_COPIES // len(support), 32), 2)
            first, view = self._met.get(seat, (0, self.models.opening))
            build = partial(self._build, self.models.plain[kind], seat, support[point], rng, view)
            self._copies[key] = Copies(build, self.models.ask, rng, most, first)
        copies = self._copies[key]
        for step in self.history[copies.steps :]:
            floor = 1e-3 + self.models.slips.mean()
            copies.follow(
                self.models.witness(step, support[point]), self.models.evidence(step, seat), floor
            )
        return copies

    def _build(self, name: str, seat: int, guess: Guess, rng: Any, view: Any) -> Policy[Any]:
        model, options = self.models.known.types[name]
        briefing = Briefing(seat, self.models.known.seats, self.models.known.actions, options, rng)
        briefing = replace(briefing, world=self.models.known.world)
        truth = [Truth(self.models.supposed(seat, name, guess))] if model.informed else []
        policy: Policy[Any] = model(briefing, *truth)
        policy.start(view)
        return policy
