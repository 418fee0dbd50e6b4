"""The marks on neurons that have stopped learning."""

from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPainter

from perceptron_gui.analysis.neurons.health import LayerHealth
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.network import Network
from perceptron_gui.gui.kit.items import Marker, draw_markers
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.i18n import N_


class HealthMark(NamedTuple):
    name: str  # a property of LayerHealth
    tally: str  # untranslated
    shape: str
    hollow: bool = False

    def marker(self, size: float) -> Marker:
        t = theme()
        if self.hollow:
            return Marker(self.shape, size * 0.7, t.paper, t.danger, 1.6)
        return Marker(self.shape, size, t.danger if self.name == "dead" else t.ink, t.paper)


HEALTH_MARKS = (
    HealthMark("dead", N_("Dead: {count}"), "x"),
    HealthMark("nearly_dead", N_("Nearly dead: {count}"), "o", hollow=True),
    HealthMark("saturated", N_("Saturated: {count}"), "t1"),
)


def marked_neurons(network: Network, layers: list[LayerHealth]) -> list[Ints]:
    """For each of HEALTH_MARKS, the neurons that have it, counted from the first after the inputs.

    A step function is flat by design, and may be exactly right, so it is never marked.
    """
    whole = LayerHealth(*map(np.concatenate, zip(*layers, strict=True)))
    smooth = np.repeat([not layer.activation.jumps for layer in network.layers], network.sizes[1:])
    return [np.flatnonzero(getattr(whole, mark.name) & smooth) for mark in HEALTH_MARKS]


def draw_marks(painter: QPainter, tiles: Floats, mark: HealthMark) -> None:
    """At the top right corner of each tile; on the whole of a small one."""
    for side in np.unique(tiles[:, 2]).tolist():
        size = min(theme().px(13), side * 0.85)
        offset = (side / 2, side / 2) if side < 2 * size else (side, size / 3)
        draw_markers(painter, tiles[tiles[:, 2] == side, :2] + offset, mark.marker(size))
