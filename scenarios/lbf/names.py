"""The benchmark's tasks, and the teammates that a learner may and may not model."""

from adhoclab.scenarios.registry import LBF_HELD_OUT, LBF_MODELLED

TASKS = tuple(  # those of Papoudakis and others' benchmark
    f"Foraging-{task}-v3"
    for task in (
        *("8x8-2p-2f-coop", "2s-8x8-2p-2f-coop", "10x10-3p-3f", "2s-10x10-3p-3f"),
        *("15x15-3p-5f", "15x15-4p-3f", "15x15-4p-5f"),
    )
)
MODELLED, HELD_OUT = LBF_MODELLED, LBF_HELD_OUT
