"""The Compare view: kept runs, one setting varied, many initialisations, and learning rates."""

from functools import partial
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout

from perceptron_gui.analysis.compare.results import csv_table, loss_note
from perceptron_gui.analysis.compare.variants import PRESETS
from perceptron_gui.core.generators import GENERATORS
from perceptron_gui.core.settings import Settings, describe
from perceptron_gui.errors import UserError
from perceptron_gui.files.guard import check_output
from perceptron_gui.files.spreadsheet import write_csv
from perceptron_gui.files.system_errors import in_words
from perceptron_gui.gui.kit.dialogs import file_to_write
from perceptron_gui.gui.kit.legend import Legend
from perceptron_gui.gui.kit.remark import Remark
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    LegendEntry,
    boxed,
    column,
    lay_across,
    push_button,
    row,
    show_name,
    tool_button,
)
from perceptron_gui.gui.panel_parts.option_controls import PageSwitch
from perceptron_gui.gui.panel_parts.panel import ResponsivePanel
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
        "Keep this run for comparison, change something and train again. "
        "The curves of kept runs stay on the loss plot, and are saved with the experiment."
    ),
    "vary": N_(
        "Choose a setting and its values and press Run, or click an example below. "
        "Every run gets the same data and the same random initialisation."
    ),
    "starts": N_(
        "Press Run to train this model from many random initialisations and count how many "
        "succeed. Try XOR with 2 hidden neurons, a learning rate of 0.5 and 2000 epochs."
    ),
    "rates": N_("Press Run to train this model at 41 learning rates, from 0.00001 to 1000."),
}
_PAGES = {
    "plot": (N_("Plot"), N_("The loss of the compared runs.")),
    "table": (N_("Table"), N_("The numbers and the boundary of each run.")),
}
_ROOM_FOR_WORDS, _ROOM_FOR_ALL_WORDS, _ROOM_FOR_SUMMARY = 560, 700, 380  # pixels
_WIDE, _TALL = 1000, 540  # the plot and the table fit side by side, or one above the other


class ComparePanel(ResponsivePanel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.model = CompareModel.of(controller)
        self.model.retranslate()
        self._shown: DrawableResult | None = None
        self.options = CompareOptions(controller, self.model)
        self.plot, self.table = ComparePlot(), ResultTable(controller)
        self.status, self.error = Remark(), Remark(theme().danger)
        self.job_bar = JobBar(*self.model.jobs)
        self.pages = PageSwitch(controller.view, _PAGES, self.arrange)
        tip = _("Save this table as a CSV file, with every digit.")
        self.export_button = tool_button(_("Export CSV"), tip, self._export, symbol="download")
        tip = _(
            "Compare on data and settings where the expected problem does occur. Your own "
            "experiment stays as it is."
        )
        self.surprise_button = tool_button(
            _("Show where it fails"), tip, self.model.show_the_warning, symbol="flask-outline"
        )
        self.presets = {
            name: push_button(_(each.title), _(each.help), partial(self.options.run_preset, name))
            for name, each in PRESETS.items()
        }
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
        """Results come from jobs, and not from frames."""

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        unused = self.model.mode == "vary" and not (self.model.drawables or self.model.busy)
        if unused and self.controller.clock.pins:
            self.model.mode = "pins"  # whoever has only pinned so far has come for the pins
        self._refresh()

    def arrange(self) -> None:
        wide, shown = self.has_room(width=_WIDE), self._shown is not None
        both, page = wide or self.has_room(height=_TALL), self.pages.current
        lay_across(self._body, wide)
        self._body.setStretch(0, 4 if wide else 7)
        self._figure.setVisible(shown and (both or page == "plot"))
        self.table.setVisible(shown and (both or page == "table"))
        self._empty.setVisible(not shown)
        self.legend.set_entries(self._legend_entries(with_names=not both))
        self.pages.setVisible(shown and not both)
        self.options.thresholds.setVisible(shown)
        self.export_button.setVisible(shown)
        # In a small panel the named curves need the room, and the table's page has the summary.
        crowded = page == "plot" and not (both or self.has_room(height=_ROOM_FOR_SUMMARY))
        named = self._shown and self._shown.entries and self._shown.describes(self.controller.run)
        named = named and self._shown and not self._shown.demonstration
        self.status.setVisible(not (self.model.error or (crowded and named)))
        roomy, epochs = self.has_room(width=_ROOM_FOR_WORDS), self.options.epochs_box
        show_name(self.options.preset_button, self.has_room(width=_ROOM_FOR_ALL_WORDS))
        show_name(self.export_button, roomy)
        self.surprise_button.setVisible(bool(self._shown and self._shown.surprise))
        show_name(self.surprise_button, roomy)
        home = self.options.row if roomy or self.model.mode != "vary" else self._tools
        if home.indexOf(epochs) < 0:
            home.insertWidget(home.count() - 2, epochs)
            self.options.refresh()

    def _legend_entries(self, with_names: bool) -> list[LegendEntry]:
        """The table names the curves. Where it is out of sight, the legend has to."""
        if not self._shown:
            return []
        if with_names and self._shown.entries:
            names = (entry.name for entry in self._shown.entries)
            return [*zip(self.table.colours, names, strict=True), *legend_of(self._shown.result)]
        return legend_of(self._shown.result)

    def _lay_out(self) -> None:
        self.legend = Legend(theme().muted)
        self._figure = boxed(column(self.legend, self.plot, spacing=0, stretch=(0, 1)))
        self._invitation = Remark(theme().muted)
        grid = QGridLayout()
        for k, button in enumerate(self.presets.values()):
            grid.addWidget(button, *divmod(k, 3))
        self._preset_grid = boxed(grid)
        invitation = boxed(column(STRETCH, self._invitation, self._preset_grid, STRETCH, margin=8))
        invitation.setMaximumWidth(theme().px(480))
        self._empty = boxed(row(invitation))
        self._body = row(self._figure, self.table, self._empty, stretch=(7, 6, 1))
        self._tools = row(
            self.pages, self.surprise_button, STRETCH, self.options.thresholds, self.export_button
        )
        head = boxed(column(row(self.options.modes, STRETCH), self.options))
        foot = boxed(column(self._tools, self.job_bar))
        self.controls = [head, foot]
        parts = head, self._body, self.status, self.error, foot
        self.setLayout(column(*parts, margin=6, spacing=2, stretch=(0, 1)))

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
                self.model.report(in_words(error))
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
        self._shown = drawable
        self.options.refresh()
        self._preset_grid.setVisible(model.mode == "vary")
        self._invitation.setText(_(_INVITATIONS[model.mode]))
        self.error.setText(model.error)
        self.error.setVisible(bool(model.error))
        self.status.setText(self._summary(drawable) if drawable else "")
        self.arrange()

    def _summary(self, drawable: DrawableResult) -> str:
        summary = f"{drawable.result.summary()} {loss_note(drawable.result)}".strip()
        if drawable.demonstration and drawable.base and drawable.base.dataset.recipe:
            data = _(GENERATORS[drawable.base.dataset.recipe.name].title)
            changes = describe(drawable.base.settings.differences(Settings.of()))
            setup = f"{data} · {changes}" if changes else data
            message = _("A demonstration, and not your experiment ({setup}). {summary}")
            return message.format(setup=setup, summary=summary)
        if drawable.describes(self.controller.run):
            return summary
        return _("For earlier settings or data: {summary}").format(summary=summary)
