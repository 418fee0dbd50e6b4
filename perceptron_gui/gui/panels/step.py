"""The Step tab: the update that comes next, from the forward pass to the new weights."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSplitter, QTabBar

from perceptron_gui.analysis.explain.explanation import PHASES, Explanation, Phase, StepColumn
from perceptron_gui.analysis.explain.formulas import formulas
from perceptron_gui.analysis.explain.notation import fixed
from perceptron_gui.gui.kit.prose import Prose, paragraph
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    Readout,
    boxed,
    column,
    explain,
    row,
    tool_button,
)
from perceptron_gui.gui.panel_parts.pace import Pace
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.panel_parts.weight_chooser import WeightChooser
from perceptron_gui.gui.panel_parts.wide_table import WideTable
from perceptron_gui.gui.panel_parts.worked_formula import worked_formula
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.trainer import Compute
from perceptron_gui.i18n import NC_, _


class StepPanel(Panel):
    title = NC_("tab", "Step")

    stage_changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.parameter = 0  # the one that is followed, as a place in the flat vector
        self.explanation: Explanation | None = None
        self._pace = Pace()
        self._scrolled_for: object = None

        self.stages = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        for title in controller.run.settings.rule.stage_titles:
            self.stages.addTab(_(title))
        explain(self.stages, _("Stage"), _("The four stages of one update, in order."))
        self.summary = Readout(theme().muted)
        self.chooser = WeightChooser()
        self.chooser.hide()
        self.formulas = Prose(_("Formulas"))
        self.table = WideTable(controller, _("The numbers of this stage"))
        self.copy_button = tool_button(
            _("Copy"),
            _("Copy the table, or its selected rows, for a spreadsheet."),
            self.table.copy,
            symbol="content-copy",
        )
        self.controls = [self.copy_button]

        halves = QSplitter(childrenCollapsible=False)
        working = boxed(column(self.formulas, self.summary, spacing=0))
        for part, share in ((working, 4400), (self.table, 5600)):
            halves.addWidget(part)
            halves.setStretchFactor(halves.count() - 1, share)
        halves.setSizes([4400, 5600])
        top = row(self.stages, STRETCH, self.chooser, self.copy_button, spacing=12)
        layout = column(top, halves, margin=6)
        layout.setStretch(1, 1)
        self.setLayout(layout)

        self.stages.currentChanged.connect(self._on_stage)
        self.chooser.chosen.connect(self._on_weight)
        self.table.row_chosen.connect(self._on_row)
        controller.selection_changed.connect(self._render)

    @property
    def stage(self) -> Phase:
        return PHASES[self.stages.currentIndex()]

    def choose_stage(self, stage: Phase) -> None:
        self.stages.setCurrentIndex(PHASES.index(stage))

    def choose_parameter(self, parameter: int) -> None:
        """Follow this weight or bias through the stages."""
        self.parameter = parameter
        self._render()

    def request(self) -> Compute:
        return _explain

    def draw(self, frame: Frame, computed: Any) -> None:
        if self._pace.skips(frame):
            return
        self.explanation = computed
        if computed is None:
            reason = frame.problem.dataset.obstacle() or ""
            self.formulas.show_paragraphs([paragraph(reason, theme().muted)])
            self.summary.setText("")
            self.chooser.hide()
            self._show_columns("", 0, str, [])
        self.copy_button.setEnabled(computed is not None)
        self._render()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.explanation = None  # a large trace takes hundreds of megabytes
        self._show_columns("", 0, str, [])

    def _render(self) -> None:
        if (update := self.explanation) is None:
            return
        network, selected = update.problem.network, self.controller.selected
        if not 0 <= self.parameter < network.size:
            self.parameter = 0
        titles = update.problem.rule.stage_titles
        for index, title in enumerate(titles):
            if self.stages.tabText(index) != _(title):
                self.stages.setTabText(index, _(title))
        self.chooser.setVisible(len(update.parameters_shown(self.parameter)) < network.size)
        self.chooser.show_parameter(update, self.parameter)

        found = None if selected is None else update.point_of(selected)
        point, rows = found or 0, update.trace.batch.rows
        lines = formulas(update, self.stage, point, self.parameter)
        if self.stage == "update":
            columns = update.parameter_columns()
            self._show_columns(_("Parameter"), network.size, network.parameter_name, columns)
            self.table.choose(self.parameter)
        else:
            if selected is not None and found is None:
                text = _("Point {chosen} is not in this batch, so this is point {shown}.")
                lines.insert(0, text.format(chosen=selected + 1, shown=rows[point] + 1))
            columns = update.point_columns(self.parameter)
            self._show_columns(_("Point"), len(rows), lambda k: str(rows[k] + 1), columns)
            self.table.choose(found)
        self.formulas.show_paragraphs(map(worked_formula, lines))
        self._summarise(update, int(rows[point]))

    def _summarise(self, update: Explanation, point: int) -> None:
        steps = {"old": update.before.step, "new": update.after.step}
        parts = [_("Step {old:,} → {new:,}").format(**steps)]
        if self.stage != "update":
            parts.append(_("point {number}").format(number=point + 1))
        parts.append(_("batch of n = {count:,}").format(count=update.size))
        self.summary.set_entries(*([(None, " · ".join(parts[:k]))] for k in (3, 2, 1)))

    def _show_columns(
        self, heading: str, rows: int, name: Callable[[int], str], columns: Sequence[StepColumn]
    ) -> None:
        table, stage = self.table, self.stage
        current = [k + 1 for k, each in enumerate(columns) if each.stage == stage]
        if stage == "update":
            current = current[-1:]
        tint = faded(theme().accent, 0.07)
        table.shade = lambda row, column: tint if column in current else None
        table.meanings = [heading, *(each.meaning for each in columns)]
        header = [heading, *(each.title for each in columns)] if columns else []
        table.show_cells(header, rows, partial(_cell, name, columns))
        if (stage, header) != self._scrolled_for:
            self._scrolled_for = (stage, header)
            table.reveal(*((current[0], current[-1]) if current and stage != "update" else (1, 1)))

    def _on_stage(self) -> None:
        self.formulas.verticalScrollBar().setValue(0)
        self._render()
        self.stage_changed.emit()

    def _on_weight(self, layer: int, source: int, unit: int) -> None:
        if update := self.explanation:
            network = update.problem.network
            inputs, units = network.layers[layer].shape
            if layer != network.locate(self.parameter)[0]:
                source = 0
            place = None if source == inputs else source
            self.choose_parameter(update.weight_index(layer, place, min(unit, units - 1)))

    def _on_row(self, row: int) -> None:
        if self.stage == "update":
            self.choose_parameter(row)
        elif self.explanation:
            self.controller.select(int(self.explanation.trace.batch.rows[row]))


def _explain(frame: Frame) -> Explanation | None:
    if frame.trace is None or frame.after is None:
        return None
    return Explanation(frame.problem, frame.run.state, frame.after, frame.trace)


def _cell(name: Callable[[int], str], columns: Sequence[StepColumn], row: int, column: int) -> str:
    if not column:
        return name(row)
    value = columns[column - 1].values[row].item()
    if not isinstance(value, float):
        return str(value).replace("-", "−")
    # Points are compared down a column, which is easier with few exponents among them.
    return fixed(value) if columns[0].stage == "update" else fixed(value, smallest=1e-5)
