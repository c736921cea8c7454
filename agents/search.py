"""Monte Carlo tree search that knows no particular world.

UCT-H (Yourdshahi and others, "Towards Large Scale Ad-hoc Teamwork") keeps one child for each of
the planner's actions, so a node is an action history and its state is simulated afresh on each
visit. Plain UCT keeps a child for each successor state.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from adhoclab.agents.options import SearchOptions
from adhoclab.sim.arrays import Fields, Floats, Ints
from adhoclab.sim.compiled import compiled, inlined, natural, operation
from adhoclab.sim.rng import Stream, below, stream_from

ROOT = 0
NO_NODE = 0  # the root is nobody's child
FREE = -1  # an action that is left to the search
SLICE = 20_000  # about the most steps in one call of compiled code, which Ctrl-C cannot interrupt


class Ending(Protocol):
    """Whatever holds a state that may be final: a generative model, or the scene inside one."""

    def is_over(self) -> bool: ...


class Searchable(Ending, Protocol):
    """A generative model: a NamedTuple, or any class if uncompiled. The rest below is optional."""

    def begin(self, draw: int) -> None: ...

    def advance(self, action: int) -> float: ...


@operation
def begin(self: Searchable, draw: int) -> None:
    """Go back to the present, with sample number `draw` of all that is hidden."""
    raise NotImplementedError


@operation
def advance(self: Searchable, action: int) -> float:
    """Imagine everyone's next step, given the planner's action, and return its reward."""
    raise NotImplementedError


@operation
def is_over(self: Ending) -> bool:
    raise NotImplementedError


@operation
def allows(self: object, action: int) -> bool:
    """Whether the planner's action is legal now."""
    return True


@operation
def rollout_action(self: Searchable) -> int:
    """How the planner plays beyond the tree."""
    return 0


@operation
def fingerprint(self: Ending) -> int:
    """A hash of the visible state, by which plain UCT tells successors apart."""
    return 0


class Anything(NamedTuple):
    """Allows every action. In a tree, one that is not legal has no visits anyway."""


class Budget(NamedTuple):
    """How long to search, and how."""

    iterations: int
    depth: int
    discount: float
    exploration: float  # c
    by_state: bool  # plain UCT, not UCT-H
    paired: bool  # root actions take turns, and each meets the same draws
    plies: int  # how deep the tree may grow


class Tree(NamedTuple):
    visits: Ints  # [node, action]: n
    values: Floats  # [node, action]: Q
    first_child: Ints  # [node, action]
    next_sibling: Ints  # [node]: another outcome of the same action
    outcome: NDArray[np.int64]  # [node]: its fingerprint; always 0 in UCT-H
    size: Ints  # [1]
    done: Ints  # [1]: iterations so far
    path_nodes: Ints  # [depth]: the present iteration's way down
    path_actions: Ints  # [depth]
    path_rewards: Floats  # [depth]
    stream: Stream  # breaks ties


@compiled
def grow(simulator: Searchable, tree: Tree, budget: Budget) -> tuple[int, int]:
    """Grow the tree for one slice of the budget.

    Return the root action of highest value, or FREE until the last slice, and the steps imagined.
    """
    if tree.done[0] == 0:
        tree.size[0] = 0
        _add_node(tree, 0, NO_NODE)
    steps = 0
    while tree.done[0] < budget.iterations and steps < SLICE:
        iteration = natural(tree.done[0])
        tree.done[0] += 1
        draw, opening = (
            divmod(iteration, tree.visits.shape[1]) if budget.paired else (iteration, FREE)
        )
        begin(simulator, draw)
        if opening == FREE or allows(simulator, opening):
            in_tree, length = _simulate(simulator, tree, budget, opening)
            _back_up(tree, budget.discount, in_tree, length)
            steps += length
    finished = tree.done[0] == budget.iterations
    return _best_action(Anything(), tree, ROOT, 0.0, -math.inf) if finished else FREE, steps


@inlined
def _simulate(simulator: Searchable, tree: Tree, budget: Budget, opening: int) -> tuple[int, int]:
    """Descend to a new node, then roll out. Return the steps inside the tree, and in all."""
    node, in_tree, length = ROOT, 0, 0
    descending = True
    while length < budget.depth and not is_over(simulator):
        if length == 0 and opening != FREE:
            action = opening
        elif descending:
            action = _best_action(simulator, tree, node, budget.exploration, math.inf)
        else:
            action = rollout_action(simulator)
        tree.path_rewards[length] = advance(simulator, action)
        length += 1
        if descending:
            tree.path_nodes[in_tree], tree.path_actions[in_tree] = node, action
            in_tree += 1
            outcome = fingerprint(simulator) if budget.by_state else 0
            node, known = _child(tree, node, action, outcome)
            descending = known and in_tree < budget.plies
    return in_tree, length


@inlined
def _best_action(
    simulator: object, tree: Tree, node: int, exploration: float, untried: float
) -> int:
    """The legal action of highest Q + c·√(ln N / n), with ties broken at random."""
    visits, values = tree.visits[node], tree.values[node]
    total = 0
    for action in range(len(visits)):
        total += visits[action]
    spread = exploration * math.sqrt(math.log(max(total, 1)))
    best, highest, ties = 0, -math.inf, 0
    for action in range(len(visits)):
        if not allows(simulator, action):
            continue
        score = values[action] + spread / math.sqrt(visits[action]) if visits[action] else untried
        if score > highest:
            best, highest, ties = action, score, 1
        elif score == highest:
            ties += 1
            if below(tree.stream, ties) == 0:
                best = action
    return best


@inlined
def _child(tree: Tree, node: int, action: int, outcome: int) -> tuple[int, bool]:
    """The node that follows, and whether it was there already."""
    child = int(tree.first_child[node, action])
    while child != NO_NODE:
        if tree.outcome[child] == outcome:
            return child, True
        child = int(tree.next_sibling[child])
    child = _add_node(tree, outcome, tree.first_child[node, action])
    tree.first_child[node, action] = child
    return child, False


@inlined
def _add_node(tree: Tree, outcome: int, sibling: int) -> int:
    node = int(tree.size[0])
    tree.size[0] += 1
    tree.outcome[node], tree.next_sibling[node] = outcome, sibling
    for action in range(tree.visits.shape[1]):
        tree.visits[node, action] = 0
        tree.values[node, action] = 0
        tree.first_child[node, action] = NO_NODE
    return node


@inlined
def _back_up(tree: Tree, discount: float, in_tree: int, length: int) -> None:
    value = 0.0
    for step in range(length - 1, -1, -1):
        value = tree.path_rewards[step] + discount * value
        if step < in_tree:
            node, action = tree.path_nodes[step], tree.path_actions[step]
            tree.visits[node, action] += 1
            surprise = value - tree.values[node, action]
            tree.values[node, action] += surprise / tree.visits[node, action]


Entry = Callable[[Searchable, Tree, Budget], tuple[int, int]]


class Search:
    """One planner's tree, kept from decision to decision so that nothing is allocated."""

    def __init__(
        self,
        options: SearchOptions,
        actions: int,
        rng: np.random.Generator,
        *,
        by_state: bool = False,
        paired: bool = False,
        plies: int | None = None,
    ) -> None:
        self.budget = Budget(
            options.iterations,
            options.depth,
            float(options.discount),
            float(options.exploration),
            by_state,
            paired,
            plies or options.depth,
        )
        nodes = options.iterations + 1
        self.tree = Tree(
            visits=np.zeros((nodes, actions), np.int32),
            values=np.zeros((nodes, actions)),
            first_child=np.zeros((nodes, actions), np.int32),
            next_sibling=np.zeros(nodes, np.int32),
            outcome=np.zeros(nodes, np.int64),
            size=np.zeros(1, np.int32),
            done=np.zeros(1, np.int32),
            path_nodes=np.zeros(options.depth, np.int32),
            path_actions=np.zeros(options.depth, np.int32),
            path_rewards=np.zeros(options.depth),
            stream=stream_from(rng),
        )

    def run(self, simulator: Searchable, entry: Entry = grow) -> tuple[int, int]:
        """The best action, and the steps imagined. `entry` is `grow`, built to suit the types."""
        self.tree.done[0], action, total = 0, FREE, 0
        while action == FREE:
            action, steps = entry(simulator, self.tree, self.budget)
            total += steps
        return action, total

    def statistics(self) -> Fields:
        """The last search's visits and values for each root action, as a mind shows them."""
        if not self.tree.size[0]:
            return {}
        return {"visits": self.tree.visits[ROOT].copy(), "values": self.tree.values[ROOT].copy()}
