"""Who is in a Mesa model: a player and a policy for each seat, and any agents of the user's."""

from collections.abc import Sequence
from typing import Any, ClassVar, Generic

from adhoclab.sim.frame import Role, Seat, Setup
from adhoclab.sim.mesa_compat import mesa, release
from adhoclab.sim.player import Player, WorldAgent
from adhoclab.sim.policy import NO_ACTION, Nobody, Policy, View


class Roster(mesa.Model, Generic[View]):
    """The seats are fixed. In an open team, those who fill them may come and go."""

    player_class: ClassVar[type[Player]] = Player
    idle_action: ClassVar[int] = NO_ACTION  # what the rules play for an empty seat
    # With Mesa's own, these would pass the 30 attributes up to which CPython looks them up quickly.
    __slots__ = (
        *("_built", "_efforts", "_newcomers", "_player_set", "_policies"),
        *("_present", "_registered", "_visitors", "players"),
    )

    def __init__(self, setup: Setup, policies: Sequence[Policy[View]], seed: int) -> None:
        super().__init__(rng=seed)
        self.setup = setup
        self._built = False
        self._registered = self._present = 0  # counts of Mesa agents
        self._visitors: list[mesa.Agent] = []  # users' own
        self._policies = policies if isinstance(policies, list) else list(policies)
        self._newcomers: dict[int, Policy[View]] = {}  # by seat: those that have yet to start
        self._efforts = [
            (seat.role, policy.briefing.effort)
            for seat, policy in zip(setup.seats, policies, strict=True)
        ]
        self.players = tuple(self.player_class(self, seat) for seat in range(len(policies)))
        self.learners = tuple(player for player in self.players if player.role == Role.LEARNER)
        self._player_set = mesa.agent.AgentSet(self.players, self.random)
        for seat in setup.seats_of(Role.ABSENT):
            self._unregister(self.players[seat])
        self.populate()
        self._built = True

    def populate(self) -> None:
        """Make the world's Mesa agents, other than the players."""

    def admit(self, seat: int, who: Seat) -> None:
        """Put a change of who fills a seat into the rules' state, if they keep any of it."""
        is_stranger = self.setup.seats[seat].role in (Role.TEAMMATE, Role.ADVERSARY, Role.ABSENT)
        is_playable = who.role != Role.ABSENT or self.idle_action != NO_ACTION
        if not (self.setup.is_open and is_stranger and is_playable):
            raise RuntimeError("a player cannot be removed: set its policy, or change the scenario")

    def policy_of(self, seat: int) -> Policy[View]:
        return self._policies[seat]

    def reseat(self, seat: int, who: Seat, policy: Policy[View] | None = None) -> None:
        """An agent arrives, changes or, if `who` is absent, leaves. It starts at the next view."""
        self.admit(seat, who)
        was_empty = self.setup.seats[seat].role == Role.ABSENT
        self.setup = self.setup.reseated(seat, who)
        self._policies[seat] = Nobody(self._policies[seat].briefing)
        if policy:
            self._newcomers[seat] = policy
            self._efforts.append((who.role, policy.briefing.effort))
        if who.role == Role.ABSENT:
            self._unregister(self.players[seat])
        elif was_empty:
            self._built = False
            player = self.player_class(self, seat)
            self._built = True
            self.players = (*self.players[:seat], player, *self.players[seat + 1 :])
            self._player_set.add(player)

    def dismiss(self, seat: int) -> None:
        """What removing a player does."""
        self.reseat(seat, self.setup.seats[seat].vacated())

    def register_agent(self, agent: mesa.Agent) -> None:
        release(self)
        if self._built and isinstance(agent, WorldAgent):
            kind = type(agent).__name__
            raise RuntimeError(f"a {kind} cannot be added: their number is up to the scenario")
        super().register_agent(agent)
        agent.unique_id = self._registered = self._registered + 1
        self._present += 1
        if self._built:
            self._visitors.append(agent)

    def deregister_agent(self, agent: mesa.Agent) -> None:
        if not isinstance(agent, Player):
            self._unregister(agent)
        elif agent in self._player_set:
            self.dismiss(agent.seat)

    def _unregister(self, agent: Any) -> None:
        super().deregister_agent(agent)
        self._present -= 1
        if isinstance(agent, Player):
            self._player_set.remove(agent)
        elif agent in self._visitors:
            self._visitors.remove(agent)
