"""The plot of a comparison: curves over the epochs, or the final loss against the rate."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.compare.common_loss import common_loss_key
from perceptron_gui.analysis.compare.comparison import Comparison
from perceptron_gui.analysis.compare.many_starts import ManyStarts
from perceptron_gui.analysis.compare.rate_finder import RateSweep
from perceptron_gui.analysis.compare.results import FIELDS, WORDS, CompareResult
from perceptron_gui.core.arrays import Floats
from perceptron_gui.gui.kit.items import Bands, Lines, Marker, Markers
from perceptron_gui.gui.kit.plot import Plot
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.widgets import LegendEntry
from perceptron_gui.gui.panels.compare.drawable import DrawableResult
from perceptron_gui.i18n import _

_MOST_CURVES = 200
_OFF_THE_PLOT = 400.0  # the decade at which 0 and infinity are drawn, below and above
_DECADES_BELOW, _DECADES_ABOVE = 5, 2  # in view, from the starting loss


def verdict_colour(verdict: str) -> str:
    return {"good": theme().good, "unstable": theme().danger}.get(verdict, theme().muted)


def row_colours(drawable: DrawableResult) -> list[str]:
    t, result = theme(), drawable.result
    if isinstance(result, ManyStarts):
        return [t.accent if solved else t.danger for solved in result.solved]
    if isinstance(result, RateSweep):
        return [verdict_colour(verdict) for verdict in result.verdicts]
    return [(t.curve if drawable.base else t.pin)(k) for k in range(len(result.entries))]


def legend_of(result: CompareResult) -> list[LegendEntry]:
    if isinstance(result, ManyStarts):
        return [
            (theme().accent, _("Solved: {count}").format(count=int(result.solved.sum()))),
            (theme().danger, _("Not solved: {count}").format(count=len(result.failures))),
        ]
    if isinstance(result, Comparison) and result.validated:
        return [(None, _("Dashed: validation"))]
    hint = _("Click to load a run · △▽ outside the plot · × diverged")
    return [(None, hint)] if isinstance(result, RateSweep) else []


@np.errstate(all="ignore")
def _decades(values: Floats) -> Floats:
    return np.nan_to_num(
        np.log10(values), nan=_OFF_THE_PLOT, posinf=_OFF_THE_PLOT, neginf=-_OFF_THE_PLOT
    )


def _span(decades: Floats, start: float) -> tuple[float, float]:
    """The decades in view; values that vanish or explode leave the plot."""
    seen = decades[np.abs(decades) < _OFF_THE_PLOT]
    if not len(seen):
        return -1.0, 0.0
    anchor = start if abs(start) < _OFF_THE_PLOT else float(np.median(seen))
    low = math.floor(max(seen.min(), min(anchor, 0) - _DECADES_BELOW))
    low -= decades.min() == -_OFF_THE_PLOT  # room to see the dive to 0
    highest = min(float(seen.max()), anchor + _DECADES_ABOVE)
    high = math.ceil(highest) if -highest % 1 < 0.5 else highest + 0.1
    return low, max(high, low + 1)


class ComparePlot(Plot):
    picked = Signal(int)  # a rate, by its position in the result

    def __init__(self) -> None:
        super().__init__(_("Epoch"), _("Log-loss"))
        self.setAccessibleName(_("Plot of the compared runs"))
        self.left_axis.decades = True
        self._bands, self._lines, self._markers = (self.add(k()) for k in (Bands, Lines, Markers))
        self._chosen_line, self._chosen_marker = self.add(Lines()), self.add(Markers())
        self.curves: list[Floats] = []  # as drawn: epoch, and the loss's decade
        self.validation_curves: list[Floats] = []
        self.rate_points = np.empty((0, 2))
        self._colours: list[str] = []

    def show_result(self, drawable: DrawableResult) -> None:
        self.curves, self.rate_points, self._colours = [], np.empty((0, 2)), row_colours(drawable)
        for item in (self._bands, self._markers, self._chosen_line, self._chosen_marker):
            item.set_paint(None)
        result = drawable.result
        self.bottom_axis.decades = isinstance(result, RateSweep)
        if isinstance(result, RateSweep):
            self._show_rates(result)
        else:
            self._show_curves(result, drawable.curves, drawable.validation_curves)
        for axis in (self.left_axis, self.bottom_axis):
            axis.picture = None  # its ticks are cached while the range stays
            axis.update()

    def highlight(self, index: int) -> None:
        t = theme()
        if self.curves:
            curve, colour = self.curves[index], self._colours[index]
            self._chosen_line.set_lines([(curve, t.pen(t.paper, 5)), (curve, t.pen(colour, 3))])
        else:
            ring = Marker("o", t.px(13), None, t.ink, 1.5)
            self._chosen_marker.set_markers([(self.rate_points[index : index + 1], ring)])

    def _show_curves(
        self, result: Comparison | ManyStarts, curves: Sequence[Floats], validated: Sequence[Floats]
    ) -> None:
        t = theme()
        self.curves, self.validation_curves = (
            [np.column_stack([c[:, 0], _decades(c[:, 1])]) for c in part]
            for part in (curves, validated)
        )
        points = np.concatenate([*self.curves, *self.validation_curves])
        starts = [curve[0, 1] for curve in self.curves if len(curve)]
        low, high = _span(points[:, 1], max(starts, default=0))
        last = max(1.0, points[:, 0].max(initial=0))
        if isinstance(result, Comparison):
            keys = dict.fromkeys(common_loss_key(entry.run.problem) for entry in result.entries)
            self.set_labels(_("Epoch"), ", ".join(_(FIELDS[key].title) for key in keys))
            level = math.log10(result.target)
            lines = [(np.array([[0, level], [last, level]]), t.pen(faded(t.muted, 0.6)))]
            lines += [
                (curve, t.pen(self._colours[k], dashed=True))
                for k, curve in enumerate(self.validation_curves)
            ]
            lines += [(c, t.pen(self._colours[k], 1.8)) for k, c in enumerate(self.curves)]
        else:
            self.set_labels(_("Epoch"), _(result.stack.problem.rule.score_title))
            # Too many to paint quickly are sampled evenly, from the best to the worst.
            ranked = np.argsort(result.stack.losses[-1])
            drawn = ranked[np.unique(np.linspace(0, len(ranked) - 1, _MOST_CURVES).astype(int))]
            opacity = max(0.2, min(1.0, 8 / len(drawn)))
            lines = [(self.curves[k], t.pen(faded(self._colours[k], opacity))) for k in drawn]
        self._lines.set_lines(lines)
        self.show_extent(Extent(0, 1.02 * last, low, high))

    def _show_rates(self, sweep: RateSweep) -> None:
        t, stack = theme(), sweep.stack
        self.set_labels(_("Learning rate"), _("Final loss"))
        x, y = np.log10(sweep.rates), _decades(stack.losses[-1])
        low, high = _span(y, float(_decades(stack.losses[0])[0]))
        self.rate_points = points = np.column_stack([x, np.clip(y, low, high)])
        above, below = (y > high) & ~stack.diverged, y < low
        inside = ~(above | below | stack.diverged)
        self._lines.set_lines([(np.where(inside[:, None], points, np.nan), t.pen(t.ink))])
        self._markers.set_markers(
            [
                (points[inside], Marker("o", t.px(5), t.ink, None)),
                (points[above], Marker("t1", t.px(7), None, t.ink)),
                (points[below], Marker("t", t.px(7), None, t.ink)),
                (points[stack.diverged], Marker("x", t.px(7), t.danger, None)),
            ]
        )
        half, height = (x[-1] - x[0]) / (len(x) - 1) / 2, high - low
        self.show_extent(
            Extent(x[0] - half, x[-1] + half, low - 0.05 * height, high + 0.22 * height)
        )
        bands = [
            (math.log10(a) - half, math.log10(b) + half, _(WORDS[verdict]), verdict_colour(verdict))
            for verdict, a, b in sweep.ranges
        ]
        self._bands.set_bands(bands)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = self.position_of(event)
        left = event.button() == Qt.MouseButton.LeftButton
        if left and position is not None and len(self.rate_points):
            self.picked.emit(int(np.abs(self.rate_points[:, 0] - position.x()).argmin()))
