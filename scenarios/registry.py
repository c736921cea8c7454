"""The register of worlds. Ours are named here, and others by `module:Class` or an entry point."""

from adhoclab.scenarios.catalogue import Catalogue, Entry

_IN = "adhoclab.scenarios."

WORLDS = Catalogue(
    "",
    "world",
    {
        "foraging": Entry(_IN + "foraging.world:Foraging", "Collect items, beside an adversary"),
        "pursuit": Entry(_IN + "pursuit:Pursuit", "Catch a prey on a torus"),
        "matrix": Entry(_IN + "matrix.world:Matrix", "Repeat a game whose payoffs are hidden"),
        "lbf": Entry(_IN + "lbf:Lbf", "The standard benchmark, by lbforaging's rules"),
    },
    base=_IN + "schema:Scenario",
)
