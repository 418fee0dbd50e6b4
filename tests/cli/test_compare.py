import csv
import json

import pytest
from click.testing import CliRunner

from perceptron_gui.cli.main import main


def invoke(line, *more):
    return CliRunner().invoke(main, [*line.split(), *more])


def report(line):
    result = invoke(line, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout, parse_constant=pytest.fail)


def test_each_row_is_what_train_gives():
    runs = report("compare moons --hidden 3 --epochs 20 --vary batch-size=10,all")["runs"]
    assert [run["settings"]["batch_size"] for run in runs] == [10, None]
    for run, size in zip(runs, ("10", "all"), strict=True):
        alone = report(f"train moons --hidden 3 --epochs 20 --batch-size {size}")
        for key in ("loss", "accuracy", "validation_accuracy", "epochs", "stop_reason"):
            assert run[key] == alone[key]


def test_json_stays_strict_when_a_run_diverges():
    found = report("compare blobs --output identity --preset rates")
    assert found["runs"][-1]["stop_reason"] == "diverged"
    assert found["runs"][-1]["log_loss"] is None
    assert found["best"] != "Learning rate 10"


def test_a_failed_start_fails_in_train_too():
    options = "xor --hidden 2 --lr 0.5 --epochs 500"
    found = report(f"compare {options} --starts 20")
    assert found["solved"] + len(found["failures"]) == len(found["runs"]) == 20
    assert report(f"train {options} --start {found['failures'][0]}")["accuracy"] < 1


def test_the_rate_finder_reports_its_ranges():
    found = report("compare overlapping --find-rate")
    assert [r["verdict"] for r in found["ranges"]] == ["too-slow", "good", "unstable"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--preset classic", "Sigmoid, squared error"),
        ("--starts 5", "5 of 5 initialisations solve this"),
        ("--starts 5 --lr 1e-9 --goal 1", "failures"),
        ("--find-rate", "Too slow"),
    ],
)
def test_in_words(options, words):
    assert words in invoke(f"compare blobs --epochs 20 {options}").stdout


def test_csv_holds_every_digit(tmp_path):
    path = tmp_path / "table.csv"
    result = invoke("compare blobs --preset classic --epochs 9 --json --csv", str(path))
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    runs = json.loads(result.stdout)["runs"]
    assert [float(row["log_loss"]) for row in rows] == [run["log_loss"] for run in runs]
    assert (rows[0]["name"], rows[0]["loss"]) == ("Perceptron rule", "")


def test_csv_never_overwrites_the_data(tmp_path):
    path = tmp_path / "points.csv"
    path.write_text("x,y,label\n0,0,a\n1,1,b\n")
    assert invoke("compare --preset rates", str(path), "--csv", str(path)).exit_code == 2
    assert path.read_text() == "x,y,label\n0,0,a\n1,1,b\n"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "exactly one"),
        ("--vary lr=1,2 --vary l2=0,1", "exactly one"),
        ("--vary lr", "such as lr="),
        ("--vary lr=fast,1", "must be a number"),
        ("--vary lr=1,2 --target nan", "finite"),
        ("--vary lr=1,2 --goal 0.5", "--starts"),
        ("--starts 0", "from 2"),
        ("--samples 5", "built-in regression data"),
        ("--vary degree=1,2", "one input column"),
        ("--vary points=20,many", "not a whole number"),
        ("--vary points=20,20", "listed twice"),
    ],
)
def test_bad_input_exits_with_2_and_the_cause(options, cause):
    result = invoke(f"compare blobs {options}")
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_the_target_names_its_measure_and_unlike_losses_are_not_listed():
    text = invoke("compare blobs --preset classic --epochs 5 --target 0.2").stdout
    assert "Log-loss  Epochs to log-loss < 0.2" in text
    assert "Final loss" not in text


def test_a_learning_curve_makes_built_in_data_larger():
    runs = report("compare moons --epochs 5 --vary points=20,80,320")["runs"]
    assert [run["name"] for run in runs] == [f"Training points {n}" for n in (20, 80, 320)]
    assert all(0 < run["validation_accuracy"] <= 1 for run in runs)


def test_ten_points_get_an_error_on_new_points_in_both_commands():
    options = "sine --points 10 --epochs 50"
    line, cubic = report(f"compare {options} --vary degree=1,3")["runs"]
    alone = report(f"train {options} --features x1,x1^2,x1^3")
    assert alone["new_points"]["rmse"] == cubic["new_points_rmse"] < line["new_points_rmse"]
    assert "on new points" in invoke(f"train {options}").stdout
    assert report("train sine --epochs 1")["new_points"] is None


def test_fresh_samples_are_printed_and_exported(tmp_path):
    found = report("compare sine --samples 4")
    assert len(found["fits"]) == found["samples"] == 4
    assert found["bias_squared"] > found["variance"] > 0
    result = invoke("compare sine --samples 4 --csv", str(tmp_path / "fits.csv"))
    assert result.stdout.strip() == found["summary"]
    rows = list(csv.DictReader((tmp_path / "fits.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["fit_4"]) for row in rows] == found["fits"][3]
