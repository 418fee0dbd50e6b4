"""The point whose numbers the diagram and the formulas show."""

import numpy as np

from perceptron_gui.analysis.explain.explanation import Explanation, Phase
from perceptron_gui.analysis.explain.formulas import PointFormulas
from perceptron_gui.analysis.explain.round_off import lost_in_the_pass
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import ViewOptions


def followed_row(frame: Frame, selected: int | None, phase: Phase | None) -> int | None:
    """The selected point, or else the first. The perceptron rule's update is about its own."""
    if frame.trace is None:
        return None
    free = frame.problem.rule.descends or not phase
    if free and selected is not None and selected < len(frame.problem.dataset):
        return selected
    return int((frame.trace.batch if phase else frame.problem.training).rows[0])


def followed_formulas(
    selected: int | None, options: ViewOptions, frame: Frame
) -> PointFormulas | None:
    """None while there is nothing to train on."""
    row = followed_row(frame, selected, options.phase)
    if row is None or frame.trace is None or frame.after is None:
        return None
    update = Explanation(frame.problem, frame.run.state, frame.after, frame.trace)
    point, notation = update.point(row), options.notation_for(frame)
    if not options.all_digits:
        lost = lost_in_the_pass(frame.problem, point.z)
        if frame.fits_exactly:  # so the point's error is round-off too
            errors = np.abs(np.concatenate([*point.delta, [point.loss], frame.trace.gradient]))
            lost |= frozenset(errors[errors > 0].tolist())
        notation = notation._replace(round_off=notation.round_off | lost)
    return PointFormulas(update, point, notation)
