"""Names, and the classes that they stand for. Nothing is imported until it is played."""

from collections.abc import Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, NamedTuple

from adhoclab.sim.errors import fold, unknown


class Entry(NamedTuple):
    target: str  # module:Class
    summary: str


@dataclass(frozen=True)
class Catalogue:
    """The choices for one setting of one world."""

    world: str
    kind: str
    entries: Mapping[str, Entry]

    def canonical(self, name: str) -> str:
        """The name as it is listed, or an error that suggests one."""
        if fold(name) not in self.entries:
            raise unknown(self.kind, name, self.entries)
        return fold(name)

    def load(self, name: str) -> Any:
        return resolve_name(self.entries[name].target)

    def build(self, name: str, briefing: object, truth: object) -> Any:
        """An agent or estimator. Only an informed one is handed the truth."""
        kind = self.load(name)
        return kind(briefing, truth) if kind.informed else kind(briefing)
