"""Policies that fit any world."""

from collections.abc import Sequence

from adhoclab.agents.types.live import Live
from adhoclab.sim.arrays import Fields
from adhoclab.sim.policy import Policy, Transition, View
from adhoclab.sim.rng import slip


class Random(Policy[View]):
    def act(self, view: View) -> int:
        legal = self.briefing.legal
        return legal[int(self.rng.random() * len(legal))]


class Wrapper(Policy[View]):
    """Passes everything on to another policy. A subclass changes one thing."""

    def __init__(self, policy: Policy[View]) -> None:
        super().__init__(policy.briefing)
        self.policy = policy
        self.sees_payoff = policy.sees_payoff  # type: ignore[misc]

    def start(self, view: View) -> None:
        self.policy.start(view)

    def act(self, view: View) -> int:
        return self.policy.act(view)

    def observe(self, transition: Transition[View]) -> None:
        self.policy.observe(transition)

    def mind(self) -> Fields:
        return self.policy.mind()

    def passed_on(self, view: View) -> View:
        """The present view, as the policy was shown it."""
        return view


class Noisy(Wrapper[View]):
    """Now and then plays a uniform action in place of the one that it chose."""

    def __init__(self, policy: Policy[View], noise: float) -> None:
        super().__init__(policy)
        self.noise = noise

    def act(self, view: View) -> int:
        chosen = self.policy.act(view)
        if isinstance(self.policy, Live):  # it draws from its stream, as on compiled boards
            return slip(self.policy.models.stream, self.noise, chosen, self.briefing.actions)
        slips = self.rng.random() < self.noise
        legal = self.briefing.legal
        return legal[self.rng.integers(len(legal))] if slips else chosen


class Scripted(Wrapper[View]):
    """Plays a script, then hands over to the policy, which has been watching."""

    def __init__(self, policy: Policy[View], script: Sequence[int]) -> None:
        super().__init__(policy)
        self.script = script
        self.elapsed = 0

    def act(self, view: View) -> int:
        scripted = self.elapsed < len(self.script)
        return self.script[self.elapsed] if scripted else self.policy.act(view)

    def observe(self, transition: Transition[View]) -> None:
        self.elapsed += 1
        self.policy.observe(transition)
