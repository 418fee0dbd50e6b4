"""Slices and curves, against the whole network worked out with plain numpy."""

import numpy as np
import pytest

from perceptron_gui.analysis.boundary import curves
from perceptron_gui.analysis.boundary.slices import Slice
from perceptron_gui.analysis.boundary.surfaces import data_extent, neuron_lines, surface
from perceptron_gui.analysis.neurons.hidden_space import hidden_space
from perceptron_gui.analysis.neurons.maps import neuron_maps
from perceptron_gui.analysis.neurons.morph import morph
from perceptron_gui.core.features import POWERS
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from tests.shapes import built_in, iris, layers_at, predicted_at, quantities

SIZE = 24
MODELS = {
    "plain": {},
    "no bias": {"bias": False},
    "raw": {"standardize": False, "lr": 1e-4},
    "features": {"features": ("x1", "x2", "x1*x2", "sin(x2)")},
    "one feature": {"features": ("x2^2",)},
}
slices = pytest.mark.parametrize(
    ("wanted", "row", "off"),
    [((0, 1), None, None), ((3, 1), 7, None), ((2, 3), None, None), ((3, 2), 40, 0)],
)


def trained(dataset, off=None, **settings):
    off = () if off is None else (dataset.columns[off],)
    given = {"hidden": 3, "activation": "tanh", "columns_off": off, **settings}
    return Run.start(Settings.of(**given), dataset).advance(30)


def on_the_slice(run, places, wanted, row):
    dataset = run.problem.dataset
    through = dataset.points[~dataset.validating].mean(0) if row is None else dataset.points[row]
    points = np.tile(through, (len(places), 1))
    points[:, wanted] = places
    return points


def cut_of(run, wanted, row, target=0):
    cut = Slice.of(run.problem, wanted, target, row)
    extent = data_extent(run.problem, cut)
    return cut, extent, on_the_slice(run, extent.centres(SIZE), wanted, row)


@slices
@pytest.mark.parametrize("model", MODELS)
def test_a_slice_shows_the_whole_networks_classes(model, wanted, row, off):
    run = trained(iris(), off, **MODELS[model])
    cut, extent, points = cut_of(run, wanted, row)
    regions = surface(run.problem, run.state.parameters, extent, SIZE, cut)
    assert np.array_equal(regions.classes.ravel(), predicted_at(run, points))
    for k, lines in neuron_lines(run.problem, run.state.parameters, extent, [0, 2], cut).items():
        for line in lines:
            z = layers_at(run, on_the_slice(run, line, wanted, row))[0][:, k]
            assert z == pytest.approx(0, abs=0.01)


@slices
@pytest.mark.parametrize("model", MODELS)
def test_a_slice_shows_the_whole_networks_values_and_neurons(model, wanted, row, off):
    run = trained(quantities(5, 2), off, **MODELS[model])
    cut, extent, points = cut_of(run, wanted, row, target=1)
    shown = surface(run.problem, run.state.parameters, extent, SIZE, cut)
    (hidden, values), true = layers_at(run, points), run.dataset.labels[:, 1]
    shares = np.interp(values[:, 1], (true.min(), true.max()), (-1, 1))
    assert ((2 * shown.classes - 1) * shown.confidence).ravel() == pytest.approx(shares, abs=1e-4)
    maps = neuron_maps(run.problem, run.state.parameters, extent, SIZE, cut)
    assert pytest.approx(np.tanh(hidden), abs=1e-4) == maps.values[-5:-2].reshape(3, -1).T


def test_hidden_space_places_each_point_by_all_of_its_columns():
    run = trained(iris())
    cut = Slice.of(run.problem, (3, 0))
    space = hidden_space(run.problem, run.state.parameters, 0, first_neuron=1, cut=cut)
    start, end = (morph(space, share, np.arange(150), None, False) for share in (0, 1))
    assert np.array_equal(start.points, run.dataset.points[:, [3, 0]])
    outputs = np.tanh(layers_at(run, run.dataset.points)[0])
    assert end.points == pytest.approx(outputs[:, 1:], abs=1e-7)


@pytest.mark.parametrize("settings", [{}, {"bias": False}, {"standardize": False, "lr": 1e-5}])
@pytest.mark.parametrize("hidden", [3, (4, 2)])
def test_the_contributions_add_up_to_the_curve(hidden, settings):
    run = trained(quantities(1, 2), hidden=hidden, **settings)
    cut = Slice.of(run.problem, target=1)
    extent = data_extent(run.problem, cut)
    [curve] = surface(run.problem, run.state.parameters, extent, SIZE, cut).boundary
    assert curve[:, 1] == pytest.approx(predicted_at(run, curve[:, :1])[:, 1])
    bias, parts = curves.contributions(run.problem, run.state.parameters, extent, cut)
    assert len(parts) == run.settings.hidden[-1]
    assert bias + sum(part[:, 1] - bias for part in parts) == pytest.approx(curve[:, 1])


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("degree", [1, 3, 9])
def test_least_squares_is_numpys_polynomial(degree, standardize):
    settings = Settings.of(features=POWERS[:degree], standardize=standardize)
    problem = Run.start(settings, built_in("sine")).problem
    x, y = (v[problem.training.rows, 0] for v in (problem.dataset.points, problem.dataset.labels))
    curve = curves.least_squares_curve(problem, data_extent(problem), Slice.of(problem))
    assert curve[:, 1] == pytest.approx(np.polynomial.Polynomial.fit(x, y, degree)(curve[:, 0]))
