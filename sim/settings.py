"""The base of every table of settings: strict about meaning, lenient about spelling."""

from collections.abc import Mapping
from types import FunctionType
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from adhoclab.sim.errors import BadInputError, fold, unknown


def fold_key(key: str) -> str:
    return fold(key).replace("-", "_").replace(" ", "_")


def _each_once(table: Any) -> Any:
    if isinstance(table, Mapping) and len({fold(str(key)) for key in table}) < len(table):
        raise ValueError("a name is given twice, in different spellings")
    return table


EachOnce = BeforeValidator(_each_once)  # put on a table whose keys match in any letter case
# Put on a Literal or enum of lower-case words, to accept them in any case.
AnyCase = BeforeValidator(lambda value: fold(value) if isinstance(value, str) else value)
Fraction = Annotated[float, Field(ge=0, le=1)]
Share = Annotated[float, Field(gt=0, le=1)]


class Section(BaseModel):
    """One table of a TOML file. A docstring under a field is its documentation."""

    model_config = ConfigDict(
        strict=True,
        frozen=True,
        allow_inf_nan=False,
        ser_json_inf_nan="constants",  # free options may hold them
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        tidy, names = {}, {fold_key(name): name for name in cls.model_fields}
        for written, value in table.items():
            if not (key := names.get(fold_key(str(written)))):
                raise unknown("key", written, cls.model_fields)
            if key in tidy:
                raise BadInputError(f"the key {key!r} is given twice, in different spellings")
            tidy[key] = as_meant(value)
        return tidy


def as_meant(value: Any) -> Any:
    """Lists become tuples, 20.0 is 20, NumPy's values are Python's, and a class is its name."""
    if isinstance(value, type | FunctionType):
        return f"{value.__module__}:{value.__qualname__}"
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return tuple(as_meant(element) for element in value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return value
