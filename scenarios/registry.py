"""The register of our worlds, each with its names. Others' are `module:Class` or entry points.

It imports no world, so `adhoclab list` is quick.
"""

from adhoclab.scenarios import names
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

_FORAGING = "adhoclab.agents.foraging."
_FORAGING_TYPES = {
    "l1": Entry(_FORAGING + "leaders:L1", "Takes the furthest item in sight that it can lift"),
    "l2": Entry(
        _FORAGING + "leaders:L2", "Takes the heaviest that it can lift, or else the heaviest"
    ),
    "l3": Entry(_FORAGING + "leaders:L3", "Takes the nearest that it can lift"),
    "l4": Entry(_FORAGING + "leaders:L4", "Takes the lightest"),
    "l5": Entry(_FORAGING + "leaders:L5", "Takes the nearest, however heavy"),
    "l6": Entry(_FORAGING + "leaders:L6", "Takes the furthest, however heavy"),
    "f1": Entry(_FORAGING + "leaders:F1", "Chooses as l1 would in the furthest agent's place"),
    "f2": Entry(_FORAGING + "leaders:F2", "Chooses as l2 would in the strongest agent's place"),
    "f3": Entry(_FORAGING + "leaders:F3", "Chooses as l5 would in the nearest agent's place"),
}
_FORAGING_ADVERSARIES = {
    "uct-h": Entry(_FORAGING + "adversaries:UctHAdversary", "Searches for the lowest team reward"),
    "blocker": Entry(_FORAGING + "adversaries:Blocker", "Knows the truth, and stands in the way"),
    "mimic": Entry(_FORAGING + "adversaries:Mimic", "Behaves as a teammate, but never lifts"),
    "random": names.RANDOM,
}
_FORAGING_LEARNERS = {
    "task-uct": Entry(_FORAGING + "task_uct.planner:TaskUct", "Searches over which item is next"),
    "greedy": Entry(_FORAGING + "walkers:Greedy", "Always goes for the nearest item"),
    "rescuer": Entry(_FORAGING + "rescuer:Rescuer", "Goes to whoever is stuck at an item"),
}
_FORAGING_ESTIMATORS = {
    **names.ESTIMATORS,
    "oeata-a": Entry(_FORAGING + "estimators.oeata:OeataA", "Learns, and suspects, at each pickup"),
    "oeata": Entry(_FORAGING + "estimators.oeata:Oeata", "OEATA-A with no suspicion"),
    "bayes": Entry(_FORAGING + "estimators.bayes:Bayes", "Particles that learn from every action"),
    "aga": Entry(_FORAGING + "estimators.polynomial:Aga", "Approximate gradient ascent"),
    "abu": Entry(_FORAGING + "estimators.polynomial:Abu", "Approximate Bayesian updating"),
    "bae": Entry(_FORAGING + "estimators.bae:Bae", "Suspects those whose actions lower Q"),
    "bae-each": Entry(_FORAGING + "estimators.bae_each:BaeEach", "BAE, searching for each suspect"),
    "empty-loads": Entry(
        _FORAGING + "estimators.empty_loads:EmptyLoads", "Suspects those who load at nothing"
    ),
    "failed-loads": Entry(
        _FORAGING + "estimators.failed_loads:FailedLoads", "Never learns, but sees who is stuck"
    ),
}
FORAGING = names.catalogues(
    "foraging",
    _FORAGING_TYPES,
    _FORAGING_LEARNERS,
    _FORAGING_ESTIMATORS,
    _FORAGING_ADVERSARIES,
    methods=("choose", *names.COMPILED_METHODS),
)

_PURSUIT = "adhoclab.agents.pursuit.predators:"
_PURSUIT_TYPES = {
    "greedy": Entry(_PURSUIT + "GREEDY", "Makes for the prey's nearest free side"),
    "teammate-aware": Entry(
        _PURSUIT + "TEAMMATE_AWARE", "Shares out the sides, and walks round others"
    ),
    "greedy-probabilistic": Entry(_PURSUIT + "PROBABILISTIC", "Greedy, but only most of the time"),
    "probabilistic-destinations": Entry(
        _PURSUIT + "DESTINATIONS", "Closes in by rings round the prey"
    ),
    "flanker": Entry(_PURSUIT + "FLANKER", "Knows the task, and takes its nearest post"),
    "random": names.COMPILED_RANDOM,
}
_OL = Entry(_PURSUIT + "OnlineLearner", "Follows the experts that predict well")
PURSUIT = names.catalogues(
    "pursuit", _PURSUIT_TYPES, {"ol": _OL, **_PURSUIT_TYPES}, methods=names.COMPILED_METHODS
)

_MATRIX = "adhoclab.agents.matrix."
_MATRIX_LEARNERS = {
    "ol": Entry(_MATRIX + "online:OnlineLearner", "Weighs one expert a task by its predictions"),
    "ol-printed": Entry(_MATRIX + "online:PrintedOnlineLearner", "Algorithm 1 to the letter"),
    "ol-known": Entry(_MATRIX + "online:ToldOnlineLearner", "ol, told the task"),
    "pomdp": Entry(_MATRIX + "planners:Pomdp", "Plans over beliefs, for payoff and prediction"),
    "bayes-optimal": Entry(_MATRIX + "planners:BayesOptimal", "Probes for the task when that pays"),
    "mdp": Entry(_MATRIX + "planners:Mdp", "Is told the task, and plans for payoff: the ceiling"),
}
_TEAMMATE = Entry(
    _MATRIX + "teammate:FictitiousPlay", "Best-responds to the learner's last actions"
)
_MATRIX_TYPES = {"fictitious-play": _TEAMMATE, "random": names.RANDOM}
MATRIX = names.catalogues("matrix", _MATRIX_TYPES, _MATRIX_LEARNERS)

_LBF = "adhoclab.agents.lbf."
LBF_MODELLED = {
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
LBF_HELD_OUT = {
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
_LBF_TYPES = {
    name: Entry(f"{_LBF}foragers:{name.upper().replace('-', '_')}", summary)
    for name, summary in (LBF_MODELLED | LBF_HELD_OUT | _STRANGER).items()
} | {"random": names.COMPILED_RANDOM}
_LBF_LEARNERS = {
    "helper": Entry(_LBF + "learners:Helper", "Tracks strangers, plans by rollouts, and searches"),
    "told-target": Entry(_LBF + "learners:ToldTarget", "Is told where they are heading: a ceiling"),
}
LBF = names.catalogues(
    "lbf", _LBF_TYPES, _LBF_LEARNERS | _LBF_TYPES, methods=names.COMPILED_METHODS
)

CATALOGUES = (*FORAGING, *PURSUIT, *MATRIX, *LBF)
