"""How each type of predator acts. See docs/pursuit.md."""

from typing import NamedTuple

from adhoclab.agents.limits import Limit, whole
from adhoclab.agents.pursuit.atlas import FAR
from adhoclab.agents.pursuit.scene import PursuitScene, is_blocked, nearest_side, prey_of
from adhoclab.agents.pursuit.steering import NO_WAY, shortest_path, straight_for
from adhoclab.agents.pursuit.stochastic import circle, waver
from adhoclab.agents.types.compiled import BY_CHANCE
from adhoclab.agents.types.guesses import Guess
from adhoclab.sim.arrays import Floats
from adhoclab.sim.compiled import inlined, natural
from adhoclab.sim.grid import beside
from adhoclab.sim.pursuit.rules import MOVES, STAY
from adhoclab.sim.rng import pick

SIDE, NEAREST_POST, VACANT_POST = range(3)


class Greedy(NamedTuple):
    def act(self, scene: PursuitScene, seat: int, me: Guess) -> int:
        action = _press(scene, seat)
        if action != STAY:
            return action
        return straight_for(scene, scene.cells[seat], _free_side(scene, seat))


class GreedyProbabilistic(NamedTuple):
    def probabilities(self, scene: PursuitScene, seat: int, me: Guess, out: Floats) -> None:
        is_beside = _press(scene, seat) != STAY
        waver(scene, seat, prey_of(scene) if is_beside else _free_side(scene, seat), out)


class ProbabilisticDestinations(NamedTuple):
    def act(self, scene: PursuitScene, seat: int, me: Guess) -> int:
        action = _press(scene, seat)
        return BY_CHANCE if action == STAY else action

    def probabilities(self, scene: PursuitScene, seat: int, me: Guess, out: Floats) -> None:
        circle(scene, seat, nearest_side(scene, seat, 0)[1], True, out)

    def sample(self, scene: PursuitScene, seat: int, me: Guess) -> int:
        circle(scene, seat, nearest_side(scene, seat, 0)[1], False, scene.scratch)
        return pick(scene.stream, scene.scratch)


class Routing(NamedTuple):
    """Takes a shortest path to its place beside the prey, and holds that."""

    place: int

    def option_limits(self) -> dict[str, Limit]:
        return {"place": whole(SIDE, VACANT_POST)}

    def act(self, scene: PursuitScene, seat: int, me: Guess) -> int:
        if self.place == SIDE:
            goal = _assigned_side(scene, seat)
        elif self.place == NEAREST_POST:
            goal = _nearest_post(scene, seat, me.task)
        else:
            goal = _vacant_post(scene, seat, me.task)
        cell = scene.cells[seat]
        if goal == cell:
            return _press(scene, seat)
        action = straight_for(scene, cell, goal) if self.place == NEAREST_POST else NO_WAY
        return shortest_path(scene, cell, goal) if action == NO_WAY else action


class Still(NamedTuple):
    """An empty seat."""

    def act(self, scene: PursuitScene, seat: int, me: Guess) -> int:
        return STAY


STILL = Still()
GREEDY, PROBABILISTIC, DESTINATIONS = Greedy(), GreedyProbabilistic(), ProbabilisticDestinations()
# The filler is no teammate's type, but how learners play.
ROUTING = TEAMMATE_AWARE, FLANKER, FILLER = tuple(map(Routing, (SIDE, NEAREST_POST, VACANT_POST)))


@inlined
def _press(scene: PursuitScene, seat: int) -> int:
    """Beside the prey, the move at it, which follows it if it flees. Elsewhere, STAY."""
    side, away = nearest_side(scene, seat, 0)
    return side ^ 1 if away == 0 else STAY  # opposite moves differ in their last bit


@inlined
def _free_side(scene: PursuitScene, seat: int) -> int:
    """The prey's nearest free neighbour."""
    prey, taken = prey_of(scene), 0
    for side in range(MOVES):
        taken |= is_blocked(scene, prey, side) << side
    return beside(scene.board.grid, prey, nearest_side(scene, seat, taken)[0])


@inlined
def _assigned_side(scene: PursuitScene, seat: int) -> int:
    """The prey's neighbours are claimed in turn, by whoever is furthest from its nearest one."""
    assigned = claimed = 0  # sets, as bits, of predators and of sides
    while True:
        chooser, choice, furthest = 0, 0, -1
        for predator in range(len(scene.bearings)):
            side, away = nearest_side(scene, predator, claimed)
            leads = (away > furthest) & (assigned >> predator & 1 == 0)
            chooser, choice = predator if leads else chooser, side if leads else choice
            furthest = away if leads else furthest
        if chooser == seat:
            return beside(scene.board.grid, prey_of(scene), choice)
        assigned |= 1 << chooser
        claimed |= 1 << choice


@inlined
def _nearest_post(scene: PursuitScene, seat: int, task: int) -> int:
    nearest, least = 0, FAR
    for post in range(scene.board.posts.shape[2]):
        away = _to_post(scene, seat, task, post)
        nearest, least = post if away < least else nearest, min(away, least)
    return int(scene.board.posts[task, prey_of(scene), nearest])


@inlined
def _vacant_post(scene: PursuitScene, seat: int, task: int) -> int:
    """The post whose nearest other predator is furthest from it; on a tie, the nearer to hand."""
    vacant, best = 0, -FAR
    for post in range(scene.board.posts.shape[2]):
        away = _to_post(scene, seat, task, post)
        score = _cover(scene, seat, task, post) * len(scene.board.grid.x) - away
        vacant, best = post if score > best else vacant, max(score, best)
    return int(scene.board.posts[task, prey_of(scene), vacant])


@inlined
def _cover(scene: PursuitScene, seat: int, task: int, post: int) -> int:
    """How far a post is from the nearest predator but this one."""
    least = FAR
    for other in range(len(scene.bearings)):
        away = _to_post(scene, other, task, post)
        least = min(least, FAR if other == seat else away)
    return least


@inlined
def _to_post(scene: PursuitScene, seat: int, task: int, post: int) -> int:
    return int(scene.atlas.to_post[natural(task), natural(scene.bearings[seat]), post])
