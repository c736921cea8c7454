"""The particle filter beside Bayes' rule, worked out here by enumeration."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np
import pytest

import adhoclab
from tests.small_worlds import LEFT, RIGHT, WAIT, Bell, Clock, Dark, Heard, Left, Room, Tiger

MOSTLY, SELDOM = np.array([0.7, 0.2, 0.1]), np.array([0.1, 0.5, 0.4])
# As docs/estimators.md has them: the prior, by the share of an agent's actions that are uniform.
SLIPS = {0.0: 0.95, 0.2: 0.025, 1.0: 0.025}


def believer(world, seed=0, **settings):
    """A learner that only watches, and is told of each step by the test."""
    learner = {"policy": "random", "estimator": "bayes", **settings.pop("learner", {})}
    return adhoclab.agent({"world": world, "learner": learner, **settings}, seed)


def by_slip(chances):
    """The prior of each way of slipping, times the likelihood of actions that had these chances."""
    return np.array(
        [prior * math.prod((1 - s) * it + s / 3 for it in chances) for s, prior in SLIPS.items()]
    )


def normalised(weights):
    return np.array(weights) / np.sum(weights)


def assert_types(agent, joint, seat=1, tolerance=1e-4):
    """`joint` is [type, slip]."""
    joint, mind = normalised(joint), agent.mind()
    assert mind["types"][seat] == pytest.approx(normalised(joint[:, :2].sum(1)), abs=tolerance)
    assert mind["unknown"][seat] == pytest.approx(joint[:, 1:].sum(), abs=tolerance)


def chance_that(agent, field, value):
    belief = agent.policy.models.belief_now()
    return sum(belief.weights[[getattr(it.state, field) == value for it in belief.particles]])


def watch(agent, replies, view=Clock, rewards=None):
    agent.act(view(0))
    for time, reply in enumerate(replies, 1):
        reward = rewards and rewards[time - 1]
        agent.act(view(time), actions=[WAIT, *np.ravel(reply)], reward=reward)


@pytest.mark.parametrize("noise", [0.0, 0.3])
def test_types_from_actions(noise):
    agent = believer(Room, teammates={"count": 2, "noise": noise})
    replies = np.array([[LEFT, RIGHT], [LEFT, WAIT], [RIGHT, LEFT], [LEFT, WAIT]])
    watch(agent, replies)
    for seat, played in enumerate(replies.T, 1):
        chances = [(1 - noise) * it[played] + noise / 3 for it in (MOSTLY, SELDOM)]
        assert_types(agent, [by_slip(it) for it in chances], seat)


def test_noisy_sensing():
    agent = believer(Tiger, teammates={"count": 0}, learner={"particles": 4000})
    agent.act(Heard(-1, False))
    odds = 1
    for heard in (1, 1, 0, 1):
        agent.act(Heard(heard, False), actions=[WAIT], reward=-1)
        odds *= 0.85 / 0.15 if heard else 0.15 / 0.85
        assert chance_that(agent, "tiger", 1) == pytest.approx(odds / (1 + odds), abs=0.03)


def test_a_teammates_action_shows_the_hidden_state_as_far_as_its_type_is_known():
    agent = believer(Tiger, accuracy=0.5, learner={"particles": 4000})
    replies = [LEFT, LEFT, LEFT]
    watch(agent, replies, lambda time: Heard(0 if time else -1, False))
    joint = np.array(  # [tiger, type, slip]
        [[by_slip([1] * 3), by_slip([points_left] * 3)] for points_left in (0.8, 0.2)]
    )
    assert_types(agent, joint.sum(axis=0), tolerance=0.02)
    expected = joint[1].sum() / joint.sum()
    assert chance_that(agent, "tiger", 1) == pytest.approx(expected, abs=0.03)


def test_unseen_actions_are_inferred_from_what_they_did():
    agent, rings = believer(Dark), [True, False, False, True, False]
    for each in (False, *rings):
        agent.act(Bell(each))

    def likelihood(kind, slip):
        left = (1 - slip) * kind[LEFT] + slip / 3
        return math.prod(left if each else 1 - left for each in rings)

    joint = [[p * likelihood(kind, s) for s, p in SLIPS.items()] for kind in (MOSTLY, SELDOM)]
    assert_types(agent, joint, tolerance=1e-3)


class Lottery(Room):
    """The task sets the chance of a prize, and nothing else."""

    tasks = ("poor", "fair", "rich")
    CHANCES: tuple[float, ...] = (0.2, 0.5, 0.9)

    def step(self, state, actions, task, rng):
        return Clock(state.time + 1), float(rng.random() < self.CHANCES[task])


@pytest.mark.parametrize("chances", [(0.2, 0.5, 0.9), (1.0, 0.0, 1.0), (0.5, 0.5, 0.5)])
def test_a_task_is_shown_by_reward(chances):
    agent = believer(Lottery, CHANCES=chances, learner={"particles": 4000})
    prizes = [1, 1, 1] if 0 in chances else [1, 0, 1, 1]
    watch(agent, [LEFT] * len(prizes), rewards=prizes)
    expected = [math.prod(it if prize else 1 - it for prize in prizes) for it in chances]
    tolerance = 0.04 if chances[0] == 0.2 else 1e-6  # common random numbers make the rest exact
    assert agent.mind()["tasks"] == pytest.approx(normalised(expected), abs=tolerance)


class Alternating(adhoclab.Policy):
    """It remembers in `act`."""

    last = RIGHT

    def act(self, view):
        self.last = LEFT + RIGHT - self.last
        return self.last


class Imitating(adhoclab.Policy):
    """It remembers in `observe`."""

    last = LEFT

    def observe(self, transition):
        self.last = int(transition.actions[0])

    def act(self, view):
        return self.last


class Habitual(adhoclab.Policy):
    """It draws a favourite, which it plays four times in five."""

    def start(self, view):
        self.favourite = self.rng.integers(3)

    def probabilities(self, view):
        return 0.1 + 0.7 * (np.arange(3) == self.favourite)


class Memories(Room):
    teammate_types = {"alternating": Alternating, "imitating": Imitating, "left": Left}


@pytest.mark.parametrize("replies", [(LEFT, RIGHT, LEFT), (LEFT, WAIT, WAIT), (LEFT, RIGHT, WAIT)])
def test_types_that_remember(replies):
    agent = believer(Memories)
    watch(agent, replies)
    intended = [(LEFT, RIGHT, LEFT), (LEFT, WAIT, WAIT), (LEFT, LEFT, LEFT)]
    assert_types(agent, [by_slip(np.equal(it, replies)) for it in intended], tolerance=1e-3)


def test_a_type_that_draws_a_habit():
    replies, found = [WAIT, WAIT, LEFT, WAIT, WAIT, WAIT], []
    for seed in range(6):
        agent = believer(Room, seed, learner={"types": [Habitual, "seldom"]})
        watch(agent, replies)
        found.append(agent.mind()["types"][1, 0])
    habits = 0.1 + 0.7 * np.eye(3)
    habitual = np.mean([by_slip(habit[replies])[:2].sum() for habit in habits])
    expected = habitual / (habitual + by_slip(SELDOM[replies])[:2].sum())
    assert np.mean(found) == pytest.approx(expected, abs=0.04)


class Leaning(adhoclab.Policy):
    def probabilities(self, view):
        return [self.parameters.skill, 1 - self.parameters.skill, 0]


class Skilled(Room):
    teammate_types = {"leaning": Leaning}
    parameters = {"skill": (0.0, 1.0)}


class Hits(NamedTuple):
    time: int
    hits: tuple


class Archery(Skilled):
    """Only the rules read the parameter: it is each teammate's chance of a hit."""

    teammate_types = {"left": Left}
    teammate_count = 2

    def start(self, rng):
        return Hits(0, (0, 0))

    def step(self, state, actions, task, rng):
        hits = tuple(int(rng.random() < self.parameters[seat].skill) for seat in (1, 2))
        return Hits(state.time + 1, hits), 0.0


class Scales(Skilled):
    """The reward is the parameter, and some noise."""

    teammate_types = {"left": Left}
    noise: float = 0.0

    def step(self, state, actions, task, rng):
        error = self.noise and rng.normal(0, self.noise)
        return Clock(state.time + 1), self.parameters[1].skill + error


def test_a_parameter_that_a_type_reads():
    agent, replies = believer(Skilled), [LEFT] * 7 + [RIGHT]
    watch(agent, replies)
    grid = np.linspace(0, 1, 501)
    weights = [by_slip([skill] * 7 + [1 - skill])[:2].sum() for skill in grid]
    assert agent.mind()["parameters"][1, 0, 0] == pytest.approx(
        normalised(weights) @ grid, abs=0.02
    )


def test_a_parameter_that_only_the_rules_read_as_a_chance():
    hits, found = [(0, 0), *[(1, 0)] * 6, (1, 1), (0, 0)], []
    for seed in range(6):  # one run's estimate has a standard deviation of about 0.025
        agent = believer(Archery, seed)
        watch(agent, [(LEFT, LEFT)] * 8, lambda time: Hits(time, hits[time]))
        found.append(agent.mind()["parameters"][1:, 0, 0])
    laplace = [(7 + 1) / (8 + 2), (1 + 1) / (8 + 2)]
    assert np.mean(found, axis=0) == pytest.approx(laplace, abs=0.035)


class Gift(NamedTuple):
    time: int
    is_gifted: bool


class Showing(adhoclab.Policy):
    def act(self, view):
        return LEFT if view.is_gifted else RIGHT


class Talent(Skilled):
    """Only `start` reads the parameter, and the learner cannot see what came of it."""

    teammate_types = {"showing": Showing}

    def start(self, rng):
        return Gift(0, self.parameters[1].skill > 0.7)

    def observe(self, state, seat):
        return state if seat else Clock(state.time)

    def step(self, state, actions, task, rng):
        return state._replace(time=state.time + 1), 0.0


def test_a_parameter_that_only_the_opening_reads():
    agent = believer(Talent)
    watch(agent, [LEFT] * 3)
    assert chance_that(agent, "is_gifted", True) > 0.99
    assert agent.mind()["parameters"][1, 0, 0] == pytest.approx((0.7 + 1) / 2, abs=0.02)


@pytest.mark.parametrize(("noise", "rewards"), [(0, [0.83] * 3), (0.1, [0.21, 0.43, 0.3, 0.38])])
def test_a_parameter_that_shows_as_a_continuous_value(noise, rewards):
    agent = believer(Scales, noise=noise)
    watch(agent, [LEFT] * len(rewards), rewards=rewards)
    assert agent.mind()["parameters"][1, 0, 0] == pytest.approx(np.mean(rewards), abs=0.03)


def test_an_observation_that_it_thought_impossible_is_survived_and_then_believed():
    agent = believer(Tiger, accuracy=1.0, teammates={"types": ["left"]})
    agent.act(Heard(-1, False))
    for heard in (0, 1, 1, 1):
        agent.act(Heard(heard, False), actions=[WAIT, LEFT], reward=-1)
        assert chance_that(agent, "tiger", heard) > 0.99
    agent.act(Heard(7, False), actions=[WAIT, WAIT], reward=1e9)
    assert chance_that(agent, "heard", 7) == pytest.approx(1)
    assert agent.mind()["types"][1].tolist() == [1]
    assert 0.99 < agent.mind()["unknown"][1] <= 1


def test_a_switch_is_a_fresh_draw_from_the_prior():
    agent, replies = believer(Room, teammates={"switching": 0.1}), [LEFT] * 4 + [WAIT, RIGHT]
    watch(agent, replies)
    prior = normalised([list(SLIPS.values())] * 2)
    joint = prior
    for reply in replies:
        chances = [[(1 - s) * kind[reply] + s / 3 for s in SLIPS] for kind in (MOSTLY, SELDOM)]
        joint = 0.9 * normalised(joint * chances) + 0.1 * prior
    assert_types(agent, joint)


def test_a_newcomer_starts_from_the_prior_and_the_others_do_not():
    agent = believer(Room, teammates={"count": 2, "turnover": 0.1})
    watch(agent, [(LEFT, LEFT), (LEFT, LEFT), (-1, LEFT), (WAIT, LEFT)])
    assert_types(agent, [by_slip([it[WAIT]]) for it in (MOSTLY, SELDOM)], seat=1)
    assert_types(agent, [by_slip([it[LEFT]] * 4) for it in (MOSTLY, SELDOM)], seat=2)


def test_unseen_actions_of_two_teammates_that_show_only_in_their_sum():
    agent = believer("tests.small_worlds:Rope", teammates={"count": 2})
    agent.act(Clock(0))
    pulls = [2, 1, 1]
    for time, pull in enumerate(pulls, 1):
        agent.act(Clock(time), reward=pull + (agent.action == LEFT))
    lefts = [(1 - s) * kind[LEFT] + s / 3 for kind, s in product((MOSTLY, SELDOM), SLIPS)]
    priors = list(SLIPS.values()) * 2
    joint = np.zeros(6)
    for (first, a), (second, b) in product(enumerate(lefts), repeat=2):
        chances = {2: a * b, 1: a * (1 - b) + b * (1 - a)}
        joint[first] += priors[first] * priors[second] * math.prod(map(chances.get, pulls))
    # Merging particles keeps each agent's marginal, and forgets how the two depend on each other.
    assert_types(agent, joint.reshape(2, 3), tolerance=0.02)
