"""How foraging is drawn."""

from adhoclab.viz.worlds.foraging.artist import ForagingArtist as ForagingArtist
