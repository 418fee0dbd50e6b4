"""The words with the loss surface: what its marks mean, their numbers, and what is left out."""

import numpy as np
from PySide6.QtWidgets import QWidget

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.explain.notation import NEARLY_ZERO, Notation, nearly
from perceptron_gui.analysis.loss_surface import Landscape, Pair, Relief
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.problem import Problem
from perceptron_gui.formatting import figure
from perceptron_gui.gui.kit.remark import Remark
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import STRETCH, Readout, column, lay_across, rich_tip, row
from perceptron_gui.gui.panels.landscape.plot import now_marker, start_marker
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _

_WIDTH_BESIDE = 240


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
    down = -frame.trace.gradient if frame.problem.rule.descends else frame.trace.change
    return down[list(pair)]


class LandscapeKey(QWidget):
    """Beside the picture it says all. Below, it keeps the details for its tooltip."""

    def __init__(self) -> None:
        super().__init__()
        self.marks, self.arrow = Readout(), Readout()
        self.values, self.notes = (Readout(), Readout()), Remark(theme().muted)
        self.notes.setAccessibleName(_("About this loss surface"))
        self.marks.set_entries([(start_marker(), _("Initial")), (now_marker(), _("Now"))])
        self.marks.setMinimumWidth(self.marks.width_of(self.marks.entries))
        self._legend = row(self.marks, self.arrow, spacing=0, stretch=(0, 1))
        self._numbers = row(*self.values, spacing=0)
        self.setLayout(column(self._legend, self._numbers, self.notes, STRETCH, spacing=0))
        self._beside = False

    def arrange(self, beside: bool) -> None:
        self._beside = beside
        self.setMinimumWidth(theme().px(_WIDTH_BESIDE) if beside else 0)
        for layout in (self._legend, self._numbers):
            lay_across(layout, not beside)

    def describe(self, frame: Frame, pair: Pair, landscape: Landscape | None, n: Notation) -> None:
        problem, descends = frame.problem, frame.problem.rule.descends
        if not descends:
            arrow = _("Direction of the correction")
        elif problem.batch_size < problem.size:
            arrow = _("Negative gradient of the next batch")
        else:
            arrow = _("Negative gradient")
        self.arrow.set_entries([(theme().danger, arrow)])
        for readout, index, down in zip(self.values, pair, downhill(frame, pair), strict=True):
            name = symbols.parameter(problem.network, index)
            name, value = (f"∂L/∂{name}", -down) if descends else (f"Δ{name}", down)
            number = NEARLY_ZERO if n.is_round_off(value) else figure(value)
            readout.setText(nearly(f"{name} = {number}"))
        notes, details = _notes(frame, landscape), _details(frame)
        text = "".join(f"\n{n}\n" for n in notes + details) if self._beside else " ".join(notes)
        self.notes.setText(text, frame.moving)
        self.setToolTip(rich_tip(*notes, *details) if details and not self._beside else "")


def _notes(frame: Frame, landscape: Landscape | None) -> list[str]:
    problem, notes = frame.problem, []
    if others := problem.network.size - 2:
        one = _("This is a slice: the third parameter is held fixed.")
        many = _("This is a slice: {count:,} other parameters are held fixed.")
        notes.append((one if others == 1 else many).format(count=others))
    if landscape and len(landscape.sample.rows) < problem.size:
        message = _("Estimated from {count:,} of {total:,} training points.")
        notes.append(message.format(count=len(landscape.sample.rows), total=problem.size))
    steps = [0, *(state.step for state in frame.run.checkpoints.states)]
    if (stride := int(np.diff(steps).max(initial=1))) > 1:
        notes.append(_("The path shows one step in {count:,}.").format(count=stride))
    return notes


def _details(frame: Frame) -> list[str]:
    if frame.problem.network.size == 2 or not frame.run.state.step:
        return []
    return [_("The slice changes during training, so the path may not follow these contours.")]
