"""Frames with the algorithms' insides added. Only the viewer asks, so no other run pays for them.

cloud[seat, n, 4]               guesses: a type's column, then its parameters in percent
hit, born[seat, n]              which of OEATA's estimators did so at the agent's last pickup
died[seat, n, 4]                the estimators that were there before it
futures[future, step, seat, 2]  positions, in futures imagined from the present belief
"""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adhoclab.agents.basic import Wrapper
from adhoclab.agents.estimators.base import Estimator
from adhoclab.agents.foraging.estimators.bayes import Bayes
from adhoclab.agents.foraging.estimators.oeata import OeataA
from adhoclab.agents.foraging.memory import Fogged
from adhoclab.agents.types.guesses import Guesses
from adhoclab.sim.arrays import Fields
from adhoclab.sim.episode import Episode
from adhoclab.sim.frame import Frame
from adhoclab.sim.views import IN_A_MODEL

POINTS = 120  # in one agent's cloud, at most
FUTURES, FUTURE_STEPS = 6, 8
MAX_IMAGINED_CELLS = 10_000  # beyond this, copying a planner at each step would hold it up
MAX_LEARNERS = 4


def frames_with_insides(model: Episode[Any]) -> Iterator[Frame]:
    probes = [_Probe(model, player.seat) for player in model.learners[:MAX_LEARNERS]]
    for frame in model.frames():
        minds = list(frame.minds)
        for probe in probes:
            minds[probe.seat] = {**probe.cloud(), **probe.futures(), **minds[probe.seat]}
        yield replace(frame, minds=tuple(minds))


class _Probe:
    """Reads one learner. Whatever would draw on its random streams is done on a copy."""

    def __init__(self, model: Episode[Any], seat: int) -> None:
        self.model, self.seat, self.fogged = model, seat, None
        policy, self.estimator = model.policy_of(seat), None
        while isinstance(policy, Wrapper):
            self.fogged = policy if isinstance(policy, Fogged) else self.fogged
            self.estimator = getattr(policy, "estimator", self.estimator)
            policy = policy.policy
        width, height = getattr(model.setup, "size", None) or (0, 0)
        is_light = 0 < width * height <= MAX_IMAGINED_CELLS
        self.imagination = getattr(policy, "imagination", None) if is_light else None
        self.bred: dict[str, NDArray[Any]] = {}
        self.pickups = np.zeros(len(model.players), int)

    def cloud(self) -> Fields:
        if isinstance(self.estimator, Bayes):
            return {"cloud": _particles(self.estimator)}
        return self._estimators(self.estimator) if isinstance(self.estimator, OeataA) else {}

    def _estimators(self, oeata: OeataA) -> Fields:
        pickups = np.array([len(history) for history in oeata.history])
        if (lifted := pickups != self.pickups).any() or not self.bred:
            each, shape = max(POINTS // len(oeata.kinds), 1), (len(pickups), -1)
            cloud = _points(oeata, oeata.sets[..., :each].reshape(shape))
            before = self.bred.get("cloud", cloud)
            born = (cloud != before).any(axis=2)
            hit = (oeata.misses[..., :each].reshape(shape) == 0) & ~born & lifted[:, None]
            latest = {"hit": hit, "born": born, "died": before.copy()}
            for name, part in latest.items():
                part[~lifted] = self.bred.get(name, part)[~lifted]
            self.bred, self.pickups = {"cloud": cloud, **latest}, pickups
        return self.bred

    def futures(self) -> Fields:
        """As the search draws them, with the learner playing as it does beyond its tree."""
        view = self.fogged.memory.view if self.fogged else self.model.views[self.seat]
        if not (self.imagination and self.estimator and self.model.running):
            return {}
        memo: dict[Any, Any] = {IN_A_MODEL: True}  # so that views stay read-only
        try:
            estimator, imagination = deepcopy((self.estimator, self.imagination), memo)
        except TypeError:  # a user's estimator may hold what cannot be copied
            self.imagination = None
            return {}
        futures = []
        for guess in estimator.sample(FUTURES):
            simulator = imagination.of(view, guess[None]).begin()
            for step in range(FUTURE_STEPS + 1):
                if step and not simulator.finished:
                    simulator.imagine(simulator.guided_action())
                futures.append(simulator.view.positions)
        return {"futures": np.array(futures, np.uint8).reshape(FUTURES, FUTURE_STEPS + 1, -1, 2)}


def _particles(bayes: Bayes) -> NDArray[np.uint8]:
    """Systematic sampling of those that are honest and of a known type, at fixed offsets."""
    cloud = np.zeros((len(bayes.seats), POINTS, 4), np.uint8)
    for seat, belief in bayes.filters.items():
        alive = belief.particles[: belief.alive[0]]
        weights = (belief.tracked + belief.strayed)[: len(alive)]
        ends = (weights * alive["honest"] * (alive["kind"] != belief.stranger)).cumsum()
        chosen = ends.searchsorted((np.arange(POINTS) + 0.5) / POINTS * ends[-1])
        cloud[seat] = _points(bayes, alive[chosen])
    return cloud


def _points(estimator: Estimator, guesses: Guesses) -> NDArray[np.uint8]:
    columns = (guesses["kind"][..., None] == estimator.kinds).argmax(axis=-1, keepdims=True)
    percents = (100 * estimator.models.format.parameters_of(guesses)).round()
    points: NDArray[np.uint8] = np.concatenate([columns, percents], axis=-1).astype(np.uint8)
    return points
