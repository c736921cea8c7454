import json
import sqlite3
from contextlib import closing

import adhoclab
from adhoclab.experiments.results import Results
from adhoclab.viz.report import page


def test_a_label_stays_text_in_one_row(lab, rows_of):
    formulas = ["=<script>'); DROP TABLE episodes; --", "\r@x", "-1+1"]
    others = ["a\r=4+4", "b\n=4+4", 'c",=4+4']
    variants = {label: {} for label in formulas + others}
    adhoclab.batch({"scenario": "ecommerce", "variants": variants}, "out", episodes=1)
    assert [row["variant"] for row in rows_of("out")] == [f"'{f}" for f in formulas] + others
    assert "<script" not in (lab / "out/report.html").read_text(encoding="utf-8")
    assert list(Results("out").episodes["variant"]) == list(variants)


def test_a_result_may_hold_text(lab, rows_of):
    experiment = {"scenario": "ecommerce", "vary": {"memory": [1, 2]}, "episodes": 2}
    adhoclab.batch(experiment, "out")
    with closing(sqlite3.connect("out/results.sqlite")) as database, database:
        for row, result in database.execute("SELECT rowid, result FROM episodes").fetchall():
            more = {"words": "=l1, l2", "digits": str(row), "listed": [row], "gap": row % 2 or None}
            longer = json.dumps(json.loads(result) | more)
            database.execute("UPDATE episodes SET result = ? WHERE rowid = ?", (longer, row))
    results = adhoclab.batch(experiment, "out")
    assert list(results.episodes["words"]) == ["=l1, l2"] * 4
    assert {row["words"] for row in rows_of("out")} == {"'=l1, l2"}
    assert set(results.summary()["metric"]) & set(more) == {"gap"}
    assert "reward" in set(results.compare()["metric"])


def test_old_figures_go_and_a_users_files_stay(lab, write, monkeypatch):
    def report(*titles):
        figures = [{"metric": "reward", "title": title} for title in titles]
        adhoclab.batch({"scenario": "ecommerce", "figures": figures}, "out", episodes=1)
        return {path.name: path.read_text() for path in (lab / "out/figures").iterdir()}

    monkeypatch.setattr(page, "draw", lambda chart: {"png": b"ours", "pdf": b"ours"})
    write("out/figures/reward.pdf", "by hand")
    kept = {"reward.pdf": "by hand", "reward_2.pdf": "ours", "reward.png": "ours"}
    assert report("Reward", "Old") == kept | {"old.pdf": "ours", "old.png": "ours"}
    write("out/figures/old.png", "retouched")
    new = {"new.pdf": "ours", "new.png": "ours"}
    assert report("Reward", "New") == kept | new | {"old.png": "retouched"}


def test_a_report_is_refused_before_it_writes_anything(lab, write, command, batch, capsys):
    batch("random")
    write("other/results.sqlite", "another batch")
    write("typo.toml", 'scenario = "ecommerce"\nfigures = [{ metric = "rewards" }]')
    for words, message in (
        (("nowhere",), "no results.sqlite"),
        (("out", "--out", "other"), "holds another batch"),
        (("out", "--out", "new", "--width", "0.5"), "figure_width"),
        (("out", "--out", "new", "--experiment", "typo.toml"), "did you mean 'reward'"),
    ):
        assert command("report", *words) == 2
        assert message in capsys.readouterr().err
    assert {path.parent.name for path in lab.glob("*/report.html")} == {"out"}
