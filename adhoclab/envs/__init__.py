"""Gymnasium and PettingZoo environments. Importing this registers the Gymnasium ids."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    error.add_note("The environments are an extra: pip install 'adhoclab[rl]'")
    raise

from adhoclab.envs.lbf_ids import flat_ids, grid_ids, register_ids

IDS = {
    "adhoclab/Foraging-v0": "foraging",
    "adhoclab/Pursuit-v0": "pursuit",
    "adhoclab/TaskPursuit-v0": "task-pursuit",
    "adhoclab/Ecommerce-v0": "ecommerce",
    "adhoclab/RandomGame-v0": "random-game",
}
ENTRY_POINT = "adhoclab.envs.single:LearnerEnv"

# They have no vector entry point, with which `make_vec` would refuse `wrappers` and more.
for _id, _scenario in IDS.items():
    gymnasium.register(_id, ENTRY_POINT, kwargs={"scenario": _scenario})
register_ids(flat_ids(), "adhoclab/")


def register_grid_envs() -> None:
    """As in lbforaging, the 25,920 ids with grid observations are registered only on request."""
    register_ids(grid_ids(), "adhoclab/")
