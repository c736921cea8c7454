import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

from adhoclab.cli.app import main
from adhoclab.scenarios.replay import open_recording


@pytest.fixture
def adhoclab(monkeypatch, capsys, tmp_path):
    """Runs a command in an empty folder, and gives its exit code, stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def command(line):
        monkeypatch.setattr(sys, "argv", ["adhoclab", *line.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return command


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run foraging --set itmes=3", "foraging: unknown key 'itmes'; did you mean 'items'?"),
        ("run foraging --set learner.dept=3", "learner: unknown key 'dept'; did you mean 'depth'?"),
        ("run foraging --set items=many", "items: should be a whole number, not 'many'"),
        ("run foraging --set size=[251,9]", "size[1]: should be less than or equal to 250"),
        ("run foraging --set items=150 --record a.rec", "overfull: 150 items, 10 obstacles and 7"),
        ("run foraging --set items", "--set takes KEY=VALUE"),
        ("run forage", "did you mean 'foraging'?"),
        ("run foraging --record no/a.rec", "there is no folder no"),
        ("run foraging --record .", "this is a folder"),
        ("show absent.toml", "absent.toml: no such file"),
        ("check maze foraging", "foraging: there is nothing to check"),
        ("check absent.rec", "absent.rec: no such file"),
    ],
)
def test_bad_input_exits_2_before_any_work(adhoclab, line, cause):
    code, out, err = adhoclab(line)
    assert (code, out, list(Path().iterdir())) == (2, "", [])
    assert cause in err


def test_several_episodes_get_a_recording_each(adhoclab):
    _, out, _ = adhoclab("run false-helper --seed 4 --episodes 2 --record a.rec --json")
    assert sorted(path.name for path in Path().iterdir()) == ["a-4.rec", "a-5.rec"]
    for seed, result in zip((4, 5), map(json.loads, out.splitlines()), strict=True):
        recording = open_recording(f"a-{seed}.rec")
        assert (recording.seed, recording.frames[-1].step) == (seed, result["steps"])


def test_a_rerun_replaces_only_its_own_recording(adhoclab):
    adhoclab("run view-cone --record a.rec")
    Path("notes.txt").write_text("precious")
    before = Path("a.rec").read_bytes()
    for change in ("a.rec --seed 1", "a.rec --set max_steps=3", "notes.txt"):
        code, _, err = adhoclab(f"run view-cone --record {change}")
        assert code == 2
        assert "--force" in err
    assert (Path("a.rec").read_bytes(), Path("notes.txt").read_text()) == (before, "precious")
    assert "Replaced a.rec" in adhoclab("run view-cone --record a.rec")[2]
    assert adhoclab("run view-cone --record a.rec --seed 1 --force")[0] == 0
    assert open_recording("a.rec").seed == 1


def test_check_reports_on_each_file(adhoclab):
    adhoclab("run two-agent-lift --record a.rec")
    assert adhoclab("check a.rec view-cone")[0] == 0
    text = gzip.decompress(Path("a.rec").read_bytes())
    Path("b.rec").write_bytes(
        text.replace(b'"step":3,"actions":[4,3]', b'"step":3,"actions":[4,0]')
    )
    assert adhoclab("check b.rec a.rec")[:2] == (
        1,
        "FAILED  b.rec: step 3: positions[1] is [5, 1], but the rules give [6, 0]\n"
        "ok      a.rec: the rules agree up to step 6\n",
    )
    assert adhoclab("check two-agent-lift --set weights.a=0.1")[0] == 1
    Path("c.gif").write_bytes(b"GIF89a\xff")
    assert "nor is it an adhoclab recording" in adhoclab("check c.gif")[2]


def test_a_recording_of_a_users_agent_checks_without_it(adhoclab):
    Path("northerner.py").write_text(
        "from adhoclab.sim.policy import Policy\n"
        "class North(Policy):\n"
        "    def act(self, view): return 0\n"
    )
    adhoclab("run false-helper --set learner.policy=northerner:North --record a.rec")
    del sys.modules["northerner"]
    Path("northerner.py").write_text("raise SystemError('a recording imported this')")
    assert adhoclab("check a.rec")[0] == 0
    assert open_recording("a.rec").frames[-1].actions[2] == 0
    assert "northerner" not in sys.modules


def test_a_shown_scenario_plays_the_same(adhoclab):
    Path("mine.toml").write_text(adhoclab("show false-helper --set weights.a=0.8")[1], "utf-8")
    assert "# The episode is cut short after this many steps.\nmax_steps = 60\n" in Path(
        "mine.toml"
    ).read_text("utf-8")
    assert adhoclab("run mine.toml")[1] == adhoclab("run false-helper --set weights.a=0.8")[1]


def test_validating_loads_neither_mesa_nor_numba():
    code = (
        "import sys; from adhoclab.scenarios.loading import load_scenario; load_scenario('maze');"
        "sys.exit(bool({'mesa', 'numba'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("text", "advice"),
    [("# to do", "an experiment 'scenario'"), ("[vary]\nitems = [5]", "scenario: is missing")],
)
def test_an_unfinished_experiment_is_told_what_it_lacks(adhoclab, text, advice):
    Path("sweep.toml").write_text(text)
    code, _, err = adhoclab("show sweep.toml")
    assert (code, advice in err) == (2, True)
