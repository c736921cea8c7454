"""The names that a pursuit scenario may use."""

from adhoclab.scenarios.catalogue import Catalogue

CATALOGUES: tuple[Catalogue, ...] = ()
