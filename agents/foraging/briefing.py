"""What foraging agents are built from."""

from dataclasses import dataclass
from typing import Any

from adhoclab.sim.foraging.routes import Router
from adhoclab.sim.foraging.setup import ForagingSetup
from adhoclab.sim.policy import Briefing, Options, Policy


@dataclass(frozen=True, kw_only=True)
class ForagingBriefing(Briefing[Options]):
    router: Router  # knows the obstacles, and nothing else


@dataclass(frozen=True)
class Truth:
    """The door to what is hidden. Only informed agents are given one."""

    setup: ForagingSetup
    policies: list[Policy[Any]]  # [seat]; complete by the time that the episode starts
