"""How fast the window draws and scrubs, and how an export's cost grows with its length."""

import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from adhoclab.sim.recording import write_recording
from adhoclab.viewing.sources import Request, recorded
from adhoclab.viz.export import Cut, export
from adhoclab.viz.instant import Look
from adhoclab.viz.options import Overlay
from adhoclab.viz.source import FrameSource
from adhoclab.viz.window.page import open_window
from adhoclab.viz.window.playback import Playback
from adhoclab.viz.window.viewer import Viewer

# A team too weak to finish, so that the episode runs its full thousand steps.
ENDLESS = (
    "teammates.parameter_range=[0.1, 0.15]",
    "learner.policy=random",
    "adversary.policy=random",
    "items=40",
)
OURS = ("learner.policy=task-uct", "learner.estimator=bayes")
SMALL = (640, 360)
SHORT, LONG = 30, 300

# Prints the peak memory of a command, or of its largest child. A child starts with its parent's
# peak, so a small process has to be the one that asks.
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=-3); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def rows() -> Iterator[tuple[str, str, str, str]]:
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    with TemporaryDirectory() as folder:
        endless = _record(Path(folder, "endless.rec"), Request("foraging", 0, ENDLESS))
        yield from _drawing("`foraging`", Request("foraging", insides=True))
        yield from _drawing("side by side", Request("foraging", versus=OURS, insides=True))
        yield _scrubbing(endless)
        yield from _exporting(endless)


def _record(path: Path, request: Request) -> Path:
    (source,) = request.open()
    write_recording(path, source.settings, 0, source.setup, source.frames)
    return path


def _open(sources: Sequence[FrameSource], size: tuple[int, int]) -> Viewer:
    playback = Playback(sources, Look(frozenset(Overlay)))
    for buffer in playback.buffers:
        buffer.thread.join()
    return Viewer(playback, open_window(size))


def _frame_seconds(viewer: Viewer, positions: Iterable[float]) -> list[float]:
    """The CPU time of each whole picture, from the quickest to the slowest."""
    seconds = []
    for viewer.playback.position in positions:
        started = time.process_time()
        viewer.draw()
        seconds.append(time.process_time() - started)
    viewer.close()
    viewer.window.destroy()
    return sorted(seconds)


def _drawing(name: str, request: Request) -> Iterator[tuple[str, str, str, str]]:
    for width, height in ((1280, 720), (1920, 1080)):
        viewer = _open(request.open(), (width, height))
        seconds = _frame_seconds(viewer, (viewer.playback.last * i / 200 for i in range(200)))
        rate = len(seconds) / sum(seconds)
        yield (
            f"Window, {name}, all overlays, {width}×{height}, off screen",
            f"{rate:.0f} frames/s; 95% within {seconds[189] * 1000:.1f} ms",
            "",
            "",
        )


def _scrubbing(path: Path) -> tuple[str, str, str, str]:
    viewer = _open([recorded(path)], (1280, 720))
    last = viewer.playback.last
    slowest = _frame_seconds(viewer, random.Random(0).sample(range(last + 1), 100))[-1]
    return (
        f"Scrubbing a {last}-step recording, the slowest of 100 jumps",
        f"{slowest * 1000:.0f} ms",
        "",
        "",
    )


def _cpu_seconds(work: Callable[[], object]) -> float:
    """With the time of ffmpeg."""
    started = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - started


def _exporting(path: Path) -> Iterator[tuple[str, str, str, str]]:
    out = path.with_suffix(".gif")

    def per_step(steps: int) -> float:
        source, cut = recorded(path), Cut(stop=steps, size=SMALL)
        return _cpu_seconds(lambda: export([source], out, Look(), cut)) / steps * 1000

    def megabytes(steps: int) -> float:
        command = [sys.executable, "-m", "adhoclab", "export", path, out, "--size", "640x360"]
        asked = [sys.executable, "-c", PEAK, *map(str, command), "--stop", str(steps)]
        return int(subprocess.check_output(asked)) / (2**20 if sys.platform == "darwin" else 2**10)

    for name, measure, unit in (("CPU time a step", per_step, "ms"), ("memory", megabytes, "MB")):
        short, long = measure(SHORT), measure(LONG)
        yield (
            f"Export to a 640×360 GIF, {name}, {LONG} steps",
            f"{long:.0f} {unit}",
            f"{short:.0f} {unit} at {SHORT} steps",
            f"{long / short:.2f}×",
        )


if __name__ == "__main__":
    for row in rows():
        print(" | ".join(row), flush=True)
