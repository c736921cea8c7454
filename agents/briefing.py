"""What an agent that models the others is built from."""

from dataclasses import dataclass
from typing import Any

from adhoclab.agents.types.models import Models
from adhoclab.sim.policy import Briefing


@dataclass(frozen=True, kw_only=True)
class ModelBriefing(Briefing[Any]):
    models: Models
    estimator: Any = None  # kept up to date for the policy
