import io
from dataclasses import replace

import numpy as np
from PIL import Image

import adhoclab
from adhoclab.viz.drawing import style
from adhoclab.viz.monitor import Monitor


def test_a_notebook_shows_a_models_board_as_it_stands():
    model = adhoclab.model("two-agent-lift")
    first = model._repr_png_()
    pixels = np.asarray(Image.open(io.BytesIO(first)).convert("RGB"))
    assert (pixels == style.GREEN.light).all(axis=2).any()
    model.step()
    assert model._repr_png_() != first


def test_a_world_with_no_grid_renders_its_state(recorded):
    source = recorded("examples/world.toml", learner__iterations=10)
    setup, first = replace(source.setup, size=None), next(source.frames)
    monitor = Monitor(setup)
    assert (monitor.pixels(first) != monitor.pixels(replace(first, state={"n": 1}))).any()
