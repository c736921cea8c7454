"""The pictures of the worlds. A world's set-up names its own."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from adhoclab.sim.errors import BadInputError

if TYPE_CHECKING:
    from adhoclab.sim.frame import Setup
    from adhoclab.viz.artist import Artist


def is_drawn(setup: "Setup") -> bool:
    """A user's world that is no grid has a `size` of None."""
    return bool(setup.artist and getattr(setup, "size", True))


def artist_for(setup: "Setup") -> "Artist":
    if not is_drawn(setup):
        raise BadInputError(
            f"the {setup.world} world has no board to draw; use `adhoclab run` to follow an "
            "episode, or `adhoclab batch` for charts"
        )
    artist: Artist = resolve_name(str(setup.artist))(setup)
    return artist
