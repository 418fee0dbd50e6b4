"""Names for neurons, and controls that pick a neuron or a parameter of a network of any size."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from perceptron_gui.analysis.neurons.maps import all_units
from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.core.network import Network
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.settings import CHOICE_LABELS
from perceptron_gui.gui.kit.widgets import column, drop_down, explain, fill
from perceptron_gui.i18n import _

_ONE_LIST = 30  # parameters; a larger network lists one neuron's at a time


def activation_name(network: Network, layer: int) -> str:
    return _(CHOICE_LABELS[network.activations[layer]])


def neuron_name(problem: Problem, neuron: Neuron) -> str:
    """Plain text that may hold a class's name."""
    if neuron.layer == INPUTS:
        return _("Input {name}").format(name=problem.input_names[neuron.number])
    if neuron.layer < len(problem.network.layers) - 1:
        name = _("Layer {layer}, neuron {neuron}")
        return name.format(layer=neuron.layer + 1, neuron=neuron.number + 1)
    if problem.network.sizes[-1] == 1:
        return _("Output neuron")
    return _("Output for class {name}").format(name=problem.dataset.class_names[neuron.number])


def _neurons_of(network: Network) -> list[Neuron]:
    return all_units(network)[network.sizes[0] :]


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

    def offer(self, problem: Problem) -> None:
        listed = (problem.network.sizes, problem.dataset.classes)
        if listed != self._listed:
            self._listed, self._neurons = listed, _neurons_of(problem.network)
            fill(self.box, [neuron_name(problem, each) for each in self._neurons], 0)
        self.neuron = self.neuron.nearest_in(problem.network)
        if (index := self._neurons.index(self.neuron)) != self.box.currentIndex():
            self.box.setCurrentIndex(index)

    def _on_activated(self, index: int) -> None:
        self.neuron = self._neurons[index]
        self.chosen.emit()


class ParameterChooser(QPushButton):
    """A menu of parameters, which a large network groups by neuron."""

    chosen = Signal(int)  # a position in the flat vector

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        explain(self, name, tip)
        self.entries = QMenu(self)
        self.entries.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self.entries.aboutToShow.connect(self._fill)
        self.entries.triggered.connect(self._on_choice)
        self.setMenu(self.entries)
        self._problem: Problem | None = None

    def offer(self, problem: Problem, parameter: int) -> None:
        self._problem = problem
        self.setText(problem.network.parameter_name(parameter))

    def _fill(self) -> None:
        self.entries.clear()
        for submenu in self.entries.findChildren(QMenu):
            submenu.deleteLater()
        if not (problem := self._problem):
            return
        network = problem.network
        if network.size <= _ONE_LIST:
            _list_parameters(self.entries, network, range(network.size))
            return
        for neuron in _neurons_of(network):
            submenu = self.entries.addMenu(neuron_name(problem, neuron).replace("&", "&&"))
            parameters = _parameters_of(network, neuron)
            submenu.aboutToShow.connect(partial(_list_parameters, submenu, network, parameters))

    def _on_choice(self, action: QAction) -> None:
        self.chosen.emit(action.data())


def _list_parameters(menu: QMenu, network: Network, parameters: range) -> None:
    menu.clear()
    for parameter in parameters:
        menu.addAction(network.parameter_name(parameter)).setData(parameter)


def _parameters_of(network: Network, neuron: Neuron) -> range:
    """Its weights and then its bias, which lies where one more row of weights would."""
    layer = network.layers[neuron.layer]
    return range(layer.weights.start + neuron.number, layer.biases.stop, layer.shape[1])
