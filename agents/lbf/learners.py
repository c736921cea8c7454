"""The learners of `lbf`, and what it tells the estimators and planners that know no world."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.lbf import FEATURES, FORMAT, LbfScene, make_scene
from adhoclab.agents.lbf.foragers import FORAGERS, GUIDE
from adhoclab.agents.planners.uct import Rollouts
from adhoclab.agents.types.compiled import UNIFORM
from adhoclab.agents.types.guesses import NO_TARGET
from adhoclab.agents.types.models import Models
from adhoclab.sim.arrays import Fields, Floats, Ints, ints
from adhoclab.sim.lbf import check_room, rules
from adhoclab.sim.lbf.rules import ACTIONS, COLUMN, DOWN, LEVEL, LOAD, NONE, NORTH, RIGHT, ROW, lay
from adhoclab.sim.lbf.view import LbfView
from adhoclab.sim.policy import Briefing, Policy, Transition, Truth
from adhoclab.sim.rng import Stream, stream_from


class LbfModels(Models):
    format = FORMAT
    library = (*FORAGERS, UNIFORM)
    guide = GUIDE
    feature_count = FEATURES

    def scene(self, view: LbfView, stream: Stream, spare: Any = None) -> LbfScene:
        return make_scene(view.checked(self.known.seats), stream)

    def view_of(self, scene: LbfScene) -> LbfView:
        players, foods, field, _ = scene.state
        unexplored = np.full(field.shape, not scene.is_whole)
        steps_left = max(scene.steps_left.item(), 0)
        return LbfView.of(players, foods, unexplored, scene.laid.item(), steps_left)

    def new_episode(self, rng: np.random.Generator) -> LbfView:
        """Like the opening in its size, and in whether every food takes the whole team."""
        start: LbfView = self.opening
        counts = self.known.seats, max(len(start.foods), 1)
        check_room(start.size, *counts)
        state = rules.blank_state(start.size, *counts)
        coop = bool((start.foods[:, LEVEL] >= start.players[:, LEVEL].sum()).all())
        laid, nowhere = lay(state, coop, stream_from(rng)), np.zeros(state.field.shape, bool)
        numbers = laid, start.steps_left, start.sight, start.food_count
        return LbfView.of(state.players, state.foods, nowhere, *numbers)

    def target_count(self, view: LbfView) -> int:
        return int(np.size(view.unexplored))

    def scale(self, view: LbfView) -> float:
        return max(view.laid, 1) / max(int(np.sum(view.foods, axis=0)[LEVEL]), 1)

    def evidence(self, transition: Transition[Any], seat: int) -> Floats | None:
        """If it stood still, each action that would have had the same outcome by the rules."""
        if transition.actions[seat] != NONE:
            return super().evidence(transition, seat)
        before, after = (
            it.checked(self.known.seats) for it in (transition.before, transition.after)
        )
        actions = ints(np.clip(transition.actions, NONE, ACTIONS - 1)).reshape(self.known.seats)
        misses, rewards = np.zeros(ACTIONS), np.zeros(len(actions))
        for actions[seat] in range(ACTIONS):
            state = rules.make_state(before.size, before.players, before.foods)
            collected = rules.step(state, actions, 1, rewards)
            surplus = collected > 0 and len(after.foods) >= len(before.foods)
            misses[actions[seat]] = (state.players != after.players).any(axis=1).sum() + surplus
        return (misses == misses.min()).astype(float)  # type: ignore[no-any-return]


class Guide:
    """The rule of thumb of rollouts, in a real seat: it joins those who need it soonest."""

    def __init__(self, briefing: ModelBriefing) -> None:
        self.models, self.seat = briefing.models, briefing.seat
        self.me = self.models.format.stand_in(self.models.guided)

    def probabilities(self, view: LbfView, targets: ArrayLike) -> Floats:
        self.models.at(view).team["target"] = targets
        return self.models.probabilities(view, self.seat, self.me)[0]  # type: ignore[no-any-return]


class Helper(Rollouts):
    """Plans where those in sight could lift a food that it knows of, and otherwise searches.

    It leaves its guide only for a clear gain. With time to spare it would otherwise wander, and
    a teammate that reads it, or waits for it, would be misled.
    """

    only_in = "lbf"
    default_estimator = "tracking"
    MARGIN = 0.025  # of the best value

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        self.habit, self.searcher, self.has_planned = Guide(briefing), Searcher(briefing), False

    def act(self, view: LbfView) -> int:
        self.has_planned = bool((view.foods[:, LEVEL] <= view.players[:, LEVEL].sum()).any())
        if not self.has_planned:
            return self.searcher.act(view)
        with self.briefing.effort.timed():
            simulator = self.imagine(view)
            simulator.search(self.search)
        targets = simulator.future.samples["target"].T
        usual = self.habit.probabilities(view, [np.bincount(it + 1).argmax() - 1 for it in targets])
        values = self.search.statistics()["values"]
        scores = values + self.MARGIN * (values.max() + 1e-9) * usual / usual.max()
        return int(self.rng.choice(np.flatnonzero(scores == scores.max())))

    def mind(self) -> Fields:
        return super().mind() if self.has_planned else {}


class ToldTarget(Policy[LbfView]):
    """Goes where its teammates are heading, with no planning."""

    only_in = "lbf"
    informed = True

    def __init__(self, briefing: ModelBriefing, truth: Truth) -> None:
        super().__init__(briefing)
        self.habit, self.truth = Guide(briefing), truth

    def probabilities(self, view: LbfView) -> Any:
        targets = [mind.get("target", NO_TARGET) for mind in self.truth.minds()]
        return self.habit.probabilities(view, targets)


# What a learner does while those in sight can lift nothing that it knows of.

_SIGHT = 2  # that it counts on, in choosing where to look from
_PATIENCE = 12  # steps at one food, before it tries the next
_HESITATION = 0.5  # the chance that it gives way, after a step in which it got nowhere


class Searcher(Policy[LbfView]):
    """Explores, then waits at the first food in reading order, where others like it will come."""

    def __init__(self, briefing: Briefing[None]) -> None:
        super().__init__(briefing)
        self.waited, self.last = 0, [-1, -1]

    def act(self, view: LbfView) -> int:
        here = view.players[self.seat, :LEVEL].tolist()
        is_stuck, self.last = here == self.last, here
        if view.unexplored.any() or not len(view.foods):
            goal = self._viewpoint(view)
        else:
            goal = view.foods[self.waited // _PATIENCE % len(view.foods), :LEVEL]
            if abs(goal - here).sum() == 1:
                self.waited += 1
                return LOAD
        if is_stuck and self.rng.random() < _HESITATION:
            return int(self.rng.integers(LOAD))
        taken = [*view.foods[:, :LEVEL].tolist(), *view.players[:, :LEVEL].tolist()]
        (width, height), gaps = view.size, {}
        for move in range(NORTH, LOAD):
            row, column = here[ROW] + DOWN[move], here[COLUMN] + RIGHT[move]
            if 0 <= row < height and 0 <= column < width and [row, column] not in taken:
                gaps[move] = (
                    np.hypot(goal[ROW] - row, goal[COLUMN] - column) + self.rng.random() / 9
                )
        return min(gaps, key=gaps.__getitem__, default=NONE)

    def _viewpoint(self, view: LbfView) -> Ints:
        """The cell that shows the most that is new, for the steps that it takes."""
        worth = view.unexplored | (not view.unexplored.any())
        windows = sliding_window_view(np.pad(worth, _SIGHT), (2 * _SIGHT + 1,) * 2)
        rows, columns = np.indices(worth.shape)
        row, column, _ = view.players[self.seat]
        steps = abs(rows - row) + abs(columns - column)
        rates = windows.sum(axis=(2, 3)) * (steps > 0) / (steps + 1)
        rates[view.foods[:, ROW], view.foods[:, COLUMN]] = 0
        return ints(np.unravel_index(rates.argmax(), rates.shape))
