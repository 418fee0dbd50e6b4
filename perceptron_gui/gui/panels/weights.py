"""The Weights tab: type any weight or bias, and read the line's equation."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtWidgets import QCheckBox

from perceptron_gui.analysis.explain.equation import equation
from perceptron_gui.analysis.explain.explanation import input_symbols
from perceptron_gui.analysis.explain.notation import short
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.problem import Problem
from perceptron_gui.errors import UserError
from perceptron_gui.formatting import class_label
from perceptron_gui.gui.kit.prose import Prose, paragraph
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    Readout,
    column,
    drop_down,
    explain,
    fill,
    parse_number,
    row,
)
from perceptron_gui.gui.panel_parts.pace import Pace
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.panel_parts.weight_chooser import layer_names
from perceptron_gui.gui.panel_parts.wide_table import WideTable
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import N_, _


class _Unit(NamedTuple):
    """What a column of the table holds."""

    title: str
    unit: int
    raw: bool  # in the data's own units, although the inputs are standardised


class WeightsPanel(Panel):
    title = N_("Weights")

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._shown: tuple[Problem, Floats] | None = None
        self._pace = Pace()
        self._columns: list[_Unit] = []

        self.layer_box = drop_down(_("Layer"), _("The layer whose weights are shown."))
        self.raw_box = QCheckBox(_("Raw units"))
        explain(
            self.raw_box,
            _("Raw units"),
            _("Show and type the weights that give the same z from inputs not standardised."),
        )
        hint = Readout(theme().muted)
        hint.setText(_("Click a number and type another."))
        self.table = WideTable(
            controller, _("Weights and biases"), _("Type over any number. Ctrl+Z undoes it."), 110
        )
        self.table.setSelectionBehavior(self.table.SelectionBehavior.SelectItems)
        self.table.setSelectionMode(self.table.SelectionMode.SingleSelection)
        self.equation = Prose(_("Equation"))
        self.controls = [hint]

        left = column(row(self.layer_box, self.raw_box, hint, spacing=12), self.table)
        layout = row(left, self.equation, spacing=14, margin=6)
        layout.setStretch(0, 4)
        layout.setStretch(1, 3)
        self.setLayout(layout)

        self.layer_box.activated.connect(self._render)
        self.raw_box.toggled.connect(self._render)
        self.table.edited.connect(self._on_edit)
        self.table.selectionModel().currentColumnChanged.connect(self._show_equation)

    @property
    def layer(self) -> int:
        return max(0, self.layer_box.currentIndex())

    @np.errstate(all="ignore")  # the controller refuses what overflows
    def set_weight(self, source: int, unit: int, value: float, raw: bool = False) -> bool:
        """Change one number of the layer shown. The source after the last input is the bias."""
        self.controller.settle()
        run = self.controller.run
        problem, parameters = run.problem, run.state.parameters.copy()
        layer, table = (
            problem.network.layers[self.layer],
            _table(run.problem, parameters, self.layer, raw),
        )
        table[source, unit] = value
        weights, biases = table[:-1], table[-1]
        if raw:
            weights, biases = problem.scaler.from_raw(weights, biases)
        layer.weight_matrix(parameters)[:, unit] = weights[:, unit]
        if problem.network.bias:
            parameters[layer.biases][unit] = biases[unit]
        return self.controller.set_parameters(parameters)

    def draw(self, frame: Frame, computed: Any) -> None:
        if not self._pace.skips(frame):
            self._shown = (frame.problem, frame.run.state.parameters)
            self._render()

    def _render(self) -> None:
        if self._shown is None:
            return
        problem, parameters = self._shown
        network = problem.network
        fill(
            self.layer_box,
            layer_names(len(network.layers)),
            min(self.layer, len(network.layers) - 1),
        )
        self.layer_box.setVisible(len(network.layers) > 1)
        scaled = problem.settings.standardize and self.layer == 0
        self.raw_box.setVisible(scaled and not network.single_unit)
        raw = scaled and self.raw_box.isChecked()
        self._columns = columns = self._units(problem, raw)
        names = self._row_names(problem, raw)
        tables = {c.raw: _table(problem, parameters, self.layer, c.raw) for c in columns[:2]}

        def cell(row: int, column: int) -> str:
            if not column:
                return names[row]
            return short(tables[columns[column - 1].raw][row, columns[column - 1].unit])

        header = [
            _("Parameter") if network.single_unit else _("Input"),
            *(c.title for c in columns),
        ]
        self.table.show_cells(header, len(names), cell, range(1, len(header)))
        self._show_equation()

    def _units(self, problem: Problem, raw: bool) -> list[_Unit]:
        network = problem.network
        if network.single_unit and problem.settings.standardize:
            return [_Unit(_("Standardised units"), 0, False), _Unit(_("Raw units"), 0, True)]
        if network.single_unit:
            return [_Unit(_("Value"), 0, False)]
        if network.layers[self.layer].activation.joint:
            return [_Unit(class_label(c), k, raw) for k, c in enumerate(problem.dataset.classes)]
        units = range(network.layers[self.layer].shape[1])
        return [_Unit(_("Unit {number}").format(number=k + 1), k, raw) for k in units]

    def _row_names(self, problem: Problem, raw: bool) -> list[str]:
        network = problem.network
        if network.single_unit:
            return [network.parameter_name(index) for index in range(network.size)]
        if self.layer:
            names = [f"a{self.layer}[{k + 1}]" for k in range(network.sizes[self.layer])]
        else:
            names = problem.input_names if raw else input_symbols(problem)
        return names + [_("bias")] * network.bias

    def _show_equation(self) -> None:
        if self._shown is not None:
            self.equation.show_paragraphs(self._equation(*self._shown))

    def _equation(self, problem: Problem, parameters: Floats) -> Iterator[str]:
        muted, accent, network = theme().muted, theme().accent, problem.network
        if self.layer:
            text = _(
                "These units weigh the outputs of the layer before, so they draw no straight line "
                "in the data. The units of the first layer do."
            )
            yield paragraph(text, muted)
            return
        place = min(max(0, self.table.currentIndex().column() - 1), len(self._columns) - 1)
        unit = self._columns[place].unit
        line = equation(problem, parameters, unit)
        if network.single_unit:
            yield paragraph(_("The boundary: where the prediction changes"), bold=True)
        else:
            yield paragraph(
                _("{unit}: where its z is 0").format(unit=self._columns[place].title), bold=True
            )
        if line.standardised:
            yield paragraph(_("In standardised units, as it is trained:"), muted)
            yield paragraph(line.standardised, accent)
        yield paragraph(_("In raw units, as on the plot:"), muted)
        yield paragraph(line.raw, accent)
        if line.solved:
            yield paragraph(line.solved, accent)
        if not network.unpack(parameters)[0][0][:, unit].any():
            yield paragraph(_("Every weight is 0, so there is no line yet."), muted)
        if network.layers[0].activation.joint:
            yield paragraph(_("The boundary is elsewhere: where the two largest z tie."), muted)
        yield from (paragraph(scaling, muted) for scaling in line.scaling)

    def _on_edit(self, source: int, column: int, text: str) -> None:
        if self._shown is None:
            return
        if self._shown[0].network.sizes != self.controller.run.problem.network.sizes:
            return  # typed into a network that has just been replaced
        try:
            value = parse_number(text)
        except UserError as error:
            self.controller.notified.emit(str(error))
        else:
            chosen = self._columns[column - 1]
            self.set_weight(source, chosen.unit, value, chosen.raw)


@np.errstate(all="ignore")
def _table(problem: Problem, parameters: Floats, layer: int, raw: bool) -> Floats:
    """A copy of a layer's weights, with its biases as one more row."""
    weights, biases = (layers[layer] for layers in problem.network.unpack(parameters))
    return np.vstack(problem.scaler.to_raw(weights, biases) if raw else (weights, biases))
