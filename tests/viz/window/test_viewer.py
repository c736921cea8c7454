import os
import threading
from dataclasses import replace

import pygame
import pytest
from PIL import Image

import adhoclab
from adhoclab.scenarios.replay import check_recording, open_recording
from adhoclab.sim.frame import Role
from adhoclab.viz.options import Overlay
from adhoclab.viz.window import buffer as buffer_module

QUICK = {"learner__policy": "greedy", "adversary__policy": "random"}


def test_playing_pausing_and_stepping(recorded, view):
    viewer = view(recorded())
    playback = viewer.playback
    viewer.tick(0.5)
    assert playback.position == 2.5
    viewer.press("space")
    viewer.tick(9)
    assert (playback.position, playback.is_playing) == (3, False)
    for keys, step in [
        (["right"] * 2, 5),
        (["left"], 4),
        (["home", "left"], 0),
        (["end", "."], 30),
    ]:
        viewer.press(*keys)
        viewer.tick(9)
        assert playback.position == step
    viewer.press("up", "space")
    viewer.tick(1)
    assert playback.position == 10


def test_buttons_answer_while_paused(recorded, view):
    viewer = view(recorded())
    viewer.push("Pause")
    before = viewer.pixels()
    viewer.push("Cones")
    viewer.push("Truth")
    look = viewer.playback.look
    assert (Overlay.CONES in look.overlays, look.truth) == (False, False)
    assert (viewer.pixels() != before).any()
    viewer.push("▶")
    viewer.tick(9)
    assert viewer.playback.position == 1
    viewer.press("q")
    assert not viewer.is_open


def test_the_window_answers_while_a_planner_thinks(recorded, view):
    source, done = recorded(), threading.Event()

    def slowly():
        yield next(source.frames)
        done.wait()
        yield from source.frames

    viewer = view(replace(source, frames=slowly()), wait=False)
    try:
        before = viewer.pixels()
        viewer.press("h")
        viewer.tick(1)
        assert viewer.playback.buffer.is_thinking
        assert viewer.playback.position == 0
        assert (viewer.pixels() != before).mean() > 0.3
    finally:
        done.set()
    viewer.until(lambda: viewer.playback.position == 30)


def test_planning_runs_ahead_but_not_for_ever(live, view, monkeypatch):
    monkeypatch.setattr(buffer_module, "LOOKAHEAD", 10)
    viewer = view(live(**QUICK), wait=False).at(0)
    buffer = viewer.playback.buffer
    viewer.until(lambda: not buffer.is_thinking)
    assert buffer.last == 10
    viewer.press("end")
    viewer.until(lambda: not buffer.is_thinking)
    assert buffer.last == 20


def test_an_agent_that_fails_leaves_its_steps_to_watch(recorded, view, capsys):
    source = recorded(steps=3)

    def failing():
        yield from source.frames
        raise KeyError("mine")

    viewer = view(replace(source, frames=failing()))
    assert viewer.playback.buffer.last == 3
    assert viewer.playback.caption().notice == "Step 4 failed. KeyError: 'mine'"
    assert "Traceback" in capsys.readouterr().err


def test_only_a_recording_that_was_cut_short_says_so(recorded, view):
    assert view(recorded()).playback.caption().notice == "The recording was cut short at step 30."
    assert view(recorded(max_steps=1)).playback.caption().notice == ""


def test_scrubbing_and_the_marks_of_pickups(recorded, view):
    viewer = view(recorded(), size=(1920, 1080))
    line, buffer = viewer.timeline, viewer.playback.buffer
    viewer.drag(line.midleft, (line.x + line.w * 2 / 3, line.y - 200))
    assert viewer.playback.position == 20
    rewards = [frame.metrics["reward"] for frame in buffer.frames]
    pickups = [step for step in range(1, 31) for _ in range(int(rewards[step] - rewards[step - 1]))]
    assert pickups
    assert [event.step for event in buffer.history.events] == pickups


def test_a_click_inspects_an_agent_and_shows_a_learners_mind(recorded, view):
    source = recorded(**QUICK, learner__count=2)
    viewer = view(source, size=(1920, 1080))
    first, second = source.setup.seats_of(Role.LEARNER)
    assert viewer.instant.learner == first
    viewer.click(viewer.lens.spot(*source.setup.seats[second].position))
    assert viewer.playback.look.selected == viewer.instant.learner == second
    viewer.press("escape", "l")
    assert (viewer.playback.look.selected, viewer.instant.learner) == (None, first)


def test_the_table_scrolls_to_every_agent(recorded, view):
    viewer = view(recorded(**QUICK, steps=1, teammates__count=20, learner__estimator="prior"))
    listed = set()
    viewer.point((900, 200))
    for _ in range(8):
        listed |= {seat for box, seat in viewer.canvas.agents if box.x > viewer.lens.box.right}
        viewer.send(pygame.MOUSEWHEEL, y=-3)
    assert len(listed) == 21


def test_zoom_holds_the_spot_under_the_mouse_and_a_drag_pans(recorded, view):
    viewer = view(recorded())
    whole, spot = viewer.lens, viewer.lens.spot(8, 12)
    viewer.point(spot)
    viewer.send(pygame.MOUSEWHEEL, y=4)
    assert viewer.lens.cell > 2 * whole.cell
    assert viewer.lens.spot(8, 12) == pytest.approx(spot, abs=4)
    viewer.drag(spot, (spot[0] + 50, spot[1] - 30))
    assert viewer.lens.spot(8, 12) == pytest.approx((spot[0] + 50, spot[1] - 30), abs=4)
    viewer.drag(spot, (5000, 5000))
    assert viewer.lens.board.topleft == pytest.approx(viewer.lens.box.topleft, abs=1)
    viewer.press("0")
    assert viewer.lens == whole


def test_next_seed(live, view):
    viewer = view(live(**QUICK, seed=4, max_steps=3))
    viewer.press("n")
    viewer.until(lambda: viewer.playback.buffer.source.seed == 5)
    assert viewer.playback.buffer.source.setup == live(**QUICK, seed=5, max_steps=3).open()[0].setup


@pytest.mark.parametrize(("name", "last"), [("foraging", "load"), ("pursuit", "stay")])
def test_a_pilots_keys_are_the_learners_actions(name, last, live, view, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    viewer = view(live(name), piloted=True)
    buffer, setup = viewer.playback.buffer, viewer.playback.buffer.source.setup
    viewer.tick(9)
    assert buffer.last == 0
    for step, key in enumerate(["up", "left", "down", "right", "space"], 1):
        viewer.press(key)
        viewer.until(lambda step=step: viewer.playback.position == step)
    (seat,) = setup.seats_of(Role.LEARNER)
    played = [setup.action_names[frame.actions[seat]] for frame in buffer.frames[1:]]
    assert played == ["north", "west", "south", "east", last]
    viewer.press("s")
    viewer.until(lambda: "Saved the 5 steps so far" in viewer.playback.caption().notice)
    assert "up to step 5" in check_recording(f"{name}-seed0.rec")
    viewer.press("r")
    viewer.until(lambda: viewer.playback.buffer.last == 0)


def test_saving_never_overwrites(recorded, view, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mine = [tmp_path / "foraging-seed0-step7.png", tmp_path / "foraging-seed0.rec"]
    for path in mine:
        path.write_text("mine")
    viewer = view(recorded()).at(7)
    viewer.press("p", "s")
    viewer.close()
    assert [path.read_text() for path in mine] == ["mine", "mine"]
    with Image.open("foraging-seed0-step7-2.png") as picture:
        assert picture.size == (1280, 720)
    assert len(open_recording("foraging-seed0-2.rec").frames) == 31


def test_hovering_explains_terms_types_and_agents(recorded, view):
    source = recorded()
    viewer = view(source).at(0)
    places = {words: place.center for words, place, _ in viewer.written()}
    for term, said in [("Radius", "How far it sees"), ("l1", "furthest item"), ("Truth", "(T)")]:
        viewer.point(places[term])
        assert said in viewer.explanation()
    (seat,) = source.setup.seats_of(Role.ADVERSARY)
    viewer.point(viewer.lens.spot(*source.setup.seats[seat].position))
    assert "works against" not in viewer.words()
    viewer.tick(1)
    assert "works against" in viewer.words()
    viewer.press("t")
    assert viewer.explanation().startswith(f"Agent {seat}, stranger.")


def test_a_click_on_a_reason_goes_to_its_step(recorded, view):
    viewer = view(recorded()).at(30)
    box, step = viewer.canvas.steps[0]
    viewer.click(box.center)
    assert viewer.playback.position == step == viewer.instant.reasons[-1].step < 30


def test_two_episodes_share_a_timeline_and_the_shorter_waits(live, view):
    viewer = view(replace(live(**QUICK, max_steps=2), versus=("max_steps=5",)))
    viewer.tick(9)
    assert [side.instant.frame.step for side in viewer.playback.sides()] == [2, 5]
    assert "max_steps = 2" in viewer.words()
    assert viewer.lenses[0].box.right < viewer.lenses[1].box.left


def test_a_setting_is_changed_in_the_window_and_its_command_is_shown(live, view):
    viewer = view(live(**QUICK, max_steps=2))
    viewer.press("o")
    viewer.push("items = 10")
    viewer.push("items = 5")
    viewer.until(lambda: len(viewer.playback.buffer.source.setup.items) == 5)
    assert "--set max_steps=2 --set items=5" in viewer.words()
    assert "five leaders" not in viewer.playback.caption().description


def test_an_edited_file_reloads_and_its_mistake_is_shown(live, view, tmp_path):
    def write(cells, time):
        path.write_text(f'world = "foraging"\nmax_steps = 2\nmap = "{cells}"')
        os.utime(path, (time, time))

    path = tmp_path / "mine.toml"
    write("A . a", 1)
    viewer = view(live(str(path)))
    write("A ? a", 2)
    viewer.until(lambda: viewer.playback.dealer.mistake)
    assert "cell 2 is '?'" in viewer.words()
    write("A . . a", 3)
    viewer.until(lambda: viewer.playback.buffer.source.setup.size == (4, 1))
    assert "cell 2" not in viewer.words()


def test_a_game_hides_the_beliefs_until_it_ends_and_then_gives_the_score(live, view):
    viewer = view(live(max_steps=2), piloted=True)
    playback, setup = viewer.playback, viewer.playback.buffer.source.setup
    (adversary,), seat = setup.seats_of(Role.ADVERSARY), playback.game.seat
    viewer.press("up")
    viewer.until(lambda: playback.position == 1)
    assert "1 step so far" in viewer.words()
    assert "%" not in viewer.words()
    playback.select(seat)
    assert f"Agent {seat}: you" in viewer.words()
    playback.select(adversary)
    viewer.press("x", "up")
    viewer.until(lambda: playback.game.is_over and not playback.game.is_scoring)
    ours = adhoclab.run("foraging", 0, {"max_steps": 2})
    assert f"You accused agent {adversary}, and you were right" in viewer.words()
    assert f"uct-h with oeata-a earned {ours['reward']:g} in 2 steps" in viewer.words()


def test_a_move_after_stepping_back_undoes_what_followed(live, view):
    viewer = view(live(**QUICK), piloted=True)
    playback = viewer.playback
    for step, key in enumerate(["up", "left", "down"], 1):
        viewer.press(key)
        viewer.until(lambda step=step: playback.position == step)
    first = playback.buffer
    viewer.press(",", ",", "right")
    viewer.until(lambda: playback.buffer is not first and playback.position == 2)
    moves = [frame.actions[playback.game.seat] for frame in playback.buffer.frames[1:]]
    assert [first.source.setup.action_names[move] for move in moves] == ["north", "east"]
    assert playback.buffer.frames[1].actions == first.frames[1].actions


def test_a_matrix_game_is_played_by_numbers(live, view):
    viewer = view(live("ecommerce", learner__policy="ol"), piloted=True)
    viewer.press("3")
    viewer.until(lambda: viewer.playback.position == 1)
    assert viewer.instant.frame.actions[0] == 2
