"""What the window shows while a frame is slow to come."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from perceptron_gui.gui.kit.theme import faded, paper_behind, theme
from perceptron_gui.gui.kit.widgets import label, row
from perceptron_gui.gui.state.clock import Clock
from perceptron_gui.i18n import _


class Veil(QWidget):
    """A sign of work, and a haze over figures that are out of date. Clicks pass through it."""

    def __init__(self, clock: Clock, parent: QWidget, *covered: QWidget) -> None:
        """`covered` are children of `parent`. The sign stands on the first."""
        super().__init__(parent)
        self._clock = clock
        self._parent = parent
        self._covered = covered
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        bar = QProgressBar(maximum=0)
        bar.setAccessibleName(_("Progress"))
        bar.setFixedWidth(theme().px(90))
        # No child of the veil, or each move of its bar would paint the panels behind it again.
        self.sign = QFrame(parent, frameShape=QFrame.Shape.StyledPanel)
        self.sign.setLayout(row(label(_("Working…")), bar, margin=theme().px(8)))
        self.sign.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        paper_behind(self.sign)
        covered[0].installEventFilter(self)
        clock.delay_changed.connect(self._follow)
        self._follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self._follow()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for widget in self._covered:
                painter.fillRect(widget.geometry(), faded(theme().window, 0.85))

    def _follow(self) -> None:
        delay = self._clock.delay
        if delay:
            self.setGeometry(self._parent.rect())
            self.sign.adjustSize()
            place = self.sign.rect()
            room = self._covered[0].geometry()
            place.moveCenter(room.center())
            if delay != "outdated":  # the panels can still be read
                place.moveBottom(room.bottom())
            self.sign.setGeometry(place)
        self.setVisible(delay == "outdated")
        self.sign.setVisible(bool(delay))
