import numpy as np
import pytest

import adhoclab
from adhoclab.sim.lbf.rules import EAST, NONE


def test_it_follows_bayes_rule_through_resampling():
    """Rows-reversed is sure to go east, rows never does, and a random type does one time in six."""
    agents = {"L": {"role": "learner"}}
    types = ["rows-reversed", "rows", "random"]
    learner = {"policy": "random", "estimator": "tracking", "types": types}
    picture = ["...........", ".2.A.....2.", "L.........."]
    model = adhoclab.model({"world": "lbf", "map": picture, "agents": agents, "learner": learner})
    for steps in (1, 2, 3):
        model.choose(0, EAST)
        model.choose(1, NONE)
        model.step()
        odds = (np.array([1, 0, 1 / 6]) + 0.01 / 6) ** steps
        assert model.frame().minds[1]["types"][0] == pytest.approx(odds / odds.sum(), abs=1e-3)
