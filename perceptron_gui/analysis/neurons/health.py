"""Which neurons have stopped learning: dead and saturated ones, judged over all training points."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.core import fast
from perceptron_gui.core.arrays import Bools, Floats
from perceptron_gui.core.problem import Problem

_NEARLY_ALL = 0.95  # the share of points from which a neuron is nearly dead, or saturated


def can_fail(problem: Problem, layer: int) -> bool:
    """Whether a flat region can hold this layer back. The perceptron rule never looks at f′."""
    activation = problem.network.layers[layer].activation
    return problem.rule.descends and (activation.can_die or activation.saturation < np.inf)


class LayerHealth(NamedTuple):
    """Shares of the training points, one for each neuron of a layer."""

    flat_share: Floats  # where f′ is exactly 0
    saturated_share: Floats  # where |z| is beyond the activation's `saturation`

    @property
    def dead(self) -> Bools:
        return self.flat_share >= 1

    @property
    def nearly_dead(self) -> Bools:
        """Flat on 95 % of the points or more, but not on all: no neuron is also `dead`."""
        return (self.flat_share >= _NEARLY_ALL) & ~self.dead

    @property
    def saturated(self) -> Bools:
        """Saturated on 95 % of the points or more."""
        return self.saturated_share >= _NEARLY_ALL


@np.errstate(all="ignore")
def neuron_health(problem: Problem, parameters: Floats) -> list[LayerHealth]:
    """One entry a layer, the output included."""
    network = problem.network
    inputs = problem.training.inputs
    flat = [np.zeros(neurons) for neurons in network.sizes[1:]]
    saturated = [np.zeros_like(counts) for counts in flat]
    for start in range(0, len(inputs), network.chunk):
        forward = network.forward(parameters, inputs[start : start + network.chunk])
        ones = fast.ones(len(forward.a[0]), parameters.dtype)[0]
        for k, layer in enumerate(network.layers):
            z = forward.z[k]
            if layer.activation.can_die:
                flat[k] += ones @ (layer.activation.slope(z, forward.a[k + 1]) == 0)
            elif np.isfinite(layer.activation.saturation):
                saturated[k] += ones @ (np.abs(z) > layer.activation.saturation)
    points = max(1, len(inputs))
    return [LayerHealth(f / points, s / points) for f, s in zip(flat, saturated, strict=True)]
