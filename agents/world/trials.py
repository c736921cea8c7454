"""Trying one step of the rules from each particle, to see which could give what was observed."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from adhoclab.agents.world.evidence import CERTAIN
from adhoclab.agents.world.population import Particle
from adhoclab.sim.arrays import Floats
from adhoclab.sim.world.rules import Rules
from adhoclab.sim.world.states import State, identity

_LEAST_SHARE = 0.25  # of an even share of the trials, so that evidence can revive a light particle


class Branch(NamedTuple):
    """A particle, and a joint action that may have been played in it."""

    parent: int
    actions: tuple[int, ...]
    weight: float


class Outcome(NamedTuple):
    branch: int
    state: State
    reward: float
    weight: float
    trials: float  # how many gave it
    points: list[tuple[int, int]]  # in those, each agent whose parameters were read, and as which


class DrawnParameters(Sequence[Any]):
    """Everyone's, drawn from the belief only as the rules ask, which shows whose matter."""

    def __init__(
        self, known: Sequence[Any], agents: Sequence[int], points: Sequence[Any], rng: Any
    ) -> None:
        self.known, self.points, self.rng = known, points, rng
        self.agent_in = {seat: agent for agent, seat in enumerate(agents)}
        self.drawn: dict[int, int] = {}  # the point, by agent
        self.ends: Floats  # [agent, point]: cumulative probabilities

    def __len__(self) -> int:
        return len(self.known)

    def __getitem__(self, seat: Any) -> Any:
        seat = range(len(self))[seat]
        if isinstance(seat, range):
            return tuple(self[each] for each in seat)
        if (agent := self.agent_in.get(seat)) is None:
            return self.known[seat]
        if agent not in self.drawn:
            self.drawn[agent] = int(self.ends[agent, :-1].searchsorted(self.rng.random()))
        return self.points[self.drawn[agent]]


def openings(rules: Rules, parameters: DrawnParameters, count: int) -> tuple[list[State], Floats]:
    """Opening states, and the chance of each point as [state, agent, point], given that state."""
    agents, points = len(parameters.agent_in), len(parameters.points)
    states, chances = [], np.full((count, agents, points), 1 / points)
    parameters.ends = chances[0].cumsum(axis=1)
    for number in range(count):
        parameters.drawn = {}
        states.append(rules.start(parameters.rng))
        for agent, point in parameters.drawn.items():
            chances[number, agent] = np.arange(points) == point
    return states, chances


def outcomes_of(
    branches: Sequence[Branch],
    particles: Sequence[Particle],
    rules: Rules,
    parameters: DrawnParameters,
    chances: Floats,
    budget: int,
) -> Iterator[Outcome]:
    """About `budget` trials, shared by weight. `chances` is [particle, agent, point].

    Branches with one state and joint action meet common random numbers, so that a task which
    makes no difference to the rules gets no credit from luck.
    """
    groups = defaultdict(list)
    for number, branch in enumerate(branches):
        groups[identity(particles[branch.parent].state), branch.actions].append(number)
    luck, ends = parameters.rng.bit_generator, chances.cumsum(axis=2)
    total = sum(branch.weight for branch in branches)
    for members in groups.values():
        share = sum(branches[number].weight for number in members) / total / len(members)
        share = max(share, _LEAST_SHARE / len(branches))
        count, opening = math.ceil(budget * share), luck.state
        for number in members:
            luck.state, parameters.ends = opening, ends[branches[number].parent]
            particle = particles[branches[number].parent]
            yield from _tried(number, branches[number], particle, rules, parameters, count)


def _tried(
    number: int,
    branch: Branch,
    particle: Particle,
    rules: Rules,
    parameters: DrawnParameters,
    count: int,
) -> Iterator[Outcome]:
    found: dict[Any, tuple[State, list[dict[int, int]]]] = {}
    rng = parameters.rng
    unused = rng.bit_generator.state
    for trial in range(count):
        parameters.drawn = {}
        state, reward = rules.step(particle.state, branch.actions, particle.task, rng)
        if trial == 0 and rng.bit_generator.state == unused:
            yield Outcome(number, state, float(reward), branch.weight, CERTAIN, [])
            return
        _, trials = found.setdefault((identity(state), float(reward)), (state, []))
        trials.append(parameters.drawn)
    for (_, reward), (state, trials) in found.items():
        points = [pair for drawn in trials for pair in drawn.items()]
        yield Outcome(
            number, state, reward, branch.weight * len(trials) / count, len(trials), points
        )


def parameter_likelihoods(
    outcomes: Sequence[Outcome], fit: Floats, edges: Sequence[int], kernel: Floats, agents: int
) -> Floats:
    """[edge, agent, point]: how often a point led along an edge, by kernel regression.

    An edge is some outcomes of one branch that lead to one state, and `fit` is each outcome's
    likelihood. One trial at the mean rate is added, so that a few trials say little.
    """
    branch_of = np.zeros(max(edges) + 1, int)
    branch_of[list(edges)] = [outcome.branch for outcome in outcomes]
    hits = np.zeros((len(branch_of), agents, len(kernel)))
    trials = np.zeros((branch_of.max() + 1, agents, len(kernel)))
    for outcome, edge, likelihood in zip(outcomes, edges, fit.tolist(), strict=True):
        for agent, point in outcome.points:
            hits[edge, agent, point] += likelihood
            trials[outcome.branch, agent, point] += 1
    trials = trials[branch_of]
    rate = hits.sum(axis=2, keepdims=True) / trials.sum(axis=2, keepdims=True).clip(min=1)
    return np.where(rate > 0, (hits @ kernel + rate) / (trials @ kernel + 1), 1.0)
