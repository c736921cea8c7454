"""How each type of predator acts.

One definition serves live teammates, a learner's likelihoods and its rollouts: it either names
the action, or returns BY_CHANCE and leaves a chance for each action in `scene.chances`.
"""

from adhoclab.agents.pursuit.chancy import circle, evenly, pick, waver
from adhoclab.agents.pursuit.scene import FAR, Scene, is_taken, nearest_side, prey_of, set_scene
from adhoclab.agents.pursuit.steering import NO_WAY, shortest_path, straight_for
from adhoclab.sim.arrays import Floats, Ints
from adhoclab.sim.compiled import compiled, inlined
from adhoclab.sim.pursuit.rules import MOVES, STAY

KINDS = (
    "greedy",
    "teammate-aware",
    "greedy-probabilistic",
    "probabilistic-destinations",
    "flanker",
    "filler",  # no teammate's type, but how learners play: it takes the post that others leave
    "random",
)
GREEDY, AWARE, WAVERING, CIRCLING, FLANKER, FILLER, RANDOM = range(len(KINDS))
BY_CHANCE = -2


@compiled
def act(scene: Scene, cells: Ints, seat: int, kind: int, task: int) -> int:
    """Draw an action for a predator of this kind that takes `task` for the true one."""
    set_scene(scene, cells)
    return draw_action(scene, seat, kind, task)


@compiled
def predict(
    scene: Scene, cells: Ints, actions: Ints, observer: int, models: Ints, chances: Floats
) -> None:
    """Set `chances[seat, model]` to that of the seat's action, for the observer's teammates.

    A model is a row of kind and task.
    """
    set_scene(scene, cells)
    for seat in range(len(scene.bearings)):
        for model in range(0 if seat == observer else len(models)):
            named = _behave(scene, seat, models[model, 0], models[model, 1], True)
            by_chance = scene.chances[actions[seat]]
            chances[seat, model] = by_chance if named == BY_CHANCE else named == actions[seat]


@inlined
def draw_action(scene: Scene, seat: int, kind: int, task: int) -> int:
    action = _behave(scene, seat, kind, task, False)
    return pick(scene.referee.stream, scene.chances) if action == BY_CHANCE else action


@inlined
def _behave(scene: Scene, seat: int, kind: int, task: int, exactly: bool) -> int:
    """Unless asked `exactly`, a type may make some of its draws on the way to its chances."""
    cell, action = scene.cells[seat], NO_WAY
    side, away = nearest_side(scene, seat, 0)
    # Opposite moves differ in their last bit. Moving at the prey follows it if it flees.
    press = side ^ 1 if away == 0 else STAY
    if kind == GREEDY:
        action = press if away == 0 else straight_for(scene, cell, _free_side(scene, seat))
    elif kind == WAVERING:
        waver(scene, seat, prey_of(scene) if away == 0 else _free_side(scene, seat))
        return BY_CHANCE
    elif kind == CIRCLING:
        if away == 0:
            return press
        circle(scene, seat, away, exactly)
        return BY_CHANCE
    elif kind != RANDOM:
        goal = _goal(scene, seat, kind, task)
        if goal == cell:
            return press
        if kind == FLANKER:
            action = straight_for(scene, cell, goal)
        if action == NO_WAY:
            action = shortest_path(scene, cell, goal)
    if action != NO_WAY:
        return action
    evenly(scene.chances)
    return BY_CHANCE


@inlined
def _goal(scene: Scene, seat: int, kind: int, task: int) -> int:
    if kind == AWARE:
        return _assigned_side(scene, seat)
    return _nearest_post(scene, seat, task) if kind == FLANKER else _vacant_post(scene, seat, task)


@inlined
def _free_side(scene: Scene, seat: int) -> int:
    """The prey's nearest free neighbour."""
    neighbours, prey, taken = scene.board.grid.neighbours, prey_of(scene), 0
    for side in range(MOVES):
        taken |= is_taken(scene, neighbours[prey, side]) << side
    return int(neighbours[prey, nearest_side(scene, seat, taken)[0]])


@inlined
def _assigned_side(scene: Scene, seat: int) -> int:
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
            return int(scene.board.grid.neighbours[prey_of(scene), choice])
        assigned |= 1 << chooser
        claimed |= 1 << choice


@inlined
def _nearest_post(scene: Scene, seat: int, task: int) -> int:
    nearest, least = 0, FAR
    for post in range(scene.board.posts.shape[2]):
        away = scene.atlas.to_post[task, scene.bearings[seat], post]
        nearest, least = post if away < least else nearest, min(away, least)
    return int(scene.board.posts[task, prey_of(scene), nearest])


@inlined
def _vacant_post(scene: Scene, seat: int, task: int) -> int:
    """The post whose nearest other predator is furthest from it; on a tie, the nearer to hand."""
    vacant, best = 0, -FAR
    for post in range(scene.board.posts.shape[2]):
        away = scene.atlas.to_post[task, scene.bearings[seat], post]
        score = _cover(scene, seat, task, post) * len(scene.board.grid.x) - away
        vacant, best = post if score > best else vacant, max(score, best)
    return int(scene.board.posts[task, prey_of(scene), vacant])


@inlined
def _cover(scene: Scene, seat: int, task: int, post: int) -> int:
    """How far a post is from the nearest predator but this one."""
    least = FAR
    for other in range(len(scene.bearings)):
        away = scene.atlas.to_post[task, scene.bearings[other], post]
        least = min(least, FAR if other == seat else away)
    return least
