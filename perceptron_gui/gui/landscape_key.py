"""The words beside the landscape: what its marks mean, their numbers, and what is left out."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_gui.analysis.landscape import Landscape, Pair
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.problem import Problem
from perceptron_gui.gui.frame import Frame
from perceptron_gui.gui.landscape_plot import now_marker, start_marker
from perceptron_gui.gui.marker_legend import MarkerLegend
from perceptron_gui.gui.theme import theme
from perceptron_gui.gui.widgets import Readout, column, figure, label
from perceptron_gui.i18n import _


def height_name(problem: Problem) -> str:
    settings = problem.settings
    if settings.perceptron_rule:
        return _("Share wrong")
    return _("Loss + penalty") if settings.l1 or settings.l2 else _("Loss")


def downhill(frame: Frame, pair: Pair) -> Floats:
    """Minus the gradient of the next update; under the perceptron rule, its correction."""
    if not frame.trace:
        return np.zeros(2)
    rule = frame.run.settings.perceptron_rule
    return (frame.trace.change if rule else -frame.trace.gradient)[list(pair)]


class LandscapeKey(QWidget):
    def __init__(self) -> None:
        super().__init__()
        t = theme()
        self.setFixedWidth(t.px(250))
        marks = MarkerLegend()
        marks.set_entries([(start_marker(), _("Start")), (now_marker(), _("Now"))])
        marks.setFixedHeight(t.px(20))
        self.arrow, self.values = Readout(), (Readout(), Readout())
        self.notes = label(role="note", wrap=True)
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.notes.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layout = column(marks, self.arrow, *self.values, spacing=0)
        layout.addSpacing(t.px(6))
        layout.addWidget(self.notes, 1)
        self.setLayout(layout)

    def describe(self, frame: Frame, pair: Pair, landscape: Landscape | None) -> None:
        problem, rule = frame.problem, frame.run.settings.perceptron_rule
        if rule:
            arrow = _("Direction of the correction")
        elif problem.batch_size < problem.size:
            arrow = _("Downhill for the next batch")
        else:
            arrow = _("Downhill: minus the gradient")
        self.arrow.set_entries([(theme().danger, arrow)])
        for readout, index, down in zip(self.values, pair, downhill(frame, pair), strict=True):
            name, value = problem.network.parameter_name(index), frame.run.state.parameters[index]
            symbol = name if problem.network.single_unit else name[0]
            slope = (
                f"Δ{symbol} = {figure(down, 3)}" if rule else f"∂L/∂{symbol} = {figure(-down, 3)}"
            )
            readout.setText(f"{name} = {figure(value, 3)},  {slope}")
        text = "\n".join(_notes(frame, landscape))
        if text != self.notes.text():
            self.notes.setText(text)


def _notes(frame: Frame, landscape: Landscape | None) -> list[str]:
    problem, notes = frame.problem, []
    if (others := problem.network.size - 2) == 1:
        notes.append(
            _(
                "A slice: the third parameter is held at its present value, so the ground shifts as it moves."
            )
        )
    elif others:
        message = _(
            "A slice: {count:,} other parameters are held at their present values, so the ground shifts as they move."
        )
        notes.append(message.format(count=others))
    if landscape and len(landscape.sample.rows) < problem.size:
        message = _("Estimated from {count:,} of {total:,} training points.")
        notes.append(message.format(count=len(landscape.sample.rows), total=problem.size))
    if (stride := frame.run.checkpoints.stride) > 1:
        notes.append(_("The path shows one step in {count:,}.").format(count=stride))
    return notes
