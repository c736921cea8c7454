"""A state as a row of machine words, so that one compiled search can hold any world's."""

from collections.abc import Sequence
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from adhoclab.sim.arrays import frozen
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.grid import own_first
from adhoclab.sim.records import allow_replace
from adhoclab.sim.translation import Translation
from adhoclab.sim.world.states import State, as_tuples

Words = NDArray[np.int64]

_SHAPE = "{} must keep the shape {} that it starts with"
_KIND = "{} starts as {}, and cannot hold the value that it is given later; start it as a float"


class Packing:
    """The layout of the NamedTuples that are like one example: a NumPy record."""

    def __init__(self, example: State) -> None:
        self.example = example
        allow_replace(type(example))
        arrays = {name: np.asarray(value) for name, value in example._asdict().items()}
        self.kinds = {name: array.dtype for name, array in arrays.items()}
        fields = [  # Numba's records cannot hold arrays of bools
            (name, np.uint8 if it.dtype.kind == "b" else it.dtype, it.shape)
            for name, it in arrays.items()
        ]
        size = np.dtype(fields, align=True).itemsize
        self.words = size // 8 + 1
        self.dtype = np.dtype([*fields, ("_padding", np.uint8, 8 * self.words - size)], align=True)

    def pack(self, states: Sequence[State]) -> Words:
        records = np.zeros(len(states), self.dtype)
        for place, name in enumerate(self.example._fields):
            column = np.array([state[place] for state in states])
            if column.shape != records[name].shape:
                raise BadInputError(_SHAPE.format(name, self.dtype[name].shape))
            is_exact = self.kinds[name].kind == "f" or column.dtype == self.kinds[name]
            if not is_exact and (column.astype(self.kinds[name]) != column).any():
                raise BadInputError(_KIND.format(name, self.kinds[name]))
            records[name] = column
        return records.view(np.int64).reshape(len(states), self.words)

    def mask(self, names: Sequence[str]) -> Words:
        """Words in which the bits of these fields are set."""
        mask = np.zeros(self.dtype.itemsize, np.uint8)
        fields: Any = self.dtype.fields
        for name in names:
            kind, offset = fields[name]
            mask[offset : offset + kind.itemsize] = 0xFF
        return mask.view(np.int64)

    def unpack(self, words: Words) -> State:
        record, values = np.frombuffer(words.tobytes(), self.dtype), []
        for name, like in self.example._asdict().items():
            value = frozen(record[name].astype(self.kinds[name]))[0]
            values.append(value if isinstance(like, np.ndarray) else as_tuples(value.tolist()))
        return self.example._make(values)

    def reader(self, translation: Translation) -> Any:
        """Compiled `read(words)`. The state's arrays are views of the words."""
        fields = []
        for name, like in self.example._asdict().items():
            is_bool = self.kinds[name].kind == "b"
            if isinstance(like, np.ndarray):
                fields.append(f"record.{name}[:]" + ".view(np.bool_)" * is_bool)
            else:
                element = f"record.{name}{{}}" + " != 0" * is_bool
                fields.append(_spelt(element, self.dtype[name].shape))
        lines = ["record = record_at(words)", f"return State({', '.join(fields)})"]
        return self._compiled(translation, "words", lines)

    def writer(self, translation: Translation) -> Any:
        """Compiled `write(words, state)`."""
        lines = ["record = record_at(words)"]
        for name in self.example._fields:
            loops, indent, indices, value = self._loops(name)
            target = f"record.{name}" + (f"[{', '.join(indices)}]" if indices else "")
            lines += [*loops, f"{indent}{target} = {value}"] if value else loops
            if value and (kind := self.kinds[name]).kind != "f":
                stored = f"({target} != 0)" if kind.kind == "b" else target
                problem = _KIND.format(name, kind)
                lines.append(f"{indent}if {stored} != {value}: raise ValueError({problem!r})")
        return self._compiled(translation, "words, state", lines)

    def flattener(self, translation: Translation, seats: int) -> Any:
        """Compiled `flatten(out, state, seat)`, which puts the seat's own position first."""
        lines = ["size = 0"]
        for name in self.example._fields:
            loops, indent, _, value = self._loops(name)
            if name == "positions" and self.dtype[name].shape >= (seats,):
                value = value.replace("[i0]", "[own_first(seat, i0)]")
            lines += [*loops, f"{indent}out[size] = {value}; size += 1"] if value else loops
        return self._compiled(translation, "out, state, seat", lines)

    def _loops(self, name: str) -> tuple[list[str], str, list[str], str]:
        """Nested loops over a field, which check each length.

        With them come the body's indent, the indices, and the element, unless there is none.
        """
        shape, value = self.dtype[name].shape, f"state.{name}"
        lines: list[str] = []
        indices: list[str] = []
        for axis, length in enumerate(shape):
            problem, indent = _SHAPE.format(name, shape), " " * axis
            lines.append(f"{indent}if len({value}) != {length}: raise ValueError({problem!r})")
            if not length:
                return lines, indent, indices, ""
            lines.append(f"{indent}for i{axis} in range({length}):")
            indices.append(f"i{axis}")
            value = f"{value}[i{axis}]"
        return lines, " " * len(shape), indices, value

    def _compiled(self, translation: Translation, arguments: str, lines: list[str]) -> Any:
        record = numba.from_dtype(self.dtype)

        @intrinsic
        def record_at(_: Any, words: Any) -> Any:
            def emit(context: Any, builder: Any, _: Any, given: Any) -> Any:
                data = context.make_array(words)(context, builder, given[0]).data
                return builder.bitcast(data, context.get_value_type(record))

            return record(words), emit

        scope = {
            "State": type(self.example),
            "record_at": record_at,
            "own_first": own_first,
            "np": np,
        }
        return translation.generated(arguments, lines, scope)


def _spelt(element: str, shape: tuple[int, ...], indices: tuple[int, ...] = ()) -> str:
    """An expression that makes nested tuples of an element, whose index goes in its braces."""
    if len(indices) == len(shape):
        return element.format(list(indices) if indices else "")
    parts = (_spelt(element, shape, (*indices, index)) for index in range(shape[len(indices)]))
    return f"({''.join(f'{part}, ' for part in parts)})"
