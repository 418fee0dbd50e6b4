"""The point whose numbers the diagram and the formulas show."""

from perceptron_gui.analysis.explain.explanation import Explanation, Phase
from perceptron_gui.analysis.explain.formulas import PointFormulas
from perceptron_gui.analysis.explain.round_off import lost_in_the_pass
from perceptron_gui.gui.panel_parts.followed_picture import (
    DRAWING,
    FollowedPicture,
    followed_picture,
    follows_drawing,
)
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import ViewOptions


def followed_row(frame: Frame, selected: int | None, phase: Phase | None) -> int | None:
    """The selected point, or else the first. The perceptron rule's update is about its own."""
    if frame.trace is None:
        return None
    free = frame.problem.rule.descends or not phase
    if free and selected is not None and selected < len(frame.problem.dataset):
        return selected
    among = frame.trace.batch if phase else frame.problem.training
    return int(among.rows[0])


def picture_to_follow(
    selected: int | None, options: ViewOptions, frame: Frame
) -> FollowedPicture | None:
    if follows_drawing(options, selected):
        return followed_picture(frame, DRAWING, options)
    return followed_picture(frame, followed_row(frame, selected, options.phase), options)


def followed_formulas(
    selected: int | None, options: ViewOptions, frame: Frame
) -> PointFormulas | None:
    """None while there is nothing to train on."""
    row = followed_row(frame, selected, options.phase)
    if row is None or frame.trace is None or frame.after is None:
        return None
    update = Explanation(frame.problem, frame.run.state, frame.after, frame.trace)
    drawing = follows_drawing(options, selected) and followed_picture(frame, DRAWING, options)
    pass_of = update.point if options.phase else update.scored  # only an update has dropout
    point = drawing.point if drawing else pass_of(row)
    notation = options.notation_for(frame)
    if not options.all_digits:
        lost = lost_in_the_pass(frame.problem, point.z)
        notation = notation._replace(round_off=notation.round_off | lost)
    return PointFormulas(update, point, notation)
