"""What the boundary panel draws over its heat map."""

from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from perceptron_gui.analysis.boundary import line
from perceptron_gui.analysis.boundary.surfaces import Extent, undecided
from perceptron_gui.core.arrays import Floats
from perceptron_gui.gui.kit.items import ToPixels, draw_line, draw_segments
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.state.frame import Frame

_TRAIL = 12  # earlier lines
_STEPS_SEARCHED = 300  # for corrections of the perceptron rule
_ARROW_PIXELS = 95


def trail(frame: Frame, extent: Extent) -> list[Floats]:
    """A single neuron's latest earlier lines, oldest first. It depends on the step alone."""
    run = frame.run
    recent = run.checkpoints.until(run.state.step).states
    if not run.settings.rule.descends:  # most steps change nothing; show those that did
        states = [run.segments[0].state, *recent][-_STEPS_SEARCHED:]
        moved = np.diff([state.parameters for state in states], axis=0).any(axis=1)
        states = [states[k] for k in np.flatnonzero(moved)]
    else:  # a gap that is a power of two keeps most lines in their places as the run grows
        gap = 1
        while 2 * gap * _TRAIL <= len(recent):
            gap *= 2
        states = [run.segments[0].state, *recent[gap - 1 :: gap]]
    problem = frame.problem
    ends = (
        line.visible_ends(problem, state.parameters, extent)
        for state in states[-_TRAIL:]
        if run.segment_at(state.step).scaler is problem.scaler
        and not undecided(problem, state.parameters)
    )
    return [each for each in ends if each is not None]


def paint_trail(painter: QPainter, to_pixels: ToPixels, lines: Sequence[Floats]) -> None:
    for age, ends in enumerate(reversed(lines)):
        pen = theme().pen(faded(theme().ink, 0.3 * (1 - age / _TRAIL)))
        draw_segments(painter, to_pixels(ends).reshape(1, 4), pen)


@np.errstate(all="ignore")
def weight_arrows(frame: Frame, tied: bool, pixel: Floats, room: float) -> list[Floats]:
    """w in pixels, square to the line on screen; under the perceptron rule, its correction too."""
    parameters = frame.run.state.parameters
    # The weights of an undecided model are only round-off, which has no direction.
    vectors = [np.zeros_like(parameters) if tied else parameters]
    if not frame.run.settings.rule.descends and frame.trace and frame.trace.change.any():
        vectors.append(frame.trace.change)
    arrows = np.array([line.raw_form(frame.problem, v)[0] for v in vectors]) * pixel * (1, -1)
    longest = max(np.hypot(*arrows.T).max(), np.hypot(*arrows.sum(axis=0)))
    if not 0 < longest < np.inf:
        return []
    # Longer for larger weights, but always on screen.
    strength = 1.0 if len(vectors) > 1 else 0.4 + 0.6 * np.tanh(100 * longest / 4)
    return list(arrows / longest * strength * min(theme().px(_ARROW_PIXELS), room / 3))


def paint_arrows(painter: QPainter, start: Floats, arrows: Sequence[Floats]) -> None:
    t = theme()
    for arrow, colour, name in zip(arrows, (t.accent, t.danger), ("w", "Δw"), strict=False):
        length = float(np.hypot(*arrow))
        if length > 1:
            tip = start + arrow
            along = arrow / length
            across = np.array([-along[1], along[0]])
            head = min(length, t.px(11))
            base = tip - head * along
            draw_segments(painter, np.array([[*start, *base]]), t.pen(colour, 2.2))
            side = across * t.px(13) * (1 if name == "w" else -1)
            painter.drawText(QPointF(*(base + side + (-t.px(4) * len(name), t.px(4)))), name)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colour))
            corners = (tip, base + 0.45 * head * across, base - 0.45 * head * across)
            painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners]))
        start = start + arrow


def paint_origin(painter: QPainter, to_pixels: ToPixels, plot: QSizeF) -> None:
    """The two axes through (0, 0), where they are in view."""
    t = theme()
    x, y = to_pixels((0, 0))
    axes = np.array([[x, 0, x, plot.height()], [0, y, plot.width(), y]])
    draw_segments(painter, axes, t.pen(faded(t.ink, 0.12)))


def paint_neuron_lines(
    painter: QPainter, to_pixels: ToPixels, lines: Mapping[int, list[Floats]], selected: int | None
) -> None:
    t = theme()
    for number, pieces in lines.items():
        pen = t.pen(t.accent, 2.4) if number == selected else t.pen(faded(t.ink, 0.55))
        for points in pieces:
            draw_line(painter, to_pixels(points), pen)


def paint_grid(painter: QPainter, to_pixels: ToPixels, extent: Extent, spacing: Floats) -> None:
    left, right, bottom, top = extent
    xs = np.arange(np.ceil(left / spacing[0]), right / spacing[0]) * spacing[0]
    ys = np.arange(np.ceil(bottom / spacing[1]), top / spacing[1]) * spacing[1]
    rules = [((x, bottom), (x, top)) for x in xs] + [((left, y), (right, y)) for y in ys]
    if rules:
        pen = theme().pen(faded(theme().ink, 0.13))
        draw_segments(painter, to_pixels(rules).reshape(-1, 4), pen)
