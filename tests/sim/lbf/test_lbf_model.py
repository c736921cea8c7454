import pytest

import adhoclab


def build(**settings):
    table = {"world": "lbf", "map": ["A......", ".1...3.", "......B"]}
    return adhoclab.model(table | settings)


def test_a_change_by_hand_takes_effect_or_raises():
    model = build()
    (a, _), (light, heavy) = model.players, model.food
    a.pos = 2, 1
    heavy.remove()
    assert (model.views[1].players[0].tolist(), model.views[1].foods.tolist()) == (
        [1, 2, 1],
        [[1, 1, 1]],
    )
    with pytest.raises(ValueError, match="taken"):
        a.pos = light.pos
    with pytest.raises(RuntimeError, match="stays"):
        light.pos = 3, 1
    model.choose(0, 5)
    model.choose(1, 0)
    model.step()
    assert (model.finished, model.metrics["reward"], light.pos) == (True, 0.25, None)


def test_in_fog_a_view_holds_what_was_seen_and_no_more():
    model = build(sight=1)
    for _ in range(3):
        model.choose(0, 4)
        model.choose(1, 0)
        model.step()
    view = model.views[0]
    assert (view.players.tolist(), view.foods.tolist()) == ([[0, 3, 1], [-1, -1, 0]], [[1, 1, 1]])
    assert (view.laid, view.unexplored.nonzero()[1].tolist()) == (1, [5])
