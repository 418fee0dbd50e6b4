"""A drag trains every path again, and is one step to undo."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from perceptron_gui.gui.state.locks import Locks
from tests.gui.driver import LEFT, RIGHT, SHIFT
from tests.gui.panels.on_runs import (
    assert_each_as_if_alone,
    click_tile,
    drag,
    go_to,
    heads,
    lineup,
    open_race,
    pixel_in_tile,
    snapshot,
    steps,
)
from tests.gui.panels.on_surface import opened, valley_loss
from tests.gui.panels.scenes import load


@pytest.fixture
def panel(user):
    open_race(user)
    go_to(user, 10)
    return opened(user)


def assert_whole_paths(user, panel):
    assert heads(user) == [300] * 4 and steps(user) == [10] * 4
    for k, run in enumerate(lineup(user).runs):
        path = panel.scene.tracks[k].path
        assert path.steps.tolist() == list(range(301))
        assert path.places[-1] == pytest.approx(run.head.parameters)


def assert_one_undo(user, before):
    after = snapshot(user)
    user.command("undo")
    assert snapshot(user) == before
    user.command("redo")
    assert snapshot(user) == after


def along(slider, *shares):
    return [QPoint(round(share * slider.width()), slider.height() // 2) for share in shares]


def from_the_start(canvas):
    start = canvas.pixel_of(0, 0).toPoint()
    return start, start + QPoint(15, -5), start + QPoint(40, -15)


@pytest.mark.parametrize("page", ["map", "solid"])
def test_the_start_follows_the_pointer_on_a_surface_that_stands_still(user, panel, page):
    canvas, before = opened(user, page).canvas, snapshot(user)
    extent, pixels = canvas.shown.ground.relief.extent, from_the_start(canvas)
    for k, _moved in enumerate(drag(user, canvas, *pixels), 1):
        assert_whole_paths(user, panel)
        assert canvas.shown.ground.relief.extent == extent
        assert (canvas.pixel_of(3, 0) - QPointF(pixels[k])).manhattanLength() < 4
    starts = {run.segments[0].state.parameters.tobytes() for run in lineup(user).runs}
    assert len(starts) == 1
    assert_each_as_if_alone(user)
    assert_one_undo(user, before)


def test_the_learning_rate_is_the_chosen_runs_own_and_beta_is_shared(user, panel):
    click_tile(user, 1)
    before, sliders = snapshot(user), panel.tuning.sliders
    for _moved in drag(user, sliders["lr"], *along(sliders["lr"], 0.3, 0.4, 0.5)):
        assert_whole_paths(user, panel)
    rates = [run.settings.lr for run in lineup(user).runs]
    assert rates == [0.22, pytest.approx(0.056, rel=0.2), 0.06, 0.3]
    assert panel.tuning.values["lr"].text() == f"Learning rate {rates[1]:g}"
    assert_one_undo(user, before)
    before = snapshot(user)
    for _moved in drag(user, sliders["momentum"], *along(sliders["momentum"], 0.2, 0.5)):
        assert_whole_paths(user, panel)
    (beta,) = {run.settings.momentum for run in lineup(user).runs}
    assert beta == pytest.approx(0.5, abs=0.03)
    assert_each_as_if_alone(user)
    assert_one_undo(user, before)
    click_tile(user, 0)
    assert not sliders["momentum"].isVisible()  # gradient descent has no β


def test_a_point_that_is_dragged_in_a_tile_reshapes_the_surface(user):
    open_race(user)
    go_to(user, 300)
    go_to(user, 10)
    panel, before = opened(user), snapshot(user)
    pixels = [pixel_in_tile(user, 2, point) for point in ((2, 2.5), (2, 3), (2.2, 3.6))]
    for _moved in drag(user, user.area.tiles, *pixels):
        assert_whole_paths(user, panel)
    data = user.run.dataset
    points = np.column_stack([data.points, data.labels])
    assert points[1] == pytest.approx([2.2, 3.6], abs=0.06) and lineup(user).chosen == 2
    assert all(run.dataset.same_points(data) for run in lineup(user).runs)
    relief = opened(user).canvas.shown.ground.relief
    w, b = np.meshgrid(*relief.extent.axes(len(relief.loss)))
    np.testing.assert_allclose(relief.loss, valley_loss(w, b, points))
    assert_each_as_if_alone(user)
    assert_one_undo(user, before)


def test_a_click_on_the_map_and_the_keys_are_whole_gestures_too(user, panel):
    canvas, editor = opened(user, "map").canvas, user.controller.editor
    pixel = canvas.view().pixels(np.array([[1.5, -1.0]]), np.zeros(1))[0]
    QTest.mouseClick(canvas, LEFT, pos=QPointF(*pixel).toPoint())
    user.settle()
    clicked = user.run.segments[0].state.parameters
    assert clicked == pytest.approx([1.5, -1], abs=0.03)
    opened(user).canvas.setFocus(Qt.FocusReason.TabFocusReason)
    user.key(Qt.Key.Key_Up, SHIFT)
    user.settle()
    across, up = user.run.segments[0].state.parameters - clicked
    assert across == pytest.approx(0) and up > 0
    slider = panel.tuning.sliders["lr"]
    slider.setFocus(Qt.FocusReason.TabFocusReason)
    user.key(Qt.Key.Key_Left)
    user.settle()
    assert user.run.settings.lr == 0.21 and not editor.in_gesture
    assert_whole_paths(user, panel)
    list(drag(user, slider, *along(slider, 0.3), button=RIGHT))
    assert not editor.in_gesture


def test_a_drag_elsewhere_turns_the_surface_and_changes_no_run(user, panel):
    before, (turn, tilt) = snapshot(user), user.options.surface_angles
    undos = len(user.controller.editor.history.past)
    list(drag(user, panel.canvas, QPoint(20, 20), QPoint(60, 30), QPoint(120, 40)))
    assert user.options.surface_angles == pytest.approx((turn + 45, tilt + 9))
    assert snapshot(user) == before and len(user.controller.editor.history.past) == undos


def test_in_many_dimensions_the_start_moves_along_the_plane(user):
    load(user, "moons", 20, points=20, hidden=(3,))
    panel, before, start = opened(user, "map"), snapshot(user), user.run.seek(0).state
    plane = panel.scene.plane
    for _moved in drag(user, panel.canvas, *from_the_start(panel.canvas)):
        assert panel.scene.plane is plane
    shift = user.run.segments[0].state.parameters - start.parameters
    assert shift.any() and shift == pytest.approx(plane.axes.T @ plane.axes @ shift)
    assert (user.run.state.step, user.run.head.step) == (20, 300)
    assert_one_undo(user, before)


def test_what_is_locked_cannot_be_dragged(user, panel, monkeypatch):
    click_tile(user, 1)
    locked = {"weights", "lr", "momentum", "points"}
    monkeypatch.setattr(Locks, "locked", lambda locks, name: name in locked)
    before, undos, said = snapshot(user), len(user.controller.editor.history.past), []
    user.controller.notified.connect(said.append)
    drags = [
        (panel.canvas, from_the_start(panel.canvas)),
        *((slider, along(slider, 0.1, 0.2)) for slider in panel.tuning.sliders.values()),
        (user.area.tiles, [pixel_in_tile(user, 1, point) for point in ((2, 2.5), (2, 3.5))]),
    ]
    values = [slider.value() for slider in panel.tuning.sliders.values()]
    for widget, pixels in drags:
        said.clear()
        list(drag(user, widget, *pixels))
        assert snapshot(user) == before and (said or widget is user.area.tiles)
    assert values == [slider.value() for slider in panel.tuning.sliders.values()]
    assert len(user.controller.editor.history.past) == undos
    assert not user.controller.editor.in_gesture


def test_a_drag_does_not_train_while_a_question_waits(user, panel):
    user.controller.locks.awaits_answer = True
    list(drag(user, panel.canvas, *from_the_start(panel.canvas)))
    assert heads(user) == [0] * 4 and "First answer" in user.toast
