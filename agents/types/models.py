"""The types that one agent has models of, and all that it can ask of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import groupby
from typing import Any, ClassVar, NamedTuple

import numba
import numpy as np
from numpy.typing import ArrayLike

from adhoclab.agents.basic import Random
from adhoclab.agents.types.compiled import UNIFORM, CompiledType, Families, Scene, predict, row_of
from adhoclab.agents.types.futures import PlainTeam
from adhoclab.agents.types.guesses import Guess, Guesses, GuessFormat, within_limits
from adhoclab.agents.types.linked import Linked, linked, users_type
from adhoclab.agents.types.live import Live
from adhoclab.agents.types.plain import PlainTypes
from adhoclab.sim.arrays import Floats
from adhoclab.sim.cache import is_ours
from adhoclab.sim.compiled import OpenFamily
from adhoclab.sim.frame import Setup
from adhoclab.sim.policy import NO_ACTION, Briefing, Policy, Transition, Truth
from adhoclab.sim.rng import Stream

_STRIDE = 1.2207440846057594  # its inverse powers step evenly through a cube (Roberts' sequence)

Adapter = Callable[[Linked], CompiledType]


def as_it_is(types: Linked) -> CompiledType:
    return types


class Type(NamedTuple):
    model: Any  # a Policy class, or a compiled type
    options: Any  # its table of the scenario


class Knowledge(NamedTuple):
    """What an agent is told of the world and of its possible teammates. None of it is secret."""

    seat: int
    seats: int
    actions: int  # how many a teammate has
    own_actions: int
    types: Mapping[str, Type]
    noise: float
    tasks: Sequence[float]  # the prior
    parameter_range: tuple[Any, Any]  # the lowest and highest, for all parameters or for each
    setup: Setup | None  # with its secrets blanked, for types that ask for the truth
    rules: Any = None  # those of a world that the general engine simulates
    parameters: Sequence[float] = ()  # its own, in a world whose agents have some
    switching: float = 0.0  # the chance, each step, that a teammate becomes another
    betrayal: float = 0.0  # or an adversary
    turnover: float = 0.0  # or leaves
    learners: int = 1
    adversaries: int = 0  # among the others, at first
    world: Any = None  # with its settings, and nothing hidden
    believed: Sequence[str] = ()  # those of the types that it believes possible
    legal: Sequence[int] = ()  # its own choices now, kept up to date


class Models:
    """A compiled world extends this with its scene, and the compiled types that it comes with."""

    format: GuessFormat = GuessFormat()
    library: ClassVar[tuple[CompiledType, ...]] = (UNIFORM,)
    guide: ClassVar[CompiledType] = UNIFORM  # how a planner plays in guided rollouts
    idler: ClassVar[CompiledType] = UNIFORM  # how an empty seat is imagined
    team_class: ClassVar[type[PlainTeam]] = PlainTeam
    feature_count: int = 0  # how many values its scene's `features` can take
    has_guide = sees_actions = sees_reward = True
    needs_features = False  # whether a learner will ask for them
    sees_vacancies: bool = False  # whether an action that is missing means an empty seat
    slip: ClassVar[float] = 0.0  # the share of actions that even the true model gets wrong

    def __init__(self, known: Knowledge, rng: np.random.Generator) -> None:
        self.known = known
        self.others = [seat for seat in range(known.seats) if seat != known.seat]  # in the team
        self.adversaries = known.adversaries  # how many it expects among them at first
        self.has_adversaries = bool(known.adversaries or known.betrayal)
        self.slips = self.with_noise(self.slip / known.actions)
        self.elapsed = 0  # steps, which its learner counts
        kinds, own, users, plain = dict(self.library_kinds()), [], [], []
        for name, (model, _) in known.types.items():
            if isinstance(model, type):
                plain.append(name)
            elif not is_ours(type(model)):
                users.append(model)
            elif id(model) not in kinds:
                own.append(model)
        kinds |= {id(model): kind for kind, model in enumerate(own, len(kinds))}
        self.families = self.library_families() + self._in_families(own)
        for member, models in self.open_families(users):
            types = [None] * len(kinds) + [users_type(model) for model in models]
            kinds |= {id(model): kind for kind, model in enumerate(models, len(kinds))}
            self.families += (OpenFamily(member(linked(types)), len(kinds)),)
        self.plain = dict(enumerate(plain, len(kinds)))  # their names, by kind
        self.kinds = {name: kinds.get(id(each.model), -1) for name, each in known.types.items()}
        self.kinds |= {name: kind for kind, name in self.plain.items()}
        self.kind_count = len(kinds) + len(plain)
        self.random, self.guided = kinds[id(UNIFORM)], kinds[id(self.guide)]
        self.outsider = self.random  # the kind of a seat that is not among `others`
        self.plain_types = PlainTypes(self, rng)
        self._vacant: tuple[list[int], list[int]] = [], []  # in the last two steps
        self._last_view: Any = None
        self._scene: tuple[Any, Any] = None, None  # the last from `at`, and its view
        self.stream = np.zeros(1, np.uint64)  # that scene's

    @classmethod
    @cache
    def library_kinds(cls) -> dict[int, int]:
        """By `id`, since NamedTuples of different classes can be equal."""
        return {id(model): kind for kind, model in enumerate(cls.library)}

    @classmethod
    def kind_of(cls, model: CompiledType) -> int:
        return cls.library_kinds()[id(model)]

    def spread(self, kinds: ArrayLike, count: int, offset: Floats | float = 0.5) -> Guesses:
        """For each kind and task in turn, `count` guesses spread evenly over the parameters."""
        (low, high), size = np.array(self.known.parameter_range), len(self.format.parameters)
        steps = np.arange(count if size else 1)[:, None] * _STRIDE ** -np.arange(1.0, size + 1)
        kind, task, point = np.indices((np.size(kinds), len(self.known.tasks), len(steps)))
        points = low + (high - low) * ((offset + steps) % 1)
        return self.format.make(np.ravel(kinds)[kind], points[point], task=task).ravel()

    @property
    def steps_left(self) -> int:
        return max(int(self.known.world.max_steps) - self.elapsed, 1)

    def start(self, view: Any) -> None:
        self.opening = view

    def follow(self, transition: Transition[Any]) -> None:
        self.note_vacancies(transition)
        if self.plain:
            self.plain_types.history.append(transition)

    def note_vacancies(self, transition: Transition[Any]) -> None:
        self._last_view = transition.before
        if self.sees_vacancies and not transition.hides_actions:
            vacant = [seat for seat in self.others if transition.actions[seat] == NO_ACTION]
            self._vacant = self._vacant[1], vacant

    def with_noise(self, slips: ArrayLike) -> Floats:
        """[action]: the chance that it is played by a slip, or by the teammates' noise."""
        actions, noise = self.known.actions, self.known.noise
        chances: Floats = np.full(actions, noise / actions) + (1 - noise) * np.asarray(slips, float)
        return chances

    def probabilities(
        self, view: Any, seat: int, guesses: Guesses, slips: Floats | None = None
    ) -> Floats:
        """[guess, action], for a row of guesses at a seat. It brings their memory up to date."""
        self.check(guesses, view, 1)
        if seat not in range(self.known.seats):
            raise ValueError(f"there is no seat {seat!r}, only 0 to {self.known.seats - 1}")
        table = np.zeros((len(guesses), self.known.actions))
        slips = self.slips if slips is None else slips
        if seat in self.empty_seats(view):
            return table + 1 / table.shape[1]
        scene = self.at(view := view.checked())  # a new view, if this one could change
        predict(self.families, scene, int(seat), guesses, slips, table)
        for kind in self.plain:
            for copies, rows in self.plain_types.grouped(seat, kind, guesses, True):
                table[rows] = copies.probabilities(view) * (1 - slips.sum()) + slips
        return table

    def check(self, guesses: Guesses, view: Any, axes: int) -> None:
        """Compiled code does not check its indices."""
        if not self.format.fits(guesses) or guesses.ndim != axes:
            raise ValueError(f"guesses should come from make_guesses, and have {axes} axes")
        limits = self.kind_count, len(self.known.tasks), self.target_count(view)
        if not within_limits(guesses.ravel(), *limits):
            raise ValueError(
                "a guess's kind should be from 0 to {}, its task from 0 to {} and its target "
                "from -1 to {}".format(*(limit - 1 for limit in limits))
            )

    def at(self, view: Any) -> Scene:
        """A scene of this view to ask types in. It lasts until the next is asked for."""
        if view is not self._scene[0]:
            self._scene = view, self.scene(view, self.stream, self._scene[1])
        scene: Scene = self._scene[1]
        return scene

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_scene": (None, None)}  # a copy of its view would be writable

    # What a world may say differently.

    def scene(self, view: Any, stream: Stream, spare: Any = None) -> Scene:
        """A scene whose present is this view. It may take over the arrays of a spare one."""
        raise NotImplementedError

    def simulation(
        self, view: Any, samples: Guesses, stream: Stream, spare: Any
    ) -> tuple[Scene, PlainTeam | None]:
        """A scene for a planner, and whatever plays the types in it that are in plain Python."""
        team = self.team_class(self, samples) if self.plain else None
        return self.scene(view, stream, spare), team

    def types_in_python(self) -> list[str]:
        """Those that compiled code cannot play. It can play `random`."""
        return [it for it in self.plain.values() if self.known.types[it].model is not Random]

    def is_certain(self, samples: Guesses) -> bool:
        return False

    def feature_row(self, view: Any) -> int:
        """The row of a Q-table for a view."""
        return row_of(self.at(view), self.known.seat)

    def reveal(self, truth: Truth, guesses: list[Guesses]) -> None:
        """An oracle has been told each seat's true guess."""
        for seat, row in enumerate(guesses):
            self.plain_types.support[seat, row["kind"].item()] = row

    def playing(self, name: str, briefing: Briefing[Any], truth: Truth) -> Policy[Any]:
        """One of the types, in the agent's own seat."""
        model, options = self.known.types[name]
        briefing = replace(briefing, options=options)
        if not isinstance(model, type):
            return self.live(model, briefing, truth)
        return model(briefing, truth) if model.informed else model(briefing)  # type: ignore[attr-defined, no-any-return]

    def new_episode(self, rng: np.random.Generator) -> Any:
        """The opening view of a game of practice, or None if futures can `scatter`, and quicker."""

    def live(self, model: CompiledType, briefing: Briefing[Any], truth: Truth) -> Policy[Any]:
        return Live(briefing, self, model, self.format.true(truth.setup, briefing.seat))

    def own_guess(self, kind: int, *, honest: bool) -> Guesses:
        """A row of one guess: the agent itself, as it plays in its futures."""
        return self.format.stand_in(kind, honest=honest)

    def empty_seats(self, view: Any) -> Sequence[int]:
        """A seat is known to be empty once it has missed a turn."""
        return self._vacant[view is not self._last_view]

    def target_count(self, view: Any) -> int:
        return 0

    def scale(self, view: Any) -> float:
        """What brings the rewards that lie ahead to about 1, as the search's constant expects."""
        return 1.0

    def view_of(self, scene: Any) -> Any:
        raise NotImplementedError

    @classmethod
    def adapt(cls, model: CompiledType) -> CompiledType:
        """A compiled type, with the methods of `types.compiled` where it was written otherwise."""
        return model

    @classmethod
    def open_families(cls, models: list[CompiledType]) -> list[tuple[Adapter, list[CompiledType]]]:
        """Users' compiled types, sorted by what makes a compiled type of the links to them."""
        return [(as_it_is, models)]

    def ask(self, policy: Policy[Any], view: Any) -> Floats:
        if type(policy).act is Policy.act:
            return np.array(policy.checked_probabilities(view))
        row: Floats = self._certainties[policy.checked_act(view)]
        return row

    def evidence(self, transition: Transition[Any], seat: int) -> Floats | None:
        """[action]: 1 for each that a seat may have played. None if it went unseen."""
        action = transition.actions[seat]
        return self._certainties[action] if action >= 0 else None

    def witness(self, transition: Transition[Any], guess: Guess) -> Transition[Any]:
        """A step that the agent saw, as a teammate would have."""
        return transition

    def supposed(self, seat: int, name: str, guess: Guess) -> Setup:
        """The set-up as it would be if a guess were right."""
        assert self.known.setup
        setup, seats = self.known.setup, list(self.known.setup.seats)
        seats[seat] = replace(seats[seat], policy=name)
        task: dict[str, Any] = {"task": int(guess["task"])} if len(self.known.tasks) > 1 else {}
        return replace(setup, seats=tuple(seats), **task)

    @cached_property
    def _certainties(self) -> Floats:
        return np.eye(self.known.actions)

    @classmethod
    @cache
    def library_families(cls) -> Families:
        return cls._in_families(cls.library)

    @classmethod
    def _in_families(cls, models: Sequence[CompiledType]) -> Families:
        return tuple(tuple(run) for _, run in groupby(map(cls.adapt, models), numba.typeof))
