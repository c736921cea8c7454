"""The Mesa agents that the rules know."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from adhoclab.sim.frame import Role
from adhoclab.sim.mesa_compat import mesa
from adhoclab.sim.policy import Policy

if TYPE_CHECKING:
    from adhoclab.sim.episode import Episode


def fixed(read: Callable[[Any], Any]) -> Any:
    """A property that the rules cannot change, and that says so to one who sets it."""

    def refuse(owner: Any, value: Any) -> None:
        raise AttributeError(f"{read.__name__} cannot be set: it is up to the scenario and rules")

    return property(read, refuse)


class WorldAgent(mesa.Agent):
    """Has a row in the rules' arrays, so none can be added once the episode is built."""

    model: "Episode[Any]"


class Player(WorldAgent):
    """A seat in the game, and the policy that fills it."""

    def __init__(self, model: "Episode[Any]", seat: int) -> None:
        super().__init__(model)
        self._seat = seat

    def step(self) -> None:
        """Decide on the next action. The model plays everyone's at once."""
        self.model.decide(self._seat)

    @property
    def policy(self) -> Policy[Any]:
        return self.model.policy_of(self._seat)

    @policy.setter
    def policy(self, policy: Policy[Any]) -> None:
        if not isinstance(policy, Policy) or policy.seat != self._seat:
            raise TypeError(
                f"seat {self._seat} needs a Policy built for it, such as "
                f"Mine(player.policy.briefing), not {policy!r}"
            )
        if self not in self.model.agents:
            raise ValueError(f"agent {self.unique_id} has left, and cannot come back")
        if policy is not self.policy:
            with self.model.editing():
                self.model.hand_over(self._seat, policy)

    @fixed
    def seat(self) -> int:
        return self._seat

    @fixed
    def role(self) -> Role:
        return self.model.setup.seats[self._seat].role

    @fixed
    def action(self) -> int | None:
        """The last that it played. `model.choose` sets the next."""
        return self.model.actions.item(self._seat) if self.model.elapsed else None

    @fixed
    def type(self) -> str:
        """A teammate's type, or another player's policy, by name."""
        return self.model.setup.seats[self._seat].policy
