import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QInputDialog

from perceptron_gui.analysis.boundary import line
from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.gui.panels.boundary import annotations
from perceptron_gui.gui.panels.boundary.panel import BoundaryPanel
from perceptron_gui.gui.state.frame import Frame
from tests.gui.answers import answering
from tests.gui.driver import CTRL, RIGHT, SHIFT
from tests.gui.learner import Learner

Key = Qt.Key


@pytest.fixture
def blank(user):
    user.set("name", "empty")
    user.settle()
    return user


def undo(user):
    user.key(Key.Key_Z, CTRL)


def test_a_click_in_mid_run_trains_on_without_a_jump(user):
    user.train(30)
    before = np.append(*line.raw_form(user.run.problem, user.run.state.parameters))
    user.click_at(3, -2.5, RIGHT)
    assert (len(user.run.dataset), user.run.state.step) == (201, 30)
    np.testing.assert_allclose(
        np.append(*line.raw_form(user.run.problem, user.run.state.parameters)), before
    )
    user.key(Key.Key_Space)
    user.until(lambda: user.run.state.step > 35)
    undo(user)
    assert len(user.run.dataset) == 200
    assert user.run.state.step > 35
    assert user.controller.clock.playing
    user.key(Key.Key_Y, CTRL)
    assert len(user.run.dataset) == 201


def test_a_shaky_click_is_a_click_and_a_click_on_an_axis_is_none(blank):
    blank.drag((1, 1), (1.05, 1.03))
    blank.click_at(blank.canvas.extent.left - 0.2, 0)
    assert len(blank.run.dataset) == 1


def test_a_point_is_dragged_and_deleted(blank):
    blank.click_at(1, 1)
    blank.drag((1, 1), (0, 0), (-2, 1))
    np.testing.assert_allclose(blank.run.dataset.points, [[-2, 1]], atol=0.03)
    blank.key(Key.Key_Delete)
    assert len(blank.run.dataset) == 0
    undo(blank)
    undo(blank)
    np.testing.assert_allclose(blank.run.dataset.points, [[1, 1]], atol=0.03)


def test_spray_relabel_erase_and_clear_are_one_undo_each(blank):
    path = [(x, 0) for x in np.linspace(-2, 2, 9)]
    blank.tool("spray")
    blank.drag(*path)
    sprayed = blank.run.dataset
    assert len(sprayed) > 20
    assert np.abs(sprayed.points[:, 1]).max() <= 23 * blank.canvas.pixel[1]
    blank.tool("relabel")
    blank.drag(*path[:4], button=RIGHT)
    assert 0 < blank.run.dataset.class_counts[1] < len(sprayed)
    blank.tool("erase")
    blank.drag(*path[:4])
    assert blank.run.dataset.class_counts[1] == 0
    with answering("discard"):
        blank.window.commands.named["clear"].trigger()
    assert len(blank.run.dataset) == 0
    for _ in range(3):
        undo(blank)
    np.testing.assert_array_equal(blank.run.dataset.labels, sprayed.labels)
    undo(blank)
    assert len(blank.run.dataset) == 0


def test_snapping_gives_an_exact_xor(blank):
    blank.key(Key.Key_G)
    for x, y in ((0.07, -0.1), (1.1, 0.93), (-0.1, 1.1), (0.9, 0.1)):
        blank.click_at(x, y)
    assert blank.run.dataset.points.tolist() == [[0, 0], [1, 1], [0, 1], [1, 0]]


def test_points_can_be_added_with_the_keyboard_alone(blank):
    blank.key(Key.Key_G)
    blank.key(Key.Key_Right, SHIFT)
    blank.key(Key.Key_Return)
    blank.key(Key.Key_Up, SHIFT)
    blank.key(Key.Key_1)
    blank.key(Key.Key_Return)
    across, up = blank.canvas.grid
    assert blank.run.dataset.points.tolist() == [[across, 0], [across, up]]
    assert blank.run.dataset.labels.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("chosen", "of_ten", "of_two"), [("step", "step", "step"), ("tanh", "softmax", "sigmoid")]
)
def test_the_output_follows_the_classes(user, monkeypatch, chosen, of_ten, of_two):
    strip = user.window.boundary.tools
    user.set("output", chosen)
    for _ in range(8):
        strip.add_class()
    assert user.run.problem.network.sizes == (2, 10)
    assert user.run.problem.network.activations == (of_ten,)
    monkeypatch.setattr(QInputDialog, "getText", lambda *a, **k: ("<b>猫", True))
    strip.rename_class()
    user.click_at(3, -2.5)
    assert user.run.dataset.class_names[user.run.dataset.labels[-1]] == "<b>猫"
    for _ in range(8):
        strip.remove_class()
    assert user.run.problem.network.activations == (of_two,)


@pytest.mark.parametrize("output", ["sigmoid", "relu"])
def test_the_line_follows_its_handles(user, output):
    user.set("output", output)
    user.settle()
    user.controller.set_parameters(np.array([-7.0, 3, 2]))  # a line that is in view for any output
    user.settle()
    before, (moved, fixed) = user.run.state.parameters, user.canvas.handles
    user.drag(moved, (0, 0), (-3, 2))
    user.settle()
    w, b = line.raw_form(user.run.problem, user.run.state.parameters)
    threshold = user.run.problem.network.output.threshold
    distances = (np.array([(-3, 2), fixed]) @ w + b - threshold) / np.hypot(*w)
    np.testing.assert_allclose(distances, 0, atol=0.03)
    undo(user)
    assert user.run.state.parameters is before


def test_pan_zoom_and_fit(blank):
    fitted, wanted = blank.canvas.extent, blank.options.extent
    blank.drag((0, 0), (1, 0), modifier=SHIFT)
    assert blank.canvas.extent.left == pytest.approx(fitted.left - 1, abs=0.03)
    blank.key(Key.Key_Plus)
    assert blank.canvas.extent.top == pytest.approx(fitted.top / 1.25, abs=0.03)
    blank.plot_menu("Fit the view to the points")
    # Longer numbers have widened the axis, so the same width shows a little more height.
    assert (blank.canvas.extent[:2], blank.options.extent) == (fitted[:2], wanted)
    assert len(blank.run.dataset) == 0


def test_the_selection_is_the_same_point_before_and_after_an_erasure(user):
    user.train(5)
    user.controller.edit_points(user.run.dataset.without(slice(0, 30)))
    user.train(-3)
    leftmost = user.run.points_now.points[:, 0].argmin()
    user.click_at(*user.run.points_now.points[leftmost])
    assert user.controller.selection.row == leftmost
    user.train(3)
    assert user.controller.selection.row == leftmost - 30


def test_edited_built_in_points_outlive_a_new_seed_and_a_refused_remake(user):
    user.controller.edit_points(user.run.dataset.relabelled(slice(0, 9), 0))
    user.set("seed", 7)
    with answering("cancel"):
        user.set("noise", 0.7)
    assert user.run.dataset.class_counts == [109, 91]
    assert user.field("noise").text() == "0.6"


def test_a_stroke_while_rewound_says_that_it_replaces_the_later_steps(user):
    user.train(9)
    user.train(-4)
    user.key(Key.Key_S)
    user.drag((2, -2), (2.2, -2))
    assert (user.run.head.step, "were replaced" in user.toast) == (5, True)
    undo(user)
    assert user.run.head.step == 9


@pytest.mark.parametrize("stage", [2, 3])
def test_the_xor_lesson_shows_an_even_picture_and_says_why(user, stage):
    learner, panel = Learner(user), user.window.findChild(BoundaryPanel)
    learner.start("xor", stage)
    learner.predict()
    assert not panel.notice
    learner.do(learner.place.stage.task)
    user.settle()
    assert "undecided everywhere" in panel.notice
    assert user.run.score.metric == 0.5
    screen = user.canvas.viewport().grab().toImage()
    inside = np.linspace(0.15, 0.85, 40)
    assert len({screen.pixel(user.pixel(x, y)) for x in inside for y in inside}) == 1


def test_round_off_leaves_no_line_in_the_trail():
    dataset = Dataset.from_arrays([[-1, 0], [1, 0]], [0, 1])
    settings = Settings.of(weights=[[[1e-17], [1e-17]]])
    frame = Frame.of(Run.start(settings, dataset).advance(2))
    assert len(annotations.trail(frame, Extent.around(dataset.points))) == 2  # not the start's


@pytest.mark.parametrize("snap", [False, True])
def test_a_right_click_on_a_point_stacks_no_other_on_it(blank, snap):
    if snap:
        blank.key(Key.Key_G)
    blank.click_at(1, 1)
    for off in (0, 3 * blank.canvas.pixel[0]):
        blank.click_at(1 + off, 1, RIGHT)
    assert (blank.run.dataset.labels.tolist(), blank.controller.selection.row) == ([0], 0)
    blank.click_at(-1, 1, RIGHT)
    assert blank.run.dataset.labels.tolist() == [0, 1]


def test_hidden_validation_points_leave_no_trace_until_they_are_revealed(user):
    def shown():
        status, loss = user.window.workspace.transport.scores, user.area.loss
        texts = (status.text(), loss.legend.text(), user.window.boundary.key.text())
        return ["validation" in text.lower() for text in texts]

    def picture():
        user.settle()
        return user.canvas.viewport().grab().toImage()

    def near(image, point):
        return image.copy(QRect(user.pixel(*point) - QPoint(5, 5), QSize(11, 11)))

    user.train(3)
    dataset, run, before = user.run.dataset, user.run, picture()
    row = np.flatnonzero(dataset.validating)[0]
    assert shown() == [True] * 3
    user.command("validation")
    hidden = picture()
    assert shown() == [False] * 3 and user.run.segments is run.segments
    assert near(hidden, dataset.points[row]) != near(before, dataset.points[row])
    user.command("validation")
    assert shown() == [True] * 3 and picture() == before

    user.command("validation")
    pictures = []
    for side in (1.1, -1):  # on the right side of the line, and on the wrong one
        user.controller.edit_points(dataset.moved(row, side * dataset.points[row]))
        pictures.append(picture())
    assert user.run.dataset.validating[row] and pictures[0] == pictures[1]
