"""The search's imagination, for a planner written in plain Python to copy and step."""

import operator
from abc import ABC

from adhoclab.agents.foraging.distances import Distances
from adhoclab.agents.foraging.guesses import GATHERER
from adhoclab.agents.foraging.imagination import Imagination, Imagined, play_step, return_to_present
from adhoclab.agents.foraging.learner import LearnerBriefing
from adhoclab.agents.search import rollout_action
from adhoclab.sim.compiled import compiled
from adhoclab.sim.foraging.rules import ACTIONS
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.policy import Effort, Policy


class Simulator:
    """One future of the board: the real rules, and one guess at who the others are."""

    def __init__(self, world: Imagined, effort: Effort) -> None:
        self._world = world
        self._effort = effort

    @property
    def view(self) -> ForagingView:
        """The board as it stands in this future. Later steps leave it unchanged."""
        return ForagingView.of(self._world.board, self._world.state)

    @property
    def finished(self) -> bool:
        return self._world.is_over()

    def step(self, action: int) -> int:
        """Play the planner's action beside the others' own, and count the items collected."""
        if not 0 <= (action := operator.index(action)) < ACTIONS:
            raise ValueError(f"actions are 0 to {ACTIONS - 1}, not {action}")
        if self.finished:
            raise RuntimeError("this future has finished: no item is left")
        self._effort.simulated_steps += 1
        return _step(self._world, action)

    def guided_action(self) -> int:
        """An action that heads for a near item and loads it, as our guided rollouts play."""
        return _guided_action(self._world)

    def copy(self) -> "Simulator":
        """A branch with the same board and guess. Chance falls differently in each from here."""
        world = self._world
        return Simulator(
            world._replace(state=world.state.copy(), team=world.team.copy()), self._effort
        )

    __copy__ = copy


class Simulating(Policy[ForagingView], ABC):
    """A learner that can imagine futures, by whichever estimator the scenario names."""

    def __init__(self, briefing: LearnerBriefing) -> None:
        super().__init__(briefing)
        self.estimator = briefing.estimator
        self._imagination = Imagination(self.seat, self.rng, GATHERER)
        self._present = b""

    def simulator(self, view: ForagingView) -> Simulator:
        """A future that starts from a view, real or imagined, with a fresh draw of the belief."""
        view, guess = view.checked(), self.estimator.sample(1)
        if guess.size != len(view.state.cells) or guess["target"].max() >= len(view.weights):
            raise ValueError("a view to simulate needs a row for each agent and item of the game")
        # A table of distances follows items as they go, but here they may also come back.
        if (present := view.present.tobytes()) != self._present:
            self._present, self._imagination.distances = present, Distances()
        world = self._imagination.of(view, guess)
        _begin(world)
        return Simulator(world, self.briefing.effort)


@compiled
def _begin(world: Imagined) -> None:
    return_to_present(world, 0)


@compiled
def _step(world: Imagined, action: int) -> int:
    return play_step(world, action)


@compiled
def _guided_action(world: Imagined) -> int:
    return rollout_action(world)
