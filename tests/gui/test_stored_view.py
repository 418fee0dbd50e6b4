import json
import math
import random
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.cli.main import main
from perceptron_gui.core.lineup import Lineup
from perceptron_gui.core.run import unwatched
from perceptron_gui.files.experiment.archive import Experiment, load_experiment, save_experiment
from perceptron_gui.gui.state.stored_view import show_stored
from perceptron_gui.gui.state.view_options import ViewOptions
from perceptron_gui.lessons.setup import Setup
from perceptron_gui.panel_names import VIEWS
from tests.files.archives import FIXTURES, members
from tests.gui.answers import answering, discarding
from tests.gui.driver import CTRL, LEFT, turn_wheel
from tests.shapes import iris, show

Key = Qt.Key
PLAIN = FIXTURES / "version-1.perceptron"
MIXTURES = 2  # for each kind of data; raise it for a longer search
# Many of these suit some option, so that they get past its type and reach the panels.
VALUES = [
    *(None, True, False, -1, 0, 1, 2, 7, 20, 99_999, 10**400, 0.5, 1e-320, 1e308, -30),
    *(math.nan, math.inf, "nan", "", "<b>{0}", "\ud83d", {}, {"layer": 9}, [], [None], [[]]),
    *("sidebar", "boundary", "backward", "update", "check", "neuron", "matrix", "test", "top"),
    *([0], [99], [0, 0], [1, 1], [-1, 0], [-1, 99], [99, 0], [180, 89], [1, 0, 2], [math.nan, 9]),
    *([0, 0, 0, 0], [1, -1, 1, -1], [0, 1e-90, 0, 1e-90], [-1e308, 1e308, 0, 1], [-1e9, 1e9, 0, 1]),
    *(["starts"], ["samples"], ["activations"], ["table"], "hidden", "landscape", "formulas"),
    *([[[0.5, 0.5]]], [[[-10, 10], [10, -10]]], ["", "<b>{0}"], ["error", "layers", "solid"]),
    ["sidebar", "view", "boundary", "loss", "gradients"],
]


def save(user, path):
    with answering(path):
        user.key(Key.Key_S, CTRL)


def opened(user, path):
    with answering(path):
        user.key(Key.Key_O, CTRL)
    user.settle()
    return user


def exported_text(file, out, *options):
    done = CliRunner().invoke(main, ["export", str(file), str(out), *options])
    assert (done.exit_code, done.stderr) == (0, "")
    return "".join(ElementTree.parse(out).getroot().itertext())


def test_every_part_of_the_view_comes_back_after_a_restart(start, path):
    user = start("en")
    user.key(Key.Key_P, CTRL)
    user.set("lr", 0.5)
    user.train(5)
    user.phase("backward")
    user.click_at(*user.run.dataset.points[3])
    user.controller.view.choose(part=Neuron(0, 0))
    fitted = user.options.extent
    turn_wheel(user.canvas.viewport(), user.pixel(1, 1), 2)
    QTest.keyClick(user.window.workspace.transport.speed, Key.Key_End)
    surface = user.view("landscape")
    user.click(surface.pages.buttons["solid"])
    user.finish_jobs()
    QTest.mousePress(surface.canvas, LEFT, pos=QPoint(5, 5))
    QTest.mouseMove(surface.canvas, QPoint(900, 40))
    QTest.mouseRelease(surface.canvas, LEFT, pos=QPoint(900, 40))
    user.command("show_loss")
    user.key(Key.Key_M)
    saved, point, angles = user.options, user.controller.selection.row, surface.canvas.angles
    named = ("view", "phase", "part", "hidden", "maximised", "surface_angles", "speed", "turned")
    assert all(getattr(saved, name) != getattr(ViewOptions(), name) for name in named)
    assert saved.extent != fitted and point is not None
    save(user, path)
    user.window.close()

    user = opened(start("en"), path)
    assert (user.options, user.controller.selection.row) == (saved, point)
    assert user.area.on_screen == (("view",), "landscape")
    assert user.area.views.panel("landscape").canvas.angles == angles
    assert user.controller.clock.top_speed
    assert [run.settings.lr == 0.5 for run in user.controller.clock.lineup.runs] == [False, True]
    assert not user.window.isWindowModified()


def test_undoing_new_brings_back_the_range_of_other_axes(user):
    show(user, iris())
    user.controller.view.choose(plotted=(1, 0))
    turn_wheel(user.canvas.viewport(), user.pixel(3, 6), 2)
    before = user.options
    with discarding():
        user.key(Key.Key_N, CTRL)
    user.command("undo")
    assert user.options == before


def test_a_released_file_opens_on_the_usual_view_and_keeps_its_version(user, tmp_path):
    for file in (FIXTURES / "version-2-regression.perceptron", PLAIN):
        user.view("points")
        user.key(Key.Key_M)
        path = tmp_path / file.name
        path.write_bytes(file.read_bytes())
        opened(user, path)
        fitted = dict.fromkeys(("extent", "equal_scales", "plotted"))
        assert user.options._replace(**fitted) == ViewOptions(**fitted)
        user.view("activation")
        user.key(Key.Key_S, CTRL)
        assert load_experiment(path).view["view"] == "activation"
        assert members(path)[0] == members(file)[0]


def test_export_shows_the_saved_view_unless_a_panel_is_named(user, path, tmp_path):
    path.write_bytes(PLAIN.read_bytes())
    out = tmp_path / "a.svg"
    three_plots = exported_text(path, out, "--panel", "all")
    assert exported_text(path, out) == three_plots
    opened(user, path).view("activation")
    user.command("show_gradients")
    user.key(Key.Key_S, CTRL)
    text = exported_text(path, out)
    assert "f′(z)" in text and "P(class 1)" in text
    assert "Size of each layer's gradient" not in text
    assert exported_text(path, out, "--panel", "all") == three_plots


def test_export_shows_a_race_side_by_side_only_if_the_window_did(path, tmp_path):
    runs = tuple(Setup.of({"lr": lr}).run(unwatched) for lr in (0.1, 0.2))
    race = Experiment(runs[0]).with_lineup(Lineup(runs, 0, frozenset({"lr"})))
    alone = {"maximised": "boundary"}
    for view, one_plot in ((None, False), (alone, True), (alone | {"side_by_side": True}, False)):
        save_experiment(path, replace(race, view=view))
        assert ("P(class 1)" in exported_text(path, tmp_path / "a.svg")) == one_plot


def test_a_value_that_makes_no_sense_leaves_the_others(user, path):
    view = {"view": "points", "morph": math.nan, "speed": 7, "part": 99, "maximised": "sidebar"}
    view |= {
        "extent": [1, 1, 0, 2],
        "tool": "erase",
        "decimals": 0,
        "point": 10**9,
        "newer": {"a": 1},
    }
    usual = opened(user, PLAIN).options
    path.write_bytes(PLAIN.read_bytes())
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("window.json", json.dumps({"view": view}))
    assert opened(user, path).options == usual._replace(view="points")
    assert user.controller.selection.row is None


@pytest.mark.parametrize(
    "setup",
    [{"data": "xor", "hidden": [2]}, {"data": "plane"}, {"data": "digits"}],
    ids=lambda setup: setup["data"],
)
def test_no_stored_value_breaks_a_view(user, tmp_path, setup):
    """Each value meets each option. Those that are taken are then drawn, in random mixtures."""
    controller, chance = user.controller, random.Random(setup["data"])
    experiment = Experiment(Setup.of(setup).run(unwatched).advance(2))
    assert user.window.documents.open_experiment(experiment)
    usual, taken = user.options, {}
    controller.view.blockSignals(True)
    for name in ViewOptions._fields:
        for value in VALUES:
            show_stored({name: value}, user.run, controller.view, controller.selection)
            if user.options != usual:
                taken.setdefault(name, []).append(value)
                controller.view.restore(usual)
    controller.view.blockSignals(False)
    assert len(taken) > 35
    for number in range(MIXTURES):
        path = tmp_path / f"{number}.perceptron"
        view = {name: chance.choice(values) for name, values in taken.items()}
        view |= {name: chance.choice(VALUES) for name in chance.sample(ViewOptions._fields, 9)}
        save_experiment(path, replace(experiment, view=view | {"point": chance.choice(VALUES)}))
        user.window.documents.open_path(path)
        user.settle()
        assert controller.document.path == path
        controller.view.choose(maximised=None, hidden=frozenset())
        for name in VIEWS:
            assert user.view(name).isVisible()
        assert user.window.documents.save()
