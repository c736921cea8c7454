"""A learner's predictions held against the teammate's replies."""

from math import log, sqrt

import numpy as np

from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.matrix.setup import MatrixSetup


class PredictionMetrics:
    """Scores what a learner's mind holds at the start. Each key is optional.

    `prediction` is the reply that it expects next, `forecast[reply]` how likely it holds
    them, and `tasks[task]` its belief.
    """

    def __init__(self, setup: MatrixSetup) -> None:
        self.task = setup.task
        self.rounds = 0
        self.misses = 0
        self.hits = 0.0  # the probabilities that the forecasts gave to what happened
        self.expert_hits = np.zeros(len(setup.task_names))
        self.keys: list[str] = []
        self.mind: Fields = {}

    def mark(self, reply: int, advice: Floats) -> None:
        """Hold the last mind, and the experts' `advice[task, reply]`, against a reply."""
        self.rounds += 1
        if "prediction" in self.mind:
            self.misses += int(self.mind["prediction"]) != reply
        if "forecast" in self.mind:
            self.hits += float(self.mind["forecast"][reply])
            self.expert_hits += advice[:, reply]

    def measure(self, mind: Fields) -> dict[str, float]:
        if self.rounds == 0:
            self.keys = [key for key in ("prediction", "forecast", "tasks") if key in mind]
        self.mind = {key: mind[key] for key in self.keys}
        measures: dict[str, float] = {}
        if "prediction" in self.mind:
            measures["loss"] = self.misses
        if "forecast" in self.mind:
            measures["regret"] = max(self.expert_hits.tolist()) - self.hits
            measures["regret_bound"] = sqrt(self.rounds * log(len(self.expert_hits)))
        if "tasks" in self.mind:
            measures["task_belief"] = float(mind["tasks"][self.task])
        return measures
