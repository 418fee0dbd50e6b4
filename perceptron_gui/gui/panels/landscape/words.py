"""The words with the loss surface: its axes, its scale, and what it leaves out."""

import math

import numpy as np

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.surface.paths import share_held
from perceptron_gui.analysis.surface.relief import Relief, Scale
from perceptron_gui.core.problem import Problem
from perceptron_gui.formatting import figure, percent
from perceptron_gui.gui.panels.landscape.scene import Scene
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _


def height_name(problem: Problem) -> str:
    return _("Loss + penalty") if problem.settings.penalised else _(problem.rule.score_title)


def axis_names(relief: Relief) -> list[str]:
    if (pair := relief.plane.pair) is None:
        return [_("Direction 1"), _("Direction 2")]
    return [symbols.parameter(relief.terrain.problem.network, index) for index in pair]


def scale_ticks(scale: Scale) -> list[str]:
    """With as few digits as tell them apart."""
    if scale.flat:
        return [figure(scale.low)]
    levels = [scale.loss(height) for height in (0, 0.25, 0.5, 0.75, 1)]
    versions = [[figure(level, digits) for level in levels] for digits in range(3, 16)]
    return next((ticks for ticks in versions if len(set(ticks)) == len(ticks)), versions[-1])


def notice_of(scale: Scale) -> str:
    if scale.low == math.inf:
        return _("Here the loss is too large to calculate.")
    return _("The loss is the same everywhere on this plane.") if scale.flat else ""


def notes_of(frame: Frame, scene: Scene, any_off: bool) -> list[str]:
    problem, notes = frame.problem, []
    paths = [track.path for track in scene.tracks.values()]
    if (size := problem.network.size) > 2:
        notes.append(_about_the_plane(scene, size))
    if any_off:
        notes.append(_("Dashed: off this surface."))
    if elsewhere := len(frame.frames) - len(paths):
        message = _("Runs with another loss surface are not drawn: {count}.")
        notes.append(message.format(count=elsewhere))
    if scene.tracks[frame.lineup.chosen].path.states[0].step:
        notes.append(_("The path begins where the surface was last changed."))
    if not scene.plan.framing.equal_scales:
        notes.append(_("The axes have different scales."))
    if len(scene.terrain.sample.rows) < problem.size:
        message = _("Estimated from {count:,} of {total:,} training points.")
        notes.append(message.format(count=len(scene.terrain.sample.rows), total=problem.size))
    if (stride := max(int(np.diff(path.steps).max(initial=1)) for path in paths)) > 1:
        notes.append(_("The path shows one step in {count:,}.").format(count=stride))
    return notes


def _about_the_plane(scene: Scene, size: int) -> str:
    if scene.plane.pair is not None:
        one = _("This is a slice: the third parameter is held fixed.")
        many = _("This is a slice: {count:,} other parameters are held fixed.")
        return (one if size == 3 else many).format(count=size - 2)
    share = share_held([track.path for track in scene.tracks.values()])
    if math.isnan(share):
        return _(
            "Of {count:,} parameters, this is the plane that the path will stay closest to."
        ).format(count=size)
    if scene.plan.steps != max(track.path.states[-1].step for track in scene.tracks.values()):
        message = _(
            "This is the principal plane of the path up to step {step:,}. It holds {share} of the "
            "path so far."
        )
        return message.format(step=scene.plan.steps, share=percent(min(share, 0.999)))
    message = _("The plane of the path's two principal directions holds {share} of its variance.")
    return message.format(share=percent(min(share, 0.999)))
