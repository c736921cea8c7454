"""The names that a matrix scenario may use."""

from adhoclab.scenarios.catalogue import Catalogue

CATALOGUES: tuple[Catalogue, ...] = ()
