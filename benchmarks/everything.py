"""Prints the rows of docs/performance.md. Linux only, as it pins each topic to one core.

pip install -e ".[rl]" -r benchmarks/requirements.txt
python benchmarks/everything.py
"""

import os
import subprocess
import sys
from pathlib import Path

ON_ONE_CORE = [
    "foraging",
    "estimators",
    "environments",
    "vector",
    "pursuit",
    "own_types",
    "matrix",
    "startup",
    "viewer",
    "recordings",
]


def measure(topic: str) -> None:
    """In a process of its own, so that no topic inherits another's heap."""
    script = Path(__file__).with_name(f"{topic}.py")
    for row in subprocess.check_output([sys.executable, script], text=True).splitlines():
        print(f"| {row} |", flush=True)


if __name__ == "__main__":
    print("| Path | Ours | Beside | Ratio |\n|---|---|---|---|")
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    for name in ON_ONE_CORE:
        measure(name)
    os.sched_setaffinity(0, cores)
    measure("batches")
