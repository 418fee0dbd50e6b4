"""Each demonstration shows what its lesson says."""

from functools import cache

import numpy as np
import pytest

from perceptron_gui.analysis.compare.behaviour import is_diverging
from perceptron_gui.analysis.compare.error_curve import errors_of, lowest, ordered_by
from perceptron_gui.analysis.compare.variants import PRESETS
from perceptron_gui.core.history import Logged


@cache
def played(name):
    return [run.complete() for run in PRESETS[name].demonstration.runs()]


def path(run):
    return np.array([state.parameters for state in run.states_up_to(run.head, 1000)])


def turns_back(run):
    """For each step, whether it goes against the one before."""
    moves = np.diff(path(run), axis=0)
    return np.vecdot(moves[1:], moves[:-1]) < 0


def first_epoch(reached):
    return np.flatnonzero(reached)[0]


@pytest.mark.parametrize("name", PRESETS)
def test_it_takes_five_to_ten_seconds_and_says_what_differs(name):
    shown = PRESETS[name].demonstration
    runs = shown.runs()
    first = runs[0]
    assert 3 <= len(runs) <= 5
    assert shown.speed in (10, 30, 60, 250, 1000)
    assert 5 <= first.settings.epochs * first.problem.steps_per_epoch / shown.speed <= 10
    differing = {key for run in runs for key in run.settings.differences(first.settings)}
    assert (differing or {"points"}) == shown.varied
    assert all(run.head.step == 0 for run in runs)
    assert shown.view != "landscape" or first.problem.network.size == 2


def test_rates():
    slow, good, zigzag, wild = runs = played("rates")
    assert slow.score.loss > 100 * good.score.loss
    assert good.score.loss == min(run.score.loss for run in runs) == pytest.approx(0.00625, 0.02)
    assert not turns_back(good)[2:].any()
    assert turns_back(zigzag).all()
    assert (np.diff(np.linalg.norm(np.diff(path(wild), axis=0), axis=1)) > 0).all()
    assert [is_diverging(run, run.score.loss) for run in runs] == [False, False, False, True]


def test_momentum():
    runs = played("momentum")
    last_far = [np.flatnonzero(run.epochs[Logged.LOSS] > 0.00635)[-1] for run in runs]
    assert last_far[2] < min(last_far[:2] + last_far[3:]) / 2
    assert runs[1].score.loss < runs[0].score.loss
    assert path(runs[3])[:, 1].max() > 1.25 + 1
    assert np.count_nonzero(np.diff(runs[3].epochs[Logged.LOSS][150:]) > 0) > 30


def test_batch_sizes():
    runs = played("batch-sizes")
    x, y = runs[0].dataset.points.ravel(), runs[0].dataset.labels.ravel()
    best = np.polyfit(x, y, 1)
    least = np.mean((np.polyval(best, x) - y) ** 2) / 2
    epochs = [first_epoch(run.epochs[Logged.LOSS] < 1.5 * least) for run in runs]
    assert epochs == sorted(set(epochs))
    assert np.linalg.norm(path(runs[0])[-100:] - best, axis=1).mean() > 0.15
    assert runs[0].epochs[Logged.LOSS][10:].max() > 1.5 * least
    assert (np.diff(runs[-1].epochs[Logged.LOSS]) < 0).all()


def test_optimizers():
    descent, *others = played("optimizers")
    assert descent.settings.lr == others[0].settings.lr
    assert descent.epochs[Logged.METRIC].max() < 0.75
    assert all(run.epochs[Logged.METRIC][-20:].max() > 0.97 for run in others)


def test_classic():
    entropy, squared, relu, rule = runs = played("classic")
    assert [run.epochs[Logged.METRIC][0] for run in runs] == [0, 0, 0, 0]
    epochs = [first_epoch(run.epochs[Logged.METRIC] > 0.95) for run in (rule, entropy, squared)]
    assert epochs[0] < epochs[1] < 50 < 300 < epochs[2]
    assert relu.score.metric == 0.5
    z = relu.problem.network.outputs(relu.state.parameters, relu.problem.training.inputs)[0]
    assert (z <= 0).mean() >= 0.95


def test_activations():
    relu, tanh, sigmoid, identity = played("activations")
    assert min(relu.score.metric, tanh.score.metric) >= 0.99
    assert min(sigmoid.score.loss, identity.score.loss) > 0.69
    first_layer, *_others, last_layer = sigmoid.gradients.rows[0, 2:]
    assert first_layer < last_layer / 100
    z = identity.problem.network.outputs(
        identity.state.parameters, np.array([[0, 1], [1, 3], [2, 5.0]])
    )[0]
    assert z[1] == pytest.approx((z[0] + z[2]) / 2)


def test_scaling():
    standardised, *raw = played("scaling")
    spread = standardised.dataset.points.std(axis=0)
    assert spread[0] / spread[1] == pytest.approx(1000, rel=0.05)
    assert standardised.epochs[Logged.METRIC][3:].min() > 0.99
    assert all(run.epochs[Logged.METRIC].max() < 0.6 for run in raw)


def errors(name, seed):
    """The training and the held-out errors: at the demonstration's own seed, or at another."""
    shown = PRESETS[name].demonstration
    if seed is not None:
        shown = shown._replace(settings={**shown.settings, "seed": seed})
    found = [errors_of(run.complete()) for run in shown.runs()]
    return np.array([each[:2] for each in found]).T


other_seeds_too = pytest.mark.parametrize("seed", [None, 1, 2])


@other_seeds_too
def test_width(seed):
    training, new = errors("width", seed)
    assert (np.diff(training) <= 0).all()
    assert min(new[0], new[1], new[3], new[4]) > new[2] + 0.025


@other_seeds_too
def test_degree(seed):
    training, new = errors("degree", seed)
    assert training.argmin() == 4
    assert min(new[0], new[4]) > 1.5 * new[1]
    assert max(new[1:3]) < 0.33  # the noise alone gives 0.25


@other_seeds_too
def test_points(seed):
    training, validation = errors("points", seed)
    assert training[0] == 0 and validation[0] > 0.14
    assert abs(validation[-1] - training[-1]) < 0.07
    assert validation[-1] < validation[0] / 2


@other_seeds_too
def test_regularisation(seed):
    training, new = errors("regularisation", seed)
    assert training[0] < 0.03 < 0.07 < min(training[1:])
    assert max(new[1:]) < new[0] - 0.02


@other_seeds_too
def test_only_he_initialisation_learns(seed):
    he, *others = errors("initialisation", seed)[0]
    assert he < 0.02
    assert not any(error < 0.4 for error in others)  # one that diverges has NaN


def test_initial_weights_keep_lose_or_blow_up_the_size_of_z():
    he, zeros, small, large = PRESETS["initialisation"].demonstration.runs()

    @np.errstate(over="ignore")
    def growth(run):
        z = run.problem.network.forward(run.state.parameters, run.problem.training.inputs).z
        return z[-2].std() / z[0].std()

    assert 1 / 3 < growth(he) < 3
    assert growth(small) < 1e-4 and growth(large) > 1e3
    assert not zeros.advance(50).state.parameters[zeros.problem.network.is_weight].any()


@pytest.mark.parametrize(
    ("name", "axis", "best"),
    [("width", "hidden", [2]), ("degree", "degree", [1, 2]), ("points", "points", [4])],
)
def test_the_error_curves_have_an_axis_and_a_lowest_point(name, axis, best):
    assert ordered_by(played(name)) == axis
    assert lowest([errors_of(run) for run in played(name)]) in best
