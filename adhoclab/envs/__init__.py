"""Gymnasium and PettingZoo environments. Importing this registers the Gymnasium ids."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    error.add_note("The environments are an extra: pip install 'adhoclab[rl]'")
    raise

from adhoclab.scenarios.lbf.names import TASKS

IDS = {
    "adhoclab/Foraging-v0": "foraging",
    "adhoclab/Pursuit-v0": "pursuit",
    "adhoclab/TaskPursuit-v0": "task-pursuit",
    "adhoclab/Ecommerce-v0": "ecommerce",
    "adhoclab/RandomGame-v0": "random-game",
}
ENTRY_POINT = "adhoclab.envs.single:LearnerEnv"
VECTOR_ENTRY_POINT = "adhoclab.envs.vector:LearnerBoards"

for _id, _scenario in IDS.items():
    gymnasium.register(
        _id, ENTRY_POINT, vector_entry_point=VECTOR_ENTRY_POINT, kwargs={"scenario": _scenario}
    )
for _id in TASKS:
    # Gymnasium's checker expects one reward, where lbforaging gives a list.
    gymnasium.register(
        f"adhoclab/{_id}",
        "adhoclab.envs.lbf:LbfEnv",
        kwargs={"name": _id},
        disable_env_checker=True,
    )
