"""The names that a foraging scenario may use."""

from adhoclab.scenarios.catalogue import Catalogue, Entry

_IN = "adhoclab.agents.foraging."
_LEADER, _FOLLOWER = _IN + "walkers:Teammate", _IN + "walkers:Follower"
_RANDOM = Entry("adhoclab.agents.basic:Random", "Acts at random")

TYPES = Catalogue(
    "foraging",
    "teammate type",
    {
        "l1": Entry(_LEADER, "Takes the furthest item in sight that it can lift"),
        "l2": Entry(_LEADER, "Takes the heaviest that it can lift, or else the heaviest"),
        "l3": Entry(_LEADER, "Takes the nearest that it can lift"),
        "l4": Entry(_LEADER, "Takes the lightest"),
        "f1": Entry(_FOLLOWER, "Follows the furthest agent, and chooses as l1 in its place"),
        "f2": Entry(_FOLLOWER, "Follows the strongest agent, and chooses as l2 in its place"),
    },
)
ADVERSARIES = Catalogue(
    "foraging",
    "adversary",
    {
        "uct-h": Entry(_IN + "adversaries:UctHAdversary", "Searches for the lowest team reward"),
        "blocker": Entry(_IN + "adversaries:Blocker", "Knows the truth, and stands in the way"),
        "mimic": Entry(_IN + "adversaries:Mimic", "Behaves as a teammate, but never lifts"),
        "random": _RANDOM,
    },
)
LEARNERS = Catalogue(
    "foraging",
    "learner",
    {
        "uct-h": Entry(_IN + "planners:UctH", "Tree search over its own action histories"),
        "uct": Entry(_IN + "planners:Uct", "Tree search with a node for each successor state"),
        "task-uct": Entry(
            _IN + "task_uct.planner:TaskUct", "Searches over which item to take next"
        ),
        "greedy": Entry(_IN + "walkers:Greedy", "Always goes for the nearest item"),
        "random": _RANDOM,
    },
)
ESTIMATORS = Catalogue(
    "foraging",
    "estimator",
    {
        "oeata-a": Entry(_IN + "estimators.oeata:OeataA", "Learns, and suspects, at each pickup"),
        "oeata": Entry(_IN + "estimators.oeata:Oeata", "OEATA-A with no suspicion"),
        "bayes": Entry(
            _IN + "estimators.bayes:Bayes", "Particle filter that learns from every action"
        ),
        "pomcp": Entry(_IN + "estimators.pomcp:Pomcp", "POMCP's joint particle filter"),
        "aga": Entry(_IN + "estimators.polynomial:Aga", "Approximate gradient ascent"),
        "abu": Entry(_IN + "estimators.polynomial:Abu", "Approximate Bayesian updating"),
        "bae": Entry(_IN + "estimators.bae:Bae", "Suspects those whose actions lower Q"),
        "bae-each": Entry(_IN + "estimators.bae_each:BaeEach", "BAE, searching for each suspect"),
        "empty-loads": Entry(
            _IN + "estimators.empty_loads:EmptyLoads", "Suspects those who load at nothing"
        ),
        "prior": Entry(_IN + "estimators.bounds:Prior", "Never learns: the floor"),
        "oracle": Entry(_IN + "estimators.bounds:Oracle", "Is told the truth: the ceiling"),
    },
    base=_IN + "estimators.base:Estimator",
    guard=_IN + "estimators.checked:Checked",
)
CATALOGUES = (LEARNERS, ESTIMATORS, ADVERSARIES, TYPES)
