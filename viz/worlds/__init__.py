"""The register of the worlds that can be drawn. Each has one file here."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from adhoclab.sim.errors import BadInputError

if TYPE_CHECKING:
    from adhoclab.sim.frame import Setup
    from adhoclab.viz.artist import Artist

ARTISTS = {
    "foraging": "adhoclab.viz.worlds.foraging:ForagingArtist",
    "pursuit": "adhoclab.viz.worlds.pursuit:PursuitArtist",
}


def check_drawable(world: str) -> None:
    if world not in ARTISTS:
        raise BadInputError(
            f"the {world} world has no board to draw; use `adhoclab run` to follow an episode, "
            "or `adhoclab batch` for charts"
        )


def artist_for(setup: "Setup") -> "Artist":
    check_drawable(setup.world)
    artist: Artist = resolve_name(ARTISTS[setup.world])(setup)
    return artist
