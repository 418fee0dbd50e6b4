"""A few buttons side by side, of which one is on."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QButtonGroup, QSizePolicy, QWidget

from perceptron_gui.gui.kit.widgets import row, tool_button
from perceptron_gui.i18n import _


class Switch(QWidget):
    def __init__(self, choices: Mapping[Any, tuple[str, str]], chosen: Callable[[], Any]) -> None:
        """Each choice has an untranslated title and tooltip. The first is on."""
        super().__init__()
        self.buttons = {
            key: tool_button(_(title), _(tip), chosen, checkable=True)
            for key, (title, tip) in choices.items()
        }
        group = QButtonGroup(self)
        for button in self.buttons.values():
            group.addButton(button)
            button.setStyleSheet("QToolButton { padding: 3px 0; }")
        self.setLayout(row(*self.buttons.values(), spacing=0))
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        next(iter(self.buttons.values())).setChecked(True)

    @property
    def current(self) -> Any:
        return next(key for key, button in self.buttons.items() if button.isChecked())
