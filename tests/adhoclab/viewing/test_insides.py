from itertools import islice, pairwise

import numpy as np
import pytest

import adhoclab
from adhoclab.viewing.insides import frames_with_insides


@pytest.mark.parametrize(
    ("name", "overrides"),
    [
        ("foraging", {}),
        ("foraging-best", {"learner.radius": 0.3}),
        ("pursuit", {"learner.iterations": 50}),
    ],
)
def test_looking_inside_changes_no_episode(name, overrides):
    plain, probed = (adhoclab.model(name, 1, overrides) for _ in range(2))
    frames = list(islice(frames_with_insides(probed), 9))
    expected = [(frame.actions, frame.metrics) for frame in islice(plain.frames(), 9)]
    assert [(frame.actions, frame.metrics) for frame in frames] == expected
    assert probed.result()["simulated_steps"] == plain.result()["simulated_steps"]
    seat = probed.learners[0].seat
    futures = frames[3].minds[seat]["futures"]
    assert (futures[:, 0, seat] == frames[3].state["positions"][seat]).all()
    assert (futures[0] != futures[1]).any()


def test_estimators_hit_die_and_are_born_only_at_their_agents_pickups():
    model = adhoclab.model("foraging", 0, {"learner.oeata.estimators": 40, "max_steps": 60})
    seat, births = model.learners[0].seat, 0
    for before, frame in pairwise(frames_with_insides(model)):
        old, new = before.minds[seat], frame.minds[seat]
        for agent, item in enumerate(frame.state["lifted"]):
            if item < 0 or agent == seat:
                assert (new["cloud"][agent] == old["cloud"][agent]).all()
                continue
            assert new["hit"][agent].sum() == new["hits"][agent].sum()
            assert (new["died"][agent] == old["cloud"][agent]).all()
            births += new["born"][agent].sum()
    assert births


def test_particles_are_drawn_in_proportion_to_the_belief():
    model = adhoclab.model("foraging-best", 0, {"max_steps": 6})
    *_, frame = frames_with_insides(model)
    mind, honest = frame.minds[model.learners[0].seat], model.setup.seats_of("teammate")
    shares = (mind["cloud"][honest, :, 0] == 0).mean(axis=1)
    np.testing.assert_allclose(shares, mind["types"][honest, 0], atol=0.02)
