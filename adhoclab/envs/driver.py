"""What both environments do: play the Mesa model with some seats in the caller's hands."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from adhoclab.agents.basic import Random
from adhoclab.api import model
from adhoclab.envs.memory import bytes_kept_by, check_memory
from adhoclab.scenarios.builder import seated
from adhoclab.scenarios.catalogue import resolved
from adhoclab.scenarios.loading import Overrides, Source, load_scenario
from adhoclab.scenarios.schema import Scenario
from adhoclab.sim.arrays import NOTHING, Ints, Observations, frozen_ints, ints
from adhoclab.sim.errors import BadInputError, fold, unknown
from adhoclab.sim.frame import Frame, Role, Setup
from adhoclab.sim.observation import Field, Layout, Observer
from adhoclab.sim.policy import Transition, Truth, legal_or_first, valid_action
from adhoclab.viz import require_pygame_ce

if TYPE_CHECKING:
    from adhoclab.viz.monitor import Monitor, Screen

Rows = Observations | list[Observations]  # one for each driven seat; their lengths may differ
Masks = NDArray[np.int8]  # [..., action]: 1 where it is legal

SIGNS = {Role.LEARNER: 1, Role.TEAMMATE: 1, Role.ADVERSARY: -1}  # of the team's reward
_MAX_DRAWS = 100  # of an episode that is not over before it starts


class Rendering:
    metadata: dict[str, Any] = {  # noqa: RUF012  (both libraries declare it so)
        "name": "adhoclab_v0",
        "render_modes": ["human", "rgb_array"],
        "render_fps": 8,
    }
    render_mode: str | None

    def __init__(self, render_mode: str | None) -> None:
        if render_mode is not None and render_mode not in self.metadata["render_modes"]:
            raise unknown("render mode", render_mode, self.metadata["render_modes"])
        self.render_mode, self._begun = render_mode, False
        self._monitor: Monitor | None = None
        self._screen: Screen | None = None

    def pictured(self) -> tuple[Setup, Frame]:
        raise NotImplementedError

    def show_start(self) -> None:
        self._begun, self._monitor = True, None
        self.show()

    def show(self) -> None:
        if self.render_mode == "human":
            self.render()

    def render(self) -> NDArray[np.uint8] | None:
        """The true board, as `render_mode` asks. In `human` mode each step calls this itself."""
        return self.draw(self.render_mode)

    def draw(self, mode: str | None) -> NDArray[np.uint8] | None:
        if not self._begun:
            raise RuntimeError("there is nothing to draw: call reset() first")
        if mode is None:
            return None
        require_pygame_ce()
        from adhoclab.viz.monitor import Monitor, Screen

        setup, frame = self.pictured()
        self._monitor = self._monitor or Monitor(setup)
        if mode == "rgb_array":
            return self._monitor.pixels(frame)
        self._screen = self._screen or Screen(self.metadata["render_fps"])
        self._screen.show(self._monitor, frame)
        return None

    def close(self) -> None:
        if self._screen:
            self._screen.close()
        self._screen = None


class Driver(Rendering):
    def __init__(
        self,
        scenario: Source,
        overrides: Overrides | None,
        render_mode: str | None,
        roles: Iterable[str],
        step_cost: float = 0.0,
        most: int | None = None,
    ) -> None:
        """Drives the seats that have these roles, up to `most` of them."""
        super().__init__(render_mode)
        if not (isinstance(step_cost, int | float | np.number) and math.isfinite(step_cost)):
            raise BadInputError(f"step_cost should be a finite number, not {step_cost!r}")
        self.roles, self.most, self.step_cost = _checked_roles(roles), most, float(step_cost)
        self.scenario = load_scenario(scenario, overrides)
        idle = _idle_policies(self.scenario, self.roles, most)
        self.scenario = load_scenario(scenario, {**(overrides or {}), **idle})
        if most or Role.LEARNER not in self.roles:
            _check_learners_fit(self.scenario)
        self._seat(0)
        if not any(self.signs):
            raise BadInputError(f"the scenario has no {' or '.join(self.roles) or 'seat'} to drive")
        self.layouts: list[Layout] = [observer.describe(self.model) for observer in self._observers]
        self.layout: Layout = self.layouts[0]
        self.has_masks = self.observer.has_masks(self.model)
        self.action_counts = [self.model.setup.action_count(seat) for seat in self.seats]

    def seats_for(self, setup: Setup) -> list[int]:
        """Those that have its roles. An empty one is kept for a teammate who may come."""
        roles = [*self.roles, Role.ABSENT] if Role.TEAMMATE in self.roles else self.roles
        return seats_in_order(setup, roles)[: self.most]

    def pictured(self) -> tuple[Setup, Frame]:
        return self.model.setup, self.model.frame()

    def begin(self, seed: int | None, rng: np.random.Generator) -> Rows:
        """Start the episode that `adhoclab run` plays for this seed, or for one that is drawn."""
        for _ in range(_MAX_DRAWS):
            self._seat(int(rng.integers(2**63)) if seed is None else seed)
            if self.model.running:
                break
            seed = None  # a prey may start surrounded, and neither API can say so at a reset
        else:
            raise BadInputError("the scenario's episodes are over before their first step")
        self.show_start()
        return self._observe(None)

    def advance(self, actions: Sequence[int]) -> tuple[Rows, float, bool, bool]:
        """The observations, the team's reward, and whether it terminated or was truncated.

        There is an action for each of `seats`, which is ignored where its sign is 0.
        """
        model = self.model
        if not (self._begun and model.running):
            raise RuntimeError("no episode is running: call reset() first")
        self._follow_team()  # the caller may have edited the model
        for seat, sign, action in zip(self.seats, self.signs, actions, strict=True):
            if sign:
                model.choose(seat, self._playable(seat, action) if self.has_masks else action)
        before, earned = model.views, model.reward
        model.step()
        self._follow_team()
        self.show()
        ends = model.finished, not (model.running or model.finished)
        return self._observe(before), float(model.reward - earned), *ends

    def action_mask(self, seat: int) -> Masks:
        mask = np.zeros(self.model.setup.action_count(seat), np.int8)
        mask[list(self.model.legal_actions(seat))] = 1
        return mask

    def mask_info(self, place: int) -> dict[str, Any]:
        """The `info` of one of `seats`, before the end."""
        return {"action_mask": self.action_mask(self.seats[place])} if self.has_masks else {}

    def results(self) -> dict[str, Any]:
        """Those of an episode that is over, without the timings, which no seed repeats."""
        results = {} if self.model.running else self.model.result()
        return {key: value for key, value in results.items() if not key.endswith("_seconds")}

    def state_layout(self) -> Layout:
        model = self.model
        layout = type(self.observer)(self.observer.whole(model)).describe(model)
        count, space = np.size(self._told[0]), layout.space()
        low, high = np.minimum(space.low[-count:], NOTHING), np.maximum(space.high[-count:], 0)
        told = Field((len(model.players), count), low, high)
        return Layout(layout, _told=told, _elapsed=Field((), 0, model.setup.max_steps))

    def whole_state(self) -> Observations:
        """The first agent's observation with nothing out of sight, and all that any is told."""
        if not self._begun:
            raise RuntimeError("there is no state: call reset() first")
        model, first = self.model, self.seats[0]
        view, seats = self.observer.whole(model), range(len(model.players))
        told = [self.observer.told(model.setup, seat) for seat in (first, *np.delete(seats, first))]
        seen = type(self.observer)(view).observe(
            view, self._actions(), ints([first]), self._told[:1]
        )
        return np.concatenate((seen[0], told, model.elapsed), axis=None, dtype=np.float32)

    def _playable(self, seat: int, action: int) -> int:
        """Both libraries let a caller ignore the mask, so an illegal action is no error here."""
        action = valid_action(action, self.model.setup.action_count(seat), seat)
        return legal_or_first(action, self.model.legal_actions(seat))

    def _observe(self, before: Sequence[Any] | None) -> Rows:
        model, views, actions = self.model, self.model.views, self._actions()
        if self.observer.is_all_public(model):
            return self.observer.observe(views[0], actions, self._places, self._told)
        rows = []
        for observer, seat, told in zip(self._observers, self.seats, self._told, strict=True):
            step = before and Transition(before[seat], actions, views[seat], None)
            seen = model.witness(seat, step).actions if step else actions
            rows.append(observer.observe(views[seat], seen, ints([seat]), told[None])[0])
        return rows

    def _actions(self) -> Ints:
        model = self.model
        return model.actions if model.elapsed else frozen_ints([NOTHING] * len(model.players))

    def _seat(self, seed: int) -> None:
        self.model = model(self.scenario, seed)
        setup = self.model.setup
        self.seats = self.seats_for(setup)
        for player in self.model.learners if self.model.running and not self.render_mode else ():
            if player.seat in self.seats:  # nothing need follow the episode on its behalf
                player.policy = Random(player.policy.briefing)
        self.observer: Observer = resolved(self.scenario.observer)(self.model.views[0])
        self._observers = [self.observer.for_seat(self.model, seat) for seat in self.seats]
        self._places = ints(self.seats)
        self.signs = [0] * len(self.seats)  # what the team's reward is worth in each of `seats`
        self._team: Setup | None = None
        self._follow_team()

    def _follow_team(self) -> None:
        """An agent is driven from when it has one of the roles, until it leaves."""
        if self._team is self.model.setup:
            return
        self._team = team = self.model.setup
        roles = [team.seats[seat].role for seat in self.seats]
        self.signs = [
            SIGNS.get(role, 0) if sign or role in self.roles else 0
            for role, sign in zip(roles, self.signs, strict=True)
        ]
        self._told = np.array([self.observer.told(team, seat) for seat in self.seats])


def seats_in_order(setup: Setup, roles: Iterable[Role]) -> list[int]:
    return [seat for role in roles for seat in setup.seats_of(role)]


def _check_learners_fit(scenario: Any) -> None:
    """Each learner that plays for itself has a belief about every seat."""
    if (count := scenario.learner.count) < 2:
        return
    setup = scenario.draw_setup(0)
    seat = setup.seats_of(Role.LEARNER)[0]
    size = bytes_kept_by(lambda: seated(scenario, Truth(setup), seat, 0))
    check_memory(count, size, "learners")


def _checked_roles(roles: Iterable[str]) -> list[Role]:
    wanted = [fold(role) for role in ([roles] if isinstance(roles, str) else roles)]
    for role in wanted:
        if role not in SIGNS:
            raise unknown("role", role, map(str, SIGNS))
    return [role for role in SIGNS if role in wanted]


def _idle_policies(scenario: Scenario, roles: Sequence[Role], most: int | None) -> Overrides:
    """Settings under which driven seats pay for no planner or estimator."""
    settings = scenario.settings()
    idle: dict[str, str] = {}
    planning = {Role.LEARNER, Role.ADVERSARY}
    if Role.TEAMMATE not in roles and any(scenario.most_changes().values()):
        planning.remove(Role.ADVERSARY)  # one may turn up in a seat that nobody drives
    for role in planning.intersection(roles):
        table = settings.get(role, {})
        if most is None or table.get("count", 1) <= most:
            cheapest = {"policy": "random", "estimator": "prior"}
            idle |= {f"{role}.{key}": name for key, name in cheapest.items() if key in table}
    return idle
