"""The labels that tell a sweep's combinations apart, and finding combinations by them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from adhoclab.experiments.schema import VARIANT, dotted_key
from adhoclab.sim.errors import BadInputError, fold, unknown

Label = str | int | float | bool
Labels = dict[str, Label]  # a value of each varied key, then any split and teammate, and variant
# For each varied key, the label of each value as the file wrote it: size = 6 is "[6, 6]".
Spellings = Mapping[str, Mapping[str, Label]]


def label_of(value: Any) -> Label:
    if isinstance(value, int | float) and abs(value) < 1e300:  # no inf or nan on an axis
        return value
    return encodable(value if isinstance(value, str) else as_written(value))


def spelling_of(value: Any) -> str:
    return fold(str(label_of(value)))


def find_baseline(labels: Sequence[Labels], wanted: Any, spellings: Spellings) -> Label | None:
    """A value of the last label, along which combinations are compared. By default, its first."""
    if not labels[0]:
        if wanted is not None:
            raise BadInputError("there is nothing to compare; add [variants] or [vary]")
        return None
    key = list(labels[0])[-1]
    return labels[0][key] if wanted is None else _find(labels, key, wanted, spellings)


def select(labels: Sequence[Labels], only: Mapping[str, Any], spellings: Spellings) -> list[int]:
    """The numbers of the combinations that have a wanted value of each key."""
    numbers = list(range(len(labels)))
    for written, wanted in only.items():
        key = dotted_key(written)
        if key not in labels[0]:
            raise unknown("varied key", written, labels[0])
        is_one = _match(labels, key, wanted, spellings) is not None
        several = wanted if isinstance(wanted, list | tuple) and not is_one else [wanted]
        values = [_find(labels, key, value, spellings) for value in several]
        numbers = [number for number in numbers if labels[number][key] in values]
    if not numbers:
        raise BadInputError("`only` keeps no combination")
    return numbers


def grouped(
    labels: Sequence[Labels], keys: Sequence[str], numbers: Iterable[int] | None = None
) -> list[tuple[Labels, list[int]]]:
    """The values that these keys take, each with the numbers of the combinations that have it."""
    groups: dict[tuple[Label, ...], list[int]] = {}
    for number in range(len(labels)) if numbers is None else numbers:
        groups.setdefault(tuple(labels[number][key] for key in keys), []).append(number)
    return [(dict(zip(keys, values, strict=True)), group) for values, group in groups.items()]


def describe(labels: Labels) -> str:
    """Words say what they are; a number needs its key."""
    return ", ".join(
        value if isinstance(value, str) and key == VARIANT else f"{key} = {value}"
        for key, value in labels.items()
    )


def encodable(text: str) -> str:
    """With any lone surrogate spelt out, since UTF-8 has none."""
    return text.encode(errors="backslashreplace").decode()


def as_written(value: Any) -> str:
    """In TOML, or else as Python prints it, since free options may hold anything."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{as_written(k)} = {as_written(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_written, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)


def _match(labels: Sequence[Labels], key: str, wanted: Any, spellings: Spellings) -> Label | None:
    values, label = [each[key] for each in labels], label_of(wanted)
    if label in values:
        return values[values.index(label)]
    alike = (value for value in values if spelling_of(value) == spelling_of(wanted))
    return next(alike, spellings.get(key, {}).get(spelling_of(wanted)))


def _find(labels: Sequence[Labels], key: str, wanted: Any, spellings: Spellings) -> Label:
    if (value := _match(labels, key, wanted, spellings)) is None:
        raise unknown(key, str(wanted), dict.fromkeys(str(each[key]) for each in labels))
    return value
