"""A lecture as a PDF, from the menu and from the command."""

import re
import zlib

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from perceptron_gui.cli.main import main
from perceptron_gui.core.run import unwatched
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.files.lecture import add_scene, scene_files
from perceptron_gui.gui.export import slides
from perceptron_gui.gui.kit.preferences import preferences
from perceptron_gui.gui.panel_parts import waiting
from perceptron_gui.lessons.setup import Setup
from tests.gui.answers import answering
from tests.gui.driver import CTRL

TITLES = ("<b>Q&A</b>?", "Alone")


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "lecture"
    folder.mkdir()
    run = Setup.of({}).run(unwatched).advance(3)
    add_scene(folder, TITLES[0], Experiment(run, view={"maximised": "loss"}))
    add_scene(folder, TITLES[1], Experiment(run, view={"maximised": "boundary"}))
    preferences().setValue("lecture", str(folder))
    return folder


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out" / "slides.pdf"


def page_sizes(pdf):
    boxes = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf.read_bytes())
    return [(float(width), float(height)) for width, height in boxes]


def pictures(pdf):
    image = rb"/Subtype /Image\s+/Width (\d+)\s+/Height (\d+).*?stream\r?\n(.*?)endstream"
    for width, height, data in re.findall(image, pdf.read_bytes(), re.DOTALL):
        pixels = np.frombuffer(zlib.decompress(data), np.uint8)
        yield pixels.reshape(int(height), int(width), 3)


def export(*arguments):
    return CliRunner().invoke(main, ["export", *map(str, arguments)])


def test_the_command_gives_each_scene_a_page_with_its_title_and_its_view(folder, out, painted):
    done = export(folder, out)
    assert (done.exit_code, done.stderr) == (0, "")
    assert page_sizes(out) == [(960, 540)] * 2
    assert set(TITLES) <= painted
    chart, boundary = pictures(out)
    assert chart.shape == boundary.shape == (1440, 2560, 3)
    coloured = [(np.ptp(page[::8, ::8], axis=2) > 12).mean() for page in (chart, boundary)]
    assert coloured[0] < 0.1 < coloured[1]


def test_a_rewound_scene_is_printed_as_played_unless_it_shows_a_phase(tmp_path, out):
    run, view = Setup.of({}).run(unwatched).advance(30), {"findings": False}
    for title, shown in (("Same", run), ("Same", run.seek(0))):
        add_scene(tmp_path, title, Experiment(shown, view=view))
    for title, shown in (("Same", run), ("Same", run.seek(0))):
        add_scene(tmp_path, title, Experiment(shown, view={**view, "phase": "forward"}))
    assert export(tmp_path, out).exit_code == 0
    end, rewound, end_in_phase, rewound_in_phase = pictures(out)
    assert (end == rewound).all() and (end_in_phase != rewound_in_phase).any()


def test_the_command_says_what_is_wrong_with_a_folder_and_writes_nothing(folder, out):
    def refusal(*arguments):
        done = export(*arguments)
        assert done.exit_code and not list(out.parent.iterdir())
        return done.stderr

    assert "as a .pdf file" in refusal(folder, out.with_suffix(".png"))
    assert "--step does not apply" in refusal(folder, out, "--step", 1)
    assert "missing" in refusal(folder / "missing", out)
    assert "has no scenes" in refusal(out.parent, out)
    scene_files(folder)[1].write_bytes(b"")
    assert "02 Alone.perceptron is damaged" in refusal(folder, out)


def test_a_folder_of_pictures_is_trained_and_gets_one_page(folder, out):
    for name, grey in (("dark", 20), ("light", 200)):
        (folder / name).mkdir()
        for k in range(4):
            Image.new("L", (8, 8), grey + k).save(folder / name / f"{k}.png")
    assert export(folder, out).exit_code == 0
    assert page_sizes(out) == [(960, 540)]


def test_the_menu_exports_and_leaves_the_window_as_it_was(drawn, folder, out):
    drawn.view("activation")
    run, options = drawn.run, drawn.options
    with answering(out):
        drawn.command("export_lecture")
    assert page_sizes(out) == [(960, 540)] * 2
    assert drawn.toast == "Exported slides.pdf."
    assert drawn.run.segments is run.segments and drawn.options == options
    drawn.key(Qt.Key.Key_Z, CTRL)
    assert len(drawn.run.dataset) == 200


@pytest.mark.parametrize("pages", [1, 2])
def test_cancel_leaves_no_file(user, folder, out, monkeypatch, pages):
    page, drawn = slides._page, []

    def then_cancel(scene, background):
        drawn.append(page(scene, background))
        if len(drawn) == pages:
            (dialog,) = (d for d in user.window.findChildren(waiting.WaitDialog) if d.isVisible())
            QTest.mouseClick(dialog.cancel_button, Qt.MouseButton.LeftButton)
        return drawn[-1]

    monkeypatch.setattr(waiting, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(slides, "_page", then_cancel)
    with answering(out):
        user.command("export_lecture")
    assert user.toast == "The export was cancelled."
    assert not list(out.parent.iterdir())
