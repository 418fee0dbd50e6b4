"""No command that writes loses a file or its results."""

import errno
import json
import os
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

import perceptron_gui
from perceptron_gui.cli.main import main
from perceptron_gui.core.run import Run
from perceptron_gui.files.experiment.archive import Experiment, load_experiment, save_experiment

EDITED = Path(__file__).parents[1] / "files" / "fixtures" / "version-1.perceptron"


def command(line):
    return CliRunner().invoke(main, line.split())


def contents():
    return {path: path.read_bytes() for path in Path().iterdir()}


def link():
    with suppress(OSError):
        Path("link.csv").symlink_to("mine.csv")
    if not Path("link.csv").is_symlink():
        pytest.skip("Wine makes no symbolic links, and Windows only with a privilege")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.csv").write_text("a,b,pet\n1.5,2,cat\n2.5,3,dog\n0.5,1,cat\n")
    Path("edited.perceptron").write_bytes(EDITED.read_bytes())
    perceptron_gui.train("xor", weights=[[[1], [2]]], epochs=1).save("given")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train mine.csv --save mine.csv", "being read"),
        ("train link.csv --save ./mine.csv", "being read"),
        ("train xor --save mine.csv", "not a .perceptron file"),
        ("train xor --save missing/a.perceptron", "No such file"),
        ("train edited.perceptron --save missing/../edited.perceptron", "edits in mid-run"),
        ("train given --hidden 2 --save given", "initial weights"),
        ("compare mine.csv --starts 2 --csv link.csv", "being read"),
        ("compare xor --starts 2 --csv edited.perceptron", "not a .csv file"),
        ("compare xor --starts 2 --csv missing/a.csv", "No such file"),
        ("export mine.csv link.csv", "being read"),
        ("export xor missing/a.py", "No such file"),
    ],
)
def test_a_bad_output_is_refused_before_any_training(line, cause, monkeypatch):
    if "link.csv" in line:
        link()
    monkeypatch.setattr(Run, "complete", None)
    monkeypatch.setattr("perceptron_gui.cli.compare.many_starts", None)
    before, result = contents(), command(line)
    assert (result.exit_code, result.stdout, contents()) == (2, "", before)
    assert cause in result.stderr


def test_python_does_not_save_over_a_table_either():
    link()
    before = contents()
    with pytest.raises(ValueError, match=r"not a \.perceptron file"):
        perceptron_gui.train("xor", epochs=1).save("link.csv")
    assert contents() == before


@pytest.mark.parametrize("target", ["a.perceptron", "b.perceptron"])
def test_training_again_keeps_the_pins_and_the_drawn_points(target):
    saved = load_experiment(EDITED)
    save_experiment(Path("a.perceptron"), Experiment(saved.run.restarted(), saved.pins))
    assert command(f"train a.perceptron --epochs 7 --save {target}").exit_code == 0
    found = load_experiment(Path(target))
    assert [pin.head.step for pin in found.pins] == [saved.pins[0].head.step]
    assert (found.run.head.epoch, found.run.dataset.points[-1].tolist()) == (7, [0.5, -2])


@pytest.mark.parametrize("line", ["train xor --save new", "compare xor --starts 2 --csv new.csv"])
def test_the_results_are_printed_when_the_disk_turns_out_to_be_full(line, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "")

    monkeypatch.setattr(os, "fsync", full)
    result = command(f"{line} --json")
    assert (result.exit_code, json.loads(result.stdout)["points"]) == (2, 4)
    assert "No space left" in result.stderr


@pytest.mark.parametrize(
    "line", ["train given --save given", "check given", "export given a.py", "export given a.csv"]
)
def test_an_experiment_without_an_ending_is_read_back(line):
    assert command(line).exit_code == 0
    assert perceptron_gui.load("given").epochs == 1
