"""A sigmoid for each class, and a perceptron for each class."""

import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.multiclass import OneVsRestClassifier
from sklearn.utils.class_weight import compute_sample_weight

import perceptron_gui
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.training import initial_state, measure, step
from perceptron_gui.errors import UserError

FLOWERS, SPECIES = load_iris(return_X_y=True)
UNEQUAL = np.r_[0:50, 50:75, 100:110]
AS_GIVEN = {"standardize": False, "validation": 0, "shuffle": False}
LOSSES = ["cross-entropy", "squared-error"]


def problem_of(**settings):
    data = Dataset.from_arrays(FLOWERS[UNEQUAL], SPECIES[UNEQUAL])
    return Problem(Settings.of(validation=0, **settings), data)


def plain_loss(problem, a):
    labels = problem.training.labels
    y = np.eye(3)[labels]
    terms = (a - y) ** 2 / 2
    if problem.settings.loss == "cross-entropy":
        terms = -y * np.log(a) - (1 - y) * np.log(1 - a)
    return np.mean(compute_sample_weight(problem.settings.class_weight, labels) * terms.sum(axis=1))


def plain_outputs(problem, parameters):
    a = problem.training.inputs
    for weights, biases in zip(*problem.network.unpack(parameters), strict=True):
        a = 1 / (1 + np.exp(-(a @ weights + biases)))
    return a


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("hidden", [(), (4,)])
@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_the_loss_and_its_central_differences(loss, hidden, class_weight):
    problem = problem_of(
        output="sigmoid", activation="sigmoid", loss=loss, hidden=hidden, class_weight=class_weight
    )
    start = np.random.default_rng(0).normal(size=problem.network.size)

    def loss_at(parameters):
        return plain_loss(problem, plain_outputs(problem, parameters))

    assert measure(problem, start, problem.training)[0] == pytest.approx(loss_at(start))
    numeric = [(loss_at(start + h) - loss_at(start - h)) / 2e-6 for h in 1e-6 * np.eye(len(start))]
    gradient = step(problem, initial_state(problem, start))[1].gradient
    np.testing.assert_allclose(gradient, numeric, atol=1e-8)


@pytest.mark.parametrize("loss", LOSSES)
def test_the_baseline_gives_each_class_its_share(loss):
    problem = problem_of(output="sigmoid", loss=loss)
    shares = np.array([50, 25, 10]) / 85
    found = problem.task.baseline(problem.training.labels, problem.loss)
    assert found == pytest.approx((plain_loss(problem, shares), 50 / 85))


def test_sigmoids_are_scikit_learn_s_logistic_regression_of_one_against_the_rest():
    x = (FLOWERS - FLOWERS.mean(axis=0)) / FLOWERS.std(axis=0)
    l2 = 0.05
    run = perceptron_gui.train(x, SPECIES, output="sigmoid", l2=l2, lr=1, epochs=900, **AS_GIVEN)
    theirs = OneVsRestClassifier(LogisticRegression(C=1 / (l2 * len(x)), tol=1e-10)).fit(x, SPECIES)
    np.testing.assert_allclose(run.predict_proba(x), theirs.predict_proba(x), atol=1e-5)
    assert run.predict(x).tolist() == theirs.predict(x).tolist()


def test_probabilities_where_every_sigmoid_has_rounded_to_0():
    task = problem_of(output="sigmoid").classification
    z = np.array([[-2000.0, -1000.0, -1000.0 + np.log(3)]])
    np.testing.assert_allclose(task.probabilities(z, np.zeros((1, 3))), [[0, 0.25, 0.75]])


def test_perceptrons_are_scikit_learn_s():
    x, y = load_digits(return_X_y=True)
    x, y = x[:400], y[:400]
    run = perceptron_gui.train(
        x, y, optimizer="perceptron", zero_is_mistake=True, lr=1, epochs=3, **AS_GIVEN
    )
    theirs = Perceptron(shuffle=False, max_iter=3, tol=None).fit(x, y)
    assert run.weights[0].T.tolist() == theirs.coef_.tolist()
    assert run.biases[0].tolist() == theirs.intercept_.tolist()
    assert run.predict(x).tolist() == theirs.predict(x).tolist()
    assert run.predict_proba(x).tolist() == np.eye(10)[theirs.predict(x)].tolist()


def test_a_mistake_is_a_point_that_any_perceptron_gets_wrong():
    x, labels = load_digits(n_class=4, return_X_y=True)
    x, labels = x[:120], labels[:120]
    weights = np.zeros((4, 64))
    biases = np.zeros(4)
    mistakes = []
    while not mistakes or mistakes[-1]:
        mistakes.append(0)
        for point, label in zip(x, labels, strict=True):
            errors = [int(k == label) - int(weights[k] @ point + biases[k] >= 0) for k in range(4)]
            for k, error in enumerate(errors):
                weights[k] += error * point
                biases[k] += error
            mistakes[-1] += any(errors)
    run = perceptron_gui.train(x, labels, optimizer="perceptron", lr=1, **AS_GIVEN)
    assert run.mistakes == mistakes and run.stop_reason == "converged"
    assert run.weights[0].T.tolist() == weights.tolist()


def test_a_class_between_two_others_never_converges_though_the_largest_z_is_right():
    start = {"weights": [[[-1, 0, 1]]], "biases": [[-1, 0, -1]]}
    run = perceptron_gui.train(
        [[-3], [0], [3]], [0, 1, 2], optimizer="perceptron", epochs=30, **start, **AS_GIVEN
    )
    assert run.predict([[-3], [0], [3]]).tolist() == [0, 1, 2]
    assert min(run.mistakes) > 0 and run.stop_reason == "finished"


@pytest.mark.parametrize("settings", [{"output": "sigmoid"}, {"optimizer": "perceptron"}])
def test_a_stack_trains_as_its_members_do(settings):
    problem = problem_of(**settings)
    starts = np.random.default_rng(0).normal(size=(3, problem.network.size))

    def trained(parameters):
        state = initial_state(problem, parameters)
        for _ in range(20):
            state = step(problem, state)[0]
        return measure(problem, state.parameters, problem.training)

    np.testing.assert_allclose(np.transpose(trained(starts)), [trained(s) for s in starts])


def test_softmax_stays_the_default_and_other_outputs_are_refused():
    assert problem_of().network.activations == ("softmax",)
    with pytest.raises(UserError, match="must be softmax, sigmoid or the step function"):
        problem_of(output="tanh")
    with pytest.raises(UserError, match="choose sigmoid"):
        problem_of(loss="squared-error")
