"""Starting weights."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Layer, Network
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.streams import Stream
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _

SCALES = {"small": 0.01, "large": 3.0, "zeros": 0.0}
RECTIFIER_BIAS = 0.05  # enough to keep a neuron with small weights alive at the start
# Start 0 continues the seed's stream after the 200 × 2 draws of the default blobs. That is the
# classic reference experiment, and it gives the same start whatever the data.
_BLOB_DRAWS = 400


def starting_parameters(settings: Settings, network: Network, pictures: bool = False) -> Floats:
    """The same standard normal draws for any activation, loss and rate; only the scale differs."""
    if settings.start == 0:
        random: Any = np.random.RandomState(settings.seed)
        random.standard_normal(_BLOB_DRAWS)
    else:
        random = np.random.default_rng([settings.seed, Stream.INITIAL_WEIGHTS, settings.start])
    parameters = np.zeros(network.size)
    for layer in network.layers:
        scale = _scale(_method(settings, layer, pictures), layer) * settings.init_scale
        draws = random.standard_normal(layer.shape).ravel()
        parameters[layer.weights] = draws * scale + 0.0  # adding 0 turns −0 into 0
        if settings.init == "auto" and layer.activation.rectifier:
            parameters[layer.biases] = RECTIFIER_BIAS
    if settings.weights is not None:
        shapes = [layer.shape for layer in network.layers]
        parameters[network.is_weight] = _given("weights", settings.weights, shapes)
    if settings.biases is not None:
        widths = [layer.shape[1:] for layer in network.layers]
        parameters[~network.is_weight] = _given("biases", settings.biases, widths)
    return parameters


def _method(settings: Settings, layer: Layer, pictures: bool) -> str:
    """The initialisation of this layer, with "auto" spelled out."""
    if settings.init != "auto":
        return settings.init
    # Random weights would stay in the weights' pictures as noise. A deep network needs them.
    if pictures and len(settings.hidden) <= 1:
        return "small" if settings.hidden else "zeros"
    if not settings.hidden:
        return settings.rule.init
    return "he" if layer.activation.rectifier else "xavier"


def _scale(method: str, layer: Layer) -> float:
    """The standard deviation of the weights."""
    inputs, outputs = layer.shape
    if method == "he":
        return float(np.sqrt(2 / inputs))
    if method == "xavier":
        return float(np.sqrt(2 / (inputs + outputs)))
    return SCALES[method]


def _given(name: str, layers: Sequence[Any], shapes: Sequence[tuple[int, ...]]) -> Floats:
    found = [np.array(layer, dtype=object).shape for layer in layers]
    if found != list(shapes):
        message = _("{name} must have the shapes {wanted}, one for each layer, but has {found}.")
        raise UserError(message.format(name=name, wanted=list(shapes), found=found))
    return np.concatenate([np.ravel(layer) for layer in layers])
