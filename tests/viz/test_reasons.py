from dataclasses import replace
from itertools import pairwise

import numpy as np

from adhoclab.sim.frame import Role
from adhoclab.viz.history import SUSPICION, Reason
from adhoclab.viz.reasons import MOST_A_STEP, of_types_and_tasks, strongest


def test_a_reason_names_the_answer_that_gained_and_the_one_that_lost_most(recorded):
    setup = recorded("task-pursuit", learner__policy="ol").setup
    old, new = ({"tasks": np.array(it)} for it in ([0.25] * 4, [0.2, 0.6, 0.0, 0.2]))
    (reason,) = of_types_and_tasks(setup, 3, old, new, lambda seat: f"went home as {seat}")
    words = "went home as 0, which fits east-west better than northeast-southwest"
    assert reason == (3, (0,), words, "east-west", 0.25, 0.6)
    assert not list(of_types_and_tasks(setup, 4, new, {"tasks": new["tasks"] + 0.01}, str))


def test_agents_with_one_reason_share_a_line_and_the_smallest_changes_go():
    alike = [Reason(1, (seat,), "idled", SUSPICION, 0.2, 0.9) for seat in (2, 5)]
    small = [Reason(1, (0,), "went", "l1", 0.2, 0.3 + n / 20) for n in range(5)]
    kept = strongest(alike + small)
    assert (len(kept), kept[-1].seats, kept[0].after) == (MOST_A_STEP, (2, 5), small[3].after)


def test_a_pickup_clears_an_agent_by_oeatas_own_figures(recorded, view):
    viewer = view(recorded()).at(30)
    frames, learner = viewer.playback.buffer.frames, viewer.instant.learner
    cleared = [each for each in viewer.instant.reasons if each.words.endswith("so it is cleared")]
    assert cleared
    for step, (seat,), words, _, before, after in cleared:
        old, new = (frame.minds[learner] for frame in frames[step - 1 : step + 1])
        assert frames[step].state["lifted"][seat] >= 0
        assert (before, after) == (old["adversary"][seat], 0)
        assert f"that {new['hits'][seat].max()} of 100 " in words


def test_bayes_says_why_it_suspects_the_adversary(recorded, view):
    viewer = view(source := recorded("foraging-best", 15, adversary__policy="random")).at(15)
    (seat,) = source.setup.seats_of(Role.ADVERSARY)
    minds = [frame.minds[viewer.instant.learner] for frame in viewer.playback.buffer.frames]
    rises = [new["adversary"][seat] - old["adversary"][seat] for old, new in pairwise(minds)]
    assert f"Why: at step {np.argmax(rises) + 1}, agent {seat} " in viewer.words()
    assert any("away from every likely target" in each.words for each in viewer.instant.reasons)


def test_in_lbf_a_learner_cannot_tell_loading_from_waiting(recorded, view):
    buffer = view(recorded("lbf", 1, learner__policy="random")).playback.buffer
    still, (learner,) = buffer.frames[0], buffer.artist.learners
    for name in ("none", "load", "north"):
        actions = (buffer.source.setup.action_names.index(name),) * 2
        after = replace(still, actions=actions)
        assert buffer.artist.witnessed(still, after, learner, 1 - learner) == "stood still"


def test_comings_and_goings_are_told_and_a_switch_is_a_secret(recorded, view):
    viewer = view(recorded("changing-places", 14)).at(13)
    assert all(words in viewer.words() for words in ("A left", "B arrived"))
    assert viewer.instant.present == [1, 2]
    viewer = view(recorded("turncoat", 10)).at(9)
    assert "A turned" in viewer.words()
    viewer.playback.look.truth = False
    assert "turned" not in viewer.at(10).words()
