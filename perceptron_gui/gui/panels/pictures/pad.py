"""The square on which the user draws."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from perceptron_gui.core.pictures import PEN
from perceptron_gui.gui.kit.pixel_images import draw_picture
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _

_LEAST_MOVE = 0.008  # of the side; closer positions would only slow the rendering down
_MOST_POSITIONS = 4_000


class Pad(QWidget):
    """Positions are kept as shares of its side, in the view options."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._drawing = False
        self.picture: QImage | None = None  # of the data, in the drawing's place
        self.invitation = ""
        self.setAccessibleName(_("Drawing pad"))
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        controller.view.changed.connect(self._repaint)

    def show_picture(self, picture: QImage | None, invitation: str) -> None:
        if not self._drawing and (picture, invitation) != (self.picture, self.invitation):
            self.picture, self.invitation = picture, invitation
            self.update()

    def clear(self) -> None:
        self._controller.selection.choose(None)
        self._controller.view.choose(strokes=(), shift=0, phase=None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self.clear()
        elif event.button() == Qt.MouseButton.LeftButton:
            view = self._controller.view
            earlier = () if self.picture else view.options.strokes
            self._drawing = True
            self.picture = None
            self._controller.selection.choose(None)
            view.choose(strokes=(*earlier, (self._share(event),)), phase=None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        view = self._controller.view
        strokes = view.options.strokes
        if not (self._drawing and strokes) or sum(map(len, strokes)) >= _MOST_POSITIONS:
            return
        x, y = self._share(event)
        last_x, last_y = strokes[-1][-1]
        if abs(x - last_x) + abs(y - last_y) >= _LEAST_MOVE:
            view.choose(strokes=(*strokes[:-1], (*strokes[-1], (x, y))))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._drawing = False

    def _share(self, event: QMouseEvent) -> tuple[float, float]:
        x, y = (event.position() / self.width()).toTuple()
        return min(max(x, 0.0), 1.0), min(max(y, 0.0), 1.0)

    def _repaint(self) -> None:
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        t, side = theme(), self.width()
        strokes = self._controller.view.options.strokes
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.picture:
                draw_picture(painter, self.picture, QRectF(self.rect()).adjusted(3, 3, -3, -3))
            elif strokes:
                pen = QPen(QColor(t.ink), 0.7 * PEN * side, c=Qt.PenCapStyle.RoundCap)
                pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
                painter.setPen(pen)
                for stroke in strokes:
                    points = [QPointF(x, y) * side for x, y in stroke]
                    painter.drawPoint(points[0])
                    painter.drawPolyline(QPolygonF(points))
            else:
                painter.setPen(QColor(t.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(12, 12, -12, -12), flags, self.invitation)
            painter.setPen(QPen(QColor(t.muted), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 6, 6)
