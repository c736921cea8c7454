"""The world `lbf`, and how its episodes are drawn."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from adhoclab.scenarios.catalogue import Catalogue
from adhoclab.scenarios.lbf import names
from adhoclab.scenarios.lbf.schema import DIGITS, MAX_FOODS, LbfScenario
from adhoclab.scenarios.loading import Overrides, Source, load_scenario
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.frame import Role
from adhoclab.sim.lbf.setup import Item, LbfSeat, LbfSetup, room_for_foods

if TYPE_CHECKING:
    from adhoclab.sim.episode import Episode
    from adhoclab.sim.lbf.rules import State

_ABOUT = "Level-based foraging by the rules of lbforaging"
_ID = re.compile(
    r"foraging(?:-(#)s)?-(#)x(#)-(#)p-(#)f(-coop)?-v3".replace("#", "[0-9]{1,9}"), re.I
)


class Lbf(LbfScenario):
    setup_class = "adhoclab.sim.lbf.setup:LbfSetup"
    model_class = "adhoclab.sim.lbf.model:LbfModel"
    models = "adhoclab.agents.lbf.models:LbfModels"
    observer = "adhoclab.sim.lbf.observation:LbfObserver"
    boards = "adhoclab.agents.lbf.scene:make_board"
    agent_class = "adhoclab.lbf:LbfAgent"

    @classmethod
    def catalogues(cls) -> tuple[Catalogue, ...]:
        return names.LEARNERS, names.ESTIMATORS, names.TYPES

    @classmethod
    def named(cls, name: str) -> dict[str, Any] | None:
        """An id of lbforaging's, such as Foraging-2s-8x8-2p-2f-coop-v3."""
        if not (match := _ID.fullmatch(name.strip())):
            return None
        sight, height, width, players, foods = (it and int(it) for it in match.groups()[:5])
        table = {"size": [width, height], "players": players, "foods": foods, "sight": sight}
        return {"world": "lbf", "description": _ABOUT, "coop": bool(match[6]), **table}

    def build(self, seed: int) -> "Episode[Any]":
        from adhoclab.scenarios.builder import build

        return build(self, self.draw_setup(seed), seed)

    def obstacles_to_boards(self, has_types: bool) -> Iterator[str]:
        yield from super().obstacles_to_boards(has_types)
        if has_types and self.reach < max(self.size) - 1:
            yield "sight is limited, so undriven players need their memories"

    def blanked(self, setup: LbfSetup) -> LbfSetup:
        """Types are not told where things begin, since that may be out of sight."""
        seats = (replace(it, policy="", position=(0, 0), level=1) for it in setup.seats)
        blank = (replace(it, quantiles=(0.5,) * len(it.quantiles)) for it in seats)
        return replace(setup, seats=tuple(blank), items=())

    def draw_setup(self, seed: int) -> LbfSetup:
        from adhoclab.agents.lbf.habits import PRIORS
        from adhoclab.sim.rng import Purpose, generator

        rng = generator(seed, Purpose.ROSTER)
        quantiles = rng.random((self.players, len(PRIORS))).tolist()
        drawn, learner = iter(self.teammates.draw(rng)), self.learner
        roles = [Role.TEAMMATE] * self.teammates.count + [Role.LEARNER] * learner.count
        roles = [Role(agent.role) for agent in self.placed.values()] or roles
        policies = [next(drawn) if role == Role.TEAMMATE else learner.policy for role in roles]
        for seat, agent in enumerate(self.placed.values()):
            policies[seat] = agent.type or policies[seat]
        board = self._board(seed)
        seats = tuple(
            LbfSeat(role, policy, seat.position, seat.level, tuple(hidden))
            for role, policy, seat, hidden in zip(
                roles, policies, board.seats, quantiles, strict=True
            )
        )
        return replace(board, seats=seats, believed_types=learner.types)

    def _board(self, seed: int) -> LbfSetup:
        from adhoclab.sim.lbf.generator import lay
        from adhoclab.sim.lbf.rules import blank_state
        from adhoclab.sim.rng import Purpose, generator, stream_from

        state = blank_state(self.size, self.players, self.foods)
        if drawing := self.drawing:
            state.players[:] = [
                (*drawing.named[name][::-1], it.level) for name, it in self.placed.items()
            ]
            state.foods[:] = [(y, x, int(it)) for (x, y), it in drawing.find(DIGITS).items()]
        else:
            lay(state, self.coop, stream_from(generator(seed, Purpose.BOARD)))
        return setup_of(self, state)


def setup_of(scenario: Lbf, state: "State") -> LbfSetup:
    """A position as a set-up, whose players are nameless teammates."""
    seats = (
        LbfSeat(Role.TEAMMATE, "", (x, y), level, ()) for y, x, level in state.players.tolist()
    )
    items = (Item((x, y), level) for y, x, level in state.foods.tolist())
    return LbfSetup(scenario.max_steps, tuple(seats), scenario.size, tuple(items), scenario.reach)


def load_lbf(source: Source, overrides: Overrides | None = None) -> Lbf:
    if not isinstance(scenario := load_scenario(source, overrides), Lbf):
        raise BadInputError(
            f"the world should be lbf, as in {names.TASKS[0]}, not {scenario.world}"
        )
    return scenario


def load_task(source: Source, overrides: Overrides | None = None) -> tuple[Lbf, int]:
    """A scenario, and how many foods its observations list.

    An id may ask for more than fit. lbforaging then lays fewer, and pads the observation.
    """
    table = Lbf.named(source) if isinstance(source, str) else None
    if table and not {"size", "foods"}.intersection(overrides or {}):
        room = room_for_foods(table["size"])
        if 0 < room < table["foods"] <= MAX_FOODS:
            return load_lbf({**table, "foods": room}, overrides), table["foods"]
    scenario = load_lbf(source, overrides)
    return scenario, scenario.foods
