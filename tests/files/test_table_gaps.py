"""Gaps are filled from the training points alone."""

import numpy as np
import pytest
from sklearn.impute import SimpleImputer

from perceptron_gui.core.problem import Problem
from perceptron_gui.core.settings import Settings
from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.gaps import rows_to_fill
from perceptron_gui.files.tables.held_out import with_test_file
from perceptron_gui.files.tables.points import points_of
from perceptron_gui.files.tables.proposal import propose
from perceptron_gui.files.tables.reading import pasted_table


def table_with(ages, skies, labels):
    rows = zip(ages, skies, labels, strict=True)
    return pasted_table("age,sky,label\n" + "".join(f"{a},{s},{y}\n" for a, s, y in rows))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("regression", [False, True])
def test_filling_agrees_with_scikit_learn_fitted_to_the_training_points(seed, regression, tmp_path):
    random = np.random.default_rng(seed)
    ages = np.where(random.random(50) < 0.3, np.nan, random.normal(40, 9, 50))
    skies = random.choice(["fog", "rain", "sun", ""], 50)
    labels = random.normal(size=50) if regression else random.integers(2, size=50)
    table, settings = table_with(ages, skies, labels), Settings.of(seed=seed, validation=0.4)
    choice = propose(table, fill=True)
    (tmp_path / "t.csv").write_text("age,sky,label\n,,1\n900,sun,0\n800,sun,1\n")
    imported = with_test_file(points_of(table, choice, settings), table, choice, tmp_path / "t.csv")
    dataset = Problem(settings, imported.dataset).dataset

    ages = np.append(ages, [np.nan, 900, 800])[:, None]
    skies = np.append(skies, ["", "sun", "sun"]).astype(object)[:, None]
    numbers = SimpleImputer(strategy="median").fit(ages[dataset.training])
    words = SimpleImputer(missing_values="", strategy="most_frequent").fit(skies[dataset.training])
    expected = [numbers.transform(ages), words.transform(skies) == ["fog", "rain", "sun"]]
    assert np.allclose(dataset.points, np.hstack(expected))
    assert f"filled with {numbers.statistics_[0]:g}, the median" in " ".join(imported.notes)


@pytest.mark.parametrize(("gaps", "offered"), [(2, 0), (3, 3)])
def test_filling_is_offered_for_more_than_a_tenth_of_the_rows(gaps, offered):
    ages = [""] * gaps + [k + 0.5 for k in range(20 - gaps)]
    table = table_with(ages, ["sun", "sun", "fog", "fog"] * 5, [0, 1] * 10)
    assert rows_to_fill(propose(table)) == offered


def test_a_label_is_never_filled():
    table = table_with(
        [1.5, "", 2.5, 9, 3.5], ["sun", "fog", "fog", "sun", "sun"], [0, 1, 0, "", 1]
    )
    dataset, dropped, _notes, _codings = points_of(table, propose(table, fill=True), Settings.of())
    assert (dataset.points[:, 0].tolist(), dropped) == ([1.5, 2.5, 2.5, 3.5], (5,))


def test_a_column_in_which_no_training_point_has_a_value_cannot_be_filled():
    table = table_with(["", "", 2.5, 3.5], ["sun", "fog"] * 2, [0, 1, "", ""])
    choice = propose(table, table.columns[:2], table.columns[2:], fill=True)
    with pytest.raises(UserError, match="No training point has a value in “age”"):
        points_of(table, choice, Settings.of())
