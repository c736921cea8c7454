"""What hovering says of each term and mark. Worlds, types and policies explain their own."""

TERMS = {
    # Agents
    "learner": "The ad hoc agent. It joins strangers, and has to work them out from what they do.",
    "teammate": "An honest stranger, who acts by a type that the learner is not told.",
    "adversary": "A stranger who works against the team, and would rather not be found out.",
    "stranger": "An agent whose role is hidden: a teammate, or perhaps an adversary.",
    "you": "The seat that you play, in place of the learner.",
    "empty seat": "Whoever was here has left, and a stranger may come.",
    # Marks on the board
    "suspicion": "The learner's probability that an agent is an adversary. A full ring is 100%.",
    "wall": "Nobody can enter it.",
    "search": "A move that the planner weighed: larger for more visits, stronger for more value.",
    "imagined future": "Where the others go in one future that is drawn from the learner's belief.",
    "trail": "Where an agent has been, from the dot.",
    # Tables
    "Type": "A teammate's way of acting. The bar shares out the learner's belief among the types.",
    "Type, if honest": "The learner's belief in each way of acting, if this is no adversary.",
    "none of these": "The belief that it acts like none of the types that the learner knows.",
    "Task": "What the team is really trying to do. Teammates know it, and the learner does not.",
    "Belief": "The learner's probability of each task.",
    "Truth": "What is really so. The learner is not told, and T hides it from you.",
    "estimate": "The learner's estimate, under the likeliest type, within the possible range.",
    # Cards
    "timeline": "Diamonds mark pickups and captures, and ticks the large changes of belief.",
    "State": "The fields of the state that the board does not show.",
    "View": "The fields that the learner sees, and the board does not show.",
    "verdict": "What the learner believes, and the step that did most to make it think so.",
    "What moved the belief": "The largest changes, the latest first. Click one to go to its step.",
    "Expectations": "What the scenario says should happen: met (✓), missed (✗) or still open (○).",
    "Your game, and ours on this seed": "Our learners play the same board, with the same team.",
    "Suspicion over time": "The learner's probability that each agent is an adversary.",
    "Belief over time": "The belief in each task, or else in each teammate's likeliest type.",
    "Error of the beliefs": "How far the learner's beliefs are from the truth. At 0 it is right.",
    "adversary_error": "One less the suspicion of the true adversary.",
    "false_alarm": "The highest suspicion of an honest teammate.",
    "type_error": "One less the belief in a teammate's true type, on average.",
    "parameter_error": "The mean distance of the estimated parameters from their true values.",
    "task_error": "One less the belief in the true task.",
    "Reward": "What the team has earned so far.",
    "search card": "For each action: the simulations that began with it, and their mean return. "
    "The one that is played is bold.",
}
TERMS |= {"Suspicion": TERMS["suspicion"], "truth": TERMS["Truth"]}
