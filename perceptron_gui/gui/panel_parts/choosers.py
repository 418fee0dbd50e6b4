"""Names for neurons, and controls that pick a neuron or a parameter of a network of any size."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from perceptron_gui.analysis.neurons.maps import all_units
from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.core.network import Network
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.settings import CHOICE_LABELS
from perceptron_gui.gui.kit.widgets import column, drop_down, fill
from perceptron_gui.i18n import _

_ONE_LIST = 30  # parameters; a larger network lists one neuron's at a time


def activation_name(network: Network, layer: int) -> str:
    return _(CHOICE_LABELS[network.activations[layer]])


def neuron_name(problem: Problem, neuron: Neuron) -> str:
    """Plain text that may hold a class's name."""
    if neuron.layer == INPUTS:
        return _("Input {name}").format(name=problem.input_names[neuron.number])
    if neuron.layer < len(problem.network.layers) - 1:
        return _("Layer {layer}, unit {unit}").format(
            layer=neuron.layer + 1, unit=neuron.number + 1
        )
    if problem.network.sizes[-1] == 1:
        return _("Output unit")
    return _("Output for class {name}").format(name=problem.dataset.class_names[neuron.number])


class NeuronChooser(QWidget):
    """Keeps its choice for as long as the network has such a neuron."""

    chosen = Signal()

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        self.neuron = Neuron(0, 0)
        self.box = drop_down(name, tip, 14)
        self.box.activated.connect(self._on_activated)
        self.setLayout(column(self.box))
        self._neurons: list[Neuron] = []
        self._listed: object = None

    def offer(self, problem: Problem, neuron: Neuron | None = None) -> None:
        listed = (problem.network.sizes, problem.dataset.classes)
        if listed != self._listed:
            self._listed = listed
            self._neurons = all_units(problem.network)[problem.network.sizes[0] :]
            fill(self.box, [neuron_name(problem, each) for each in self._neurons], 0)
        self.neuron = (neuron or self.neuron).nearest_in(problem.network)
        if (index := self._neurons.index(self.neuron)) != self.box.currentIndex():
            self.box.setCurrentIndex(index)

    def _on_activated(self, index: int) -> None:
        self.neuron = self._neurons[index]
        self.chosen.emit()


class ParameterChooser(QWidget):
    chosen = Signal(int)  # a position in the flat vector

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        self.neurons = NeuronChooser(_("Unit"), _("The unit whose weights and bias are listed."))
        self.box = drop_down(name, tip, 8)
        self.neurons.chosen.connect(self._on_neuron)
        self.box.activated.connect(self._on_activated)
        self.setLayout(column(self.neurons, self.box))
        self._offered: list[int] = []
        self._shown: tuple[Problem, int] | None = None

    def offer(self, problem: Problem, parameter: int) -> None:
        if (problem, parameter) == self._shown:
            return
        self._shown, network = (problem, parameter), problem.network
        layer, _source, number = network.locate(parameter)
        by_neuron = network.size > _ONE_LIST
        self.neurons.setVisible(by_neuron)
        self.neurons.offer(problem, Neuron(layer, number))
        everything = list(range(network.size))
        self._offered = _parameters_of(network, self.neurons.neuron) if by_neuron else everything
        names = [network.parameter_name(index) for index in self._offered]
        fill(self.box, names, self._offered.index(parameter))

    def _on_neuron(self) -> None:
        assert self._shown
        offered = _parameters_of(self._shown[0].network, self.neurons.neuron)
        self.chosen.emit(offered[min(self.box.currentIndex(), len(offered) - 1)])

    def _on_activated(self, index: int) -> None:
        self.chosen.emit(self._offered[index])


def _parameters_of(network: Network, neuron: Neuron) -> list[int]:
    """Its weights and then its bias, which lies where one more row of weights would."""
    layer = network.layers[neuron.layer]
    return list(range(layer.weights.start + neuron.number, layer.biases.stop, layer.shape[1]))
