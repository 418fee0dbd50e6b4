"""What the diagram of a network on pictures shows: its weights as pictures. For the worker."""

from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QImage

from perceptron_gui.analysis.explain.explanation import Phase
from perceptron_gui.analysis.explain.notation import rounded
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.pictures import Shape
from perceptron_gui.gui.kit.pixel_images import ink_image, signed_image
from perceptron_gui.gui.panel_parts.followed_picture import FollowedPicture
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _

# Full colour is never given to a weight under this, so that the pictures grow out of nothing.
_LEAST_FULL_TEMPLATE, _LEAST_FULL_HIDDEN = 0.35, 0.6
_FULL_OVER_USUAL = 2.6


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


def _full(values: Floats, least: float) -> float:
    """The size that gets full colour."""
    usual = float(np.sqrt(np.square(values).mean())) if values.size else 0.0
    return max(least, _FULL_OVER_USUAL * usual) if np.isfinite(usual) else least


def _largest(values: Floats) -> float:
    return float(np.abs(np.nan_to_num(values)).max()) or 1.0


def _squared(columns: Floats, shape: Shape) -> Floats:
    """(neurons, side, side) from (pixels, neurons), with paper beside pictures that are oblong."""
    side, pictures = max(shape), columns.T.reshape(-1, *shape)
    spare = [(side - each) for each in shape]
    return np.pad(pictures, [(0, 0), *((n // 2, n - n // 2) for n in spare)])


@np.errstate(all="ignore")
def picture_scene(
    frame: Frame,
    followed: FollowedPicture | None,
    phase: Phase | None,
    opened: Neuron | None,
    delta: float,
) -> PictureScene:
    """`delta` is the opened neuron's."""
    network, picture = frame.problem.network, frame.problem.dataset.picture
    assert picture
    first, side = network.layers[0], max(picture.shape)
    weights = first.weight_matrix(frame.run.state.parameters)
    least = _LEAST_FULL_TEMPLATE
    if len(network.layers) > 1:  # many neurons share the work, so each has smaller weights
        least = _LEAST_FULL_HIDDEN / np.sqrt(network.sizes[1])
    if not frame.problem.rule.descends:  # one correction adds so much
        least = 1.5 * frame.problem.settings.lr
    full = _full(weights, least)
    # A later neuron has no picture, so its square takes the colour of its output.
    later = np.zeros(sum(network.sizes[2:]))
    if followed and len(later):
        later = np.concatenate([a / max(1.0, _largest(a)) for a in followed.point.a[2:]])
    flat = np.broadcast_to(later[:, None, None], (len(later), side, side))
    squares = np.concatenate([_squared(weights / full, picture.shape), flat])
    flow = None
    if frame.trace and phase in ("backward", "update"):
        descends = phase == "backward" and frame.problem.rule.descends
        flow = first.weight_matrix(frame.trace.gradient if descends else frame.trace.change)
    flows = None
    if flow is not None:
        flows = signed_image(_squared(flow / _largest(flow), picture.shape).reshape(-1, side))
    pixels = followed.pixels if followed else np.zeros(picture.shape)
    equation = []
    if opened and opened.layer == 0:
        own = weights[:, opened.number].reshape(picture.shape)
        own_flow = None if flow is None else flow[:, opened.number].reshape(picture.shape)
        given = followed.point.a[0].reshape(picture.shape) if followed else pixels
        if own_flow is None:
            equation = _forward(pixels, given, own, full)
        elif phase == "backward" and frame.problem.rule.descends:
            equation = _backward(pixels, given, delta, own_flow)
        else:
            equation = _update(own, own_flow, full)
    return PictureScene(
        followed, ink_image(pixels), signed_image(squares.reshape(-1, side)), flows, equation
    )


def _signed(sign: str, values: Floats, full: float, name: str) -> Term:
    note = _("up to ±{value}").format(value=rounded(float(np.abs(values).max())))
    return Term(sign, signed_image(values / full), name, note)


def _forward(pixels: Floats, given: Floats, weights: Floats, full: float) -> list[Term]:
    return [
        Term("", ink_image(pixels), _("picture"), ""),
        _signed("×", weights, full, _("weights")),
        _signed("=", given * weights, full, _("products")),
    ]


def _backward(pixels: Floats, given: Floats, delta: float, gradient: Floats) -> list[Term]:
    return [
        Term("", ink_image(pixels), _("picture"), ""),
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
