"""A world in plain Python as a scene: the compiled search calls back for each step of its rules."""

import ctypes
from collections.abc import Callable
from copy import copy
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from adhoclab.agents.search import FREE
from adhoclab.agents.types.compiled import BY_CHANCE, draw_legal, random_action
from adhoclab.agents.types.futures import PlainTeam
from adhoclab.agents.types.guesses import Guess, Guesses
from adhoclab.agents.world.evidence import completed, fields_in_doubt
from adhoclab.agents.world.population import Particle
from adhoclab.sim.arrays import Bools, Floats, Ints, frozen_ints
from adhoclab.sim.compiled import call_python, operation
from adhoclab.sim.policy import Policy, Transition, legal_action, valid_action
from adhoclab.sim.rng import Stream
from adhoclab.sim.world.model import witnessed
from adhoclab.sim.world.states import State, identity

if TYPE_CHECKING:
    from adhoclab.agents.world.models import WorldModels

CALLS = ("reset", "step", "guided_action", "fingerprint", "features", "scatter")
RESET, STEP, GUIDE, FINGERPRINT, FEATURES, SCATTER = range(len(CALLS))
_SCRAMBLER = 0x2360ED051FC65DA44385DF649FCCF645  # the multiplier of PCG64


@operation
def guided_action(self: Any, seat: int) -> int:
    """What the world's rollout policy plays in a seat, or BY_CHANCE."""
    raise NotImplementedError


class Guide(NamedTuple):
    def act(self, scene: Any, seat: int, me: Guess) -> int:
        return guided_action(scene, seat)

    def sample(self, scene: Any, seat: int, me: Guess) -> int:
        return random_action(scene, seat)


class Idle(NamedTuple):
    def act(self, scene: Any, seat: int, me: Guess) -> int:
        return int(scene.idle_action)


class PlainScene(NamedTuple):
    calls: NDArray[np.int64]  # [call]: the `id` of its Playout's method
    over: Bools  # [1]
    decoy: Ints  # [1]: the sample whose hidden values the rollout policy is given, or FREE
    macro_action: Ints  # [1]: the number of the target that it heads for first, or FREE
    legal: Bools  # [seat, action]
    idle_action: int
    team: Guesses  # [seat]
    stream: Stream
    scratch: Floats  # [action]

    def reset(self) -> None:
        call_python(self.calls[RESET])

    def step(self, actions: Ints) -> float:
        return float(call_python(self.calls[STEP]))

    def is_over(self) -> bool:
        return bool(self.over[0])

    def is_legal(self, seat: int, action: int) -> bool:
        return bool(self.legal[seat, action])

    def random_action(self, seat: int) -> int:
        return draw_legal(self.stream, self.legal[seat])

    def aim(self, macro_action: int) -> None:
        self.macro_action[0] = macro_action

    def misinform(self, sample: int) -> None:
        self.decoy[0] = sample

    def guided_action(self, seat: int) -> int:
        return int(call_python(self.calls[GUIDE], seat, self.decoy[0]))

    def fingerprint(self) -> int:
        return int(call_python(self.calls[FINGERPRINT]))

    def features(self, seat: int) -> int:
        return int(call_python(self.calls[FEATURES]))

    def scatter(self) -> None:
        call_python(self.calls[SCATTER])

    def copy(self) -> "PlainScene":
        own = {name: getattr(self, name).copy() for name in ("calls", "over", "legal", "team")}
        return self._replace(**own)

    def view(self) -> State:
        playout = ctypes.cast(self.calls.item(RESET), ctypes.py_object).value.__self__
        return playout.rules.view(playout.state, playout.seat)


class Playout(PlainTeam):
    """The state of one simulation, and the policies of the other agents in it."""

    models: "WorldModels"

    def __init__(self, models: "WorldModels", samples: Guesses, particles: list[Particle]) -> None:
        self.models, self.samples, self.particles = models, samples, particles
        self.rules, self.seat, self.rng = (
            copy(models.rules),
            models.known.seat,
            models.playout_rngs[0],
        )
        self.hypotheses = models.hypothesis_numbers(samples).tolist()  # [draw, agent]
        self.parameters = models.format.parameters_of(samples).tolist()  # [draw, seat, parameter]
        self.types_rng = models.playout_rngs[1]
        self.in_doubt = fields_in_doubt(list({id(it): it.state for it in particles}.values()))
        self.policies: list[Policy[Any]] = []
        self.targets: dict[int, Any] = {}  # by seat: what the rollout policy is heading for
        self.macro_actions = models.targets_in(particles[0].state)
        self.numbers: dict[Any, int] = {}  # for each view met

    def attach(self, future: Any) -> None:
        self.future, self.actions = future, future.actions
        self._calls: list[Callable[..., Any]] = [getattr(self, name) for name in CALLS]
        future.scene.calls[:] = list(map(id, self._calls))

    def branch(self) -> "Playout":
        twin: Any = super().branch()
        twin.rules, twin.targets = copy(self.rules), self.targets.copy()
        twin.watchers = [it for it in twin.policies if type(it).observe is not Policy.observe]
        return twin  # type: ignore[no-any-return]

    def reset(self) -> None:
        draw = self.future.draw.item()
        if seed := self.future.common_seed:  # common random numbers
            _restart(self.rng, seed + draw)
            _restart(self.types_rng, 3 * seed + draw)
        self.row = draw % len(self.particles)
        if self.macro_actions:
            number = self.future.scene.macro_action.item()
            self.targets = {} if number == FREE else {self.seat: self.macro_actions[number]}
        self.begin_at(self.particles[self.row])

    def scatter(self) -> None:
        state = self.rules.start(self.rng)
        self.begin_at(self.models.true_particle(state, self.samples[self.row]))

    def begin_at(self, particle: Particle) -> None:
        rules, numbers = self.rules, self.hypotheses[self.row]
        if rules.ranges:
            rules.set_parameters(tuple(map(rules.parameters, self.parameters[self.row])))
        self.task = particle.task
        self.policies = [
            hypotheses.draw(number, self.types_rng)
            for hypotheses, number in zip(particle.hypotheses, numbers, strict=True)
            if number >= 0
        ]
        self.watchers = [it for it in self.policies if type(it).observe is not Policy.observe]
        self.future.scene.over[0] = False
        self.arrive(particle.state)

    def __call__(self) -> None:
        rules, state = self.rules, self.state
        for policy in self.policies:
            if rules.has_illegal_actions:
                policy.briefing.legal[:] = self.legal[policy.seat]
            view = rules.view(state, policy.seat) if rules.has_views else state
            self.actions[policy.seat] = policy.checked_act(view)

    def step(self) -> float:
        rules, before, actions = self.rules, self.state, self.actions.tolist()
        state, reward = rules.step(before, tuple(actions), self.task, self.rng)
        for policy in self.watchers:
            old, new = rules.view(before, policy.seat), rules.view(state, policy.seat)
            transition = Transition(old, frozen_ints(actions), new, reward)
            policy.observe(witnessed(rules, policy.seat, transition))
        self.arrive(state)
        return reward

    def arrive(self, state: State) -> None:
        self.state, rules = state, self.rules
        if rules.world.is_finished(state):
            self.future.scene.over[0] = True
        if rules.has_illegal_actions:
            mask = self.future.scene.legal
            self.legal = [rules.legal(state, seat) for seat in range(len(mask))]
            mask[:] = [[action in each for action in range(mask.shape[1])] for each in self.legal]

    def guided_action(self, seat: int, decoy: int) -> int:
        rules, state, task = self.rules, self.state, self.task
        is_misled = decoy != FREE and seat == self.seat
        if is_misled:
            other = self.particles[decoy]
            state = completed(state, other.state, self.in_doubt) if self.in_doubt else state
            task = other.task
        action = self._toward_target(state, seat) if self.macro_actions else None
        if action is None and (action := rules.world.guided_action(state, seat, task)) is None:
            return BY_CHANCE
        legal = self.legal[seat] if rules.has_illegal_actions else rules.every_action[seat]
        if type(action) is int and action in legal:
            return action
        if is_misled and action not in legal:  # which the truth does not allow
            return BY_CHANCE
        name = "toward()" if seat in self.targets else "guided_action"
        action = valid_action(action, len(rules.every_action[seat]), name)
        return legal_action(action, legal, name)

    def _toward_target(self, state: State, seat: int) -> int | None:
        """It keeps a target until that has gone. With no rollout policy, it then takes another."""
        world: Any = self.rules.world
        if seat not in self.targets and self.models.has_guide:
            return None
        targets = list(world.targets(state, seat))
        if seat not in self.targets or self.targets[seat] not in targets:
            self.targets.pop(seat, None)
            if self.models.has_guide or not targets:
                return None
            self.targets[seat] = targets[int(self.types_rng.random() * len(targets))]
        return world.toward(state, seat, self.targets[seat])  # type: ignore[no-any-return]

    def fingerprint(self) -> int:
        """Of what the planner would see, since it could not act on more."""
        view = self.rules.view(self.state, self.seat)
        return self.numbers.setdefault(identity(view), len(self.numbers))

    def features(self) -> int:
        return self.models.feature_row(self.rules.view(self.state, self.seat))


def _restart(rng: np.random.Generator, seed: int) -> None:
    """Seed a PCG64 generator, in a tenth of the time that making one takes."""
    words = {"state": pow(seed, 3, 1 << 128) * _SCRAMBLER % (1 << 128), "inc": 1}
    state = {"bit_generator": "PCG64", "state": words, "has_uint32": 0, "uinteger": 0}
    rng.bit_generator.state = state
