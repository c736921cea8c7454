"""Mean steps to capture for four of a kind, beside the values of Barrett's own program.

The episodes run in one compiled loop, over the rules and behaviours that the Mesa model plays by.
"""

import numpy as np

from adhoclab.agents.pursuit.behaviours import KINDS
from adhoclab.agents.pursuit.imagination import Chase, action_of, imagine, play_step, scatter
from adhoclab.sim.arrays import Ints, ints
from adhoclab.sim.compiled import compiled
from adhoclab.sim.pursuit.rules import make_board
from adhoclab.sim.pursuit.setup import SURROUND
from adhoclab.sim.pursuit.view import PursuitView
from adhoclab.sim.rng import stream_from

EPISODES = 10_000
SIDES = (5, 13, 20)
REFERENCE = {
    "greedy": (7.76, 57.9, 65.1),
    "teammate-aware": (7.24, 16.8, 22.0),
    "greedy-probabilistic": (13.19, 70.3, 76.4),
    "probabilistic-destinations": (9.27, 163.2, 172.9),
}


@compiled
def _play(chase: Chase, steps: Ints) -> None:
    for episode in range(len(steps)):
        scatter(chase)
        while not chase.caught[0]:
            play_step(chase, action_of(chase, chase.seat))
            steps[episode] += 1


def steps_to_capture(name: str, side: int, episodes: int, seed: int = 0) -> Ints:
    view = PursuitView(make_board((side, side), SURROUND), ints(range(5)))
    kind, steps = KINDS.index(name), np.zeros(episodes, np.int32)
    stream = stream_from(np.random.default_rng(seed))
    _play(imagine(view, 0, kind, ints([[kind, 0]]), stream), steps)
    return steps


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
