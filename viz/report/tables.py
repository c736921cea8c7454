"""A table of texts, and its LaTeX."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

_GREEK = {
    letter: unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA").lower()
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"  # those that have a command
}
_SYMBOLS = {
    **{it: f"$\\{name.title() if it.isupper() else name}$" for it, name in _GREEK.items()},
    **{symbol: f"\\{symbol}" for symbol in "#$%&_{}"},
    # Or the end of the row before would take them for its option.
    **{symbol: f"{{{symbol}}}" for symbol in "[*"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "–": "--",
    "−": "$-$",
    "±": r"$\pm$",
    "×": r"$\times$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "≈": r"$\approx$",
    "∞": r"$\infty$",
}


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int  # the rest hold numbers
    unfolded: bool = False
    name: str = ""  # of its LaTeX file, if a paper may want one


def as_latex(table: Table) -> str:
    """A `tabular` for the package booktabs. The paper gives it a place and a caption."""
    texts = table.text_columns
    signed = [[*row[:texts], *map(_with_minus, row[texts:])] for row in table.rows]
    heading, *rows = (" & ".join(map(_escaped, row)) + r" \\" for row in [table.columns, *signed])
    lines = [
        *(f"% {line}" for line in textwrap.wrap(_printable(f"{table.title}. {table.note}"), 98)),
        rf"\begin{{tabular}}{{{'l' * texts}{'r' * (len(table.columns) - texts)}}}",
        *(r"\toprule", heading, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _with_minus(number: str) -> str:
    return re.sub(r"(?<!e)-", "−", number)


def _printable(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _escaped(text: str) -> str:
    parts = re.split(r"(?<=([-',]))(?=\1)", _printable(text))[::2]  # -- would be a dash
    return "{}".join(part.translate(str.maketrans(_SYMBOLS)) for part in parts)
