"""The list of settings that are not at their defaults, each with a button that puts it back."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QToolButton, QWidget

from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.settings import NOT_GIVEN, Settings, describe, show_value
from perceptron_gui.gui.kit.theme import icon, theme
from perceptron_gui.gui.kit.widgets import Readout, boxed, column, explain, label, row, tool_button
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.defaults import changed_settings
from perceptron_gui.gui.state.opening import default_settings
from perceptron_gui.i18n import _

_ORDER = [*Recipe.model_fields, *Settings.model_fields]
_ROW = 21  # pixels


def _phrases(name: str, value: Any) -> list[str]:
    """Longest first."""
    if name in Recipe.model_fields:
        return [f"{Recipe.title(name)} {value:g}"]
    if name == "hidden":
        return [_("Hidden neurons {counts}").format(counts=" + ".join(map(str, value)))]
    if name == "weights":
        return [_("Weights set by hand")]
    if isinstance(value, str) or name in ("activation", "features"):  # it names its own kind
        return [describe({name: value}), show_value(name, value)]
    return [describe({name: value})]


class ChangedSettings(QWidget):
    listed = Signal()  # other settings

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._shown: dict[str, Any] = {}
        self._rows: dict[str, QWidget] = {}
        self.texts: dict[str, Readout] = {}
        self.buttons: dict[str, QToolButton] = {}
        heading = label(_("Changed from the default"), "changed")
        heading.setFixedHeight(theme().px(_ROW))
        self._layout = column(heading, spacing=0)
        self.setLayout(self._layout)
        controller.changed.connect(self._follow)
        controller.clock.frame_ready.connect(self._follow)  # rewinding can pass a change
        self._follow()

    @property
    def names(self) -> list[str]:
        return list(self._shown)

    @property
    def wanted_height(self) -> int:
        return theme().px(_ROW) * (1 + len(self._shown))

    def _follow(self) -> None:
        changed = changed_settings(self._controller.run, self._controller.document.automatic_rate)
        if changed == self._shown:
            return
        self._shown = changed
        for name, line in self._rows.items():
            line.setVisible(name in changed)
        for name, value in changed.items():
            if name not in self._rows:
                self._add_row(name)
            phrases = _phrases(name, value)
            self.texts[name].setText(*phrases)
            explain(self.buttons[name], _("Put back: {setting}").format(setting=phrases[0]))
        self.listed.emit()

    def _add_row(self, name: str) -> None:
        self.texts[name] = Readout()
        button = self.buttons[name] = tool_button("", "", partial(self._put_back, name))
        button.setIcon(icon("restore", theme().accent))
        button.setProperty("role", "stepper")
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._rows[name] = boxed(row(self.texts[name], button, spacing=2))
        self._rows[name].setFixedHeight(theme().px(_ROW))
        before = sum(_ORDER.index(other) < _ORDER.index(name) for other in self._rows)
        self._layout.insertWidget(1 + before, self._rows[name])

    def _put_back(self, name: str) -> None:
        controller = self._controller
        if name == "lr":
            controller.set_automatic_rate(True)
        elif name == "weights":
            controller.change_settings(**NOT_GIVEN)
        elif name in Settings.model_fields:
            default = getattr(default_settings(controller.run.dataset), name)
            controller.change_settings(**{name: default})
        else:
            controller.loader.change_recipe(**{name: None})
