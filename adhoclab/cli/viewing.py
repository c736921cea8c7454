"""What `watch` and `export` share: their arguments, and the episode that those stand for."""

import os
import re
import signal
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adhoclab.cli.common import announce_compiling, overrides_from
from adhoclab.sim.errors import BadInputError, fold, unknown
from adhoclab.viz.options import (
    DEFAULT_OVERLAYS,
    LARGEST_SIZE,
    PAGE_SIZE,
    SMALLEST_SIZE,
    Overlay,
    Theme,
)

if TYPE_CHECKING:
    from adhoclab.viewing.sources import Request
    from adhoclab.viz.source import FrameSource

USUAL_SIZE = "x".join(map(str, PAGE_SIZE))

SOURCE_HELP = "A bundled scenario's name, a TOML file, a recording or a batch's folder."
SeedOption = Annotated[
    int | None, typer.Option(min=0, help="The scenario's seed.  [default: 0]", show_default=False)
]
VersusOption = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=VALUE", help="Also play the seed with this setting, side by side."),
]
WhereOption = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=VALUE", help="Which combination of a batch's folder."),
]
TrustOption = Annotated[
    bool, typer.Option("--trust", help="Import and run the code that a batch's folder names.")
]
OverlaysOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAMES",
        help=f"Any of {','.join(Overlay)}; or all, or none.  "
        "[default: the scenario's, or routes,search,fog]",
    ),
]
HideTruthOption = Annotated[
    bool, typer.Option("--hide-truth", help="Show only what the learner knows.")
]
ThemeOption = Annotated[Theme, typer.Option(case_sensitive=False, help="Light suits print.")]
BoardOnlyOption = Annotated[
    bool, typer.Option("--board-only", help="The board alone, with trails.")
]
SizeOption = Annotated[str, typer.Option(metavar="WIDTHxHEIGHT", help="In pixels.")]


def overlays_from(names: str | None) -> frozenset[Overlay] | None:
    if names is None:
        return None
    choices = {"all": set(Overlay), "none": set(), **{str(each): {each} for each in Overlay}}
    words = fold(names).replace(",", " ").split()
    if strangers := [word for word in words if word not in choices]:
        raise unknown("overlay", strangers[0], choices)
    return frozenset().union(*(choices[word] for word in words))


def overlays_for(
    asked: frozenset[Overlay] | None, source: "FrameSource", board_only: bool
) -> frozenset[Overlay]:
    """Those asked for, or else the scenario's, or else the usual ones."""
    if asked is not None:
        return asked
    own = source.script.overlays
    if board_only:
        return (own or frozenset()) | {Overlay.TRAILS, Overlay.FOG}
    return DEFAULT_OVERLAYS if own is None else own


def size_from(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"(\d{1,5}) *[x×] *(\d{1,5})", fold(text)):
        width, height = map(int, match.groups())
        (narrowest, lowest), (widest, tallest) = SMALLEST_SIZE, LARGEST_SIZE
        if narrowest <= width <= widest and lowest <= height <= tallest:
            return width, height
    limits = " to ".join(f"{width}x{height}" for width, height in (SMALLEST_SIZE, LARGEST_SIZE))
    raise BadInputError(f"--size should be WIDTHxHEIGHT, from {limits}, not {text!r}")


def end_tidily_on_sigterm() -> None:
    """As on Ctrl-C, so that drafts are removed and ffmpeg is stopped."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))


def request_from(
    source: str,
    seed: int | None,
    assignments: list[str] | None,
    versus: list[str] | None,
    where: list[str] | None,
    trust: bool,
) -> "Request | Path":
    """What is to be played, or the path of a recording: checked, but not yet opened."""
    from adhoclab.scenarios.files import SCENARIOS, bundled
    from adhoclab.sim.recording import is_recording, read_header
    from adhoclab.viewing.sources import Request

    is_bundled = fold(source) in bundled(SCENARIOS)
    if os.path.isdir(source) and not is_bundled:
        from adhoclab.viewing.batches import episode_of

        request = episode_of(source, seed, overrides_from(where, "--where"), trust)
        options = tuple(word for each in where or () for word in ("--where", each))
        if trust:
            options += ("--trust",)
        request = replace(request, options=options)
    elif where:
        raise BadInputError(f"{source}: --where is for a batch's folder; use --set here")
    elif not is_recording(source):
        request = Request(source, seed or 0)
    elif seed is not None or assignments or versus:
        raise BadInputError(
            f"{source}: a recording cannot be changed; leave out --seed, --set and --versus"
        )
    else:
        read_header(source)
        return Path(source)
    overrides_from(versus, "--versus")
    request = replace(request, assignments=tuple(assignments or ()), versus=tuple(versus or ()))
    request.scenarios()
    return request


def opened(request: "Request | Path") -> "Sequence[FrameSource]":
    from adhoclab.viewing.sources import recorded

    if isinstance(request, Path):
        return [recorded(request)]
    announce_compiling()
    return request.open()
