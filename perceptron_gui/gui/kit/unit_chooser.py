"""Names for units, and controls that pick a unit or a parameter of a network of any size."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from perceptron_gui.analysis.neurons.maps import all_units
from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.core.network import Network
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.settings import CHOICE_LABELS
from perceptron_gui.gui.kit.weight_chooser import drop_down, fill
from perceptron_gui.gui.kit.widgets import column
from perceptron_gui.i18n import _

_ONE_LIST = 30  # parameters; a larger network lists one unit's at a time


def activation_name(network: Network, layer: int) -> str:
    return _(CHOICE_LABELS[network.activations[layer]])


def unit_name(problem: Problem, unit: Neuron) -> str:
    """Plain text that may hold a class's name."""
    if unit.layer == INPUTS:
        return _("Input {name}").format(name=problem.input_names[unit.number])
    if unit.layer < len(problem.network.layers) - 1:
        return _("Layer {layer}, unit {unit}").format(layer=unit.layer + 1, unit=unit.number + 1)
    if problem.network.sizes[-1] == 1:
        return _("Output unit")
    return _("Output for class {name}").format(name=problem.dataset.class_names[unit.number])


def narrow_drop_down(name: str, tip: str, letters: int) -> QComboBox:
    """No wider than `letters`, however long a class's name, and with a list that scrolls."""
    box = drop_down(name, tip)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(letters)
    box.setMaxVisibleItems(16)
    box.setStyleSheet("QComboBox { combobox-popup: 0; }")
    return box


class UnitChooser(QWidget):
    """Keeps its choice for as long as the network has such a unit."""

    chosen = Signal()

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        self.unit = Neuron(0, 0)
        self.box = narrow_drop_down(name, tip, 14)
        self.box.activated.connect(self._on_activated)
        self.setLayout(column(self.box))
        self._units: list[Neuron] = []
        self._listed: object = None

    def offer(self, problem: Problem, unit: Neuron | None = None) -> None:
        listed = (problem.network.sizes, problem.dataset.classes)
        if listed != self._listed:
            self._listed = listed
            self._units = all_units(problem.network)[problem.network.sizes[0] :]
            fill(self.box, [unit_name(problem, each) for each in self._units], 0)
        self.unit = (unit or self.unit).nearest_in(problem.network)
        if (index := self._units.index(self.unit)) != self.box.currentIndex():
            self.box.setCurrentIndex(index)

    def _on_activated(self, index: int) -> None:
        self.unit = self._units[index]
        self.chosen.emit()


class ParameterChooser(QWidget):
    chosen = Signal(int)  # a position in the flat vector

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        self.units = UnitChooser(_("Unit"), _("The unit whose weights and bias are listed."))
        self.box = narrow_drop_down(name, tip, 8)
        self.units.chosen.connect(self._on_unit)
        self.box.activated.connect(self._on_activated)
        self.setLayout(column(self.units, self.box))
        self._offered: list[int] = []
        self._shown: tuple[Problem, int] | None = None

    def offer(self, problem: Problem, parameter: int) -> None:
        if (problem, parameter) == self._shown:
            return
        self._shown, network = (problem, parameter), problem.network
        layer, _source, number = network.locate(parameter)
        by_unit = network.size > _ONE_LIST
        self.units.setVisible(by_unit)
        self.units.offer(problem, Neuron(layer, number))
        everything = list(range(network.size))
        self._offered = _parameters_of(network, self.units.unit) if by_unit else everything
        names = [network.parameter_name(index) for index in self._offered]
        fill(self.box, names, self._offered.index(parameter))

    def _on_unit(self) -> None:
        assert self._shown
        offered = _parameters_of(self._shown[0].network, self.units.unit)
        self.chosen.emit(offered[min(self.box.currentIndex(), len(offered) - 1)])

    def _on_activated(self, index: int) -> None:
        self.chosen.emit(self._offered[index])


def _parameters_of(network: Network, unit: Neuron) -> list[int]:
    """Its weights and then its bias, which lies where one more row of weights would."""
    layer = network.layers[unit.layer]
    return list(range(layer.weights.start + unit.number, layer.biases.stop, layer.shape[1]))
