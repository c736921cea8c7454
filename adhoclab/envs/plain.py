"""The observation of a `World`."""

from typing import Any

import numpy as np

from adhoclab.sim.arrays import NOTHING, Floats, Ints, Observations
from adhoclab.sim.observation import Field, Layout, Observer
from adhoclab.sim.policy import Briefing


class PlainObserver(Observer):
    """Every field of one seat's view. Each must keep its shape."""

    def for_seat(self, model: Any, seat: int) -> Observer:
        return PlainObserver(model.views[seat])

    def describe(self, model: Any) -> Layout:
        setup, most = model.setup, float(np.finfo(np.float32).max)
        seats = range(len(setup.seats))
        view = self.opening._asdict()
        layout = Layout({name: Field(np.shape(value), -most, most) for name, value in view.items()})
        highest_action = max(map(setup.action_count, seats)) - 1
        layout["last_actions"] = Field((len(seats),), NOTHING, highest_action)
        layout["true_task"] = Field((), NOTHING, len(setup.task_names) - 1)
        if ranges := model.rules.ranges:
            lows, highs = zip(*ranges.values(), strict=True)
            layout["own_parameters"] = Field((len(ranges),), lows, highs)
        return layout

    def observe(self, view: Any, actions: Ints, seats: Ints, told: Floats) -> Observations:
        usual, shapes = (list(map(np.shape, state)) for state in (self.opening, view))
        if shapes != usual:
            raise ValueError(f"a view's fields must keep their shapes, {usual}, not {shapes}")
        rows = []
        for seat, private in zip(seats, told, strict=True):
            fields = view._asdict()
            if np.shape(fields.get("positions")) >= (len(actions),):  # a row for each seat
                fields["positions"] = _own_first(view.positions, seat)
            parts = *fields.values(), _own_first(actions, seat), private
            rows.append(np.concatenate(parts, axis=None, dtype=np.float32))
        return np.array(rows)

    def told(self, setup: Any, seat: int) -> tuple[float, ...]:
        return super().told(setup, seat), *setup.parameters_of(seat)

    def briefed(self, briefing: Briefing[Any]) -> tuple[float, ...]:
        return super().briefed(briefing), *briefing.parameters

    def whole(self, model: Any) -> Any:
        return model.state

    def is_all_public(self, model: Any) -> bool:
        return model.rules.world.sees_actions and not model.rules.has_views

    def has_masks(self, model: Any) -> bool:
        return bool(model.rules.has_illegal_actions)


def _own_first(rows: Any, seat: int) -> list[Any]:
    return [rows[seat], *rows[:seat], *rows[seat + 1 :]]
