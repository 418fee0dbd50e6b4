"""The picture of the loss surface, and the mouse and keys that turn it and move the start."""

from collections.abc import Sequence
from time import perf_counter
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPaintEngine,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_gui.core.arrays import Floats
from perceptron_gui.gui.kit.items import draw_markers
from perceptron_gui.gui.kit.keys import ARROWS
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import font_like
from perceptron_gui.gui.panels.landscape.arrows import Arrow, paint_arrows
from perceptron_gui.gui.panels.landscape.ground_job import Ground
from perceptron_gui.gui.panels.landscape.path_paint import (
    Laid,
    now_marker,
    paint_path,
    start_marker,
)
from perceptron_gui.gui.panels.landscape.projection import Map, Projection, draw_text_at, map_box
from perceptron_gui.gui.panels.landscape.solid import Solid
from perceptron_gui.gui.state.view_options import TILTS
from perceptron_gui.i18n import _

_GRAB_PIXELS = 11
_CLICK_PIXELS = 4  # a press that moves further is a drag
_DEGREES_A_PIXEL = 0.45
_DEGREES_A_KEY = 6
_KEY_SHARE = 0.02  # of the picture, by which a key moves the start
_PIXELS_TURNING, _PIXELS_AT_REST = 130_000, 1_500_000  # of the block's picture
_WHEEL_NOTCH = 120
_ZOOM_KEYS = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1}


class Shown(NamedTuple):
    ground: Ground
    names: Sequence[str]  # of the axes
    paths: dict[int, Laid]  # by the runs' places
    colours: dict[int, str]
    chosen: int
    arrows: Sequence[Arrow]


class SurfaceCanvas(QWidget):
    start_moved = Signal(object)  # to this place
    start_dropped = Signal()
    run_clicked = Signal(int)
    turned = Signal()  # to `angles`
    zoomed = Signal(float)  # notches of the wheel; positive is closer
    pointer_moved = Signal()
    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.shown: Shown | None = None
        self.solid = True
        self.angles = (0.0, 45.0)
        self.notice = ""
        self.playing = False
        self.pointer: Floats | None = None
        self.drag: Literal["undecided", "start", "turn"] | None = None
        self._pressed = QPointF()
        self._angles_at_press = self.angles
        self._view: tuple[object, Projection] | None = None  # with all that it was made for
        self._picture: QImage | None = None  # of that view's ground
        self._painted = (0.0, 0.0)  # when the last painting began and ended
        self._turned = QTimer(self, singleShot=True)
        self._turned.timeout.connect(self.update)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(_("Loss surface"))
        self.setAccessibleDescription(
            _("Shift+arrows move the start; Ctrl+arrows turn the surface.")
        )

    @property
    def aspect(self) -> float:
        """Of the part of the plane that it shows."""
        box = map_box(QRectF(self.rect()))
        return 1.0 if self.solid else max(1.0, box.width()) / max(1.0, box.height())

    def view(self, sharpness: float | None = None) -> Projection:
        """`sharpness` is the number of the screen's pixels for each of the widget's."""
        assert self.shown
        ground, room = self.shown.ground, QRectF(self.rect())
        most = _PIXELS_TURNING if self.drag == "turn" else _PIXELS_AT_REST
        sharpness = sharpness or self.devicePixelRatioF()
        made_for = (
            id(ground),
            tuple(self.shown.names),
            room,
            self.solid,
            self.angles,
            most,
            sharpness,
        )
        if not self._view or self._view[0] != made_for:
            detail = min(1.5 * sharpness, np.sqrt(most / max(1.0, room.width() * room.height())))
            view = Solid(ground, room, self.angles, detail) if self.solid else Map(ground, room)
            self._view, self._picture = (made_for, view), None
        return self._view[1]

    def pixel_of(self, place: int, vertex: int) -> QPointF:
        """Of a vertex of the path of the run in `place`."""
        assert self.shown
        path = self.shown.paths[place]
        return QPointF(*self.view().pixels(path.places[[vertex]], path.heights[[vertex]])[0])

    def paintEvent(self, event: QPaintEvent) -> None:
        t, began = theme(), perf_counter()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(t.paper))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.shown:
                sharpness = round(painter.deviceTransform().m11(), 2)
                view = self.view(sharpness)
                self._paint_ground(painter, view, sharpness, self.shown.names)
                self._paint_runs(painter, view, self.shown)
            painter.setPen(QColor(t.ink))
            flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect().adjusted(8, 8, -8, 0), flags, self.notice)
        self._turned.stop()
        self._painted = began, perf_counter()

    def _paint_ground(
        self, painter: QPainter, view: Projection, sharpness: float, names: Sequence[str]
    ) -> None:
        def paint(target: QPainter) -> None:
            target.save()
            target.setRenderHint(QPainter.RenderHint.Antialiasing)
            target.setFont(font_like(self, 12))
            view.paint_ground(target, names)
            target.restore()

        if self.drag == "turn" or painter.paintEngine().type() != QPaintEngine.Type.Raster:
            paint(painter)
            return
        if self._picture is None:  # it stays while the runs move over it
            self._picture = QImage(self.size() * sharpness, QImage.Format.Format_RGB32)
            self._picture.setDevicePixelRatio(sharpness)
            self._picture.fill(QColor(theme().paper))
            with QPainter(self._picture) as keeper:
                paint(keeper)
        painter.drawImage(0, 0, self._picture)

    def _paint_runs(self, painter: QPainter, view: Projection, shown: Shown) -> None:
        order = sorted(shown.paths, key=lambda place: place == shown.chosen)
        for k in sorted(order, key=lambda place: -shown.paths[place].travel):  # short ones on top
            paint_path(painter, view, shown.paths[k], shown.colours[k])
        for k in order:
            path = shown.paths[k]
            draw_markers(painter, view.pixels(path.places[:1], path.heights[:1]), start_marker())
        for k in order:
            path = shown.paths[k]
            marker = now_marker(shown.colours[k], k == shown.chosen and len(order) > 1)
            if not path.now:  # it must not cover the start, which is there to be dragged
                marker = marker._replace(size=theme().px(7), outline=None)
            draw_markers(
                painter, view.pixels(path.places[[path.now]], path.heights[[path.now]]), marker
            )
        own = shown.paths[shown.chosen]
        start = view.pixels(own.places[:1], own.heights[:1])[0]
        if not np.isnan(start).any():
            painter.setFont(font_like(self, 12, bold=True))
            painter.setPen(QColor(theme().ink))
            draw_text_at(painter, start - (0, theme().px(16)), _("Start"))
        paint_arrows(painter, view, own.places[own.now], own.heights[own.now], shown.arrows)

    def _is_near(self, position: QPointF, place: int, vertex: int) -> bool:
        offset = self.pixel_of(place, vertex) - position
        return bool(np.hypot(offset.x(), offset.y()) <= theme().px(_GRAB_PIXELS))

    def _is_on_start(self, position: QPointF) -> bool:
        return self.shown is not None and self._is_near(position, self.shown.chosen, 0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.shown and event.button() == Qt.MouseButton.LeftButton:
            self.drag = "undecided"
            self._pressed = event.position()
            self._angles_at_press = self.angles

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position, moved = event.position(), event.position() - self._pressed
        if not self.shown:
            return
        if self.drag == "undecided" and moved.manhattanLength() > _CLICK_PIXELS:
            self.drag = "turn" if self.solid and not self._is_on_start(self._pressed) else "start"
        if self.drag == "turn":
            self._turn(self._angles_at_press, _DEGREES_A_PIXEL * np.array([moved.x(), moved.y()]))
            return
        self.pointer = self.view().place_at(position)
        if self.drag == "start" and self.pointer is not None:
            self.start_moved.emit(self.pointer)
        shapes = Qt.CursorShape
        usual = shapes.OpenHandCursor if self.solid else shapes.CrossCursor
        self.setCursor(shapes.SizeAllCursor if self.drag or self._is_on_start(position) else usual)
        self.pointer_moved.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.drag == "undecided" and self.shown:
            self._click(event.position(), self.shown)
        self.finish_drag()

    def _click(self, position: QPointF, shown: Shown) -> None:
        balls = [k for k, path in shown.paths.items() if self._is_near(position, k, path.now)]
        if self._is_on_start(position):
            return
        if balls:
            self.run_clicked.emit(balls[0])
        elif not self.solid and (place := self.view().place_at(position)) is not None:
            self.start_moved.emit(place)
            self.start_dropped.emit()

    def finish_drag(self) -> None:
        drag, self.drag = self.drag, None
        if drag == "start":
            self.start_dropped.emit()
        elif drag == "turn":
            self.turned.emit()
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.pointer_moved.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoomed.emit(event.angleDelta().y() / _WHEEL_NOTCH)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _ZOOM_KEYS:
            self.zoomed.emit(_ZOOM_KEYS[key])
        elif key not in ARROWS or not self.shown:
            event.ignore()
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._turn(self.angles, _DEGREES_A_KEY * np.array(ARROWS[key]) * (1, -1))
            self.turned.emit()
        else:
            self._nudge_start(self.shown, np.array(ARROWS[key]))

    def _nudge_start(self, shown: Shown, direction: Floats) -> None:
        start = shown.paths[shown.chosen].places[0]
        if np.isnan(start).any():  # it is outside the picture
            return
        low, high = shown.ground.relief.extent.corners
        self.start_moved.emit(np.clip(start + _KEY_SHARE * (high - low) * direction, low, high))
        self.start_dropped.emit()

    def _turn(self, angles: tuple[float, float], by: Floats) -> None:
        turn = (angles[0] + by[0] + 180) % 360 - 180
        self.angles = float(turn), float(np.clip(angles[1] + by[1], *TILTS))
        # Painting without a pause would leave the runs no time to train.
        began, ended = self._painted
        rest = ended + (ended - began) - perf_counter() if self.playing else 0
        self._turned.start(max(0, round(1000 * rest)))
