"""A layer's weights and biases as a table to type in, in standardised units or in raw ones."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.explain.notation import Notation
from perceptron_gui.analysis.explain.phases import parameter_of
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Network
from perceptron_gui.core.problem import Problem
from perceptron_gui.errors import UserError
from perceptron_gui.formatting import class_label
from perceptron_gui.gui.kit.widgets import STRETCH, column, drop_down, fill, parse_number, row
from perceptron_gui.gui.panel_parts.choosers import layer_names
from perceptron_gui.gui.panel_parts.option_controls import option_box
from perceptron_gui.gui.panel_parts.pace import Pace
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.panels.network.wide_table import WideTable
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _


class _WeightColumn(NamedTuple):
    title: str
    neuron: int
    raw: bool  # in the data's own units, although the inputs are standardised


class _Shown(NamedTuple):
    network: Network
    layer: int
    columns: list[_WeightColumn]  # after the column of the rows' names


class WeightsTable(Panel):
    """It shows the layer of whatever is selected."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._shown: _Shown | None = None
        self._pace = Pace()
        self.layer_box = drop_down(_("Layer"), _("The layer whose weights are shown."))
        tip = _("Show and type the weights for inputs and targets that are not standardised.")
        self.raw_box = option_box(_("Raw units"), tip, controller.view, "raw_units")
        self.table = WideTable(
            controller,
            _("Weights and biases"),
            _("Select a number and type a new one. Ctrl+Z undoes it."),
            narrowest=70,
        )
        self.table.setSelectionBehavior(self.table.SelectionBehavior.SelectItems)
        self.table.setSelectionMode(self.table.SelectionMode.SingleSelection)
        self.setLayout(column(row(self.layer_box, self.raw_box, STRETCH, spacing=12), self.table))
        self.layer_box.activated.connect(self._on_layer)
        self.table.edited.connect(self._on_edit)
        self.table.selectionModel().currentChanged.connect(self._on_cell)

    def draw(self, frame: Frame, computed: Any) -> None:
        if self._pace.skips(frame):
            return
        problem, network = frame.problem, frame.problem.network
        options = self.options_for(frame)
        layer, _source, _neuron = network.locate(parameter_of(network, options.part))
        fill(self.layer_box, layer_names(len(network.layers)), layer)
        self.layer_box.setVisible(len(network.layers) > 1)
        scales_targets = layer == len(network.layers) - 1 and problem.dataset.regression
        scaled = problem.settings.standardize and (layer == 0 or scales_targets)
        self.raw_box.setVisible(scaled and not network.single_neuron)
        raw = scaled and options.raw_units
        columns = _columns(problem, layer, raw)
        names = _row_names(problem, layer, raw)
        units = {each.raw for each in columns}
        if not network.bias and any(units):
            names.append(_("constant from standardising"))
        self._shown = _Shown(network, layer, columns)
        tables = {each: _table(problem, frame.run.state.parameters, layer, each) for each in units}

        def cell(notation: Notation, row: int, column: int) -> str:
            if not column:
                return names[row]
            shown = columns[column - 1]
            return notation.number(tables[shown.raw][row, shown.neuron])

        header = [_("Parameter") if network.single_neuron else _("Input")]
        header += [each.title for each in columns]
        self.table.in_full = partial(cell, options.notation._replace(all_digits=True))
        brief = partial(cell, options.notation_for(frame))
        self.table.show_cells(header, len(names), brief, editable=range(1, len(header)))
        if isinstance(options.part, int) and self._parameter_at_cursor() != options.part:
            place = options.part - network.layers[layer].weights.start
            source, neuron = divmod(place, network.sizes[layer + 1])
            self.table.setCurrentIndex(self.table.model().index(source, neuron + 1))

    @property
    def _current(self) -> _Shown | None:
        """None while the table is of a network that has just been replaced."""
        shown, network = self._shown, self.controller.run.problem.network
        return shown if shown and shown.network.shape == network.shape else None

    def _on_layer(self, layer: int) -> None:
        if shown := self._current:
            self.controller.view.choose(part=shown.network.layers[layer].weights.start)

    def _parameter_at_cursor(self) -> int | None:
        shown, index = self._current, self.table.currentIndex()
        if not shown or index.column() < 1:
            return None
        layer = shown.network.layers[shown.layer]
        place = index.row() * layer.shape[1] + shown.columns[index.column() - 1].neuron
        parameter: int = layer.weights.start + place
        return parameter if parameter < layer.biases.stop else None

    def _on_cell(self) -> None:
        if (parameter := self._parameter_at_cursor()) is not None:
            self.controller.view.choose(part=parameter)

    def _on_edit(self, source: int, column: int, text: str) -> None:
        if shown := self._current:
            with self.controller.showing_refusals():
                self._set(shown.layer, source, shown.columns[column - 1], parse_number(text))

    @np.errstate(all="ignore")  # the controller refuses what overflows
    def _set(self, k: int, source: int, column: _WeightColumn, value: float) -> None:
        """In layer `k`. The source after the last input is the bias."""
        self.controller.clock.settle()
        problem = self.controller.run.problem
        parameters = self.controller.run.state.parameters.copy()
        layer, neuron = problem.network.layers[k], column.neuron
        table = _table(problem, parameters, k, column.raw)
        if source == len(table) - 1 and not problem.network.bias:
            raise UserError(
                _("This constant follows from the weights. Switch the bias on to choose it.")
            )
        table[source, neuron] = value
        weights, biases = table[:-1], table[-1]
        if column.raw and problem.target_scaler and layer is problem.network.layers[-1]:
            weights, biases = problem.target_scaler.from_raw_output(weights, biases)
        if column.raw and k == 0:
            weights, biases = problem.scaler.from_raw(weights, biases)
        layer.weight_matrix(parameters)[:, neuron] = weights[:, neuron]
        if problem.network.bias:
            parameters[layer.biases][neuron] = biases[neuron]
        self.controller.set_parameters(parameters)


def _columns(problem: Problem, layer: int, raw: bool) -> list[_WeightColumn]:
    network = problem.network
    if network.single_neuron and problem.settings.standardize:
        standardised = _WeightColumn(_("Standardised units"), 0, False)
        return [standardised, _WeightColumn(_("Raw units"), 0, True)]
    if network.single_neuron:
        return [_WeightColumn(_("Value"), 0, False)]
    titles = [_("Neuron {number}").format(number=k + 1) for k in range(network.sizes[layer + 1])]
    if problem.task.output_for_each_class and layer == len(network.layers) - 1:
        titles = list(map(class_label, problem.dataset.classes))
    return [_WeightColumn(title, k, raw) for k, title in enumerate(titles)]


def _row_names(problem: Problem, layer: int, raw: bool) -> list[str]:
    network = problem.network
    if network.single_neuron:
        names = [symbols.parameter(network, index) for index in range(network.size)]
        if problem.input_names != problem.input_symbols:  # a table's columns
            for k, name in enumerate(problem.input_names):
                names[k] += f" ({name})"
        return names
    if raw and layer == 0:
        names = list(problem.input_names)
    else:
        names = [symbols.source(problem, layer, k) for k in range(network.sizes[layer])]
    return [*names, _("bias")] if network.bias else names


@np.errstate(all="ignore")
def _table(problem: Problem, parameters: Floats, layer: int, raw: bool) -> Floats:
    """A copy of a layer's weights, with its biases as one more row."""
    weights, biases = problem.raw_layers(parameters) if raw else problem.network.unpack(parameters)
    return np.vstack([weights[layer], biases[layer]])
