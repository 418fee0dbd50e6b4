"""The picture that every view follows: the drawing on the pad, or one of the data."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.explain.explanation import PointPass
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.pictures import (
    FILL,
    PictureFormat,
    Pixels,
    as_inputs,
    render_centred,
    render_in_place,
    shifted,
)
from perceptron_gui.formatting import class_label
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import Stroke, ViewOptions
from perceptron_gui.i18n import _

DRAWING = -1  # in the place of a row


class FollowedPicture(NamedTuple):
    row: int
    pixels: Floats  # (height, width), as the network gets them
    point: PointPass  # a drawing has no class, so it has no δ and no loss
    predicted: int | None  # None while the network favours no class
    name: str


def drawn_inputs(options: ViewOptions, picture: PictureFormat) -> Floats:
    """The drawing on the pad, as one row of inputs."""
    pixels = _rendered(options.strokes, options.centring, picture)
    return as_inputs(shifted(pixels, options.shift, 0))


@lru_cache(maxsize=4)  # several panels ask for the same drawing, frame after frame
def _rendered(strokes: tuple[Stroke, ...], centring: bool, picture: PictureFormat) -> Pixels:
    if centring:
        return render_centred(strokes, picture.shape, picture.fill or FILL)
    return render_in_place(strokes, picture.shape, (1, 1))


def follows_drawing(options: ViewOptions, selected: int | None) -> bool:
    """The phases explain an update, in which a drawing has no part."""
    return bool(options.strokes) and selected is None and options.phase is None


@np.errstate(all="ignore")
def followed_picture(frame: Frame, row: int | None, options: ViewOptions) -> FollowedPicture | None:
    """`row` is what `followed_row` gives, or DRAWING."""
    problem, dataset = frame.problem, frame.problem.dataset
    if row is None or dataset.picture is None:
        return None
    if row == DRAWING:
        inputs = drawn_inputs(options, dataset.picture)
        name = _("Your drawing")
    else:
        inputs = dataset.points[row]
        label = class_label(dataset.classes[dataset.labels[row]])
        name = _("Picture {number:,}").format(number=row + 1) + f" · {label}"
    features = inputs.astype(float)
    forward = problem.network.forward(frame.run.state.parameters, problem.inputs_at(features[None]))
    z = [each[0] for each in forward.z]
    a = [each[0] for each in forward.a]
    no_deltas = [np.zeros_like(each) for each in z]
    point = PointPass(row, None, features, z, a, no_deltas, no_deltas[-1], np.nan)
    task = problem.classification
    predicted = None if task.undecided(forward.z[-1]) else int(task.predict(forward.z[-1])[0])
    return FollowedPicture(row, inputs.reshape(dataset.picture.shape), point, predicted, name)
