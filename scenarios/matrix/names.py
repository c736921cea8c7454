"""The names that a matrix scenario may use."""

from adhoclab.scenarios import names
from adhoclab.scenarios.catalogue import Catalogue, Entry

_IN = "adhoclab.agents.matrix."

LEARNERS = Catalogue(
    "matrix",
    "learner",
    {
        "ol": Entry(_IN + "online:OnlineLearner", "Weighs one expert a task by its predictions"),
        "ol-printed": Entry(_IN + "online:PrintedOnlineLearner", "Algorithm 1 to the letter"),
        "ol-known": Entry(_IN + "online:ToldOnlineLearner", "ol, told the task"),
        "pomdp": Entry(_IN + "planners:Pomdp", "Plans over beliefs, for payoff and prediction"),
        "bayes-optimal": Entry(_IN + "planners:BayesOptimal", "Probes for the task when that pays"),
        "mdp": Entry(_IN + "planners:Mdp", "Is told the task, and plans for payoff: the ceiling"),
        **names.LEARNERS,
    },
)
_TEAMMATE = Entry(_IN + "teammate:FictitiousPlay", "Best-responds to the learner's last actions")
TYPES = Catalogue("matrix", "teammate type", {"fictitious-play": _TEAMMATE, "random": names.RANDOM})
ESTIMATORS = Catalogue("matrix", "estimator", names.ESTIMATORS, names.ESTIMATOR)
