"""A control for each setting, made from its declaration, for the sidebar and for lessons."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QToolButton,
    QWidget,
)

from perceptron_gui.core.dataset import MIN_POINTS_TO_SPLIT, Dataset
from perceptron_gui.core.features import FEATURES, POWERS, usable
from perceptron_gui.core.generators import GENERATORS
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import NOT_GIVEN, Settings
from perceptron_gui.gui.kit.menu_field import MenuField
from perceptron_gui.gui.kit.slider_field import SliderField
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    NumberField,
    check_box,
    column,
    explain,
    label,
    tool_button,
)
from perceptron_gui.gui.panel_parts.choices import SettingChoice, choices_of
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.defaults import changed_settings
from perceptron_gui.i18n import N_, _

_EMPTY_MEANS = {"batch_size": N_("all"), "epochs": N_("never"), "target_loss": N_("never")}
_STOPS = {
    "noise": [k / 20 for k in range(41)],
    "validation": [k / 20 for k in range(19)],
    "dropout": [k / 20 for k in range(19)],
    "init_scale": [0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 30, 100],
}
_ONLY_WHERE_USED = ("momentum",)  # or they would crowd the first screen
_USUAL_RATES = ("0.001", "0.003", "0.01", "0.03", "0.1", "0.3", "1", "3", "10")
_USUAL_BATCHES = ("1", "10", "32", "128")
_ON_A_LINE_OF_THEIR_OWN = (
    *("optimizer", "lr", "batch_size", "loss"),
    *("features", "activation", "output", "init"),
)


class ChoiceBox(QComboBox):
    """A drop-down list of values that the wheel scrolls past instead of changing."""

    def __init__(self, offered: Sequence[SettingChoice], chosen: Callable[[Any], Any]) -> None:
        super().__init__(maxVisibleItems=20, minimumContentsLength=5)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for choice in offered:
            self.addItem(choice.title, choice.value)
        self.activated.connect(lambda index: chosen(self.itemData(index)))

    def show_choices(self, offered: Sequence[SettingChoice], value: Any, otherwise: str) -> None:
        model = self.model()
        assert isinstance(model, QStandardItemModel)
        for index, choice in enumerate(offered):
            model.item(index).setEnabled(choice.conflict is None)
            self.setItemData(index, choice.conflict, Qt.ItemDataRole.ToolTipRole)
            self.setItemText(index, choice.explained)
        self.setPlaceholderText(otherwise)
        self.setCurrentIndex(self.findData(value))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 30)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class FeatureSwitches(QWidget):
    def __init__(self, chosen: Callable[[Any], Any], columns: int) -> None:
        super().__init__()
        self._chosen = chosen
        self.buttons: dict[str, QToolButton] = {}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2)
        names = [name for name in FEATURES if name not in POWERS[2:]]
        if columns == 1:  # the higher powers take the place of x₂
            names = usable(list(dict.fromkeys([*POWERS, *names])), columns)
        for k, name in enumerate(names):
            tip = Settings.help("features")
            button = tool_button(
                FEATURES[name].label, tip, self._on_click, checkable=True, role="switch"
            )
            policy = button.sizePolicy().Policy
            button.setSizePolicy(policy.Ignored, policy.Fixed)
            grid.addWidget(button, *divmod(k, 4))
            self.buttons[name] = button

    def show_value(self, features: Sequence[str]) -> None:
        for value, button in self.buttons.items():
            button.setChecked(value in features)

    def _on_click(self) -> None:
        self._chosen([value for value, button in self.buttons.items() if button.isChecked()])


class WidthsField(QLineEdit):
    """The neurons of each hidden layer, as in "8, 8"."""

    def __init__(self, chosen: Callable[[Any], Any]) -> None:
        super().__init__(placeholderText=_("none"))
        self.editingFinished.connect(lambda: chosen(self.text().replace("，", ",")))

    def show_value(self, hidden: Sequence[int]) -> None:
        self.setText(", ".join(map(str, hidden)))


class SettingsForm(QWidget):
    """It shows what is in force, and says why where a setting or a choice does not apply."""

    def __init__(
        self, controller: Controller, names: Sequence[str], in_a_line: bool = False
    ) -> None:
        """`names` are those of settings, or of parts of the recipe."""
        super().__init__()
        self._controller = controller
        self.fields: dict[str, Any] = {name: self._field(name) for name in names}
        self._titles: dict[str, QWidget] = {}
        form = QFormLayout(self, verticalSpacing=theme().px(5), horizontalSpacing=5)
        form.setFieldGrowthPolicy(form.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        if not in_a_line:
            form.setRowWrapPolicy(form.RowWrapPolicy.WrapLongRows)
        form.setContentsMargins(0, 0, 0, 0)
        for name, field in self.fields.items():
            if isinstance(field, QCheckBox):
                self._titles[name] = field
                form.addRow(field)
                continue
            title = label(_("Validation") if name == "validation" else _declared(name).title(name))
            self._titles[name] = title
            if name in _ON_A_LINE_OF_THEIR_OWN and not in_a_line:
                form.addRow(column(title, field, spacing=1))
            else:
                form.addRow(title, field)
        self._form = form
        self._shown: Settings | None = None
        controller.changed.connect(self._show)
        controller.clock.frame_ready.connect(self._follow_timeline)
        self._show()

    def _field(self, name: str) -> QWidget:
        change = partial(self._change, name)
        if name == "features":
            return FeatureSwitches(change, len(self._controller.run.dataset.columns))
        if name == "hidden":
            return WidthsField(change)
        if name in ("lr", "batch_size"):
            return self._menu_field(name)
        if name == "class_weight":
            return check_box(
                Settings.title(name), "", lambda on: change("balanced" if on else None)
            )
        if _declared(name).model_fields[name].annotation is bool:
            return check_box(Settings.title(name), "", lambda on: change(on))
        if name in Settings.model_fields and (offered := choices_of(name)):
            return ChoiceBox(offered, change)
        empty = _(_EMPTY_MEANS[name]) if name in _EMPTY_MEANS else ""
        field = SliderField(_STOPS[name]) if name in _STOPS else NumberField(empty)
        field.committed.connect(lambda text: change(text))
        return field

    def _menu_field(self, name: str) -> MenuField:
        if name == "batch_size":
            entries = {_("all"): ""} | {size: size for size in _USUAL_BATCHES}
        elif self._controller.document.in_lesson:
            entries = {rate: rate for rate in _USUAL_RATES}
        else:
            entries = {_("Automatic"): ""} | {rate: rate for rate in _USUAL_RATES}
        field = MenuField(entries)
        field.setPlaceholderText(_("all"))
        field.committed.connect(partial(self._change, name))
        return field

    def _change(self, name: str, value: Any) -> None:
        controller = self._controller
        field = self.fields[name]
        dragged = isinstance(field, SliderField) and field.slider.held
        drag = (name, field.slider.presses) if dragged else None
        with controller.editor.history.as_one_step(drag):
            if name in Recipe.model_fields:
                controller.loader.change_recipe(**{name: value})
            elif name == "lr" and not value:
                controller.set_automatic_rate(True)
            elif name == "init":  # it takes the place of any weights that were given
                controller.change_settings(init=value, **NOT_GIVEN)
            else:
                controller.change_settings(**{name: value})

    def _follow_timeline(self) -> None:
        shown = self._shown
        settings = self._controller.run.settings
        if shown is settings:
            return
        # A drag of the starting weights changes them in every frame, and no field shows them.
        given = shown and shown.weights is not None and settings.weights is not None
        if shown and given and settings.differences(shown).keys() <= {"weights", "biases"}:
            self._shown = settings
        else:
            self._show()

    def _show(self) -> None:
        run = self._controller.run
        self._shown = run.settings
        automatic = self._controller.document.automatic_rate
        changed = {} if self._controller.document.in_lesson else changed_settings(run, automatic)
        for name, field in self.fields.items():
            value, idle = _in_force(name, run)
            field.setEnabled(idle is None)
            if name in _ONLY_WHERE_USED:
                self._form.setRowVisible(field, idle is None)
            _mark(self._titles[name], name in changed)
            if name == "lr" and automatic:
                field.setPlaceholderText(_("{value:g} (automatic)").format(value=value))
                value = None
            elif name == "lr":
                field.setPlaceholderText("")
            parts = (field.slider, field.field) if isinstance(field, SliderField) else (field,)
            for part in parts:
                explain(part, _declared(name).title(name), idle or _declared(name).help(name))
            if isinstance(field, QCheckBox):
                field.setChecked(bool(value))
            elif isinstance(field, ChoiceBox):
                otherwise = _("Given") if name == "init" else _("None")
                field.show_choices(choices_of(name, run), value, otherwise)
            else:
                field.show_value(value)


def _mark(title: QWidget, changed: bool) -> None:
    """In the colour of the list of changed settings."""
    if bool(title.property("changed")) != changed:
        title.setProperty("changed", changed)
        title.style().polish(title)


def _declared(name: str) -> type[Recipe | Settings]:
    return Recipe if name in Recipe.model_fields else Settings


def _count_to_split(dataset: Dataset) -> int:
    return int(np.count_nonzero(~dataset.drawn & ~dataset.testing))


def _in_recipe(name: str, recipe: Recipe | None) -> tuple[Any, str | None]:
    """`_in_force` for a part of the recipe."""
    generator = GENERATORS[recipe.name] if recipe else None
    sized = name == "points" and generator and generator.pictures and generator.points
    if generator is None or (generator.noise is None and not sized):
        return None, _("This applies only to built-in data with random points.")
    value = getattr(recipe, name)
    return getattr(generator, name) if value is None else value, None


def _in_force(name: str, run: Run) -> tuple[Any, str | None]:
    """A value, and why it cannot be changed, if it cannot."""
    if name in Recipe.model_fields:
        return _in_recipe(name, run.dataset.recipe)
    settings = run.settings
    if reason := settings.unused.get(name):
        return settings.rule.batch_size if name == "batch_size" else None, _(reason)
    if name == "validation" and not run.dataset.can_split:
        return None, _("This file was saved with test points in the place of validation points.")
    if name == "class_weight" and run.dataset.regression:
        return None, _("Class weights are for classes, and not for regression.")
    if name == "validation" and _count_to_split(run.dataset) < MIN_POINTS_TO_SPLIT:
        reason = _("Validation needs at least {count} points that you did not draw.")
        return None, reason.format(count=MIN_POINTS_TO_SPLIT)
    if name == "init" and settings.weights is not None:
        return None, None
    if name == "activation":
        return settings.activation[0], None
    return settings.in_force(len(run.dataset.classes))[name], None
