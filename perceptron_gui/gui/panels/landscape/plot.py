"""Loss contours with the path taken and the way down, and the mouse and keys that pick a place."""

from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QWheelEvent

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.loss_surface import Relief
from perceptron_gui.core.arrays import Floats
from perceptron_gui.gui.kit.colours import blend
from perceptron_gui.gui.kit.items import (
    Lines,
    Marker,
    Picture,
    Sketch,
    ToPixels,
    as_image,
    draw_line,
    draw_markers,
    draw_segments,
)
from perceptron_gui.gui.kit.keys import ARROWS, ENTER_KEYS, TAB_REASONS
from perceptron_gui.gui.kit.plot import Plot
from perceptron_gui.gui.kit.theme import Theme, faded, theme
from perceptron_gui.i18n import _

_SHADES = 128
_ARROW_PIXELS, _KEY_PIXELS = 44, 8
_ARROW_GAIN, _BARB_PIXELS = 100, 9
_WHEEL_NOTCH = 120
# Pixels of path. A longer one is a faint hairline, and a far longer one is not smoothed.
_THICK_TRAVEL, _SMOOTH_TRAVEL = 1_500, 40_000
_NEWEST = 8  # steps of a long path that stand out from the rest


@lru_cache(maxsize=4)
def shades(t: Theme) -> Any:
    """From the lowest loss to the highest."""
    return blend(t.paper, t.muted, np.linspace(0, 0.62, _SHADES))


def start_marker() -> Marker:
    return Marker("o", theme().px(9), theme().paper, theme().accent, 2)


def now_marker() -> Marker:
    return Marker("o", theme().px(11), theme().accent, theme().paper)


class LandscapePlot(Plot):
    picked = Signal(object)  # an (x, y) array
    zoomed = Signal(float)  # notches of the wheel; positive is closer
    pointer_moved = Signal()

    def __init__(self) -> None:
        super().__init__(" ", " ")
        self._picture, self._contours, self._overlay = map(self.add, (Picture(), Lines(), Sketch()))
        self._contours.keep_picture(True)
        self.pointer: Floats | None = None
        self.path: Floats = np.empty((0, 2))
        self.downhill: Floats = np.zeros(2)
        self.notice = ""
        self._by_keyboard = False
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.setAccessibleName(_("Loss surface"))
        self.setAccessibleDescription(_("Shift+arrows move the cursor; Enter restarts from there."))
        self.hovered.connect(self._on_hover)

    @property
    def aspect(self) -> float:
        return float(self.box_size[0] / self.box_size[1])

    def show_relief(self, relief: Relief, extent: Extent) -> None:
        t = theme()
        index = (relief.height[::-1] * (_SHADES - 1)).astype(np.intp)
        self._picture.set_image(as_image(shades(t)[index]), extent)
        self._contours.set_lines([(relief.contours, t.pen(faded(t.ink, 0.35)))])
        flat, overflowed = not relief.high > relief.low, relief.low == np.inf
        self.notice = _("Here the loss does not depend on these two parameters.") if flat else ""
        self.notice = _("Here the loss is too large to calculate.") if overflowed else self.notice

    def clear_relief(self) -> None:
        self.notice = ""
        self._picture.set_paint(None)
        self._contours.set_paint(None)

    def show_path(self, path: Floats, downhill: Floats) -> None:
        self.path, self.downhill = path, downhill
        self._overlay.set_paint(self._paint_overlay)

    def _paint_overlay(self, painter: QPainter, to_pixels: ToPixels) -> None:
        t = theme()
        if len(self.path):
            pixels = to_pixels(self.path)
            self._paint_path(painter, pixels)
            self._paint_arrow(painter, pixels[-1])
            draw_markers(painter, pixels[:1], start_marker())
            draw_markers(painter, pixels[-1:], now_marker())
        if self.pointer is not None and self._by_keyboard:
            Marker("crosshair", t.px(12), None, t.ink).draw(painter, *to_pixels(self.pointer))
        if self.notice:
            self.paint_notice(painter, self.notice)

    def _paint_path(self, painter: QPainter, pixels: Floats) -> None:
        t, cells = theme(), np.floor(pixels)
        pixels = pixels[np.append(True, (cells[1:] != cells[:-1]).any(axis=1))]
        lengths = np.hypot(*np.diff(pixels, axis=0).T)
        if (travel := float(lengths.sum())) > _THICK_TRAVEL:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, travel < _SMOOTH_TRAVEL)
            draw_line(painter, pixels, t.pen(faded(t.accent, 0.55)))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            pixels, lengths = pixels[-_NEWEST - 1 :], lengths[-_NEWEST:]
        draw_line(painter, pixels, t.pen(t.accent, 1.6))
        # A dot wherever a step is long enough to tell apart.
        draw_markers(painter, pixels[1:][lengths > 6], Marker("o", t.px(5), t.accent, None))

    @np.errstate(all="ignore")
    def _paint_arrow(self, painter: QPainter, start: Floats) -> None:
        """The gradient, magnified and cut to one length. So it shrinks only close to a minimum."""
        t, along = theme(), self.downhill / self.pixel * (_ARROW_GAIN, -_ARROW_GAIN)
        length = np.hypot(*along)
        if not length > t.px(_BARB_PIXELS):
            return
        along /= length
        tip, across = start + min(length, t.px(_ARROW_PIXELS)) * along, along[::-1] * (1, -1)
        barbs = [tip - t.px(_BARB_PIXELS) * along + side * t.px(5) * across for side in (-1, 1)]
        draw_segments(
            painter, np.array([[*end, *tip] for end in (start, *barbs)]), t.pen(t.danger, 2)
        )

    def _point(self, place: Floats | None, by_keyboard: bool = False) -> None:
        if by_keyboard or self._by_keyboard:
            self._overlay.update()
        self.pointer, self._by_keyboard = place, by_keyboard
        self.pointer_moved.emit()

    def _on_hover(self, position: QPointF | None) -> None:
        self._point(None if position is None else np.array([position.x(), position.y()]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = self.position_of(event)
        if position is not None and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(np.array([position.x(), position.y()]))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """The press has done all."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Its first click has restarted already."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoomed.emit(event.angleDelta().y() / _WHEEL_NOTCH)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in TAB_REASONS and len(self.path):
            self._point(self.path[-1], by_keyboard=True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS and len(self.path):
            low, high = self.extent.corners
            stride = self.pixel * theme().px(_KEY_PIXELS)
            place = self.path[-1] if self.pointer is None else self.pointer
            self._point(np.clip(place + stride * ARROWS[event.key()], low, high), by_keyboard=True)
        elif event.key() in ENTER_KEYS and self.pointer is not None:
            self.picked.emit(self.pointer)
        else:
            event.ignore()
