import numpy as np
import pytest

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.neurons.maps import neuron_maps, position
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.settings import Settings


def test_maps_are_in_the_datas_own_units_with_row_0_at_the_bottom():
    data = Dataset.from_arrays([[100, 0], [300, 2]], [0, 1])  # means 200 and 1; spreads 100 and 1
    problem = Problem(Settings.of(hidden=(2,), activation="relu", output="tanh"), data)
    parameters = np.array([1.0, 0, 3, 0, 0.5, -1, 1, 1, 0])
    maps = neuron_maps(problem, parameters, Extent(0, 400, 0, 4), 2)
    first = position(problem.network, Neuron(0, 0))
    assert maps.values[first] == pytest.approx(np.array([[0, 1.5], [5.5, 7.5]]))
    assert maps.values[-1] == pytest.approx(np.tanh(maps.values[first]))
    # The second neuron is dead, and still has a scale.
    assert (maps.low[first:].tolist(), maps.high[first:].tolist()) == ([-7.5, -1, -1], [7.5, 1, 1])
