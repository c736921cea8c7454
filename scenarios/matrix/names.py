"""The names that a matrix scenario may use."""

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
        "q-learning": Entry(_IN + "simple:QLearner", "Learns from the payoffs, which it is shown"),
        "random": Entry("adhoclab.agents.basic:Random", "Acts at random: the floor"),
    },
)
TYPES = Catalogue(
    "matrix",
    "teammate type",
    {
        "fictitious-play": Entry(
            _IN + "simple:FictitiousPlay", "Best-responds to the learner's last few actions"
        ),
    },
)
CATALOGUES = (LEARNERS, TYPES)
