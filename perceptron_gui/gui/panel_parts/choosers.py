"""Names for neurons, and a control that picks a parameter of a network of any size."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.neurons.maps import all_neurons
from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.core.network import Network
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.settings import CHOICE_LABELS
from perceptron_gui.gui.kit.widgets import explain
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
    if problem.dataset.regression:
        return _("Output for {name}").format(name=problem.dataset.target_names[neuron.number])
    return _("Output for class {name}").format(name=problem.dataset.class_names[neuron.number])


def neurons_of(network: Network) -> list[Neuron]:
    return all_neurons(network)[network.sizes[0] :]


def layer_names(count: int) -> list[str]:
    hidden = [_("Hidden layer {number}").format(number=k + 1) for k in range(count - 1)]
    return [*hidden, _("Output layer")]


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
        self.setText(symbols.parameter(problem.network, parameter))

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
        for neuron in neurons_of(network):
            submenu = self.entries.addMenu(neuron_name(problem, neuron).replace("&", "&&"))
            parameters = _parameters_of(network, neuron)
            submenu.aboutToShow.connect(partial(_list_parameters, submenu, network, parameters))

    def _on_choice(self, action: QAction) -> None:
        self.chosen.emit(action.data())


def _list_parameters(menu: QMenu, network: Network, parameters: range) -> None:
    menu.clear()
    for parameter in parameters:
        menu.addAction(symbols.parameter(network, parameter)).setData(parameter)


def _parameters_of(network: Network, neuron: Neuron) -> range:
    """Its weights and then its bias, which lies where one more row of weights would."""
    layer = network.layers[neuron.layer]
    return range(layer.weights.start + neuron.number, layer.biases.stop, layer.shape[1])
