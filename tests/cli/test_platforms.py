"""Windows' pipes, shells and pythonw. What can be staged on any system runs everywhere."""

import ctypes
import json
import os
import re
import subprocess
import sys
from types import SimpleNamespace

import click
import pytest
from click.testing import CliRunner

from perceptron_gui.cli import display
from perceptron_gui.cli.main import main
from perceptron_gui.cli.options import as_options
from perceptron_gui.files import system_errors
from perceptron_gui.printing import Printable
from tests.catalogue import ROOT

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows does this")
code_pages = pytest.mark.parametrize("encoding", ["gbk", "cp1252"])


def python(*arguments, encoding="utf-8", **environment):
    environment = {**os.environ, "PYTHONIOENCODING": encoding, **environment}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, encoding=encoding)


@code_pages
@pytest.mark.parametrize(
    ("line", "part"),
    [
        ("train xor --try-fixes", "by x1 and x2"),
        ("train plane", "in training"),
        ("check xor", "w"),
        ("compare xor --vary lr=0.1,1 --epochs 5", "0.1"),
        ("train --help", "--features"),
        ("compare --help", "--vary"),
        ("export --help", "--panel"),
    ],
)
def test_a_pipe_gets_text_that_can_be_read(encoding, line, part):
    result = CliRunner(charset=encoding).invoke(main, line.split(), catch_exceptions=False)
    assert part in result.stdout and "\\u" not in result.output and "\\x" not in result.output


@code_pages
def test_json_in_a_pipe_means_the_same_in_any_encoding(encoding):
    printed = CliRunner(charset=encoding).invoke(main, ["train", "xor", "--json"]).stdout_bytes
    usual = json.loads(CliRunner().invoke(main, ["train", "xor", "--json"]).stdout_bytes)
    assert json.loads(printed.decode(encoding)) == json.loads(printed.decode()) == usual


@code_pages
def test_the_readmes_example_prints_into_a_pipe(encoding):
    example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[1]
    more = "print(run.inputs, run.findings, f'{run.findings[0].fix_message}')\n"
    more += "print(perceptron_gui.train('plane'))\nimport sys\nprint(sys.stdout.errors)"
    done = python("-c", example + more, encoding=encoding)
    assert (done.returncode, done.stderr) == (0, "")
    assert "['x1', 'x2']" in done.stdout and done.stdout.endswith("strict\n")


def test_symbols_are_spelled_and_other_letters_escaped(monkeypatch):
    text = Printable("x₁² − η × x¹² 是")
    monkeypatch.setattr(sys, "stdout", SimpleNamespace(encoding="ascii"))
    assert str(text) == "x1^2 - eta * x^12 \\u662f" and text == "x₁² − η × x¹² 是"


def test_brackets_in_a_name_are_no_wildcard(tmp_path, monkeypatch, capsys):
    for name, rows in (("data1.csv", 4), ("data[1].csv", 6)):
        (tmp_path / name).write_text("".join(f"{k}.5,{k % 3}.5,{k % 2}\n" for k in range(rows)))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["perceptron-gui", "train", "data[1].csv", "--json"])
    main(standalone_mode=False)
    assert json.loads(capsys.readouterr().out)["points"] == 6


def test_suggested_options_pass_through_this_systems_shell():
    options = as_options({"features": ("x1^2", "sin(x2)", "x1*x2"), "hidden": (8, 8), "lr": 0.1})
    assert options == '--features "x1^2,sin(x2),x1*x2" --hidden "8,8" --lr 0.1'
    line = f'"{sys.executable}" -c "import sys; print(*sys.argv[1:])" {options}'
    printed = subprocess.run(line, shell=True, capture_output=True, text=True).stdout
    assert printed.strip() == options.replace('"', "")


def without_console(tmp_path, setup, *arguments):
    """The exit status, the dialog's text, and the log."""
    program = f"""
import sys
from perceptron_gui.cli import main, process
process._alert = lambda text: print(text, file=sys.__stdout__)
sys.stdout = sys.stderr = None
{setup}
main.main()
"""
    folders = dict.fromkeys(("XDG_CONFIG_HOME", "LOCALAPPDATA", "HOME"), str(tmp_path))
    done = python("-c", program, *arguments, **folders)
    assert "Traceback" not in done.stderr
    (log,) = tmp_path.rglob("errors.log")
    return done.returncode, done.stdout.replace(str(log), "LOG"), log.read_text("utf-8")


def test_without_a_console_the_window_opens(tmp_path):
    setup = "from perceptron_gui.gui import app\napp.begin = lambda *_: app.application().exit()"
    assert without_console(tmp_path, setup)[:2] == (0, "")


def test_without_a_console_a_bug_at_the_start_gets_a_dialog_and_a_log(tmp_path):
    setup = "from perceptron_gui.gui import app\napp.open_window = lambda language: 1 / 0"
    status, dialog, log = without_console(tmp_path, setup)
    assert status == 1 and "ZeroDivisionError" in dialog and "LOG" in dialog
    assert "Traceback" in log and "in launch" in log


def test_without_a_console_a_refusal_gets_a_dialog(tmp_path):
    status, dialog, _log = without_console(tmp_path, "", "gone.perceptron")
    assert status == 2 and "gone.perceptron" in dialog


def test_without_a_console_python_can_train():
    setup = "import sys, perceptron_gui.progress as p; p.PATIENCE_SECONDS = 0; sys.stderr = None"
    done = python("-c", f"{setup}; import perceptron_gui; perceptron_gui.train('blobs')")
    assert done.returncode == 0


def test_windows_own_icu_is_loaded_before_qt_and_a_failure_is_explained(monkeypatch):
    loaded = []

    def fail(name):
        loaded.append(name)
        raise ImportError("DLL load failed while importing QtCore")

    monkeypatch.setattr(display, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(ctypes, "CDLL", lambda name, winmode: loaded.append((name, winmode)))
    monkeypatch.setattr(display, "import_module", fail)
    result = CliRunner().invoke(main, [])
    assert loaded == [("icuuc.dll", 0x800), "perceptron_gui.gui"]
    assert result.exit_code == 2
    assert "DLL load failed" in result.stderr and "Anaconda" in result.stderr


def test_a_file_that_is_opened_elsewhere_during_the_save_is_named(tmp_path, monkeypatch):
    def refuse(draft, target):
        raise PermissionError(13, "Access is denied", str(draft), None, str(target))

    out = tmp_path / "a.csv"
    monkeypatch.setattr(type(out), "replace", refuse)
    monkeypatch.setattr(system_errors, "open_elsewhere", lambda path: path == str(out))
    result = CliRunner().invoke(main, ["export", "xor", str(out)])
    assert f"{out}: It is open in another program." in result.stderr
    assert "Errno" not in result.stderr


@on_windows
def test_a_file_that_is_open_elsewhere_is_refused_before_training(tmp_path):
    (out := tmp_path / "表 1.csv").write_text("old")
    with out.open():
        result = CliRunner().invoke(main, ["export", "xor", str(out)])
    assert "cannot be written: It is open in another program" in result.stderr
    assert out.read_text() == "old"
    assert CliRunner().invoke(main, ["export", "xor", str(out)]).exit_code == 0


def export_after(setup, out):
    program = f"{setup}\nfrom perceptron_gui.cli.main import main\nmain()"
    return python("-c", program, "export", "xor", out, "--panel", "loss")


@on_windows
def test_a_picture_has_the_systems_fonts(tmp_path):
    setup = "import os; os.environ.pop('QT_QPA_FONTDIR', '')"
    done = export_after(setup, tmp_path / "a.svg")
    assert (done.returncode, done.stderr) == (0, "")


def test_no_picture_is_written_without_a_font(tmp_path):
    setup = "from PySide6.QtGui import QFontDatabase\nQFontDatabase.families = lambda *system: []"
    done = export_after(setup, tmp_path / "a.png")
    assert done.returncode == 2 and "No font" in done.stderr and not list(tmp_path.iterdir())
