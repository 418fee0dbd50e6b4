"""Every part of the window, with data of every shape. An exception or a warning fails a test."""

import numpy as np
import pytest
from PIL import Image

from perceptron_gui.analysis.explain.explanation import PHASES
from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.files.experiment.archive import load_experiment
from perceptron_gui.panel_names import VIEWS
from tests.gui.answers import answering, choose
from tests.gui.ledger import recovery_copies
from tests.gui.panels.scenes import each_page, keep
from tests.shapes import SHAPES, show


def begin(user, shape):
    make, hidden = SHAPES[shape]
    show(user, make(), 6, hidden=hidden)


def look(user, **options):
    user.controller.view.choose(**options)
    user.finish_jobs()
    user.window.grab()
    if user.area.views.plot_button.isVisible():  # the diagram has the room of a lone point's plot
        frame = user.area.views.panel("network").diagram.scene.frame
    elif user.area.tiles.isVisible():
        frame = user.controller.clock.frame
        assert len(user.area.tiles.tiles) == len(frame.lineup.runs)
    else:
        frame = user.window.boundary.shown[0]
    assert frame.problem is user.run.problem


def look_at_every_view(user):
    for view in VIEWS:
        look(user, view=view)


def walk_through_an_update(user):
    network = user.run.problem.network
    parts = (None, Neuron(INPUTS, network.sizes[0] - 1), Neuron(0, 0), network.size - 1, 0)
    details = ("table", "formulas", "table", "formulas", "table")
    for phase, part, shown in zip((None, *PHASES), parts, details, strict=True):
        look(user, view="network", phase=phase, part=part, details=shown)
    look(user, phase=None, details="neuron", part=Neuron(0, 0), neuron_lines=True)
    look(user, phase="backward", details="check", checking=True)
    user.until(lambda: user.controller.view.check or not len(user.run.dataset))
    look(user)
    look(user, phase=None, details=None, checking=False)


@pytest.mark.parametrize("shape", SHAPES)
def test_every_view_and_phase_draws(user, shape):
    begin(user, shape)
    user.controller.selection.choose(0)
    look_at_every_view(user)
    walk_through_an_update(user)
    look(user, view="hidden", morph=0.5, against_true=False, target=1)
    assert user.controller.clear_points()
    look_at_every_view(user)


@pytest.mark.parametrize("view", ["network", "hidden", "points"])
def test_undo_and_redo_lead_through_every_shape(user, view):
    look(user, view=view, details="table", side_by_side=True)
    runs = []
    for make, _hidden in SHAPES.values():
        user.controller.document.ask = lambda work: True
        user.controller.change_settings(hidden=2)
        runs.append(user.run)
        user.controller.loader.load_data(make())
        user.train(2)
        user.controller.selection.choose(0)
    for run in reversed(runs):
        user.controller.editor.undo()
        look(user)
        assert user.run.dataset is run.dataset and user.run.state.step == run.state.step
    for _run in runs:
        user.controller.editor.redo()
    look(user)
    assert user.run.dataset.source_names == ("sky", "wind")


@pytest.mark.parametrize("shape", ["sine", "three targets", "one column", "words"])
def test_every_comparison_runs(user, shape):
    begin(user, shape)
    panel = user.view("compare")
    look(user, study_epochs=4, study_count=3)
    for kind in ("starts", "rates", "samples"):
        user.click(panel.pages.buttons[kind])
        can_run = kind != "samples" or shape == "sine"
        assert panel.study.run_button.isEnabled() == can_run
        if can_run:
            user.click(panel.study.run_button)
            look(user)
            assert panel.study.studies.get(kind) and not panel.study.studies.error
    assert user.options.studies >= {"starts", "rates"}
    user.click(panel.pages.buttons["runs"])
    user.click(panel.runs.form.run_button)
    user.controller.clock.go_to(4)
    for _page in each_page(user, panel):
        look(user)
    assert len(panel.runs.measured.comparison.entries) == 5


def test_kept_runs_of_mixed_shapes_are_compared_saved_and_opened(user, path):
    runs = []
    for shape in ("line", "bumps", "three targets", "iris", "one column", "words"):
        begin(user, shape)
        runs.append(user.run)
        keep(user, *runs)
        look(user, side_by_side=True)
    assert len(user.controller.clock.lineup.others) == 6
    look(user, view="compare")
    kept = [pin.state.parameters for pin in user.controller.clock.lineup.others]
    assert user.window.documents.save_to(path)
    user.window.documents.new()
    user.window.documents.open_path(path)
    look(user)
    for pin, parameters in zip(user.controller.clock.lineup.others, kept, strict=True):
        assert np.array_equal(pin.state.parameters, parameters)


def test_an_unsaved_regression_is_recovered(user, second_window):
    begin(user, "three targets")
    user.controller.edit_points(user.run.dataset.added([1, 2, 3], [4, 5, 6]))
    user.until(lambda: any(len(load_experiment(p).run.dataset) == 61 for p in recovery_copies()))
    [copy] = recovery_copies()
    copy.with_stem("orphan").write_bytes(copy.read_bytes())
    with answering("restore"):
        second_window.documents.offer_recovery()
    assert np.array_equal(second_window.controller.run.dataset.labels, user.run.dataset.labels)


def test_a_lesson_gives_the_regression_back(user):
    begin(user, "three targets")
    look(user, target=2, against_true=False, plotted=(2, 0))
    run = user.run
    user.window.tutor.start("1")
    look(user)
    assert not user.run.dataset.regression and user.window.boundary.axes.isHidden()
    assert user.controller.editor.end_visit()
    look(user)
    assert user.run.problem is run.problem and user.run.state.step == 6
    assert user.window.boundary.axes.isVisible()


@pytest.mark.parametrize("shape", ["sine", "three targets", "iris"])
def test_pictures_are_exported(user, tmp_path, shape):
    begin(user, shape)
    for name, kind in (("a.png", "Picture"), ("a.svg", "Picture"), ("a.gif", "Animation")):
        with answering(tmp_path / name):
            choose(user.window, "Export", kind, "Network and")
        assert user.toast == f"Exported {name}."
    assert user.canvas.left_axis.labelText in (tmp_path / "a.svg").read_text("utf-8")
    with Image.open(tmp_path / "a.gif") as animation:
        assert animation.n_frames > 2
