import csv

import numpy as np
import pandas as pd
import pytest

from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.files.csv_export import export_history, export_points
from perceptron_gui.files.spreadsheet import write_csv


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def start(**settings):
    return Run.start(Settings.of(**settings), generate(Recipe.of(name="blobs"), 42))


def test_the_bytes_are_those_that_excel_wants(tmp_path):
    rows = [["是", np.float64(-0.1), None, float("nan"), 'a,"b"'], ["-1", "+1.5", -np.inf, 2, ""]]
    write_csv(tmp_path / "a.csv", ["=x", "类别"], rows)
    expected = '\ufeff\'=x,类别\r\n是,-0.1,,,"a,""b"""\r\n-1,+1.5,\'-inf,2,\r\n'
    assert (tmp_path / "a.csv").read_bytes() == expected.encode()


@pytest.mark.parametrize("text", ["=1+1", "+a", "-1+1", "@SUM(A1)", " =1", "\tx", "\n=1", "＝1"])
def test_a_formula_stays_text(tmp_path, text):
    write_csv(tmp_path / "a.csv", ["name"], [[text]])
    assert read(tmp_path / "a.csv")[1] == ["'" + text]


def test_points_keep_every_digit_and_their_set(tmp_path):
    dataset = start().dataset.renamed(0, "否").renamed(1, "=1+1")
    export_points(tmp_path / "a.csv", dataset)
    header, *rows = read(tmp_path / "a.csv")
    assert header == ["x₁", "x₂", "class", "set"]
    assert [[float(cell) for cell in row[:2]] for row in rows] == dataset.points.tolist()
    assert [row[2] for row in rows] == ["'=1+1"] * 100 + ["否"] * 100
    assert [row[3] == "validation" for row in rows] == dataset.held_out.tolist()


def test_the_history_of_the_reference_experiment(tmp_path):
    export_history(tmp_path / "a.csv", start(validation=0).complete().seek(3))
    header, *rows = read(tmp_path / "a.csv")
    assert header == ["epoch", "step", "loss", "accuracy", "lr"]
    assert len(rows) == 201
    assert float(rows[199][2]) == pytest.approx(0.0446169, abs=1e-7)


def test_the_rate_follows_decay_and_edits(tmp_path):
    run = start(lr=1, decay=0.5, decay_every=2).advance(3)
    export_history(
        tmp_path / "a.csv", run.edited(run.settings.changed(lr=8), run.dataset).advance(2)
    )
    header, *rows = read(tmp_path / "a.csv")
    assert header[4:] == ["validation_loss", "validation_accuracy", "lr"]
    assert [row[-1] for row in rows] == ["", "1.0", "1.0", "0.5", "4.0", "2.0"]


def test_the_perceptron_rule_has_mistakes_and_no_loss(tmp_path):
    run = start(optimizer="perceptron", validation=0, shuffle=False).complete()
    export_history(tmp_path / "a.csv", run)
    assert [row[2] for row in read(tmp_path / "a.csv")] == ["mistakes", "", "1", "1", "0"]


def test_no_history_is_refused(tmp_path):
    with pytest.raises(ValueError, match="Train first"):
        export_history(tmp_path / "a.csv", start())


def test_a_regression_exports_its_targets_and_scores(tmp_path):
    data = generate(Recipe(name="line"), 0).with_test_points([[1], [2]], [5, 7], "test.csv")
    run = Run.start(Settings.of(), data).advance(3)
    export_points(tmp_path / "points.csv", run.dataset)
    export_history(tmp_path / "history.csv", run)
    points, history = (pd.read_csv(tmp_path / f"{name}.csv") for name in ("points", "history"))
    assert points.iloc[-1].to_dict() == {"x₁": 2, "y": 7, "set": "test"}
    last = history.iloc[-1]
    scores = [last.loss, last.r2, last.validation_loss, last.validation_r2]
    assert [*scores, last.rmse, last.validation_rmse] == pytest.approx(run.score)
