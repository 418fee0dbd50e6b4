"""Two fingers scroll and a pinch zooms. Neither edits anything."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

from tests.gui.driver import CTRL, NO_MODIFIER, turn_wheel
from tests.gui.panels.on_diagram import OnDiagram
from tests.gui.panels.scenes import load


def scroll(widget, at, by, modifier=NO_MODIFIER):
    at, rest = QPointF(at), (Qt.MouseButton.NoButton, modifier, Qt.ScrollPhase.ScrollUpdate, False)
    QApplication.sendEvent(widget, QWheelEvent(at, widget.mapToGlobal(at), by, by * 2, *rest))


def pinch(widget, at, by):
    at, kind = QPointF(at), Qt.NativeGestureType.ZoomNativeGesture
    device, places = QPointingDevice.primaryPointingDevice(), (at, at, widget.mapToGlobal(at))
    QApplication.sendEvent(widget, QNativeGestureEvent(kind, device, 2, *places, by, QPointF()))


def spans(user):
    return np.ptp(user.canvas.extent.corners, axis=0)


def test_a_pinch_zooms_about_the_fingers(user):
    before, at = spans(user), user.pixel(1, 1)
    pinch(user.canvas.viewport(), at, 0.25)
    assert spans(user) == pytest.approx(before / 1.25)
    assert (user.pixel(1, 1) - at).manhattanLength() <= 2


def test_a_pinch_on_windows_and_a_mouses_wheel_zoom_too(user):
    first, viewport, at = spans(user), user.canvas.viewport(), user.pixel(1, 1)
    scroll(viewport, at, QPoint(0, 60), CTRL)
    second = spans(user)
    turn_wheel(viewport, at, 1)
    assert (spans(user) < second).all() and (second < first).all()


def test_two_fingers_move_the_view_with_them(user):
    before, at = spans(user), user.pixel(1, 1)
    scroll(user.canvas.viewport(), at, QPoint(30, -20))
    assert spans(user) == pytest.approx(before)
    assert (user.pixel(1, 1) - at - QPoint(30, -20)).manhattanLength() <= 2


@pytest.mark.parametrize("hidden", [(), (2,)])
def test_scrolling_past_a_weight_does_not_edit_it(user, hidden):
    load(user, "moons", hidden=hidden)
    net = OnDiagram(user)
    before = net.parameters
    for selected in (None, 0):
        if selected is not None:
            net.click(selected)
        net.mouse("Move", net.place(1))
        scroll(net.diagram, net.place(1), QPoint(0, 60))
        turn_wheel(net.diagram, net.place(1), 1)
        user.settle()
        assert net.parameters is before
