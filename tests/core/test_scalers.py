"""Nothing about a point that does not train may reach the network."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings


@pytest.fixture
def data():
    random = np.random.default_rng(0)
    x, y = random.normal(5, 2, (50, 3)), random.lognormal(3, 1, (50, 2))
    table = Dataset.from_arrays(x[:40], y[:40]).with_test_points(x[40:], y[40:], "test.csv")
    return table.split(0.3, 42)


def test_both_scalers_are_fitted_on_the_training_points_alone(data):
    run = Run.start(Settings.of(), data).advance(2)
    edited = run.edited(run.settings, run.dataset.added([0, 0, 0], [500, 1]))
    for problem, count in ((run.problem, 28), (edited.problem, 29)):
        dataset = problem.dataset
        training = ~(dataset.held_out | dataset.testing)
        assert training.sum() == count
        for scaler, values in (
            (problem.scaler, dataset.points),
            (problem.target_scaler, dataset.labels),
        ):
            oracle = StandardScaler().fit(values[training])
            np.testing.assert_allclose(scaler, [oracle.mean_, oracle.scale_])


def test_other_validation_and_test_points_give_the_same_weights(data):
    factor = np.where(data.held_out | data.testing, 100, 1)[:, None]
    other = replace(data, points=data.points * factor, labels=data.labels * factor)
    first, second = (Run.start(Settings.of(hidden=3), each).advance(5) for each in (data, other))
    assert first.score.validation_loss != second.score.validation_loss
    np.testing.assert_equal(first.head.parameters, second.head.parameters)
