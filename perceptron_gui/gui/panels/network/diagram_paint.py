"""The strokes of the network diagram: edges, their numbers, and the marks on failing units."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from perceptron_gui.analysis.neurons.health import LayerHealth
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.formatting import figure
from perceptron_gui.gui.kit.items import Marker, draw_markers, draw_segments
from perceptron_gui.gui.kit.theme import Theme, faded, theme
from perceptron_gui.gui.panels.network.thumbnails import NEGATIVE, POSITIVE
from perceptron_gui.i18n import N_

_LEVELS = 8
_NUMBER_ALONG = 0.33  # an edge, from its start
_THICK_EDGES = 40  # a thick line is many times slower than a hairline; beyond these, depth tells


class Ailment(NamedTuple):
    name: str  # a property of LayerHealth
    tally: str  # untranslated
    shape: str
    hollow: bool = False

    def marker(self, size: float) -> Marker:
        t = theme()
        if self.hollow:
            return Marker(self.shape, size * 0.7, t.paper, t.danger, 1.6)
        return Marker(self.shape, size, t.danger if self.name == "dead" else t.ink, t.paper)


AILMENTS = (
    Ailment("dead", N_("Dead: {count}"), "x"),
    Ailment("nearly_dead", N_("Nearly dead: {count}"), "o", hollow=True),
    Ailment("saturated", N_("Saturated: {count}"), "t1"),
)


def ailing(layers: list[LayerHealth]) -> list[Ints]:
    """For each of AILMENTS, the units that have it, counted from the first after the inputs."""
    whole = LayerHealth(*map(np.concatenate, zip(*layers, strict=True)))
    return [np.flatnonzero(getattr(whole, ailment.name)) for ailment in AILMENTS]


def draw_marks(painter: QPainter, tiles: Floats, ailment: Ailment) -> None:
    """On the top right corner of each tile; on the whole of a small one."""
    for side in np.unique(tiles[:, 2]).tolist():
        size = min(theme().px(15), side * 0.85)
        inset = min(side / 2, size * 0.6)
        corners = tiles[tiles[:, 2] == side, :2] + (side - inset, inset)
        draw_markers(painter, corners, ailment.marker(size))


@lru_cache(maxsize=256)
def _pen(t: Theme, sign: int, level: int, thick: bool, dimmed: bool) -> QPen:
    strength = level / (_LEVELS - 1)
    opacity = 0.3 + 0.7 * strength if thick else 0.1 + 0.9 * strength
    colour = (t.muted, POSITIVE, NEGATIVE)[sign]
    pen = t.pen(faded(colour, opacity * (0.25 if dimmed else 1)), 1 + 3 * strength * thick)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    return pen


def draw_edges(
    painter: QPainter, segments: Floats, values: Floats, strengths: Floats, dimmed: bool = False
) -> None:
    """A batch for each pen, the strongest last. A value of exactly 0 is grey."""
    signs = (values > 0) + 2 * (values < 0)
    batches = np.rint(strengths * (_LEVELS - 1)).astype(int) * 3 + signs
    thick = len(segments) <= _THICK_EDGES
    for batch in np.unique(batches).tolist():
        level, sign = divmod(batch, 3)
        draw_segments(
            painter, segments[batches == batch], _pen(theme(), sign, level, thick, dimmed)
        )


def draw_numbers(painter: QPainter, segments: Floats, values: Floats) -> None:
    """Each value on its edge; none if they would overlap."""
    t, metrics = theme(), painter.fontMetrics()
    places = segments[:, :2] + _NUMBER_ALONG * (segments[:, 2:] - segments[:, :2])
    if np.diff(places[:, 1]).min(initial=np.inf) < metrics.height() - 2:
        return
    painter.setPen(t.pen(t.ink))
    for (x, y), value in zip(places.tolist(), values.tolist(), strict=True):
        text = figure(value, 3)
        width, height = metrics.horizontalAdvance(text) + 6, metrics.height() - 2
        box = QRectF(x - width / 2, y - height / 2, width, height)
        painter.fillRect(box, faded(t.paper, 0.9))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
