import io
from itertools import pairwise

import numpy as np
from PIL import Image

from adhoclab.viz.report.charts import MAX_SERIES, Chart, Panel, Series, lay_out
from adhoclab.viz.report.page import pictures_of


def chart(x, labels=("a",), title="A title", **options):
    mean, margin = np.array([3.0, 1.0]), np.array([0.5, 0.25])
    series = [Series(label, x, mean, margin, style) for style, label in enumerate(labels)]
    return Chart(title, "", "x", [Panel("", "y", series)], **options)


def test_points_run_in_order_and_bars_span_the_interval():
    (axes,) = lay_out(chart([20, 10])).axes
    bars = axes.collections[0].get_segments()
    np.testing.assert_allclose(bars, [[[10, 0.75], [10, 1.25]], [[20, 2.5], [20, 3.5]]])


def test_a_band_spans_the_interval():
    (axes,) = lay_out(chart([0, 1], curves=True)).axes
    corners = set(map(tuple, axes.collections[0].get_paths()[0].vertices))
    assert corners == {(0, 2.5), (0, 3.5), (1, 0.75), (1, 1.25)}


def test_names_read_down_the_side():
    (axes,) = lay_out(chart(["first", "second"])).axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["first", "second"]
    bars = axes.collections[0].get_segments()
    np.testing.assert_allclose(bars, [[[2.5, 0], [3.5, 0]], [[0.75, 1], [1.25, 1]]])


def test_a_logarithmic_axis_has_plain_numbers():
    (axes,) = lay_out(chart([1, 2], log=True)).axes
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


def test_a_counts_interval_stops_at_zero():
    series = Series("a", [0, 1], np.array([0.25, 2.0]), np.array([0.5, 0.5]), 0, floor=0)
    (axes,) = lay_out(Chart("", "", "x", [Panel("", "y", [series])], curves=True)).axes
    assert axes.collections[0].get_paths()[0].vertices[:, 1].min() == 0


def test_wide_numbers_under_narrow_panels_do_not_collide():
    series = Series("a", ["a rather long name"], np.array([-1000.0]), np.array([7500.0]), 0)
    figure = lay_out(Chart("", "", "", [Panel("", name, [series]) for name in "xy"]))
    figure.draw_without_rendering()
    boxes = [label.get_window_extent() for label in figure.axes[1].get_xticklabels()]
    assert all(left.x1 + 8 < right.x0 for left, right in pairwise(boxes))
