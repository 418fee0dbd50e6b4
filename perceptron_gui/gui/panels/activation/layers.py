"""Every layer at once: a histogram of its z, its a and its δ."""

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_gui.analysis.neurons.distributions import (
    Distributions,
    Histogram,
    LayerDistribution,
)
from perceptron_gui.formatting import figure
from perceptron_gui.gui.kit.colours import layer_colour
from perceptron_gui.gui.kit.items import draw_rectangles, draw_segments
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.widgets import draw_elided, font_like
from perceptron_gui.i18n import _

_ROWS = ("z", "a", "δ")
_DECADES = 6  # from the middle of a cell, where the RMS is 1, to its top
_WORTH_SAYING = 0.05  # the share of saturated values, or of dead neurons

# Pixels.
_NAMES = 24  # of the rows
_LINE = 15
_GAP = 8
_NARROW = 95  # in a narrower column, the note on a layer's health takes two lines


def _health(layer: LayerDistribution) -> str:
    if layer.dead and layer.dead >= _WORTH_SAYING:
        return _("{share} dead").format(share=_percent(layer.dead))
    if layer.saturated and layer.saturated >= _WORTH_SAYING:
        return _("{share} saturated").format(share=_percent(layer.saturated))
    return ""


def _percent(share: float) -> str:
    """Only all of them are 100 %."""
    return "100 %" if share == 1 else f"{min(round(100 * share), 99)} %"


def _rows(layer: LayerDistribution) -> tuple[Histogram, ...]:
    return layer.z, layer.a, layer.delta


def _paint_level(painter: QPainter, plot: QRectF, rms: float) -> None:
    """The scale is fixed, so that the levels of a row are seen to rise or fall."""
    decades = math.log10(rms) if rms else -math.inf
    share = float(np.clip(0.5 + decades / (2 * _DECADES), 0, 1))
    level = plot.adjusted(0, (1 - share) * plot.height(), 0, 0)
    painter.fillRect(level, faded(theme().run(1), 0.22))


def _paint_histogram(painter: QPainter, plot: QRectF, histogram: Histogram, colour: str) -> None:
    t, shares = theme(), histogram.shares
    painter.fillRect(plot, QColor(t.window))
    _paint_level(painter, plot, histogram.rms)
    middle = plot.center().x()
    draw_segments(painter, np.array([[middle, plot.top(), middle, plot.bottom()]]), t.pen(t.rule))
    # Any bin that is not empty shows, however tall the highest one is.
    heights = np.maximum(1, shares / (shares.max() or 1) * plot.height())
    edges = np.rint(np.linspace(plot.left(), plot.right(), len(shares) + 1))
    widths = np.diff(edges).clip(1)
    bars = np.column_stack([edges[:-1], plot.bottom() - heights, widths, heights])
    draw_rectangles(painter, bars[shares > 0], QColor(colour))


class LayerHistograms(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.layers: list[LayerDistribution] = []
        self._numbers: list[LayerDistribution] = []  # as they were a moment ago, to be readable
        self.setAccessibleName(_("Histograms of z, a and δ in each layer"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_layers(self, distributions: Distributions, with_numbers: bool) -> None:
        self.layers = distributions.layers
        if with_numbers or len(self._numbers) != len(self.layers):
            self._numbers = self.layers
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.layers:
            return
        px, count = theme().px, len(self.layers)
        width = (self.width() - px(_NAMES)) / count
        head = px(_LINE) * (3 if width < px(_NARROW) else 2) + px(3)
        height = (self.height() - head) / len(_ROWS)
        under = 2 * px(_LINE)  # for a histogram's numbers
        with QPainter(self) as painter:
            painter.setFont(font_like(self, 16, bold=True))
            for row, name in enumerate(_ROWS):
                box = QRectF(0, head + row * height, px(_NAMES), height - under)
                draw_elided(painter, box, name, theme().ink)
            for k, (layer, numbers) in enumerate(zip(self.layers, self._numbers, strict=True)):
                left = px(_NAMES) + k * width
                self._paint_head(painter, QRectF(left, 0, width - 2, head), k)
                plot = QRectF(left, head, width - px(_GAP), height - px(4) - under)
                for row, histogram in enumerate(_rows(layer)):
                    plot.moveTop(head + row * height)
                    _paint_histogram(painter, plot, histogram, layer_colour(k, count))
                    self._paint_numbers(painter, plot, histogram.reach, _rows(numbers)[row])

    def _paint_head(self, painter: QPainter, box: QRectF, layer: int) -> None:
        t = theme()
        line = QRectF(box.left(), 0, box.width() - t.px(_GAP), t.px(_LINE))
        last = layer == len(self.layers) - 1
        name = _("Output") if last else _("Layer {number}").format(number=layer + 1)
        painter.setFont(font_like(self, 12, bold=True))
        draw_elided(painter, line, name, t.ink, centred=True)
        painter.setFont(font_like(self, 11))
        note = _health(self._numbers[layer])
        if painter.fontMetrics().horizontalAdvance(note) > box.width():
            note = note.replace("% ", "%\n")
        for part in note.splitlines():
            line.translate(0, t.px(_LINE))
            draw_elided(painter, line.adjusted(-4, 0, 4, 0), part, t.danger, centred=True)

    def _paint_numbers(
        self, painter: QPainter, plot: QRectF, reach: float, numbers: Histogram
    ) -> None:
        """Under a histogram: its range, and its RMS."""
        t, line = theme(), theme().px(_LINE)
        below = QRectF(plot.left() - 4, plot.bottom(), plot.width() + 8, line)
        painter.setFont(font_like(self, 11))
        draw_elided(painter, below, f"±{figure(reach)}", t.muted, centred=True)
        painter.setFont(font_like(self, 12, bold=True))
        rms = _("RMS {value}").format(value=numbers.shown_rms)
        if painter.fontMetrics().horizontalAdvance(rms) > below.width():
            rms = numbers.shown_rms
        ink = t.danger if numbers.overflowed else t.ink
        draw_elided(painter, below.translated(0, line - 2), rms, ink, centred=True)
