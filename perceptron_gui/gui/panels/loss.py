"""Loss or accuracy over the epochs."""

from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent

from perceptron_gui.analysis.compare.naming import pin_names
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
from perceptron_gui.gui.kit.legend import in_curve_colours
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import LegendEntry, Readout, column, explain, row, tool_button
from perceptron_gui.gui.panel_parts.option_controls import MaximiseButton, OptionLink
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
    validates = validation and len(run.problem.validation.rows) > 0
    return list(_SCORE_COLUMNS[accuracy::2][: 1 + validates])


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
    own = [_curve(run, shown, t.curve(k), 2, frame) for k, shown in enumerate(columns)]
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


class LossPanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.heading = Readout(bold=True)
        tip = _("Use a logarithmic axis, on which small losses are easier to see.")
        self.log_button = tool_button(_("Log"), tip, role="switch")
        self.accuracy_button = tool_button("", role="switch")
        self.legend, self.pin_legend = Readout(), Readout(theme().muted)
        self.plot = EpochPlot()
        self.plot.setAccessibleName(_("Loss"))
        self.controls = [self.log_button, self.accuracy_button]
        self.controls.append(MaximiseButton(controller.view, "loss"))
        header = row(self.heading, *self.controls, spacing=2)
        self.setLayout(column(header, self.legend, self.pin_legend, self.plot, spacing=0, margin=4))
        self.pin_legend.hide()
        self._frame: Frame | None = None
        self._pace = Pace()
        self._named: object = None
        OptionLink(self.log_button, controller.view, "log_loss_axis")
        OptionLink(self.accuracy_button, controller.view, "accuracy_curve")
        self.accuracy_button.toggled.connect(self.log_button.setDisabled)
        self.log_button.setDisabled(self.accuracy_button.isChecked())
        self.plot.pointer_moved.connect(self._show_values)

    def request(self) -> Compute | None:
        if self.controller.clock.playing and not self.plot.would_grow(
            self.controller.run, self.controller.clock.top_speed
        ):
            return None
        return partial(_chart, self.controller.view.options)

    def draw(self, frame: Frame, chart: Chart | None) -> None:
        self._frame, run = frame, frame.run
        short, metric = [], _(frame.problem.task.metric_title)
        if self.accuracy_button.text() != metric:
            self.accuracy_button.setText(metric)
            tip = _("Show the share of points that are classified correctly.")
            if run.dataset.regression:
                tip = _("Show the share of the targets' variance that the model explains.")
            explain(self.accuracy_button, metric, tip)
        if self.controller.view.options.accuracy_curve and run.dataset.regression:
            heading = unit = metric
        elif self.controller.view.options.accuracy_curve:
            heading, unit = _("Accuracy"), _("Correct (%)")
        elif same_loss_scale(each.problem for each in (run, *_drawn_pins(frame, False).values())):
            heading, unit = _(frame.problem.rule.curve_title), _(frame.problem.loss.label)
        else:
            heading, unit = _("Losses of different scales"), _("Loss")
            short = [_("Different scales")]
        self.heading.setText(heading, *short)
        validation = self.controller.view.options.validation
        if self._named != (named := (run.segments, frame.pins, heading, validation)):
            self._named, self.plot.marks = named, _marks(run)
            self._name_pins(frame)
        empty = not (run.head.step or run.stopped or frame.pins)
        invites = empty and not self.controller.locks.locked("training")
        self.plot.notice = _("Press Play to train.") if invites else ""
        if not self.plot.fits(unit):
            unit = "%" if self.controller.view.options.accuracy_curve else _("Loss")
        if chart:
            self.plot.show_chart(chart, unit, None if run.at_head else frame.epoch)
        if not self._pace.skips(frame):
            self._show_values()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.controller.clock.refresh()  # the titles are chosen to fit

    def _name_pins(self, frame: Frame) -> None:
        options, names = self.controller.view.options, pin_names(frame.pins, frame.run)
        pins = _drawn_pins(frame, options.accuracy_curve)
        entries = [(theme().pin(k), names[k]) for k in pins]
        dashed = any(
            _columns(p, options.accuracy_curve, options.validation)[1:] for p in pins.values()
        )
        key = _("Dashed: test") if frame.run.dataset.test_title else _("Dashed: validation")
        self.pin_legend.setVisible(bool(entries))
        self.pin_legend.set_entries([*entries, *[(None, key)] * dashed], entries)

    def _show_values(self) -> None:
        if not self._frame:
            return
        run, accuracy = self._frame.run, self.controller.view.options.accuracy_curve
        pointed = self.plot.pointed_row(run.epochs.rows)
        values = epoch_row(run.state, self._frame.score) if pointed is None else pointed.tolist()
        prefix: list[LegendEntry] = []
        if pointed is not None:
            prefix = [
                (None, _("Epoch {epoch}").format(epoch=f"{values[Logged.EPOCH]:,.0f}") + "   ")
            ]
        show = (
            run.problem.task.show_metric if accuracy else partial(figure, digits=7 if prefix else 4)
        )
        validation = self.controller.view.options.validation
        shown = [show(values[each]) for each in _columns(run, accuracy, validation)]
        names = [_("Training"), _("Test") if run.dataset.test_title else _("Validation")]
        if _columns(run, accuracy) == [Logged.MISTAKES] and not prefix:
            under_way = run.state.cursor or not run.state.step
            names[0] = _("So far in this epoch:") if under_way else _("In the last epoch:")
        whole = [f"{names[k]} {text}" for k, text in enumerate(shown)]
        short = shown if prefix or len(shown) == 1 else names
        self.legend.set_entries(prefix + in_curve_colours(whole), prefix + in_curve_colours(short))
