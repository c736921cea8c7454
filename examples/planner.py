"""A foraging planner: flat Monte Carlo on a simulator that it copies and steps.

adhoclab run foraging --set learner.policy=examples.planner:MonteCarlo
"""

import numpy as np

import adhoclab


class MonteCarlo(adhoclab.Simulating):
    def act(self, view):
        options = self.briefing.options.options  # the scenario's [learner.options]
        values = np.zeros(self.briefing.actions)
        with self.briefing.effort.timed():
            for _ in range(options.get("futures", 8)):
                future = self.simulator(view)
                for action in range(len(values)):
                    values[action] += rollout(future.copy(), action, options.get("horizon", 15))
        return int(self.rng.choice(np.flatnonzero(values == values.max())))


def rollout(future, action, horizon):
    value = 0.0
    for step in range(horizon):
        value += 0.9**step * future.step(action)
        if future.finished:
            break
        action = future.guided_action()
    return value
