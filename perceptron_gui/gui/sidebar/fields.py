"""A control for each setting, made from its declaration."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QWidget

from perceptron_gui.core.declared import choices
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import CHOICE_LABELS, NOT_GIVEN, Settings
from perceptron_gui.gui.kit.widgets import NumberField, explain, tool_button
from perceptron_gui.gui.state.adapting import adapted
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import N_, _

_EMPTY_MEANS = {"batch_size": N_("all"), "epochs": N_("never"), "target_loss": N_("never")}


class ChoiceBox(QComboBox):
    """A drop-down list of values that the wheel scrolls past instead of changing."""

    def __init__(self, options: Sequence[tuple[Any, str]], chosen: Callable[[Any], Any]) -> None:
        super().__init__(maxVisibleItems=20, minimumContentsLength=5)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for value, text in options:
            self.addItem(text, value)
        self.activated.connect(lambda index: chosen(self.itemData(index)))

    def show_value(self, value: Any, otherwise: str = "") -> None:
        self.setPlaceholderText(otherwise)
        self.setCurrentIndex(self.findData(value))

    def forbid(self, index: int, name: str, reason: str | None) -> None:
        model = self.model()
        assert isinstance(model, QStandardItemModel)
        model.item(index).setEnabled(reason is None)
        self.setItemData(index, reason, Qt.ItemDataRole.ToolTipRole)
        self.setItemText(index, f"{name} — {reason}" if reason else name)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 30)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def options_of(name: str) -> list[tuple[str, str]]:
    return [(value, _(CHOICE_LABELS.get(value, value))) for value in choices(Settings, name)]


class FeatureSwitches(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2)
        self.buttons = {}
        for k, (value, text) in enumerate(options_of("features")):
            button = tool_button(text, Settings.help("features"), self._on_click, checkable=True)
            button.setProperty("role", "switch")
            button.setSizePolicy(
                button.sizePolicy().Policy.Ignored, button.sizePolicy().Policy.Fixed
            )
            grid.addWidget(button, *divmod(k, 4))
            self.buttons[value] = button

    def show_value(self, features: Sequence[str]) -> None:
        for value, button in self.buttons.items():
            button.setChecked(value in features)

    def _on_click(self) -> None:
        chosen = [value for value, button in self.buttons.items() if button.isChecked()]
        self._controller.change_settings(features=chosen)


def make_field(name: str, controller: Controller) -> QWidget:
    change = partial(_change, controller, name)
    field: QWidget
    if name == "features":
        field = FeatureSwitches(controller)
    elif Settings.model_fields[name].annotation is bool:
        field = box = QCheckBox(Settings.title(name))
        box.clicked.connect(lambda checked: change(checked))
    elif options := options_of(name):
        field = ChoiceBox(options, change)
    else:
        field = number = NumberField(_(_EMPTY_MEANS[name]) if name in _EMPTY_MEANS else "")
        number.committed.connect(lambda text: change(text))
    return field


def _change(controller: Controller, name: str, value: Any) -> None:
    unset = NOT_GIVEN if name == "init" else {}
    controller.change_settings(**{name: value}, **unset)


def show_field(name: str, field: Any, run: Run) -> None:
    """Show what is in force, and say why where a setting or a choice does not apply."""
    settings, classes = run.settings, len(run.dataset.classes)
    value, idle = settings.in_force(classes)[name], None
    if name in settings.rule.unused:
        value = settings.rule.batch_size if name == "batch_size" else None
        idle = _(settings.rule.unused[name])
    elif name == "init" and settings.weights is not None:
        value = None
    field.setEnabled(idle is None)
    explain(field, Settings.title(name), idle or Settings.help(name))
    if isinstance(field, QCheckBox):
        field.setChecked(bool(value))
    elif isinstance(field, ChoiceBox):
        field.show_value(value, _("Given") if name == "init" else _("None"))
        plain = settings.model_copy(update=NOT_GIVEN)  # much faster to vary
        for index, (option, text) in enumerate(options_of(name)):
            conflict = adapted(plain, {name: option}, classes, classes).conflict(classes)
            field.forbid(index, text, conflict)
    else:
        field.show_value(value)
