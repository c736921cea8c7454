"""A trained policy in a seat. See docs/training.md."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from adhoclab.scenarios.catalogue import resolved
from adhoclab.sim.arrays import NOTHING, Observations, frozen_ints, ints
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.policy import Briefing, Policy, Transition, Truth, legal_or_first, valid_action
from adhoclab.sim.views import CheckedView


@dataclass(frozen=True)
class _Shared:
    """Every imagined future copies its policies, and they need not copy this."""

    value: Any

    def __deepcopy__(self, memo: Any) -> Self:
        return self


class Trained(Policy[Any]):
    """Is given the observation of the environments. A subclass defines `respond`.

    One that was trained in a teammate's seat sets `informed`, to be told what a teammate is told.
    """

    def __init__(self, briefing: Briefing[Any], truth: Truth | None = None) -> None:
        super().__init__(briefing)
        self._setup = truth and truth.setup
        path = briefing.options.options.get("checkpoint")
        self._network = None if path is None else _opened(type(self), path)

    @abstractmethod
    def respond(self, observation: Observations) -> Any:
        """An action, or the chance of each. It is called once a step."""

    @staticmethod
    def load(path: Path) -> Any:
        """What `network` holds, read once for each file. By default, the arrays of an .npz."""
        try:
            with np.load(path, allow_pickle=False) as arrays:
                return dict(arrays)
        except (BadZipFile, EOFError, TypeError, ValueError):
            raise BadInputError(f"{path} is not an .npz file of plain arrays") from None

    @property
    def network(self) -> Any:
        if self._network is None:
            raise BadInputError(f"{type(self).__name__} needs the option checkpoint, a file's path")
        return self._network.value

    @property
    def action_mask(self) -> NDArray[np.int8]:
        """What the environments give as `info["action_mask"]`."""
        return np.isin(np.arange(self.briefing.actions), self.briefing.legal).astype(np.int8)

    def start(self, view: Any) -> None:
        observer, setup = resolved(self.briefing.world.observer)(view), self._setup
        told = observer.told(setup, self.seat) if setup else observer.briefed(self.briefing)
        self._given = _Shared((observer, ints([self.seat]), np.array([told])))
        self._actions = _Shared(frozen_ints([NOTHING] * self.briefing.seats))

    def observe(self, transition: Transition[Any]) -> None:
        self._actions = _Shared(frozen_ints(transition.actions.tolist()))

    def probabilities(self, view: Any) -> Any:
        observer, seats, told = self._given.value
        view = view.checked(self.briefing.seats) if isinstance(view, CheckedView) else view
        response = self.respond(observer.observe(view, self._actions.value, seats, told)[0])
        if np.ndim(response):
            return response
        action = valid_action(response, self.briefing.actions, type(self).__name__)
        return np.arange(self.briefing.actions) == legal_or_first(action, self.briefing.legal)


def _opened(kind: type[Trained], name: Any) -> _Shared:
    if not (isinstance(name, str | Path) and (path := Path(name).expanduser().resolve()).is_file()):
        raise BadInputError(f"{kind.__name__}: there is no checkpoint file {name!r}")
    stamp = path.stat()
    return _loaded(kind, path, stamp.st_mtime_ns, stamp.st_size)


@lru_cache(maxsize=64)
def _loaded(kind: type[Trained], path: Path, *version: int) -> _Shared:
    return _Shared(kind.load(path))
