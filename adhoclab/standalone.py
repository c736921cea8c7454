"""A scenario's learner, for a loop that isn't ours. See docs/environments.md."""

import math
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from adhoclab.api import checked_seed
from adhoclab.scenarios.builder import seated
from adhoclab.scenarios.catalogue import resolved
from adhoclab.scenarios.loading import Overrides, Source, load_scenario, spelt_out
from adhoclab.scenarios.registry import WORLDS
from adhoclab.scenarios.schema import Scenario
from adhoclab.sim.arrays import Fields, frozen, frozen_ints
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.frame import Role, Setup
from adhoclab.sim.policy import NO_ACTION, Policy, Transition, Truth, valid_action
from adhoclab.sim.views import CheckedView


def agent(scenario: Source, seed: int = 0, overrides: Overrides | None = None) -> "Agent":
    """The scenario's first learner. Call `act` once a step, and `reset` between episodes."""
    # A name that spells out settings, as an lbforaging id does, is for its own world to judge.
    spelt = isinstance(scenario, str) and spelt_out(scenario)
    world = WORLDS.load(spelt["world"]) if spelt else load_scenario(scenario, overrides)
    kind: type[Agent] = resolved(world.agent_class)
    return kind(scenario, seed, overrides)


class Agent:
    """It is given its seat's view. A world that has another kind of observation extends it."""

    def __init__(self, source: Source, seed: int = 0, overrides: Overrides | None = None) -> None:
        self.scenario: Any = load_scenario(source, overrides)
        if is_informed(self.scenario):
            raise BadInputError("an informed policy or estimator needs the truth of our own world")
        self.reset(checked_seed(seed))

    def reset(self, seed: int | None = None) -> None:
        """Forget the episode. It plays the next as a new agent of this seed, or of a drawn one."""
        if seed is None:
            seed = int(self._seeds.integers(2**63))
        else:
            self._seeds: np.random.Generator = np.random.default_rng(checked_seed(seed))
        self._setup = self._draw_setup(seed)
        if not (learners := self._setup.seats_of(Role.LEARNER)):
            raise BadInputError("the scenario has no learner to play")
        self.seat = learners[0]
        self.policy: Any = learner_in(self.scenario, self._setup, self.seat, seed)
        self.view: Any = None
        self.action, self._steps = 0, 0

    def act(
        self,
        observation: Any,
        *,
        reward: float | None = None,
        actions: ArrayLike | None = None,
        legal: Iterable[int] | None = None,
    ) -> int:
        """Its action. The keywords are more evidence, for a caller that has it.

        `reward` is the team's in the last step, and `actions` are those of that step, by seat.
        `legal` lists the actions that it may take now.
        """
        # All is checked first, so that a call which is refused changes nothing.
        is_first = self.view is None
        reward = _checked_reward(reward)
        played = None if actions is None or is_first else self._checked_actions(actions)
        choices = None if legal is None else self._checked_legal(legal)
        view = self._read(observation)
        if is_first:
            self.policy.start(view)
        else:
            seen = frozen_ints(played or self._apparent_actions(view))
            step = Transition(self.view, seen, view, reward, hides_actions=played is None)
            self.policy.observe(step)
        self._set_legal(view, choices)
        self.view, self._steps = view, self._steps + 1
        self.action = self._playable(self.policy.checked_act(view))
        return self.action

    def mind(self) -> Fields:
        """Its beliefs, and the plan behind its last action."""
        return dict(self.policy.mind())

    def _draw_setup(self, seed: int) -> Setup:
        """One of our own episodes, which shows how many seats there are and what views are like."""
        model = self.scenario.build(seed)
        self._examples = model.views  # [seat]
        setup: Setup = model.setup
        return setup

    def _read(self, observation: Any) -> Any:
        if self._steps == self._setup.max_steps:
            raise ValueError(
                f"an episode has at most {self._steps} steps: call reset() before the next, "
                "or override max_steps"
            )
        return self._checked_view(observation, self._examples[self.seat])

    def _checked_view(self, view: Any, example: Any) -> Any:
        if type(view) is not type(example):
            raise TypeError(
                f"an observation should be the seat's view, a {type(example).__name__}, "
                f"not {type(view).__name__}"
            )
        if isinstance(view, CheckedView):  # a subclass's own check may refuse a view in fog
            return CheckedView.checked(view, len(self._setup.seats))
        return view

    def _apparent_actions(self, view: Any) -> list[int]:
        """Those of the last step, as far as the views show them."""
        actions = [NO_ACTION] * len(self._setup.seats)
        actions[self.seat] = self.action
        return actions

    def _set_legal(self, view: Any, legal: Sequence[int] | None) -> None:
        if legal and len(legal) < self.policy.briefing.actions:
            raise ValueError("every action is always legal in this world, so leave out legal=")

    def _playable(self, action: int) -> int:
        return action

    def _checked_actions(self, actions: ArrayLike) -> list[int]:
        given, seats = np.asarray(actions), len(self._setup.seats)
        if given.shape != (seats,) or given.dtype.kind not in "iu":
            raise ValueError(
                f"actions should be a whole number for each of {seats} seats, not {actions!r}"
            )
        played: list[int] = given.tolist()
        for seat, action in enumerate(played):
            if action != NO_ACTION or seat == self.seat:
                valid_action(action, self._setup.action_count(seat), seat)
        return played

    def _checked_legal(self, legal: Iterable[int]) -> list[int]:
        given, count = np.array(list(legal)), self.policy.briefing.actions
        distinct = set(given.ravel().tolist())
        is_list = given.dtype.kind in "iu" and given.shape == (len(distinct),)
        if not (is_list and distinct.issubset(range(count))):
            raise ValueError(
                f"legal should list one or more of the actions 0 to {count - 1}, each once, not "
                f"{given.tolist()}; numpy.flatnonzero makes such a list of a mask"
            )
        return sorted(distinct)


class WorldAgent(Agent):
    """In a `World`, a view may also come as a dict or a tuple, whose fields are lists or arrays."""

    def _checked_view(self, view: Any, example: Any) -> Any:
        names = example._fields
        if hasattr(view, "_asdict"):
            view = view._asdict()
        elif isinstance(view, tuple) and len(view) == len(names):
            view = dict(zip(names, view, strict=True))
        if not (isinstance(view, Mapping) and set(view) == set(names)):
            given = ", ".join(map(str, view)) if isinstance(view, Mapping) else type(view).__name__
            raise TypeError(
                f"an observation should be the seat's view, with the fields {', '.join(names)}, "
                f"not {given}"
            )
        fields = [_field_like(getattr(example, name), view[name], name) for name in names]
        return example._make(fields)

    def _set_legal(self, view: Any, legal: Sequence[int] | None) -> None:
        models = self.policy.models
        if not models.rules.has_illegal_actions:
            return super()._set_legal(view, legal)
        models.legal = legal
        self.policy.briefing.legal[:] = legal or models.surely_legal(view)
        return None


def is_informed(scenario: Scenario) -> bool:
    """Whether its learner's policy or estimator is handed the truth."""
    learner = scenario.learner
    if named := scenario.types.get(learner.policy):
        policy = scenario.catalogue("teammate type").load(getattr(named, "class"))
    else:
        policy = scenario.catalogue("learner").load(learner.policy)
    name = learner.estimator or getattr(policy, "default_estimator", None) or "prior"
    estimator = scenario.catalogue("estimator").load(name)
    return any(getattr(each, "informed", False) for each in (policy, estimator))


def learner_in(scenario: Scenario, setup: Setup, seat: int, seed: int) -> Policy[Any]:
    """A seat's policy as an episode would have it, in any wrappers, but with no episode."""
    policy = seated(scenario, Truth(setup), seat, seed)
    wrapped: Policy[Any] = scenario.dressed(setup, [policy] * len(setup.seats))[seat]
    return wrapped


def _checked_reward(reward: Any) -> float | None:
    if reward is None:
        return None
    if not (isinstance(reward, Real | np.bool_) and math.isfinite(reward)):
        raise ValueError(f"reward should be a finite number, the team's, not {reward!r}")
    return float(reward)


def _field_like(example: Any, value: Any, name: str) -> Any:
    """A field of a view in the form that the world gives it, which nothing can change."""
    try:
        array = np.array(value)
        fits = array.shape == np.shape(example) and np.isfinite(array).all()
    except (TypeError, ValueError):  # it is ragged, or holds no numbers
        fits = False
    if not fits:
        raise ValueError(
            f"the view's {name} should be numbers in the shape {np.shape(example)}, not {value!r}"
        )
    if isinstance(example, np.ndarray):
        return frozen(array.astype(example.dtype))
    return _nested_like(example, value.tolist() if hasattr(value, "tolist") else value)


def _nested_like(example: Any, value: Any) -> Any:
    if isinstance(example, tuple):
        parts = map(_nested_like, example, value)
        return example._make(parts) if hasattr(example, "_make") else tuple(parts)
    is_whole = isinstance(example, int) and value == int(value)  # as a float array gives it
    return int(value) if is_whole and not isinstance(value, bool) else value
