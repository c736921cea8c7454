"""The register of worlds."""

from typing import NamedTuple

from adhoclab.scenarios.catalogue import Catalogue
from adhoclab.scenarios.foraging import names as foraging
from adhoclab.scenarios.matrix import names as matrix
from adhoclab.scenarios.pursuit import names as pursuit


class World(NamedTuple):
    """Classes are named as module:Class, so that listing them imports nothing."""

    scenario: str
    setup: str
    model: str
    catalogues: tuple[Catalogue, ...]


WORLDS = {
    "foraging": World(
        "adhoclab.scenarios.foraging.schema:ForagingScenario",
        "adhoclab.sim.foraging.setup:ForagingSetup",
        "adhoclab.sim.foraging.model:ForagingModel",
        foraging.CATALOGUES,
    ),
    "pursuit": World(
        "adhoclab.scenarios.pursuit.schema:PursuitScenario",
        "adhoclab.sim.pursuit.setup:PursuitSetup",
        "adhoclab.sim.pursuit.model:PursuitModel",
        pursuit.CATALOGUES,
    ),
    "matrix": World(
        "adhoclab.scenarios.matrix.schema:MatrixScenario",
        "adhoclab.sim.matrix.setup:MatrixSetup",
        "adhoclab.sim.matrix.model:MatrixModel",
        matrix.CATALOGUES,
    ),
}
