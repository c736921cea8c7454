"""BAE on a board small enough to solve: A walks east to the item, and B can step in its way."""

import numpy as np
import pytest

from adhoclab.agents.foraging.estimators.bae import Duel
from adhoclab.agents.options import SearchOptions
from adhoclab.agents.search import FREE, Search
from adhoclab.sim.arrays import ints
from adhoclab.sim.foraging.rules import ACTIONS, EAST, LOAD, NORTH

LEARNER = {"learner.estimator": "bae", "learner.policy": "random"}
A = {"role": "learner", "facing": "east"}


def test_the_impostors_values_are_minimax(drawn):
    model = drawn("A..a\n##B#", {"a": 0.5}, LEARNER, A=A, B={"role": "adversary"})
    bae = model.players[0].policy.estimator
    roomy = Search(SearchOptions(iterations=50_000), ACTIONS, bae.rng)
    roomy.budget = bae.search.budget._replace(iterations=50_000, depth=5, paired=True)
    world = bae.imagination.of(model.views[0], bae.sample(1)).future
    roomy.run(Duel(world, EAST, ints([FREE])))
    values = roomy.statistics()["values"]
    # North now shuts the way for good. After any other action, north wins the cell half the time.
    assert values[NORTH] == pytest.approx(0, abs=0.01)
    assert np.delete(values, NORTH) == pytest.approx(-0.5 * 0.95**4, abs=0.06)


def test_suspicion_is_multiplied_by_the_chance_of_each_action(drawn, play):
    model = drawn("A..a\n#CB#", {"a": 0.5}, LEARNER, A=A, B={"role": "adversary"}, C={})
    bae = model.players[0].policy.estimator
    expected = np.ones(2)
    for turn, actions in (("ENL", [NORTH, LOAD]), ("LLN", [LOAD, NORTH])):
        suspicion = play(model, turn).minds[0]["adversary"]
        team_values = -bae.search.statistics()["values"]
        expected *= 1 - team_values[actions]  # R_max is 1, as there is one item
        assert suspicion == pytest.approx([0, *expected / expected.sum()], abs=1e-4)
        assert suspicion[1] != pytest.approx(0.5, abs=0.01)
