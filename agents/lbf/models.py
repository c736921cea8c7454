"""What `lbf` tells the estimators and planners that know no world."""

from typing import Any

import numpy as np

from adhoclab.agents.lbf.foragers import FORAGERS, GUIDE
from adhoclab.agents.lbf.habits import FORMAT
from adhoclab.agents.lbf.scene import FEATURES, LbfScene, make_scene
from adhoclab.agents.types.compiled import UNIFORM, Scene
from adhoclab.agents.types.models import Models
from adhoclab.sim.arrays import Floats, ints
from adhoclab.sim.lbf import rules
from adhoclab.sim.lbf.generator import lay
from adhoclab.sim.lbf.rules import ACTIONS, LEVEL, NONE
from adhoclab.sim.lbf.setup import check_room
from adhoclab.sim.lbf.view import LbfView
from adhoclab.sim.policy import Transition
from adhoclab.sim.rng import Stream, stream_from


class LbfModels(Models):
    format = FORMAT
    library = (*FORAGERS, UNIFORM)
    guide = GUIDE
    feature_count = FEATURES

    def scene(self, view: LbfView, stream: Stream, spare: Scene = None) -> LbfScene:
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
