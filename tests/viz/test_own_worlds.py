"""The picture of a user's world: what `draw` draws, and what stays hidden."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, NamedTuple

import numpy as np
import pytest

import adhoclab
from adhoclab.scenarios.replay import check_recording
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.frame import PICTURE, Role
from adhoclab.sim.recording import write_recording
from adhoclab.sim.world.sketch import Sketch, unpacked
from adhoclab.viewing.insides import frames_with_insides
from adhoclab.viz.beliefs import by_suspicion
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.marks import COLOURS
from adhoclab.viz.monitor import Monitor
from adhoclab.viz.source import FrameSource

ROOT = Path(__file__).parents[2]
QUICK = {"learner.iterations": 5, "learner.depth": 3, "learner.particles": 30, "max_steps": 4}


class Cellar(NamedTuple):
    positions: tuple
    gold: tuple
    holding: tuple


class Glimpse(NamedTuple):
    positions: tuple  # (-1, -1) for the others
    holding: tuple


class Wander(adhoclab.Policy):
    def probabilities(self, view):
        return np.full(3, 1 / 3)


class Dark(adhoclab.World):
    """The learner sees neither the others, nor their actions, nor the gold."""

    actions = {"learner": ("east", "west", "wait"), "teammate": ("south", "north", "nap")}
    teammate_types = {"wander": Wander}
    parameters = {"greed": (2, 8)}
    sees_actions = False
    empty_seat_action = "nap"

    size: tuple[int, int] = (5, 5)

    def start(self, rng):
        rows = rng.integers(5, size=self.seats + 1).tolist()
        others = ((seat + 1, rows[seat]) for seat in range(1, self.seats))
        return Cellar(((0, 0), *others), ((4, rows[0]),), (2, 3))

    def observe(self, state, seat):
        positions = [at if who == seat else (-1, -1) for who, at in enumerate(state.positions)]
        return Glimpse(tuple(positions), state.holding)

    def legal_actions(self, state, seat):
        place = state.positions[seat][bool(seat)]
        return [0] * (place < 4) + [1] * (place > 0) + [2]

    def step(self, state, actions, task, rng):
        (x, y), *others = state.positions
        moves = [(1, -1, 0)[action] for action in actions]
        others = [(at[0], at[1] + move) for at, move in zip(others, moves[1:], strict=True)]
        return state._replace(positions=((x + moves[0], y), *others)), 0


class Lit(Dark):
    def draw(self, painter, state):
        painter.cell((0, 4), "purple", name="stairs")
        painter.disc(state.gold[0], "yellow", name="gold")
        painter.hint(state.gold[0], "The gold")
        painter.bar((1, 4), self.parameters[1].greed / 8)


class Hand(NamedTuple):
    pot: int
    card: int


class Table(NamedTuple):
    pot: int
    is_even: bool


class Cards(adhoclab.World):
    actions = ("bet", "pass", "nap")
    teammate_types = {"wander": Wander}

    def start(self, rng):
        return Hand(0, int(rng.integers(700, 800)))

    def observe(self, state, seat):
        return Table(state.pot, state.pot % 2 == 0)

    def step(self, state, actions, task, rng):
        return state._replace(pot=state.pot + actions.count(0)), 0


class Dealt(Cards):
    def draw(self, painter, state):
        painter.board(8, 3)
        painter.stamp(style.TILE, (3, 1), 0.9, style.YELLOW)
        painter.text(f"The card is {state.card}", (3, 0))
        painter.line([(0, 2), (7, 2)], (200, 0, 0))
        for seat in range(self.seats):
            painter.agent(seat, (1 + 4 * seat, 1))


def model_of(world, seed=0, **overrides):
    return adhoclab.model({"world": f"{__name__}:{world.__name__}"}, seed, {**QUICK, **overrides})


def source_of(model):
    return FrameSource("own", {}, 0, model.setup, frames_with_insides(model))


def shown(viewer):
    return viewer.pixels().tobytes(), [words for _, words in viewer.canvas.hints]


@pytest.mark.parametrize("world", [Dark, Lit, Cards, Dealt])
def test_what_has_not_shown_changes_no_pixel_and_no_hover(world, view):
    """The learner is one and the same, in episodes whose every hidden thing differs."""
    settings = {"adversary.count": 1, "adversary.policy": "random"}
    if issubclass(world, Dark):
        settings |= {"teammates.turnover": 0.5, "teammates.betrayal": 0.3}
    one, other = (model_of(world, **settings) for _ in range(2))
    changed = [replace(it, parameters=(8,) * len(it.parameters)) for it in other.setup.seats[1:]]
    other.setup = replace(other.setup, seats=(other.setup.seats[0], *changed[::-1]))
    with other.editing():
        if issubclass(world, Dark):
            other.turnover = None
            other.state = Cellar(
                ((0, 0), (2, 4), (3, 0)), ((4, 4 - one.state.gold[0][1] // 3),), (2, 3)
            )
        else:
            other.state = other.state._replace(card=699)
    viewers = [view(source_of(model)) for model in (one, other)]
    if issubclass(world, Dark):
        assert any(it.words == "left" for it in viewers[0].playback.buffer.history.notices)
    assert shown(viewers[0].at(1)) != shown(viewers[1].at(1))
    for beliefs, selected, position in [(1, None, 0), (1, 1, 1.5), (1, 2, 4), (0, None, 3)]:
        for viewer in viewers:
            look = viewer.playback.look
            look.truth, look.beliefs, look.selected = False, beliefs, selected
        assert shown(viewers[0].at(position)) == shown(viewers[1].at(position))


def test_what_is_believed_is_faint_and_hides_with_the_beliefs(view):
    viewer = view(source_of(model := model_of(Lit)), overlays=frozenset()).at(0)
    assert viewer.colour(*model.state.gold[0]) == pytest.approx(style.YELLOW.dark, abs=4)
    viewer.playback.look.truth = False
    reds = [viewer.at(0).colour(4, y)[0] for y in range(5)]
    assert style.FLOOR.dark[0] < np.median(reds) <= max(reds) < 0.8 * style.YELLOW.dark[0]
    assert "believed gold" in viewer.words()
    viewer.playback.look.beliefs = False
    assert {viewer.at(0).colour(4, y) for y in range(5)} == {style.FLOOR.dark}
    assert viewer.colour(0, 4) == COLOURS["purple"].dark
    assert [seat for _, seat in viewer.canvas.agents] == [0]


def test_a_sure_belief_is_still_not_seen(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    settings = {**QUICK, "adversary.count": 0, "teammates.types": ["eager"], "max_steps": 12}
    model = adhoclab.model(str(ROOT / "examples/rescue.toml"), 0, settings)
    *_, frame = model.frames()
    marks = unpacked(frame.minds[0][PICTURE])
    assert [it.probability for it in marks if it.words == "survivor"] == [1]
    assert [it.probability for it in marks if it.words == "rubble"] == [None] * 3


@pytest.mark.parametrize("learner", ["random", "oracle", "uct"])
def test_drawing_changes_no_episode(learner):
    plain, drawn = (model_of(Lit, **{"learner.policy": learner}) for _ in range(2))
    for frame in drawn.frames():
        assert frame.actions == tuple(plain.actions.tolist())
        assert PICTURE in frame.minds[0]
        if plain.running:
            plain.step()


def test_a_recording_is_drawn_without_the_code_and_checked_without_the_picture(tmp_path):
    model, path = model_of(Dealt), tmp_path / "a.rec"
    name = model.setup.world
    write_recording(path, {"world": name}, 0, model.setup, model.frames())
    line = [sys.executable, "-m", "adhoclab", "export", "a.rec", "a.svg"]
    subprocess.run(line, cwd=tmp_path, check=True, capture_output=True)
    assert f"The card is {model.state.card}" in (tmp_path / "a.svg").read_text()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Dealt, "draw", lambda self, painter, state: painter.tile((0, 0)))
        assert check_recording(path, name) == "the rules agree up to step 4"


def test_draw_is_called_only_for_frames_and_shows_in_a_render(monkeypatch):
    model = model_of(Lit)
    pixels = Monitor(model.setup).pixels(model.frame())
    assert (pixels == COLOURS["purple"].dark).all(axis=2).any()
    monkeypatch.setattr(Lit, "draw", lambda self, painter, state: pytest.fail("it was drawn"))
    model_of(Lit).run_model()


def test_a_world_with_no_grid_and_no_draw_is_a_table_of_the_state_or_the_view(view):
    viewer = view(source_of(model := model_of(Cards))).at(0)
    assert f"card {model.state.card}" in viewer.words()
    viewer.playback.look.truth = False
    assert "pot 0 is_even True" in viewer.words()


def test_a_number_for_each_seat_is_listed_and_not_drawn_as_a_tile(view):
    viewer = view(source_of(model_of(Dark)), overlays=frozenset()).at(0)
    assert viewer.colour(2.4, 3.3) == viewer.colour(1.4, 3.3) == style.FLOOR.dark
    assert "holding [2, 3]" in viewer.words()


def test_actions_are_named_by_role_and_parameters_are_estimated(view):
    viewer = view(source_of(model_of(Dark))).at(1)
    viewer.playback.look.selected = 1
    estimate, truth = map(float, re.findall(r"greed ([\d.]+)", viewer.words()))
    assert estimate == pytest.approx(5, abs=0.2)  # the prior's mean, as nothing depends on it
    assert truth == round(viewer.instant.setup.seats[1].parameters[0], 2)
    frame, artist = viewer.instant.frame, viewer.playback.buffer.artist
    assert artist.deed(replace(frame, actions=(0, 0)), 0) == "went east"
    assert artist.deed(replace(frame, actions=(0, 0)), 1) == "went south"


def test_an_empty_seat_is_seen_a_turn_late_and_has_only_its_latest_tag(view, monkeypatch):
    monkeypatch.setattr(Dark, "sees_actions", True)
    monkeypatch.setattr(Dark, "observe", lambda self, state, seat: state)
    model = model_of(Dark, **{"teammates.turnover": 1, "teammates.absence": 1})
    viewer = view(source_of(model))

    def tags(step):
        return re.findall(
            "1 left|1 arrived", " ".join(it for it, _, on in viewer.at(step).written() if on)
        )

    assert [tags(step) for step in (1, 2)] == [["1 left"], ["1 arrived"]]
    viewer.playback.look.truth = False
    assert [tags(step) for step in (1, 2)] == [[], ["1 left"]]
    assert "empty seat" in viewer.words()


def test_learners_do_not_suspect_each_other_or_show_each_other_their_plans(view):
    settings = {"learner.count": 2, "adversary.count": 1, "adversary.policy": "random"}
    viewer = view(source_of(model_of(Cards, **settings)), truth=False).at(1)
    viewer.playback.look.selected = 1
    assert sorted(by_suspicion(viewer.instant)) == [2, 3]
    assert "Agent 1: learner" in viewer.words()
    assert "Search by 0" in viewer.words()


def test_a_player_is_refused_an_illegal_action_and_may_accuse(tmp_path, live, view):
    (path := tmp_path / "dark.toml").write_text(f'world = "{__name__}:Dark"')
    settings = {"max_steps": 2, "adversary__count": 1, "adversary__policy": "random"}
    viewer = view(live(str(path), learner__policy="random", **settings), piloted=True)
    viewer.press("left")
    assert "You cannot play west here. You can play east, wait." in viewer.words()
    (guilty,) = viewer.playback.buffer.source.setup.seats_of(Role.ADVERSARY)
    viewer.playback.select(guilty)
    viewer.press("x", "right", "left")
    viewer.until(lambda: viewer.playback.game.is_over)
    assert viewer.playback.buffer.actions == [0, 1]
    assert f"You accused agent {guilty}, and you were right" in viewer.words()


class Tied(Cards):
    draw: bool = True
    artist: str = "Turner"


class Shuffled(Cards):
    def draw(self, state, rng):
        raise AssertionError("this draws a card")


@pytest.mark.parametrize("world", [Tied, Shuffled])
def test_a_setting_or_a_helper_called_draw_is_left_alone(world):
    assert all(PICTURE not in frame.state for frame in model_of(world).frames())


class Framed(Cards):
    artist = "mine:Artist"


class Hung(Cards):
    artist: ClassVar[str] = "mine:Artist"


@pytest.mark.parametrize("world", [Framed, Hung])
def test_naming_an_artist_points_to_draw(world):
    with pytest.raises(BadInputError, match=r"artist: .* draw\(self, painter, state\)"):
        model_of(world)


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda it: it.tile(3), r"a place should be \(x, y\).*, not 3"),
        (lambda it: it.tile((0, float("nan"))), "a place should be"),
        (lambda it: it.disc((0, 0), "gren"), "one of red, .*, not 'gren'"),
        (lambda it: it.stamp("blob", (0, 0)), "one of disc, .*, not 'blob'"),
        (lambda it: it.bar((0, 0), 25), "from 0 to 1, not 25"),
        (lambda it: it.agent(2, (0, 0)), "no seat 2, only 0 to 1"),
        (lambda it: it.tiles((0, 0)), "did you mean 'tile'"),
    ],
)
def test_a_mistake_in_draw_says_what_would_be_right(call, said):
    with pytest.raises((BadInputError, AttributeError), match=said):
        call(Sketch("mine:World", 2))
