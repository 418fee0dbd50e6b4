import math

import numpy as np
import pytest
from sklearn.decomposition import PCA

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.surface.framing import Framing, outlines, scouted
from perceptron_gui.analysis.surface.paths import (
    extended,
    path_through,
    same_surface,
    share_held,
    states_on_its_surface,
)
from perceptron_gui.analysis.surface.plane import Plane, terrain_of
from perceptron_gui.analysis.surface.relief import CONTOURS, FINEST, relief
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings

X, Y = np.array([1.0, 2, 3, 4]), np.array([2, 2.5, 3.5, 4])


def start(name="blobs", points=None, **settings):
    data = generate(Recipe(name=name, points=points), 42)
    return Run.start(Settings.of(epochs=None, **settings), data)


def valley(**settings):
    data = Dataset.from_arrays(X[:, None], Y, task="regression")
    given = {"standardize": False, "weights": [[[-0.6]]], "biases": [[-2]], "epochs": None}
    return Run.start(Settings.of(**given, **settings), data)


def valley_loss(w, b):
    return sum((w * x + b - y) ** 2 for x, y in zip(X, Y, strict=True)) / 8


def relief_of(run, extent, cells, pair=(0, 1)):
    return relief(terrain_of(run.problem), Plane.of_pair(run.state.parameters, pair), extent, cells)


def small_network_loss(p, training):
    """Of a 2-2-1 network with tanh, L2 = 0.1 and L1 = 0.02."""
    total = 0
    for (u, v), label in zip(training.inputs, training.labels, strict=True):
        h = [math.tanh(u * p[k] + v * p[2 + k] + p[4 + k]) for k in (0, 1)]
        a = 1 / (1 + math.exp(-(h[0] * p[6] + h[1] * p[7] + p[8])))
        total -= math.log(a if label else 1 - a)
    return total / len(training.rows) + sum(0.05 * w * w + 0.02 * abs(w) for w in p[:4] + p[6:8])


def test_the_by_hand_example_is_one_cell():
    data = Dataset.from_arrays([[1, 2], [-1, 0.5]], [1, 0])
    run = Run.start(Settings.of(standardize=False), data)
    assert relief_of(run, Extent(0, 2, 0, 2), 1).loss[0, 0] == pytest.approx(0.2613322)


def test_every_cell_and_every_vertex_against_a_plain_loop(monkeypatch):
    monkeypatch.setattr("perceptron_gui.core.network.CHUNK_VALUES", 200)  # several stacks
    run = start("moons", 30, hidden=(2,), l2=0.1, l1=0.02, dropout=0.5, batch_size=4).advance(20)
    found, training = relief_of(run, Extent(-1, 5, 2, 5), 3, pair=(7, 2)), run.problem.training
    for row, y in enumerate([2.5, 3.5, 4.5]):
        for column, x in enumerate([0, 2, 4]):
            p = run.state.parameters.tolist()
            p[7], p[2] = x, y
            assert found.loss[row, column] == pytest.approx(small_network_loss(p, training))
    path = path_through(states_on_its_surface(run, 100), found.terrain, found.plane)
    assert path.steps.tolist() == list(range(21))
    for step in range(21):
        p = run.seek(step).state.parameters
        assert path.places[step] == pytest.approx(p[[7, 2]])
        assert path.losses[step] == pytest.approx(small_network_loss(p.tolist(), training))
        others = np.delete(p - run.state.parameters, [7, 2])
        assert path.distances[step] == pytest.approx(np.linalg.norm(others))


def test_the_principal_plane_and_its_share_are_those_of_scikit_learn():
    runs = [start("moons", 40, hidden=(4, 3), optimizer=name) for name in ("adam", "momentum")]
    states = [states_on_its_surface(run.advance(80), 100) for run in runs]
    paths = [np.array([state.parameters for state in own]) for own in states]
    plane, pca = Plane.principal(paths), PCA(2, svd_solver="full").fit(np.concatenate(paths))
    assert np.abs(plane.axes @ pca.components_.T) == pytest.approx(np.eye(2), abs=1e-9)
    seen = [path_through(own, terrain_of(runs[0].problem), plane) for own in states]
    assert np.abs(seen[0].places) == pytest.approx(np.abs(pca.transform(paths[0])))
    assert share_held(seen) == pytest.approx(pca.explained_variance_ratio_.sum())
    assert 0.5 < share_held(seen) < 0.9999
    assert seen[0].places[-1, 0] > seen[0].places[0, 0]
    assert math.isnan(share_held([path_through(states[0][:1], terrain_of(runs[0].problem), plane)]))


def test_a_start_is_moved_along_the_plane_only():
    random = np.random.default_rng(0)
    plane, parameters = Plane.principal([random.normal(size=(9, 6))]), random.normal(size=6)
    moved = plane.moved(parameters, np.array([3.0, -1]))
    assert plane.places_of(moved) == pytest.approx([3, -1])
    assert np.linalg.matrix_rank(np.vstack([plane.axes, moved - parameters]), 1e-9) == 2


@pytest.mark.parametrize(
    ("changes", "same"),
    [
        ({"lr": 3, "optimizer": "adam", "batch_size": 5, "dropout": 0.5}, True),
        ({"init": "large", "start": 4}, True),
        ({"l1": 0.1}, False),
        ({"l2": 0.1}, False),
        ({"loss": "squared-error"}, False),
        ({"activation": "relu"}, False),
        ({"standardize": False}, False),
        ({"class_weight": "balanced"}, False),
        ({"features": ("x1", "x1*x2")}, False),
    ],
)
def test_runs_share_a_surface_exactly_if_they_share_the_loss(changes, same):
    data = start("moons", 30).dataset.added([0, 1], 1).added([1, 1], 1)
    one, other = (Run.start(Settings.of(hidden=(2,), **own), data) for own in ({}, changes))
    losses = [terrain_of(run.problem).loss_of(one.state.parameters) for run in (one, other)]
    assert same_surface(one.segments[0], other.segments[0]) == same == (losses[0] == losses[1])


def test_other_points_are_another_surface():
    assert not same_surface(start("and").segments[0], start("or").segments[0])
    assert same_surface(start("and").segments[0], start("and").segments[0])


def test_a_path_ends_at_an_edit_that_changes_the_surface_and_at_no_other():
    def steps(run):
        return [state.step for state in states_on_its_surface(run, 100)]

    run = start().advance(4)
    run = run.edited(run.settings.changed(lr=1), run.dataset).advance(4)
    run = run.edited(run.settings.changed(l2=0.1), run.dataset).advance(4)
    assert steps(run) == [8, 9, 10, 11, 12]
    assert steps(run.seek(2)) == list(range(8))


def test_a_thinned_path_still_joins_the_start_to_the_end():
    run = start("and").advance(6_101)
    states = states_on_its_surface(run.seek(40), 200)
    assert len(states) <= 202 and (states[0].step, states[-1].step) == (0, 6_101)


def test_a_path_that_is_extended_is_the_path_worked_out_afresh():
    run = start("and", optimizer="momentum")
    terrain, plane = terrain_of(run.problem), Plane.of_pair(run.state.parameters, (0, 1))
    path = path_through([run.state], terrain, plane)
    for steps in (1, 0, 5, 30, -20, 3, 90, 1, -200, 8):
        run = run.advance(steps)
        if steps < 0:
            run = run.with_parameters(run.state.parameters + 1)
        states = states_on_its_surface(run, 40)
        path, fresh = extended(path, states, terrain, plane), path_through(states, terrain, plane)
        for found, expected in zip(path[1:], fresh[1:], strict=True):
            assert found == pytest.approx(expected)


@pytest.mark.parametrize("extent", [Extent(-1, 3, -3, 4), Extent(0.69, 0.72, 1.2, 1.3)])
def test_heights_and_contours_lie_at_the_losses_that_the_scale_says(extent):
    made = relief_of(valley(), extent, FINEST)
    places = np.random.default_rng(0).uniform(*extent.corners, (500, 2))
    inner = places[
        (np.abs(places - extent.corners.mean(0)) < 0.49 * np.ptp(extent.corners, 0)).all(1)
    ]
    assert made.height_at(inner) == pytest.approx(
        made.scale.height(valley_loss(*inner.T)), abs=0.01
    )
    w, b, level = made.contours[~np.isnan(made.contours[:, 0])].T
    assert len(set(level)) == CONTOURS
    assert made.scale.height(valley_loss(w, b)) == pytest.approx(level, abs=0.01)
    assert [made.scale.loss(height) for height in (0, 1)] == pytest.approx(
        [made.loss.min(), made.loss.max()]
    )
    assert made.scale.height(np.array(made.scale.loss(0.3))) == pytest.approx(0.3)


@pytest.mark.parametrize("reach", [1e150, 2e154, 1e200])
def test_a_surface_that_overflows_can_be_drawn(reach):
    made = relief_of(valley(), Extent(-reach, reach, -reach, reach), 20)
    assert ((made.heights >= 0) & (made.heights <= 1)).all()
    assert (made.scale.height(made.loss)[~np.isfinite(made.loss)] == 1).all()


def test_a_flat_surface_has_no_height_and_no_contours():
    made = relief_of(start(output="relu", biases=[[-100]]), Extent(-1, 1, -1, 1), 20)
    assert made.scale.flat and not made.heights.any() and not len(made.contours)


def test_the_picture_holds_its_paths_at_any_scale():
    random = np.random.default_rng(0)
    for _trial in range(200):
        places = random.normal(size=(5, 2)) * 10 ** random.uniform(-3, 9, 2)
        places += random.normal(size=2) * 10 ** random.uniform(0, 30)
        framing = Framing.around(places, places[-1])
        for aspect in (0.5, 1, 3):
            low, high = framing.extent(aspect, 1).corners
            assert (places > low).all() and (places < high).all()
        low, high = framing.extent(1, 100).corners  # zooming closes in on the focus
        assert (places[-1] > low).all() and (places[-1] < high).all()


def test_only_a_long_thin_path_gets_unequal_scales():
    def framing(*end):
        return Framing.around(np.array([(0, 0), end], dtype=float), np.zeros(2))

    left, right, bottom, top = framing(3, 2).extent(2, 1)
    assert framing(3, 2).equal_scales and (right - left) / (top - bottom) == pytest.approx(2)
    assert not framing(30, 0.1).equal_scales


def test_a_run_that_diverges_leaves_room_for_the_others():
    good, bad = (scouted(valley(lr=rate)) for rate in (0.1, 0.3))
    assert good.head.step == 300 and np.abs(bad.head.parameters).max() > 1e20
    assert np.abs(np.concatenate(outlines([good, bad]))).max() < 10


def test_only_large_problems_are_sampled():
    assert len(terrain_of(start().problem).sample.rows) == 140
    sample = terrain_of(start(points=100_000).problem).sample
    assert len(sample.rows) == 2_000 and sample.labels.mean() == pytest.approx(0.5, abs=0.04)
