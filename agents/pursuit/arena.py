"""One board of pursuit, among many that are played at once."""

from typing import NamedTuple

import numpy as np

from adhoclab.agents.pursuit.scene import PursuitScene, make_scene, take_stock
from adhoclab.agents.types.compiled import scatter, step
from adhoclab.agents.types.guesses import Guesses
from adhoclab.sim.arrays import NOTHING, Bools, Floats, Ints, Observations, frozen
from adhoclab.sim.compiled import read_only
from adhoclab.sim.pursuit import rules
from adhoclab.sim.pursuit.observation import observe
from adhoclab.sim.pursuit.setup import PursuitSetup
from adhoclab.sim.rng import Stream, below


class PursuitArena(NamedTuple):
    scene: PursuitScene
    told: Floats  # [slot]: the task as it observes it
    is_teammate: Bools  # [slot]
    draws_task: bool

    def draw(self, seats: Ints) -> None:
        if self.draws_task:
            task = below(self.scene.stream, len(self.scene.board.posts))
            for seat in range(len(seats)):
                self.scene.team[seat].task = task
        scatter(self.scene)

    def prepare(self, seats: Ints) -> None:
        take_stock(self.scene)
        for slot in range(len(self.told)):
            self.told[slot] = self.scene.team[0].task if self.is_teammate[slot] else NOTHING

    def scene_of(self) -> PursuitScene:
        return self.scene

    def play(self, actions: Ints) -> float:
        return step(self.scene, actions)

    def is_finished(self) -> bool:
        return bool(self.scene.caught[0])

    def observe(self, seats: Ints, actions: Ints, out: Observations) -> None:
        cells = read_only(self.scene.cells)
        observe(self.scene.board.grid, cells, read_only(actions), seats, self.told, out)


def make_arena(
    setup: PursuitSetup,
    team: Guesses,
    stream: Stream,
    rules_stream: Stream,
    is_teammate: Bools,
    draws_task: bool,
) -> PursuitArena:
    board = rules.make_board(setup.size, setup.tasks)
    cells = frozen(board.grid.cells(seat.position for seat in setup.seats))
    scene = make_scene(board, cells, rules_stream)._replace(team=team, stream=stream)
    return PursuitArena(scene, np.zeros(len(cells)), frozen(is_teammate), draws_task)
