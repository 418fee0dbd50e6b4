"""The page of Compare for the runs on the timeline: their curves, their table and a summary."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from perceptron_gui.analysis.compare.comparison import Comparison, check_target
from perceptron_gui.analysis.compare.entry import measure_run
from perceptron_gui.analysis.compare.naming import run_names
from perceptron_gui.analysis.compare.results import loss_note
from perceptron_gui.analysis.compare.surprises import Surprise
from perceptron_gui.core.lineup import Lineup
from perceptron_gui.core.run import Progress
from perceptron_gui.gui.kit.charts import Chart, EpochPlot
from perceptron_gui.gui.kit.remark import Remark
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    Readout,
    boxed,
    column,
    parse_number,
    row,
    tool_button,
)
from perceptron_gui.gui.panel_parts.loss_chart import (
    chart_titles,
    drawn_runs,
    loss_chart,
    shares_a_scale,
)
from perceptron_gui.gui.panel_parts.option_controls import PageSwitch
from perceptron_gui.gui.panel_parts.run_key import RunKey
from perceptron_gui.gui.panels.compare.demonstration_cards import DemonstrationCards
from perceptron_gui.gui.panels.compare.error_plot import ErrorCurve, ErrorPlot, error_curve
from perceptron_gui.gui.panels.compare.number_options import NumberOption
from perceptron_gui.gui.panels.compare.sweep_form import SweepForm
from perceptron_gui.gui.panels.compare.table import ResultTable
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.latest_job import LatestJob
from perceptron_gui.gui.state.view_options import ViewOptions
from perceptron_gui.i18n import N_, _

_PAGES = {
    "curves": (N_("Curves"), N_("How each run has trained so far.")),
    "error": (
        N_("Errors"),
        N_("The training and validation error of each run, against the setting that differs."),
    ),
    "table": (N_("Table"), N_("The numbers of each run.")),
}
_READING_SECONDS = 0.8  # for which a summary stands while the runs play


class Measured(NamedTuple):
    comparison: Comparison
    summary: str
    surprise: Surprise | None


def _measured(lineup: Lineup, target: float, progress: Progress) -> Measured:
    names = run_names(lineup.runs)
    entries = (
        measure_run(name.title, run, progress) for name, run in zip(names, lineup.runs, strict=True)
    )
    comparison = Comparison(tuple(entries), target)
    return Measured(comparison, comparison.summary(), comparison.surprise)


def _chart(options: ViewOptions, frame: Frame) -> Chart:
    """Losses of different scales cannot be compared, but accuracies can."""
    by_accuracy = options.accuracy_curve or not shares_a_scale(frame)
    return loss_chart(options._replace(accuracy_curve=by_accuracy), frame)


def _target(text: str) -> float:
    target = parse_number(text)
    check_target(target)
    return target


class RunsPage(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.form = SweepForm(controller)
        self.cards = DemonstrationCards(controller)
        self.key = RunKey(controller, self, 13)
        self.table = ResultTable(controller)
        self.plot = EpochPlot()
        self.plot.setAccessibleName(_("Plot of the compared runs"))
        self.title = Readout(bold=True)
        self.note = Readout(theme().muted, right=True)
        self.summary = Remark()
        self.error_plot = ErrorPlot()
        self.legend = Readout(theme().muted, right=True)
        self.pages = PageSwitch(controller.view, _PAGES, controller.clock.refresh)
        tip = _("The table counts the epochs until the log-loss, or 1 − R², is under this.")
        self.target = NumberOption(controller, "target_loss", _("Target"), tip, _target)
        tip = _("Watch a demonstration in which the usual warning is true.")
        self.surprise_button = tool_button(
            _("Show where it fails"), tip, self._demonstrate, role="link"
        )
        tip = _("Save this table as a CSV file, with every digit.")
        self.export_button = tool_button(_("Export CSV"), tip, self.table.export, symbol="download")
        self._lay_out()
        self.job = LatestJob(self, controller.jobs, _READING_SECONDS, rest_factor=8)
        self.measured: Measured | None = None
        self._asked: object = None  # all that the newest measurement depends on
        self._subject: object = None  # the runs' settings and points, as they were measured
        for source in (self.table, self.error_plot):
            source.picked.connect(controller.editor.choose_run)

    def _lay_out(self) -> None:
        self._foot = boxed(
            row(self.pages, self.surprise_button, STRETCH, self.target, self.export_button)
        )
        self.controls = [self.form, boxed(row(self._foot))]
        self._curves = boxed(
            column(row(self.title, self.note), row(self.plot, self.key, spacing=0), spacing=0)
        )
        self._errors = boxed(column(self.legend, self.error_plot, spacing=0))
        self._bodies = (self.cards, self._curves, self._errors, self.table)
        parts = self.form, *self._bodies, self.summary, self.controls[1]
        self.setLayout(column(*parts, spacing=3, stretch=(0, *[1] * len(self._bodies))))
        self._show_body(self.cards)

    def request(self) -> Compute | None:
        clock = self._controller.clock
        if not clock.lineup.several or self.pages.current == "table":
            return None
        if self.pages.current == "error":
            return error_curve
        if clock.playing and not self.plot.would_grow(float(clock.lineup.epoch), clock.top_speed):
            return None
        return partial(_chart, self._controller.view.options)

    def draw(self, frame: Frame, computed: Chart | ErrorCurve | None) -> None:
        lineup, options = frame.lineup, self._controller.view.options
        self.form.follow(lineup)
        if not lineup.several:
            self._forget()
            self._show_body(self.cards)
            return
        bodies = {"curves": self._curves, "error": self._errors, "table": self.table}
        self._show_body(bodies[self.pages.current])
        if isinstance(computed, Chart):
            self._show_chart(frame, computed)
        elif computed:
            self.error_plot.show_curve(computed, frame.moving)
            self.legend.set_entries(self.error_plot.legend())
        subject = [run.segments for run in lineup.runs]
        if subject != self._subject:
            self._forget()
            self._subject = subject
        self.target.show_value(options.target_loss)
        asked = (
            [run.state.step for run in lineup.runs],
            options.target_loss,
            lineup.chosen,
            frame.moving,
            self.pages.current,
        )
        if asked != self._asked:
            self._asked = asked
            self.job.follow(
                partial(_measured, lineup, options.target_loss), self._show_measured, frame.moving
            )

    def _show_chart(self, frame: Frame, chart: Chart) -> None:
        accuracy = self._controller.view.options.accuracy_curve
        by_accuracy = accuracy or not shares_a_scale(frame)
        self.plot.show_chart(chart, "", frame.rewound_to)
        self.title.setText(*chart_titles(frame, by_accuracy))
        self.key.show_runs(frame, drawn_runs(frame, by_accuracy))
        if any(curve.dashed for curve in chart.curves):
            self.note.setText(_("Dashed: validation"))
        elif by_accuracy and not accuracy:
            self.note.setText(_("Their losses have different scales."))
        else:
            self.note.setText("")

    def _show_body(self, body: QWidget) -> None:
        for each in self._bodies:
            each.setVisible(each is body)
        self._foot.setVisible(body is not self.cards)
        self.target.setVisible(body is self.table)

    def _forget(self) -> None:
        self.job.cancel()
        self.measured = self._asked = self._subject = None
        self.summary.setText("", self._controller.editor.in_gesture)
        self.surprise_button.hide()

    def _show_measured(self, measured: Measured) -> None:
        self.measured, clock = measured, self._controller.clock
        comparison = measured.comparison
        colours = [theme().run(k) for k in range(len(comparison.entries))]
        self.table.show_result(comparison, colours, clock.lineup.chosen)
        note = loss_note(comparison) if self.pages.current == "table" else ""
        self.summary.setText(f"{measured.summary} {note}".strip(), clock.playing)
        self.surprise_button.setVisible(measured.surprise is not None and not clock.playing)

    def _demonstrate(self) -> None:
        if self.measured and self.measured.surprise:
            self._controller.comparing.demonstrate(self.measured.surprise.preset)
