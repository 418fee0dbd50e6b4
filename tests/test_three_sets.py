"""The test file is scored beside training and validation, and chooses nothing."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import log_loss, r2_score, root_mean_squared_error

import perceptron_gui
from perceptron_gui.cli.main import main
from perceptron_gui.core.history import Logged
from perceptron_gui.files.experiment.archive import Experiment, load_experiment, save_experiment
from perceptron_gui.files.experiment.exercise import Exercise, ExerciseSheet
from perceptron_gui.lessons.challenge import challenge_of

OLD = Path(__file__).parent / "files" / "fixtures" / "version-2-test-file.perceptron"
RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(90, 2))
CLASSES = (X[:, 0] * X[:, 1] > 0).astype(int)
VALUES = X @ [[1, 300], [2, -100]] + RANDOM.normal(size=(90, 2)) * [0.1, 50]


def write(name, x, y, header="a,b,label"):
    np.savetxt(name, np.column_stack([x, y]), "%.17g", ",", header=header, comments="")


def command(line):
    result = CliRunner().invoke(main, line.split())
    assert result.exit_code == 0, result.output
    return result.stdout


def table(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def is_note_on_test_points(found):
    """A note has no fix, so it may say how the test points fare."""
    return isinstance(found, dict) and found.get("fault") is False and "test" in found["message"]


def without_test_figures(found):
    if isinstance(found, list):
        return [without_test_figures(each) for each in found if not is_note_on_test_points(each)]
    if isinstance(found, dict):
        other = ("test", "seconds", "points", "sets", "classes")
        return {k: without_test_figures(v) for k, v in found.items() if not k.startswith(other)}
    return found


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("main.csv", X[:60], CLASSES[:60])
    write("test.csv", X[60:], CLASSES[60:])
    write("misleading.csv", X[60:], 1 - CLASSES[60:])
    write("values.csv", X[:60], VALUES[:60], "a,b,mass,price")
    write("more.csv", X[60:], VALUES[60:], "a,b,mass,price")


@pytest.mark.parametrize(
    "line",
    [
        "train main.csv --try-fixes",
        "train main.csv --hidden 4 --lr 1 --target-loss 0.3 --class-weight balanced --try-fixes",
        "compare main.csv --vary hidden=none;4 --lr 1",
        "compare main.csv --preset optimizers --hidden 3 --epochs 20",
        "compare main.csv --find-rate --epochs 20",
        "compare main.csv --starts 3 --epochs 20",
    ],
)
def test_no_test_file_changes_any_choice(line):
    alone, *tested = (
        command(f"{line} --json {test}")
        for test in ("", "--test test.csv", "--test misleading.csv")
    )
    for output in tested:
        assert '"test_accuracy":0.' in output
        assert without_test_figures(json.loads(output)) == without_test_figures(json.loads(alone))


def test_all_three_sets_are_printed_saved_and_exported():
    text = command("train main.csv --test test.csv --batch-size 5 --epochs 9 --save a.perceptron")
    assert "42 in training, 18 in validation, 30 in test" in text and "% in test" in text
    result = perceptron_gui.load("a.perceptron")
    assert result.test_accuracy == np.mean(result.predict(X[60:]) == CLASSES[60:])
    shorter = perceptron_gui.train(X[:60], CLASSES[:60], batch_size=5, epochs=4)
    expected = log_loss(CLASSES[60:], shorter.predict_proba(X[60:]))
    assert result.test_losses[4] == pytest.approx(expected)
    command("export a.perceptron history.csv")
    command("export a.perceptron points.csv --table points")
    history = table("history.csv")
    sets = [row["set"] for row in table("points.csv")]
    assert [float(row["test_loss"]) for row in history] == result.test_losses.tolist()
    assert [float(row["validation_loss"]) for row in history] == result.validation_losses.tolist()
    assert (sets[:60].count("validation"), sets[60:]) == (18, ["test"] * 30)


def test_each_target_has_its_own_rmse_in_each_set():
    data = "values.csv --label mass --label price --test more.csv"
    found = json.loads(command(f"train {data} --json --save a.perceptron"))
    predicted = perceptron_gui.load("a.perceptron").predict(X[60:])
    expected = root_mean_squared_error(VALUES[60:], predicted, multioutput="raw_values")
    assert_allclose([found["test_rmse_by_target"][name] for name in ("mass", "price")], expected)
    assert found["test_r2"] == pytest.approx(r2_score(VALUES[60:], predicted))
    assert found["test_rmse"] == pytest.approx(np.sqrt(np.mean(expected**2)))
    lines = [line for line in command(f"train {data}").splitlines() if line.startswith("RMSE")]
    assert [line.split()[1] for line in lines] == ["mass:", "price:"]
    assert "(mass), " in command(f"compare {data} --vary lr=0.1 --csv runs.csv")
    command("export a.perceptron history.csv")
    for row in (table("runs.csv")[0], table("history.csv")[-1]):
        assert float(row["test_rmse[price]"]) == pytest.approx(expected[1])
        assert float(row["rmse[mass]"]) == found["rmse_by_target"]["mass"]


@pytest.mark.parametrize("standardize", [True, False])
def test_a_standardised_loss_is_called_so_everywhere(standardize):
    data = "line --epochs 3" + ("" if standardize else " --no-standardize")
    texts = [
        command(f"train {data} --save a.perceptron"),
        command(f"compare {data} --vary lr=0.01 --csv runs.csv"),
        command(f"compare {data} --find-rate --csv rates.csv"),
        command("report ."),
    ]
    assert ["in standardised units" in text for text in texts] == [standardize] * 4
    assert json.loads(command(f"train {data} --json"))["loss_standardized"] is standardize
    command("export a.perceptron history.csv")
    for name in ("runs.csv", "rates.csv", "history.csv"):
        assert table(name)[0].get("loss_standardized", "False") == str(standardize)


def test_an_old_file_keeps_its_training_points_and_its_test_curve():
    run = load_experiment(OLD).run
    result = perceptron_gui.load(OLD)
    assert run.settings.validation and run.dataset.testing.any()
    assert_array_equal(run.dataset.training, ~run.dataset.testing)
    assert_allclose(result.test_losses, run.epochs[Logged.VALIDATION_LOSS])
    assert (result.validation_accuracy, result.validation_r2) == (None, None)
    assert not len(result.validation_losses)
    result.save("old.perceptron")
    command("export old.perceptron history.csv")
    assert not any(name.startswith("validation") for name in table("history.csv")[0])
    compared = json.loads(command("compare old.perceptron --vary lr=0.01,0.1 --json"))
    assert compared["ranked_on"] == "training"
    again = CliRunner().invoke(main, ["train", "old.perceptron", "--validation", "0.2"])
    assert "has no effect" in again.stderr and "in validation" not in again.stdout


def test_an_old_exercises_validation_goal_is_still_judged_on_its_test_points():
    run = load_experiment(OLD).run
    run = run.seek(run.head.step)
    stored = run.epochs[Logged.VALIDATION_LOSS][-1]
    for factor, met in ((1.01, True), (0.99, False)):
        sheet = ExerciseSheet(title="Old", at_most={"validation_loss": factor * stored})
        save_experiment(Path("a.perceptron"), Experiment(run, (), Exercise(sheet, run)))
        challenge = challenge_of(load_experiment(Path("a.perceptron")).exercise)
        assert challenge.is_met(run) == met
        assert challenge.in_words(challenge.goal).startswith("Test loss")
