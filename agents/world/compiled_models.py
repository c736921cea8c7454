"""What a `CompiledWorld` tells the planners. Its filter runs the same methods as plain Python."""

from functools import cached_property
from typing import Any

import numpy as np

from adhoclab.agents.basic import Random
from adhoclab.agents.boards import Opening
from adhoclab.agents.search import FREE
from adhoclab.agents.types.compiled import Scene
from adhoclab.agents.types.futures import PlainTeam
from adhoclab.agents.types.guesses import Guesses
from adhoclab.agents.types.linked import linked
from adhoclab.agents.world.compiled_policy import CompiledPolicy
from adhoclab.agents.world.compiled_scene import CompiledScene, Workspace
from adhoclab.agents.world.evidence import fields_in_doubt
from adhoclab.agents.world.models import WorldModels
from adhoclab.agents.world.population import Particle
from adhoclab.agents.world.program import Program
from adhoclab.sim.compiled import OpenFamily
from adhoclab.sim.rng import Purpose, Stream, generator
from adhoclab.sim.world.states import State

_programs: dict[Any, Program] = {}  # by world, settings and types: the latest
_replaced: list[Program] = []  # kept alive, since a simulator may still be linked to one


class CompiledModels(WorldModels):
    _program: Program | None = None

    @cached_property
    def is_compiled(self) -> bool:
        """A type in plain Python, or a Q-table, needs the states in Python."""
        return not (self.types_in_python() or self.needs_features)

    def types_in_python(self) -> list[str]:
        types = self.known.types
        return [
            it
            for it in super().types_in_python()
            if not issubclass(types[it].model, CompiledPolicy)
        ]

    @property
    def program(self) -> Program:
        """Asking for it also links the types."""
        if self._program is None:
            everyone = [self.known.types[name] for name in self.plain.values()]
            types = [it for it in everyone if issubclass(it.model, CompiledPolicy)]
            key = type(self.known.world), self.known.world.compiled_settings(), *dict(types)
            if key not in _programs or not _programs[key].translation.is_current():
                _replaced.extend([_programs[key]] if key in _programs else [])
                _programs[key] = Program(self.rules, dict(types), self.format.dtype)
            self._program = _programs[key]
            own = [None] * len(self.library) + [
                self._program.type_of(*it) if it.model is not Random else None for it in everyone
            ]
            self.families = (*self.library_families(), OpenFamily(linked(own), len(own)))
        return self._program

    def __getstate__(self) -> dict[str, Any]:
        state = {**super().__getstate__(), "_program": None}  # its addresses are this process's
        return state | ({"families": ()} if self._program else {})

    def simulation(
        self, view: State, samples: Guesses, stream: Stream, spare: Any
    ) -> tuple[Scene, PlainTeam | None]:
        if not self.is_compiled:
            return super().simulation(view, samples, stream, spare)
        particles, places = self.particles_of(view, samples)
        self._recall(samples, particles, places)
        packing, states = self.program.states, [particle.state for particle in particles]
        packed = packing.pack(states)
        is_linked = spare and spare.links is self.program.links  # as a pickled one is not
        scene = spare if is_linked else self.scene_of(packed, stream)
        in_doubt, tasks = packing.mask(fields_in_doubt(states)), samples["task"][:, 0].copy()
        scene.decoy[0] = FREE
        return scene._replace(presents=packed[places], tasks=tasks, in_doubt=in_doubt), None

    def scene_of(self, presents: Any, stream: Stream) -> CompiledScene:
        program, seats = self.program, self.known.seats
        return CompiledScene(
            links=program.links,
            presents=presents,
            tasks=np.zeros(1, np.int32),
            in_doubt=np.zeros_like(presents[0]),
            decoy=np.full(1, FREE, np.int32),
            state=presents[0].copy(),
            scratch_state=presents[0].copy(),
            seen=np.zeros(program.views.words, np.int64),
            actions=np.zeros(seats, np.int64),
            reward=np.zeros(1),
            over=np.zeros(1, bool),
            legal=self.every_action(),
            memory=np.zeros(seats, np.int32),
            seat=self.known.seat,
            idle_action=self.rules.idle_action,
            team=np.zeros(seats, self.format.dtype),
            stream=stream,
            scratch=np.zeros(self.known.actions),
        )

    def view_of(self, scene: Any) -> State:
        if not self.is_compiled:
            return super().view_of(scene)
        return self.rules.view(self.program.states.unpack(scene.state), self.known.seat)

    def _recall(self, samples: Guesses, particles: list[Particle], places: Any) -> None:
        """Give each guess the memory that its type would have by now."""
        if not any(each.copies for it in particles for each in it.hypotheses):
            return
        for row, numbers in enumerate(self.hypothesis_numbers(samples).tolist()):
            for seat, each, number in zip(
                self.others, particles[places[row]].hypotheses, numbers, strict=True
            ):
                if number in each.copies:
                    policy: Any = each.draw(number, self.rng)
                    samples["memory"][row, seat] = policy.memory[0]


def make_board(opening: Opening) -> tuple[CompiledScene, Workspace]:
    models, world, setup = opening.models, opening.world, opening.setup
    models.rules.set_parameters(tuple(map(setup.parameters_of, range(len(setup.seats)))))
    state = models.rules.start(generator(opening.seed, Purpose.BOARD))
    scene = models.scene_of(models.program.states.pack([state]), opening.stream)
    workspace = Workspace(world.learner.count, world.adversary.count > 0, world.sees_actions)
    return scene._replace(team=opening.team(models.format)), workspace
