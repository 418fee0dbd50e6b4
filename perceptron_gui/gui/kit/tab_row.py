"""A row of buttons of which one is chosen."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QSizePolicy, QToolButton, QWidget

from perceptron_gui.gui.kit.theme import icon, theme
from perceptron_gui.gui.kit.widgets import explain, tool_button

_MOST_PADDING = 16  # pixels around a title
_ICON = 16


class Tab(NamedTuple):
    key: Any
    title: str
    tip: str
    icon: str  # stands for the title where room is short


class TabRow(QWidget):
    """Where the titles do not fit, one after another becomes an icon, but never the chosen one."""

    chosen = Signal(object)  # a key, by the user

    def __init__(self, role: str, least_padding: int = 8) -> None:
        super().__init__()
        self._least_padding = theme().px(least_padding)
        self._role = role
        self._group = QButtonGroup(self)
        self._tabs: Sequence[Tab] = ()
        self.buttons: dict[Any, QToolButton] = {}
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(theme().px(120), theme().px(26))

    def show_tabs(self, tabs: Sequence[Tab], current: Any) -> None:
        """A row keeps its keys, but its titles may change."""
        if tabs == self._tabs and self.buttons[current].isChecked():
            return
        self._tabs = tabs
        for tab in tabs:
            if tab.key not in self.buttons:
                choose = partial(self.chosen.emit, tab.key)
                button = tool_button("", "", choose, checkable=True, role=self._role)
                self.buttons[tab.key] = button
                button.setIconSize(QSize(theme().px(_ICON), theme().px(_ICON)))
                button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
                button.setParent(self)
                button.show()
                self._group.addButton(button)
            self.buttons[tab.key].setText(tab.title)
            explain(self.buttons[tab.key], tab.title, f"{tab.title}: {tab.tip}")
        self.buttons[current].setChecked(True)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        px = theme().px
        widths = {tab.key: self.fontMetrics().horizontalAdvance(tab.title) for tab in self._tabs}
        icons = set()
        for key in reversed(list(widths)):
            fits = sum(widths.values()) + self._least_padding * len(widths) <= self.width()
            if not (fits or self.buttons[key].isChecked()):
                widths[key] = px(_ICON + 4)
                icons.add(key)
        spare = (self.width() - sum(widths.values())) // max(1, len(widths))
        padding = max(self._least_padding, min(spare, px(_MOST_PADDING)))
        x = 0
        for tab in self._tabs:
            button = self.buttons[tab.key]
            width = widths[tab.key] + padding
            button.setIcon(icon(tab.icon, theme().muted) if tab.key in icons else QIcon())
            button.setGeometry(x, 0, width, self.height())
            x += width
