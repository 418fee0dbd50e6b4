"""The editor of hidden layers: how many, and each one's units and activation."""

from functools import partial

from PySide6.QtWidgets import QWidget

from perceptron_gui.core.settings import MAX_LAYERS, MAX_UNITS, Settings
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    CountField,
    boxed,
    column,
    explain,
    label,
    row,
    tool_button,
)
from perceptron_gui.gui.sidebar.fields import ChoiceBox, options_of
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _

_FIRST_WIDTH = 4


class LayerEditor(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.add_button = tool_button(
            _("Add a hidden layer"), Settings.help("hidden"), partial(self._grow, 1), symbol="plus"
        )
        self.remove_button = tool_button(
            _("Remove the last hidden layer"),
            Settings.help("hidden"),
            partial(self._grow, -1),
            symbol="minus",
        )
        self._count = label()
        for button in (self.add_button, self.remove_button):
            button.setProperty("role", "switch")
        title = label(Settings.title("hidden"))
        self._rows = column(row(title, STRETCH, self.remove_button, self._count, self.add_button))
        self.setLayout(self._rows)
        self.units: list[CountField] = []
        self.activations: list[ChoiceBox] = []
        for k in range(MAX_LAYERS):
            self._add_row(k)

    def show_settings(self, settings: Settings) -> None:
        hidden = settings.hidden
        self._count.setText(str(len(hidden)))
        self.add_button.setEnabled(len(hidden) < MAX_LAYERS)
        self.remove_button.setEnabled(bool(hidden))
        for k, (units, activation) in enumerate(zip(self.units, self.activations, strict=True)):
            if box := units.parentWidget():
                box.setVisible(k < len(hidden))
            if k < len(hidden):
                units.blockSignals(True)
                units.setValue(hidden[k])
                units.blockSignals(False)
                activation.show_value(settings.hidden_activations[k])

    def _add_row(self, k: int) -> None:
        units = CountField(minimum=1, maximum=MAX_UNITS)
        units.setKeyboardTracking(False)
        units.valueChanged.connect(lambda count: self._set_units(k, count))
        activation = ChoiceBox(options_of("activation"), partial(self._set_activation, k))
        explain(units, _("Units in layer {number}").format(number=k + 1), Settings.help("hidden"))
        explain(
            activation,
            _("Activation of layer {number}").format(number=k + 1),
            _("The function f in a = f(z), for this layer and the like ones after it. Try ReLU."),
        )
        line = row(label(str(k + 1), "note"), units, activation)
        line.setStretch(2, 1)
        self._rows.addWidget(boxed(line))
        self.units.append(units)
        self.activations.append(activation)

    def _grow(self, by: int) -> None:
        hidden = self._controller.run.settings.hidden
        longer = hidden + (hidden[-1:] or (_FIRST_WIDTH,))
        self._controller.change_settings(hidden=longer[: len(hidden) + by])

    def _set_units(self, k: int, count: int) -> None:
        hidden = self._controller.run.settings.hidden
        self._controller.change_settings(hidden=(*hidden[:k], count, *hidden[k + 1 :]))

    def _set_activation(self, k: int, name: str) -> None:
        old = self._controller.run.settings.hidden_activations
        new = [name if later >= k and each == old[k] else each for later, each in enumerate(old)]
        self._controller.change_settings(activation=new if len(set(new)) > 1 else name)
