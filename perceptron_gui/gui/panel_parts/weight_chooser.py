"""Picks one parameter out of thousands: by its layer, its input and its unit."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from perceptron_gui.analysis.explain.explanation import Explanation
from perceptron_gui.gui.kit.widgets import drop_down, fill, label, row
from perceptron_gui.i18n import _


def layer_names(count: int) -> list[str]:
    hidden = [_("Hidden layer {number}").format(number=k + 1) for k in range(count - 1)]
    return [*hidden, _("Output layer")]


class WeightChooser(QWidget):
    chosen = Signal(int, int, int)  # layer, input and unit; the input after the last is the bias

    def __init__(self) -> None:
        super().__init__()
        self.layer = drop_down(_("Layer"), _("The layer of the weight to follow."))
        self.source = drop_down(_("Input"), _("What the weight multiplies."))
        self.unit = drop_down(_("Unit"), _("The unit that the weight feeds."))
        self._name = label(role="heading")
        self.setLayout(row(self._name, self.layer, self.source, label("→", "note"), self.unit))
        for box in (self.layer, self.source, self.unit):
            box.activated.connect(self._on_activated)

    def show_parameter(self, update: Explanation, parameter: int) -> None:
        network = update.problem.network
        layer, source, unit = network.locate(parameter)
        inputs, units = network.layers[layer].shape
        sources = [update.input_symbol(layer, k) for k in range(inputs)]
        fill(self.layer, layer_names(len(network.layers)), layer)
        fill(
            self.source, sources + [_("bias")] * network.bias, inputs if source is None else source
        )
        fill(self.unit, [update.symbol("z", layer, k) for k in range(units)], unit)
        self._name.setText(network.parameter_name(parameter))

    def _on_activated(self) -> None:
        self.chosen.emit(*(box.currentIndex() for box in (self.layer, self.source, self.unit)))
