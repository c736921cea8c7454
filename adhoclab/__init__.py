"""adhoclab: a lab for ad hoc teamwork."""

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from adhoclab.agents.estimators.base import Belief as Belief
    from adhoclab.agents.estimators.base import Estimator as Estimator
    from adhoclab.agents.foraging.scene import make_guesses as make_guesses
    from adhoclab.agents.foraging.walkers import Teammate as Teammate
    from adhoclab.agents.foraging.walkers import Walker as Walker
    from adhoclab.agents.planners.uct import Simulating as Simulating
    from adhoclab.agents.types.simulator import Simulator as Simulator
    from adhoclab.agents.world.compiled_policy import CompiledPolicy as CompiledPolicy
    from adhoclab.api import model as model
    from adhoclab.api import run as run
    from adhoclab.conformance import ConformanceError as ConformanceError
    from adhoclab.conformance import conform as conform
    from adhoclab.envs.trained import Trained as Trained
    from adhoclab.lbf import lbf_agent as lbf_agent
    from adhoclab.rl import gym_env as gym_env
    from adhoclab.rl import gym_vector_env as gym_vector_env
    from adhoclab.rl import lbf_env as lbf_env
    from adhoclab.rl import parallel_env as parallel_env
    from adhoclab.rl import vector_env as vector_env
    from adhoclab.scenarios.compiled_world import CompiledWorld as CompiledWorld
    from adhoclab.scenarios.world import World as World
    from adhoclab.sim.compiled import inlined as inlined
    from adhoclab.sim.errors import BadInputError as BadInputError
    from adhoclab.sim.policy import Briefing as Briefing
    from adhoclab.sim.policy import Policy as Policy
    from adhoclab.sim.policy import Transition as Transition
    from adhoclab.standalone import agent as agent

__version__ = "0.3.0"

# In an sdist, or a clone without symbolic links, `sim` and its siblings are beside this folder.
if not (Path(__file__).parent / "sim").is_dir():
    __path__.append(str(Path(__file__).parents[1]))

# Imported on first use, so that the command line starts at once.
_MODULES = {
    "BadInputError": "adhoclab.sim.errors",
    "Belief": "adhoclab.agents.estimators.base",
    "Briefing": "adhoclab.sim.policy",
    "CompiledPolicy": "adhoclab.agents.world.compiled_policy",
    "CompiledWorld": "adhoclab.scenarios.compiled_world",
    "ConformanceError": "adhoclab.conformance",
    "Estimator": "adhoclab.agents.estimators.base",
    "Policy": "adhoclab.sim.policy",
    "Simulating": "adhoclab.agents.planners.uct",
    "Simulator": "adhoclab.agents.types.simulator",
    "Teammate": "adhoclab.agents.foraging.walkers",
    "Trained": "adhoclab.envs.trained",
    "Transition": "adhoclab.sim.policy",
    "Walker": "adhoclab.agents.foraging.walkers",
    "World": "adhoclab.scenarios.world",
    "agent": "adhoclab.standalone",
    "batch": "adhoclab.experiments.api",
    "conform": "adhoclab.conformance",
    "gym_env": "adhoclab.rl",
    "gym_vector_env": "adhoclab.rl",
    "inlined": "adhoclab.sim.compiled",
    "lbf_agent": "adhoclab.lbf",
    "lbf_env": "adhoclab.rl",
    "make_guesses": "adhoclab.agents.foraging.scene",
    "model": "adhoclab.api",
    "parallel_env": "adhoclab.rl",
    "report": "adhoclab.experiments.reports.remaking",
    "run": "adhoclab.api",
    "vector_env": "adhoclab.rl",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'adhoclab' has no attribute {name!r}")
    return resolve_name(f"{_MODULES[name]}:{name}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
