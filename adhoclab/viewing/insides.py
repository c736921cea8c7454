"""Frames with the algorithms' insides added. Only the viewer asks, so no other run pays for them.

They are an estimator's `insides`, and `futures[future, step, seat, 2]`: the positions in
simulations from the present belief.
"""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from adhoclab.agents.basic import Wrapper
from adhoclab.sim.arrays import Fields
from adhoclab.sim.episode import Episode
from adhoclab.sim.frame import Frame
from adhoclab.sim.views import IN_A_MODEL

FUTURES, FUTURE_STEPS = 6, 8
MAX_IMAGINED_CELLS = 10_000  # beyond this, copying a planner at each step would hold it up
MAX_LEARNERS = 4


def frames_with_insides(model: Episode[Any]) -> Iterator[Frame]:
    probes = [_Probe(model, player.seat) for player in model.learners[:MAX_LEARNERS]]
    for frame in model.frames():
        minds = list(frame.minds)
        for probe in probes:
            minds[probe.seat] = {**probe.insides(), **probe.futures(), **minds[probe.seat]}
        yield replace(frame, minds=tuple(minds))


class _Probe:
    """Reads one learner. Whatever would draw on its random streams is done on a copy."""

    def __init__(self, model: Episode[Any], seat: int) -> None:
        self.model, self.seat = model, seat
        policy, self.estimator = model.policy_of(seat), None
        self.wrappers: list[Wrapper[Any]] = []
        while isinstance(policy, Wrapper):
            self.wrappers.append(policy)
            self.estimator = getattr(policy, "estimator", self.estimator)
            policy = policy.policy
        width, height = getattr(model.setup, "size", None) or (0, 0)
        is_light = 0 < width * height <= MAX_IMAGINED_CELLS
        self.imagination = getattr(policy, "imagination", None) if is_light else None
        self.before: Fields = {}

    def insides(self) -> Fields:
        if self.estimator:
            self.before = self.estimator.insides(self.before)
        return self.before

    def futures(self) -> Fields:
        """As the search draws them, with the learner playing as it does beyond its tree."""
        view = self.model.views[self.seat]
        for wrapper in self.wrappers:
            view = wrapper.passed_on(view)
        if not (self.imagination and self.estimator and self.model.running):
            return {}
        memo: dict[Any, Any] = {IN_A_MODEL: True}  # so that views stay read-only
        try:
            estimator, imagination = deepcopy((self.estimator, self.imagination), memo)
        except TypeError:  # a user's estimator may hold what cannot be copied
            self.imagination = None
            return {}
        futures, shape = [], (len(self.model.players), 2)
        for guess in estimator.sample(FUTURES):
            simulator = imagination.of(view, guess[None]).begin()
            for step in range(FUTURE_STEPS + 1):
                if step and not simulator.finished:
                    simulator.imagine(simulator.guided_action())
                futures.append(getattr(simulator.view, "positions", ()))
                if np.shape(futures[-1]) != shape:  # a world may hide where the others are
                    return {}
        return {"futures": np.array(futures, np.int16).reshape(FUTURES, FUTURE_STEPS + 1, *shape)}
