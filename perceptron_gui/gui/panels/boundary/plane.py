"""The plot of the data's plane: fitting, panning and zooming."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QNativeGestureEvent, QWheelEvent

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.core.arrays import Floats
from perceptron_gui.gui.kit.keys import is_trackpad
from perceptron_gui.gui.kit.plot import Plot
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.state.view_options import ViewState, can_be_plotted

_ZOOM_PER_TURN = 1.0015  # for each eighth of a degree that the wheel turns


class Plane(Plot):
    view_changed = Signal()

    def __init__(self, view: ViewState) -> None:
        super().__init__(" ", " ")
        self._view = view
        self.narrow_axis()
        self.getPlotItem().layout.setContentsMargins(0, theme().px(6), theme().px(6), 0)
        self.box.sigResized.connect(self._follow_options)
        view.changed.connect(self._follow_options)

    def narrow_axis(self) -> None:
        """Make the left axis as wide as its numbers need, after other data had longer ones."""
        self.left_axis.setWidth(theme().px(46))
        self.left_axis.setRange(*self.left_axis.range)

    def point_at(self, position: QPointF) -> Floats:
        """The data's coordinates under a position in this widget."""
        offset = self.mapToScene(position.toPoint()) - self.box.scenePos()
        top_left = (self.extent.left, self.extent.top)
        return np.array(top_left + (offset.x(), -offset.y()) * self.pixel)

    def pan(self, shift: Floats) -> None:
        self._move_to(self._corners() + shift)

    def zoom(self, factor: float, about: Floats | None = None) -> None:
        corners = self._corners()
        about = corners.mean(axis=0) if about is None else about
        self._move_to(about + (corners - about) / factor)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Two fingers on a trackpad move the view. Windows sends their pinch as Ctrl+wheel."""
        control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if is_trackpad(event) and not control:
            moved = event.pixelDelta() or event.angleDelta() / 4
            self.pan(np.array([-moved.x(), moved.y()]) * self.pixel)
        else:
            self.zoom(_ZOOM_PER_TURN ** event.angleDelta().y(), self.point_at(event.position()))

    def viewportEvent(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom(max(0.1, 1 + event.value()), self.point_at(event.position()))
            return True
        return bool(super().viewportEvent(event))

    def _corners(self) -> Floats:
        return self._view.options.extent.corners

    def _move_to(self, corners: Floats) -> None:
        extent = Extent.between(*corners)
        if can_be_plotted(extent):
            self._view.choose(extent=extent)

    def _follow_options(self) -> None:
        low, high = self._corners()
        spans = high - low
        if self._view.options.equal_scales:
            spans = (spans / self.box_size).max() * self.box_size
        corners = (low + high) / 2 + np.outer([-0.5, 0.5], spans)
        self.show_extent(Extent.between(*corners))
        self.view_changed.emit()
