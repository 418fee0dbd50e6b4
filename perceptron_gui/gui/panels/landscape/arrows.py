"""The arrows at the chosen run: its gradient, its momentum, and the step that they make."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPainter

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.surface.plane import Plane
from perceptron_gui.core.arrays import Floats
from perceptron_gui.gui.kit.items import draw_segments
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.panels.landscape.projection import Projection
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _

_SHORTEST = 0.05  # of the picture's side; if the longest arrow is shorter, all are enlarged
_ENLARGEMENTS = (1, 3, 10, 30, 100)
_BARB = 8  # pixels
_FAR = 20_000  # pixels; only a run that diverges has a longer arrow


class Arrow(NamedTuple):
    vector: Floats  # in the plane
    colour: str
    width: float
    name: str


@np.errstate(all="ignore")
def arrows_of(frame: Frame, plane: Plane) -> list[Arrow]:
    """With momentum, the step is the sum of the other two."""
    t, problem = theme(), frame.problem
    trace, state = frame.trace, frame.run.state
    if trace is None:
        return []
    step = plane.axes @ trace.change
    if not problem.rule.descends:
        return [Arrow(step, t.ink, 3, _("correction"))]
    arrows = [Arrow(step, t.ink, 3.6, _("next step"))]
    optimizer = problem.optimizer
    carried = np.zeros(2)
    if optimizer.uses_beta:  # the step that would be made with no gradient at all
        zero, beta = np.zeros_like(trace.gradient), problem.settings.momentum
        change, _moments = optimizer.update(zero, state.moments, trace.rate, beta, state.step + 1)
        carried = plane.axes @ change
        arrows.append(Arrow(carried, t.good, 2, _("momentum")))
    if not optimizer.adaptive:
        return [*arrows, Arrow(step - carried, t.danger, 2, _("down the gradient"))]
    down = -plane.axes @ trace.gradient  # its size says nothing about an adaptive step
    down *= np.nan_to_num(np.hypot(*step) / np.hypot(*down))
    return [*arrows, Arrow(down, t.danger, 2, _("down the gradient (direction only)"))]


@np.errstate(all="ignore")
def enlargement(arrows: Sequence[Arrow], extent: Extent) -> int:
    """It is limited, so that the arrows still shrink to nothing at a minimum."""
    low, high = extent.corners
    longest = max((np.hypot(*(arrow.vector / (high - low))) for arrow in arrows), default=0)
    enough = (times for times in _ENLARGEMENTS if times * longest >= _SHORTEST)
    return next(enough, _ENLARGEMENTS[-1])


@np.errstate(all="ignore")
def paint_arrows(
    painter: QPainter, view: Projection, place: Floats, height: float, arrows: Sequence[Arrow]
) -> None:
    t = theme()
    times = enlargement(arrows, view.ground.relief.extent)
    for arrow in arrows:
        ends = np.array([place, place + times * arrow.vector])
        start, tip = view.pixels(ends, np.full(2, height))
        length = np.hypot(*(tip - start))
        if 3 < length < _FAR:
            along = (tip - start) / length * min(length, t.px(_BARB))
            barbs = [tip - along + side * 0.55 * along[::-1] * (1, -1) for side in (-1, 1)]
            lines = np.array([[*end, *tip] for end in (start, *barbs)])
            draw_segments(painter, lines, t.pen(arrow.colour, arrow.width))
