import shutil
from pathlib import Path

import pytest

from adhoclab.experiments.reports.figures import Plotter
from adhoclab.experiments.results import Results
from adhoclab.experiments.schema import Figure


@pytest.fixture
def results(tmp_path):
    return Results(shutil.copytree(Path(__file__).parent / "release-0.1.0/results", tmp_path / "r"))


def test_panels_of_numbers_rise_however_they_were_written(results):
    results.labels.reverse()
    chart = Plotter(results).chart(Figure(metric=("reward",), panels="memory"))
    titles = [panel.title for panel in chart.panels]
    assert len(titles) > 1
    assert titles == sorted(titles)


def test_an_axis_says_payoff_under_a_title_that_does_and_only_a_count_stops_at_zero(results):
    payoff, steps = (
        Plotter(results).chart(Figure(metric=("reward", "steps"), title="Payoff")).panels
    )
    assert (payoff.y_label, steps.y_label) == ("payoff", "steps")
    assert payoff.series[0].floor < steps.series[0].floor == 0
