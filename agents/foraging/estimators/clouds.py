"""The estimators' guesses as clouds of points, for the viewer.

cloud[seat, n, 4]   guesses: a type's column, then its parameters in percent
hit, born[seat, n]  which of OEATA's estimators did so at the agent's last pickup
died[seat, n, 4]    the estimators that were there before it
pickups[seat]       how many it has made
"""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from adhoclab.agents.estimators.base import Estimator
from adhoclab.agents.types.guesses import Guesses
from adhoclab.sim.arrays import Fields

if TYPE_CHECKING:
    from adhoclab.agents.foraging.estimators.bayes import Bayes
    from adhoclab.agents.foraging.estimators.oeata import OeataA

POINTS = 120  # in one agent's cloud, at most


def of_estimators(oeata: "OeataA", before: Fields) -> Fields:
    pickups = np.array([len(history) for history in oeata.history])
    lifted = pickups != before.get("pickups", 0)
    if before and not lifted.any():
        return before
    each, shape = max(POINTS // len(oeata.kinds), 1), (len(pickups), -1)
    cloud = _points(oeata, oeata.sets[..., :each].reshape(shape))
    old = before.get("cloud", cloud)
    born = (cloud != old).any(axis=2)
    hit = (oeata.misses[..., :each].reshape(shape) == 0) & ~born & lifted[:, None]
    latest = {"hit": hit, "born": born, "died": old.copy()}
    for name, part in latest.items():
        part[~lifted] = before.get(name, part)[~lifted]
    return {"cloud": cloud, "pickups": pickups, **latest}


def of_particles(bayes: "Bayes") -> Fields:
    """Systematic sampling of those that are honest and of a known type, at fixed offsets."""
    cloud = np.zeros((len(bayes.seats), POINTS, 4), np.uint8)
    for seat, belief in bayes.filters.items():
        alive = belief.particles[: belief.alive[0]]
        weights = (belief.tracked + belief.strayed)[: len(alive)]
        ends = (weights * alive["honest"] * (alive["kind"] != belief.stranger)).cumsum()
        chosen = ends.searchsorted((np.arange(POINTS) + 0.5) / POINTS * ends[-1])
        cloud[seat] = _points(bayes, alive[chosen])
    return {"cloud": cloud}


def _points(estimator: Estimator, guesses: Guesses) -> NDArray[np.uint8]:
    columns = (guesses["kind"][..., None] == estimator.kinds).argmax(axis=-1, keepdims=True)
    percents = (100 * estimator.models.format.parameters_of(guesses)).round()
    points: NDArray[np.uint8] = np.concatenate([columns, percents], axis=-1).astype(np.uint8)
    return points
