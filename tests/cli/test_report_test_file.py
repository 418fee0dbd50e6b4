"""`report --test`, against a forward pass that is written out here."""

import csv
import json

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.metrics import balanced_accuracy_score, log_loss, r2_score

import perceptron_gui
from perceptron_gui.cli.main import main
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.files.experiment.archive import load_experiment
from perceptron_gui.files.experiment.exercise import Exercise, ExerciseSheet
from tests.cli.test_report import report
from tests.exercises import SOLUTION, moons_exercise, save_hand_in, worked
from tests.picture_files import DIGITS, PICTURES, write_folder, write_idx, write_pixels


def scored(folder, test):
    result = report(folder, "--test", test, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def write(path, header, *columns):
    rows = [",".join(map(str, row)) for row in zip(*columns, strict=True)]
    path.write_text("\n".join([header, *rows]).strip())
    return path


def outputs(run, x, columns=slice(None)):
    """z of a network with tanh hidden layers, on standardised inputs."""
    known = run.dataset.points[run.dataset.training]
    a = ((x - known.mean(0)) / known.std(0))[:, columns]
    for w, b in zip(*run.problem.network.unpack(run.state.parameters), strict=True):
        z = a @ w + b
        a = np.tanh(z)
    return z


def train(*arguments):
    result = CliRunner().invoke(main, ["train", *map(str, arguments), "--json"])
    return json.loads(result.stdout)


@pytest.mark.parametrize("header", ["x1,x2,label", "a,b,class", ""])
def test_each_hand_in_is_scored_and_the_goal_stays_as_it_was(tmp_path, header):
    exercise = moons_exercise(at_least={"validation_balanced_accuracy": 0.95})
    runs = [worked(exercise, **SOLUTION), worked(exercise)]
    for name, run in zip("ab", runs, strict=True):
        save_hand_in(tmp_path / f"{name}.perceptron", exercise, run, name)
    x = np.random.default_rng(0).normal(size=(90, 2))
    y = (x[:, 1] < -0.3).astype(int)
    found = scored(tmp_path, write(tmp_path / "mine.csv", header, *x.T, y))["files"]
    without = json.loads(report(tmp_path, "--json").stdout)["files"]
    for row, before, run in zip(found, without, runs, strict=True):
        z = outputs(run, x)[:, 0]
        assert row["teacher_accuracy"] == np.mean((z > 0) == y)
        assert row["teacher_balanced_accuracy"] == pytest.approx(balanced_accuracy_score(y, z > 0))
        assert row["teacher_loss"] == pytest.approx(log_loss(y, 1 / (1 + np.exp(-z))))
        assert all(row[key] == before[key] for key in row if not key.startswith("teacher_"))


def test_regression_with_a_column_switched_off_and_rows_that_cannot_be_used(tmp_path):
    x = np.random.default_rng(1).normal(5, 2, size=(100, 3))
    y = 100 + x @ [3, -2, 1]
    points = Dataset.of_values(x[:60], y[:60], columns=("a", "b", "c"), target_names=("price",))
    given = Run.start(Settings.of(epochs=50), points)
    exercise = Exercise(ExerciseSheet(title="Prices", free=("columns_off", "training")), given)
    run = worked(exercise, columns_off=("c",))
    save_hand_in(tmp_path / "a.perceptron", exercise, run, "A")
    test = write(tmp_path / "mine.csv", "Price,c,a,b", y[58:], *x[58:, [2, 0, 1]].T)
    test.write_text(test.read_text() + "\n,1,2,3\n100,,2,3")
    found = scored(tmp_path, test)
    known = y[:60][run.dataset.training]
    predicted = outputs(run, x[58:], [0, 1])[:, 0] * known.std() + known.mean()
    assert found["files"][0]["teacher_r2"] == pytest.approx(r2_score(y[58:], predicted))
    assert found["teacher_notes"] == [
        "Points for testing: 42.",
        "Rows that lack an input or a label were left out, by line: 44–45.",
        "Points that are also in the students' data: 2.",
    ]


@pytest.mark.parametrize("header", ["kind,size,colour", ""])
def test_words_and_gaps_are_read_as_train_reads_its_test_file(tmp_path, header):
    random = np.random.default_rng(2)
    size, colour = random.normal(size=160).round(3), random.choice(["red", "green", "blue"], 160)
    kind = np.where(size + (colour == "red") + random.normal(size=160) > 0, "big", "small")
    size = np.where(np.arange(160) % 17 == 5, "", size.astype(str))
    own = write(tmp_path / "own.csv", header, kind[:100], size[:100], colour[:100])
    test = write(tmp_path / "mine.csv", header, kind[100:], size[100:], colour[100:])
    options = (own, "--label", 1, "--fill-gaps")
    train(*options, "--save", tmp_path / "a.perceptron")
    (row,) = scored(tmp_path, test)["files"]
    assert row["teacher_accuracy"] == train(*options, "--test", test)["test_accuracy"]


@pytest.mark.parametrize("form", ["npz", "idx", "table", "headless table", "folder"])
def test_pictures(tmp_path, form):
    order = np.random.default_rng(0).permutation(len(DIGITS))
    own, mine = order[:400], order[400:520]
    x, y, saved = PICTURES[mine], DIGITS[mine], tmp_path / "a.perceptron"
    perceptron_gui.train(PICTURES[own], DIGITS[own], epochs=5).save(saved)
    if form == "npz":
        np.savez(test := tmp_path / "mine.npz", x=x, y=y)
    elif form == "idx":
        test = write_idx(tmp_path / "t10k-images-idx3-ubyte.gz", x)
        write_idx(tmp_path / "t10k-labels-idx1-ubyte.gz", y)
    elif form == "folder":
        test = write_folder(tmp_path / "mine", "0123")
    else:
        test = write_pixels(tmp_path / "mine.csv", x, y, header=form == "table")
    if form == "folder":
        said = json.loads(
            CliRunner().invoke(main, ["predict", str(saved), str(test), "--json"]).stdout
        )
        right = np.array(said["predictions"]) == [int(name[0]) for name in said["ids"]]
    else:
        run = load_experiment(saved).run
        (w,), (b,) = run.problem.raw_layers(run.state.parameters)
        right = (x.reshape(len(x), -1) / 255 @ w + b).argmax(axis=1) == y
    assert scored(tmp_path, test)["files"][0]["teacher_accuracy"] == right.mean() > 0.5


def test_what_cannot_be_scored_has_a_reason_and_stops_nothing(tmp_path):
    exercise = moons_exercise()
    save_hand_in(tmp_path / "a.perceptron", exercise, exercise.given, "A", "One.\n\n\n\nTwo.\x1b")
    perceptron_gui.train([[0, 1], [1, 0]], ["cat", "dog"]).save(tmp_path / "b.perceptron")
    perceptron_gui.train("digits", epochs=0).save(tmp_path / "c.perceptron")
    (tmp_path / "d.perceptron").write_text("damaged")
    test = write(tmp_path / "mine.csv", "x1,x2,class", [0.5, 1.5], [1.5, 0.5], [0, 1])
    a, b, c, d = scored(tmp_path, test)["files"]
    assert a["teacher_accuracy"] is not None and a["teacher_error"] is None
    assert "classes that no training point has" in b["teacher_error"]
    assert "pictures of 20×20" in c["teacher_error"] and c["accuracy"] is not None
    assert d["error"] and d["teacher_accuracy"] is None

    text = report(tmp_path, "--test", test, "--csv", tmp_path / "marks.csv").stdout
    assert "your points in mine.csv" in text and "cannot be scored on them: 2" in text
    assert "    Notes: One.\n\n        Two.\n" in text
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        assert float(next(csv.DictReader(file))["teacher_loss"]) == a["teacher_loss"]
    assert "being read" in report(tmp_path, "--test", test, "--csv", test).stderr
    assert "no file or folder" in report(tmp_path, "--test", tmp_path / "no.csv").stderr
