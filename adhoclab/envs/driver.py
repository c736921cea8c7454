"""What both environments do: play the Mesa model with some seats in the caller's hands."""

from collections.abc import Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from adhoclab.api import model
from adhoclab.envs.observations import NOTHING, Observation, Observer
from adhoclab.scenarios.loading import Overrides, Source, load_scenario
from adhoclab.scenarios.schema import Scenario
from adhoclab.sim.errors import BadInputError, unknown
from adhoclab.sim.frame import Frame, Role, Setup
from adhoclab.sim.policy import Transition
from adhoclab.viz import require_pygame_ce

if TYPE_CHECKING:
    from adhoclab.viz.monitor import Monitor, Screen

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
        if not self._begun:
            raise RuntimeError("there is nothing to draw: call reset() first")
        if self.render_mode is None:
            return None
        require_pygame_ce()
        from adhoclab.viz.monitor import Monitor, Screen

        setup, frame = self.pictured()
        self._monitor = self._monitor or Monitor(setup)
        if self.render_mode == "rgb_array":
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
        roles: Sequence[Role],
        most: int | None = None,
    ) -> None:
        """Drives the seats that have these roles, up to `most` of them."""
        super().__init__(render_mode)
        self.roles, self.most = roles, most
        self.scenario = load_scenario(scenario, overrides)
        idle = _idle_policies(self.scenario, roles, most)
        self.scenario = load_scenario(scenario, {**(overrides or {}), **idle})
        self._seat(0)
        if not self.seats:
            raise BadInputError(f"the scenario has no {' or '.join(roles) or 'seat'} to drive")

    def unpack(self, observation: Observation) -> dict[str, Observation]:
        """The named fields of an observation, or of a batch of them."""
        return self.observer.unpack(observation)

    def pictured(self) -> tuple[Setup, Frame]:
        return self.model.setup, self.model.frame()

    def begin(self, seed: int | None, rng: np.random.Generator) -> list[Observation]:
        """Start the episode that `adhoclab run` plays for this seed, or for one that is drawn."""
        for _ in range(_MAX_DRAWS):
            self._seat(int(rng.integers(2**63)) if seed is None else seed)
            if self.model.running:
                break
            seed = None  # a prey may start surrounded, and neither API can say so at a reset
        else:
            raise BadInputError("the scenario's episodes are over before their first step")
        self.show_start()
        views, actions = self.model.views, np.full(len(self.model.players), NOTHING, np.int32)
        return [self.observer.observe(seat, views[seat], actions) for seat in self.seats]

    def advance(self, actions: Sequence[int]) -> tuple[list[Observation], float, bool, bool]:
        """The observations, the team's reward, and whether it terminated or was truncated."""
        model = self.model
        if not (self._begun and model.running):
            raise RuntimeError("no episode is running: call reset() first")
        for seat, action in zip(self.seats, actions, strict=True):
            model.choose(seat, action)
        before, earned = model.views, model.reward
        model.step()
        reward, observations = float(model.reward - earned), []
        for seat in self.seats:
            step = Transition(before[seat], model.actions, model.views[seat], reward)
            step = model.witness(seat, step)
            observations.append(self.observer.observe(seat, step.after, step.actions))
        self.show()
        return observations, reward, model.finished, not (model.running or model.finished)

    def _seat(self, seed: int) -> None:
        self.model = model(self.scenario, seed)
        setup = self.model.setup
        self.seats = [seat for role in self.roles for seat in setup.seats_of(role)][: self.most]
        self.observer: Observer = resolve_name(self.scenario.observer)(self.model, self.seats)


def _idle_policies(scenario: Scenario, roles: Sequence[Role], most: int | None) -> Overrides:
    """Settings under which driven seats pay for no planner or estimator."""
    settings = scenario.settings()
    idle: dict[str, str] = {}
    for role in {Role.LEARNER, Role.ADVERSARY}.intersection(roles):
        table = settings.get(role, {})
        if most is None or table.get("count", 1) <= most:
            cheapest = {"policy": "random", "estimator": "prior"}
            idle |= {f"{role}.{key}": name for key, name in cheapest.items() if key in table}
    return idle
