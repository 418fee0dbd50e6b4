import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from PIL import Image

import perceptron_gui
from perceptron_gui.cli.main import main
from perceptron_gui.files.animation import animation_steps
from perceptron_gui.files.experiment.archive import load_experiment

SAVED = Path(__file__).parents[1] / "files" / "fixtures" / "version-1.perceptron"


def export(*arguments):
    return CliRunner().invoke(main, ["export", *map(str, arguments)])


def export_without_display(out, *options):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, "-m", "perceptron_gui", "export", SAVED, out, *options]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return out


def test_a_png_needs_no_display(tmp_path):
    out = export_without_display(tmp_path / "a.PNG", "--size", "900x500", "--dark")
    with Image.open(out) as image:
        assert image.size == (1800, 1000) and max(image.getpixel((0, 0))[:3]) < 60


def test_a_gif_needs_no_display(tmp_path):
    with Image.open(export_without_display(tmp_path / "a.gif", "--frames", "4")) as gif:
        assert gif.n_frames == 4


def test_a_view_at_another_step_does_its_work_first(tmp_path):
    out = export_without_display(tmp_path / "a.svg", "--panel", "check", "--step", "4")
    text = "".join(ElementTree.parse(out).getroot().itertext())
    assert "Epoch 2 " in text and "Checked at step 4" in text and "w₁₁⁽¹⁾" in text


def test_tables_and_scripts(tmp_path):
    assert export(SAVED, tmp_path / "h.csv").exit_code == 0
    assert (tmp_path / "h.csv").read_text("utf-8-sig").startswith("epoch,step,loss,")
    assert export("xor", tmp_path / "s.py").exit_code == 0
    assert "EPOCHS = 200" in (tmp_path / "s.py").read_text("utf-8")


def test_a_notebook_is_in_the_language_that_is_asked_for(tmp_path):
    for options, heading in ([], "The data"), (["--language", "zh_CN"], "数据"):
        assert export(SAVED, tmp_path / "n.ipynb", *options).exit_code == 0
        assert f"## 1. {heading}" in (tmp_path / "n.ipynb").read_text("utf-8")


def test_exported_points_open_again_as_they_were(tmp_path):
    export(SAVED, tmp_path / "p.csv", "--table", "points")
    again = tmp_path / "again.perceptron"
    CliRunner().invoke(main, ["train", str(tmp_path / "p.csv"), "--save", str(again)])
    old, new = (load_experiment(path).run.dataset for path in (SAVED, again))
    assert new.points.tolist() == old.points.tolist()
    assert [new.classes[k] for k in new.labels] == [old.classes[k] for k in old.labels]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([SAVED, "a.docx"], "must end in"),
        ([SAVED, "a.csv", "--panel", "loss"], "does not apply"),
        ([SAVED, "a.ipynb", "--step", "3"], "does not apply"),
        ([SAVED, "a.png", "--panel", "drawer"], "one or more of"),
        ([SAVED, "a.png", "--panel", "network,points"], "room for one"),
        ([SAVED, "a.png", "--step", "19"], "at most 18"),
        ([SAVED, "a.png", "--size", "5x5"], "400 to 4000"),
        ([SAVED, "missing/a.py"], "a.py"),
        (["missing.perceptron", "a.py"], "cannot be opened"),
        (["own.csv", "own.csv"], "overwrite"),
        (["new.perceptron", "a.gif"], "Train first"),
        (["new.perceptron", "a.png", "--panel", "compare"], "kept for comparison"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    Path("own.csv").write_text("0,0,0\n1,1,1\n")
    perceptron_gui.train("xor", epochs=0).save("new.perceptron")
    result = export(*arguments)
    assert result.exit_code == 2 and cause in result.stderr
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("frames", [2, 7, 19, 60])
def test_an_animation_runs_from_the_start_to_the_end_without_repeats(frames):
    steps = animation_steps(load_experiment(SAVED).run, frames)
    assert (steps[0], steps[-1], len(steps)) == (0, 18, min(frames, 19))
    assert steps == sorted(set(steps))
