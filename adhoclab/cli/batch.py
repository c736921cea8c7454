"""`adhoclab batch` and `adhoclab reproduce`"""

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from adhoclab.experiments.results import Results

Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")]
Workers = Annotated[int | None, typer.Option(min=1, help="Processes. By default, one a core.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on the Dask cluster at this address.")
]
Episodes = Annotated[
    int | None, typer.Option(min=1, help="Episodes for each combination, in place of the file's.")
]


def batch(
    experiment: Annotated[str, typer.Argument(help="A bundled name or a TOML file.")],
    out: Out,
    workers: Workers = None,
    scheduler: Scheduler = None,
    episodes: Episodes = None,
) -> None:
    """Run or resume a sweep, and write its table and report."""
    with _resumable():
        from adhoclab.experiments import api

        results = api.batch(
            experiment, out, workers=workers, scheduler=scheduler, episodes=episodes
        )
    _conclude(out, [results])


def reproduce(
    out: Out,
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Experiments. By default, all of the papers'."),
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    episodes: Episodes = None,
) -> None:
    """Run or resume the papers' experiments, and write one report."""
    with _resumable():
        from adhoclab.experiments import api

        every = api.reproduce(
            out, names or (), workers=workers, scheduler=scheduler, episodes=episodes
        )
    _conclude(out, every.values())


@contextmanager
def _resumable() -> Iterator[None]:
    from adhoclab.experiments.jobs import StoppedError

    # Dask logs a traceback of its own when its scheduler goes, beside the error that it raises.
    logging.getLogger("distributed.client").addFilter(lambda record: not record.exc_info)
    advice = "Saved episodes are kept, and the same command resumes."
    try:
        yield
    except KeyboardInterrupt:
        print(f"Interrupted. {advice}", file=sys.stderr)
        raise typer.Exit(130) from None
    except StoppedError as error:
        print(f"adhoclab: {error}\n{advice}", file=sys.stderr)
        raise typer.Exit(1) from None


def _conclude(out: Path, every: Iterable["Results"]) -> None:
    from adhoclab.experiments.store import REPORT

    print(out / REPORT)
    if failed := sum(len(results.failures) for results in every):
        print(
            f"adhoclab: failed episodes: {failed:,}. The report has the commands that repeat them, "
            "and the same batch tries them again.",
            file=sys.stderr,
        )
        raise typer.Exit(1)
