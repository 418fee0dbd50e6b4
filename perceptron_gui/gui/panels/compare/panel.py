"""The Compare tab: pinned runs, one setting varied, many starts and the rate finder."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton

from perceptron_gui.analysis.compare.results import csv_table
from perceptron_gui.analysis.compare.variants import PRESETS
from perceptron_gui.errors import UserError
from perceptron_gui.files.guard import check_output
from perceptron_gui.files.spreadsheet import write_csv
from perceptron_gui.gui.kit.dialogs import file_to_write
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import STRETCH, Readout, boxed, column, label, row, tool_button
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.panel_parts.waiting import JobBar
from perceptron_gui.gui.panels.compare.drawable import DrawableResult
from perceptron_gui.gui.panels.compare.model import CompareModel, Mode
from perceptron_gui.gui.panels.compare.options import CompareOptions
from perceptron_gui.gui.panels.compare.plot import ComparePlot, legend_of
from perceptron_gui.gui.panels.compare.table import ResultTable
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import N_, _

_INVITATIONS: dict[Mode, str] = {
    "pins": N_(
        "Pin this run, change something and train again. "
        "Pinned curves stay on the loss panel, and are saved with the experiment."
    ),
    "vary": N_(
        "Click a ready-made comparison, or choose a setting and its values and press Run. "
        "Every run gets the same data, split and starting draws."
    ),
    "starts": N_(
        "Press Run to train this set-up from many random starts and count how many succeed. "
        "Try XOR with 2 hidden units, a rate of 0.5 and 2000 epochs."
    ),
    "rates": N_("Press Run to train this set-up at 41 learning rates, from 0.00001 to 1000."),
}


class ComparePanel(Panel):
    title = N_("Compare")

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.model = CompareModel.of(controller)
        self.model.retranslate()
        self._shown: DrawableResult | None = None
        self.options = CompareOptions(controller, self.model)
        self.presets = {name: self._preset_button(name) for name in PRESETS}
        self._preset_list = boxed(column(*self.presets.values(), STRETCH, spacing=2))
        self.plot, self.table = ComparePlot(), ResultTable(controller)
        self.status, self._legend = Readout(), Readout(theme().muted)
        self.error = Readout(theme().danger)
        self._figure = boxed(column(self._legend, self.plot))
        self.job_bar = JobBar(*self.model.jobs)
        tip = _("Save this table as a CSV file, with every digit.")
        self.export_button = tool_button(
            _("Export CSV"), tip, self._export, symbol="download", with_text=True
        )
        self._invitation = label(role="note", wrap=True)
        self._invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.controls = [
            self.options,
            self.options.target_box,
            self._preset_list,
            self.export_button,
        ]
        self._lay_out()

        self.table.opened.connect(self._open)
        self.table.highlighted.connect(self.plot.highlight)
        self.plot.picked.connect(self._open)
        self.model.changed.connect(self._refresh)
        controller.changed.connect(self._on_run_changed)
        self._refresh()

    def _open(self, index: int) -> None:
        self.table.choose(self.table.order.index(index))
        self.plot.highlight(index)
        self.model.open(index)

    def draw(self, frame: Frame, computed: Any) -> None:
        """Results come from jobs; of a frame, only the overlay switch can matter."""
        self.options.boundaries.setChecked(self.controller.show_pinned_boundaries)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if (
            self.model.mode == "vary"
            and self.controller.pins
            and not (self.model.drawables or self.model.busy)
        ):
            self.model.mode = "pins"  # whoever has only pinned so far has come for the pins
        self._refresh()

    def _preset_button(self, name: str) -> QToolButton:
        preset, t = PRESETS[name], theme()
        button = tool_button(
            _(preset.title), _(preset.help), partial(self.options.run_preset, name)
        )
        button.setStyleSheet(
            f"QToolButton {{ color: {t.accent}; border-color: {t.rule}; padding: 1px 0; }}"
            f"QToolButton:focus {{ border-color: {t.accent}; }}"
        )
        button.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
        return button

    def _lay_out(self) -> None:
        self._body = row(self._figure, self.table, self._invitation, stretch=(5, 10, 1))
        self.job_bar.setMaximumWidth(theme().px(240))
        target = self.options.target_box
        foot = row(self.status, self.error, self.job_bar, target, self.export_button)
        results = row(self._preset_list, column(self._body, foot, stretch=(1,)))
        self.setLayout(column(self.options, results, margin=4, stretch=(0, 1)))

    def _export(self) -> None:
        """The rows are in the table's present order."""
        assert self._shown
        header, rows = csv_table(self._shown.result)
        rows = [rows[k] for k in self.table.order]
        if path := file_to_write(self, _("Export CSV"), "comparison", {".csv": _("CSV table")}):
            try:
                check_output(path, ".csv", self.controller.document.tables)
                write_csv(path, header, rows)
            except (OSError, UserError) as error:
                self.model.report(str(error))
            else:
                self.controller.notified.emit(_("Saved {name}.").format(name=path.name))

    def _on_run_changed(self) -> None:
        self.model.error = ""
        if self.isVisible():
            self._refresh()

    def _refresh(self) -> None:
        model = self.model
        if model.mode == "pins" and self.isVisible():
            model.follow_pins()
        drawable = model.drawable
        if drawable and drawable is not self._shown:
            self.plot.show_result(drawable)
            self.table.show_result(drawable)
            if self.table.current is not None:
                self.plot.highlight(self.table.current)
            self._body.setStretchFactor(self.table, 10 if model.mode in ("pins", "vary") else 6)
        self._shown = drawable
        self.options.refresh()
        self._preset_list.setVisible(model.mode == "vary")
        for widget in (self._figure, self.table):
            widget.setVisible(drawable is not None)
        self._invitation.setVisible(drawable is None)
        self._invitation.setText(_(_INVITATIONS[model.mode]))
        self.export_button.setEnabled(drawable is not None)
        legend = legend_of(drawable.result) if drawable else []
        self._legend.set_entries(legend)
        self._legend.setVisible(bool(legend))
        self.error.setText(model.error)
        self.error.setVisible(bool(model.error))
        self.status.setText(self._summary(drawable) if drawable else "")
        self.status.setVisible(not model.error)

    def _summary(self, drawable: DrawableResult) -> str:
        if drawable.describes(self.controller.run):
            return drawable.result.summary()
        return _("For an earlier set-up: {summary}").format(summary=drawable.result.summary())
