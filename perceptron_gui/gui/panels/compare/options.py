"""The controls of the Compare view."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from perceptron_gui.analysis.compare.comparison import check_target
from perceptron_gui.analysis.compare.many_starts import MAX_STARTS, check_goal
from perceptron_gui.analysis.compare.variants import PRESETS, example_values
from perceptron_gui.core.settings import MAX_EPOCHS, Settings
from perceptron_gui.errors import UserError
from perceptron_gui.gui.kit.switch import Switch
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    NumberField,
    attach_menu,
    boxed,
    drop_down,
    explain,
    label,
    parse_number,
    rich_tip,
    row,
    tool_button,
)
from perceptron_gui.gui.panel_parts.option_controls import option_box
from perceptron_gui.gui.panels.compare.model import CompareModel, Mode
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import N_, _

MODES: dict[Mode, tuple[str, str]] = {
    "pins": (N_("Kept runs"), N_("Compare the runs that you kept with the present one.")),
    "vary": (
        N_("Settings"),
        N_("Change one setting. The data and the initialisation stay the same."),
    ),
    "starts": (N_("Initialisations"), N_("Train many times, each from other random weights.")),
    "rates": (N_("Learning rates"), N_("Train at 41 learning rates, to see which ones work.")),
}


def _whole_number(text: str, lowest: int, highest: int) -> int:
    # Stricter than a float, since "1,000" and "1.000" would pass for 1.
    if not (text.isdecimal() and len(text) < 10 and lowest <= int(text) <= highest):
        message = _("Type a whole number from {lowest} to {highest}, in digits only.")
        raise UserError(message.format(lowest=lowest, highest=highest))
    return int(text)


class CompareOptions(QWidget):
    """The row of the present mode. The panel finds a place for `modes` and `thresholds`."""

    def __init__(self, controller: Controller, model: CompareModel) -> None:
        super().__init__()
        self._controller, self._model = controller, model
        self._by_mode: list[tuple[QWidget, tuple[Mode, ...]]] = []
        self.modes = Switch(MODES, self._on_mode)
        tip = _("Keep this run's curve and boundary, then change something and train again.")
        self.pin_button = tool_button(
            _("Keep for comparison"),
            tip,
            controller.kept_runs.keep,
            symbol="pin-outline",
            with_text=True,
        )
        tip = _("Draw the boundaries of the kept runs on the main plot.")
        self.boundaries = option_box(
            _("Show boundaries"), tip, controller.view, "pinned_boundaries"
        )
        self._add_setting_controls()
        self.count, self.goal, self.target, self.epochs = (NumberField() for _k in range(4))
        tip = _("Train these runs in the background.")
        self.run_button = tool_button(_("Run"), tip, self._run, role="primary")
        self.preset_button = tool_button(
            _("Examples"), _("Run an example comparison."), symbol="format-list-bulleted"
        )
        menu = attach_menu(self.preset_button)
        menu.setToolTipsVisible(True)
        for name, preset in PRESETS.items():
            action = menu.addAction(_(preset.title), partial(self.run_preset, name))
            action.setToolTip(rich_tip(_(preset.help)))
        count_tip = _("How many random initialisations to train.")
        epochs_tip = _("How long each run trains.")
        self.epochs_box = self._field(
            self.epochs, _("Epochs"), epochs_tip, "vary", "starts", "rates"
        )
        self.row = row(
            self._only(self.pin_button, "pins"),
            self._only(self.boundaries, "pins"),
            self._only(self.preset_button, "vary"),
            self._only(self.setting, "vary"),
            self._only(self.values, "vary"),
            self._field(self.count, _("Number of runs"), count_tip, "starts"),
            self.epochs_box,
            self._only(self.run_button, "vary", "starts", "rates"),
            STRETCH,
        )
        self.row.setStretchFactor(self.values, 60)
        self.setLayout(self.row)
        goal_tip = _(
            "A run counts as solved if its training accuracy, or R², reaches this percentage."
        )
        target_tip = _("The table counts the epochs until the log-loss, or 1 − R², is under this.")
        target = self._field(self.target, _("Target loss"), target_tip, "pins", "vary")
        goal = self._field(self.goal, _("Solved at %"), goal_tip, "starts")
        self.thresholds = boxed(row(target, goal))

    def _on_mode(self) -> None:
        self._model.show_mode(self.modes.current)

    def _add_setting_controls(self) -> None:
        tip = _("The one setting in which the runs differ.")
        self.setting = drop_down(_("Setting to vary"), tip)
        for name in Settings.model_fields:
            self.setting.addItem(Settings.title(name), name)
        self.setting.setMinimumWidth(theme().px(130))
        self.setting.activated.connect(self._on_setting)
        self.values = QLineEdit()
        self.values.setMinimumWidth(theme().px(60))
        self.values.setMaximumWidth(theme().px(300))
        tip = _("Separate the values with commas. If a value has commas, use semicolons: 4; 8,8")
        explain(self.values, _("Values to compare"), tip)
        self.values.textEdited.connect(self._on_values)
        self.values.returnPressed.connect(self._run)

    def _only(self, widget: QWidget, *modes: Mode) -> QWidget:
        self._by_mode.append((widget, modes))
        return widget

    def _field(self, field: NumberField, name: str, tip: str, *modes: Mode) -> QWidget:
        explain(field, name, tip)
        field.setFixedWidth(theme().px(54))
        field.committed.connect(self._on_number)
        box = boxed(row(label(name, "note"), field, spacing=4))
        box.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        return self._only(box, *modes)

    def _run(self) -> None:
        if self._commit():
            self._model.run()

    def run_preset(self, name: str) -> None:
        if self._commit():
            self._model.run_variants(PRESETS[name].variants)

    def _commit(self) -> bool:
        """Take what is being typed, since a click on a flat button does not. False if refused."""
        self._model.error = ""
        for field in (self.count, self.goal, self.target, self.epochs):
            field.editingFinished.emit()
        return not self._model.error

    def refresh(self) -> None:
        model = self._model
        self.modes.buttons[model.mode].setChecked(True)
        # Hiding comes first, or the row would widen the window for a moment.
        for widget, modes in sorted(self._by_mode, key=lambda pair: model.mode in pair[1]):
            applies = widget is not self.boundaries or not self._controller.run.dataset.picture
            widget.setVisible(applies and model.mode in modes)
        self.setting.setCurrentIndex(self.setting.findData(model.setting))
        if self.values.text() != model.values:
            self.values.setText(model.values)
            self.values.setCursorPosition(0)
        self.count.show_value(model.count)
        self.goal.show_value(100 * model.goal)
        self.target.show_value(model.target)
        self.epochs.show_value(model.epochs)

    def _on_setting(self) -> None:
        if (name := self.setting.currentData()) != self._model.setting:
            pictures = self._controller.run.dataset.picture is not None
            self._model.setting, self._model.values = name, example_values(name, pictures)
            self._model.report("")

    def _on_values(self, text: str) -> None:
        self._model.values = text

    def _on_number(self, text: str) -> None:
        model, field = self._model, self.sender()
        try:
            if field is self.count:
                model.chosen_count = _whole_number(text, 2, MAX_STARTS)
            elif field is self.epochs:
                model.chosen_epochs = _whole_number(text, 1, MAX_EPOCHS) if text else None
            elif field is self.goal:
                check_goal(goal := parse_number(text.rstrip("% ")) / 100)
                model.goal = goal
            else:
                check_target(target := parse_number(text))
                model.target = target
        except UserError as error:
            model.report(str(error))
        else:
            model.report("")
