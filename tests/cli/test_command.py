import json
import sys

import pytest
from click.testing import CliRunner

from perceptron_gui import train
from perceptron_gui.cli import display
from perceptron_gui.cli.main import main

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks Qt's libraries")


def command(line):
    return CliRunner().invoke(main, line.split())


def test_options_are_the_settings():
    result = command("train moons --hidden 8,8 --batch-size 10 --no-standardize --epochs 5 --json")
    report = json.loads(result.stdout)
    same = train("moons", hidden=(8, 8), batch_size=10, standardize=False, epochs=5)
    assert (report["loss"], report["accuracy"]) == (same.losses[-1], same.accuracy)
    assert (report["points"], report["classes"]) == (200, {"0": 100, "1": 100})


def test_divergence_is_a_result_in_strict_json():
    result = command("train blobs --output identity --lr 10 --json")
    assert result.exit_code == 0
    assert json.loads(result.stdout, parse_constant=pytest.fail)["stop_reason"] == "diverged"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train blobs --lr -1", "greater than 0"),
        ("train empty", "no points"),
        ("train nope", "nope"),
    ],
)
def test_bad_input_exits_with_2(line, cause):
    result = command(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


@on_linux
def test_no_display_is_named(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    result = command("")
    assert result.exit_code == 2
    assert "DISPLAY is not set" in result.stderr
    assert "xvfb-run" in result.stderr


@on_linux
def test_a_missing_library_is_named_with_its_package(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setenv("DISPLAY", "unused")
    monkeypatch.setattr(display, "_loads", lambda name: "icccm" not in name)
    assert command("").stderr.endswith("sudo apt install libxcb-icccm4\n")


def test_a_regression_reports_raw_weights_and_its_own_scores():
    options = ["train", "plane", "--task", "regression", "--noise", "0", "--json"]
    report = json.loads(CliRunner().invoke(main, options).stdout)
    assert (report["task"], report["accuracy"], report["left_out"]) == ("regression", None, {})
    assert report["raw_weights"] == [[[pytest.approx(0.8)], [pytest.approx(-0.5)]]]
    assert report["raw_biases"] == [[pytest.approx(1)]]
    assert (report["r2"], report["validation_r2"]) == pytest.approx((1, 1))
