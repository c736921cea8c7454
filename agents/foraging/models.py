"""What foraging tells the estimators and planners that know no world."""

import sys
from dataclasses import replace
from itertools import product
from typing import Any, cast

import numpy as np

from adhoclab.agents.foraging.ambush import AMBUSHER
from adhoclab.agents.foraging.distances import Distances
from adhoclab.agents.foraging.leaders import F1, F2, F3, L1, L2, L3, L4, L5, L6
from adhoclab.agents.foraging.scene import FEATURES, FORMAT, ForagingScene, make_guesses
from adhoclab.agents.foraging.walkers import Follower, Walker, aim
from adhoclab.agents.foraging.walking import (
    GREEDY,
    STATIC,
    Chooser,
    LinkedChooser,
    Walking,
    retarget_all,
)
from adhoclab.agents.types.compiled import UNIFORM, CompiledType, predict
from adhoclab.agents.types.futures import PlainTeam
from adhoclab.agents.types.guesses import Guess, Guesses
from adhoclab.agents.types.linked import Linked
from adhoclab.agents.types.models import Adapter, Knowledge, Models
from adhoclab.sim.arrays import Floats, frozen, ints
from adhoclab.sim.foraging import rules
from adhoclab.sim.foraging.rules import ACTIONS, LOAD, MOVES, NO_ITEM
from adhoclab.sim.foraging.setup import Forager, Item, Parameters
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.frame import Role
from adhoclab.sim.policy import NO_ACTION, Briefing, Policy, Transition, Truth
from adhoclab.sim.rng import Stream

_LONGEST_WAIT = 64  # steps
_NO_SLIPS = np.zeros(ACTIONS)
_WANDERING = np.append(np.full(MOVES, 1 / MOVES), 0.0)


def only_chooses(kind: type[Any]) -> bool:
    """Whether a class leaves its moves to Walker, so that a distance table can make them."""
    moves = ("act", "walk", "idle")
    return all(getattr(kind, it, None) is getattr(Walker, it) for it in moves)


def _walking(choosers: Linked) -> Walking:
    return Walking(LinkedChooser(choosers))


class WalkingTeam(PlainTeam):
    """Leaves a Walker's moves to compiled code, and asks it only when its choice can change.

    That is when its target has gone. With none it is asked again after 1, 2, 4... steps.
    """

    models: "ForagingModels"

    def begin(self, draw: int) -> None:
        super().begin(draw)
        steady = self.models.choosers - self.models.restless
        self.is_eager = any(type(policy) not in steady for policy in self.policies)
        self.left, self.wait, self.due = -1, 1, 0

    def __call__(self) -> None:
        elapsed, left = self.future.elapsed.item(), self.future.scene.state.left.item()
        if elapsed == 0 or self.is_eager or left != self.left or elapsed >= self.due:
            self.has_idlers = False
            super().__call__()
            self.wait = min(2 * self.wait, _LONGEST_WAIT) if left == self.left else 1
            self.left, self.due = left, elapsed + self.wait if self.has_idlers else sys.maxsize

    def decide(self, policy: Any, view: ForagingView, actions: Any) -> None:
        models, present = self.models, view.state.present.item
        if type(policy) not in models.choosers:
            return super().decide(policy, view, actions)
        is_settled = policy.target != NO_ITEM and present(policy.target)
        if not is_settled or self.left < 0 or type(policy) in models.restless:
            me, target = self.future.scene.team[policy.seat], aim(policy, view)
            if target != NO_ITEM and present(target):
                me["kind"], me["target"] = models.guided, target
            else:  # a leader that sees nothing wanders
                me["kind"], me["target"], me["radius"] = models.kind_of(L1), NO_ITEM, 0
                self.has_idlers = True
        return None


class ForagingModels(Models):
    format = FORMAT
    library = (L1, L2, L3, L4, L5, L6, F1, F2, F3, GREEDY, UNIFORM, STATIC, AMBUSHER)
    guide, idler = GREEDY, STATIC
    team_class = WalkingTeam
    feature_count = FEATURES
    slip = 0.08  # live foragers take detours that the tables don't show

    def __init__(self, known: Knowledge, rng: np.random.Generator) -> None:
        super().__init__(known, rng)
        self.adversaries, self.has_adversaries = 1, True  # as in the paper, whatever the settings
        # Followers go by the others' levels, for which these stand in.
        self.middle, self.level = sum(known.parameter_range) / 2, known.parameters[0]
        self.levels = np.where(np.arange(known.seats) == known.seat, self.level, self.middle)
        self.distances, self._elsewhere = Distances(), Distances(in_place=False)
        classes = [known.types[name].model for name in self.plain.values()]
        self.choosers = set(filter(only_chooses, classes))
        # Those that may change target while it is still there, as the episode shows.
        self.restless = {kind for kind in classes if kind.observe is not Policy.observe}

    def start(self, view: ForagingView) -> None:
        super().start(view)
        self.real: tuple[ForagingView, ...] = (view,)

    def follow(self, transition: Transition[ForagingView]) -> None:
        super().follow(transition)
        self.real = transition.before, transition.after

    def scene(self, view: ForagingView, stream: Stream, spare: Any = None) -> ForagingScene:
        is_real = any(view is it for it in self.real)
        view = view.checked(self.known.seats, self.known.seat)
        if len(view.weights) != len(self.opening.weights):
            raise ValueError(f"a view needs a row for each of {len(self.opening.weights)} items")
        distances = (self.distances if is_real else self._elsewhere).to_items(view)
        if spare and view.board is spare.board:
            scene = ForagingScene(view.board, view.state, distances, *spare[3:])
        else:
            team = make_guesses(self.random, np.ones((self.known.seats, 3)))
            levels, scratch = np.ones(len(team)), np.zeros(ACTIONS)
            hidden = rules.make_hidden(view.board, levels.copy(), stream)
            working = view.state.copy(), hidden, levels, team, stream, scratch
            scene = ForagingScene(view.board, view.state, distances, *working)
        scene.team["level"] = self.levels
        return scene

    def at(self, view: ForagingView) -> ForagingScene:
        return cast(ForagingScene, super().at(view))

    def view_of(self, scene: ForagingScene) -> ForagingView:
        return ForagingView.of(scene.board, scene.state)

    def own_guess(self, kind: int, *, honest: bool) -> Guesses:
        return make_guesses(kind, np.array([[self.level, 1.0, 1.0]]), honest=honest)

    def empty_seats(self, view: ForagingView) -> list[int]:
        return view.away

    def target_count(self, view: ForagingView) -> int:
        return len(view.weights)

    def scale(self, view: ForagingView) -> float:
        return 1 / max(int(view.state.left[0]), 1)

    @classmethod
    def adapt(cls, model: CompiledType) -> CompiledType:
        return Walking(model) if isinstance(model, Chooser) else model

    @classmethod
    def open_families(cls, models: list[CompiledType]) -> list[tuple[Adapter, list[CompiledType]]]:
        choosers = [model for model in models if hasattr(model, "choose")]
        others = [model for model in models if not hasattr(model, "choose")]
        return [(_walking, choosers), *super().open_families(others)]

    def live(self, model: CompiledType, briefing: Briefing[Any], truth: Truth) -> Policy[Any]:
        if isinstance(model, Chooser):
            return Follower(briefing, truth, model)
        return super().live(model, briefing, truth)

    def ask(self, policy: Any, view: ForagingView) -> Floats:
        if type(policy) not in self.choosers:
            return super().ask(policy, view)
        before, target = policy.target, aim(policy, view)
        if before not in (target, NO_ITEM) and view.state.present[before]:
            self.restless.add(type(policy))
        if target == NO_ITEM or not view.state.present[target]:
            return _WANDERING
        guess, row = make_guesses(self.guided, np.ones((1, 3)), target), np.zeros((1, ACTIONS))
        predict(self.families, self.at(view), policy.seat, guess, _NO_SLIPS, row)
        return row[0]  # type: ignore[no-any-return]

    def retarget(self, view: ForagingView, seats: Any, guesses: Guesses) -> None:
        """Have a row of guesses at each seat choose targets, unless theirs are still there."""
        position = view.board, view.state, self.levels
        retarget_all(self.families, *position, ints(seats), guesses)
        for kind, (seat, row) in product(self.plain, zip(seats, guesses, strict=True)):
            is_there = seat in self.others and seat not in view.away
            if is_there and issubclass(self.known.types[self.plain[kind]].model, Walker):
                aimless = (row["target"] == NO_ITEM) | ~view.present[row["target"]]
                for copies, columns in self.plain_types.grouped(seat, kind, row, aimless):
                    walker: Any = copies.draw()
                    walker.target = NO_ITEM
                    row["target"][columns] = aim(walker, view)

    def witness(self, transition: Transition[Any], guess: Guess) -> Transition[Any]:
        """Teammates see through the fog, so an action that went unseen is taken for standing."""
        actions = transition.actions
        return replace(transition, actions=frozen(np.where(actions == NO_ACTION, LOAD, actions)))

    def supposed(self, seat: int, name: str, guess: Guess) -> Any:
        """The board as the agent saw it open. The others are teammates of middling parameters."""
        view, middling = self.opening, Parameters(self.middle, self.middle, self.middle)
        seats = [
            Forager(Role.TEAMMATE, "", tuple(place), int(facing), middling)
            for place, facing in zip(view.positions.tolist(), view.state.facing, strict=True)
        ]
        own = Parameters(*FORMAT.parameters_of(guess).tolist())
        seats[seat] = replace(seats[seat], policy=name, parameters=own)
        me = self.known.seat
        seats[me] = replace(seats[me], role=Role.LEARNER, parameters=Parameters(self.level, 1, 1))
        items = map(Item, map(tuple, view.item_positions.tolist()), view.weights.tolist())
        return replace(self.known.setup, seats=tuple(seats), items=tuple(items))  # type: ignore[type-var]
