"""Mean steps to capture for four of a kind, beside the values of Barrett's own program.

Each episode runs in compiled code, over the rules and types that the Mesa model plays by.
"""

import adhoclab
from adhoclab.agents.search import advance, begin, is_over, rollout_action
from adhoclab.agents.types.futures import Future
from adhoclab.agents.types.simulator import Imagination
from adhoclab.sim.arrays import Ints, frozen, ints
from adhoclab.sim.compiled import compiled

EPISODES = 10_000
SIDES = (5, 13, 20)
REFERENCE = {
    "greedy": (7.76, 57.9, 65.1),
    "teammate-aware": (7.24, 16.8, 22.0),
    "greedy-probabilistic": (13.19, 70.3, 76.4),
    "probabilistic-destinations": (9.27, 163.2, 172.9),
}


@compiled
def _play(future: Future) -> int:
    begin(future, 0)
    while not is_over(future):
        advance(future, rollout_action(future))
    return future.elapsed[0]


def steps_to_capture(name: str, side: int, episodes: int, seed: int = 0) -> Ints:
    settings = {"size": side, "teammates.types": [name], "learner.policy": "oracle"}
    model = adhoclab.model("pursuit", seed, settings)
    briefing = model.learners[0].policy.briefing
    imagination = Imagination(briefing, briefing.models.kinds[name])
    future = imagination.of(model.views[0], briefing.estimator.sample(1)).future
    steps = []
    for _ in range(episodes):
        start = frozen(ints(briefing.rng.choice(side * side, 5, replace=False)))
        steps.append(_play(future._replace(scene=future.scene._replace(present=start))))
    return ints(steps)


def main() -> None:
    print("| Type | Board | Ours | Reference | Difference |\n|---|---|---|---|---|")
    for name, values in REFERENCE.items():
        for side, value in zip(SIDES, values, strict=True):
            steps = steps_to_capture(name, side, EPISODES)
            mean, margin = steps.mean(), 1.96 * steps.std(ddof=1) / EPISODES**0.5
            ours = f"{mean:.2f} ± {margin:.2f}"
            print(f"| `{name}` | {side}×{side} | {ours} | {value} | {mean / value - 1:+.1%} |")


if __name__ == "__main__":
    main()
