"""One update as a table: a row for each point of the batch, or for each parameter."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtGui import QHideEvent

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.explain.formulas import PointFormulas
from perceptron_gui.analysis.explain.notation import fixed, rounded
from perceptron_gui.analysis.explain.phases import parameter_of
from perceptron_gui.analysis.explain.tables import StepColumn, parameter_columns, point_columns
from perceptron_gui.core.arrays import Ints
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.widgets import Readout, column, row, tool_button
from perceptron_gui.gui.panel_parts.followed_point import followed_formulas
from perceptron_gui.gui.panel_parts.pace import Pace
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.panels.network.wide_table import WideTable
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _


class StepTable(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._rows: Ints = np.zeros(0, dtype=int)  # of the dataset, that the table lists
        self._pace = Pace()
        self._scrolled_for: object = None
        self._brief: Callable[[float], str] = rounded
        self.summary = Readout(theme().muted)
        self.table = WideTable(controller, _("The numbers of this update"))
        tip = _("Copy the table, or its selected rows, for a spreadsheet.")
        self.copy_button = tool_button(_("Copy"), tip, self.table.copy, symbol="content-copy")
        self.controls = [self.copy_button]
        self.setLayout(column(row(self.summary, self.copy_button), self.table, spacing=0))
        self.table.row_chosen.connect(self._on_row)

    def request(self) -> Compute:
        return partial(
            followed_formulas, self.controller.selection.row, self.controller.view.options
        )

    def draw(self, frame: Frame, f: PointFormulas | None) -> None:
        if self._pace.skips(frame):
            return
        self.copy_button.setEnabled(f is not None)
        if f is None:
            self.summary.setText("")
            self._clear()
            return
        options, network, update = self.options_for(frame), f.network, f.update
        self._brief = f.notation.brief
        parameter = parameter_of(network, options.part)
        rows = update.opened.rows
        if options.phase == "update":
            name = partial(symbols.parameter, network)
            self._show_columns(_("Parameter"), network.size, name, parameter_columns(update))
            self.table.choose(parameter)
        else:
            self._rows = rows
            columns = point_columns(update, parameter)
            self._show_columns(_("Point"), len(rows), lambda k: str(rows[k] + 1), columns)
            place = f.point.place
            self.table.choose(place if place is not None and place < len(rows) else None)
        text = _("From step {old:,} to step {new:,}, with a batch of n = {count:,}")
        text = text.format(old=update.before.step, new=update.after.step, count=update.size)
        if len(rows) < update.size and options.phase != "update":
            limit = _("Only the first {count:,} points are listed.").format(count=len(rows))
            text += f"  ·  {limit}"
        self.summary.setText(text)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._clear()  # a large trace takes hundreds of megabytes

    def _clear(self) -> None:
        self._show_columns(heading="", rows=0, name=str, columns=[])

    def _show_columns(
        self, heading: str, rows: int, name: Callable[[int], str], columns: Sequence[StepColumn]
    ) -> None:
        table, options = self.table, self.controller.view.options
        phase = options.phase
        # Points are compared down a column, which is easier with few exponents among them.
        smallest = 1e-3 if phase == "update" else 1e-5
        exact = partial(fixed, smallest=smallest, decimals=options.decimals)
        current = [k + 1 for k, each in enumerate(columns) if each.phase == phase]
        if phase == "update":  # only the new value is tinted
            current = current[-1:]
        tint = faded(theme().accent, 0.07)

        def cell(number: Callable[[float], str], row: int, column: int) -> str:
            if not column:
                return name(row)
            value = columns[column - 1].values[row].item()
            return number(value) if isinstance(value, float) else str(value).replace("-", "−")

        table.shade = lambda row, column: tint if column in current else None
        table.meanings = [heading, *(each.meaning for each in columns)]
        header = [heading, *(each.title for each in columns)] if columns else []
        table.in_full = partial(cell, exact)
        table.show_cells(header, rows, partial(cell, exact if options.all_digits else self._brief))
        if (phase, header) != self._scrolled_for:
            self._scrolled_for = (phase, header)
            if current and phase != "update":
                table.reveal(current[0], current[-1])
            else:
                table.reveal(1, 1)

    def _on_row(self, row: int) -> None:
        if self.controller.view.options.phase != "update":
            self.controller.selection.choose(int(self._rows[row]))
        elif row < self.controller.run.problem.network.size:
            self.controller.view.choose(part=row)
