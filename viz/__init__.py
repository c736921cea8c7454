"""What a person sees: the viewer, exports and plots."""

import os

from adhoclab.sim.errors import BadInputError

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")


def require_pygame_ce() -> None:
    """Call this before importing a module that draws. pygame and pygame-ce overwrite each other."""
    try:
        from pygame import FRect  # noqa: F401
    except ImportError as error:
        raise BadInputError(
            f"drawing needs pygame-ce, which installing or removing plain pygame breaks ({error}). "
            "To mend it: pip uninstall -y pygame pygame-ce, then pip install pygame-ce"
        ) from None
