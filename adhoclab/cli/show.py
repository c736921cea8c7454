"""`adhoclab show`"""

import sys

from adhoclab.cli.common import ScenarioArgument, SetOption, scenario_from


def show(scenario: ScenarioArgument, assignments: SetOption = None) -> None:
    """Print a scenario's full settings as commented TOML, to start a file from."""
    from adhoclab.scenarios.showing import as_toml

    # TOML is UTF-8, whatever the console's encoding.
    sys.stdout.buffer.write(as_toml(scenario_from(scenario, assignments)).encode(errors="replace"))
