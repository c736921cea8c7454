"""adhoclab: a lab for ad hoc teamwork."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from adhoclab.api import model as model
    from adhoclab.api import run as run
    from adhoclab.sim.errors import BadInputError as BadInputError

__version__ = "0.1.0"

# Imported on first use, so that the command line starts at once.
_MODULES = {
    "BadInputError": "adhoclab.sim.errors",
    "batch": "adhoclab.experiments.api",
    "model": "adhoclab.api",
    "run": "adhoclab.api",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'adhoclab' has no attribute {name!r}")
    return resolve_name(f"{_MODULES[name]}:{name}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
