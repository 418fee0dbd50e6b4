"""Labels and data frames through `train`, `predict`, `save` and `load`."""

import enum
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from perceptron_gui import load, train
from perceptron_gui.api import Result
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings

X = [[0, 0], [1, 1]]
DAYS = ["2020-01-01", "2021-06-30"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.perceptron"


@pytest.mark.parametrize(
    ("y", "expected"),
    [
        *(
            (y, y)
            for y in (["a", 1], [True, False], [True, 2], [1, 2.5], [-1, 2**63], ["a\0", "a"])
        ),
        ([np.int64(3), np.str_("a")], [3, "a"]),
        (np.array([True, False]), [True, False]),
        (np.array([[7], [3]], dtype=np.uint8), [7, 3]),
        (np.array([0.5, 0.25], dtype=np.float32), [0.5, 0.25]),
        (pd.Series([1, "a"]), [1, "a"]),
        (pd.Series(["b", "a"], dtype="category"), ["b", "a"]),
        (pd.Series(["b", "a"], dtype="string"), ["b", "a"]),
        (pd.Series([2, 1], dtype="Int64"), [2, 1]),
        (pd.Series([True, False], dtype="boolean"), [True, False]),
        (pd.DataFrame({"pet": ["dog", "cat"]}), ["dog", "cat"]),
    ],
)
def test_labels_come_back_as_given_also_from_a_file(path, y, expected):
    run = train(X, y)
    run.save(path)
    assert repr(run.predict(X).tolist()) == repr(load(path).predict(X).tolist()) == repr(expected)


@pytest.mark.parametrize(
    "y",
    [
        [date.fromisoformat(day) for day in DAYS],
        np.array(DAYS, dtype="datetime64[D]"),
        np.array(DAYS, dtype="datetime64[ns]"),
        np.array([1, 2], dtype="timedelta64[ns]"),
        pd.Series(pd.to_datetime(DAYS)),
        pd.Series(pd.to_datetime(DAYS, utc=True)),
        pd.cut([1, 9], 2),
        pd.Series([(0, 1), (1, 0)]),
        [Decimal("0.1"), Decimal("0.2")],
        list(enum.IntEnum("Pet", "cat dog")),
        [b"a", b"b"],
        [1.0, np.inf],
    ],
)
def test_labels_that_a_file_cannot_hold_are_predicted_but_not_saved(path, y):
    run = train(X, y)
    assert list(run.predict(X)) == list(y)
    with pytest.raises(ValueError, match=r"cannot be saved.*into text"):
        run.save(path)
    assert not path.exists()


@pytest.mark.parametrize(
    ("y", "cause"),
    [
        ([1, "1"], "written alike"),
        (["a", np.nan], "Point 2 has no label"),
        (pd.Series(["a", None], dtype="string"), "Point 2 has no label"),
        (pd.Series(pd.to_datetime([None, DAYS[0]])), "Point 1 has no label"),
        ([1, date(2020, 1, 1)], "cannot be sorted"),
        ([[1], [2, 3]], "cannot be sorted"),
    ],
)
def test_unusable_labels_are_refused(y, cause):
    with pytest.raises(ValueError, match=cause):
        train(X, y)


def frame(columns):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)), columns=columns)


@pytest.mark.parametrize("columns", [["a", "b", "c"], [0, 1, 2], [2020, "b", 0.5]])
def test_columns_are_matched_by_name_also_after_loading(path, columns):
    x = frame(columns)
    y = x[columns[0]] > 0
    train(x, y).save(path)
    for run in (train(x, y), load(path)):
        turned = x[[*columns[1:], columns[0]]]
        assert (run.predict(turned) == y).mean() > 0.9
        np.testing.assert_allclose(run.predict_proba(turned), run.predict_proba(x.to_numpy()))


def test_columns_without_names_go_by_position():
    x, y = frame(list("abc")), frame(None)[0] > 0
    expected = train(x, y).predict(x).tolist()
    assert train(x.to_numpy(), y).predict(x).tolist() == expected
    assert train(x, y).predict(frame(None)).tolist() == expected


@pytest.mark.parametrize(("trained", "given"), [("abc", "abd"), ("aab", "aba")])
def test_columns_that_cannot_be_matched_are_refused(trained, given):
    run = train(frame(list(trained)), frame(None)[0] > 0)
    assert len(run.predict(frame(list(trained)))) == 60
    with pytest.raises(ValueError, match="X has the columns"):
        run.predict(frame(list(given)))


def test_a_saved_run_with_one_class_predicts_nothing():
    dataset = Dataset.from_arrays([[1, 2], [2, 1]], ["cat", "cat"])
    with pytest.raises(ValueError, match="of one class"):
        Result(Run.start(Settings.of(), dataset)).predict([[9, 9], [-9, -9]])
