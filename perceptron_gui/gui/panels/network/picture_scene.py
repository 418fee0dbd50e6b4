"""What the diagram of a network on pictures shows: its weights as pictures. For the worker."""

from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QImage

from perceptron_gui.analysis.explain.explanation import Phase
from perceptron_gui.analysis.explain.notation import rounded
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Network
from perceptron_gui.core.pictures import Shape
from perceptron_gui.core.problem import Problem
from perceptron_gui.gui.kit.pixel_images import picture_image, signed_image
from perceptron_gui.gui.panel_parts.followed_picture import FollowedPicture
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _

# Full colour is never given to a weight under this, so that the pictures grow out of nothing.
_LEAST_FULL_TEMPLATE = 0.35
_LEAST_FULL_HIDDEN = 0.6
_FULL_OVER_USUAL = 2.6  # times the weights' root mean square


class Term(NamedTuple):
    """One part of an equation of pictures."""

    sign: str  # before it
    image: QImage | None  # None for a number
    name: str
    note: str  # under the name, or the number


class PictureScene(NamedTuple):
    followed: FollowedPicture | None
    input: QImage
    squares: QImage  # of every neuron, one below another
    flows: QImage | None  # the first layer's gradient or change, in those phases
    equation: list[Term]  # of an opened neuron of the first layer


def _full_weight(problem: Problem, weights: Floats) -> float:
    """The size of a weight that gets full colour."""
    if not problem.rule.descends:  # one correction adds so much
        least = 1.5 * problem.settings.lr
    elif problem.settings.hidden:  # many neurons share the work, so each has smaller weights
        least = _LEAST_FULL_HIDDEN / np.sqrt(problem.network.sizes[1])
    else:
        least = _LEAST_FULL_TEMPLATE
    usual = float(np.sqrt(np.square(weights).mean()))
    return max(least, _FULL_OVER_USUAL * usual) if np.isfinite(usual) else least


def _largest(values: Floats) -> float:
    return float(np.abs(np.nan_to_num(values)).max()) or 1.0


def _squared(columns: Floats, shape: Shape) -> Floats:
    """(neurons, side, side) from (pixels, neurons), with paper beside pictures that are oblong."""
    spare = [max(shape) - each for each in shape]
    margins = [(pixels // 2, pixels - pixels // 2) for pixels in spare]
    return np.pad(columns.T.reshape(-1, *shape), [(0, 0), *margins])


def _later_squares(network: Network, followed: FollowedPicture | None, side: int) -> Floats:
    """A neuron after the first layer has no picture, so its square has the colour of its a."""
    shades = np.zeros(sum(network.sizes[2:]))
    if followed and len(shades):
        shades = np.concatenate([a / max(1.0, _largest(a)) for a in followed.point.a[2:]])
    return np.broadcast_to(shades[:, None, None], (len(shades), side, side))


@np.errstate(all="ignore")
def picture_scene(
    frame: Frame,
    followed: FollowedPicture | None,
    phase: Phase | None,
    opened: Neuron | None,
    delta: float,
) -> PictureScene:
    """`delta` is the opened neuron's."""
    problem, network = frame.problem, frame.problem.network
    assert problem.dataset.picture
    form = problem.dataset.picture
    shape = form.shape
    side = max(shape)
    first = network.layers[0]
    weights = first.weight_matrix(frame.run.state.parameters)
    full = _full_weight(problem, weights)
    squares = np.concatenate(
        [_squared(weights / full, shape), _later_squares(network, followed, side)]
    )

    shows_gradient = phase == "backward" and problem.rule.descends
    flow, flows = None, None
    if frame.trace and phase in ("backward", "update"):
        flow = first.weight_matrix(frame.trace.gradient if shows_gradient else frame.trace.change)
        flows = signed_image(_squared(flow / _largest(flow), shape).reshape(-1, side))

    pixels = followed.pixels if followed else np.zeros(shape)
    image = picture_image(pixels, form)
    equation = []
    if opened and opened.layer == 0:
        own = weights[:, opened.number].reshape(shape)
        given = followed.point.a[0].reshape(shape) if followed else pixels
        if flow is None:
            equation = _forward(image, given, own, full)
        elif shows_gradient:
            equation = _backward(image, given, delta, flow[:, opened.number].reshape(shape))
        else:
            equation = _update(own, flow[:, opened.number].reshape(shape), full)
    return PictureScene(
        followed=followed,
        input=image,
        squares=signed_image(squares.reshape(-1, side)),
        flows=flows,
        equation=equation,
    )


def _signed(sign: str, values: Floats, full: float, name: str) -> Term:
    note = _("up to ±{value}").format(value=rounded(float(np.abs(values).max())))
    return Term(sign, signed_image(values / full), name, note)


def _forward(image: QImage, given: Floats, weights: Floats, full: float) -> list[Term]:
    return [
        Term("", image, _("picture"), ""),
        _signed("×", weights, full, _("weights")),
        _signed("=", given * weights, full, _("products")),
    ]


def _backward(image: QImage, given: Floats, delta: float, gradient: Floats) -> list[Term]:
    return [
        Term("", image, _("picture"), ""),
        Term("×", None, "δ", rounded(delta)),
        _signed("=", given * delta, _largest(given * delta), _("this picture's gradient")),
        _signed("→", gradient, _largest(gradient), _("the batch's gradient")),
    ]


def _update(weights: Floats, change: Floats, full: float) -> list[Term]:
    """A small change has a colour scale of its own, or it could not be seen."""
    return [
        _signed("", weights, full, _("weights")),
        _signed("+", change, min(full, _largest(change)), _("change Δw")),
        _signed("=", weights + change, full, _("new weights")),
    ]
