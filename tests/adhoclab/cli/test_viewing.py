import html
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

import adhoclab
from adhoclab.cli.app import main
from adhoclab.experiments.results import Results
from adhoclab.sim.recording import write_recording

SHORT = ["--set", "max_steps=4", "--size", "640x360"]

# A learner that says when it has begun to think, and never finishes.
PONDERER = """
from pathlib import Path
from adhoclab.sim.policy import Policy

class Ponderer(Policy):
    def act(self, view):
        Path("thinking").touch()
        while True:
            pass
"""


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, and gives its exit status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    handler = signal.getsignal(signal.SIGTERM)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["adhoclab", *words])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    yield run
    signal.signal(signal.SIGTERM, handler)


@pytest.fixture
def recording(tmp_path):
    model = adhoclab.model("foraging", 3, {"max_steps": 4})
    write_recording(
        tmp_path / "foraging.rec", {"description": "Mine"}, 3, model.setup, model.frames()
    )
    return tmp_path / "foraging.rec"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("watch --seed 1", "name a scenario"),
        ("watch foraging --play --versus items=5", "cannot be used together"),
        ("watch foraging.rec --versus items=5", "a recording cannot be changed"),
        ("export foraging a.png --versus items", "--versus takes KEY=VALUE"),
        ("export foraging a.png --versus itemz=5", "did you mean 'items'?"),
        ("export foraging a.png --where items=5", "--where is for a batch's folder"),
        ("export . a.png --seed 0", "there is no results.sqlite"),
        ("watch foraging.rec --play", "--play needs a scenario"),
        ("watch foraging --play --set learner.count=0", "--play needs a learner"),
        ("watch foraging.rec --seed 1", "a recording cannot be changed"),
        ("watch foraging --or-export a.txt", "should end in .gif, .mp4, .png, .pdf or .svg"),
        ("export foraging a.jpg", "should end in .gif, .mp4, .png, .pdf or .svg"),
        ("export foraging missing/a.gif", "there is no folder missing"),
        ("export foraging a.gif --size 99999x10", "from 640x360 to 3840x2160"),
        ("export foraging a.gif --overlays cone", "did you mean 'cones'?"),
        ("export foraging a.gif --speed nan", "--speed should be from 0.1 to 50"),
        ("export foraging a.gif --speed 30 --smooth 2", "--speed should be from 0.1 to 25"),
        ("export foraging a.gif --start 5 --stop 2", "comes before"),
        ("export foraging.rec a.gif --start 5", "the episode ends at step 4"),
        ("export foraging.rec a.png --start 5", "the episode ends at step 4"),
        ("export foraging.rec a.png --inspect 7", "from 0 to 6"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(words, message, command, recording):
    status, out, err = command(*words.split())
    assert (status, out) == (2, "")
    assert message in err
    assert os.listdir() == [recording.name]


def test_a_recording_exports_as_its_scenario_does(command, recording, tmp_path):
    options = ["--size", "640 X 360", "--overlays", "Cones, ROUTES"]
    settings = ["--seed", "3", "--set", "max_steps=4", "--set", "description=Mine"]
    assert command("export", recording.name, "a.gif", *options)[0] == 0
    status, out, _ = command("export", "foraging", "b.gif", *options, *settings)
    assert (status, out) == (0, f"Wrote {tmp_path / 'b.gif'}: steps 0 to 4, in 5 pictures.\n")
    assert (tmp_path / "a.gif").read_bytes() == (tmp_path / "b.gif").read_bytes()


def test_a_recording_is_not_exported_over_itself(command, recording):
    before = recording.rename("odd.png").read_bytes()
    assert command("export", "odd.png", "./odd.png")[0] == 2
    assert recording.with_name("odd.png").read_bytes() == before


def test_a_recording_that_was_cut_short_exports_and_says_so(command, recording):
    recording.write_bytes(recording.read_bytes()[:-100])
    status, _, err = command("export", recording.name, "a.png")
    assert status == 0
    assert "cut short at step 3" in err


def test_with_no_display_watch_says_what_to_use(command, monkeypatch):
    import pygame

    pygame.display.init()  # with the driver that has no screen
    monkeypatch.delenv("SDL_VIDEODRIVER")
    status, _, err = command("watch", "foraging")
    assert status == 2
    assert "no display" in err
    assert "adhoclab export foraging out.gif" in err


def test_with_no_display_watch_can_export_instead(command, tmp_path):
    status, out, _ = command("watch", "foraging", "--or-export", "demo.gif", *SHORT)
    assert status == 0
    assert str(tmp_path / "demo.gif") in out
    with Image.open("demo.gif") as image:
        assert image.n_frames == 5


@pytest.mark.parametrize(
    ("words", "number"),
    [
        ("watch foraging", signal.SIGTERM),
        ("watch foraging", signal.SIGINT),
        ("export foraging old.gif", signal.SIGTERM),
    ],
)
def test_a_signal_ends_it_cleanly_while_a_planner_thinks(words, number, tmp_path):
    (tmp_path / "ponderer.py").write_text(PONDERER)
    (tmp_path / "old.gif").write_text("mine")
    settings = ["--set", "learner.policy=ponderer:Ponderer", "--set", "adversary.count=0"]
    with subprocess.Popen(
        [sys.executable, "-B", "-m", "adhoclab", *words.split(), *settings],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a job may ignore it
    ) as process:
        try:
            deadline = time.monotonic() + 120
            while not (tmp_path / "thinking").exists():
                assert process.poll() is None, process.stderr.read()
                assert time.monotonic() < deadline
                time.sleep(0.02)
            process.send_signal(number)
            assert process.wait(30) == 128 + number
            assert "Traceback" not in process.stderr.read()
        finally:
            process.kill()
    assert sorted(os.listdir(tmp_path)) == ["old.gif", "ponderer.py", "thinking"]
    assert (tmp_path / "old.gif").read_text() == "mine"


@pytest.mark.parametrize("words", [("watch", "pursuit"), ("export", "pursuit", "a.png")])
def test_plain_pygame_is_met_with_advice(command, monkeypatch, words):
    monkeypatch.delattr("pygame.FRect")
    status, _, said = command(*words)
    assert status == 2
    assert "pip install pygame-ce" in said


def test_the_reports_command_shows_a_combinations_worst_until_the_code_changes(command, tmp_path):
    mine = "import adhoclab\nclass Mine(adhoclab.Policy):\n    def act(self, view): return 0\n"
    (tmp_path / "worst.py").write_text(mine)
    (tmp_path / "sweep.toml").write_text(
        'scenario = "ecommerce"\nepisodes = 3\n[vary]\nmax_steps = [3, 4]\n'
        '[variants]\n"my own" = { learner.policy = "worst:Mine", teammates.noise = 0.5 }'
    )
    results = adhoclab.batch("sweep.toml", "out", workers=1)
    commands = re.findall(r"adhoclab watch ([^<]*)", (tmp_path / "out/report.html").read_text())
    folder, *options = shlex.split(html.unescape(commands[1]))
    status, _, said = command("export", folder, "a.svg", *options)
    assert (status, "'worst:Mine'" in said, "worst" in sys.modules) == (2, True, False)
    options.append("--trust")
    assert command("export", folder, "a.svg", *options)[0] == 0
    least = results.episodes.query("max_steps == 4")["reward"].min()
    assert f">{least:g}<" in (tmp_path / "a.svg").read_text()
    assert "2 combinations fit" in command("export", "out", "a.png", "--seed", "0")[2]
    assert "from 0 to 2" in command("export", "out", "a.png", "--seed", "3")[2]
    (tmp_path / "worst.py").write_text(mine.replace("0", "1"))
    status, _, said = command("export", folder, "b.svg", *options)
    assert (status, "the module worst has changed" in said) == (2, True)


def test_a_folder_of_another_release_is_not_played_again(command):
    shutil.copytree(Path(__file__).parents[1] / "experiments/release-0.1.0/results", "old")
    results = Results("old")
    where = [f"--where={key}={value}" for key, value in results.labels[0].items()]
    status, _, said = command("export", "old", "a.png", f"--seed={results.seeds[0]}", *where)
    assert (status, "by adhoclab 0.1.0" in said) == (2, True)


def test_a_scenario_sets_its_overlays_unless_the_option_does(command, tmp_path):
    def drawn(*options):
        assert command("export", "view-cone", "a.svg", "--stop", "1", *options)[0] == 0
        return "true cone" in (tmp_path / "a.svg").read_text()

    assert (drawn(), drawn("--overlays", "routes")) == (True, False)
