"""How well simulated outcomes fit what an agent observed, where the rules give no likelihood.

This is approximate Bayesian computation, field by field. It has no fixed tolerance, and an outcome
that does not fit keeps more weight the fewer others do, so no observation is ever impossible.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from adhoclab.sim.arrays import Floats
from adhoclab.sim.world.states import State, identity

CERTAIN = 1e4  # the number of trials that an outcome counts for, if no chance went into it
_ENOUGH = 8  # trials that fit, at which they and the misfits share the weight equally
_NEAREST = 0.1  # the share of the weight that lies within the kernel's bandwidth
_FLOOR = 1e-9


def likelihoods(
    simulated: Sequence[Sequence[Any]], observed: Sequence[Any], weights: Floats, trials: Floats
) -> Floats:
    """[outcome], up to a factor. Each outcome is a row of fields, and came of some `trials`."""
    likelihood, keys = np.ones(len(simulated)), [identity(row) for row in simulated]
    for field, wanted in enumerate(identity(observed)):  # type: ignore[arg-type, var-annotated]
        fits = np.array([key[field] == wanted for key in keys])  # type: ignore[index]
        if fits.all():
            continue
        mass = weights * likelihood
        if fits.any():
            odds = (_ENOUGH / trials[fits].sum()) ** 3 * mass[fits].sum() / mass[~fits].sum()
            likelihood[~fits] *= min(odds, 1)
        elif np.asarray(observed[field]).dtype.kind == "f":
            gaps = [_distance(row[field], observed[field]) for row in simulated]
            likelihood *= _kernel(np.array(gaps), mass)
        likelihood = (likelihood / likelihood.max()).clip(min=1e-100)
    return likelihood


def shown_fields(states: Sequence[State], views: Sequence[State]) -> list[str]:
    """The fields of a state that a view shows as they are, under the same names."""
    names = [name for name in views[0]._fields if name in states[0]._fields]
    pairs = list(zip(states, views, strict=True))
    return [
        name
        for name in names
        if all(_is_equal(getattr(state, name), getattr(view, name)) for state, view in pairs)
    ]


def completed(state: State, view: State, shown: Sequence[str]) -> State:
    """A state with its hidden fields kept, and the others as they are seen."""
    return state._replace(**{name: getattr(view, name) for name in shown})


def _kernel(gaps: Floats, weights: Floats) -> Floats:
    """A Gaussian, whose bandwidth reaches the nearest outcomes."""
    order = gaps.argsort()
    reached = weights[order].cumsum().searchsorted(_NEAREST * weights.sum())
    bandwidth = np.clip(gaps[order[reached]], _FLOOR, 1 / _FLOOR)
    kernel: Floats = np.exp(-0.5 * (gaps / bandwidth) ** 2) + _FLOOR
    return kernel


def _distance(one: Any, other: Any) -> float:
    if not isinstance(other, tuple | np.ndarray):
        return float(abs(one - other))
    return float(np.linalg.norm(np.subtract(one, other))) if len(one) == len(other) else np.inf


def _is_equal(one: Any, other: Any) -> bool:
    return one is other or bool(
        np.array_equal(one, other) if type(one) is np.ndarray else one == other
    )


def fields_in_doubt(states: Sequence[State]) -> list[str]:
    """Those on which some states disagree."""
    columns = zip(*map(identity, states), strict=True)
    return [name for name, it in zip(states[0]._fields, columns, strict=True) if len(set(it)) > 1]
