"""What every estimator offers: a belief, and samples of it."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.types.guesses import Guesses
from adhoclab.sim.arrays import Fields, Floats, Ints, ints
from adhoclab.sim.compiled import compiled
from adhoclab.sim.policy import Observer, Transition
from adhoclab.sim.rng import Stream, pick, shuffle, stream_from, uniform


class Belief(NamedTuple):
    """Types are in the order of the `types` setting. The learner's own rows are ignored."""

    adversary: Floats  # [seat]: the probability that it is one
    types: Floats  # [seat, type]: the probability of each, given that it is honest and one of them
    parameters: Floats  # [seat, type, parameter]: the estimates, given that type
    tasks: Floats | None = None  # [task], in a world that has several
    unknown: Floats | None = None  # [seat]: the probability that it is none of the types


class Estimator(Observer[Any], ABC):
    """Turns what a learner observes into a belief about the others."""

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        self.models = models = briefing.models
        self.stream = stream_from(self.rng)
        self.kinds = ints([models.kinds[name] for name in briefing.options.types])
        self.low, self.high = (np.float64(end) for end in models.known.parameter_range)
        self.seats, self.others = np.arange(briefing.seats), models.others
        self._adversary = models.format.stand_in(models.random, honest=False)

    def make_guesses(self, kinds: Any, parameters: Floats, *targets: Any, **more: Any) -> Guesses:
        """A guess for each row of parameters. `more` sets fields such as `task`."""
        if "task" not in more and len(self.models.known.tasks) > 1:
            raise ValueError("this world has several tasks, so give make_guesses a task= for each")
        return self.models.format.make(kinds, parameters, *targets, **more)

    @abstractmethod
    def belief(self) -> Belief:
        """The present belief. Give new arrays when it changes: frames keep the old ones."""

    def meet(self, seat: int, view: Any) -> None:
        """A stranger has just taken an empty seat: forget whoever was there."""

    def hypotheses(self) -> tuple[Guesses, Floats]:
        """What each agent may be if it is honest, and the weight of each, both as [seat, n]."""
        belief = self.belief()
        return self.make_guesses(self.kinds, belief.parameters, task=0), belief.types

    def sample(self, count: int) -> Guesses:
        """Joint guesses, as [count, seat], for a planner to imagine."""
        samples, belief = self.sample_honest(count), self.belief()
        if self.models.has_adversaries:
            suspicion = np.array(belief.adversary, float).reshape(len(self.seats))
            _accuse(samples, suspicion, self._adversary, self.stream)
        if len(prior := self.models.known.tasks) > 1:
            tasks = np.array(prior if belief.tasks is None else belief.tasks, float)
            _assign(samples, tasks / tasks.sum(), self.stream)
        return samples

    def sample_honest(self, count: int) -> Guesses:
        guesses, weights = self.hypotheses()
        shape, weights = np.shape(guesses), np.array(weights, float, order="C")
        is_table = len(shape) == 2 and shape == weights.shape == (len(self.seats), shape[1] or 1)
        if not is_table or not self.models.format.fits(guesses):
            raise ValueError(
                f"{type(self).__name__}: hypotheses() should return guesses and weights, "
                f"both shaped ({len(self.seats)}, n)"
            )
        samples = np.empty((count, len(self.seats)), guesses.dtype)
        _draw(samples, guesses, weights, np.arange(count, dtype=np.int32), self.stream)
        return samples

    def probabilities(self, view: Any, seat: int, guesses: Guesses) -> Floats:
        """[guess, action]: how an agent would act in a view, under each of a row of guesses."""
        return self.models.probabilities(view, seat, guesses)

    def likelihood(self, transition: Transition[Any], guesses: Guesses) -> Floats:
        """The probability of each seat's action under guesses shaped [seat, n]; 1 if unseen."""
        likelihood = np.ones(guesses.shape)
        for seat in self.others:
            if (evidence := self.models.evidence(transition, seat)) is not None:
                rows = self.probabilities(transition.before, seat, guesses[seat])
                likelihood[seat] = rows @ evidence
        return likelihood

    def mind(self) -> Fields:
        mind = {name: part for name, part in self.belief()._asdict().items() if part is not None}
        if not self.models.has_adversaries:
            del mind["adversary"]
        if not self.models.format.parameters:
            del mind["parameters"]
        return mind

    def insides(self, before: Fields) -> Fields:
        """More of its mind, for the viewer alone. `before` is what this gave a step ago."""
        return {}

    def prior(self) -> Belief:
        """The belief of one who has seen nothing."""
        models, shape = self.models, (len(self.seats), len(self.kinds))
        suspects = np.isin(self.seats, self.others) * models.adversaries
        return Belief(
            adversary=suspects / max(len(self.others), 1),
            types=np.full(shape, 1 / len(self.kinds)),
            parameters=np.full((*shape, len(models.format.parameters)), (self.low + self.high) / 2),
            tasks=normalised(np.array(models.known.tasks)) if len(models.known.tasks) > 1 else None,
        )

    def draw_parameters(self, *shape: int) -> Floats:
        return self.rng.uniform(self.low, self.high, (*shape, len(self.models.format.parameters)))


class Updating(Estimator):
    """Holds its belief in `current`, which starts as the prior."""

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        self.current = self.prior()

    def belief(self) -> Belief:
        return self.current

    def meet(self, seat: int, view: Any) -> None:
        """Put the seat's rows of the belief back to the prior."""
        rows = {}
        for name in ("adversary", "types", "parameters"):
            rows[name] = getattr(self.current, name).copy()
            rows[name][seat] = getattr(self.prior(), name)[seat]
        self.current = self.current._replace(**rows)


@compiled
def _draw(samples: Guesses, honest: Guesses, weights: Floats, rows: Ints, stream: Stream) -> None:
    """Systematic sampling: each hypothesis comes up as nearly in proportion as it can."""
    count, seats = samples.shape
    for seat in range(seats):
        shuffle(stream, rows)
        stride = np.sum(weights[seat]) / count
        index, ahead = 0, weights[seat, 0] - stride * uniform(stream)
        for draw in range(count):
            while ahead <= 0 and index + 1 < honest.shape[1]:
                index += 1
                ahead += weights[seat, index]
            samples[rows[draw], seat] = honest[seat, index]
            ahead -= stride


@compiled
def _accuse(samples: Guesses, suspicion: Floats, adversary: Guesses, stream: Stream) -> None:
    """One lot serves a whole row, so suspicion that sums to 1 gives exactly one adversary."""
    for draw in range(len(samples)):
        ahead = uniform(stream)
        for seat in range(len(suspicion)):
            ahead -= suspicion[seat]
            if ahead < 0:
                ahead += 1
                samples[draw, seat] = adversary[0]


@compiled
def _assign(samples: Guesses, tasks: Floats, stream: Stream) -> None:
    """The task is the team's, so one is drawn for each row."""
    for draw in range(len(samples)):
        task = pick(stream, tasks)
        for seat in range(samples.shape[1]):
            samples[draw, seat].task = task


def normalised(scores: Floats) -> Floats:
    """Scores as probabilities along the last axis; uniform where all are zero."""
    scores = np.where(scores.any(axis=-1, keepdims=True), scores, 1.0)
    probabilities: Floats = scores / scores.sum(axis=-1, keepdims=True)
    return probabilities
