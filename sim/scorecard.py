"""An episode's metrics: the reward, its learners' errors, the world's own and the user's."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from adhoclab.sim.errors import BadInputError
from adhoclab.sim.frame import Role, Setup
from adhoclab.sim.mesa_compat import mesa
from adhoclab.sim.metrics import ERRORS, BeliefMetrics, averaged

if TYPE_CHECKING:
    from adhoclab.sim.episode import Episode

Reporter = Callable[["Episode[Any]"], float]

# Fields that some episodes lack, or that are added to a result later.
_RESERVED = (
    *ERRORS,
    *("adversary_search_seconds", "combination", "settings", "step", "variant", "version"),
)


class Scorecard:
    def __init__(self) -> None:
        self._reporters: dict[str, Reporter] = {}
        self._setup: Setup | None = None  # the truth that beliefs were last held against

    def add(self, model: "Episode[Any]", reporters: Mapping[str, Reporter]) -> None:
        for name in {*_RESERVED, *model.result(), *model.snapshot()}.intersection(reporters):
            raise BadInputError(f"the metric {name!r} has the name of another field; rename it")
        self._reporters.update(reporters)

    def read(self, model: "Episode[Any]") -> None:
        """Set the model's `metrics`, where a reporter can find those that come before it."""
        if model.setup is not self._setup:
            self._setup, self._scorer = model.setup, BeliefMetrics(model.setup)
            self._learners = model.setup.seats_of(Role.LEARNER)
        errors = []
        for seat in self._learners:
            if mind := model.policy_of(seat).mind():
                errors.append(self._scorer.errors(mind))
        model.metrics = {"reward": model.reward, **averaged(errors), **model.measure()}
        for name, reporter in self._reporters.items():
            model.metrics[name] = _number(name, reporter(model))


def collector(model: "Episode[Any]") -> mesa.DataCollector:
    return mesa.DataCollector({name: partial(_metric, name) for name in model.metrics})


def _metric(name: str, model: "Episode[Any]") -> float:
    return model.metrics.get(name, math.nan)  # a learner may have given up a belief


def _number(name: str, value: Any) -> float:
    if not (isinstance(value, Real | np.bool_) and math.isfinite(value)):
        raise BadInputError(f"the metric {name!r} should give a finite number, not {value!r}")
    return float(value)
