"""The names that a pursuit scenario may use."""

from adhoclab.scenarios import names
from adhoclab.scenarios.catalogue import Catalogue, Entry

_IN = "adhoclab.agents.pursuit.predators:"
_METHODS = ("act", "probabilities")
_TYPES = {
    "greedy": Entry(_IN + "GREEDY", "Makes for the prey's nearest free side"),
    "teammate-aware": Entry(_IN + "TEAMMATE_AWARE", "Shares out the sides, and walks round others"),
    "greedy-probabilistic": Entry(_IN + "PROBABILISTIC", "Greedy, but only most of the time"),
    "probabilistic-destinations": Entry(_IN + "DESTINATIONS", "Closes in by rings round the prey"),
    "flanker": Entry(_IN + "FLANKER", "Knows the task, and takes its nearest post"),
    "random": Entry("adhoclab.agents.types.compiled:UNIFORM", "Acts at random"),
}
_OL = Entry("adhoclab.agents.pursuit.models:OnlineLearner", "Follows the experts that predict well")

TYPES = Catalogue("pursuit", "teammate type", _TYPES, compiled_methods=_METHODS)
LEARNERS = Catalogue(
    "pursuit", "learner", {"ol": _OL, **_TYPES, **names.LEARNERS}, compiled_methods=_METHODS
)
ESTIMATORS = Catalogue("pursuit", "estimator", names.ESTIMATORS, names.ESTIMATOR)
