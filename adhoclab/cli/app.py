"""The `adhoclab` command and its subcommands."""

import sys
from typing import Annotated

import typer

from adhoclab import __version__
from adhoclab.cli import batch, check, conform, export, listing, report, run, show, watch
from adhoclab.sim.errors import BadInputError

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command("list")(listing.list_names)
app.command()(show.show)
app.command()(run.run)
app.command()(watch.watch)
app.command()(export.export)
app.command()(check.check)
app.command()(batch.batch)
app.command()(batch.reproduce)
app.command()(report.report)
app.command()(conform.conform)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"adhoclab {__version__}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A lab for ad hoc teamwork: join strangers, work them out, and help."""


def main() -> None:
    try:
        app(prog_name="adhoclab")
    except BadInputError as error:
        print(f"adhoclab: {error}", file=sys.stderr)
        sys.exit(2)
