"""The words beside the landscape: what its marks mean, their numbers, and what is left out."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from perceptron_gui.analysis.loss_surface import Landscape, Pair, Relief
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.problem import Problem
from perceptron_gui.formatting import figure
from perceptron_gui.gui.kit.prose import Prose, paragraph
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import Readout, column
from perceptron_gui.gui.panels.landscape.plot import now_marker, start_marker
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _


def height_name(problem: Problem) -> str:
    settings = problem.settings
    return _("Loss + penalty") if settings.penalised else _(problem.rule.score_title)


def scale_ticks(relief: Relief) -> list[str]:
    """With as few digits as tell them apart."""
    if not relief.high > relief.low:
        return [figure(relief.low)]
    levels = [relief.level(height) for height in (0, 0.25, 0.5, 0.75, 1)]
    versions = [[figure(level, digits) for level in levels] for digits in range(3, 16)]
    return next((ticks for ticks in versions if len(set(ticks)) == len(ticks)), versions[-1])


def downhill(frame: Frame, pair: Pair) -> Floats:
    """Minus the gradient of the next update; under the perceptron rule, its correction."""
    if not frame.trace:
        return np.zeros(2)
    return (-frame.trace.gradient if frame.problem.rule.descends else frame.trace.change)[
        list(pair)
    ]


class LandscapeKey(QWidget):
    def __init__(self) -> None:
        super().__init__()
        t = theme()
        self.setFixedWidth(t.px(230))
        marks = Readout()
        marks.set_entries([(start_marker(), _("Start")), (now_marker(), _("Now"))])
        self.arrow, self.values = Readout(), (Readout(), Readout())
        self.notes = Prose(_("About this landscape"))
        self.notes.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.notes.setMinimumHeight(t.px(40))
        self.setLayout(column(marks, self.arrow, *self.values, self.notes, spacing=1))

    def describe(self, frame: Frame, pair: Pair, landscape: Landscape | None) -> None:
        problem, rule = frame.problem, not frame.run.settings.rule.descends
        if rule:
            arrow = _("Direction of the correction")
        elif problem.batch_size < problem.size:
            arrow = _("Downhill for the next batch")
        else:
            arrow = _("Downhill: minus the gradient")
        self.arrow.set_entries([(theme().danger, arrow)])
        for readout, index, down in zip(self.values, pair, downhill(frame, pair), strict=True):
            name = problem.network.parameter_name(index)
            readout.setText(
                f"Δ{name} = {figure(down)}" if rule else f"∂L/∂{name} = {figure(-down)}"
            )
        notes = _notes(frame, landscape)
        self.notes.show_paragraphs(paragraph(note, theme().muted) for note in notes)


def _notes(frame: Frame, landscape: Landscape | None) -> list[str]:
    problem, notes = frame.problem, []
    if others := problem.network.size - 2:
        one = _("A slice: the third parameter is held at its present value.")
        many = _("A slice: the other {count:,} parameters are held at their present values.")
        notes.append((one if others == 1 else many).format(count=others))
    if others and frame.run.state.step:
        notes.append(
            _("The ground shifts as training goes on, so the path need not follow these contours.")
        )
    if landscape and len(landscape.sample.rows) < problem.size:
        message = _("Estimated from {count:,} of {total:,} training points.")
        notes.append(message.format(count=len(landscape.sample.rows), total=problem.size))
    if (stride := frame.run.checkpoints.stride) > 1:
        notes.append(_("The path shows one step in {count:,}.").format(count=stride))
    return notes
