"""A row of buttons of which one is chosen."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QSizePolicy, QToolButton, QWidget

from perceptron_gui.gui.kit.theme import icon, theme
from perceptron_gui.gui.kit.widgets import explain, tool_button

_PADDINGS = (16, 8)  # pixels around a title: as much as there is room for
_ICON = 16


class Tab(NamedTuple):
    key: Any
    title: str
    tip: str
    icon: str  # stands for the title where room is short


class TabRow(QWidget):
    """Where the titles do not fit, only the chosen tab keeps its own."""

    chosen = Signal(object)  # a key, by the user

    def __init__(self, role: str) -> None:
        super().__init__()
        self._role, self._group = role, QButtonGroup(self)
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
                button = self.buttons[tab.key] = tool_button("", "", choose, checkable=True)
                button.setProperty("role", self._role)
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
        px, style = theme().px, Qt.ToolButtonStyle
        titles = [self.fontMetrics().horizontalAdvance(tab.title) for tab in self._tabs]
        fitting = [p for p in _PADDINGS if sum(titles) + px(p) * len(titles) <= self.width()]
        x = 0
        for tab, width in zip(self._tabs, titles, strict=True):
            button = self.buttons[tab.key]
            titled = bool(fitting) or button.isChecked()
            if not titled:
                button.setIcon(icon(tab.icon, theme().muted))
            width = (width if titled else px(_ICON)) + px(fitting[0] if fitting else 14)
            button.setToolButtonStyle(
                style.ToolButtonTextOnly if titled else style.ToolButtonIconOnly
            )
            button.setGeometry(x, 0, width, self.height())
            x += width
