"""Holding an episode to its scenario's expectations."""

from adhoclab.scenarios.scripted import ScriptedScenario
from adhoclab.sim.errors import BadInputError


class CheckFailedError(AssertionError):
    """The first difference that a check found."""

    def __init__(self, step: int, difference: str) -> None:
        super().__init__(f"step {step}: {difference}")
        self.step = step


def check_scenario(scenario: ScriptedScenario, seed: int = 0) -> str:
    """Play until all is settled. Says what was checked, or raises CheckFailedError."""
    episode = scenario.build(seed)
    pending = dict(enumerate(scenario.expect, 1))
    for frame in episode.frames():
        for number, expectation in list(pending.items()):
            is_due = frame.step == expectation.deadline or not episode.running
            # The opening frame is always judged, so that a misspelt name fails before any work.
            if not (is_due or expectation.by is not None or frame.step == 0):
                continue
            try:
                misses = list(expectation.misses(frame, episode.setup, scenario))
            except BadInputError as error:
                raise BadInputError(f"expect[{number}]: {error}") from None
            if is_due and expectation.step not in (None, frame.step):
                misses = [f"the episode ended before step {expectation.step}"]
            if is_due and misses:
                raise CheckFailedError(frame.step, f"expect[{number}]: {'; '.join(misses)}")
            if not misses and (is_due or expectation.by is not None):
                del pending[number]
        if not pending:
            break
    return f"every expectation ({len(scenario.expect)}) is met by step {episode.elapsed}"
