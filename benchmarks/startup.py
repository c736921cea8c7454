"""How long the command takes to answer, and to reach its first step."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator


def seconds(*arguments: str, cache: str | None = None, repeats: int = 3) -> float:
    environment = {**os.environ, "NUMBA_CACHE_DIR": cache} if cache else None
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        command = [sys.executable, "-m", "adhoclab", *arguments]
        subprocess.run(command, env=environment, check=True, capture_output=True)
        times.append(time.perf_counter() - started)
    return min(times)


def rows() -> Iterator[tuple[str, str, str, str]]:
    for command in ("--help", "list"):
        yield f"`adhoclab {command}`", f"{seconds(command):.2f} s", "", ""
    for scenario in ("foraging", "foraging-best", "pursuit", "ecommerce"):
        with tempfile.TemporaryDirectory() as cache:
            one_step = ("run", scenario, "--set", "max_steps=1")
            first = seconds(*one_step, cache=cache, repeats=1)
            warm = seconds(*one_step, cache=cache)
        path = f"To the first step of `{scenario}`, warm / first ever"
        yield path, f"{warm:.1f} / {first:.0f} s", "", ""


if __name__ == "__main__":
    for row in rows():
        print(*row, sep=" | ")
