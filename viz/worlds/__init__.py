"""The pictures of the worlds. A world's set-up names its own."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from adhoclab.sim.errors import BadInputError

if TYPE_CHECKING:
    from adhoclab.sim.frame import Setup
    from adhoclab.viz.artist import Artist


def artist_for(setup: "Setup") -> "Artist":
    if not (setup.artist and getattr(setup, "size", None)):
        raise BadInputError(
            f"the {setup.world} world has no board to draw; use `adhoclab run` to follow an "
            "episode, or `adhoclab batch` for charts"
        )
    artist: Artist = resolve_name(setup.artist)(setup)
    return artist
