"""Fills the seats of an episode of any world."""

from copy import deepcopy
from typing import Any

import numpy as np

from adhoclab.agents.basic import Noisy, Random
from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.estimators.checked import Checked
from adhoclab.agents.learner import Learner
from adhoclab.agents.limits import check_options
from adhoclab.agents.types.models import Knowledge, Models, Type
from adhoclab.scenarios.catalogue import import_member, resolved
from adhoclab.scenarios.schema import Scenario
from adhoclab.sim.episode import Episode
from adhoclab.sim.errors import BadInputError, unknown
from adhoclab.sim.frame import Role, Setup
from adhoclab.sim.policy import Briefing, Effort, Nobody, Policy, Truth
from adhoclab.sim.rng import Purpose, generator


def build(scenario: Scenario, setup: Setup, seed: int) -> Episode[Any]:
    policies: list[Policy[Any]] = []
    builder = _Builder(scenario, Truth(setup, policies), seed)
    policies += scenario.dressed(setup, [builder.policy(seat) for seat in range(len(setup.seats))])
    model: Episode[Any] = scenario.model(setup, policies, seed, builder.truth._history)
    model.turnover = scenario.turnover(builder.truth, seed)
    model.add_metrics(
        {name: import_member(it, "function") for name, it in scenario.metrics.items()}
    )
    return model


def seated(scenario: Scenario, truth: Truth, seat: int, seed: int) -> Policy[Any]:
    """One seat's policy, for a caller that plays the episode."""
    return _Builder(scenario, truth, seed).policy(seat)


def models_of(scenario: Scenario, setup: Setup, names: dict[str, Role]) -> Models:
    """Models of the policies of these names, for a caller that plays them itself."""
    builder, types = _Builder(scenario, Truth(setup), 0), {}
    for name, role in names.items():
        types[name] = builder._load(name, role, scenario.table_of(role))
    return builder._models(0, types, generator(0, Purpose.POLICY))


class _Builder:
    def __init__(self, scenario: Scenario, truth: Truth, seed: int) -> None:
        self.scenario, self.truth, self.setup, self.seed = scenario, truth, truth.setup, seed
        self.teammates = self.setup.seats_of(Role.TEAMMATE)

    def policy(self, seat: int) -> Policy[Any]:
        me, scenario = self.setup.seats[seat], self.scenario
        rng = generator(self.seed, Purpose.POLICY, seat)
        if me.is_nature or me.role == Role.ABSENT:
            kind = Random if me.is_nature else Nobody
            return kind(Briefing(*self._basics(seat), None, rng))
        table = scenario.table_of(me.role)
        chosen = self._load(me.policy, me.role, table)
        told = {"world": scenario.without_secrets, "parameters": self.setup.parameters_of(seat)}
        briefing = Briefing(*self._basics(seat), chosen.options, rng, **told)
        if not isinstance(chosen.model, type):
            models = self._models(seat, {me.policy: chosen}, rng)
            policy = models.live(chosen.model, briefing, self.truth)
        elif me.role == Role.TEAMMATE:
            policy = self._made(chosen.model, briefing)
        if me.role == Role.TEAMMATE:
            return Noisy(policy, table.noise) if table.noise else policy
        if chosen.model is Random and me.role == Role.ADVERSARY:  # which needs no models
            return Random(briefing)
        if not (isinstance(chosen.model, type) or (me.role == Role.LEARNER and table.estimator)):
            return policy
        briefing = self._brief(briefing, chosen.model)
        if isinstance(chosen.model, type):
            policy = self._made(chosen.model, briefing)
        return Learner(policy, briefing)

    def _brief(self, briefing: Briefing[Any], model: Any) -> ModelBriefing:
        """Add models of the types that it believes possible and, for a learner, its estimator."""
        seat, table = briefing.seat, briefing.options
        catalogue = self.scenario.catalogue("estimator")
        is_learner = self.setup.seats[seat].role == Role.LEARNER
        name = is_learner and (table.estimator or getattr(model, "default_estimator", None))
        kind = catalogue.load(name) if name else None
        public = self.scenario.teammates.model_copy(update={"lineup": None})
        types = {it: self._load(it, Role.TEAMMATE, public) for it in table.types}
        if any(getattr(each, "informed", False) for each in (kind, model)):
            for it in (self.setup.seats[teammate].policy for teammate in self.teammates):
                true = self._load(it, Role.TEAMMATE, public)
                if is_learner or not isinstance(true.model, type):  # Python would slow an adversary
                    types.setdefault(it, true)
        models, estimator = self._models(seat, types, briefing.rng, briefing), None
        if kind:
            rng = generator(self.seed, Purpose.ESTIMATOR, seat)
            own: dict[str, Any] = {"rng": rng, "effort": Effort(), "models": models}
            estimator = self._made(kind, ModelBriefing(**vars(briefing) | own))
            estimator = estimator if name in catalogue.entries else Checked(estimator)
        return ModelBriefing(**vars(briefing), models=models, estimator=estimator)

    def _models(
        self, seat: int, types: dict[str, Type], rng: np.random.Generator, briefing: Any = None
    ) -> Models:
        scenario, setup, me = self.scenario, self.setup, self.setup.seats[seat]
        strangers = [number for number, it in enumerate(setup.seats) if it.role != Role.LEARNER]
        asks = any(getattr(each.model, "informed", False) for each in types.values())
        known = Knowledge(
            seat=seat,
            seats=len(setup.seats),
            actions=setup.action_count(strangers[0] if strangers else seat),
            own_actions=setup.action_count(seat),
            types=types,
            noise=scenario.teammates.noise,
            tasks=scenario.task_prior(setup),
            parameter_range=scenario.believed_range(me.role),
            setup=scenario.blanked(setup) if asks else None,
            rules=scenario.rules(setup),
            parameters=me.parameters,
            switching=scenario.learner.switching,
            betrayal=scenario.learner.betrayal,
            turnover=scenario.teammates.turnover,
            learners=len(setup.seats) - len(strangers),
            adversaries=max(scenario.adversary.count - (me.role == Role.ADVERSARY), 0),
            world=scenario.without_secrets,
            believed=briefing.options.types if briefing else (),
            legal=briefing.legal if briefing else (),
        )
        models: Models = resolved(scenario.models)(known, rng)
        return models

    def _load(self, name: str, role: Role, table: Any) -> Type:
        """What a name stands for, with a table of options that is its own to spoil."""
        named = self.scenario.types.get(name)
        if named:
            model = self.scenario.catalogue("teammate type").load(getattr(named, "class"))
        else:
            kind = "teammate type" if role == Role.TEAMMATE else role
            model = self.scenario.catalogue(kind).load(name)
        if isinstance(model, tuple) and not named:
            return Type(model, table)
        options = deepcopy({**table.options, **named.options} if named else table.options)
        if hasattr(model, "_fields"):
            for key in (named.options.keys() if named else set()) - set(model._fields):
                raise BadInputError(f"types.{name}: {unknown('option', key, model._fields)}")
            model = _compiled(name, model, options)
        return Type(model, table.model_copy(update={"options": options}))

    def _made(self, kind: Any, briefing: Briefing[Any]) -> Any:
        """Only an informed class is handed the truth."""
        return kind(briefing, self.truth) if kind.informed else kind(briefing)

    def _basics(self, seat: int) -> tuple[int, int, int]:
        return seat, len(self.setup.seats), self.setup.action_count(seat)


def _compiled(name: str, model: Any, options: dict[str, Any]) -> Any:
    """A compiled type with its options, as the numbers and arrays that compiled code can read."""
    kind: Any = model if isinstance(model, type) else type(model)
    values = {**(kind._field_defaults if model is kind else model._asdict()), **options}
    fields = []
    for key in kind._fields:
        value = np.array(values.get(key), float if kind.__annotations__.get(key) is float else None)
        if key not in values or value.dtype.kind not in "biuf":
            raise BadInputError(f"{name}: give the option {key} as a number, or a list of them")
        fields.append(value if value.ndim else value.item())
    compiled = kind(*fields)
    if kind.__module__.startswith("adhoclab.") and options:
        check_options(name, compiled, options)
    return compiled
