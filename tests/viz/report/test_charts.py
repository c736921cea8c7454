import io
import re
from itertools import pairwise

import numpy as np
import pytest
from matplotlib import rc_context
from PIL import Image

from adhoclab.viz.report.charts import MAX_SERIES, Chart, Panel, Series
from adhoclab.viz.report.heatmap import Block, HeatMap
from adhoclab.viz.report.layout import Layout, draw
from adhoclab.viz.report.page import pictures_of


def chart(x, labels=("a",), title="A title", **options):
    mean, margin = np.array([3.0, 1.0]), np.array([0.5, 0.25])
    series = [Series(label, x, mean, margin, style) for style, label in enumerate(labels)]
    return Chart(title, "", "x", [Panel("", "y", series)], **options)


def test_points_run_in_order_and_bars_span_the_interval():
    (axes,) = Chart.lay_out(chart([20, 10])).axes
    bars = axes.collections[0].get_segments()
    np.testing.assert_allclose(bars, [[[10, 0.75], [10, 1.25]], [[20, 2.5], [20, 3.5]]])


def test_a_band_spans_the_interval():
    (axes,) = Chart.lay_out(chart([0, 1], curves=True)).axes
    corners = set(map(tuple, axes.collections[0].get_paths()[0].vertices))
    assert corners == {(0, 2.5), (0, 3.5), (1, 0.75), (1, 1.25)}


def test_names_read_down_the_side():
    (axes,) = Chart.lay_out(chart(["first", "second"])).axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["first", "second"]
    bars = axes.collections[0].get_segments()
    np.testing.assert_allclose(bars, [[[2.5, 0], [3.5, 0]], [[0.75, 1], [1.25, 1]]])


def test_a_logarithmic_axis_has_plain_numbers():
    (axes,) = Chart.lay_out(chart([1, 2], log=True)).axes
    assert {"1", "2"} <= {label.get_text() for label in axes.get_yticklabels()}


def test_any_text_can_be_a_label_or_a_title():
    (picture,) = pictures_of([chart([1, 2], [r"$\nonsense$", "_under", "捕"], "../$^$ up")])
    assert picture.name == "up"
    assert picture.files["pdf"].startswith(b"%PDF")
    pixels = np.array(Image.open(io.BytesIO(picture.files["png"])).convert("RGB"))
    assert (pixels == (0x00, 0x9E, 0x73)).all(axis=2).any()  # the third series' colour


def test_a_crowded_chart_says_so_and_titles_may_repeat():
    first, second = pictures_of([chart([1, 2], ["a"] * (MAX_SERIES + 1))] * 2)
    assert not first.files
    assert "Narrow this one" in first.caption
    assert first.name != second.name


def test_a_figure_for_a_column_is_exactly_as_wide():
    pdf = draw(chart([1, 2], layout=Layout(3.25)))["pdf"]
    assert re.search(rb"/MediaBox \[ 0 0 (\S+)", pdf)[1] == b"234"  # points


@pytest.mark.parametrize("titled", [True, False])
def test_nothing_leaves_a_narrow_figure(titled):
    layout, title = Layout(3.25, titled), "A title that is far too long for one line of a column"
    names = ["the paper's agent, with random rollouts, as printed", "b"]
    scores = [Block("held-out", names, np.ones((2, 6)))]
    for each in (
        chart(names, [f"memory = {n}" for n in range(3)], title, layout=layout),
        HeatMap(title, "", names * 3, scores, layout),
    ):
        with rc_context(layout.look):
            figure = each.lay_out()
            figure.draw_without_rendering()
            box = figure.get_tightbbox()
        assert 0 <= box.x0 < box.x1 <= 3.25
        assert figure.get_suptitle().replace("\n", " ") == (title if titled else "")


def test_a_heat_map_writes_each_score_in_its_teammates_row():
    block = Block("modelled", ["a", "b"], np.array([[0.25, 1], [np.nan, 0.5]]))
    (axes,) = HeatMap("", "", ["x", "y"], [block]).lay_out().axes
    columns = {it.get_position()[0]: it.get_text() for it in axes.get_xticklabels()}
    rows = {it.get_position()[1]: it.get_text() for it in axes.get_yticklabels()}
    cells = {rows[it.get_position()[1]] + columns[it.get_position()[0]]: it for it in axes.texts}
    texts = {cell: text.get_text() for cell, text in cells.items()}
    assert texts == {"ax": "0.25", "ay": "1.00", "bx": "–", "by": "0.50"}


def test_a_counts_interval_stops_at_zero():
    series = Series("a", [0, 1], np.array([0.25, 2.0]), np.array([0.5, 0.5]), 0, floor=0)
    (axes,) = Chart.lay_out(Chart("", "", "x", [Panel("", "y", [series])], curves=True)).axes
    assert axes.collections[0].get_paths()[0].vertices[:, 1].min() == 0


def test_wide_numbers_under_narrow_panels_do_not_collide():
    series = Series("a", ["a rather long name"], np.array([-1000.0]), np.array([7500.0]), 0)
    figure = Chart.lay_out(Chart("", "", "", [Panel("", name, [series]) for name in "xy"]))
    figure.draw_without_rendering()
    boxes = [label.get_window_extent() for label in figure.axes[1].get_xticklabels()]
    assert all(left.x1 + 8 < right.x0 for left, right in pairwise(boxes))
