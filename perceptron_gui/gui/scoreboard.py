"""The epoch and the scores, large enough to be read from the back of a room."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import font_like, rich_tip
from perceptron_gui.gui.state.frame import ShownScore
from perceptron_gui.i18n import _

_TITLE_SIZE = 12
_VALUE_SIZES = (22, 19, 16, 13)  # the first that fits
_USUAL_VALUE = "00.0 %"  # a column is never narrower, so that running numbers hold still


class Scoreboard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.scores: Sequence[ShownScore] = ()
        self.setAccessibleName(_("Scores"))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(theme().px(200), theme().px(40))

    def text(self) -> str:
        return " · ".join(f"{score.title} {score.value}" for score in self.scores)

    def show_scores(self, scores: Sequence[ShownScore]) -> None:
        if scores != self.scores:
            self.scores = scores
            self.update()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip(rich_tip(*(f"{s.title}: {s.meaning}" for s in self.scores)))
        return super().event(event)

    def columns(self) -> tuple[QFont, list[int]]:
        """The font of the values, and each score's width."""
        title_width = QFontMetrics(font_like(self, _TITLE_SIZE)).horizontalAdvance
        for size in _VALUE_SIZES:
            font = font_like(self, size, bold=True)
            value_width = QFontMetrics(font).horizontalAdvance
            gap = theme().px(size)
            least = value_width(_USUAL_VALUE)
            widths = [
                gap + max(least, value_width(score.value), title_width(score.title))
                for score in self.scores
            ]
            if sum(widths) <= self.width():
                break
        return font, widths

    def paintEvent(self, event: QPaintEvent) -> None:
        t = theme()
        font, widths = self.columns()
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        x = self.width() - sum(widths)
        split = t.px(14)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), t.window)
            for score, width in zip(self.scores, widths, strict=True):
                painter.setFont(font_like(self, _TITLE_SIZE))
                painter.setPen(QColor(t.muted))
                painter.drawText(QRect(x, 0, width, split), right, score.title)
                painter.setFont(font)
                painter.setPen(QColor(t.danger if score.alarming else t.ink))
                painter.drawText(QRect(x, split, width, self.height() - split), right, score.value)
                x += width
