"""Names for the kinds of array in use. Each function keeps to one, so it compiles once."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Fields = Mapping[str, Any]  # named numbers and arrays, as frames hold them


def ints(values: Any) -> Ints:
    return np.array(values, dtype=np.int32)
