"""Matching what users write, and the error that is theirs to mend."""

from collections.abc import Iterable
from difflib import get_close_matches


class BadInputError(ValueError):
    """A file, setting or name that cannot be used. The message says what would be right."""


def fold(word: str) -> str:
    """A name or key as it is matched: without letter case or surrounding spaces."""
    return word.strip().lower()


def unknown(kind: str, word: str, known: Iterable[str]) -> BadInputError:
    """The error for a word that is not among the known ones, with the nearest that is."""
    choices = list(known)
    nearest = get_close_matches(fold(word), choices, n=1)
    advice = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(choices)}"
    return BadInputError(f"unknown {kind} {word!r}; {advice}")
