"""Goals are judged as they are shown, on one scale, and the default one is fair."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.metrics import balanced_accuracy_score, log_loss

from perceptron_gui import Result
from perceptron_gui.cli.main import main
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.files.experiment.exercise import Exercise, ExerciseSheet
from perceptron_gui.formatting import r_squared
from perceptron_gui.lessons import goals
from perceptron_gui.lessons.challenge import challenge_of, wanted_in_words
from perceptron_gui.lessons.conditions import Condition
from perceptron_gui.lessons.figures import show_figure
from perceptron_gui.lessons.goals import default_bound, default_free, goal_scores
from tests.exercises import save_hand_in, worked

ANYTHING = (*Settings.model_fields, "training")


def start(name, **settings):
    chosen = Settings.of(**settings)
    return Run.start(chosen, generate(Recipe.of(name=name), chosen.seed))


def exercise_on(given, free=ANYTHING, **goal):
    return Exercise(ExerciseSheet(title="Task", free=free, **goal), given)


def training_points(run):
    return run.dataset.points[run.dataset.training], run.dataset.labels[run.dataset.training]


def reported(folder, exercise, run):
    save_hand_in(folder / "a.perceptron", exercise, run, "A")
    output = CliRunner().invoke(main, ["report", str(folder), "--json"]).stdout
    return json.loads(output)["files"][0]


@pytest.mark.parametrize(
    ("goal", "value", "met"),
    [
        ("accuracy >= 0.886", 124 / 140, True),
        ("accuracy >= 0.887", 124 / 140, False),
        ("accuracy >= 1", 0.9999, False),
        ("validation_r2 >= 0.95", 0.9496, True),
        ("validation_r2 >= 0.95", 0.9494, False),
        ("r2 >= 0.9995", 0.9996, True),
        ("r2 >= 0.9995", 0.9994, False),
        ("r2 >= -0.38", -0.3804, True),
        ("loss <= 0.1234", 0.12344, True),
        ("loss <= 0.1234", 0.12346, False),
        ("loss <= 1234", 1234.4, True),
        ("rmse <= 2.5e-7", 2.5004e-7, True),
        ("epoch <= 1000", 1001, False),
        ("loss <= 1", np.nan, False),
        ("loss <= 1", np.inf, False),
    ],
)
def test_a_goal_is_judged_as_it_is_shown(goal, value, met):
    assert Condition.parse(goal).is_reached_by(value) == met


@pytest.mark.parametrize("name", ["accuracy", "validation_balanced_accuracy", "r2", "loss", "rmse"])
def test_any_value_meets_the_goal_that_is_typed_from_it(name):
    random = np.random.default_rng(0)
    values = random.random(300)
    if name in ("loss", "rmse"):
        values *= 10.0 ** random.integers(-9, 9, 300)
    for value in values.tolist():
        text = show_figure(name, value).replace(",", "").replace("−", "-")
        typed = round(float(text[:-2]) / 100, 12) if "%" in text else float(text)
        assert all(Condition(name, way, typed, None).is_reached_by(value) for way in (">=", "<="))


def test_r2_is_shown_as_everywhere_else_and_a_goal_is_never_rounded():
    assert show_figure("validation_r2", 0.9496) == r_squared(0.9496)
    texts = [wanted_in_words(Condition.parse(c)) for c in ("r2 >= 0.9995", "accuracy >= 0.8864")]
    assert texts == ["at least 0.9995", "at least 88.64 %"]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"loss": "squared-error"},
        {"output": "tanh", "loss": "squared-error"},
        {"class_weight": "balanced"},
    ],
)
def test_a_cross_entropy_goal_is_judged_by_cross_entropy(changes):
    exercise = exercise_on(start("overlapping"), at_most={"loss": 0.3})
    run = worked(exercise, **changes)
    x, y = training_points(run)
    expected = log_loss(y, Result(run).predict_proba(x))
    assert challenge_of(exercise).value("loss", run) == pytest.approx(expected)


def test_a_goal_on_several_classes_keeps_its_own_form_of_cross_entropy():
    softmax = exercise_on(start("three-classes"), at_most={"loss": 0.3})
    run = worked(softmax, output="sigmoid")
    x, y = training_points(run)
    expected = log_loss(y, Result(run).predict_proba(x))
    assert challenge_of(softmax).value("loss", run) == pytest.approx(expected)

    sigmoids = exercise_on(start("three-classes", output="sigmoid"), at_most={"loss": 0.3})
    run = worked(sigmoids, output="softmax")
    expected = sum(log_loss(y == k, Result(run).predict_proba(x)[:, k]) for k in range(3))
    assert challenge_of(sigmoids).value("loss", run) == pytest.approx(expected)


def test_another_loss_does_not_meet_the_goal(tmp_path):
    exercise = exercise_on(start("overlapping"), at_most={"loss": 0.2})
    for output in ("sigmoid", "identity"):
        run = worked(exercise, loss="squared-error", output=output)
        row = reported(tmp_path, exercise, run)
        assert run.score.loss < 0.2 and row["goal_met"] is False
        assert row["why_not"] == "Not met: Training loss (Cross-entropy) at most 0.2."
    assert (row["loss"], row["loss_name"]) == (None, "Cross-entropy")


def test_dropping_the_class_weights_does_not_lower_the_judged_loss():
    exercise = exercise_on(start("imbalanced", class_weight="balanced"), at_most={"loss": 0.4})
    run = worked(exercise, class_weight=None)
    x, y = training_points(run)
    weights = 1 / np.bincount(y)[y]
    expected = log_loss(y, Result(run).predict_proba(x), sample_weight=weights)
    assert challenge_of(exercise).value("loss", run) == pytest.approx(expected)
    assert run.score.loss < 0.4 < expected


def test_squared_error_keeps_the_exercises_targets():
    exercise = exercise_on(start("overlapping", output="tanh"), at_most={"loss": 0.1})
    run = worked(exercise, output="sigmoid", loss="squared-error")
    assert challenge_of(exercise).value("loss", run) == pytest.approx(4 * run.score.loss)


@pytest.mark.parametrize("standardize", [False, True])
def test_a_regression_loss_keeps_the_exercises_units(standardize):
    exercise = exercise_on(start("line", standardize=standardize), at_most={"loss": 0.1})
    run = worked(exercise, standardize=not standardize, lr=0.01)
    x, y = training_points(run)
    errors = (Result(run).predict(x) - y[:, 0]) / (y.std() if standardize else 1)
    challenge = challenge_of(exercise)
    assert challenge.value("loss", run) == pytest.approx(np.mean(errors**2) / 2)
    assert ("standardised units" in challenge.figure_title("loss")) == standardize


@pytest.mark.parametrize("seed", range(6))
def test_the_default_goal_on_imbalanced_data_needs_the_rare_class(seed, monkeypatch):
    monkeypatch.setattr(goals, "_TRIAL_SECONDS", 60)
    given = start("imbalanced", seed=seed)
    name = goal_scores(given)[0]
    exercise = exercise_on(given, default_free(given), at_least={name: default_bound(given, name)})
    challenge = challenge_of(exercise)
    always_0 = given.with_parameters(np.array([0.0, 0.0, -1.0]))
    assert always_0.score.validation_metric == 0.9 and challenge.missed(always_0)
    weighted = worked(exercise, class_weight="balanced")
    assert challenge.is_met(weighted)
    x, y = given.dataset.points[given.dataset.validating], given.problem.validation.labels
    expected = balanced_accuracy_score(y, Result(weighted).predict(x))
    assert challenge.value(name, weighted) == pytest.approx(expected)


def test_a_class_without_validation_points_is_judged_on_the_training_points():
    data = Dataset.from_arrays(np.arange(40.0)[:, None], [0] * 39 + [1])
    scores = goal_scores(Run.start(Settings.of(), data))
    assert scores[0] == "balanced_accuracy" and "validation_balanced_accuracy" not in scores


@pytest.mark.parametrize(
    ("run", "scores"),
    [
        (start("line"), "validation_r2 r2 validation_loss loss"),
        (start("xor", optimizer="perceptron"), "accuracy balanced_accuracy"),
        (start("empty"), "accuracy loss"),
    ],
)
def test_only_scores_that_exist_are_offered(run, scores):
    assert goal_scores(run) == scores.split()
    assert default_bound(run, goal_scores(run)[0]) == 0.9


def test_the_report_says_when_an_accuracy_goal_is_met_with_one_answer(tmp_path):
    exercise = exercise_on(start("imbalanced"), at_least={"validation_accuracy": 0.9})
    row = reported(tmp_path, exercise, exercise.given.with_parameters(np.array([0.0, 0.0, -1.0])))
    assert row["goal_met"] and "the same class" in row["warning"]
