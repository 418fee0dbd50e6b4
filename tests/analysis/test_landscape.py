import math

import numpy as np
import pytest

from perceptron_gui.analysis import loss_surface as ls
from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings


def start(name="blobs", points=None, **settings):
    data = generate(Recipe(name=name, points=points), 42)
    return Run.start(Settings.of(epochs=None, **settings), data)


def loss_grid(run, extent, shape, pair=(0, 1)):
    problem = run.problem
    return ls.loss_grid(
        ls.ParameterPlane(problem, run.state.parameters, pair), extent, shape, problem.training
    )


def test_the_by_hand_example_is_one_cell():
    data = Dataset.from_arrays([[1, 2], [-1, 0.5]], [1, 0])
    run = Run.start(Settings.of(standardize=False), data)
    assert loss_grid(run, Extent(0, 2, 0, 2), (1, 1)).loss[0, 0] == pytest.approx(0.2613322)


def test_every_cell_against_a_plain_loop(monkeypatch):
    monkeypatch.setattr("perceptron_gui.core.network.CHUNK_VALUES", 200)  # several stacks
    run = start("moons", 30, hidden=(2,), l2=0.1, l1=0.02).advance(5)
    found = loss_grid(run, Extent(-1, 4, 2, 5), (5, 3), pair=(7, 2)).loss
    training = run.problem.training
    for row, y in enumerate([2.5, 3.5, 4.5]):
        for column, x in enumerate([-0.5, 0.5, 1.5, 2.5, 3.5]):
            p = run.state.parameters.tolist()
            p[7], p[2] = x, y
            total = 0
            for (u, v), label in zip(training.inputs, training.labels, strict=True):
                h = [math.tanh(u * p[k] + v * p[2 + k] + p[4 + k]) for k in (0, 1)]
                a = 1 / (1 + math.exp(-(h[0] * p[6] + h[1] * p[7] + p[8])))
                total -= math.log(a if label else 1 - a)
            penalty = sum(0.05 * w * w + 0.02 * abs(w) for w in p[:4] + p[6:8])
            assert found[row, column] == pytest.approx(total / len(training.rows) + penalty)


def test_the_path_is_the_timeline_up_to_the_position():
    run = start(batch_size=16).advance(10).with_parameters(np.array([3.0, -2, 1])).advance(10)
    expected = [run.seek(k).state.parameters[[2, 0]] for k in range(16)]
    np.testing.assert_array_equal(ls.path_taken(run.seek(15), (2, 0)), expected)
    assert expected[10].tolist() == [1, 3]


def test_a_thinned_path_still_joins_the_start_to_the_position():
    run = start("and").advance(6_101)
    path = ls.path_taken(run, (0, 1))
    assert len(path) < 2_100
    np.testing.assert_array_equal(path[0], run.seek(0).state.parameters[:2])
    np.testing.assert_array_equal(path[-1], run.state.parameters[:2])


def test_an_extent_holds_its_path_at_any_scale():
    random = np.random.default_rng(0)
    for _trial in range(200):
        path = random.normal(size=(5, 2)) * 10 ** random.uniform(-3, 9, 2)
        path += random.normal(size=2) * 10 ** random.uniform(0, 30)
        for aspect in (None, 3.0):
            left, right, bottom, top = ls.room_for(path, 1, aspect)
            assert (path > (left, bottom)).all() and (path < (right, top)).all()
        assert (right - left) / (top - bottom) == pytest.approx(3)


def test_bad_scaling_makes_a_valley_and_a_zigzag_and_standardising_a_bowl():
    def shape(standardize):
        run = start("badly-scaled", standardize=standardize, output="identity")
        loss = loss_grid(run, Extent(-1.5, 1.5, -1.5, 1.5), (3, 3)).loss
        steps = np.diff(
            ls.path_taken(start("badly-scaled", standardize=standardize).advance(100), (0, 1))[:, 0]
        )
        turns = np.count_nonzero(steps[1:] * steps[:-1] < 0)
        return np.diff(loss[1], 2)[0] / np.diff(loss[:, 1], 2)[0], turns

    assert shape(True) == (pytest.approx(1), 0)
    narrowness, turns = shape(False)
    assert narrowness > 1e6 and turns > 20


@pytest.mark.parametrize("floor", [0.01, 5.0])
def test_contours_lie_at_the_losses_that_the_scale_says(floor):
    extent = Extent(-2, 2, -1, 1)
    x, y = np.meshgrid(*ls.cell_centres(extent, 300, 200))
    drawn = ls.relief(ls.Landscape(None, None, extent, floor + x * x + 3 * y * y))
    assert drawn.logarithmic == (floor < 1)
    u, v = drawn.contours[~np.isnan(drawn.contours[:, 0])].T
    levels = np.array([drawn.level((k + 0.5) / ls.CONTOURS) for k in range(ls.CONTOURS)])
    misses = np.abs((floor + u * u + 3 * v * v)[:, None] / levels - 1)
    assert misses.min(axis=1).max() < 0.01 and misses.min(axis=0).max() < 0.01


@pytest.mark.parametrize("loss", [[[1, 1], [1, 1]], [[np.inf, np.nan]] * 2, [[0, 1], [np.inf, 2]]])
def test_flat_and_overflowing_landscapes_can_be_drawn(loss):
    landscape = ls.Landscape(None, None, Extent(0, 1, 0, 1), np.array(loss, float))
    height = ls.relief(landscape).height
    assert ((height >= 0) & (height <= 1)).all()


def test_only_large_problems_are_sampled():
    assert len(ls.affordable(start().problem, 2_000_000, 3)[1].rows) == 140
    large = start(points=100_000).problem
    (columns, rows), sample = ls.affordable(large, 150_000_000, 3)
    assert 1_000 < len(sample.rows) < large.size
    assert columns * rows * len(sample.rows) < 150_000_000
    assert sample.labels.mean() == pytest.approx(0.5, abs=0.03)
