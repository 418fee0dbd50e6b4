"""float32: nothing turns into float64 unseen, and all that is exact in float64 stays exact."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from perceptron_gui import load, train
from perceptron_gui.analysis.compare.many_starts import many_starts
from perceptron_gui.analysis.gradcheck.check import check_gradient
from perceptron_gui.core import fast
from perceptron_gui.core.data_defaults import defaults_for
from perceptron_gui.core.generators import generate
from perceptron_gui.core.history import Logged
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.training import step
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import Experiment, load_experiment, save_experiment
from tests.files.exported_runs import MODELS, start


def on_digits(**settings):
    digits = generate(Recipe.of(name="digits", points=120), 0)
    own = {"hidden": 8, "batch_size": 16, "epochs": 6, **settings}
    return Run.start(Settings.of(**defaults_for(digits) | own), digits)


def assert_same(state, other):
    assert state[2:] == other[2:]
    vectors = [state.parameters, *state.moments], [other.parameters, *other.moments]
    assert_array_equal(*vectors, strict=True)


def test_it_follows_from_the_data_unless_it_is_given(tmp_path):
    pictures = np.random.default_rng(0).integers(0, 256, (30, 8, 8))
    labels = np.arange(30) % 3
    assert train(pictures, labels, epochs=1).weights[0].dtype == np.float32
    assert train(pictures, labels, epochs=1, dtype="float64").weights[0].dtype == np.float64
    train(pictures.reshape(30, 64), labels, epochs=1).save(tmp_path / "table.perceptron")
    assert load(tmp_path / "table.perceptron").weights[0].dtype == np.float64


@pytest.mark.parametrize("settings", [*MODELS, {"data": "bumps", "hidden": 3}], ids=str)
def test_a_whole_update_is_in_float32_and_agrees_with_float64(settings):
    # With balanced classes, Adam would scale up a bias's gradient that is little but round-off.
    settings = {"data": "imbalanced", **settings}
    run = start(**settings, dtype="float32").advance(2)
    after, trace = step(run.problem, run.state)
    arrays = [after.parameters, *after.moments, *trace.forward.z, *trace.forward.a, *trace.deltas]
    assert {each.dtype.name for each in (*arrays, trace.gradient, trace.change)} == {"float32"}
    assert_allclose(after.parameters, start(**settings).advance(3).head.parameters, 1e-4, 1e-5)


def test_numpy_numbers_as_settings_do_not_make_it_float64():
    names = ("lr", "momentum", "l1", "l2", "dropout", "decay")
    run = on_digits(**dict.fromkeys(names, np.float64(0.1))).advance(2)
    assert run.head.parameters.dtype == np.float32


@pytest.mark.parametrize("standardize", [False, True])
def test_new_pictures_become_the_same_inputs_as_in_training(standardize):
    problem = on_digits(standardize=standardize).problem
    inputs = problem.inputs_at(problem.dataset.points[problem.training.rows])
    assert_array_equal(inputs, problem.training.inputs, strict=True)


@pytest.mark.parametrize("standardize", [False, True])
def test_edits_rewinding_and_files_are_exact(tmp_path, standardize):
    run = on_digits(optimizer="adam", lr=0.01, dropout=0.2, standardize=standardize, epochs=None)
    run = run.advance(5)
    run = run.edited(run.settings, run.dataset.added(np.linspace(0, 1, 400), 2)).advance(5)
    run = run.with_parameters(run.state.parameters.astype(float) / 3).advance(40)
    middle = run.state
    run = run.advance(40)
    save_experiment(tmp_path / "run.perceptron", Experiment(run))
    opened = load_experiment(tmp_path / "run.perceptron").run
    assert run.head.parameters.dtype == np.float32
    assert_same(opened.seek(middle.step).state, middle)
    assert_same(opened.seek(run.head.step - 1).state, run.seek(run.head.step - 1).state)
    assert_same(opened.advance(5).state, run.advance(5).state)


def test_a_member_of_a_stack_is_the_run_alone():
    stack = many_starts(start(hidden=3, optimizer="adam", decay=0.9, dtype="float32"), 3).stack
    assert stack.parameters.dtype == np.float32
    assert_allclose(stack.parameters[2], stack.open(2).head.parameters, 1e-5, 1e-6)


@pytest.mark.parametrize("steps", [0, 3])
def test_a_weight_that_float32_cannot_hold_is_refused(steps):
    run = start(dtype="float32").advance(steps)
    with pytest.raises(UserError, match=r"1e\+39 is too large for float32"):
        run.with_parameters(np.array([1, 1e39, 0]))


def test_divergence_ends_at_finite_numbers():
    run = start("blobs", output="identity", lr=10, epochs=500, dtype="float32").complete()
    assert run.stop_reason == "diverged"
    assert np.isfinite([*run.head.parameters, *run.epochs[Logged.LOSS]]).all()


def test_the_gradient_check_passes_and_catches_a_bug():
    run = on_digits(dropout=0.2).advance(10)
    check = check_gradient(run.problem, run.state)
    assert check.passed and check.counts["agrees"] > 50
    assert check_gradient(run.problem, run.state, "wrong-sign").outcome == "failed"


def test_a_gradient_whose_square_vanishes_is_still_recorded():
    deep = {"hidden": (3,) * 4, "init_scale": 1e-6}
    single, double = (start(**deep, dtype=name).advance(1) for name in ("float32", "float64"))
    assert 0 < double.gradients[2][0] < 1e-23
    assert_allclose(single.gradients[2], double.gradients[2], rtol=1e-4)


def test_the_moments_of_a_dead_neuron_never_become_subnormal(monkeypatch):
    def subnormal_moments():
        run = start(hidden=2, activation="relu", optimizer="momentum", epochs=None, dtype="float32")
        run = run.advance(3)
        run = run.with_parameters(
            np.full(run.problem.network.size, -99.0) * ~run.problem.network.is_weight
        )
        sizes = np.abs([state.moments for state in run.advance(1000).checkpoints.states])
        return np.count_nonzero((sizes > 0) & (sizes < np.finfo(np.float32).tiny))

    assert subnormal_moments() == 0
    monkeypatch.setattr(fast, "CLEARING_STEPS", 10**9)
    assert subnormal_moments() > 0


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        ("line", {"noise": 0, "epochs": 2000}),  # the loss ends as round-off, which jumps about
        ("xor", {"hidden": 9, "init": "zeros", "activation": "sigmoid", "epochs": 500}),
        ("xor", {"optimizer": "perceptron"}),
        ("circles", {"hidden": (4,) * 6, "activation": "sigmoid"}),
        ("blobs", {"output": "identity", "lr": 10}),
        ("digits", {"points": 200, "hidden": 19, "init": "zeros", "activation": "sigmoid"}),
        ("digits", {"points": 200, "hidden": 8, "activation": "relu", "lr": 1000, "epochs": 30}),
    ],
    ids=str,
)
def test_the_diagnosis_is_that_of_float64(data, settings):
    single, double = (train(data, **settings, dtype=name) for name in ("float32", "float64"))
    assert [each.code for each in single.findings] == [each.code for each in double.findings]
