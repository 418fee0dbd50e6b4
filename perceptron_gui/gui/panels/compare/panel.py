"""The Compare tab: pinned runs, one setting varied, many starts and the rate finder."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QSizePolicy, QToolButton

from perceptron_gui.analysis.compare.comparison import Comparison
from perceptron_gui.analysis.compare.many_starts import ManyStarts
from perceptron_gui.analysis.compare.results import CompareResult, csv_table
from perceptron_gui.analysis.compare.variants import PRESETS, example_values, vary
from perceptron_gui.errors import UserError
from perceptron_gui.files.spreadsheet import write_csv
from perceptron_gui.gui.kit.dialogs import file_dialog
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import STRETCH, Readout, boxed, column, label, row, tool_button
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.panel_parts.waiting import JobBar
from perceptron_gui.gui.panels.compare.drawable import DrawableResult
from perceptron_gui.gui.panels.compare.model import CompareModel, Mode
from perceptron_gui.gui.panels.compare.options import CompareOptions
from perceptron_gui.gui.panels.compare.plot import ComparePlot, row_colours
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
    """The `run_…` methods return at once; `finished` follows, and then `result` is the new one."""

    title = N_("Compare")
    finished = Signal()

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
            _("Export CSV"), tip, self._ask_where_to_export, symbol="download", with_text=True
        )
        self._invitation = label(role="note", wrap=True)
        self._invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.controls += [
            self.options,
            self.options.target_box,
            self._preset_list,
            self.export_button,
        ]
        self._lay_out()

        self.options.run_asked.connect(self._run_chosen)
        self.table.opened.connect(self.open_run)
        self.table.removed.connect(self._unpin)
        self.table.highlighted.connect(self.plot.highlight)
        self.plot.picked.connect(self.open_run)
        self.model.changed.connect(self._refresh)
        self.model.finished.connect(self.finished)
        controller.changed.connect(self._on_run_changed)
        self._refresh()

    @property
    def result(self) -> CompareResult | None:
        """What the tab shows: a Comparison, ManyStarts or RateSweep."""
        return self.model.drawable.result if self.model.drawable else None

    @property
    def busy(self) -> bool:
        return self.model.busy

    def show_mode(self, mode: Mode) -> None:
        self.model.show_mode(mode)

    def set_epochs(self, epochs: int) -> None:
        self.model.chosen_epochs = epochs
        self.options.refresh()

    def run_preset(self, name: str) -> None:
        """`name` is a key of PRESETS."""
        if self.options.commit():
            self.model.run_variants(PRESETS[name].variants)

    def run_vary(self, setting: str, values: str | None = None) -> None:
        """`values` are as typed, such as "0.1, 1"."""
        text = example_values(setting) if values is None else values
        self.model.setting, self.model.values = setting, text
        self.model.run_variants(lambda base, classes: vary(base, setting, text, classes))

    def run_starts(self, count: int | None = None) -> None:
        self.model.count = count or self.model.count
        self.model.run_starts()

    def run_rate_finder(self) -> None:
        self.model.run_rates()

    def open_run(self, index: int) -> None:
        """Load a run, by its position in `result`, into the main window."""
        self.table.choose(self.table.order.index(index))
        self.plot.highlight(index)
        self.model.open(index)

    def export_csv(self, path: Path) -> None:
        """The rows are in the table's present order."""
        if self.result is None:
            return
        header, rows = csv_table(self.result)
        try:
            write_csv(path, header, [rows[k] for k in self.table.order])
        except (OSError, UserError) as error:
            self.model.report(str(error))
        else:
            self.controller.notified.emit(_("Saved {name}.").format(name=path.name))

    def draw(self, frame: Frame, computed: Any) -> None:
        """Results come from jobs; of a frame, only the overlay switch can matter."""
        self.options.boundaries.setChecked(self.controller.show_pinned_boundaries)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if (
            self.model.mode == "vary"
            and self.controller.pins
            and not (self.model.drawables or self.busy)
        ):
            self.model.mode = "pins"  # whoever has only pinned so far has come for the pins
        self._refresh()

    def _preset_button(self, name: str) -> QToolButton:
        preset, t = PRESETS[name], theme()
        button = tool_button(_(preset.title), _(preset.help), partial(self.run_preset, name))
        button.setStyleSheet(
            f"QToolButton {{ color: {t.accent}; border-color: {t.rule}; padding: 1px 0; }}"
            f"QToolButton:focus {{ border-color: {t.accent}; }}"
        )
        button.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
        return button

    def _lay_out(self) -> None:
        self._body = body = row(self._figure, self.table, self._invitation)
        body.setStretchFactor(self._figure, 5)
        body.setStretchFactor(self._invitation, 1)
        self.job_bar.setMaximumWidth(theme().px(240))
        foot = row(
            self.status,
            self.error,
            self.job_bar,
            self.options.target_box,
            self.export_button,
        )
        results = column(body, foot)
        results.setStretch(0, 1)
        layout = column(self.options, row(self._preset_list, results), margin=4)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def _run_chosen(self) -> None:
        if not self.options.commit():
            return
        if self.model.mode == "vary":
            self.run_vary(self.model.setting, self.model.values)
        elif self.model.mode == "starts":
            self.run_starts()
        else:
            self.run_rate_finder()

    def _unpin(self, index: int) -> None:
        if isinstance(self.result, Comparison):
            self.controller.unpin(self.result.entries[index].run)

    def _ask_where_to_export(self) -> None:
        dialog = file_dialog(self, _("Export CSV"), [_("CSV files (*.csv)")])
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile("comparison.csv")
        dialog.setDefaultSuffix("csv")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(self._export_to)
        dialog.open()

    def _export_to(self, name: str) -> None:
        self.export_csv(Path(name))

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
            pins = model.mode == "pins"
            colour = row_colours(drawable, pins)
            self.plot.show_result(drawable, colour)
            self.table.show_result(drawable, colour, removable=pins)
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
        legend = self._legend_entries()
        self._legend.set_entries(legend)
        self._legend.setVisible(bool(legend))
        self.error.setText(model.error)
        self.error.setVisible(bool(model.error))
        self.status.setText(self._summary())
        self.status.setVisible(not model.error)

    def _legend_entries(self) -> Sequence[tuple[str | None, str]]:
        result, t = self.result, theme()
        if isinstance(result, ManyStarts):
            solved, failed = int(result.solved.sum()), len(result.failures)
            return [
                (t.accent, _("Solved: {count}").format(count=solved)),
                (t.danger, _("Not solved: {count}").format(count=failed)),
            ]
        if self.model.mode == "rates" and result:
            return [(None, _("Click to load · △▽ beyond the axis · × diverged"))]
        return []

    def _summary(self) -> str:
        drawable = self.model.drawable
        if drawable is None:
            return ""
        if drawable.describes(self.controller.run):
            return drawable.result.summary()
        return _("For an earlier set-up: {summary}").format(summary=drawable.result.summary())
