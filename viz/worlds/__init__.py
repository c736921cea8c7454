"""The pictures of the worlds. A world's set-up names its own."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from adhoclab.sim.frame import Setup
    from adhoclab.viz.artist import Artist


def artist_for(setup: "Setup") -> "Artist":
    artist: Artist = resolve_name(str(setup.artist))(setup)
    return artist
