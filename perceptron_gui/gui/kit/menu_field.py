"""A number that can be typed, or chosen from a list."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu, QToolButton

from perceptron_gui.gui.kit.theme import icon, theme
from perceptron_gui.gui.kit.widgets import NumberField, explain
from perceptron_gui.i18n import _


class MenuField(NumberField):
    def __init__(self, entries: Mapping[str, str]) -> None:
        """`entries` has each title with the text that it commits."""
        super().__init__()
        self.menu = QMenu(self)
        for title, text in entries.items():
            self.menu.addAction(title, partial(self._choose, text))
        arrow = self.addAction(
            icon("chevron-down", theme().muted), self.ActionPosition.TrailingPosition
        )
        arrow.triggered.connect(self._open)
        for button in self.findChildren(QToolButton):
            explain(button, _("Usual values"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down:
            self._open()
        else:
            super().keyPressEvent(event)

    def _open(self) -> None:
        self.menu.setMinimumWidth(self.width())
        self.menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def _choose(self, text: str) -> None:
        self.setModified(False)
        self.committed.emit(text)
