"""What `watch` and `export` share: their arguments, and the episode that those stand for."""

import re
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adhoclab.cli.common import announce_compiling, scenario_from
from adhoclab.sim.errors import BadInputError, fold, unknown
from adhoclab.viz.options import DEFAULT_OVERLAYS, Overlay

if TYPE_CHECKING:
    from adhoclab.scenarios.schema import Scenario
    from adhoclab.viz.source import FrameSource

SMALLEST, LARGEST = (640, 360), (3840, 2160)
USUAL_OVERLAYS = ",".join(overlay for overlay in Overlay if overlay in DEFAULT_OVERLAYS)
USUAL_SIZE = "1280x720"

SourceArgument = Annotated[
    str, typer.Argument(help="A bundled scenario's name, a TOML file or a recording.")
]
SeedOption = Annotated[
    int | None, typer.Option(min=0, help="The scenario's seed.  [default: 0]", show_default=False)
]
OverlaysOption = Annotated[
    str, typer.Option(metavar="NAMES", help=f"Any of {','.join(Overlay)}; or all, or none.")
]
HideTruthOption = Annotated[
    bool, typer.Option("--hide-truth", help="Show only what the learner knows.")
]
SizeOption = Annotated[str, typer.Option(metavar="WIDTHxHEIGHT", help="In pixels.")]


def overlays_from(names: str) -> frozenset[Overlay]:
    choices = {"all": set(Overlay), "none": set(), **{str(each): {each} for each in Overlay}}
    words = fold(names).replace(",", " ").split()
    if strangers := [word for word in words if word not in choices]:
        raise unknown("overlay", strangers[0], choices)
    return frozenset().union(*(choices[word] for word in words))


def size_from(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"(\d{1,5}) *[x×] *(\d{1,5})", fold(text)):
        width, height = map(int, match.groups())
        if SMALLEST[0] <= width <= LARGEST[0] and SMALLEST[1] <= height <= LARGEST[1]:
            return width, height
    limits = " to ".join(f"{width}x{height}" for width, height in (SMALLEST, LARGEST))
    raise BadInputError(f"--size should be WIDTHxHEIGHT, from {limits}, not {text!r}")


def end_tidily_on_sigterm() -> None:
    """As on Ctrl-C, so that drafts are removed and ffmpeg is stopped."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))


def source_from(source: str, seed: int | None, assignments: list[str] | None) -> "Scenario | Path":
    """A scenario or the path of a recording, checked but not yet played."""
    from adhoclab.sim.recording import is_recording, read_header

    if not is_recording(source):
        return scenario_from(source, assignments)
    if seed is not None or assignments:
        raise BadInputError(f"{source}: a recording cannot be changed; leave out --seed and --set")
    read_header(source)
    return Path(source)


def open_source(name: str, source: "Scenario | Path", seed: int | None) -> "FrameSource":
    from adhoclab.scenarios.replay import stream_recording
    from adhoclab.viz.source import FrameSource

    title = Path(name.strip()).stem
    if isinstance(source, Path):
        header, setup, frames = stream_recording(source)
        return FrameSource(title, header.settings, header.seed, setup, frames)

    def with_seed(seed: int) -> FrameSource:
        model = source.build(seed)
        return FrameSource(
            title, source.settings(), seed, model.setup, model.frames(), model.choose, with_seed
        )

    announce_compiling()
    return with_seed(seed or 0)
