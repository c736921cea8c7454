"""Each type on one board, whose distances are worked by hand."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest

import adhoclab
from adhoclab.agents.lbf import foragers
from adhoclab.sim.lbf.rules import EAST, LOAD, NONE, SOUTH

BOARD = """
. . . . . . . . . . .
. . . . . 3 . . . 4 .
. 2 . . . . . . . . .
A . . . . . . . . . .
. . . . 5 . . . . . .
. . . . . . . . . . .
. . 1 . . . . . 3 . .
. . . . . . . . . L .
"""


def episode(kind, picture=BOARD, script="none*50", learner=None, seed=0):
    agents = {"A": {"type": kind}, "L": {"role": "learner", "script": script}}
    table = {"world": "lbf", "map": picture, "agents": agents}
    return adhoclab.model(table | {"learner": learner or {"policy": "random"}}, seed)


@pytest.mark.parametrize(
    ("kinds", "food"),
    [
        ("nearest outwards columns entitled clockwise", (2, 1)),
        ("central midpoint heaviest", (4, 4)),
        ("solo lightest convention central-liftable", (6, 2)),
        ("rows", (1, 5)),
        ("columns-reversed inwards", (1, 9)),
        ("shadow rows-reversed", (6, 8)),
        ("outlier", (6, 8)),
    ],
)
def test_a_type_wants_the_food_that_it_says(kinds, food):
    for kind in kinds.split():
        model = episode(kind)
        model.step()
        assert divmod(model.frame().minds[0]["target"], 11) == food, kind


def test_it_walks_round_food_and_a_partner_by_a_shortest_path_and_loads():
    model = episode("inwards", [".......", "A1..L2.", "......."])
    model.run_for(7)
    assert model.players[0].pos in [(5, 0), (5, 2)]
    assert model.players[0].action == LOAD


def test_the_entitled_waits_and_then_takes_the_far_side():
    model = episode("entitled", [".A...", "..2..", ".....", "L...."], "none*3 north*2 east load*9")
    model.run_for(6)
    assert model.players[0].pos == (1, 0)
    model.run_model()
    assert (model.players[0].pos, model.finished) == ((3, 1), True)


def test_noise_and_dawdling_have_their_stated_odds():
    model = episode("nearest", ["A...L", "..2..", "....."], learner={"estimator": "prior"})
    learner = model.learners[0].policy.policy
    kinds = [learner.models.kind_of(it) for it in (foragers.DAWDLER, foragers.CLUMSY_FOLLOWER)]
    guesses = learner.estimator.make_guesses(kinds, learner.estimator.draw_parameters(2))
    expected = np.array([[0.0] * 6, [0.25 / 6] * 6])
    expected[:, [SOUTH, EAST]] += [[0.65 / 2], [0.75 / 2]]
    expected[0, NONE] = 0.35
    assert learner.estimator.probabilities(model.views[0], 0, guesses) == pytest.approx(expected)


@pytest.mark.parametrize(
    "change",
    [
        {"players": [[0, 99, 1], [0, 0, 1]]},
        {"players": [[0, 0, 1]]},
        {"players": [[-1, 0, 1], [0, 0, 1]]},
        {"foods": [[0, 3, 1]]},
        {"foods": [[1.5, 3, 1]]},
        {"unexplored": np.zeros((2, 2))},
        {"steps_left": -1},
    ],
)
def test_a_spoilt_view_never_reaches_compiled_code(change):
    model = episode("nearest")
    view, policy = model.views[0], model.players[0].policy
    with pytest.raises(ValueError, match="read-only"):
        view.players[0, 0] = 5
    assert policy.act(deepcopy(view)) in (1, EAST)
    with pytest.raises(ValueError, match=r"should|outside|needs"):
        policy.act(replace(view, **change))
