"""OEATA-A, from Shafipour and Fallah, "Task-based Ad-hoc Teamwork with Adversary".

For each agent and type it keeps a set of estimators: parameters, and the task that they predict.
Each time that the agent lifts an item, those that foresaw it are kept and bred from.
"""

import numpy as np

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.estimators.base import Belief, Updating, normalised
from adhoclab.agents.foraging.estimators import clouds
from adhoclab.agents.foraging.models import ForagingModels
from adhoclab.agents.foraging.scene import FORMAT, make_guesses
from adhoclab.agents.types.guesses import Guesses
from adhoclab.sim.arrays import Fields, Floats, Ints
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.foraging.rules import NO_ITEM
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.policy import Transition

MAX_TRIES = 1000  # after which the new estimators still wanted are taken unchecked
_TRIES_AT_ONCE = 250
_MODE_BINS = 10


class OeataA(Updating):
    """The paper's symbols: `sets` E, `scores` c, `misses` f, `bags` B, `history` H, `doubt` ζ."""

    only_in = "foraging"
    models: ForagingModels

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        types = self.models.known.types
        aimless = [
            name for name in briefing.options.types if not hasattr(types[name].model, "choose")
        ]
        if aimless and "types" in briefing.options.model_fields_set:
            raise BadInputError(
                f"learner.estimator: {briefing.options.estimator} learns from the tasks that types "
                f"choose, and {aimless[0]} has no choose(); use bayes, which learns from actions"
            )
        self.options = briefing.options.oeata
        shape = (briefing.seats, len(self.kinds), self.options.estimators)
        self.sets = make_guesses(self.kinds[:, None], self.draw_parameters(*shape))
        self.scores = np.zeros(shape, np.int32)
        self.misses = np.zeros(shape, np.int32)
        self.bags = [[np.empty((0, 3)) for _ in self.kinds] for _ in self.seats]
        self.history: list[list[tuple[ForagingView, int]]] = [[] for _ in self.seats]
        self.doubt = np.zeros(briefing.seats)
        self.hits = np.zeros(shape[:2], np.int32)  # estimators that foresaw the agent's last task
        self._estimates = self.sets[..., 0].copy()  # [seat, type]
        self.estimate(self.others)

    def start(self, view: ForagingView) -> None:
        self.away = view.away
        self.chose_in = [view] * len(self.seats)  # each agent's last choose-target state
        self.update_tasks(view)

    def observe(self, transition: Transition[ForagingView]) -> None:
        view = transition.after
        lifted, self.away = view.state.lifted.tolist(), view.away
        lifters = [seat for seat in self.others if lifted[seat] != NO_ITEM]
        for seat in lifters:
            self.evaluate(seat, lifted[seat], view)
            self.generate(seat)
        if transition.reward:
            self.check_suspects()
            self.estimate(lifters)
        self.update_tasks(view)

    def meet(self, seat: int, view: ForagingView) -> None:
        shape = self.scores.shape[1:]
        self.sets[seat] = make_guesses(self.kinds[:, None], self.draw_parameters(*shape))
        self.scores[seat] = self.misses[seat] = self.doubt[seat] = 0
        self.bags[seat] = [np.empty((0, 3)) for _ in self.kinds]
        self.history[seat], self.chose_in[seat] = [], view
        self.estimate([seat])
        self.update_tasks(view)

    def evaluate(self, seat: int, task: int, view: ForagingView) -> None:
        """Score the estimators of an agent that has just completed a task."""
        sets = self.sets[seat]
        hit = sets["target"] == task
        self.hits = np.where(self.seats[:, None] == seat, hit.sum(axis=1), self.hits)
        self.scores[seat] += np.where(hit, 1, -1)
        self.misses[seat] = np.where(hit, 0, self.misses[seat] + 1)
        parameters = FORMAT.parameters_of(sets)
        for column, bag in enumerate(self.bags[seat]):
            self.bags[seat][column] = np.concatenate([bag, parameters[column, hit[column]]])
        self.history[seat].append((self.chose_in[seat], task))
        self.chose_in[seat] = view
        sets["target"] = NO_ITEM

    def generate(self, seat: int) -> None:
        """Replace the estimators that have missed too often in a row."""
        for column, failed in enumerate(self.misses[seat] > self.options.tolerance):
            if wanted := int(failed.sum()):
                newcomers, hits = self._breed(seat, column, wanted)
                newcomers["target"] = NO_ITEM
                self.sets[seat, column, failed] = newcomers
                # Hits less misses, as if it had been there all along. By hits alone, a wrong
                # type's set would be reborn forgiven, and the type error would rise.
                self.scores[seat, column, failed] = 2 * hits - len(self.history[seat])
                self.misses[seat, column, failed] = 0

    def update_tasks(self, view: ForagingView) -> None:
        """The first half of revision: an estimator whose task is gone predicts another."""
        self.models.retarget(view, self.seats, self.sets.reshape(len(self.seats), -1))
        self.models.retarget(view, self.seats, self._estimates)

    def check_suspects(self) -> None:
        """The second half of revision: doubt grows of an agent that no estimator explains."""
        if self.options.suspicion == "printed":
            self.doubt += self.scores.sum(axis=(1, 2)) == 0
        else:
            self.doubt = np.where((self.scores > 0).any(axis=(1, 2)), 0, self.doubt + 1)
        self.doubt[self.away] = 0

    def suspicion(self) -> Floats:
        suspicion = np.zeros(len(self.seats))
        doubt = self.doubt[self.others]
        suspicion[self.others] = (
            doubt > 0 if self.options.suspicion == "printed" else normalised(doubt)
        )
        return suspicion

    def estimate(self, changed: list[int]) -> None:
        types, parameters = self.current.types.copy(), self.current.parameters.copy()
        for seat in changed:
            types[seat] = normalised(np.maximum(self.scores[seat], 0).sum(axis=1, dtype=float))
            parameters[seat] = self._aggregate(FORMAT.parameters_of(self.sets[seat]))
            self._estimates[seat] = make_guesses(self.kinds, parameters[seat])
        self.current = Belief(self.suspicion(), types, parameters)

    def hypotheses(self) -> tuple[Guesses, Floats]:
        """Each type's estimated parameters, heading for the task that they themselves predict."""
        return self._estimates, self.current.types

    def mind(self) -> Fields:
        return {**super().mind(), "hits": self.hits, "estimators": self.options.estimators}

    def insides(self, before: Fields) -> Fields:
        return clouds.of_estimators(self, before)

    def _breed(self, seat: int, column: int, wanted: int) -> tuple[Guesses, Ints]:
        """New estimators that would have foreseen some task of the history, and their hits."""
        candidates, hits = self.sets[seat, column, :0], np.empty(0, np.int32)
        while np.count_nonzero(hits) < wanted and len(hits) < max(MAX_TRIES, wanted):
            batch = make_guesses(self.kinds[column], self._draw(self.bags[seat][column]))
            candidates = np.concatenate([candidates, batch], dtype=batch.dtype)
            hits = np.concatenate([hits, self._hits(seat, batch)])
        chosen = np.argsort(hits == 0, kind="stable")[:wanted]
        return candidates[chosen], hits[chosen]

    def _draw(self, bag: Floats) -> Floats:
        """Parameters that are each drawn from their own bag, or now and then all uniform."""
        uniform = self.draw_parameters(_TRIES_AT_ONCE)
        if not len(bag):
            return uniform
        bred = bag[self.rng.integers(len(bag), size=uniform.shape), [0, 1, 2]]
        return np.where(self.rng.random((len(uniform), 1)) < self.options.mutation, uniform, bred)

    def _hits(self, seat: int, candidates: Guesses) -> Ints:
        hits = np.zeros(len(candidates), np.int32)
        targets = candidates["target"]
        for view, task in self.history[seat]:
            targets[:] = NO_ITEM
            self.models.retarget(view, [seat], candidates[None])
            hits += targets == task
        return hits

    def _aggregate(self, parameters: Floats) -> Floats:
        """From [type, estimator, 3] to [type, 3]."""
        rule = {"mean": np.mean, "median": np.median, "mode": _mode}[self.options.aggregate]
        estimates: Floats = rule(parameters, axis=1)  # type: ignore[operator]
        return estimates


class Oeata(OeataA):
    """OEATA, which came first and suspects nobody."""

    def suspicion(self) -> Floats:
        return np.zeros(len(self.seats))


def _mode(values: Floats, axis: int) -> Floats:
    """The mean of the fullest bin of a histogram, as continuous values seldom repeat."""

    def of_row(row: Floats) -> float:
        bins = np.digitize(row, np.linspace(row.min(), row.max(), _MODE_BINS + 1)[1:-1])
        return float(row[bins == np.bincount(bins).argmax()].mean())

    return np.apply_along_axis(of_row, axis, values)
