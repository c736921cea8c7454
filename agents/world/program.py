"""A user's compiled world and its types, as functions that our compiled code calls by address.

Each function takes a tuple that begins with a scene's `Addresses`, and checks the user's answer.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numba import carray
from numba.np.unsafe.ndarray import to_fixed_tuple

from adhoclab.agents.types.compiled import BY_CHANCE
from adhoclab.agents.types.linked import METHODS, UsersType
from adhoclab.agents.world.compiled_policy import options_of
from adhoclab.sim.linking import Callee, links_to, pointer, whole_number
from adhoclab.sim.policy import Policy
from adhoclab.sim.records import Generator
from adhoclab.sim.translation import Translation
from adhoclab.sim.world.game import defines
from adhoclab.sim.world.members import Members
from adhoclab.sim.world.packing import Packing
from adhoclab.sim.world.rules import Rules

CALLS = ("start", "step", "look", "guided_action", "view", "observation")
START, STEP, LOOK, GUIDE, VIEW, OBSERVATION = range(len(CALLS))

_BLAMED = {"look": "is_finished() or legal_actions", "view": "observe", "observation": "observe"}


class Addresses(NamedTuple):
    """Of a scene's arrays. To hand over the arrays themselves would take longer than a step."""

    state: Any
    scratch_state: Any
    seen: Any
    actions: Any
    reward: Any
    legal: Any
    memory: Any
    team: Any
    stream: Any


class Program:
    """One world with one set of settings. Nothing is compiled until it is first called."""

    def __init__(self, rules: Rules, types: Mapping[type, Any], guess: Any) -> None:
        """`types` has each class's table of options, and `guess` is a guess's dtype."""
        self.rules, self.translation = rules, Translation(allocates=True)
        opening = rules.start(np.random.default_rng(0))
        self.states, self.views = Packing(opening), Packing(rules.view(opening, 0))
        self._read = self.states.reader(self.translation)
        self._opened = self._opener(guess)
        self._members = {it: Members(it, self.translation) for it in (type(rules.world), *types)}
        self._world = self._members[type(rules.world)].maker(rules.world, {}, ["parameters"])
        self._view = self._method("observe", lambda world, state, seat: state)
        name = type(rules.world).__name__
        self.callees = [
            Callee(
                f"{name}.{_BLAMED.get(call, call)}()", self._wrap(getattr(self, f"_{call}_call")())
            )
            for call in CALLS
        ]
        self.links = links_to(self.callees).view()
        self.links.flags.writeable = False  # so that boards share it
        self._types: dict[Any, UsersType] = {}

    def type_of(self, kind: type, table: Any) -> UsersType:
        options = options_of(kind, table)
        if (key := (kind, repr(options))) not in self._types:
            own = ["seat", "task", "parameters", "memory", "rng", "world"]
            method = "probabilities" if kind.act is Policy.act else "act"  # type: ignore[attr-defined]
            entry = self._decision_call(kind, method, self._members[kind].maker(kind, options, own))
            callee = Callee(f"{kind.__name__}.{method}()", self._wrap(entry))
            self._types[key] = UsersType(
                kind.__name__, [callee if it == method else None for it in METHODS]
            )
        return self._types[key]

    def _start_call(self) -> Callable[..., int]:
        """Draws the strangers' parameters, and then the opening state."""
        start, world, opened = self._method("start"), self._world, self._opened
        write, learners = self.states.writer(self.translation), self.rules.world.learner.count  # type: ignore[attr-defined]
        ranges = self.rules.ranges.items()
        draws = [f"me.{name} = rng.uniform({low}, {high})" for name, (low, high) in ranges]
        draw_parameters = self.translation.generated("me, rng", draws, {})

        def call(arguments: Any) -> int:
            scene = opened(arguments[0])
            for seat in range(learners, len(scene.team)):
                draw_parameters(scene.team[seat], Generator(scene.stream))
            write(scene.state, start(world((scene.team,)), Generator(scene.stream)))
            return 0

        return call

    def _step_call(self) -> Callable[..., int]:
        step, world, read = self._method("step"), self._world, self._read
        write, seats = self.states.writer(self.translation), len(self.rules.every_action)
        opened = self._opened

        def call(arguments: Any) -> int:
            scene = opened(arguments[0])
            actions, task = to_fixed_tuple(scene.actions, seats), np.int64(scene.team[0].task)
            state, reward = step(
                world((scene.team,)), read(scene.state), actions, task, Generator(scene.stream)
            )
            write(scene.scratch_state, state)  # not over the old one, which it may be a view of
            scene.reward[0] = reward
            if not np.isfinite(scene.reward[0]):
                raise ValueError("the reward should be a finite number")
            return 0

        return call

    def _look_call(self) -> Callable[..., int]:
        """Whether the state is final. It also marks the legal actions."""
        is_finished = self._method("is_finished", lambda world, state: False)
        mark, world, read = self._marking(), self._world, self._read
        opened = self._opened

        def call(arguments: Any) -> int:
            scene = opened(arguments[0])
            rules, state = world((scene.team,)), read(scene.state)
            if is_finished(rules, state):
                return 1
            mark(rules, state, scene.legal)
            return 0

        return call

    def _marking(self) -> Any:
        if not self.rules.has_illegal_actions:
            return self._wrap(lambda world, state, legal: None)
        legal_actions = self._method("legal_actions")
        counts = np.array([len(actions) for actions in self.rules.every_action])

        def mark(world: Any, state: Any, legal: Any) -> None:
            for seat in range(len(legal)):
                for action in range(legal.shape[1]):
                    legal[seat, action] = False
                is_empty = True
                for given in legal_actions(world, state, seat):
                    if not 0 <= whole_number(given) < counts[seat]:
                        raise ValueError("it gave an action that the seat does not have")
                    legal[seat, given], is_empty = True, False
                if is_empty:
                    raise ValueError("a seat has no legal action")

        return self._wrap(mark)

    def _guided_action_call(self) -> Callable[..., int]:
        if not defines(self.rules.world, "guided_action"):
            return lambda arguments: BY_CHANCE
        guided_action, world, read = self._method("guided_action"), self._world, self._read
        opened = self._opened

        def call(arguments: Any) -> int:
            addresses, seat, task, is_misled = arguments
            scene = opened(addresses)
            given = guided_action(world((scene.team,)), read(scene.scratch_state), seat, task)
            if given is None:
                return BY_CHANCE
            action = whole_number(given + 0)
            if not (0 <= action < scene.legal.shape[1] and scene.legal[seat, action]):
                if is_misled:
                    return BY_CHANCE
                raise ValueError("it gave an action that is not legal")
            return action

        return call

    def _view_call(self) -> Callable[..., int]:
        view, world, read = self._view, self._world, self._read
        write = self.views.writer(self.translation)
        opened = self._opened

        def call(arguments: Any) -> int:
            scene, seat = opened(arguments[0]), arguments[1]
            write(scene.seen, view(world((scene.team,)), read(scene.state), seat))
            return 0

        return call

    def _observation_call(self) -> Callable[..., int]:
        """Writes a seat's view and parameters as the environments give them.

        It returns where the last actions and the task go, which is between the two.
        """
        view, world, read, opened = self._view, self._world, self._read, self._opened
        seats, names = len(self.rules.every_action), list(self.rules.ranges)
        flatten = self.views.flattener(self.translation, seats)
        size = sum(np.size(field) for field in self.views.example)
        length = size + seats + 1 + len(names)
        lines = [f"out[{place - len(names)}] = me.{name}" for place, name in enumerate(names)]
        write_parameters = self.translation.generated("out, me", lines, {})

        def call(arguments: Any) -> int:
            scene, seat = opened(arguments[0]), arguments[1]
            out = carray(pointer(arguments[2]), length, np.float32)
            flatten(out, view(world((scene.team,)), read(scene.state), seat), seat)
            write_parameters(out, scene.team[seat])
            return size

        return call

    def _decision_call(self, kind: type, method: str, policy: Any) -> Callable[..., int]:
        decide = self._members[kind].methods[method]
        view, world, read = self._view, self._world, self._read
        own, opened = self._parameters_reader(), self._opened

        @self._wrap
        def ask(scene: Any, seat: Any, me: Any) -> Any:
            rules, memory = world((scene.team,)), scene.memory[seat : seat + 1]
            seat, task, rng = np.int64(seat), np.int64(me.task), Generator(scene.stream)
            told = seat, task, own(me), memory, rng, rules
            memory[0] = me.memory
            answer = decide(policy(told), view(rules, read(scene.state), seat))
            me.memory = memory[0]
            return answer

        def act(arguments: Any) -> int:
            action = whole_number(ask(opened(arguments[0]), arguments[1], arguments[2]))
            if action < 0:
                raise ValueError("an action cannot be negative")
            return action

        def fill(arguments: Any) -> int:
            addresses, seat, me, out = arguments
            scene = opened(addresses)
            chances, total, kept = ask(scene, seat, me), 0.0, 0.0
            if len(chances) != len(out):
                raise ValueError("it should give a chance for each action")
            for action in range(len(out)):
                out[action] = chances[action] * scene.legal[seat, action]
                total, kept = total + chances[action], kept + out[action]
            if kept == 0 and total != 0:
                raise ValueError("it gives no chance to a legal action")
            for action in range(len(out) if kept != total else 0):
                out[action] *= total / kept
            return 0

        return act if method == "act" else fill

    def _parameters_reader(self) -> Any:
        """A compiled function from a guess to its parameters."""
        fields = "".join(f"me.{name}, " for name in self.rules.ranges)
        scope = {"Parameters": type(self.rules.middling[0])}
        return self.translation.generated("me", [f"return Parameters({fields})"], scope)

    def _opener(self, guess: Any) -> Any:
        """A compiled function from `Addresses` to their arrays, whose shapes are then constants."""
        rules, words, view_words = self.rules, self.states.words, self.views.words
        seats, most = len(rules.every_action), max(map(len, rules.every_action))

        def arrays(at: Any) -> Any:
            return Addresses(
                carray(pointer(at.state), words, np.int64),
                carray(pointer(at.scratch_state), words, np.int64),
                carray(pointer(at.seen), view_words, np.int64),
                carray(pointer(at.actions), seats, np.int64),
                carray(pointer(at.reward), 1, np.float64),
                carray(pointer(at.legal), (seats, most), np.bool_),
                carray(pointer(at.memory), seats, np.int32),
                carray(pointer(at.team), seats, guess),
                carray(pointer(at.stream), 1, np.uint64),
            )

        return self._wrap(arrays)

    def _wrap(self, function: Callable[..., Any]) -> Any:
        return self.translation.wrapper(function)

    def _method(self, name: str, otherwise: Any = None) -> Any:
        return self._members[type(self.rules.world)].methods.get(name) or self._wrap(otherwise)
