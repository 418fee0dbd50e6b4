"""The lines that stand for weights. Each phase of an update gives them a colour of its own."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPen

from perceptron_gui.analysis.explain.explanation import Phase
from perceptron_gui.core.arrays import Floats
from perceptron_gui.gui.kit.items import Marker, draw_markers, draw_segments
from perceptron_gui.gui.kit.theme import CLASS_COLOURS, Theme, faded, theme

NEGATIVE, POSITIVE = CLASS_COLOURS[:2]  # as an output's low and high are in the main plot
_LEVELS = 8  # of strength; lines of one level and one sign are drawn in one call


def phase_colour(t: Theme, phase: Phase) -> str:
    return {"forward": t.accent, "loss": t.danger, "backward": t.curve(2), "update": t.good}[phase]


def sign_colours(t: Theme, flow: Phase | None) -> tuple[str, str]:
    """Of positive values, and of negative ones."""
    return (phase_colour(t, flow), t.muted) if flow else (POSITIVE, NEGATIVE)


@lru_cache(maxsize=512)
def _pen(colour: str, level: int, thickness: float, dimmed: bool) -> QPen:
    strength = level / (_LEVELS - 1)
    opacity = 0.3 + 0.65 * strength if thickness else 0.12 + 0.8 * strength
    if dimmed:
        opacity *= 0.3
    width = 1 + thickness * strength
    pen = QPen(faded(colour, opacity), width)
    pen.setCosmetic(width == 1)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    return pen


def draw_lines(
    painter: QPainter,
    paths: Floats,
    values: Floats,
    strengths: Floats,
    flow: Phase | None,
    *,
    thickness: float = 0.0,
    dimmed: bool = False,
) -> None:
    """`paths` is (lines, places, 2). The strongest come last. A value of exactly 0 is grey."""
    colours = (theme().muted, *sign_colours(theme(), flow))
    signs = np.select([values > 0, values < 0], [1, 2], 0)  # places in `colours`
    batches = np.rint(strengths * (_LEVELS - 1)) * len(colours) + signs
    pieces = np.concatenate([paths[:, :-1], paths[:, 1:]], axis=2)
    for batch in np.unique(batches).tolist():
        level, sign = divmod(int(batch), len(colours))
        pen = _pen(colours[sign], level, thickness, dimmed)
        draw_segments(painter, pieces[batches == batch].reshape(-1, 4), pen)


def draw_halo(painter: QPainter, path: Floats, zoom: float) -> None:
    """Under a line that is selected or pointed at."""
    pen = QPen(faded(theme().accent, 0.25), 11 * zoom, c=Qt.PenCapStyle.FlatCap)
    draw_segments(painter, np.hstack([path[:-1], path[1:]]), pen)


def draw_pulses(painter: QPainter, places: Floats, flow: Phase, zoom: float) -> None:
    """Dots on their way along the lines."""
    size = round((10 if len(places) < 20 else 5) * zoom)
    draw_markers(painter, places, Marker("o", size, phase_colour(theme(), flow), theme().paper))
