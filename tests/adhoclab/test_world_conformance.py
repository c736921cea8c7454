"""`adhoclab conform` for a world: ours all pass, and each flaw gets its own advice."""

import itertools
import random
from collections import namedtuple
from functools import cached_property
from pathlib import Path
from typing import ClassVar, NamedTuple

import numpy as np
import pytest
from typer.testing import CliRunner

import adhoclab
from adhoclab.cli.app import app
from adhoclab.scenarios.registry import WORLDS
from tests.small_worlds import LEFT, Cliff, Clock, Dark, Left, Room, Seen, Tiger

ROOT = Path(__file__).parents[2]
EXAMPLES = sorted(it for it in ROOT.glob("examples/*.toml") if 'world = "exam' in it.read_text())
TICKS, SECRET = itertools.count(), {}


@pytest.fixture(autouse=True)
def beside_the_examples(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)


@pytest.mark.parametrize("world", [*WORLDS.entries, *EXAMPLES, Tiger, Dark], ids=str)
def test_every_bundled_world_and_example_conforms(world):
    holds = adhoclab.conform(world, episodes=1, steps=8)
    assert {"A recording replays.", "Observations lie in their spaces."} <= set(holds)


def test_so_does_a_world_with_all_that_the_contract_allows():
    settings = {"adversary": {"count": 1, "policy": "mimic"}, "learner.count": 2}
    settings["teammates"] = {"switching": 0.2, "turnover": 0.2, "betrayal": 0.1, "noise": 0.1}
    assert "The rules are pure." in adhoclab.conform(Cliff, None, settings, episodes=1, steps=4)


class Tabled(Room):
    parameters = {"pace": (0, 1)}  # so that each set of rules has a fresh copy of the world

    @cached_property
    def prizes(self):
        return [1.0, 2.0, 3.0]

    def step(self, state, actions, task, rng):
        return state, self.prizes[actions[0]]


def test_a_table_that_is_worked_out_once_is_no_impurity():
    assert "The rules are pure." in adhoclab.conform(Tabled, episodes=1, steps=2)


class Trail(NamedTuple):
    steps: tuple


class Growing(Room):
    def start(self, rng):
        return Trail(())

    def step(self, state, actions, task, rng):
        return Trail((*state.steps, 1)), 0.0


class Listed(Growing):
    def start(self, rng):
        return Trail([])


class Blinking(Room):
    def observe(self, state, seat):
        return Seen((0,)) if state.time else state


class Assigning(Room):
    def step(self, state, actions, task, rng):
        self.last = actions
        return state, 0.0


class Hoarding(Room):
    log: ClassVar = []

    def step(self, state, actions, task, rng):
        self.log.append(actions)
        return state, 0.0


class Counting(Room):
    def step(self, state, actions, task, rng):
        return Clock(next(TICKS)), 0.0


class Unseeded(Room):
    def step(self, state, actions, task, rng):
        return state, float(random.random() > 2)


class Flickering(Room):
    def observe(self, state, seat):
        return Clock(np.random.randint(9))


class Telling(Cliff):
    def observe(self, state, seat):
        return Seen((self.parameters[1].pace,))


class Cornered(Room):
    def legal_actions(self, state, seat):
        return [] if state.time == 2 else [0, 1, 2]


class Misguided(Cliff):
    def guided_action(self, state, seat, task):
        return LEFT


class Reckless(Cliff):
    teammate_types = {**Cliff.teammate_types, "left": Left}


class Moody(adhoclab.Policy):
    def act(self, view):
        return random.randrange(3)


class Unrepeatable(Room):
    teammate_types = {"moody": Moody}


class Nameless(Room):
    KIND: ClassVar = namedtuple("Elsewhere", "time")

    def start(self, rng):
        return self.KIND(0)

    def step(self, state, actions, task, rng):
        return state, 0.0


class Boundless(Room):
    def step(self, state, actions, task, rng):
        return Clock(float("inf")), 0.0


class Peeker(adhoclab.Policy):
    """Reads what the rules let slip, as it is built and as it acts."""

    def start(self, view):
        self.first = SECRET.get("tiger")

    def act(self, view):
        return 2

    def mind(self):
        return {"hunch": self.first}


class Leaky(Tiger):
    def start(self, rng):
        state = super().start(rng)
        SECRET["tiger"] = rng.random()
        return state


@pytest.mark.parametrize(
    ("world", "message"),
    [
        (Growing, r"the state is Trail\(steps\[0\]\) at first, and Trail\(steps\[1\]\) at step 1"),
        (Listed, "steps should be a number, or tuples"),
        (Blinking, "seat 0's view is Clock"),
        (Assigning, "it assigns self.last"),
        (Hoarding, r"step\(\) changed self.log"),
        (Counting, r"step\(\) gave two answers"),
        (Unseeded, r"step\(\) drew from Python's global generator"),
        (Flickering, r"observe\(\) drew from NumPy's global generator"),
        (Telling, r"observe\(\) depends on self.parameters"),
        (Cornered, "seat 0 has no legal action"),
        (Misguided, r"guided_action\(\) gives 0 for seat 0 at step 0"),
        (Reckless, "played 0, but the legal actions are now .* among self.briefing.legal"),
        (Unrepeatable, "two runs differ in actions"),
        (Nameless, "cannot be pickled"),
        (Boundless, "observation at step 1 is outside its space"),
    ],
)
def test_each_flaw_is_named(world, message):
    random.seed(0)
    with pytest.raises(adhoclab.ConformanceError, match=message):
        adhoclab.conform(world, steps=8)


def test_a_secret_that_slips_out_through_a_module_is_found():
    with pytest.raises(adhoclab.ConformanceError, match="hunch depends on more than it has seen"):
        adhoclab.conform(Leaky, None, {"learner.policy": Peeker}, steps=3)


@pytest.mark.parametrize("world", [Tiger, "pursuit"])
def test_a_learner_that_is_told_the_truth_would_be_found(monkeypatch, world):
    monkeypatch.setattr("adhoclab.conformance.worlds.is_informed", lambda _: False)
    settings = {"learner": {"policy": "random", "estimator": "oracle"}}
    settings["teammates.types"] = ["random", "left" if world is Tiger else "greedy"]
    with pytest.raises(adhoclab.ConformanceError, match="depends on more than it has seen"):
        adhoclab.conform(world, None, settings, episodes=1, steps=2)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["tests.small_worlds:Room", "--steps=3"], 0, "The rules are pure"),
        (["examples.world:Rendezvous", str(ROOT / "examples/world.toml"), "--steps=2"], 0, "pure"),
        ([f"{__name__}:Unseeded"], 1, "from rng"),
    ],
)
def test_the_command_reports_by_its_status(arguments, status, words):
    result = CliRunner().invoke(app, ["conform", *arguments])
    assert (result.exit_code, words in result.output) == (status, True)


def test_a_world_takes_no_role_and_an_unknown_name_is_refused():
    with pytest.raises(adhoclab.BadInputError, match="leave the role out"):
        adhoclab.conform(Room, role="teammate")
    with pytest.raises(adhoclab.BadInputError, match="did you mean 'pursuit'"):
        adhoclab.conform("persuit")
    with pytest.raises(adhoclab.BadInputError, match="should be module:Class"):
        adhoclab.conform("Wanderer", "pursuit")
