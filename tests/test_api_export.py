"""`run.export` and `run.show`."""

import subprocess
import sys

import pytest
from click.testing import CliRunner
from PIL import Image

import perceptron_gui
from perceptron_gui.cli.main import main
from perceptron_gui.i18n import language


@pytest.fixture(scope="module")
def run():
    return perceptron_gui.train("moons", hidden=(3,), epochs=5)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.csv", {}),
        ("a.csv", {"table": "points"}),
        ("a.py", {}),
        ("-a.IPYNB", {"language": "zh_CN"}),
    ],
)
def test_export_writes_what_the_command_writes(run, tmp_path, monkeypatch, name, options):
    monkeypatch.chdir(tmp_path)
    run.save("run.perceptron")
    given = [f"--{option}={value}" for option, value in options.items()]
    assert CliRunner().invoke(main, ["export", "run.perceptron", f"b{name}", *given]).exit_code == 0
    run.export(name, **options)
    assert (tmp_path / name).read_bytes() == (tmp_path / f"b{name}").read_bytes()
    assert language() == "en"


def test_a_picture_loads_no_qt_into_the_program(tmp_path):
    program = """
import sys, perceptron_gui
run = perceptron_gui.train("xor")
run.export("图.png", panel=["loss", "boundary"], size=(800, 500), scale=1, dark=True, step=0)
assert "PySide6" not in sys.modules
"""
    subprocess.run([sys.executable, "-W", "error", "-c", program], cwd=tmp_path, check=True)
    with Image.open(tmp_path / "图.png") as image:
        assert image.size == (800, 500) and max(image.getpixel((0, 0))[:3]) < 60


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.txt", {}, "must end in"),
        ("a.py", {"dark": True}, "does not apply"),
        ("a.png", {"colour": "red"}, "No such option"),
        ("a.png", {"size": (5, 5)}, "400 to 4000"),
        ("a.png", {"step": 6}, "at most 5"),
        ("a.png", {"panel": "compare"}, "kept for comparison"),
        ("missing/a.ipynb", {}, "cannot be written"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(run, tmp_path, name, options, cause):
    with pytest.raises(ValueError, match=cause):
        run.export(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_show_refuses_an_unknown_language(run):
    with pytest.raises(ValueError, match="zh_CN"):
        run.show(language="Chinese")


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a display be missing")
def test_show_says_that_there_is_no_display(run, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(OSError, match="no display"):
        run.show()
