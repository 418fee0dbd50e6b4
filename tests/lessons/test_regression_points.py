"""A lesson's own points for regression."""

import pytest

from perceptron_gui.lessons.figures import LessonState, value_of
from perceptron_gui.lessons.setup import Setup

VALUES = {"values": [[0, 1], [2, 7]]}


@pytest.mark.parametrize(("standardize", "predicted"), [(False, 2), (True, 4 + 3 * 1)])
def test_a_residual_is_in_the_targets_own_units(standardize, predicted):
    setup = Setup.of(VALUES, {"standardize": standardize, "weights": [[[1]]]})
    run = setup.run(lambda share: None)
    assert value_of("point2_residual", LessonState(run, run)) == pytest.approx(7 - predicted)


def test_a_stages_points_replace_those_of_the_preset():
    rows = {"rows": [[0, 0, 0], [1, 1, 1]]}
    assert Setup.of(rows, VALUES).dataset.regression
    assert not Setup.of(VALUES, rows).dataset.regression
    assert len(Setup.of(VALUES, {"data": "sine"}).dataset) == 40
