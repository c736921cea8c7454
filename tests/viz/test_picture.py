from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from adhoclab.sim.foraging.setup import Parameters
from adhoclab.sim.frame import Frame, Role
from adhoclab.viewing.sources import recorded as recording
from adhoclab.viz.beliefs import followed
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.painter import Painter
from adhoclab.viz.history import MAX_SAMPLES, History, Sample
from adhoclab.viz.options import Overlay
from adhoclab.viz.panel import cards
from adhoclab.viz.panel.glossary import TERMS
from adhoclab.viz.panel.widgets import KEY_LINE
from adhoclab.viz.verdicts import verdict

QUICK = {"learner__policy": "greedy", "adversary__policy": "random"}
FOG = {**QUICK, "learner__radius": 0.25, "learner__angle": 0.5}
EPISODES = {
    "paper": ("foraging", {}),
    "three agents": ("foraging", {"teammates__count": 1, "size": (12, 5), "items": 5}),
    "fifty agents": (
        "foraging",
        {
            **QUICK,
            "teammates__count": 44,
            "teammates__types": ("l1", "l2", "l3", "l4", "f1", "f2"),
            "adversary__count": 4,
            "learner__count": 2,
            "learner__estimator": "prior",
        },
    ),
    "no learner": ("foraging", {"learner__count": 0, "adversary__count": 0}),
    "alone": ("foraging", {**QUICK, "teammates__count": 0, "adversary__count": 0}),
    "fog": ("foraging", FOG),
    "pursuit": ("pursuit", {"learner__iterations": 50}),
    "no belief": ("pursuit", {"learner__policy": "random"}),
    "matrix": ("ecommerce", {"learner__policy": "ol", "learner__estimator": "bayes"}),
    "own world": ("examples/world.toml", {"learner__iterations": 10}),
    "lbf": ("lbf", {"learner__policy": "random"}),
    "scripted": ("false-helper", {}),
    "task pursuit": ("task-pursuit", {"learner__policy": "ol"}),
}


def near(colour, other):
    return np.abs(np.subtract(colour, other.dark)).max() <= 4


def differ(picture, other):
    return not np.array_equal(picture, other)


@pytest.mark.parametrize("size", [(1280, 720), (800, 600), (700, 900)])
@pytest.mark.parametrize("episode", EPISODES)
def test_no_text_overlaps_or_is_cut_off_and_every_term_is_explained(episode, size, recorded, view):
    name, overrides = EPISODES[episode]
    viewer = view(source := recorded(name, **overrides), size=size)
    look, last = viewer.playback.look, viewer.playback.last
    for position, look.selected, look.truth in [(0, None, 1), (last, 0, 1), (last / 2, None, 0)]:
        lines = viewer.at(position).written()
        written = [(it, box.inflate(0, -box.h // 4)) for it, box, on_board in lines if not on_board]
        assert len(written) > 15
        assert all(viewer.canvas.surface.get_rect().contains(box) for _, box in written)
        assert not [(a, b) for (a, x), (b, y) in combinations(written, 2) if x.colliderect(y)]
        cut_off = {it for it, _ in written if it.endswith("…")}
        assert size[0] < 1280 or all(it.startswith(("With", "The recording")) for it in cut_off)
        terms = {it for box, it in viewer.canvas.hints if box.h == KEY_LINE or it.isalpha()}
        known = {*TERMS, *viewer.playback.buffer.artist.terms, *source.script.terms, "landmarks"}
        assert size[0] < 1280 or terms - known == set()


@pytest.mark.parametrize("size", [(1280, 720), (800, 600)])
def test_the_help_fits_with_every_command(size, live, view):
    viewer = view(live(**FOG, learner__count=2), size=size, piloted=True)
    viewer.press("h")
    lines = [words for words, *_ in viewer.written()]
    lines = lines[lines.index("Keys and mouse") :]
    assert {"Play north", "Quit", "The next learner's mind"} <= set(lines)
    assert not [words for words in lines if words.endswith("…")]


@pytest.mark.parametrize("name", ["foraging", "pursuit", "matrix"])
def test_a_recording_of_the_first_release_plays(name, view):
    viewer = view(recording(Path(__file__).parents[1] / "scenarios/recordings" / f"{name}.rec"))
    first = viewer.pixels()
    viewer.tick(1000)
    assert viewer.playback.position == viewer.playback.last > 0
    assert viewer.playback.buffer.ending == ""
    assert differ(first, viewer.pixels())


@pytest.mark.parametrize("size", [(800, 600), (800, 800)])
def test_a_small_window_shows_every_weight_and_the_reason(size, recorded, view):
    viewer = view(source := recorded(), size=size).at(0)
    on_board = [words for words, _, on_board in viewer.written() if on_board]
    assert {f"{item.weight:.2f}"[1:] for item in source.setup.items} <= set(on_board)
    assert "Why: at step" in viewer.at(30).words()


def test_a_crowd_keeps_its_numbers_and_loses_its_routes(recorded, view):
    crowd = {**QUICK, "size": (40, 40), "teammates__count": 48}
    viewer = view(recorded(steps=2, **crowd), overlays=frozenset())
    on_board = {words for words, _, on_board in viewer.written() if on_board}
    assert {str(seat) for seat in range(50)} <= on_board
    without = viewer.pixels()
    viewer.playback.toggle(Overlay.ROUTES)
    changed = (viewer.at(0).pixels() != without).any(axis=2)
    assert 0 < changed[:, : int(viewer.lens.box.bottom)].sum() < 8 * viewer.lens.cell**2


def test_a_script_shows_its_letters_and_its_expectations_as_they_are_settled(recorded, view):
    viewer = view(recorded("two-agent-lift"))
    assert {"A", "B", "a", "level .50"} <= {it for it, _, on_board in viewer.written() if on_board}
    assert [f"{met} of 2 met" in viewer.at(4 + met).words() for met in range(3)] == [True] * 3
    weak = view(recorded("two-agent-lift", agents__B__level=0.1)).at(6)
    assert "Missed: the task is not finished; item a is still on the board" in weak.words()
    weak.playback.toggle_truth()
    assert "collected," not in weak.words()


def test_none_of_these_and_a_users_long_name_fit(recorded, view):
    source = recorded("pursuit", **EPISODES["pursuit"][1])
    names = ("our.lab.teammates:RatherCautiousFlanker", *source.setup.believed_types[1:])
    mind = {"types": np.eye(4)[[0] * 5], "unknown": np.array([0.9, 0.2, 0, 0, 0])}
    frames = (replace(frame, minds=(mind,) * 5) for frame in source.frames)
    setup = replace(source.setup, believed_types=names)
    words = view(replace(source, setup=setup, frames=frames)).words()
    assert "none of these 90%" in words
    assert "RatherCautiousFlanker 80%" in words


@pytest.mark.parametrize("name", ["paper", "pursuit", "task pursuit"])
def test_frames_are_not_blank_and_change_within_a_step(name, recorded, view):
    scenario, overrides = EPISODES[name]
    viewer = view(recorded(scenario, **overrides))
    board = viewer.canvas.pixels(viewer.lens.visible)
    pictures = [
        viewer.at(position).pixels()[board.left : board.right, board.top : board.bottom]
        for position in (0, 0.5, 1, 0)
    ]
    assert pictures[0].std() > 10
    assert all(differ(*pair) for pair in combinations(pictures[:3], 2))
    assert not differ(pictures[0], pictures[3])


def test_things_are_drawn_in_their_own_cells_on_a_board_that_is_not_square(recorded, view):
    viewer = view(recorded(**EPISODES["three agents"][1]), overlays=frozenset()).at(0)
    setup = viewer.playback.buffer.source.setup
    colours = {Role.LEARNER: style.BLUE, Role.TEAMMATE: style.GREEN, Role.ADVERSARY: style.RED}
    for seat in setup.seats:
        assert near(viewer.colour(seat.position[0] - 0.25, seat.position[1]), colours[seat.role])
    for x, y in setup.obstacles:
        assert near(viewer.colour(x, y), style.WALL)
    for item in setup.items:
        red, green, blue = viewer.colour(item.position[0], item.position[1] - 0.3)
        assert min(red, green) > blue + 50


def test_a_board_of_200_by_200_fits_the_window(recorded, view):
    source = recorded(steps=1, size=(200, 200), teammates__count=1, **QUICK)
    viewer = view(source)
    assert viewer.canvas.area.contains(viewer.lens.box)
    assert viewer.lens.box.inflate(1, 1).contains(viewer.lens.board)
    assert viewer.lens.board.h > 0.7 * viewer.canvas.area.h
    for seat in source.setup.seats:
        assert near(viewer.colour(*seat.position), style.TOKENS[seat.role][1])


@pytest.mark.parametrize("overlay", Overlay)
def test_each_overlay_draws_something(overlay, recorded, view):
    source = recorded(**FOG) if overlay == Overlay.FOG else recorded(steps=4, insides=True)
    viewer = view(source, overlays=frozenset())
    board = viewer.canvas.pixels(viewer.lens.visible)
    without = viewer.at(3).pixels()[: board.right, : board.bottom]
    viewer.playback.toggle(overlay)
    assert differ(without, viewer.at(3).pixels()[: board.right, : board.bottom])


def test_a_selected_cone_covers_the_cells_that_the_rules_say_are_seen(live, view):
    (source,) = live(
        items=1, obstacles=0, teammates__parameter_range=[0.3, 0.45], max_steps=1
    ).open()
    model, seat = source.choose.__self__, source.setup.seats_of(Role.TEAMMATE)[0]
    seen = model.views[seat].through_cone(seat, source.setup.seats[seat].parameters).seen
    viewer = view(source, overlays=frozenset())
    viewer.playback.select(seat)
    cells = [(x, y) for y in range(20) for x in range(20)]
    viewer.at(0)
    plain = [viewer.colour(*cell) for cell in cells]
    viewer.playback.toggle(Overlay.CONES)
    viewer.at(0)
    tinted = np.array([viewer.colour(*cell) != was for cell, was in zip(cells, plain, strict=True)])
    assert seen.sum() > 15
    assert (tinted != seen).sum() <= 4  # cells on its edge, and under agents


def test_fog_darkens_what_is_out_of_sight(recorded, view):
    viewer = view(recorded(**FOG), overlays=frozenset({Overlay.FOG})).at(8)
    mind = viewer.instant.belief
    light = np.array([sum(viewer.colour(x, y)) for y in range(20) for x in range(20)])
    seen, explored = mind["seen"], mind["explored"]
    levels = [np.median(light[cells]) for cells in (seen, explored & ~seen, ~explored)]
    assert levels[0] > sum(style.FLOOR.dark) > levels[1] > levels[2]


def test_in_fog_with_the_truth_hidden_only_agents_in_sight_are_drawn(recorded, view):
    viewer = view(recorded(**FOG), truth=False, overlays=frozenset()).at(8)
    instant = viewer.instant
    in_sight = {
        seat
        for seat, (x, y) in enumerate(instant.frame.state["positions"])
        if instant.belief["seen"][y * 20 + x]
    }
    drawn = {seat for box, seat in viewer.canvas.agents if viewer.lens.box.collidepoint(box.center)}
    assert drawn == in_sight
    assert len(drawn) < 7


def with_another_truth(source):
    """The same behaviour and beliefs, from other roles, types, parameters, plans and task."""
    setup, learner = source.setup, source.setup.seats_of(Role.LEARNER)[0]
    if setup.world == "foraging":
        swap = {Role.TEAMMATE: Role.ADVERSARY, Role.ADVERSARY: Role.TEAMMATE}
        other = {"policy": "l1", "parameters": Parameters(0.2, 0.2, 0.2)}
        seats = [
            replace(seat, role=swap[seat.role], **other) if seat.role in swap else seat
            for seat in setup.seats
        ]
        setup = replace(setup, seats=tuple(seats))
    else:
        other = {"role": Role.ADVERSARY, "policy": "teammate-aware"}
        seats = [replace(it, **other) if it.role == Role.TEAMMATE else it for it in setup.seats]
        setup = replace(setup, seats=tuple(seats))
        if len(setup.task_names) > 1:
            setup = replace(setup, task=(setup.task + 1) % len(setup.task_names))
    frames = (
        replace(
            frame,
            minds=tuple(mind if seat == learner else {} for seat, mind in enumerate(frame.minds)),
            metrics={"reward": -1 if setup.world == "matrix" else frame.metrics["reward"]},
        )
        for frame in source.frames
    )
    return replace(source, setup=setup, frames=frames, description="A spoiler")


@pytest.mark.parametrize(
    "episode", ["paper", "fog", "pursuit", "task pursuit", "matrix", "own world", "lbf"]
)
def test_a_hidden_truth_changes_no_pixel(episode, recorded, view):
    name, overrides = EPISODES[episode]
    one, other = (recorded(name, 8, insides=True, **overrides) for _ in range(2))
    other = with_another_truth(other)
    viewers = view(one), view(other)
    assert differ(*(viewer.at(2).pixels() for viewer in viewers))
    for selected in (None, *range(len(one.setup.seats))):
        for viewer in viewers:
            viewer.playback.look.truth, viewer.playback.look.selected = False, selected
        assert not differ(*(viewer.at(7).pixels() for viewer in viewers)), selected


@pytest.mark.parametrize(
    ("suspicion", "adversaries", "expected"),
    [
        ({1: 0.9}, [1], ["suspects agent 1 (90%)", "It is right. The adversary is agent 1."]),
        ({2: 0.6}, [1], ["suspects agent 2 (60%)", "It is wrong. The adversary is agent 1."]),
        ({}, [], ["suspects nobody", "It is right. There is no adversary."]),
        (
            {1: 0.5, 2: 0.5},
            [1, 3],
            [
                "wonders about agents 1 and 2",
                "It is still looking. The adversaries are agents 1 and 3.",
            ],
        ),
    ],
)
def test_the_verdict(suspicion, adversaries, expected, recorded, view):
    playback = view(recorded()).playback
    instant, artist = playback.sides()[0].instant, playback.buffer.artist
    roles = [Role.LEARNER] + [
        Role.ADVERSARY if i in adversaries else Role.TEAMMATE for i in range(1, 7)
    ]
    seats = tuple(
        replace(seat, role=role) for seat, role in zip(instant.setup.seats, roles, strict=True)
    )
    artist.setup = replace(instant.setup, seats=seats)
    mind = {"adversary": np.array([suspicion.get(seat, 0) for seat in range(7)])}
    instant = replace(instant, setup=artist.setup, frame=replace(instant.frame, minds=(mind,)))
    assert verdict(instant) == [f"The learner {expected[0]}", expected[1]]


def test_an_agent_crossing_the_edge_of_a_torus_is_on_both_sides(recorded, view):
    viewer = view(recorded("pursuit", **EPISODES["pursuit"][1]))
    frame, following = (
        Frame(0, (), False, {"positions": np.array([[x, 4]])}, (), {}) for x in (9, 0)
    )
    instant = replace(viewer.instant, frame=frame, following=following, blend=0.5)
    painter = Painter(viewer.canvas, viewer.lens, (10, 10), torus=True)
    (halfway,) = painter.positions(instant)
    assert halfway == (9.5, 4)
    assert {x for x, _ in painter.spots(halfway)} == {
        viewer.lens.board.left,
        viewer.lens.board.right,
    }


def test_roles_differ_in_shape_as_well_as_colour():
    drawn = set(Role) - {Role.ABSENT}
    shapes, colours = zip(*(style.TOKENS[role] for role in drawn), strict=True)
    assert len(set(shapes)) == len(set(colours)) == len(drawn)


def test_any_description_is_drawn_on_its_own_line(recorded, view):
    odd = "a\0b\n{c} 🙂 \ud800" + "long " * 9999
    sources = [replace(recorded(max_steps=1), description=each) for each in ("", odd)]
    plain, described = (view(source).pixels() for source in sources)
    rows = np.flatnonzero((plain != described).any(axis=(0, 2)))
    assert 34 <= rows.min() < rows.max() <= 52


def test_history_stays_small_and_evenly_spread():
    history = History()
    for step in range(10_000):
        history.add(Sample(step, {}, {}), [(0, 0)] * (step == 77))
    steps = [sample.step for sample in history.before(10_000)]
    assert MAX_SAMPLES / 2 <= len(steps) <= MAX_SAMPLES
    assert steps == list(range(0, 10_000, steps[1]))
    assert [event.step for event in history.events_in(76, 77)] == [77]
    assert not history.events_in(77, 9999)


def test_a_mixed_team_of_predators_is_judged_one_by_one(recorded, view):
    lineup = ("greedy", "teammate-aware", "greedy")
    playback = view(recorded("pursuit", 1, teammates__lineup=lineup)).playback
    instant, artist = playback.sides()[0].instant, playback.buffer.artist
    assert instant.setup.believed_types[:2] == lineup[:2]
    types = np.array([[0.9, 0.1, 0, 0], [0.6, 0.4, 0, 0], [0.2, 0.2, 0.2, 0.4], [1, 0, 0, 0]])
    instant = replace(instant, frame=replace(instant.frame, minds=({"types": types},) * 5))
    assert verdict(instant) == [
        "The learner bets on a type for 2 of 3 teammates",
        "It has 1 of 3 right.",
    ]
    held = followed(instant.setup, instant.belief)
    assert [held[track.column] for track in cards._answers(artist, instant)] == [0.9, 0.6, 0.4]


def test_a_users_own_meaning_of_a_key_is_not_drawn(recorded, view):
    def with_plans(plans):
        source = recorded()
        frames = (
            replace(frame, minds=tuple({**mind, **plans} for mind in frame.minds))
            for frame in source.frames
        )
        return view(replace(source, frames=frames), selected=0).at(12).pixels()

    odd = {"target": (3, 4), "route": "home", "visits": np.ones((20, 20))}
    odd |= dict.fromkeys(["cloud", "futures", "hits", "foreseen", "steps_left"], 3)
    assert not differ(with_plans(odd), with_plans(dict.fromkeys(odd)))


@pytest.mark.parametrize("episode", ["own world", "lbf"])
def test_agents_in_one_cell_are_both_seen_whole(episode, recorded, view):
    name, overrides = EPISODES[episode]
    source = recorded(name, **overrides)
    first = next(source.frames)
    together = replace(first, state={**first.state, "positions": np.zeros((2, 2), int)})
    viewer = view(replace(source, frames=iter([together])))
    (one, _), (other, _) = viewer.canvas.agents[:2]  # the cards have more
    assert np.hypot(one.centerx - other.centerx, one.centery - other.centery) > one.w
    assert all(viewer.lens.spot(0.5, 0.5)[0] > box.centerx for box in (one, other))
