"""Each type of predator, and the learner that is pursuit's own. See docs/pursuit.md."""

from typing import Any, NamedTuple

import numpy as np

from adhoclab.agents.limits import Limit, whole
from adhoclab.agents.planners.uct import Simulating
from adhoclab.agents.pursuit import (
    FAR,
    NO_WAY,
    OFFSET_COUNT,
    PursuitScene,
    at_bearing,
    gap,
    is_blocked,
    is_taken,
    make_scene,
    nearest_side,
    prey_of,
    shortest_path,
    straight_for,
)
from adhoclab.agents.types.compiled import BY_CHANCE, UNIFORM
from adhoclab.agents.types.guesses import Guess
from adhoclab.agents.types.models import Knowledge, Models
from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.compiled import inlined, natural
from adhoclab.sim.grid import beside
from adhoclab.sim.policy import NO_ACTION, Transition
from adhoclab.sim.pursuit import ACTIONS, EAST, MOVES, NORTH, PREY, SOUTH, STAY, WEST, PursuitView
from adhoclab.sim.rng import Stream, pick, uniform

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


# The two types that act by chance. Each fills in every action's probability.

BLOCKED_PENALTY = 3
_DECAY = np.exp(-np.arange(700.0))  # [n]: e^−n, for any n that a board can ask


@inlined
def waver(scene: PursuitScene, seat: int, goal: int, out: Floats) -> None:
    """`greedy-probabilistic`: most likely the longer axis, and on it the shorter way round."""
    grid, way = scene.board.grid, gap(scene.atlas, scene.cells[seat], goal)
    dx, dy = way.dx, way.dy
    on_x = _favour(abs(dx) - abs(dy))
    east = _forwards(dx, grid.width, _penalty(scene, seat, WEST) - _penalty(scene, seat, EAST))
    south = _forwards(dy, grid.height, _penalty(scene, seat, NORTH) - _penalty(scene, seat, SOUTH))
    out[EAST], out[WEST] = on_x * east, on_x * (1 - east)
    out[SOUTH], out[NORTH], out[STAY] = (1 - on_x) * south, (1 - on_x) * (1 - south), 0


@inlined
def _penalty(scene: PursuitScene, seat: int, move: int) -> int:
    cell = beside(scene.board.grid, scene.cells[seat], move)
    return BLOCKED_PENALTY * int(is_taken(scene, cell) & (cell != prey_of(scene)))


@inlined
def _forwards(offset: int, side: int, head_start: int) -> float:
    """The chance of going the positive way along one axis."""
    ahead, behind = offset + side * (offset < 0), side * (offset > 0) - offset
    return _favour(behind - ahead + head_start)


@inlined
def _favour(lead: int) -> float:
    """The chance of the first of two options, when each is drawn in proportion to e^(2 × score)."""
    odds = float(_DECAY[natural(2 * abs(lead))])
    return (1 if lead > 0 else odds) / (1 + odds)


@inlined
def circle(scene: PursuitScene, seat: int, widest: int, exactly: bool, out: Floats) -> None:
    """`probabilistic-destinations`: to a cell on a ring round the prey, most likely a tight one.

    Unless asked `exactly`, it draws the ring, which spares working out the others.
    """
    radii = min(widest, min(scene.board.grid.width, scene.board.grid.height) // 2)
    first, last = 1, radii
    if not exactly:
        tail = 1 - uniform(scene.stream) * (1 - _DECAY[radii])
        while first < radii and tail < _DECAY[first]:
            first += 1
        last = first
    for action in range(ACTIONS):
        out[action] = 0
    total = (1 - _DECAY[last - first + 1]) / (1 - _DECAY[1])
    for radius in range(first, last + 1):
        _add_ring(scene, seat, radius, _DECAY[radius - first] / total, out)


@inlined
def _add_ring(scene: PursuitScene, seat: int, radius: int, share: float, out: Floats) -> None:
    """Spread some probability over first steps to a ring's free cells, favouring the near."""
    atlas, origin, prey = scene.atlas, scene.cells[seat], prey_of(scene)
    east = west = south = north = 0.0
    for place in range(atlas.ring_starts[radius], atlas.ring_starts[radius + 1]):
        cell = at_bearing(atlas, prey, atlas.rings[natural(place)])
        way = gap(atlas, origin, cell)
        weight, move = _DECAY[natural(way.distance)] * (not is_taken(scene, cell)), way.longer
        east, west = east + weight * (move == EAST), west + weight * (move == WEST)
        south, north = south + weight * (move == SOUTH), north + weight * (move == NORTH)
    east *= not is_blocked(scene, origin, EAST)
    west *= not is_blocked(scene, origin, WEST)
    south *= not is_blocked(scene, origin, SOUTH)
    north *= not is_blocked(scene, origin, NORTH)
    total = east + west + south + north
    weights = (east, west, south, north, 0.0)
    for action in range(ACTIONS):
        out[action] += share * (weights[action] / total if total else 1 / ACTIONS)


# What pursuit tells the estimators and planners that know no world.


class PursuitModels(Models):
    library = (GREEDY, *ROUTING, PROBABILISTIC, DESTINATIONS, UNIFORM, STILL)
    guide, idler = FILLER, STILL
    sees_vacancies = True
    feature_count = OFFSET_COUNT**2

    def __init__(self, known: Knowledge, rng: np.random.Generator) -> None:
        super().__init__(known, rng)
        self.others.pop()  # the prey

    def scene(self, view: PursuitView, stream: Stream, spare: Any = None) -> PursuitScene:
        view = view.checked(self.known.seats)
        if spare and view.board is spare.board:
            return PursuitScene(spare.board, spare.atlas, view.cells, *spare[3:])
        if len(view.board.posts) != len(self.known.tasks):
            raise ValueError(f"a view's board needs posts for {len(self.known.tasks)} tasks")
        return make_scene(view.board, view.cells, stream)

    def view_of(self, scene: PursuitScene) -> PursuitView:
        return PursuitView.of(scene.board, scene.cells)


class OnlineLearner(Simulating):
    """Melo and Sardinha's agent. It follows an expert drawn by weight, and does not search."""

    only_in = "pursuit"
    default_estimator = "forecaster"
    loss = 0  # another learner's oracle may read its mind before it has started

    def start(self, view: PursuitView) -> None:
        self.loss = 0
        self._predict(view)

    def act(self, view: PursuitView) -> int:
        if view is not self.last:  # the model was edited between steps
            self._predict(view)
        return self.answer

    def observe(self, transition: Transition[PursuitView]) -> None:
        is_wrong = (self.predicted != transition.actions) & (transition.actions != NO_ACTION)
        self.loss += int(is_wrong[self.estimator.others].sum())
        self._predict(transition.after)

    def _predict(self, view: Any) -> None:
        """Imagine the teammates' moves, and make for the post that they leave vacant."""
        # Not left to `act`, which is skipped while a script or a person has the seat.
        simulator = self._imagination.of(view, self.estimator.sample(1)).begin()
        self.last, simulator.future.foreseen[PREY] = view, STAY
        simulator.imagine(STAY)
        self.predicted, self.answer = simulator.future.actions, simulator.guided_action()

    def mind(self) -> Fields:
        return {"loss": self.loss}
