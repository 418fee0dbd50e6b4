"""The slow part of the Network view, which the worker does for each frame."""

from typing import NamedTuple

from PySide6.QtGui import QImage

from perceptron_gui.analysis.boundary.surfaces import data_extent
from perceptron_gui.analysis.explain.formulas import PointFormulas
from perceptron_gui.analysis.neurons.maps import affordable_size, neuron_maps
from perceptron_gui.gui.panel_parts.followed_point import followed_formulas, picture_to_follow
from perceptron_gui.gui.panel_parts.health_watch import Judgement
from perceptron_gui.gui.panels.network.neuron_layout import as_in_a_textbook
from perceptron_gui.gui.panels.network.picture_scene import PictureScene, picture_scene
from perceptron_gui.gui.panels.network.thumbnails import atlas, neuron_colours
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import ViewOptions

# The work that the thumbnails may take, and their largest side.
_WORK_MOVING, _SIDE_MOVING = 25_000, 32
_WORK_RESTING, _SIDE_RESTING = 600_000, 72


class Computed(NamedTuple):
    formulas: PointFormulas | None
    thumbnails: QImage | None
    judgement: Judgement | None = None
    pictures: PictureScene | None = None


def compute(selected: int | None, options: ViewOptions, judge: bool, frame: Frame) -> Computed:
    """With `judge`, it looks for dead and saturated neurons if that is quick."""
    formulas = followed_formulas(selected, options, frame)
    if frame.problem.dataset.picture:
        pictures = _pictures(selected, options, frame, formulas)
        return Computed(formulas, pictures.squares, pictures=pictures)
    judgement = Judgement.if_quick(frame) if judge else None
    return Computed(formulas, _thumbnails(selected, options, frame), judgement)


def _thumbnails(selected: int | None, options: ViewOptions, frame: Frame) -> QImage | None:
    problem, network = frame.problem, frame.problem.network
    if as_in_a_textbook(network):
        return None
    if frame.moving:
        size = affordable_size(network, _WORK_MOVING, _SIDE_MOVING)
    else:
        size = affordable_size(network, _WORK_RESTING, _SIDE_RESTING)
    cut = options.cut(problem, selected)
    maps = neuron_maps(problem, frame.run.state.parameters, data_extent(problem, cut), size, cut)
    return atlas(maps, neuron_colours(problem))


def _pictures(
    selected: int | None, options: ViewOptions, frame: Frame, formulas: PointFormulas | None
) -> PictureScene:
    opened = options.opened
    if opened and opened != opened.nearest_in(frame.problem.network):  # of another network
        opened = None
    delta = formulas.point.delta[opened.layer][opened.number] if formulas and opened else 0.0
    followed = picture_to_follow(selected, options, frame)
    if followed and formulas and formulas.point.masks:  # the update's pass, and not a score's
        followed = followed._replace(point=formulas.point)
    return picture_scene(frame, followed, options.phase, opened, delta)
