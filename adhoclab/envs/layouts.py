"""Several agents' observations together, where their views may differ."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Box

from adhoclab.sim.arrays import NOTHING, Observations
from adhoclab.sim.errors import unknown
from adhoclab.sim.observation import Field, Layout


def unpacked(
    array: Observations, layouts: Mapping[str, Layout], agent: str | None
) -> dict[str, Observations]:
    """By an agent's layout. Its name may be left out where the array's length tells which."""
    if agent is not None:
        if agent not in layouts:
            raise unknown("agent", agent, layouts)
        return layouts[agent].unpack(array[..., : layouts[agent].width])  # less any padding
    fitting = [layout for layout in layouts.values() if layout.width == array.shape[-1]]
    if not fitting:
        raise ValueError(f"no agent's observation has {array.shape[-1]} numbers")
    if not are_alike(fitting):
        raise ValueError("the agents' views differ, so give unpack() the agent's name too")
    return fitting[0].unpack(array)


def are_alike(layouts: Iterable[Layout]) -> bool:
    forms = {tuple((name, field.shape) for name, field in it.items()) for it in layouts}
    return len(forms) == 1


def padded_space(layouts: Sequence[Layout]) -> Any:
    """That of a row for each layout. A short row is filled up with −1."""
    width = max(layout.width for layout in layouts)
    rows = [Layout(it, _padding=Field((width - it.width,), NOTHING, 0)).space() for it in layouts]
    return Box(np.array([row.low for row in rows]), np.array([row.high for row in rows]))
