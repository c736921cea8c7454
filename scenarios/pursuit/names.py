"""The names that a pursuit scenario may use."""

from adhoclab.scenarios.catalogue import Catalogue, Entry

_IN = "adhoclab.agents.pursuit."

TYPES = Catalogue(
    "pursuit",
    "teammate type",
    {
        "greedy": Entry(_IN + "teammates:Greedy", "Makes for the prey's nearest free side"),
        "teammate-aware": Entry(
            _IN + "teammates:TeammateAware", "Shares out the sides, and walks round the others"
        ),
        "greedy-probabilistic": Entry(
            _IN + "teammates:GreedyProbabilistic", "Greedy, but only most of the time"
        ),
        "probabilistic-destinations": Entry(
            _IN + "teammates:ProbabilisticDestinations", "Closes in by way of rings round the prey"
        ),
        "flanker": Entry(_IN + "teammates:Flanker", "Knows the task, and takes its nearest post"),
        "random": Entry("adhoclab.agents.basic:Random", "Acts at random"),
    },
)
LEARNERS = Catalogue(
    "pursuit",
    "learner",
    {
        "plastic": Entry(_IN + "learners:Plastic", "Weighs models of its team, and plans by UCT"),
        "ol": Entry(_IN + "learners:OnlineLearner", "Follows the experts that predict its team"),
        "q-learning": Entry(_IN + "q_learner:QLearner", "Practises first, and learns from reward"),
        "oracle": Entry(_IN + "learners:Oracle", "Plastic, told the types and task: the ceiling"),
        **TYPES.entries,
    },
)
CATALOGUES = (LEARNERS, TYPES)
