"""Numbers and names as a report writes them."""

import math


def words(metric: str) -> str:
    return metric.replace("_", " ")


def percent(share: float) -> str:
    return f"{100 * share:.10g}%"


def finite(value: float, form: str) -> str:
    return format(value, form) if math.isfinite(value) else "–"


def estimate(mean: float, half: float) -> str:
    """Rounded to the second digit of the margin."""
    if not 1e-9 < half < math.inf:
        return f"{round(mean, 9) + 0:,.6g}"
    places = max(1 - math.floor(math.log10(half)), 0)
    return f"{mean:z,.{places}f} ± {half:,.{places}f}"


def p_value(p: float) -> str:
    return "< 0.0001" if p < 0.0001 else finite(p, ".2g")
