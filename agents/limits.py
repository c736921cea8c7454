"""The values that the options of a built-in compiled type may take."""

import math
from collections.abc import Callable, Container
from typing import Any, NamedTuple

from adhoclab.sim.errors import BadInputError


class Limit(NamedTuple):
    allows: Callable[[float], bool]
    wording: str


def whole(low: int, high: int) -> Limit:
    allowed = range(low, high + 1)
    return Limit(lambda value: value in allowed, f"a whole number from {low} to {high}")


FINITE = Limit(math.isfinite, "a finite number")
CHANCE = Limit(lambda value: 0 <= value <= 1, "a chance from 0 to 1")
SWITCH = Limit(lambda value: value in (0, 1), "true or false")


def check_options(name: str, model: Any, given: Container[str]) -> None:
    """A type may give its limits from `option_limits()`. Otherwise a field's own type decides."""
    options = model._asdict()
    for key, value in options.items():
        if not isinstance(value, int | float):
            raise BadInputError(f"{name}: the option {key} should be one number, not a list")
    limits = model.option_limits() if hasattr(model, "option_limits") else {}
    for key, value in options.items():
        limit = limits.get(key, SWITCH if type(model).__annotations__[key] is bool else FINITE)
        if key in given and not limit.allows(value):
            raise BadInputError(f"{name}: the option {key} should be {limit.wording}, not {value}")
