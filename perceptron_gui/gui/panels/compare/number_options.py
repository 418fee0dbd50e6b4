"""Small fields for the numbers among the view options."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_gui.errors import UserError
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import NumberField, explain, label, row
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _


def whole_number(text: str, lowest: int, highest: int) -> int | None:
    """None for an empty field. As a float, "1,000" and "1.000" would pass for 1."""
    if not text:
        return None
    if not (text.isdecimal() and len(text) < 10 and lowest <= int(text) <= highest):
        message = _("Type a whole number from {lowest} to {highest}, in digits only.")
        raise UserError(message.format(lowest=lowest, highest=highest))
    return int(text)


class NumberOption(QWidget):
    def __init__(
        self, controller: Controller, option: str, title: str, tip: str, read: Callable[[str], Any]
    ) -> None:
        """`read` makes the option's value from typed text, or raises UserError."""
        super().__init__()
        self._controller = controller
        self._option = option
        self._read = read
        self._refused = False
        self._value = 0.0
        self.field = NumberField()
        explain(self.field, title, tip)
        self.field.setFixedWidth(theme().px(54))
        self.field.committed.connect(self._take)
        self.setLayout(row(label(title, "note"), self.field, spacing=4))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def show_value(self, value: float) -> None:
        self._value = value
        self.field.show_value(value)

    def commit(self) -> bool:
        """Take what is being typed, since a click on a flat button does not. False if refused."""
        self._refused = False
        self.field.editingFinished.emit()
        return not self._refused

    def _take(self, text: str) -> None:
        self._refused = True
        with self._controller.showing_refusals():
            self._controller.view.choose(**{self._option: self._read(text)})
            self._refused = False
        self.field.show_value(self._value)
