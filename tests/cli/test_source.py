import json
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

import perceptron_gui
from perceptron_gui.cli.main import main

TABLE = "id,a,b,c,pet,region\n" + "".join(
    f"{k},{k / 4},{'?' if k == 3 else k % 5 / 2},{k / 8},"
    f"{'dog' if k > 5 else 'cat'},{'rgb'[k % 3]}\n"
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
    assert "Classification of “pet” by “a”, “b”, “c”, “region”." in result.stderr
    assert "Left out: “id” (it is an ID or a row number)." in result.stderr
    assert "Dropped 1 of 12 rows, by line: 5." in result.stderr
    assert json.loads(result.stdout)["classes"] == {"cat": 5, "dog": 6}


def test_columns_by_name_or_number():
    found = report("t.csv --x 4 --y A --label 6")
    assert (found["features"], found["label"], found["dropped"]) == (["c", "a"], "region", 0)


@pytest.mark.parametrize(
    ("options", "features", "label", "task"),
    [
        ("--columns c,2-3 --label pet", ["c", "a", "b"], "pet", "classification"),
        ("--x c --label pet", ["c", "a"], "pet", "classification"),
        ("--y a --label pet", ["b", "a"], "pet", "classification"),
        ("--columns a --label b --label c", ["a"], "b, c", "regression"),
        ("--columns a --label id --task regression", ["a"], "id", "regression"),
    ],
)
def test_chosen_columns(options, features, label, task):
    found = report(f"t.csv {options} --epochs 1")
    assert (found["features"], found["label"], found["task"]) == (features, label, task)


def test_two_chosen_inputs_go_with_the_classes_rather_than_a_last_quantity():
    rows = "".join(f"{k / 4},{k % 5},{'pq'[k % 2]},{k * k / 8}\n" for k in range(14))
    Path("u.csv").write_text("a,b,pet,price\n" + rows)
    assert report("u.csv --epochs 1")["label"] == "price"
    assert report("u.csv --x a --y b --epochs 1")["label"] == "pet"


def test_a_test_file_is_scored_and_never_overwritten():
    Path("u.csv").write_text("a,pet\n0,cat\n1,cat\n4,dog\n5,dog\n")
    Path("v.csv").write_text("pet,a\ncat,-1\ndog,6\ndog,7\ndog,-3\n")
    found = report("u.csv --test v.csv")
    assert (found["test"], found["accuracy"], found["test_accuracy"]) == ("v.csv", 1, 0.75)
    line = "compare u.csv --test v.csv --vary lr=0.1,1 --csv v.csv"
    refused = CliRunner().invoke(main, line.split())
    assert refused.exit_code == 2 and "being read" in refused.stderr
    assert Path("v.csv").read_text().startswith("pet,a")


def test_filling_is_offered_by_its_option_where_gaps_cost_over_a_tenth_of_the_rows():
    assert "--fill-gaps" not in train("t.csv --label pet --epochs 1").stderr  # 1 of 12
    Path("u.csv").write_text(TABLE.replace("\n5,1.25,", "\n5,,"))
    result = train("u.csv --label pet --epochs 1")
    assert "keep the 2 rows that have gaps in their inputs, add --fill-gaps" in result.stderr
    found = report("u.csv --label pet --epochs 1 --fill-gaps")
    assert (found["points"], found["dropped"]) == (12, 0)


def test_penguins():
    found = report("penguins --epochs 1")
    assert (found["points"], found["dropped"], found["label"]) == (333, 11, "species")
    assert report("penguins --x bill_length_mm --y bill_depth_mm --epochs 1")["points"] == 342


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("t.csv", "any of: pet, region."),
        ("t.csv", "Columns are chosen with --label"),
        ("blob", "Built in: blobs, "),
        ("missing.csv", "penguins"),
        ("one.csv", "“c” (it is the same in every row)"),
        ("one.csv --label c", "one class"),
        ("blobs --fill-gaps", "--fill-gaps applies only to tables"),
        ("none.csv", "no rows"),
        (".", "No pictures were found"),
        ("t.csv --columns a,b --x a", "either --columns, or --x"),
        ("t.csv --label pet --test none.csv", "Test file none.csv: The table has no rows"),
        ("t.csv --label id", "Give --task classification or --task regression"),
        ("t.csv --encoding klingon", "no encoding called"),
        ("blobs --task regression", "--task applies only to tables"),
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


@pytest.mark.parametrize("line", ["train run", "train run --json"])
def test_text_that_the_terminal_cannot_encode_is_escaped(line):
    perceptron_gui.train([[0, 0], [1, 1]], ["a\udcff", "是"]).save("run")
    result = CliRunner(charset="cp1252").invoke(main, line.split())
    assert result.exit_code == 0
    assert b"\\u" in result.stdout_bytes
