"""Holding an episode to its scenario's expectations."""

from typing import TYPE_CHECKING

from adhoclab.scenarios.scripted import Expectation, ScriptedScenario
from adhoclab.sim.errors import BadInputError

if TYPE_CHECKING:
    from adhoclab.sim.frame import Frame, Setup


class CheckFailedError(AssertionError):
    """The first difference that a check found."""

    def __init__(self, step: int, difference: str) -> None:
        super().__init__(f"step {step}: {difference}")
        self.step = step


def settled(
    expectation: Expectation, frame: "Frame", setup: "Setup", scenario: ScriptedScenario
) -> str | None:
    """How a frame misses an expectation: empty if it meets it, and None if it is too soon."""
    is_due = frame.step in (expectation.deadline, setup.max_steps) or frame.finished
    # The opening frame is always judged, so that a misspelt name fails before any work.
    if not (is_due or expectation.by is not None or frame.step == 0):
        return None
    misses = "; ".join(expectation.misses(frame, setup, scenario))
    if is_due and expectation.step not in (None, frame.step):
        return f"the episode ended before step {expectation.step}"
    return misses if is_due or (expectation.by is not None and not misses) else None


def check_scenario(scenario: ScriptedScenario, seed: int = 0) -> str:
    """Play until all is settled. Says what was checked, or raises CheckFailedError."""
    episode = scenario.build(seed)
    pending = dict(enumerate(scenario.expect, 1))
    for frame in episode.frames():
        for number, expectation in list(pending.items()):
            try:
                miss = settled(expectation, frame, episode.setup, scenario)
            except BadInputError as error:
                raise BadInputError(f"expect[{number}]: {error}") from None
            if miss:
                raise CheckFailedError(frame.step, f"expect[{number}]: {miss}")
            if miss is not None:
                del pending[number]
        if not pending:
            break
    return f"every expectation ({len(scenario.expect)}) is met by step {episode.elapsed}"
