"""The names that an `lbf` scenario may use."""

from adhoclab.scenarios import names
from adhoclab.scenarios.catalogue import Entry

_IN = "adhoclab.agents.lbf."

TASKS = tuple(  # those of Papoudakis and others' benchmark
    f"Foraging-{task}-v3"
    for task in (
        *("8x8-2p-2f-coop", "2s-8x8-2p-2f-coop", "10x10-3p-3f", "2s-10x10-3p-3f"),
        *("15x15-3p-5f", "15x15-4p-3f", "15x15-4p-5f"),
    )
)
MODELLED = {
    "nearest": "The nearest food: lbforaging's H1",
    "central": "The food nearest the players' centre: H2",
    "solo": "The nearest that it can lift alone, or else the nearest: H3",
    "central-liftable": "As central, among those that the team can lift: H4",
    "rows": "Sweeps the board by rows",
    "columns-reversed": "Sweeps by columns, from the last",
    "outwards": "By distance from its start, nearest first",
    "shadow": "The food nearest its partner",
    "lightest": "The food of lowest level",
    "convention": "The food that enough players can reach soonest",
}
HELD_OUT = {
    "rows-reversed": "Sweeps by rows, from the last",
    "columns": "Sweeps by columns",
    "inwards": "By distance from its start, furthest first",
    "midpoint": "The food nearest the players' midpoint, and keeps to it",
    "heaviest": "The food of highest level, and keeps to it",
    "entitled": "Waits until its partner is beside the nearest food, then takes the opposite side",
    "clockwise": "Goes round the middle of the board",
    "outlier": "The food furthest from any other",
    "dawdler": "The food nearest another, and often stands still",
    "whimsical": "The nearest food, but now and then any other",
    "clumsy-follower": "Follows its partner, and often acts at random",
}
_STRANGER = {"stranger": "Has habits that are drawn from a broad prior"}
TYPES = {
    name: Entry(f"{_IN}foragers:{name.upper().replace('-', '_')}", summary)
    for name, summary in (MODELLED | HELD_OUT | _STRANGER).items()
} | {"random": names.COMPILED_RANDOM}
LEARNERS = {
    "helper": Entry(_IN + "learners:Helper", "Tracks strangers, plans by rollouts, and searches"),
    "told-target": Entry(_IN + "learners:ToldTarget", "Is told where they are heading: a ceiling"),
}
