"""The check that no hidden value reaches a learner."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from typing import Any

from adhoclab.agents.basic import Wrapper
from adhoclab.conformance.episodes import differences, frames_of
from adhoclab.scenarios.schema import Scenario
from adhoclab.sim.frame import Role, Setup
from adhoclab.sim.policy import Policy, Transition
from adhoclab.standalone import learner_in

_SECRETS = ("role", "policy", "parameters", "quantiles")  # the fields of a seat that may be some


def keeps_secrets(scenario: Scenario, seed: int, steps: int) -> Iterator[str]:
    """A twin of the learner has other teammates, another task and no state, but the same evidence.

    So if the two differ, something other than that evidence has reached one of them.
    """
    model = scenario.build(seed)
    if not (model.learners and model.running):
        return
    seat, other = model.learners[0].seat, scenario.build(seed + 1).setup
    setup = _with_secrets_of(other, model.setup, scenario.teammates.types)
    twin = learner_in(scenario, setup, seat, seed)
    pair = _Shadowed(model.policy_of(seat), twin)
    model.hand_over(seat, pair)
    for frame in frames_of(model, steps):
        own, twins = pair.thoughts()
        for what in differences(own, twins):
            yield (
                f"at step {frame.step} the learner's {what} depends on more than it has seen. "
                "Keep hidden values in the state, and none in the world, a class or a module."
            )


class _Shadowed(Wrapper[Any]):
    """Shows a twin all that a policy is shown. That policy has started already."""

    def __init__(self, policy: Policy[Any], twin: Policy[Any]) -> None:
        super().__init__(policy)
        self.twin = twin
        self.decisions = 0, 0

    def start(self, view: Any) -> None:
        self.twin.start(view)

    def act(self, view: Any) -> int:
        self.twin.briefing.legal[:] = self.briefing.legal
        self.decisions = self.policy.act(view), self.twin.act(view)
        return self.decisions[0]

    def observe(self, transition: Transition[Any]) -> None:
        self.policy.observe(transition)
        self.twin.observe(transition)

    def thoughts(self) -> list[dict[str, Any]]:
        pairs = zip((self.policy, self.twin), self.decisions, strict=True)
        return [{"action": action, **policy.mind()} for policy, action in pairs]


def _with_secrets_of(other: Setup, setup: Setup, types: Sequence[str]) -> Setup:
    """A set-up with the next task, and whose teammates and adversaries are those of another."""
    strangers = Role.TEAMMATE, Role.ADVERSARY
    places = [seat for seat, it in enumerate(setup.seats) if it.role in strangers]
    others = [it for it in other.seats if it.role in strangers]
    for seat, stranger in zip(places, others, strict=False):
        secrets = {name: getattr(stranger, name) for name in _SECRETS if name in vars(stranger)}
        if stranger.role == Role.TEAMMATE:  # whose type might be the same by chance
            other_types = [name for name in types if name != setup.seats[seat].policy]
            secrets["policy"] = other_types[0] if other_types else stranger.policy
        setup = setup.reseated(seat, replace(setup.seats[seat], **secrets))
    if "task" not in (field.name for field in fields(setup)):
        return setup
    task: dict[str, Any] = {"task": (setup.task + 1) % len(setup.task_names)}
    return replace(setup, **task)
