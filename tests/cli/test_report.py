import csv
import json
import random
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

import perceptron_gui
from perceptron_gui.cli.main import main
from perceptron_gui.core import run as run_module
from perceptron_gui.core.history import Logged
from perceptron_gui.files.experiment.archive import load_experiment
from perceptron_gui.lessons import report as report_module
from tests.exercises import SOLUTION, moons_exercise, save_exercise, save_hand_in, worked


def report(*arguments):
    return CliRunner().invoke(main, ["report", *map(str, arguments)])


def rows(folder):
    return {row["file"]: row for row in json.loads(report(folder, "--json").stdout)["files"]}


@pytest.fixture(scope="module")
def solved():
    return worked(moons_exercise(), **SOLUTION)


@pytest.fixture
def folder(tmp_path, solved):
    exercise = save_exercise(tmp_path / "task.perceptron")
    (tmp_path / "Li_4711").mkdir()
    save_hand_in(tmp_path / "Li_4711" / "作业.PERCEPTRON", exercise, solved, "李雷", "两层\n更好")
    save_hand_in(tmp_path / "ann.perceptron", exercise, worked(exercise), "=Ann", "\x1b[2Jhello")
    (tmp_path / "cut.perceptron").write_bytes((tmp_path / "ann.perceptron").read_bytes()[:900])
    (tmp_path / "._ann.perceptron").write_text("what a Mac adds")
    (tmp_path / "essay.docx").write_text("words")
    return tmp_path


def test_each_file_has_a_row_and_nothing_is_trained(folder, monkeypatch):
    monkeypatch.setattr(run_module, "step", None)
    monkeypatch.setattr("perceptron_gui.core.loop.step", None)
    found = rows(folder)
    assert {file: (row["name"], row["goal_met"]) for file, row in found.items()} == {
        "ann.perceptron": ("=Ann", False),
        "cut.perceptron": (None, None),
        "Li_4711/作业.PERCEPTRON": ("李雷", True),
        "task.perceptron": (None, None),
    }
    assert "damaged" in found["cut.perceptron"]["error"]
    assert found["Li_4711/作业.PERCEPTRON"]["changed"] == "Hidden neurons 4 · Method Adam"
    text = report(folder).stdout
    assert "Hand-ins: 2. Goal met: 1." in text and "essay.docx" in text and "\x1b" not in text


def test_scores_come_from_the_weights_and_not_from_the_stored_curves(tmp_path):
    exercise = moons_exercise()
    run = worked(exercise)
    curves = run.epochs.rows.copy()
    curves[:, [Logged.METRIC, Logged.VALIDATION_METRIC]] = 1
    boasting = replace(run, epochs=replace(run.epochs, rows=curves))
    save_hand_in(tmp_path / "a.perceptron", exercise, boasting, "A")
    x, y, held = run.dataset.points, run.dataset.labels, run.dataset.held_out
    *w, b = run.state.parameters
    right = (((x - x[~held].mean(0)) / x[~held].std(0)) @ w + b > 0) == y
    row = rows(tmp_path)["a.perceptron"]
    assert (row["accuracy"], row["validation_accuracy"]) == (
        right[~held].mean(),
        right[held].mean(),
    )
    assert row["goal_met"] is False


def test_a_changed_lock_or_an_easier_exercise_does_not_pass(folder):
    exercise = moons_exercise()
    easy = save_exercise(folder / "easy.perceptron", title="Two moons.", at_least={"accuracy": 0.6})
    save_hand_in(folder / "b.perceptron", exercise, worked(exercise, **SOLUTION, l2=1e-6), "B")
    save_hand_in(folder / "c.perceptron", easy, worked(easy), "C")
    for _with_and_without_the_teachers_file in range(2):
        found = rows(folder)
        assert found["b.perceptron"]["goal_met"] is False
        assert "L2" in found["b.perceptron"]["why_not"]
        assert found["c.perceptron"]["goal_met"] is None and found["c.perceptron"]["warning"]
        assert not found["ann.perceptron"]["warning"]
        (folder / "task.perceptron").unlink(missing_ok=True)


@pytest.mark.parametrize(
    "other",
    [
        {"free": ("hidden", "optimizer", "lr", "training", "l2")},
        {"free": ("hidden", "optimizer", "training")},
        {"at_most": {"neurons": 7}},
        {"at_least": {"validation_accuracy": 0.9}},
    ],
)
def test_an_exercise_that_differs_in_one_rule_is_another_exercise(folder, solved, other):
    save_hand_in(folder / "b.perceptron", moons_exercise(**other), solved, "B")
    for options in ([], ["--exercise", folder / "task.perceptron"]):
        found = json.loads(report(folder, "--json", *options).stdout)["files"]
        results = {row["name"]: row["result"] for row in found}
        assert (results["B"], results["李雷"]) == ("Another exercise", "Goal met")


def test_ordinary_experiments_have_their_scores(tmp_path):
    x = np.linspace(0, 1, 30)[:, None]
    line = perceptron_gui.train(x, 2.5 * x[:, 0] + 0.1, task="regression")
    line.save(tmp_path / "line.perceptron")
    row = rows(tmp_path)["line.perceptron"]
    assert (row["r2"], row["accuracy"], row["error"]) == (pytest.approx(line.r2), None, None)


def test_the_spreadsheet_keeps_a_students_text_as_text(folder):
    assert report(folder, "--csv", folder / "marks.csv").exit_code == 0
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file))
    assert [row["name"] for row in table] == ["'=Ann", "", "李雷", ""]
    assert table[2]["notes"] == "两层\n更好"
    assert report(folder, "--csv", folder / "ann.perceptron").exit_code == 2


def test_a_wrong_folder_is_a_plain_error(folder, monkeypatch):
    (folder / "empty").mkdir()
    assert "no .perceptron file" in report(folder / "empty").stderr
    assert "not a folder" in report(folder / "missing").stderr
    monkeypatch.setattr(report_module, "MAX_ENTRIES", 3)
    assert "more than 3 files" in report(folder).stderr


def test_python_and_the_command_keep_the_name_when_they_save_a_hand_in(folder):
    path = folder / "ann.perceptron"
    perceptron_gui.load(path).save(path)
    assert CliRunner().invoke(main, ["train", str(path), "--save", str(path)]).exit_code == 0
    assert load_experiment(path).exercise.sheet.student == "=Ann"


def test_any_damage_to_the_exercise_gives_a_row(tmp_path, solved):
    save_hand_in(source := tmp_path / "a.perceptron", moons_exercise(), solved, "A")
    with zipfile.ZipFile(source) as archive:
        text, numbers = archive.read("experiment.json"), archive.read("numbers.bin")
    chance = random.Random(0)
    values = (
        None,
        -1,
        0,
        1,
        3,
        1e308,
        "",
        "x" * 30_000,
        "\ud800",
        [],
        {},
        ["lr"],
        {"loss": -1e308},
    )
    for number in range(150):
        parent = json.loads(text)
        key = "exercise"
        description = parent
        while parent[key] and isinstance(parent[key], dict | list) and chance.random() < 0.85:
            parent = parent[key]
            key = chance.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        parent[key] = chance.choice(values)
        with zipfile.ZipFile(tmp_path / f"{number}.perceptron", "w") as archive:
            archive.writestr("experiment.json", json.dumps(description))
            archive.writestr("numbers.bin", numbers)
    found = rows(tmp_path).values()
    assert len(found) == 151 and 50 < sum(bool(row["error"]) for row in found) < 150
    assert report(tmp_path, "--csv", tmp_path / "all.csv").exit_code == 0


def test_one_against_one_needs_the_teachers_file(tmp_path, solved):
    (folder := tmp_path / "in").mkdir()
    real, easy = save_exercise(tmp_path / "task.perceptron"), moons_exercise(at_least={"loss": 0})
    save_hand_in(folder / "a.perceptron", real, solved, "A")
    save_hand_in(folder / "b.perceptron", easy, easy.given, "B")
    assert all("different exercises" in row["warning"] for row in rows(folder).values())
    result = report(folder, "--json", "--exercise", tmp_path / "task.perceptron")
    assert [row["goal_met"] for row in json.loads(result.stdout)["files"]] == [True, None]
    assert "cannot be opened" in report(folder, "--exercise", tmp_path / "no.perceptron").stderr


def test_a_row_says_what_is_missed_copied_or_unsigned(tmp_path):
    exercise = moons_exercise()
    large = worked(exercise, **SOLUTION | {"hidden": (4, 4)})
    for file, name in (("a", "A"), ("b", "B"), ("c", "")):
        save_hand_in(tmp_path / f"{file}.perceptron", exercise, large, name, "my own words")
    a, _b, c = rows(tmp_path).values()
    assert a["why_not"] == "Not met: Hidden neurons at most 6." and "4 + 4" in a["changed"]
    assert "as b.perceptron" in a["warning"] and "no name" in c["warning"]
