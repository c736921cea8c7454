"""A `World` as a Mesa model."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from adhoclab.sim.arrays import Fields, Ints, frozen_ints
from adhoclab.sim.episode import Episode
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.frame import PICTURE, Frame, Role, Seat
from adhoclab.sim.grid import Point
from adhoclab.sim.player import Player
from adhoclab.sim.policy import NO_ACTION, Moment, Policy, Transition, legal_action
from adhoclab.sim.rng import Purpose, generator
from adhoclab.sim.space import GridEpisode
from adhoclab.sim.world.pictures import BelievedPicture, draws, true_picture
from adhoclab.sim.world.rules import Rules
from adhoclab.sim.world.setup import VIEW, WorldSetup
from adhoclab.sim.world.sketch import packed
from adhoclab.sim.world.states import State, checked


class WorldModel(Episode[State]):
    setup: WorldSetup

    def __init__(
        self,
        setup: WorldSetup,
        policies: Sequence[Policy[State]],
        seed: int,
        rules: Rules,
        history: list[Moment],
    ) -> None:
        self.rules, self.history, self.setup = rules, history, setup
        self.luck = generator(seed, Purpose.WORLD)
        self._tell_rules()
        self.state = self._checked_state(rules.start(generator(seed, Purpose.BOARD)))
        self._last_reward = 0.0
        # Before a planner simulates a step, and fails somewhere deeper.
        trial = tuple(rules.legal(self.state, seat)[0] for seat in range(len(policies)))
        self._checked_step(trial, generator(seed, Purpose.BOARD))
        super().__init__(setup, policies, seed)

    def look(self) -> list[State]:
        self._tell_rules()
        del self.history[self.elapsed :]  # which an edit replaces
        self.history.append(Moment(self.setup, self.state, self.actions, self._last_reward))
        seats = range(len(self.setup.seats))
        self.legal = [self.rules.legal(self.state, seat) for seat in seats]
        if not self.rules.has_views:
            return [self.state for _ in seats]
        return [self._checked_form(self.rules.view(self.state, seat), "view") for seat in seats]

    def legal_actions(self, seat: int) -> Sequence[int]:
        return self.legal[seat]

    def decide(self, seat: int) -> None:
        self.policy_of(seat).briefing.legal[:] = self.legal[seat]
        super().decide(seat)

    def witness(self, seat: int, transition: Transition[State]) -> Transition[State]:
        return witnessed(self.rules, seat, transition)

    def apply(self, actions: Ints) -> float:
        played = tuple(self.rules.idle_action if it == NO_ACTION else it for it in actions.tolist())
        self.state, self._last_reward = self._checked_step(played, self.luck)
        return self._last_reward

    def admit(self, seat: int, who: Seat) -> None:
        if self.setup.seats[seat].role == Role.LEARNER:
            raise RuntimeError("a learner cannot be removed: set its policy instead")
        if who.role == Role.ABSENT and self.rules.idle_action == NO_ACTION:
            raise RuntimeError("a player cannot be removed: the world has no empty_seat_action")

    def is_finished(self) -> bool:
        return bool(self.rules.world.is_finished(self.state))

    def snapshot(self) -> Fields:
        return {name: np.array(value) for name, value in self.state._asdict().items()}

    def frame(self) -> Frame:
        """With the world's picture, and with what each learner sees if that is not the state."""
        frame = super().frame()
        state, minds = dict(frame.state), list(frame.minds)
        if draws(self.rules.world):
            state[PICTURE] = packed(true_picture(self.rules, self.setup, self.state))
        for seat in self._in_the_dark():
            view = self.views[seat]._asdict()
            minds[seat] = {**minds[seat], **{VIEW + name: np.array(view[name]) for name in view}}
        return replace(frame, state=state, minds=tuple(minds))

    def frames(self) -> Iterator[Frame]:
        """With each learner's own picture too, which `frame` leaves out as it needs a belief."""
        seats = self._in_the_dark() if draws(self.rules.world) else []
        pictures = {seat: BelievedPicture(self.rules, self.setup, seat) for seat in seats}
        for frame in super().frames():
            minds = list(frame.minds)
            for seat, picture in pictures.items():
                if models := getattr(self.policy_of(seat), "models", None):
                    marks = picture.of(self.views[seat], *models.believed_states())
                    if marks is not None:
                        minds[seat] = {**minds[seat], PICTURE: packed(marks)}
            yield replace(frame, minds=tuple(minds))

    def _in_the_dark(self) -> list[int]:
        return self.setup.seats_of(Role.LEARNER) if self.setup.has_secrets else []

    def _tell_rules(self) -> None:
        seats = range(len(self.setup.seats))
        self.rules.set_parameters(tuple(map(self.setup.parameters_of, seats)))

    def _checked(self, seat: int, action: int) -> int:
        return legal_action(super()._checked(seat, action), self.legal[seat], f"seat {seat}")

    def _checked_step(self, actions: tuple[int, ...], luck: Any) -> tuple[State, float]:
        outcome = self.rules.step(self.state, actions, self.setup.task, luck)
        is_pair = type(outcome) is tuple and len(outcome) == 2
        if not (is_pair and isinstance(outcome[1], Real | np.bool_) and math.isfinite(outcome[1])):
            raise BadInputError(
                f"{self.setup.world}: step() should return the next state and a finite reward, "
                f"not {outcome!r}"
            )
        return self._checked_state(outcome[0]), float(outcome[1])

    def _checked_form(self, state: State, noun: str) -> State:
        return checked(state, self.setup.world, noun, allows_arrays=self.rules.allows_arrays)

    def _checked_state(self, state: State) -> State:
        return self._checked_form(state, "state")


class WorldGridModel(WorldModel, GridEpisode[State]):
    """For a world that has a `size`, and `positions` in its state."""

    @property
    def size(self) -> Point:
        assert self.setup.size
        return self.setup.size

    def locate(self, piece: Player) -> Point:
        x, y = self.state.positions[piece.seat]
        return int(x), int(y)

    def _checked_state(self, state: State) -> State:
        positions = getattr(super()._checked_state(state), "positions", None)
        points, seats = np.array(positions), len(self.setup.seats)
        fits = points.shape == (seats, 2) and points.dtype.kind in "iu"
        if not (fits and ((points >= 0) & (points < self.size)).all()):
            raise BadInputError(
                f"{self.setup.world}: it has a size, so a state's `positions` should hold an "
                f"(x, y) on the grid for each of {seats} seats, not {positions}; if it is no "
                "grid, give the setting another name"
            )
        return state


def witnessed(rules: Rules, seat: int, transition: Transition[State]) -> Transition[State]:
    """A step without the others' actions, in a world where those cannot be seen."""
    if rules.world.sees_actions:
        return transition
    actions = [NO_ACTION] * len(transition.actions)
    actions[seat] = transition.actions.item(seat)
    return replace(transition, actions=frozen_ints(actions), hides_actions=True)
