"""Loss or accuracy over the epochs."""

from functools import partial

from PySide6.QtGui import QResizeEvent

from perceptron_gui.analysis.explain.notation import NEARLY_ZERO
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.history import Logged, epoch_row
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import STOP_RULES, describe
from perceptron_gui.formatting import figure
from perceptron_gui.gui.kit.charts import Chart, EpochPlot
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import LegendEntry, column, row
from perceptron_gui.gui.panel_parts.chart_header import ChartHeader
from perceptron_gui.gui.panel_parts.loss_chart import (
    chart_titles,
    columns_shown,
    drawn_runs,
    loss_chart,
    own_colour,
)
from perceptron_gui.gui.panel_parts.option_controls import option_action
from perceptron_gui.gui.panel_parts.pace import Pace
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.panel_parts.run_key import RunKey
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _

_MARKS = 40  # the latest changes in mid-run that the chart shows


def _marks(run: Run) -> list[tuple[float, str]]:
    """Changes in mid-run. Those of settings are named."""
    marks: list[tuple[float, str]] = []
    for segment in run.segments[1:][-_MARKS:]:
        if edits := segment.edits - STOP_RULES:
            named = {name: value for name, value in segment.settings if name in edits}
            marks.append((run.epoch_of(segment.state), describe(named)))
    return marks


class LossPanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        view = controller.view
        self.header = ChartHeader(controller, "loss", self)
        self.heading = self.header.title
        self.legend = self.header.legend
        self.accuracy_entry = option_action(self.header.menu, "", view, "accuracy_curve")
        self.log_entry = option_action(
            self.header.menu, _("Logarithmic axis"), view, "log_loss_axis"
        )
        self.key = RunKey(controller, self)
        self.plot = EpochPlot()
        self.plot.setAccessibleName(_("Loss"))
        self.controls = [self.header.controls]
        self.setLayout(column(self.header, row(self.plot, self.key, spacing=0), spacing=0))
        self.setContentsMargins(theme().px(8), 2, 2, 0)
        self._frame: Frame | None = None
        self._pace = Pace()
        self._named: object = None
        self._titles: list[str] = []
        self.plot.pointer_moved.connect(self._show_values)

    def request(self) -> Compute | None:
        clock = self.controller.clock
        if clock.playing and not self.plot.would_grow(float(clock.lineup.epoch), clock.top_speed):
            return None
        return partial(loss_chart, self.controller.view.options)

    def draw(self, frame: Frame, chart: Chart | None) -> None:
        self._frame = frame
        run = frame.run
        options = self.controller.view.options
        runs = frame.lineup.runs
        named = (run.segments, [each.segments for each in runs], options.accuracy_curve)
        if self._named != named:
            self._named = named
            self._titles = chart_titles(frame, options.accuracy_curve)
            self.plot.marks = _marks(run)
            self.accuracy_entry.setText(_(frame.problem.task.metric_title))
            self.log_entry.setEnabled(not options.accuracy_curve)
        empty = not (run.stopped or any(each.head.step for each in runs))
        exported = self.header.controls.isHidden()
        invites = empty and not (exported or self.controller.locks.locked("training"))
        self.plot.notice = _("Press Play to train.") if invites else ""
        if not (empty or any(each.head.epoch for each in runs) or frame.problem.rule.descends):
            self.plot.notice = _("The first epoch has not ended.")
        self.header.offer_menu(not empty or options.accuracy_curve or options.log_loss_axis)
        if chart:
            self.plot.show_chart(chart, "", frame.rewound_to)
        if not self._pace.skips(frame):
            self._show_values()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_values()  # the title is chosen to fit

    def _show_values(self) -> None:
        """The scores are written large elsewhere, so the values here give way to the names."""
        if not self._frame:
            return
        frame = self._frame
        run = frame.run
        options = self.controller.view.options
        self.key.show_runs(frame, drawn_runs(frame, options.accuracy_curve))
        columns = columns_shown(run, options.accuracy_curve, options.validation)
        pointed = self.plot.pointed_row(run.epochs.rows)
        numbers = self._numbers(frame, columns, pointed)
        names = [_("Training"), _("Validation") if run.dataset.can_split else _("Test")]
        titles = self._titles
        short = names[: len(columns)]
        if pointed is not None:
            titles = [_("Epoch {epoch}").format(epoch=f"{pointed[Logged.EPOCH]:,.0f}")]
            short = numbers
        elif columns == [Logged.MISTAKES]:
            under_way = run.state.cursor or not run.state.step
            names = [_("So far in this epoch:") if under_way else _("In the last epoch:")]
            short = numbers
        whole = [f"{name} {number}" for name, number in zip(names, numbers, strict=False)]
        legends: list[list[LegendEntry]] = [
            [(own_colour(k), text) for k, text in enumerate(each)] for each in (whole, short)
        ]
        if frame.lineup.several:  # colours are for the runs, and the key names those
            dashed = _("Dashed: validation") if len(columns) > 1 else ""
            legends = [[(None, dashed if pointed is None else " · ".join(whole))]]
        self.header.show_texts(titles, legends, key_entry=-1 if pointed is None else 0)

    def _numbers(self, frame: Frame, columns: list[Logged], pointed: Floats | None) -> list[str]:
        """The present value of each curve, or its value in the `pointed` row of the log."""
        logged = epoch_row(frame.run.state, frame.score) if pointed is None else pointed.tolist()
        values = [logged[each] for each in columns]
        if self.controller.view.options.accuracy_curve:
            return [frame.run.problem.task.show_metric(value) for value in values]
        if pointed is not None:
            return [figure(value, 7) for value in values]
        numbers = [figure(value, 4) for value in values]
        if frame.fits_exactly:
            numbers[0] = NEARLY_ZERO
        return numbers
