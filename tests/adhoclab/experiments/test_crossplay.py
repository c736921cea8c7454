"""Agents that always play one action, so that each score follows from the payoffs."""

import numpy as np
import pandas as pd
import pytest

import adhoclab
from adhoclab.experiments.crossplay import CrossPlay
from adhoclab.experiments.results import Results
from adhoclab.experiments.schema import Population

GAME = """
world = "matrix"
max_steps = 2
game.actions = ["a", "b", "c"]
game.tasks = [{ name = "one", payoffs = [[4, 1, 2], [2, 5, 8], [0, 0, 0]] }]
"""
EXPERIMENT = """
scenario = "game.toml"
episodes = 3
population = { modelled = ["a"], held_out = ["b", "c"], best = { A = 1, c = 20 } }
variants = { first.learner.policy = "a", second.learner.policy = "b" }

[set.types]
a = { class = "fixed:Mine", options.action = 0 }
b = { class = "fixed:Mine", options.action = 1 }
c = { class = "fixed:Mine", options.action = 2 }
"""


def test_scores_are_shares_of_the_best_known_and_the_report_needs_only_the_store(lab, write):
    write("fixed.py", agent="return self.briefing.options.options['action']")
    write("game.toml", GAME)
    write("sweep.toml", EXPERIMENT)
    results = adhoclab.batch("sweep.toml", "out", workers=1, quiet=True)
    cells = results.cross_play()
    assert list(cells["mean"]) == [8, 4, 2, 10, 4, 16]
    assert list(cells["score"]) == pytest.approx([1, 0.5, 0.2, 1, 0.2, 0.8])
    held_out = results.scores().query("split == 'held-out' and variant == 'second'")
    assert list(held_out["score"]) == pytest.approx([0.9, 0.9, 0.7])
    assert list(held_out["low"]) == pytest.approx([0.9, 0.9, 0.7])
    by_step = Results("out", population={"per_step": True}).cross_play()
    assert list(by_step["best"]) == [4, 4, 5, 5, 8, 8]

    made = {path: path.read_bytes() for path in (lab / "out").rglob("[!.]*.*")}
    assert rb"held-out & c & 20.000 & 0.20 & 0.80 \\" in made[lab / "out/tables/cross-play.tex"]
    for path in [*made, *lab.glob("*.*")]:
        if path.name != "results.sqlite":
            path.unlink()
    adhoclab.report("out")
    assert {path: path.read_bytes() for path in made} == made


def means_of(rewards):
    """`rewards` has, by teammate and variant, the reward on each seed that did not fail."""
    labels = [{"split": "held-out", "teammate": key[0], "variant": key[1]} for key in rewards]
    tables = (pd.DataFrame({"reward": each}, dtype=float) for each in rewards.values())
    rows = CrossPlay(Population(), labels, tables).overall("x", 0.9)
    return [(row["seeds"], row["score"]) for row in rows if row["statistic"] == "mean"]


def test_a_failed_seed_is_left_out_beside_every_teammate():
    rewards = {"ax": {0: 1, 1: 3}, "ay": {0: 1, 1: 1}, "bx": {1: 4}, "by": {0: 2, 1: 2}}
    assert means_of(rewards) == [(1, (3 / 2 + 1) / 2), (2, 0.5)]


def test_a_loss_has_no_score():
    assert np.isnan([mean for _, mean in means_of({"ax": {0: -1}, "ay": {0: -2}})]).all()
