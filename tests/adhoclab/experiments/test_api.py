import errno
import fcntl
import os
import re
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import adhoclab
from adhoclab.experiments import api, locks
from adhoclab.experiments.results import Results
from adhoclab.experiments.store import locked

BATCH = ("batch", "sweep.toml", "--out", "out", "--workers", "2")


def started(lab):
    return (lab / "started").read_text().split()


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_two_workers_play_a_users_agent_as_one_does(lab, command, rows_of, undisturbed):
    (lab / "slow").touch()
    assert command(*BATCH) == 0
    assert rows_of("out") == undisturbed
    assert len(set(started(lab))) == 2
    assert [(row["memory"], row["variant"], row["seed"]) for row in undisturbed] == [
        (memory, variant, str(seed))
        for memory in "12"
        for variant in ("ol", "mine")
        for seed in range(3, 23)
    ]


def test_more_episodes_play_only_the_new_ones(lab, command, rows_of, undisturbed):
    for episodes, played in ((5, 10), (20, 40), (2, 40)):
        assert command(*BATCH, "--episodes", str(episodes)) == 0
        assert len(started(lab)) == played
        assert rows_of("out") == [row for row in undisturbed if int(row["seed"]) < 3 + episodes]


def test_a_failure_is_reported_with_its_command_and_tried_again(
    lab, command, rows_of, undisturbed, capsys
):
    (lab / "raise").touch()
    assert command(*BATCH) == 1
    failures = Results("out").failures
    assert 0 < len(failures) == 80 - len(rows_of("out")) < 40
    said = capsys.readouterr().err
    assert said.count("in misbehave") == 1
    repeat = re.search("adhoclab run .*", said)[0]
    assert repeat in list(failures["command"])
    with pytest.raises(RuntimeError, match="out of luck"):
        command(*shlex.split(repeat)[1:])
    assert "&lt;b&gt;out of luck" in (lab / "out/report.html").read_text(encoding="utf-8")
    (lab / "raise").unlink()
    assert command(*BATCH) == 0
    assert rows_of("out") == undisturbed


def test_a_batch_whose_every_episode_fails_still_reports(lab):
    (lab / "broken_agent.py").write_text("1 / 0")
    variants = {label: {"learner.policy": "broken_agent:Mine"} for label in "ab"}
    results = adhoclab.batch({"scenario": "ecommerce", "variants": variants}, "out", episodes=2)
    assert (len(results.episodes), len(results.compare()), len(results.failures)) == (0, 0, 4)
    assert "ZeroDivisionError" in (lab / "out/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("max_steps = 6", "max_steps = 7", "its max_steps is 6, not 7"),
        ("seed = 3", "seed = 4", "its first seed is 3"),
        ("[1, 2]", "[1, 3]", "memory = 2, ol in place of memory = 3, ol"),
        ("[1, 2]", "[1]", "4 combinations"),
    ],
)
def test_another_experiments_folder_is_refused(lab, command, capsys, old, new, message):
    command(*BATCH, "--episodes", "1")
    before = {path: path.read_bytes() for path in Path("out").glob("*.*")}
    edit(lab / "sweep.toml", old, new)
    assert command(*BATCH) == 2
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path("out").glob("*.*")} == before


@pytest.mark.parametrize(
    ("change", "message"),
    [("PRAGMA user_version = 5", "format is 5"), ("UPDATE experiment SET version = '0'", "lab 0,")],
)
def test_another_versions_results_are_refused(lab, command, capsys, change, message):
    command(*BATCH, "--episodes", "1")
    with closing(sqlite3.connect("out/results.sqlite")) as database, database:
        database.execute(change)
    assert command(*BATCH) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    "name", ["out/episodes.csv", "out/report.html", "out/results.sqlite", "out"]
)
def test_a_users_file_is_never_overwritten(lab, command, name):
    (lab / name).parent.mkdir(exist_ok=True)
    (lab / name).write_text("a year of work")
    assert command(*BATCH) == 2
    assert (lab / name).read_text() == "a year of work"


def test_a_folder_in_use_is_refused(lab, command, capsys):
    with locked(lab / "out", api.BATCH_LOCK):
        assert command(*BATCH) == 2
    assert "another batch is writing" in capsys.readouterr().err


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.ENOSYS])
def test_a_disk_without_locks_is_read_but_not_written(lab, batch, monkeypatch, number):
    def refuse(*_):
        raise OSError(number, os.strerror(number))

    batch("random", "a #1?")
    monkeypatch.setattr(fcntl, "lockf", refuse)
    monkeypatch.setattr(locks, "_by_device", {})
    with pytest.raises(adhoclab.BadInputError, match="its file system has no file locks"):
        batch("random", "new")
    with closing(sqlite3.connect(lab / "a #1?/results.sqlite")) as holder:
        holder.execute("BEGIN EXCLUSIVE")  # to SQLite, such a disk is always busy
        assert len(Results("a #1?").episodes) == 1


@pytest.mark.parametrize(("given", "workers"), [("3", 3), ("64", 8), ("", 8), ("0", 8)])
def test_a_slurm_job_uses_only_its_own_cores(lab, monkeypatch, given, workers):
    def pool(size):
        raise InterruptedError(size)

    monkeypatch.setattr(api, "cpu_count", lambda: 8)
    monkeypatch.setattr(api, "LocalPool", pool)
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", given)
    with pytest.raises(InterruptedError, match=f"^{workers}$"):
        adhoclab.batch("sweep.toml", "out")


def test_a_varied_value_is_found_as_the_file_wrote_it(write, command):
    write("mine.py", agent="return 0")
    experiment = {
        "scenario": "ecommerce",
        "episodes": 2,
        "vary": {"learner.policy": ["random", "./mine.py:Mine"]},
        "baseline": "./mine.py:Mine",
        "figures": [{"metric": "reward", "only": {"learner.policy": ["./mine.py:Mine"]}}],
    }
    adhoclab.batch(experiment, "out", workers=1, quiet=True)
    results = Results("out")
    assert results.baseline == "mine:Mine"
    assert set(results.compare("./mine.py:Mine")["learner.policy"]) == {"random"}
    assert command("report", "out") == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("batch_agents", "nobody", "there is no nobody.py"),
        ("[set]", '[[figures]]\nmetric = "rewards"\n[set]', "did you mean 'reward'"),
        ("[set]", '[[figures]]\nmetric = "steps"\nx = "step"\n[set]', "per-step metric 'steps'"),
        ("[set]", 'table_metrics = "los"\n[set]', "table_metrics: unknown metric 'los'"),
    ],
)
def test_what_only_a_model_shows_is_refused_before_any_work(
    lab, command, capsys, old, new, message
):
    edit(lab / "sweep.toml", old, new)
    assert command(*BATCH) == 2
    assert message in capsys.readouterr().err
    assert not (lab / "out").exists()


def test_reproduce_leaves_one_report_of_several_experiments(lab, command, rows_of):
    names = ("ecommerce-noise", "scale-tasks")
    assert command("reproduce", *names, "--out", "out", "--episodes", "2") == 0
    report = (lab / "out/report.html").read_text(encoding="utf-8")
    assert re.findall('<img alt="(Figure \\w+)', report) == ["Figure 8", "Figure 12a", "Figure 12b"]
    assert len(rows_of("out/scale-tasks")) == 4 * 6 * 2
    assert command(*BATCH) == 2
    (lab / "out/report.html").unlink()
    assert command("report", "out") == 0
    assert (lab / "out/report.html").read_text(encoding="utf-8") == report


def test_the_default_is_a_worker_for_each_core_that_may_be_used(lab, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # loky counts a container's quota in the same way
    (lab / "slow").touch()
    adhoclab.batch("sweep.toml", "out", episodes=3, quiet=True)
    assert len(set(started(lab))) == 1


@pytest.mark.parametrize(
    ("error", "said"),
    [("ValueError('a\\udc80b')", "ValueError: a\\udc80b"), ("KeyboardInterrupt", "Interrupt")],
)
def test_any_error_is_one_failed_episode(lab, write, command, capsys, error, said):
    write("batch_agents.py", f"def fail(): raise {error}", agent="fail()")
    assert command(*BATCH, "--episodes", "1") == 1
    assert len(Results("out").episodes) == 2
    assert said in capsys.readouterr().err
    assert said in (lab / "out/report.html").read_text(encoding="utf-8")


def test_options_that_python_takes_for_equal_are_another_experiment(batch):
    batch("random", flag=0)
    with pytest.raises(adhoclab.BadInputError, match="flag is 0, not False"):
        batch("random", flag=False)
