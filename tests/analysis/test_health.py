import numpy as np
import pytest

from perceptron_gui.analysis.neurons.health import neuron_health
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.settings import Settings


def on_a_line(points, **settings):
    """x₁ = 0, 1, 2 … so that a bias picks how many points lie on each side of a neuron."""
    x = np.column_stack([np.arange(points), np.zeros(points)])
    data = Dataset.from_arrays(x, np.arange(points) % 2)
    return Problem(Settings.of(standardize=False, validation=0, **settings), data)


def test_dead_means_every_point_and_nearly_dead_95_percent():
    problem = on_a_line(100, hidden=(4,), activation="relu")
    parameters = np.zeros(problem.network.size)
    parameters[:4] = 1
    parameters[8:12] = -99, -98, -94, -93  # z = 0 counts as flat
    hidden, output = neuron_health(problem, parameters)
    assert hidden.flat_share.tolist() == [1, 0.99, 0.95, 0.94]
    assert hidden.dead.tolist() == [True, False, False, False]
    assert hidden.nearly_dead.tolist() == [False, True, True, False]
    assert not hidden.saturated.any() and not output.dead.any()


def test_one_live_point_in_the_last_chunk_keeps_a_neuron_alive():
    (layer,) = neuron_health(on_a_line(100_000, output="relu"), np.array([1, 0, -99_998.5]))
    assert layer.flat_share[0] == 0.99999
    assert layer.nearly_dead[0] and not layer.dead[0]


@pytest.mark.parametrize(
    ("output", "flat", "saturated"),
    [("sigmoid", 0, 0.91), ("tanh", 0, 0.95), ("step", 1, 0), ("leaky-relu", 0, 0)],
)
def test_each_activation_has_its_own_flat_region(output, flat, saturated):
    (layer,) = neuron_health(on_a_line(100, output=output), np.array([1.0, 0, -50]))
    assert (layer.flat_share[0], layer.saturated_share[0]) == (flat, saturated)
    assert layer.saturated[0] == (output == "tanh")


def test_without_points_nothing_is_dead():
    (layer,) = neuron_health(on_a_line(0, output="relu"), np.zeros(3))
    assert not layer.dead.any()
