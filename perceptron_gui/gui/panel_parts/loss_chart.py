"""The curves of the loss, or of the accuracy, for one run or several. For the worker."""

from collections.abc import Sequence

import numpy as np

from perceptron_gui.analysis.scoring import loss_title
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.history import Logged
from perceptron_gui.core.problem import same_loss_scale
from perceptron_gui.core.run import Run
from perceptron_gui.gui.kit.charts import Chart, Curve, last_epoch, peaks, round_bounds, values_of
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import ViewOptions
from perceptron_gui.i18n import _

_SCORE_COLUMNS = (Logged.LOSS, Logged.METRIC, Logged.VALIDATION_LOSS, Logged.VALIDATION_METRIC)
_FEW_RUNS = 4  # with more, only the chosen one has its validation curve
_ROOM_TO_RISE = 30  # times the other runs' highest value, for a curve that runs away


def columns_shown(run: Run, accuracy: bool, validation: bool = False) -> list[Logged]:
    curve = Logged[run.settings.rule.curve]
    if not accuracy and curve not in _SCORE_COLUMNS:
        return [curve]
    # An older file has the curve of its test points in the place of the validation curve.
    validates = validation and (len(run.problem.validation.rows) > 0 or not run.dataset.can_split)
    if accuracy:
        return [Logged.METRIC, Logged.VALIDATION_METRIC] if validates else [Logged.METRIC]
    return [Logged.LOSS, Logged.VALIDATION_LOSS] if validates else [Logged.LOSS]


def own_colour(place: int) -> str:
    """Of a single run's training curve, and then of its validation curve."""
    return theme().curve(1) if place else theme().ink


def drawn_runs(frame: Frame, accuracy: bool) -> dict[int, Frame]:
    """By their places. Mistakes and losses, or two tasks, cannot share an axis."""
    curve = frame.problem.rule.curve
    task = frame.problem.task.name
    return {
        k: own
        for k, own in enumerate(frame.frames)
        if own.problem.task.name == task and (accuracy or own.problem.rule.curve == curve)
    }


def shares_a_scale(frame: Frame) -> bool:
    return same_loss_scale(own.problem for own in frame.frames)


def chart_titles(frame: Frame, accuracy: bool) -> list[str]:
    """Longest first."""
    problem = frame.problem
    if accuracy:
        metric = _(problem.task.metric_title)
        return [metric] if problem.dataset.regression else [_("Accuracy (%)")]
    if not same_loss_scale(own.problem for own in drawn_runs(frame, accuracy=False).values()):
        return [_("Losses of different scales"), _("Different scales")]
    title = _(problem.rule.curve_title)
    if not problem.rule.descends:
        return [title]
    return [_("Loss: {name}").format(name=loss_title(problem)), title]


def loss_chart(options: ViewOptions, frame: Frame) -> Chart:
    accuracy = options.accuracy_curve
    lineup = frame.lineup
    log = options.log_loss_axis and not accuracy
    if lineup.several:
        curves = _curves_of_runs(frame, accuracy, options.validation)
        values = in_reach(curves, log)
    else:
        columns = columns_shown(frame.run, accuracy, options.validation)
        curves = [Curve(_points(frame, shown), own_colour(k)) for k, shown in enumerate(columns)]
        curves.reverse()  # the training curve lies on top
        values = values_of(curves)
    bounds = (0, 102) if accuracy else round_bounds(values, log)
    if accuracy and frame.run.dataset.regression:  # R² is negative where the mean would do better
        own = _points(frame, Logged.METRIC)[:, 1] if lineup.several else values
        lowest = -round_bounds(-own, log=False)[1] if (own < -0.04).any() else 0
        bounds = (lowest, 1.02)
    return Chart.of(curves, last_epoch(lineup.runs), bounds, log)


def in_reach(curves: Sequence[Curve], log: bool) -> Floats:
    """The values that set the axis. A curve that blows up must not flatten the others."""
    values = values_of(curves)
    starts = np.array([curve.points[0, 1] for curve in curves if len(curve.points)])
    usual = np.nanmax(starts, initial=0)
    if not usual:
        return values
    reach = usual * (_ROOM_TO_RISE if log else 3)
    lowest_peak = min(np.nanmax(curve.points[:, 1], initial=0) for curve in curves)
    limited: Floats = np.minimum(values, max(reach, lowest_peak))
    return limited


def _curves_of_runs(frame: Frame, accuracy: bool, validation: bool) -> list[Curve]:
    """The chosen run comes last, so that it lies on top."""
    drawn = drawn_runs(frame, accuracy)
    chosen = frame.lineup.chosen
    curves = []
    for k in sorted(drawn, key=lambda place: place == chosen):
        validated = validation and (k == chosen or len(drawn) <= _FEW_RUNS)
        for shown in columns_shown(drawn[k].run, accuracy, validated):
            dashed = shown in (Logged.VALIDATION_LOSS, Logged.VALIDATION_METRIC)
            width = 2.2 if k == chosen and not dashed else 1.4
            curves.append(Curve(_points(drawn[k], shown), theme().run(k), width, dashed))
    return curves


def _points(frame: Frame, shown: Logged) -> Floats:
    """Of one curve. They reach into the epoch that is under way."""
    run = frame.run
    first = 1 if shown == Logged.MISTAKES else 0  # none are counted before the first epoch
    points = peaks(run.epochs[Logged.EPOCH][first:], run.epochs[shown][first:])
    if run.at_head and run.head.cursor and shown in _SCORE_COLUMNS:
        points = np.vstack([points, (frame.epoch, frame.score[_SCORE_COLUMNS.index(shown)])])
    is_share = shown in (Logged.METRIC, Logged.VALIDATION_METRIC) and not run.dataset.regression
    return points * (1, 100) if is_share else points
