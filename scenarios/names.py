"""The names that every world has: its learners and estimators know no world."""

from collections.abc import Mapping

from adhoclab.scenarios.catalogue import Catalogue, Entry

_IN = "adhoclab.agents."

ESTIMATOR = _IN + "estimators.base:Estimator"
RANDOM = Entry(_IN + "basic:Random", "Acts at random: the floor")
STRANGER = Entry(_IN + "world.stranger:Stranger", "Heads for some target, with some noise")
COMPILED_RANDOM = Entry(_IN + "types.compiled:UNIFORM", "Acts at random")
COMPILED_METHODS = ("act", "probabilities")
SEARCHES = {
    "planner": Entry(_IN + "planners.planner:Planner", "Tree search over what it will observe"),
    "uct-h": Entry(_IN + "planners.uct:UctH", "Tree search over its own action histories"),
    "uct": Entry(_IN + "planners.uct:Uct", "Tree search with a node for each successor state"),
}
LEARNERS = {
    **SEARCHES,
    "plastic": Entry(_IN + "planners.uct:Plastic", "uct, by default with the estimator plastic"),
    "oracle": Entry(_IN + "planners.uct:Told", "uct, by default told the truth: the ceiling"),
    "guided": Entry(_IN + "planners.uct:Guided", "The rollout policy alone, with no search"),
    "q-learning": Entry(_IN + "planners.q_learning:QLearner", "Learns from reward alone"),
    "random": RANDOM,
}
ESTIMATORS = {
    "bayes": Entry(_IN + "estimators.weighted:Bayes", "Bayes' rule, from every action"),
    "plastic": Entry(_IN + "estimators.weighted:Plastic", "Polynomial weights, which forgive"),
    "forecaster": Entry(_IN + "estimators.weighted:Forecasting", "Exponential weights"),
    "pomcp": Entry(_IN + "estimators.pomcp:Pomcp", "POMCP's joint particle filter"),
    "tracking": Entry(
        _IN + "estimators.tracking:Tracking", "Particles that follow changes of mind"
    ),
    "prior": Entry(_IN + "estimators.bounds:Prior", "Never learns: the floor"),
    "oracle": Entry(_IN + "estimators.bounds:Oracle", "Is told the truth: the ceiling"),
}
WORLD_ESTIMATORS = {
    **ESTIMATORS,
    "bayes": Entry(_IN + "world.bayes:Bayes", "A particle filter, from all that it observes"),
}
ADVERSARIES = {
    "uct-h": Entry(_IN + "adversaries:Saboteur", "Searches for the lowest team reward"),
    "mimic": Entry(_IN + "adversaries:Mimic", "Behaves as a teammate, but withholds its help"),
    "random": RANDOM,
}


def catalogues(
    world: str,
    types: Mapping[str, Entry],
    learners: Mapping[str, Entry],
    estimators: Mapping[str, Entry] = ESTIMATORS,
    adversaries: Mapping[str, Entry] = ADVERSARIES,
    methods: tuple[str, ...] = (),
) -> tuple[Catalogue, ...]:
    """A world's own learners come before the common ones. A compiled type has some `methods`."""
    return (
        Catalogue(world, "learner", {**learners, **LEARNERS}, compiled_methods=methods),
        Catalogue(world, "estimator", estimators, ESTIMATOR),
        Catalogue(world, "adversary", adversaries),
        Catalogue(world, "teammate type", types, compiled_methods=methods),
    )
