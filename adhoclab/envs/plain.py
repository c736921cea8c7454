"""The observation of a `World`."""

from typing import Any

import numpy as np

from adhoclab.sim.arrays import NOTHING, Floats, Ints, Observations
from adhoclab.sim.observation import Field, Layout, Observer


class PlainObserver(Observer):
    """Every field of the state. Each must keep its shape."""

    def describe(self, model: Any) -> Layout:
        setup, most = model.setup, float(np.finfo(np.float32).max)
        state = model.state._asdict()
        return Layout(
            {name: Field(np.shape(value), -most, most) for name, value in state.items()},
            last_actions=Field((len(setup.seats),), NOTHING, len(setup.action_names) - 1),
            true_task=Field((), NOTHING, len(setup.task_names) - 1),
        )

    def observe(self, view: Any, actions: Ints, seats: Ints, told: Floats) -> Observations:
        usual, shapes = (list(map(np.shape, state)) for state in (self.opening, view))
        if shapes != usual:
            raise ValueError(f"a state's fields must keep their shapes, {usual}, not {shapes}")
        rows = []
        for seat, task in zip(seats, told, strict=True):
            fields = view._asdict()
            if "positions" in fields:
                fields["positions"] = _own_first(view.positions, seat)
            parts = *fields.values(), _own_first(actions, seat), task
            rows.append(np.concatenate(parts, axis=None, dtype=np.float32))
        return np.array(rows)


def _own_first(rows: Any, seat: int) -> list[Any]:
    return [rows[seat], *rows[:seat], *rows[seat + 1 :]]
