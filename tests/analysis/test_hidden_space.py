import numpy as np
import pytest

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.neurons.hidden_space import hidden_space
from perceptron_gui.analysis.neurons.morph import morph
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings


def trained(data, steps=60, points=None, **settings):
    if isinstance(data, str):
        data = generate(Recipe.of(name=data, points=points), 1)
    given = {"optimizer": "adam", "lr": 0.03, "epochs": None, **settings}
    return Run.start(Settings.of(**given), data).advance(steps)


def space_of(run, layer=None, first_neuron=None):
    layer = len(run.settings.hidden) - 1 if layer is None else layer
    return hidden_space(run.problem, run.state.parameters, layer, first_neuron)


def morphed(run, share, **choice):
    return morph(space_of(run, **choice), share, np.arange(len(run.dataset)), None, moving=False)


def forward(run):
    inputs = run.problem.inputs_at(run.dataset.points)
    return run.problem.network.forward(run.state.parameters, inputs)


def in_view(made, points):
    low, high = np.reshape(made.extent, (2, 2)).T
    return (points - low) / (high - low)


@pytest.mark.parametrize("hidden", [(1,), (2,), (3,), (64,), (8, 8, 5)])
@pytest.mark.parametrize(
    "model", [{}, {"activation": "relu", "output": "identity"}, {"output": "tanh", "bias": False}]
)
def test_the_boundary_is_exactly_straight_and_splits_the_predictions(hidden, model):
    run = trained("moons", hidden=hidden, **model)
    network, made = run.problem.network, morphed(run, 1)
    w, b = (layers[-1].ravel() for layers in network.unpack(run.state.parameters))
    length = np.linalg.norm(w) if len(w) > 1 else w[0]
    across = (network.output.threshold - b[0]) / length
    assert made.points[:, 0] == pytest.approx(forward(run).a[-2] @ w / length, abs=1e-7)
    [line] = made.boundary
    assert line[:, 0] == pytest.approx(across, abs=1e-12)
    predicted = run.problem.task.predict(forward(run).z[-1])
    assert np.array_equal((made.points[:, 0] - across) * length >= 0, predicted)


@pytest.mark.parametrize("width", [2, 3, 20])
@pytest.mark.parametrize("output", ["softmax", "sigmoid"])
def test_two_axes_decide_among_three_classes(width, output):
    run = trained("three-classes", hidden=width, output=output)
    space, z = space_of(run), forward(run).z[-1]
    sums = space.output_sums(space.place(run.dataset.points))
    assert sums - sums[:, :1] == pytest.approx(z - z[:, :1])
    made = morphed(run, 1)
    across, up = (in_view(made, made.points) * len(made.regions.classes)).astype(int).T
    assert (made.regions.classes[up, across] == z.argmax(axis=1)).mean() > 0.97


def test_no_boundary_is_drawn_where_two_axes_do_not_decide():
    deep, rng = trained("moons", hidden=(2, 4)), np.random.default_rng(0)
    five = trained(Dataset.from_arrays(rng.normal(size=(50, 2)), np.arange(50) % 5), hidden=6)
    for made in (morphed(deep, 1, layer=0), morphed(deep, 1, first_neuron=1), morphed(five, 1)):
        assert made.regions is None and not made.boundary


@pytest.mark.parametrize("layer", [0, 1])
def test_the_axes_are_square_and_turn_smoothly(layer):
    run = trained("circles", 5, hidden=(6, 6), optimizer="sgd", lr=0.1)
    before = space_of(run, layer).basis
    for _step in range(40):
        run = run.advance(1)
        basis = space_of(run, layer).basis
        assert basis.T @ basis == pytest.approx(np.eye(2))
        assert ((basis * before).sum(axis=0) > 0.9).all()
        before = basis


def test_the_books_xor_has_both_points_of_class_1_in_one_place():
    """Goodfellow, Bengio and Courville, Deep Learning, section 6.1."""
    xor = Dataset.from_arrays([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    start = {"weights": [[[1, 1], [1, 1]], [[1], [-2]]], "biases": [[0, -1], [0]]}
    run = trained(
        xor, 0, hidden=2, activation="relu", output="identity", standardize=False, **start
    )
    made = morphed(run, 1, first_neuron=0)
    assert made.points == pytest.approx(np.array([[0, 0], [1, 0], [1, 0], [2, 1]]), abs=1e-7)
    assert np.concatenate(made.boundary) @ [1, -2] == pytest.approx(0.5)


@pytest.mark.parametrize("activation", ["tanh", "step"])
def test_the_morph_goes_evenly_from_the_data_to_the_layers_outputs(activation):
    run = trained("badly-scaled", hidden=3, activation=activation)
    start, end = (morphed(run, share, first_neuron=2) for share in (0, 1))
    assert start.extent == Extent.around(run.dataset.points)
    assert np.array_equal(start.points, run.dataset.points)
    assert end.points == pytest.approx(forward(run).a[1][:, [2, 0]], abs=1e-7)
    for share in (0.01, 0.5, 0.99):
        made = morphed(run, share, first_neuron=2)
        for name in ("points", "grid"):
            first, last, now = (in_view(each, getattr(each, name)) for each in (start, end, made))
            np.testing.assert_allclose(now, (1 - share) * first + share * last, atol=1e-7)
            assert np.nanmin(now) > -1e-9 and np.nanmax(now) < 1 + 1e-9


def test_the_bent_boundary_arrives_on_the_straight_one():
    run = trained("circles", 150, hidden=6)
    near, end = morphed(run, 0.999), morphed(run, 1)
    across = in_view(end, end.boundary[0])[0, 0]
    assert in_view(near, np.concatenate(near.boundary))[:, 0] == pytest.approx(across, abs=0.005)


def test_of_many_points_the_selected_one_is_kept():
    run = trained("moons", 1, points=9000, hidden=3)
    made = morph(space_of(run), 1, np.arange(9000), 4001, moving=True)
    assert made.sampled and 4001 in made.rows and len(made.rows) <= 1001
    assert made.points == pytest.approx(
        space_of(run).place(run.dataset.points[made.rows]), abs=1e-7
    )


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_round_off_is_no_boundary(share):
    run = trained("xor", 2000, hidden=3, activation="identity", optimizer="sgd", lr=0.5)
    made = morphed(run, share)
    assert not made.boundary and (share == 0.5 or made.regions.undecided)


@pytest.mark.parametrize("share", [0, 0.5, 1])
@pytest.mark.parametrize(
    ("data", "model"),
    [
        ("empty", {}),
        ("blobs", {"init": "zeros"}),
        ("blobs", {"activation": "identity", "output": "identity", "optimizer": "sgd", "lr": 1e3}),
    ],
)
def test_empty_flat_and_overflowing_runs_have_a_view(data, model, share):
    left, right, bottom, top = morphed(trained(data, hidden=(3, 3), **model), share).extent
    assert -np.inf < left < right < np.inf and -np.inf < bottom < top < np.inf


@pytest.mark.parametrize("activation", ["tanh", "sigmoid"], ids=["spread out", "faint"])
def test_a_large_network_that_moves_is_placed_to_within_a_pixel(activation):
    run = trained("spirals", 2, hidden=(32,) * 8, activation=activation, optimizer="sgd")
    exact = morphed(run, 1)
    moving = morph(space_of(run), 1, exact.rows, None, moving=True)
    assert in_view(exact, moving.points) == pytest.approx(in_view(exact, exact.points), abs=1e-3)
