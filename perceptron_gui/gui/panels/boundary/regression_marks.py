"""What the plot draws for regression, besides the points and the predicted values."""

from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPainter

from perceptron_gui.analysis.boundary import curves
from perceptron_gui.analysis.boundary.slices import Slice
from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.neurons.edges import neuron_of
from perceptron_gui.analysis.workload import at_most
from perceptron_gui.core.arrays import Floats
from perceptron_gui.gui.kit.colours import truth_colour
from perceptron_gui.gui.kit.items import ToPixels, draw_line, draw_segments
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.widgets import LegendEntry
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import ViewOptions
from perceptron_gui.i18n import _

_RESIDUALS = 500  # more would only be a haze


class CurveMarks(NamedTuple):
    """Over one column."""

    residuals: Floats  # (points, 2, 2): from each training point to its prediction
    least_squares: Floats | None
    truth: Floats | None
    level: Floats | None  # the output's bias, from which the contributions rise
    contributions: list[Floats]
    selected: int | None  # among them

    @classmethod
    def of(cls, frame: Frame, extent: Extent, cut: Slice, options: ViewOptions) -> "CurveMarks":
        problem, network = frame.problem, frame.problem.network
        rows = at_most(problem.training, _RESIDUALS).rows
        residuals = np.repeat(cut.places(problem.dataset)[rows, None], 2, axis=1)
        residuals[:, 1, 1] = frame.predicted[rows, cut.target]
        level = selected = None
        parts: list[Floats] = []
        if options.contributions and curves.has_contributions(problem):
            bias, parts = curves.contributions(problem, frame.run.state.parameters, extent, cut)
            level = np.array([(extent.left, bias), (extent.right, bias)])
            neuron = None if options.part is None else neuron_of(network, options.part)
            if neuron and neuron.layer == len(network.layers) - 2:
                selected = neuron.number
        best = curves.least_squares_curve(problem, extent, cut) if problem.size > 1 else None
        return cls(
            residuals=residuals,
            least_squares=best,
            truth=curves.true_curve(problem.dataset, extent),
            level=level,
            contributions=parts,
            selected=selected,
        )

    def key(self) -> list[LegendEntry]:
        t = theme()
        entries: list[LegendEntry] = [(t.danger, _("residual"))]
        if self.truth is not None:
            entries.append((truth_colour(), _("true curve")))
        if self.least_squares is not None:
            entries.append((t.good, _("least squares")))
        if self.contributions:
            entries.append((t.accent, _("contributions")))
        return entries

    def paint(self, painter: QPainter, to_pixels: ToPixels) -> None:
        t = theme()
        if self.truth is not None:
            draw_line(painter, to_pixels(self.truth), t.pen(truth_colour(), 4))
        residuals = to_pixels(self.residuals).reshape(-1, 4)
        draw_segments(painter, residuals, t.pen(faded(t.danger, 0.55)))
        for k, part in enumerate(self.contributions):
            pen = t.pen(t.accent, 2.4) if k == self.selected else t.pen(faded(t.accent, 0.5))
            draw_line(painter, to_pixels(part), pen)
        for line, colour, width in ((self.level, t.accent, 1), (self.least_squares, t.good, 1.6)):
            if line is not None:
                dashed = t.pen(colour, width, dashed=True)
                room = painter.device().height()  # dashes far outside would take very long
                draw_line(painter, to_pixels(line).clip(-room, 3 * room + 3000), dashed)
