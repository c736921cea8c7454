"""The planner's tree: Monte Carlo tree search over what the agent does and what it will observe.

A node is a history of actions and observations, as in POMCP (Silver and Veness, "Monte-Carlo
Planning in Large POMDPs"), so an action is credited with what it reveals. Three things differ:

- A node's usual action is the rollout policy's, until another is better by more than the noise.
- An exploring action passes up the value of the usual one, so exploration costs nothing.
- The rollout policy is given hidden values that the history supports, and not the true ones.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from adhoclab.agents.search import FREE, Anything, advance, allows, begin, is_over, rollout_action
from adhoclab.agents.types.futures import Future, aim, mislead, observation
from adhoclab.sim.arrays import Floats, Ints
from adhoclab.sim.compiled import compiled, inlined, natural
from adhoclab.sim.rng import Stream, below, stream_from

ROOT = 0
BEYOND = -1  # in place of a node, once a simulation has left the tree
_EXPLORATION = 0.5  # times the range of the returns, as UCT-H has for returns from 0 to 1
_HASH = 6_364_136_223_846_793_005  # Knuth's multiplier


class Plan(NamedTuple):
    """What one decision searches for."""

    depth: int
    discount: float
    has_guide: bool  # whether the rollout policy is more than random play
    sees_actions: bool
    sees_reward: bool
    is_markov: bool  # nothing is in doubt, so histories that end in one view are one node


class Histories(NamedTuple):
    keys: NDArray[np.int64]  # [slot] of a hash table, or 0
    nodes: Ints  # [slot]
    size: Ints  # [1]: nodes in use
    visits: Ints  # [node, action]
    values: Floats  # [node, action]
    votes: Ints  # [node, action]: how often the rollout policy chose it
    variance: Floats  # [node]: of a return about its action's value
    lowest: Floats  # [node]: of its returns
    highest: Floats
    visitor: Ints  # [node]: the last sample of the belief to reach it
    path_nodes: Ints  # [depth]: the present simulation's way down
    path_actions: Ints
    path_usual: Ints  # the action that it would have played, had it not been exploring
    path_rewards: Floats
    stream: Stream


def make_histories(nodes: int, actions: int, depth: int, rng: np.random.Generator) -> Histories:
    slots = 1 << (2 * nodes).bit_length()
    return Histories(
        keys=np.zeros(slots, np.int64),
        nodes=np.zeros(slots, np.int32),
        size=np.zeros(1, np.int32),
        visits=np.zeros((nodes, actions), np.int32),
        values=np.zeros((nodes, actions)),
        votes=np.zeros((nodes, actions), np.int32),
        variance=np.zeros(nodes),
        lowest=np.zeros(nodes),
        highest=np.zeros(nodes),
        visitor=np.zeros(nodes, np.int32),
        path_nodes=np.zeros(depth, np.int32),
        path_actions=np.zeros(depth, np.int32),
        path_usual=np.zeros(depth, np.int32),
        path_rewards=np.zeros(depth),
        stream=stream_from(rng),
    )


@compiled
def simulate(
    future: Future[Any],
    tree: Histories,
    plan: Plan,
    openings: Ints,
    first: int,
    steps: int,
    out: Floats,
) -> tuple[int, int]:
    """Play rounds from sample `first`, until they have taken `steps` or `out` is full.

    A round plays each of the opening actions on one sample, and writes their returns to a row of
    `out`. With the opening FREE, the search explores. Those past the last action are macro-actions,
    which are played outside the tree. Return the rounds and the steps played.
    """
    if tree.size[0] == 0:
        for slot in range(len(tree.keys)):
            tree.keys[slot] = 0
        _add_node(tree, 0)
    rounds = played = 0
    while rounds < len(out) and (played < steps or rounds == 0):
        for place in range(len(openings)):
            in_tree, length = _descend(future, tree, plan, first + rounds, openings[place])
            out[rounds, place] = _back_up(tree, plan, in_tree, length)
            played += max(length, 1)
        rounds += 1
    return rounds, played


@inlined
def _descend(
    future: Future[Any], tree: Histories, plan: Plan, draw: int, opening: int
) -> tuple[int, int]:
    """Go down the tree, then roll out. Return the steps inside the tree, and in all."""
    macro_action = max(opening - tree.visits.shape[1], FREE)
    aim(future.scene, macro_action)
    begin(future, draw)
    node, key, in_tree, length = ROOT if macro_action == FREE else BEYOND, 0, 0, 0
    decoy = draw + 1  # another sample that this history supports
    # In time the agent would have learned the truth. When is unknown, so it is drawn.
    learns_at = 1 + (draw * 40_503) % plan.depth
    is_new = False
    while length < plan.depth and not is_over(future):
        usual = FREE
        if node != BEYOND:
            usual = FREE if is_new else _usual_action(future, tree, plan, node)
            if plan.has_guide:
                mislead(future, FREE)
                tree.votes[node, rollout_action(future)] += 1
        if usual == FREE:
            mislead(future, decoy if length < in_tree + learns_at else FREE)
            usual = rollout_action(future)
        action = usual
        if node == ROOT and opening != FREE and allows(future, opening):
            action = opening
        elif opening == FREE and node != BEYOND and not is_new:
            action = _exploring_action(future, tree, node, usual)
        tree.path_rewards[length] = advance(future, action)
        length += 1
        if node != BEYOND:
            tree.path_nodes[in_tree], tree.path_actions[in_tree] = node, action
            tree.path_usual[in_tree] = usual
            in_tree += 1
            if is_new or length == plan.depth:
                node = BEYOND
                continue
            key = length if plan.is_markov else (key * _HASH + action + 1) * _HASH
            key = (key * _HASH) ^ observation(future, plan.sees_actions, plan.sees_reward)
            node, is_new = _node_for(tree, key | 1, draw)
            if node != BEYOND and not is_new:
                decoy, tree.visitor[node] = tree.visitor[node], draw
    return in_tree, length


@inlined
def _usual_action(future: Any, tree: Histories, plan: Plan, node: int) -> int:
    """The best by the evidence, or FREE with none. Any doubt favours the rollout policy's."""
    visits, tried, total, guided, most = tree.visits[node], 0, 0, FREE, 0
    for action in range(len(visits)):
        tried, total = tried + (visits[action] > 0), total + visits[action]
        if tree.votes[node, action] > most and allows(future, action):
            guided, most = action, tree.votes[node, action]
    if guided != FREE and (total <= tried or not visits[guided]):  # so the noise is unknown
        return guided
    best, highest, deviation = guided, -math.inf, math.sqrt(tree.variance[node])
    for action in range(len(visits)):
        if visits[action] and allows(future, action):
            error = deviation / math.sqrt(visits[action])
            score = tree.values[node, action] + (error if action == guided else -error)
            if score > highest or (score == highest and action == guided):
                best, highest = action, score
    return best


@inlined
def _exploring_action(future: Future[Any], tree: Histories, node: int, usual: int) -> int:
    """UCB, whose constant is set by the range of the node's own returns."""
    visits, total = tree.visits[node], 0
    if not visits[usual]:
        return usual
    for action in range(len(visits)):
        total += visits[action]
    spread = _EXPLORATION * (tree.highest[node] - tree.lowest[node]) + 1e-12
    spread *= math.sqrt(math.log(total + 1))
    best, highest, start = usual, -math.inf, below(tree.stream, len(visits))
    for offset in range(len(visits)):
        action = (start + offset) % len(visits)
        if allows(future, action):
            if not visits[action]:
                return action
            score = tree.values[node, action] + spread / math.sqrt(visits[action])
            if score > highest:
                best, highest = action, score
    return best


@inlined
def _back_up(tree: Histories, plan: Plan, in_tree: int, length: int) -> float:
    """Return that of the simulation's first action."""
    value = opening = 0.0
    for step in range(length - 1, -1, -1):
        value = opening = tree.path_rewards[step] + plan.discount * value
        if step < in_tree:
            node, action = tree.path_nodes[step], tree.path_actions[step]
            _update(tree, node, action, value)
            if action != tree.path_usual[step]:
                value = tree.values[node, _usual_action(Anything(), tree, plan, node)]
    return opening


@inlined
def _update(tree: Histories, node: int, action: int, value: float) -> None:
    """Means that weigh the n-th return by n, since the policy below keeps improving."""
    tree.visits[node, action] += 1
    count, surprise = tree.visits[node, action], value - tree.values[node, action]
    tree.values[node, action] += 2 * surprise / (count + 1)
    tree.lowest[node] = min(tree.lowest[node], value)
    tree.highest[node] = max(tree.highest[node], value)
    if count > 1:
        freedom = 0
        for visits in tree.visits[node]:
            freedom += max(visits - 1, 0)
        square = surprise**2 * (count - 1) / count
        tree.variance[node] += 2 * (square - tree.variance[node]) / (freedom + 1)


@inlined
def _node_for(tree: Histories, key: int, draw: int) -> tuple[int, bool]:
    """A history's node, by open addressing, and whether it is new."""
    mask = len(tree.keys) - 1
    slot = natural((key * _HASH) >> 32) & mask
    while tree.keys[slot] != 0:
        if tree.keys[slot] == key:
            return int(tree.nodes[slot]), False
        slot = (slot + 1) & mask
    if tree.size[0] == len(tree.visits):
        return BEYOND, False
    tree.keys[slot], tree.nodes[slot] = key, _add_node(tree, draw)
    return int(tree.nodes[slot]), True


@inlined
def _add_node(tree: Histories, draw: int) -> int:
    node = int(tree.size[0])
    tree.size[0] += 1
    tree.variance[node], tree.visitor[node] = 0, draw
    tree.lowest[node], tree.highest[node] = math.inf, -math.inf
    for action in range(tree.visits.shape[1]):
        tree.visits[node, action] = tree.votes[node, action] = 0
        tree.values[node, action] = 0
    return node
