"""Faults of an experiment that only a built model shows, found before any work."""

from adhoclab.experiments.schema import STEP
from adhoclab.experiments.sweep import Sweep, blaming, describe
from adhoclab.sim.errors import BadInputError, unknown


def rehearse(sweep: Sweep) -> None:
    """Refuse a class that is missing, a board that cannot be laid, or a figure of no metric."""
    final: dict[str, None] = {}
    stepwise: dict[str, None] = {}
    with blaming(sweep.origin):
        for combination in sweep.combinations:
            with blaming(describe(combination.labels) or sweep.scenario):
                try:
                    episode = combination.scenario.build(sweep.seeds.start)
                except BadInputError:
                    raise
                except (Exception, SystemExit):  # the batch will report it as a failed episode
                    continue
            final |= dict.fromkeys(field for field in episode.result() if field != "seed")
            stepwise |= dict.fromkeys(episode.metrics)
        for number, figure in enumerate(sweep.experiment.figures, 1):
            over_steps = figure.x == STEP or figure.at_step is not None
            kind, known = ("per-step metric", stepwise) if over_steps else ("metric", final)
            for metric in (*figure.metric, figure.reference):
                if known and metric and metric not in known:
                    raise BadInputError(f"figures[{number}]: {unknown(kind, metric, known)}")
