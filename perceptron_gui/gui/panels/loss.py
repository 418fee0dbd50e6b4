"""Loss or accuracy over the epochs."""

from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent

from perceptron_gui.analysis.explain.notation import NEARLY_ZERO
from perceptron_gui.analysis.scoring import loss_title
from perceptron_gui.core.history import Logged, epoch_row
from perceptron_gui.core.problem import same_loss_scale
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import STOP_RULES, describe
from perceptron_gui.formatting import figure
from perceptron_gui.gui.kit.charts import (
    Chart,
    Curve,
    EpochPlot,
    last_epoch,
    peaks,
    round_bounds,
    values_of,
)
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import column
from perceptron_gui.gui.panel_parts.chart_header import ChartHeader
from perceptron_gui.gui.panel_parts.kept_runs_legend import KeptRunsLegend
from perceptron_gui.gui.panel_parts.option_controls import option_action
from perceptron_gui.gui.panel_parts.pace import Pace
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import ViewOptions
from perceptron_gui.i18n import _

_MARKS = 40
_SCORE_COLUMNS = (Logged.LOSS, Logged.METRIC, Logged.VALIDATION_LOSS, Logged.VALIDATION_METRIC)


def _columns(run: Run, accuracy: bool, validation: bool = False) -> list[Logged]:
    if not accuracy and (curve := Logged[run.settings.rule.curve]) not in _SCORE_COLUMNS:
        return [curve]
    # An older file has the curve of its test points in the place of the validation curve.
    validates = validation and (len(run.problem.validation.rows) > 0 or not run.dataset.can_split)
    return list(_SCORE_COLUMNS[accuracy::2][: 1 + validates])


def _colour(place: int) -> str:
    """Of the training curve, and then of the validation curve."""
    return theme().curve(1) if place else theme().ink


def _curve(run: Run, shown: Logged, colour: str, width: float, now: Frame | None = None) -> Curve:
    """With `now`, it reaches into the epoch that is under way."""
    first = int(shown == Logged.MISTAKES)  # there are none to count before the first epoch
    points = peaks(run.epochs[Logged.EPOCH][first:], run.epochs[shown][first:])
    if now and run.at_head and run.head.cursor and shown in _SCORE_COLUMNS:
        points = np.vstack([points, (now.epoch, now.score[_SCORE_COLUMNS.index(shown)])])
    is_share = shown in (Logged.METRIC, Logged.VALIDATION_METRIC) and not run.dataset.regression
    return Curve(points * (1, 100) if is_share else points, colour, width)


def _drawn_pins(frame: Frame, accuracy: bool) -> dict[int, Run]:
    """By their places among the pins. Mistakes and losses, or two tasks, cannot share an axis."""
    curve, task = frame.problem.rule.curve, frame.problem.task.name
    pins = ((k, pin) for k, pin in enumerate(frame.pins) if pin.problem.task.name == task)
    return {k: pin for k, pin in pins if accuracy or pin.settings.rule.curve == curve}


def _chart(options: ViewOptions, frame: Frame) -> Chart:
    run, t, accuracy = frame.run, theme(), options.accuracy_curve
    log = options.log_loss_axis and not accuracy
    columns = _columns(run, accuracy, options.validation)
    own = [_curve(run, shown, _colour(k), 2, frame) for k, shown in enumerate(columns)]
    pinned = [
        _curve(pin, shown, t.pin(k), 1.4)._replace(dashed=validation > 0)
        for k, pin in _drawn_pins(frame, accuracy).items()
        for validation, shown in enumerate(_columns(pin, accuracy, options.validation))
    ]
    values = [values_of(own)]
    if pinned:  # a pinned run that blew up must not flatten the present one
        reach = 100 * np.nanmax(np.concatenate([*values, [0.01]]))
        heights = (curve.points[:, 1] for curve in pinned)
        values += [y if y.max(initial=0) <= reach else y[:1][y[:1] <= reach] for y in heights]
    bounds = (0, 102) if accuracy else round_bounds(np.concatenate(values), log)
    if accuracy and run.dataset.regression:  # R² is negative where the mean would do better
        bounds = -round_bounds(-values[0], False)[1] * bool((values[0] < -0.04).any()), 1.02
    return Chart.of([*pinned, *own[::-1]], last_epoch([run, *frame.pins]), bounds, log)


def _marks(run: Run) -> list[tuple[float, str]]:
    """Changes in mid-run. Those of settings are named."""
    marks: list[tuple[float, str]] = []
    for segment in run.segments[1:][-_MARKS:]:
        if edits := segment.edits - STOP_RULES:
            named = {name: value for name, value in segment.settings if name in edits}
            marks.append((run.epoch_of(segment.state), describe(named)))
    return marks


def _titles(frame: Frame, accuracy: bool) -> list[str]:
    """Longest first."""
    problem = frame.problem
    if accuracy:
        metric = _(problem.task.metric_title)
        return [metric] if problem.dataset.regression else [_("Accuracy (%)")]
    if not same_loss_scale(
        each.problem for each in (frame.run, *_drawn_pins(frame, False).values())
    ):
        return [_("Losses of different scales"), _("Different scales")]
    title = _(problem.rule.curve_title)
    if not problem.rule.descends:
        return [title]
    return [_("Loss: {name}").format(name=loss_title(problem)), title]


class LossPanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.header, view = ChartHeader(controller, "loss", self), controller.view
        self.heading, self.legend = self.header.title, self.header.legend
        self.accuracy_entry = option_action(self.header.menu, "", view, "accuracy_curve")
        self.log_entry = option_action(
            self.header.menu, _("Logarithmic axis"), view, "log_loss_axis"
        )
        self.kept = KeptRunsLegend(controller)
        self.plot = EpochPlot()
        self.plot.setAccessibleName(_("Loss"))
        self.controls = [self.header.controls, self.kept.remove_button]
        self.setLayout(column(self.header, self.kept, self.plot, spacing=0))
        self.setContentsMargins(theme().px(8), 2, 2, 0)
        self._frame: Frame | None = None
        self._pace = Pace()
        self._named: object = None
        self._titles: list[str] = []
        self.plot.pointer_moved.connect(self._show_values)

    def request(self) -> Compute | None:
        if self.controller.clock.playing and not self.plot.would_grow(
            self.controller.run, self.controller.clock.top_speed
        ):
            return None
        return partial(_chart, self.controller.view.options)

    def draw(self, frame: Frame, chart: Chart | None) -> None:
        self._frame, run, options = frame, frame.run, self.controller.view.options
        named = (run.segments, frame.pins, options.accuracy_curve, options.validation)
        if self._named != named:
            self._named = named
            self._titles = _titles(frame, options.accuracy_curve)
            self.plot.marks = _marks(run)
            self._name_pins(frame)
            self.accuracy_entry.setText(_(frame.problem.task.metric_title))
            self.log_entry.setEnabled(not options.accuracy_curve)
        empty = not (run.head.step or run.stopped or frame.pins)
        invites = empty and not self.controller.locks.locked("training")
        self.plot.notice = _("Press Play to train.") if invites else ""
        if not (empty or run.head.epoch or frame.pins or frame.problem.rule.descends):
            self.plot.notice = _("The first epoch has not ended.")
        self.header.offer_menu(not empty or options.accuracy_curve or options.log_loss_axis)
        if chart:
            self.plot.show_chart(chart, "", None if run.at_head else frame.epoch)
        if not self._pace.skips(frame):
            self._show_values()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_values()  # the title is chosen to fit

    def _name_pins(self, frame: Frame) -> None:
        options = self.controller.view.options
        drawn = _drawn_pins(frame, options.accuracy_curve)
        curves = (
            _columns(pin, options.accuracy_curve, options.validation) for pin in drawn.values()
        )
        self.kept.show_runs(frame, list(drawn), dashed=any(len(each) > 1 for each in curves))

    def _show_values(self) -> None:
        """The scores are written large elsewhere, so the values here give way to the names."""
        if not self._frame:
            return
        run, options = self._frame.run, self.controller.view.options
        columns = _columns(run, options.accuracy_curve, options.validation)
        pointed = self.plot.pointed_row(run.epochs.rows)
        values = epoch_row(run.state, self._frame.score) if pointed is None else pointed.tolist()
        show = partial(figure, digits=4 if pointed is None else 7)
        if options.accuracy_curve:
            numbers = [run.problem.task.show_metric(values[each]) for each in columns]
        elif pointed is None and self._frame.fits_exactly:
            numbers = [NEARLY_ZERO, *(show(values[each]) for each in columns[1:])]
        else:
            numbers = [show(values[each]) for each in columns]
        names = [_("Training"), _("Validation") if run.dataset.can_split else _("Test")]
        titles, short = self._titles, names[: len(columns)]
        if pointed is not None:
            titles = [_("Epoch {epoch}").format(epoch=f"{values[Logged.EPOCH]:,.0f}")]
            short = numbers
        elif columns == [Logged.MISTAKES]:
            under_way = run.state.cursor or not run.state.step
            names = [_("So far in this epoch:") if under_way else _("In the last epoch:")]
            short = numbers
        whole = [f"{name} {number}" for name, number in zip(names, numbers, strict=False)]
        legends = [[(_colour(k), text) for k, text in enumerate(each)] for each in (whole, short)]
        self.header.show_texts(titles, legends, key_entry=-1 if pointed is None else 0)
