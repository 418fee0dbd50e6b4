"""Small sets of invented values, on each of which a teacher sees one thing at once."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from perceptron_gui import train
from perceptron_gui.analysis.diagnosis.diagnose import diagnose
from perceptron_gui.analysis.diagnosis.difficulty import linear_limit
from perceptron_gui.api import Result
from perceptron_gui.cli.train import train as train_command
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.features import POWERS
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.formatting import figure, percent


@pytest.fixture
def command(monkeypatch):
    monkeypatch.chdir(Path(__file__).parent / "fixtures")

    def report(line):
        result = CliRunner().invoke(train_command, [*shlex.split(line), "--json"])
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return report


def test_a_line_that_is_far_from_its_best_ended_too_early(command):
    line = "plain_line.csv --no-standardize --weights [[[-0.8]]] --biases [[1.6]] --epochs 10"
    assert command(line)["findings"][0]["message"].startswith("Training ended too early")


def test_a_line_is_too_simple_for_ten_points_on_a_curve(command):
    (finding,) = command("short_curve.csv --try-fixes")["findings"]
    assert finding["message"].startswith("A linear model is too simple")
    assert "a polynomial of degree 3" in finding["message"]
    assert "on 10 training points" in finding["message"]
    assert finding["fix"]["hidden"] == [4]


def test_learning_noise_by_heart_is_memorising(command):
    (finding,) = command("noise.csv --seed 2 --optimizer perceptron --try-fixes")["findings"]
    assert finding["code"] == "overfitting"
    assert re.search("only memorised.* 100 %.*validation accuracy is 50 %", finding["message"])


def test_a_rare_third_class_that_is_never_predicted_gets_class_weights(command):
    report = command("rare.csv --try-fixes")
    (finding,) = report["findings"]
    assert "never predicted" in finding["message"] and "“rare” has 4.9 %" in finding["message"]
    assert finding["fix"]["class_weight"] == "balanced"
    fixed = command(f"rare.csv --class-weight balanced --lr {finding['fix'].get('lr', 0.1)}")
    assert (report["recall"][2], fixed["recall"][2]) == (0, 12 / 17)
    assert f"found {percent(12 / 17)} of the training points" in finding["fix_message"]
    price = f"plain validation accuracy was {percent(fixed['validation_accuracy'])} instead of 92 %"
    assert price in finding["fix_message"]


def test_test_points_outside_the_training_range_blame_no_setting(command):
    options = "--hidden 16,16 --activation relu --optimizer adam --lr 0.01 --epochs 300 --try-fixes"
    (finding,) = command(f"outside_train.csv --test outside_test.csv {options}")["findings"]
    assert (finding["code"], finding["fix"]) == ("outside-training-range", None)
    assert "from −4 to 4" in finding["message"]
    assert command(f"outside_test.csv --test outside_train.csv {options}")["findings"] == []


def test_a_slow_bias_is_found_at_a_high_r2(command):
    line = "slow_bias.csv --no-standardize --lr 0.00001 --epochs 5000"
    (finding,) = command(f"{line} --try-fixes")["findings"]
    assert "The bias is 1.46, where least squares has 30." in finding["message"]
    assert finding["fix"] == {"standardize": True, "lr": 0.1}
    assert "needed together" in finding["fix_message"]
    assert command(f"{line} --standardize --lr 0.1")["rmse"] < 1e-6


def test_inputs_that_add_up_to_the_target_get_a_note(command):
    (finding,) = command("parts_of_target.csv --try-fixes")["findings"]
    assert finding["message"].endswith("visitors = children + adults.") and not finding["fault"]
    off = command("parts_of_target.csv --columns-off adults")["findings"]
    assert "target-from-inputs" not in [each["code"] for each in off]


def test_a_weighted_sum_is_written_out_unless_one_point_breaks_it():
    x = np.random.default_rng(0).normal(size=(40, 3))
    y = 0.5 * x[:, 0] - 2 * x[:, 2]
    assert train(x, y, validation=0).findings[0].message.endswith("y = 0.5 × x₁ − 2 × x₃.")
    y[7] += 1e-3
    assert train(x, y, validation=0).findings == []


@pytest.mark.parametrize("settings", [{}, {"hidden": 4}, {"points": 60}, {"seed": 3}])
def test_the_outlier_is_named(settings):
    data = generate(
        Recipe.of(name="outlier", points=settings.get("points")), settings.get("seed", 42)
    )
    row = len(data) * 9 // 10
    finding = train("outlier", **settings).findings[0]
    assert finding.code == "outlier"
    assert f"{figure(data.points[row, 0])} has y = {figure(data.labels[row, 0])}" in finding.message


def test_an_outlier_that_ruins_the_fit_comes_first_even_beside_a_constant_target():
    x = np.random.default_rng(0).normal(size=(60, 2))
    y = np.column_stack([x[:, 0], np.ones(60)])
    y[3, 0] = 90
    findings = train(x, y, task="regression", validation=0).findings
    assert findings[0].code == "outlier" and "y₁ = 90" in findings[0].message


@pytest.mark.parametrize("name", ["line", "plane"])
def test_ordinary_noise_has_no_outlier(name):
    for seed in range(10):
        assert "outlier" not in [finding.code for finding in train(name, seed=seed).findings]


def test_nine_powers_of_ten_points_overfit_and_three_do_not():
    settings = {"points": 10, "optimizer": "adam", "lr": 0.05, "epochs": 1000}
    (finding,) = train("sine", features=POWERS, **settings).findings
    assert finding.code == "overfitting" and "Adam" not in finding.explanation
    assert train("sine", features=POWERS[:3], **settings).findings == []


def test_the_score_of_least_squares_on_left_out_points_is_scikit_learns():
    data = generate(Recipe.of(name="sine", points=10), 42)
    x = data.points ** np.arange(1, 9)
    left_out = cross_val_predict(LinearRegression(), x, data.labels, cv=LeaveOneOut())
    problem = Run.start(Settings.of(features=POWERS[:8]), data).problem
    assert linear_limit(problem).cross_validated == pytest.approx(r2_score(data.labels, left_out))


@pytest.mark.parametrize("seed", range(12))
def test_a_model_that_is_useless_on_new_points_never_goes_without_a_finding(seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(30, 3))
    data = Dataset.from_arrays(x, 0.3 * x[:, 0] + random.normal(size=30), "regression")
    for steps in (5, 200):
        run = Run.start(Settings.of(), data).advance(steps)
        assert diagnose(run) or run.score.validation_metric > 0


def test_a_model_that_is_useless_on_the_test_points_gets_a_note_and_no_fault():
    data = generate(Recipe.of(name="blobs"), 42)
    data = data.with_test_points(data.points, 1 - data.labels, "swapped.csv")
    (finding,) = Result(Run.start(Settings.of(), data).complete()).findings
    assert "The test accuracy is 0 %" in finding.message and not finding.fault
    # It gets the validation points right, so it has not only memorised.
    assert finding.message.startswith("On the test points, the model is hardly better")
