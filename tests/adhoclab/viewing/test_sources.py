import sys

import pytest

import adhoclab
from adhoclab.scenarios.loading import load_scenario
from adhoclab.sim.recording import write_recording
from adhoclab.viewing.sources import Request, recorded


@pytest.mark.parametrize("name", ["two-agent-lift", "pincer", "ecommerce", "lbf"])
def test_opening_a_recording_imports_nothing_that_its_settings_name(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "planted.py").touch()
    named = {"learner.policy": "planted:A", "learner.estimator": "planted:B"}
    settings = load_scenario(name, {**named, "metrics.mine": "planted:c"}).settings()
    model = adhoclab.model(name, 0, {"learner.policy": "random"})
    write_recording("a.rec", settings, 0, model.setup, [model.frame()])
    assert recorded(tmp_path / "a.rec").script.terms
    assert "planted" not in sys.modules


def test_a_description_gives_way_to_the_changes_that_make_it_false(tmp_path):
    (live,) = Request("foraging", 0, ("teammates.count=2",)).open()
    write_recording(tmp_path / "a.rec", live.settings, 0, live.setup, [next(live.frames)])
    assert live.description == "With teammates.count=2"
    assert recorded(tmp_path / "a.rec").description == "foraging, with teammates.count=2"
