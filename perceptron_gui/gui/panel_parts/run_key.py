"""The runs' names in their colours, beside a chart. A click on one chooses that run."""

from collections.abc import Iterable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import draw_elided, font_like
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _

_WIDEST_SHARE = 0.36  # of the panel


class RunKey(QWidget):
    def __init__(self, controller: Controller, panel: QWidget, size: int = 11) -> None:
        """`size` is that of its type."""
        super().__init__(panel)
        self._controller = controller
        self._panel = panel
        self._size = size
        self.names: dict[int, str] = {}  # by the runs' places
        self._chosen = 0
        self.setAccessibleName(_("Names of the runs"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.hide()

    def show_runs(self, frame: Frame, places: Iterable[int]) -> None:
        """It hides where there is one run, or no room for a line each."""
        names = {k: frame.names[k].short for k in places} if frame.lineup.several else {}
        if len(names) * self._line > self._panel.height() - theme().px(26):
            names = {}
        advance = QFontMetrics(font_like(self, self._size, bold=True)).horizontalAdvance
        width = min(max(map(advance, names.values()), default=0) + 4, self._widest)
        if (names, frame.lineup.chosen, width) != (self.names, self._chosen, self.maximumWidth()):
            self.names = names
            self._chosen = frame.lineup.chosen
            self.setFixedWidth(width)
            self.setVisible(bool(names))
            self.update()

    @property
    def _widest(self) -> int:
        return round(_WIDEST_SHARE * self._panel.width())

    @property
    def _line(self) -> int:
        return theme().px(self._size * 1.35)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for row, (place, name) in enumerate(self.names.items()):
                painter.setFont(font_like(self, self._size, bold=place == self._chosen))
                box = QRectF(0, row * self._line, self.width(), self._line)
                draw_elided(painter, box, name, theme().run(place))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = int(event.position().y() // self._line)
        places = list(self.names)
        if row < len(places) and places[row] < len(self._controller.clock.lineup.runs):
            self._controller.editor.choose_run(places[row])
