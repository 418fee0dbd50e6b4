"""Many columns, columns switched off, test files, and single points."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import precision_score, recall_score

from perceptron_gui import train
from perceptron_gui.api import Result
from perceptron_gui.core.adapting import for_columns
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings

X = pd.DataFrame(np.random.default_rng(0).normal(size=(90, 4)), columns=list("abcd"))
Y = np.digitize(X.b + X.c + X.d, [-1, 1])


def test_a_column_switched_off_is_as_if_it_were_not_there():
    features = "x1,x2,x1*x2,x1^3"
    off = train(X, Y, columns_off="a", features=features)
    absent = train(X[list("bcd")], Y, features=features)
    assert off.inputs == ["b", "c", "b × c", "b³", "d"]
    assert_array_equal(off.weights[0], absent.weights[0])
    assert_array_equal(off.predict(X), absent.predict(X[list("bcd")]))


@pytest.mark.parametrize(("off", "inputs"), [("auto", ["b"]), ("none", ["auto", "b"])])
def test_a_column_called_auto_can_be_switched_off(off, inputs):
    x = X[["a", "b"]].rename(columns={"a": "auto"})
    assert train(x, Y, columns_off=off, epochs=1).inputs == inputs


def test_the_inputs_of_a_word_column_are_switched_together():
    data = Dataset.from_arrays(X, Y, sources=("a", "town", "town", "d"))
    run = Run.start(Settings.of(), data).advance(5)
    off = run.edited(Settings.of(columns_off=["town"]), run.dataset)
    assert (data.source_names, off.problem.input_names) == (("a", "town", "d"), ["a", "d"])
    assert off.dataset.points is data.points
    assert for_columns(off.settings, data, Dataset.from_arrays(X[["a", "b"]], Y)) == Settings.of()


@pytest.mark.parametrize(("off", "cause"), [("e", "no input column"), ("a,b,c,d", "At least one")])
def test_switching_off_is_checked(off, cause):
    with pytest.raises(ValueError, match=cause):
        train(X, Y, columns_off=off)


@pytest.mark.parametrize("rows", [8, 60])
def test_a_test_file_is_a_third_set_and_changes_nothing_else(rows):
    own = Dataset.from_arrays(X[:rows], Y[:rows])
    data = own.with_test_points(X[85:], Y[85:], "test.csv")
    run = Result(Run.start(Settings.of(), data).complete())
    without = train(X[:rows], Y[:rows])
    assert_array_equal(run.weights[0], without.weights[0])
    assert (run.validation_accuracy, without.test_accuracy) == (without.validation_accuracy, None)
    assert run.test_accuracy == np.mean(run.predict(X[85:]) == Y[85:])
    assert len(data.with_test_points(X[88:], Y[88:], "other.csv")) == rows + 2


def test_precision_and_recall_match_scikit_learn():
    run = train(X, Y, validation=0, epochs=3)
    assert_allclose(run.precision, precision_score(Y, run.predict(X), average=None))
    assert_allclose(run.recall, recall_score(Y, run.predict(X), average=None))
    assert run.validation_recall is None


def test_too_many_values_are_refused_before_any_copy():
    with pytest.raises(ValueError, match="at most 50,000,000"):
        train(np.broadcast_to(0.0, (200_000, 100_000)), np.zeros(200_000))


def test_a_change_of_rate_prepares_no_inputs_again():
    run = Run.start(Settings.of(), Dataset.from_arrays(X, Y)).advance(2)
    inputs = run.problem.training.inputs
    assert run.edited(Settings.of(lr=1), run.dataset).problem.training.inputs is inputs


@pytest.mark.parametrize(("label", "sign"), [(1, 1), (0, -1), (-1, -1), (True, 1)])
def test_one_point_trains_towards_its_class(label, sign):
    run = train([[1, 2]], [label], standardize=False, init="zeros", epochs=1)
    assert_allclose(run.weights[0].ravel(), [0.05 * sign, 0.1 * sign])
    assert (run.predict([[1, 2]]).tolist(), run.findings) == ([label], [])


def test_one_label_that_could_be_either_class_is_refused():
    with pytest.raises(ValueError, match="one class"):
        train([[1, 2]], ["cat"])
