"""No command that writes loses a file or its results."""

import errno
import json
import os
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

import perceptron_gui
from perceptron_gui.cli.main import main
from perceptron_gui.core.run import Run
from perceptron_gui.files.experiment.archive import Experiment, load_experiment, save_experiment
from tests.exercises import save_exercise, save_hand_in, worked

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


@pytest.fixture
def classroom():
    exercise = save_exercise(Path("task.perceptron"))
    for name in ("ann", "bob"):
        save_hand_in(Path(f"{name}.perceptron"), exercise, worked(exercise), name, "my notes")
    Path("ann.png").write_bytes(Path("ann.perceptron").read_bytes())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train xor --save ann.perceptron", "a student's hand-in"),
        ("train xor --save ann.png", "a student's hand-in"),
        ("train bob.perceptron --save ann.perceptron", "a student's hand-in"),
        ("train task.perceptron --save ann.perceptron", "a student's hand-in"),
        ("train ann.perceptron --lr 1 --save ann.perceptron", "a student's hand-in"),
        ("train xor --save task.perceptron", "a teacher's exercise"),
        ("train ann.perceptron --save task.perceptron", "a teacher's exercise"),
        ("train task.perceptron --save task.perceptron", "a teacher's exercise"),
        ("export xor ann.png", "not a .png file"),
        ("compare xor --starts 2 --csv ann.png", "not a .csv file"),
        ("report . --csv task.perceptron", "not a .csv file"),
    ],
)
def test_no_command_replaces_a_hand_in_or_an_exercise(classroom, line, cause):
    before, result = contents(), command(line)
    assert (result.exit_code, contents()) == (2, before)
    assert cause in result.stderr


@pytest.mark.parametrize("target", ["ann.perceptron", "task.perceptron"])
def test_python_replaces_neither_of_them(classroom, target):
    before = contents()
    for result in (perceptron_gui.train("xor", epochs=1), perceptron_gui.load("bob.perceptron")):
        with pytest.raises(ValueError, match=f"overwrite {target}, and lose a "):
            result.save(target)
    perceptron_gui.load(target).save(target)
    assert contents().keys() == before.keys() and load_experiment(Path(target)).exercise


def with_a_drawn_point(run):
    return Experiment(Run.start(run.settings, run.dataset.added([3, 3], 1)))


@pytest.mark.parametrize(
    ("made", "cause"),
    [
        (with_a_drawn_point, "drawn"),
        (lambda run: Experiment(run, (run,)), "kept for comparison"),
        (lambda run: Experiment(run, drafts={"hand_in": {"name": "Ann"}}), "typed into its forms"),
        (lambda run: Experiment(run.restarted().with_parameters(run.head.parameters)), "weights"),
        (lambda run: Experiment(run.edited(run.settings.changed(lr=1), run.dataset)), "mid-run"),
    ],
)
def test_other_work_from_the_window_is_safe_too(made, cause):
    path = Path("plain.perceptron")
    for epochs in (1, 2):  # a mere result may be replaced
        assert command(f"train xor --epochs {epochs} --save {path}").exit_code == 0
    save_experiment(path, made(load_experiment(path).run))
    perceptron_gui.load(path).save(path)
    before, result = contents(), command(f"train xor --save {path}")
    assert (result.exit_code, result.stdout, contents()) == (2, "", before)
    assert cause in result.stderr


def test_a_file_of_a_newer_program_is_safe():
    with zipfile.ZipFile("newer.perceptron", "w") as archive:
        archive.writestr("experiment.json", '{"format": "perceptron-gui", "version": 99}')
    before, result = contents(), command("train xor --save newer.perceptron")
    assert (result.exit_code, contents()) == (2, before)
    assert "may hold somebody's work" in result.stderr
