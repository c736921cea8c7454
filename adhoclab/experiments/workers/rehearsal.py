"""Faults of an experiment that only a built model shows, found before any work."""

from collections.abc import Sequence

from adhoclab.experiments.jobs import Job
from adhoclab.experiments.labels import describe
from adhoclab.experiments.loading import blaming
from adhoclab.experiments.schema import HELD_OUT, SPLIT, TEAMMATE
from adhoclab.experiments.sweep import Combination, Sweep, check_metrics
from adhoclab.experiments.workers import worker
from adhoclab.experiments.workers.supervisor import EpisodeTimeoutError, Supervisor, WorkerDiedError
from adhoclab.sim.errors import BadInputError

MAX_BUILD_SECONDS = 10


def rehearse(sweep: Sweep, jobs: Sequence[Job], supervisor: Supervisor) -> None:
    """Refuse a class that is missing, a board that cannot be laid, or a figure of no metric."""
    final: dict[str, None] = {}
    stepwise: dict[str, None] = {}
    with blaming(sweep.origin):
        for combination, job in zip(sweep.combinations, jobs, strict=True):
            timeout = min(job.timeout or MAX_BUILD_SECONDS, MAX_BUILD_SECONDS)
            with blaming(describe(combination.labels) or sweep.experiment.scenario):
                try:
                    found = supervisor.call(worker.rehearse, job._replace(timeout=timeout))
                except (EpisodeTimeoutError, WorkerDiedError):  # the batch will name the seed
                    return
            if found is None:
                continue
            # Settings are filled in by this process, with the world as it first imported it.
            if found.defaults != worker.defaults_of(combination.scenario):
                raise BadInputError(
                    f"the settings of the world {combination.scenario.world} have been edited "
                    "since this process imported it; start Python again"
                )
            if sweep.experiment.population and combination.labels[SPLIT] == HELD_OUT:
                _require_a_stranger(combination, job, supervisor)
            final |= dict.fromkeys(found.final)
            stepwise |= dict.fromkeys(found.stepwise)
        check_metrics(sweep.experiment, final, stepwise)


def _require_a_stranger(combination: Combination, job: Job, supervisor: Supervisor) -> None:
    """Only a worker loads a user's classes, and so knows their default options."""
    if twin := supervisor.call(worker.believed_twin, job):
        raise BadInputError(
            f"population: learners believe {twin!r} possible, and it is the same type as "
            f"{combination.labels[TEAMMATE]!r}, which is held out; take one of them out"
        )
