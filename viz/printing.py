"""Saving a matplotlib figure as journals want it, and the same every time."""

import warnings
from pathlib import Path
from typing import Any, BinaryIO

from matplotlib import rc_context, rcParamsDefault
from matplotlib.figure import Figure

_SETTINGS: Any = {
    # A user's own matplotlibrc could change the size.
    **{key: value for key, value in rcParamsDefault.items() if key.startswith("savefig.")},
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "adhoclab",
}
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def save(figure: Figure, file: Path | BinaryIO, kind: str) -> None:
    with rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # a missing glyph or a tight fit still draws
        figure.savefig(file, format=kind, metadata=_UNDATED.get(kind))
