"""The names that a foraging scenario may use."""

from adhoclab.scenarios import names
from adhoclab.scenarios.catalogue import Entry

_IN = "adhoclab.agents.foraging."

TYPES = {
    "l1": Entry(_IN + "leaders:L1", "Takes the furthest item in sight that it can lift"),
    "l2": Entry(_IN + "leaders:L2", "Takes the heaviest that it can lift, or else the heaviest"),
    "l3": Entry(_IN + "leaders:L3", "Takes the nearest that it can lift"),
    "l4": Entry(_IN + "leaders:L4", "Takes the lightest"),
    "l5": Entry(_IN + "leaders:L5", "Takes the nearest, however heavy"),
    "l6": Entry(_IN + "leaders:L6", "Takes the furthest, however heavy"),
    "f1": Entry(_IN + "leaders:F1", "Chooses as l1 would in the furthest agent's place"),
    "f2": Entry(_IN + "leaders:F2", "Chooses as l2 would in the strongest agent's place"),
    "f3": Entry(_IN + "leaders:F3", "Chooses as l5 would in the nearest agent's place"),
}
ADVERSARIES = {
    "uct-h": Entry(_IN + "adversaries:UctHAdversary", "Searches for the lowest team reward"),
    "blocker": Entry(_IN + "adversaries:Blocker", "Knows the truth, and stands in the way"),
    "mimic": Entry(_IN + "adversaries:Mimic", "Behaves as a teammate, but never lifts"),
    "random": names.RANDOM,
}
LEARNERS = {
    "task-uct": Entry(_IN + "task_uct.planner:TaskUct", "Searches over which item is next"),
    "greedy": Entry(_IN + "walkers:Greedy", "Always goes for the nearest item"),
    "rescuer": Entry(_IN + "rescuer:Rescuer", "Goes to whoever is stuck at an item"),
}
ESTIMATORS = {
    **names.ESTIMATORS,
    "oeata-a": Entry(_IN + "estimators.oeata:OeataA", "Learns, and suspects, at each pickup"),
    "oeata": Entry(_IN + "estimators.oeata:Oeata", "OEATA-A with no suspicion"),
    "bayes": Entry(_IN + "estimators.bayes:Bayes", "Particles that learn from every action"),
    "aga": Entry(_IN + "estimators.polynomial:Aga", "Approximate gradient ascent"),
    "abu": Entry(_IN + "estimators.polynomial:Abu", "Approximate Bayesian updating"),
    "bae": Entry(_IN + "estimators.bae:Bae", "Suspects those whose actions lower Q"),
    "bae-each": Entry(_IN + "estimators.bae_each:BaeEach", "BAE, searching for each suspect"),
    "empty-loads": Entry(
        _IN + "estimators.empty_loads:EmptyLoads", "Suspects those who load at nothing"
    ),
    "failed-loads": Entry(
        _IN + "estimators.failed_loads:FailedLoads", "Never learns, but sees who is stuck"
    ),
}
