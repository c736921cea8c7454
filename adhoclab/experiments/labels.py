"""The labels that tell a sweep's combinations apart, and finding combinations by them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from adhoclab.experiments.schema import VARIANT, dotted_key
from adhoclab.sim.errors import BadInputError, fold, unknown

Label = str | int | float | bool
Labels = dict[str, Label]  # a value of each varied key, then any split and teammate, and variant


def label_of(value: Any) -> Label:
    if isinstance(value, int | float) and abs(value) < 1e300:  # no inf or nan on an axis
        return value
    return encodable(value if isinstance(value, str) else as_written(value))


def find_baseline(labels: Sequence[Labels], wanted: Any) -> Label | None:
    """A value of the last label, along which combinations are compared. By default, its first."""
    if not labels[0]:
        if wanted is not None:
            raise BadInputError("there is nothing to compare; add [variants] or [vary]")
        return None
    key = list(labels[0])[-1]
    return labels[0][key] if wanted is None else _find(labels, key, wanted)


def select(labels: Sequence[Labels], only: Mapping[str, Any]) -> list[int]:
    """The numbers of the combinations that have a wanted value of each key."""
    numbers = list(range(len(labels)))
    for written, wanted in only.items():
        key = dotted_key(written)
        if key not in labels[0]:
            raise unknown("varied key", written, labels[0])
        several = isinstance(wanted, list | tuple) and _match(labels, key, wanted) is None
        values = [_find(labels, key, value) for value in (wanted if several else [wanted])]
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


def _match(labels: Sequence[Labels], key: str, wanted: Any) -> Label | None:
    values, label = [each[key] for each in labels], label_of(wanted)
    alike = (value for value in values if fold(str(value)) == fold(str(label)))
    return values[values.index(label)] if label in values else next(alike, None)


def _find(labels: Sequence[Labels], key: str, wanted: Any) -> Label:
    if (value := _match(labels, key, wanted)) is None:
        raise unknown(key, str(wanted), dict.fromkeys(str(each[key]) for each in labels))
    return value
