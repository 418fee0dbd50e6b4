import subprocess
import sys

import numpy as np
import pytest

from perceptron_gui import progress, train

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]]


def test_any_labels_come_back_as_they_went_in():
    run = train(XOR, ["否", "是", "是", "否"], hidden=(4,), lr=0.5, epochs=500)
    assert run.predict(XOR).tolist() == ["否", "是", "是", "否"]
    assert run.predict_proba(XOR).argmax(axis=1).tolist() == [0, 1, 1, 0]
    assert [w.shape for w in run.weights] == [(2, 4), (4, 1)]
    assert (run.stop_reason, run.validation_accuracy) == ("finished", None)


@pytest.mark.parametrize("columns", [1, 2, 5])
def test_any_number_of_columns(columns):
    x = np.random.default_rng(0).normal(100, 10, (90, columns))
    y = np.digitize(x[:, -1], [95, 105]) * 10
    run = train(x, y, lr=1, epochs=400)
    assert (run.predict(x) == y).mean() > 0.9
    np.testing.assert_allclose(run.predict_proba(x).sum(axis=1), 1)


def test_a_constant_column_trains_and_is_named():
    run = train([[0, 0.1], [1, 0.1], [2, 0.1]], [0, 1, 1], lr=1)
    assert run.accuracy == 1
    assert any("x₂" in finding.message for finding in run.findings)


@pytest.mark.parametrize(
    ("x", "y", "settings", "cause"),
    [
        ([], [], {}, "no points"),
        (XOR, [1, 1, 1, 1], {}, "one class"),
        ([[1, 1]] * 4, [0, 1, 0, 1], {}, "identical"),
        ([[0, 0], [1, np.nan]], [0, 1], {}, "Point 2 has NaN"),
        ([[0, 0], [1, 1]], [0, np.nan], {}, "no label"),
        ([[0, 0], [1]], [0, 1], {}, "equal length"),
        (XOR, [0, 1], {}, "one label for each"),
        (np.eye(11), range(11), {}, "11 classes"),
        (XOR, [0, 1, 1, 0], {"lr": -1}, "Learning rate.*greater than 0"),
        (XOR, [0, 1, 1, 0], {"lr": np.nan}, "Learning rate"),
        (XOR, [0, 1, 1, 0], {"hidden": [4] * 9}, "at most 8"),
        (XOR, [0, 1, 1, 0], {"rate": 1}, "no setting called rate"),
        (XOR, [0, 1, 1, 0], {"output": "relu", "loss": "cross-entropy"}, "probability"),
        (XOR, [0, 1, 1, 0], {"optimizer": "perceptron", "hidden": 2}, "no hidden layer"),
        (XOR, [0, 1, 1, 0], {"weights": [[[1, 2]]]}, r"shapes \[\(2, 1\)\]"),
    ],
)
def test_bad_input_names_its_cause(x, y, settings, cause):
    with pytest.raises(ValueError, match=cause):
        train(x, y, **settings)


def test_a_long_run_shows_a_bar_on_a_terminal(monkeypatch, capsys):
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", 0)
    train("xor")
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    train("xor")
    assert "100%" in capsys.readouterr().err


def test_neither_the_api_nor_the_command_loads_qt():
    program = (
        "import sys, perceptron_gui; from perceptron_gui.cli.main import main;"
        "main(['--help'], standalone_mode=False); assert 'numpy' not in sys.modules;"
        "perceptron_gui.train('xor').findings; main(['train', 'xor'], standalone_mode=False);"
        "assert 'PySide6' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).stderr == b""
