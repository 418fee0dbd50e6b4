import json
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

import perceptron_gui
from perceptron_gui.cli.main import main

TABLE = "id,a,b,c,pet,colour\n" + "".join(
    f"{k},{k / 4},{'?' if k == 3 else k % 5 / 2},{k / 8},{('cat', 'dog')[k > 5]},{'rgb'[k % 3]}\n"
    for k in range(12)
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text(TABLE)
    (tmp_path / "one.csv").write_text("a,b,c\n1.5,2,cat\n2.5,3,cat\n")
    (tmp_path / "none.csv").write_text("a,b,c\n")


def train(arguments):
    return CliRunner().invoke(main, ["train", "--json", *arguments.split()])


def report(arguments):
    result = train(arguments)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_a_table_says_which_columns_were_used_and_which_lines_dropped():
    result = train("t.csv --label pet")
    assert "Using “a” and “b” as features and “pet” as the label." in result.stderr
    assert "Dropped 1 of 12 rows, by line: 5." in result.stderr
    assert json.loads(result.stdout)["classes"] == {"cat": 5, "dog": 6}


def test_columns_by_name_or_number():
    found = report("t.csv --x 4 --y A --label 6")
    assert (found["features"], found["label"], found["dropped"]) == (["c", "a"], "colour", 0)


def test_penguins():
    found = report("penguins --epochs 1")
    assert (found["points"], found["dropped"], found["label"]) == (342, 2, "species")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("t.csv", "any of: pet, colour. Columns are chosen with --label"),
        ("blob", "Built in: blobs, "),
        ("missing.csv", "penguins"),
        ("one.csv", "one class"),
        ("none.csv", "no rows"),
        (".", "cannot be read"),
        ("blobs --x a", "--x applies only to tables"),
        ("penguins --noise 1", "--noise applies only to generated data"),
    ],
)
def test_bad_input_is_a_plain_error(arguments, cause):
    result = train(arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_an_experiment_keeps_its_settings_unless_options_override_them():
    first = report("moons --hidden 3 --lr 0.5 --epochs 20 --save run.perceptron")
    assert report("run.perceptron") == first
    assert report("run.perceptron --lr 0.2") == report("moons --hidden 3 --lr 0.2 --epochs 20")


def test_saved_starting_weights_give_way_to_another_network():
    report("xor --weights [[[1],[2]]] --epochs 0 --save run.perceptron")
    assert report("run.perceptron --lr 1")["weights"] == [[[1], [2]]]
    assert report("run.perceptron --hidden 2") == report("xor --hidden 2 --epochs 0")


def test_a_workbook_whose_directory_points_outside_it_is_called_damaged():
    openpyxl.Workbook().save("book.xlsx")
    content = Path("book.xlsx").read_bytes()
    Path("book.xlsx").write_bytes(content[:-3] + b"\x7f" + content[-2:])
    result = train("book.xlsx")
    assert result.exit_code == 2
    assert "damaged" in result.stderr


@pytest.mark.parametrize("line", ["train run", "train run --json", "train --help"])
def test_text_that_the_terminal_cannot_encode_is_escaped(line):
    perceptron_gui.train([[0, 0], [1, 1]], ["a\udcff", "是"]).save("run")
    result = CliRunner(charset="cp1252").invoke(main, line.split())
    assert result.exit_code == 0
    assert b"\\u" in result.stdout_bytes
