"""`adhoclab show`"""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from adhoclab.cli.common import ScenarioArgument, SetOption, scenario_from
from adhoclab.scenarios.files import EXPERIMENTS, SCENARIOS, bundled, locate, read_text, read_toml
from adhoclab.sim.errors import BadInputError, fold


def show(
    name: ScenarioArgument,
    assignments: SetOption = None,
    experiment: Annotated[
        bool, typer.Option("--experiment", help="The experiment, where a scenario has its name.")
    ] = False,
) -> None:
    """Print a scenario's full settings, or an experiment, as TOML to start a file from."""
    if not (experiment or _is_experiment(name)):
        from adhoclab.scenarios.showing import as_toml

        text = as_toml(scenario_from(name, assignments))
    elif assignments:
        raise BadInputError(f"{name} is an experiment, and --set is for scenarios")
    else:
        text = _experiment(name)
    sys.stdout.buffer.write(text.encode(errors="replace"))  # TOML is UTF-8, whatever the console is


def _is_experiment(name: str) -> bool:
    if fold(name) in bundled(SCENARIOS):
        return False
    if fold(name) in bundled(EXPERIMENTS):
        return True
    from adhoclab.experiments.schema import Experiment, dotted_key

    keys = set(map(dotted_key, read_toml(Path(name)))) if os.path.isfile(name) else set()
    return "world" not in keys and bool(keys & Experiment.model_fields.keys() - {"description"})


def _experiment(name: str) -> str:
    """As it was written, with its comments. One that extends another is written out in full."""
    import tomlkit

    from adhoclab.experiments.loading import load_experiment, written

    whole, path = load_experiment(name).experiment, locate(name, EXPERIMENTS, "experiment")
    if "extends" in map(fold, read_toml(path)):
        return tomlkit.dumps({key: value for key, value in written(whole).items() if value != {}})
    return read_text(path)
