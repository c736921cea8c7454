"""What a `World` tells the estimators and planners that know no world."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from adhoclab.agents.basic import Random
from adhoclab.agents.resampling import systematic
from adhoclab.agents.search import FREE
from adhoclab.agents.types.compiled import UNIFORM, Scene
from adhoclab.agents.types.futures import PlainTeam
from adhoclab.agents.types.guesses import Guess, Guesses, GuessFormat
from adhoclab.agents.types.models import Knowledge, Models
from adhoclab.agents.world.evidence import completed, shown_fields
from adhoclab.agents.world.filter import Filter
from adhoclab.agents.world.playout import CALLS, Guide, Idle, PlainScene, Playout
from adhoclab.agents.world.population import Particle, Population
from adhoclab.agents.world.strangers import Strangers
from adhoclab.sim.arrays import Bools, Floats
from adhoclab.sim.frame import Setup
from adhoclab.sim.policy import NO_ACTION, Briefing, Policy, Transition, Truth
from adhoclab.sim.rng import Stream
from adhoclab.sim.world.game import defines, names_targets
from adhoclab.sim.world.rules import Rules
from adhoclab.sim.world.states import State, identity

ANY, TRUE = -1, -2  # in place of the number of a guess's particle
_POINTS, _MOST_POINTS = 32, 128  # for each parameter, and in all
_NEARLY_ALL = 0.9
_MOST_FEATURES = 1 << 22
_RULED_OUT = 1e-6  # the weight below which a state no longer limits its actions


class WorldFormat(GuessFormat):
    """A guess also says which particle holds its state."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(*rules.ranges, particle=_any_particle)
        self.middling = np.array([rules.middling[0]], float)

    def stand_in(self, kind: int, *, honest: bool = True) -> Guesses:
        return self.make(kind, self.middling, honest=honest)

    def true(self, setup: Setup, seat: int, kind: int = 0) -> Guesses:
        guess = super().true(setup, seat, kind)
        guess["particle"] = TRUE
        return guess

    def overwrite(self, samples: Guesses, seat: int, guess: Guesses) -> None:
        particles = samples["particle"][:, seat].copy()
        super().overwrite(samples, seat, guess)
        samples["particle"][:, seat] = particles


def _any_particle(_: Guesses) -> int:
    return ANY


class WorldModels(Models):
    library = (Guide(), Idle(), UNIFORM)
    guide, idler, _ = library

    def __init__(self, known: Knowledge, rng: np.random.Generator) -> None:
        super().__init__(known, rng)
        self.rules: Rules = known.rules
        self.rng = rng.spawn(1)[0]
        self.format, self.outsider = WorldFormat(self.rules), self.guided
        self.others = [seat for seat in self.others if seat >= known.learners]
        self.has_guide = defines(self.rules.world, "guided_action")
        self.has_targets = names_targets(type(self.rules.world))
        self.sees_actions = self.rules.world.sees_actions
        self.sees_reward = self.rules.world.sees_reward
        self.playout_rngs = rng.spawn(2)  # the rules', and the types'
        self.sees_vacancies = self.rules.world.sees_actions and self.rules.idle_action != NO_ACTION
        games = known.world.learner.training_episodes + 1
        self.feature_count = min(games * (known.world.max_steps + 1), _MOST_FEATURES)
        count = min(_POINTS * len(self.rules.ranges), _MOST_POINTS) or 1
        believed = [self.kinds[name] for name in known.believed] or [self.random]
        guesses = self.spread(believed, count).reshape(len(believed), len(known.tasks), -1)[:, 0]
        self.strangers = Strangers(self.rules, self.others, guesses, self._made, self.ask, self.rng)
        classes = (each.model for each in known.types.values())
        self.strangers.read_the_opening = any(it.start is not Policy.start for it in classes)
        self.legal: Sequence[int] | None = known.legal  # its own choices now, if it is told them
        self._filter: Filter | None = None
        self._unfiltered: list[tuple[Transition[State], Sequence[int] | None]] = []
        self._lived: list[Any] = []  # the steps that the onlooker has yet to filter
        self._onlooker: WorldModels | None = None
        self._rows: dict[Any, int] = {}
        self._told: tuple[int, Particle] | None = None  # the truth, as of some step

    @property
    def filter(self) -> Filter:
        """It is brought up to date only when asked for, since many learners never do."""
        if not self._filter:
            self._filter = Filter(self.strangers, self.known, self.opening, self.rng)
        while self._unfiltered:
            self._filter.update(*self._unfiltered.pop(0))
        return self._filter

    def belief_now(self) -> Population:
        return self.filter.on_its_turn(self.legal)

    def surely_legal(self, view: State) -> Sequence[int]:
        """The actions that every believed state allows, or else those that the likeliest does."""
        if not self.rules.has_views:
            return self.rules.legal(view, self.known.seat)
        belief = self.belief_now()
        states = self._agreeing(belief.particles, view)
        each = [self.rules.legal(state, self.known.seat) for state in states]
        likeliest = each[belief.weights.argmax()]
        possible = compress(each, belief.weights > _RULED_OUT)
        return sorted(set(likeliest).intersection(*possible)) or likeliest

    def believed_states(self) -> tuple[list[State], Floats]:
        """With their weights, for the picture. Filtering draws random numbers, so if the learner
        has not done it, an onlooker does, and the episode stays the same."""
        models = self
        if self._unfiltered or not self._filter:
            if not self._onlooker:
                self._onlooker = type(self)(self.known, np.random.default_rng(0))
                self._onlooker.start(self.opening)
            models = self._onlooker
            models._unfiltered, self._lived = self._lived, []
        belief = models.filter.belief
        return [it.state for it in belief.particles], belief.posterior(models.filter.adversaries)[0]

    def follow(self, transition: Transition[State]) -> None:
        self._unfiltered.append((transition, self.legal and tuple(self.legal)))
        self._lived.append(self._unfiltered[-1])
        self.note_vacancies(transition)

    def probabilities(
        self, view: State, seat: int, guesses: Guesses, slips: Floats | None = None
    ) -> Floats:
        """Averaged over the hidden states that are believed possible under each guess's task."""
        self.check(guesses, view, 1)
        count = self.known.actions
        table = np.full((len(guesses), count), 1 / count)
        if seat not in self.others:
            return table
        belief = self.filter.last if view is self._last_view else self.filter.belief
        states, agent = self._agreeing(belief.particles, view), self.others.index(seat)
        means = np.zeros((len(self.known.tasks), self.strangers.guesses.size + 1, count))
        for particle, state, weight in zip(belief.particles, states, belief.weights, strict=True):
            intended = self.strangers.table(particle.hypotheses[agent], seat, state)
            legal = np.isin(np.arange(count), self.strangers.legal[seat])
            random, noise = legal / legal.sum(), self.known.noise
            means[particle.task] += weight * np.vstack(
                [intended + noise * (random - intended), random]
            )
        rows = means[guesses["task"], self.strangers.nearest(guesses)]
        totals = rows.sum(axis=1, keepdims=True)
        return np.divide(rows, totals, out=table, where=totals > 0)  # type: ignore[no-any-return]

    def simulation(
        self, view: State, samples: Guesses, stream: Stream, spare: Any
    ) -> tuple[Scene, PlainTeam | None]:
        scene = PlainScene(
            calls=np.zeros(len(CALLS), np.int64),
            over=np.zeros(1, bool),
            macro_action=np.full(1, FREE, np.int32),
            decoy=np.full(1, FREE, np.int32),
            legal=self.every_action(),
            idle_action=self.rules.idle_action,
            team=np.zeros(self.known.seats, self.format.dtype),
            stream=stream,
            scratch=np.zeros(self.known.actions),
        )
        particles, places = self.particles_of(view, samples)
        return scene, Playout(self, samples, [particles[place] for place in places.tolist()])

    def every_action(self) -> Bools:
        """[seat, action]: whether the seat has it."""
        counts = np.array([len(actions) for actions in self.rules.every_action])
        return np.arange(counts.max()) < counts[:, None]

    def particles_of(self, view: State, samples: Guesses) -> tuple[list[Particle], Any]:
        """Some particles, and each sample's place among them.

        A sample has the one that it names, or else one that is drawn, given its task.
        """
        if self.is_told(samples):
            true = self._true_particle_now()
            return [true._replace(state=self._agreeing([true], view)[0])], np.zeros(
                len(samples), int
            )
        belief = self.belief_now()
        chosen, tasks = samples["particle"].max(axis=1).astype(int), samples["task"][:, 0]
        for task in set(tasks[chosen == ANY].tolist()):
            rows = np.flatnonzero((chosen == ANY) & (tasks == task))
            suits = np.array([particle.task == task for particle in belief.particles])
            weights = belief.weights * (suits if suits.any() else 1)
            chosen[rows] = self.rng.permutation(systematic(weights, len(rows), self.rng))
        is_chosen = np.bincount(chosen) > 0
        particles = list(compress(belief.particles, is_chosen.tolist()))
        states = self._agreeing(particles, view)
        particles = [it._replace(state=state) for it, state in zip(particles, states, strict=True)]
        return particles, (is_chosen.cumsum() - 1)[chosen]

    def targets_in(self, state: State) -> list[Any]:
        """The learner's own, each of which is a macro-action."""
        world: Any = self.rules.world
        return list(world.targets(state, self.known.seat)) if self.has_targets else []

    def is_certain(self, samples: Guesses) -> bool:
        """The state is in sight, no type remembers, and nearly all the samples are alike."""
        if self.rules.has_views or (not self.is_told(samples) and self.rules.ranges):
            return False
        particles = (
            [self._true_particle_now()] if self.is_told(samples) else self.filter.belief.particles
        )
        if any(each.copies for particle in particles for each in particle.hypotheses):
            return False
        rows = np.column_stack([samples["task"][:, 0], samples["kind"]])
        return bool((rows == np.median(rows, axis=0)).all(axis=1).mean() >= _NEARLY_ALL)

    def is_told(self, samples: Guesses) -> bool:
        return bool((samples["particle"] == TRUE).any())

    def hypothesis_numbers(self, samples: Guesses) -> Any:
        """[sample, agent], or -1 for one that is not played by a type."""
        guesses = samples[:, self.others]
        if self.is_told(samples):
            return np.where(np.isin(guesses["kind"], list(self.plain)), 0, -1)
        return self.strangers.nearest(guesses)

    def reveal(self, truth: Truth, guesses: list[Guesses]) -> None:
        self.truth, self.true_guesses = truth, np.concatenate(guesses, dtype=self.format.dtype)

    def true_particle(self, state: State, guesses: Guesses) -> Particle:
        """The opening of an episode in which each seat's guess is right."""
        hypotheses = (self._only(seat, guesses[seat], state) for seat in self.others)
        return Particle(state, int(guesses["task"][0]), tuple(hypotheses))

    def view_of(self, scene: Any) -> State:
        return scene.view()

    def feature_row(self, view: State) -> int:
        features = self.rules.world.features(view)
        features = identity(features) if isinstance(features, tuple) else features
        return self._rows.setdefault(features, len(self._rows)) % self.feature_count

    def scale(self, view: State) -> float:
        return 1 / abs(self.rules.world.reward_scale)

    def ask(self, policy: Policy[Any], view: State) -> Floats:
        if type(policy) is Random:
            return self._certainties[policy.briefing.legal].mean(axis=0)  # type: ignore[no-any-return]
        return super().ask(policy, view)

    def supposed(self, seat: int, name: str, guess: Guess) -> Setup:
        setup = super().supposed(seat, name, guess)
        if not self.rules.ranges:
            return setup
        values = tuple(self.format.parameters_of(guess).tolist())
        return setup.reseated(seat, replace(setup.seats[seat], parameters=values))  # type: ignore[call-arg]

    def _agreeing(self, particles: list[Particle], view: State) -> list[State]:
        """Their states, with whatever a view shows as it shows it. The view may be imagined."""
        if not self.rules.has_views:
            return [view] * len(particles)
        states = [particle.state for particle in particles]
        shown = shown_fields(states, [self.rules.view(it, self.known.seat) for it in states])
        return [completed(state, view, shown) for state in states]

    def _made(self, seat: int, guess: Guess, view: State, rng: Any) -> Policy[Any]:
        known, name = self.known, self.plain[int(guess["kind"])]
        model, options = known.types[name]
        own = self.rules.parameters(self.format.parameters_of(guess).tolist())
        legal = self.strangers.legal[seat]
        briefing = Briefing(seat, known.seats, known.actions, options, rng, legal=legal)
        briefing = replace(briefing, world=known.world, parameters=own)
        truth = [Truth(self.supposed(seat, name, guess))] if model.informed else []
        policy: Policy[Any] = model(briefing, *truth)
        policy.start(view)
        return policy

    def _only(self, seat: int, guess: Guess, state: State) -> Any:
        guesses = np.array([guess] * (guess["kind"] in self.plain), self.format.dtype)
        return self.strangers.hypotheses(seat, guesses, self.rules.view(state, seat))

    def _true_particle_now(self) -> Particle:
        """Each agent's true type, having lived through the true history since it took its seat."""
        history, guesses = self.truth._history, self.true_guesses
        step, particle = self._told or (0, self.true_particle(history[0].state, guesses))
        hypotheses = list(particle.hypotheses)
        for before, now in zip(history[step:], history[step + 1 :], strict=False):
            lived = Transition(before.state, now.actions, now.state, now.reward)
            for agent, seat in enumerate(self.others):
                if now.setup.seats[seat] is not before.setup.seats[seat]:
                    hypotheses[agent] = self._only(seat, guesses[seat], now.state)
                else:
                    hypotheses[agent] = self.strangers.after(hypotheses[agent], seat, lived)
        particle = Particle(history[-1].state, particle.task, tuple(hypotheses))
        self._told = len(history) - 1, particle
        return particle
