"""The line that says which setting the runs differ in, and races other values of it."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from perceptron_gui.analysis.compare.variants import PRESETS
from perceptron_gui.analysis.compare.varying import example_values, title_of
from perceptron_gui.core.lineup import Lineup
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    attach_menu,
    drop_down,
    explain,
    label,
    rich_tip,
    row,
    tool_button,
)
from perceptron_gui.gui.panels.compare.swept import VARIABLE, swept_name, typed_values
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _


class SweepForm(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._shown: object = None
        self.setting = drop_down(
            _("Setting to vary"), _("The one setting in which the runs differ."), 14
        )
        for name in VARIABLE:
            self.setting.addItem(title_of(name), name)
        self.setting.activated.connect(self._suggest_values)
        self.values = QLineEdit()
        self.values.setPlaceholderText(_("Type values"))
        self.values.setMinimumWidth(theme().px(60))
        tip = _("Separate the values with commas. If a value has commas, use semicolons: 4; 8,8")
        explain(self.values, _("Values to compare"), tip)
        self.values.returnPressed.connect(self._race)
        tip = _("Train your network with each of these values, side by side.")
        self.run_button = tool_button(_("Compare"), tip, self._race, role="primary")
        self.examples = tool_button(_("Demonstrations"), symbol="flask-outline")
        menu = attach_menu(self.examples)
        menu.setToolTipsVisible(True)
        for name, preset in PRESETS.items():
            action = menu.addAction(
                _(preset.title), partial(controller.comparing.demonstrate, name)
            )
            action.setToolTip(rich_tip(_(preset.demonstration.question)))
        parts = label(_("Vary"), "note"), self.setting, self.values, self.run_button, self.examples
        self.setLayout(row(*parts, spacing=4, stretch=(0, 0, 1)))
        controller.editor.experiment_replaced.connect(self._start_afresh)
        self._start_afresh()

    def follow(self, lineup: Lineup) -> None:
        """It never stands over runs with values that it does not name."""
        shown = tuple(run.segments[-1] for run in lineup.runs) if lineup.several else None
        if shown is not None and shown != self._shown:
            name = swept_name(lineup)
            if name:
                self._choose(name)
            self._write(typed_values(name, lineup.runs) if name else "")
        elif shown is None and self._shown is not None and not self.values.text():
            self._suggest_values()
        self._shown = shown

    def _start_afresh(self) -> None:
        self._shown = None
        self._choose("lr")
        self._suggest_values()

    def _choose(self, name: str) -> None:
        self.setting.setCurrentIndex(self.setting.findData(name))

    def _write(self, text: str) -> None:
        self.values.setText(text)
        self.values.setCursorPosition(0)

    def _suggest_values(self) -> None:
        pictures = self._controller.run.dataset.picture is not None
        self._write(example_values(self.setting.currentData(), pictures))

    def _race(self) -> None:
        with self._controller.showing_refusals():
            self._controller.comparing.sweep(self.setting.currentData(), self.values.text())
            self.values.clearFocus()  # so that Space pauses
