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
_NAMES, _LINE, _GAP = 24, 15, 8  # pixels
_DECADES = 6  # from the middle of a cell, where the RMS is 1, to its top
_WORTH_SAYING = 0.05  # the share of saturated values, or of dead neurons


def _health(layer: LayerDistribution) -> str:
    for share, words in (
        (layer.dead, _("{share} dead")),
        (layer.saturated, _("{share} saturated")),
    ):
        if share and share >= _WORTH_SAYING:
            shown = f"{min(round(100 * share), 100 if share == 1 else 99)} %"
            return words.format(share=shown)
    return ""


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
        t, px, count = theme(), theme().px, len(self.layers)
        width = (self.width() - px(_NAMES)) / count
        notes = [_health(layer) for layer in self._numbers]
        head = px(_LINE) * (3 if width < px(95) else 2) + px(3)
        height = (self.height() - head) / len(_ROWS)
        with QPainter(self) as painter:
            painter.setFont(font_like(self, 16, bold=True))
            for row, name in enumerate(_ROWS):
                box = QRectF(0, head + row * height, px(_NAMES), height - 2 * px(_LINE))
                draw_elided(painter, box, name, t.ink)
            for k, layer in enumerate(self.layers):
                left, colour = px(_NAMES) + k * width, layer_colour(k, count)
                self._paint_head(painter, QRectF(left, 0, width - 2, head), k, notes[k])
                for row in range(len(_ROWS)):
                    cell = QRectF(left, head + row * height, width - px(_GAP), height - px(4))
                    self._paint_cell(
                        painter, cell, layer[:3][row], self._numbers[k][:3][row], colour
                    )

    def _paint_head(self, painter: QPainter, box: QRectF, layer: int, note: str) -> None:
        t, line = theme(), QRectF(box.left(), 0, box.width() - theme().px(_GAP), theme().px(_LINE))
        last = layer == len(self.layers) - 1
        name = _("Output") if last else _("Layer {number}").format(number=layer + 1)
        painter.setFont(font_like(self, 12, bold=True))
        draw_elided(painter, line, name, t.ink, centred=True)
        painter.setFont(font_like(self, 11))
        fits = painter.fontMetrics().horizontalAdvance(note) <= box.width()
        for part in [note] if fits else note.replace("% ", "%\n").split("\n"):
            line.translate(0, t.px(_LINE))
            draw_elided(painter, line.adjusted(-4, 0, 4, 0), part, t.danger, centred=True)

    def _paint_size(self, painter: QPainter, plot: QRectF, rms: float) -> None:
        """The scale is fixed, so that the bars of a row are seen to rise or fall."""
        decades = math.log10(rms) if rms else -math.inf
        share = float(np.clip(0.5 + decades / (2 * _DECADES), 0, 1))
        bar = plot.adjusted(0, (1 - share) * plot.height(), 0, 0)
        painter.fillRect(bar, faded(theme().run(1), 0.22))

    def _paint_cell(
        self, painter: QPainter, cell: QRectF, histogram: Histogram, numbers: Histogram, colour: str
    ) -> None:
        t, line = theme(), theme().px(_LINE)
        plot = cell.adjusted(0, 0, 0, -2 * line)
        painter.fillRect(plot, QColor(t.window))
        self._paint_size(painter, plot, histogram.rms)
        shares, middle = histogram.shares, plot.center().x()
        draw_segments(
            painter, np.array([[middle, plot.top(), middle, plot.bottom()]]), t.pen(t.rule)
        )
        # Any bin that is not empty shows, however tall the highest one is.
        heights = np.where(
            shares > 0, np.maximum(1, shares / (shares.max() or 1) * plot.height()), 0
        )
        edges = np.rint(np.linspace(plot.left(), plot.right(), len(shares) + 1))
        bars = np.column_stack(
            [edges[:-1], plot.bottom() - heights, np.diff(edges).clip(1), heights]
        )
        draw_rectangles(painter, bars[shares > 0], QColor(colour))
        below = QRectF(cell.left() - 4, plot.bottom(), cell.width() + 8, line)
        reach = figure(histogram.reach)
        painter.setFont(font_like(self, 11))
        draw_elided(painter, below, f"±{reach}", t.muted, centred=True)
        painter.setFont(font_like(self, 12, bold=True))
        rms = _("RMS {value}").format(value=numbers.shown_rms)
        if painter.fontMetrics().horizontalAdvance(rms) > below.width():
            rms = numbers.shown_rms
        ink = t.danger if numbers.overflowed else t.ink
        draw_elided(painter, below.translated(0, line - 2), rms, ink, centred=True)
