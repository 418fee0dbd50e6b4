"""Every layer at once: how its z, a and δ are spread over the points and its neurons.

It is a pass that scores, so there is no dropout. δ is each point's own, before the 1/n.
"""

import math
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.workload import at_most, work_per_point
from perceptron_gui.core.activations import Activation
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.problem import Problem
from perceptron_gui.formatting import figure

BINS = 41  # odd, so that values that fade gather in one bin in the middle
_MOST_POINTS = 400
_FEWEST_POINTS = 32
_WORK = 500_000  # as `work_per_point` counts it
_REACH_IN_RMS = 4  # a few far values must not squeeze all the others into one bin
_SMALLEST_REACH = 1e-300
_LARGEST_REACH = 1e300


class Histogram(NamedTuple):
    """Of one layer's z, a or δ. If any value has overflowed, `rms` is infinite."""

    shares: Floats  # of the values, in each bin. The two outer bins also hold those beyond them.
    reach: float  # the bins divide −reach … reach evenly
    rms: float
    overflowed: float  # the share that is not finite, and so is in no bin

    @property
    def edges(self) -> Floats:
        return np.linspace(-self.reach, self.reach, BINS + 1)

    @property
    def shown_rms(self) -> str:
        """The picture and the diagnosis both write it so."""
        return figure(self.rms, 2)


class LayerDistribution(NamedTuple):
    z: Histogram
    a: Histogram
    delta: Histogram
    saturated: float | None  # the share of the values of z; None if this activation cannot be
    dead: float | None  # the share of the neurons whose f′ is 0 on all these points; likewise


class Distributions(NamedTuple):
    layers: list[LayerDistribution]  # the output is the last; none if there are no points
    points: int  # all the training points, or a fixed sample of them


@np.errstate(all="ignore")
def layer_distributions(problem: Problem, parameters: Floats, shared: bool = True) -> Distributions:
    """With `shared`, all the layers have one range for z, one for a and one for δ.

    That shows values fade or explode. Without it, each layer has its own, which shows their shape.
    """
    if not problem.size:
        return Distributions([], 0)
    network = problem.network
    affordable = min(_MOST_POINTS, _WORK // work_per_point(network))
    sample = at_most(problem.training, max(_FEWEST_POINTS, affordable))
    forward = network.forward(parameters, sample.inputs)
    delta = problem.loss.delta(forward.z[-1], forward.a[-1], sample.targets, network.output)
    deltas = network.backward(forward, delta)[0]
    z_histograms = _histograms(forward.z, shared)
    a_histograms = _histograms(forward.a[1:], shared)
    delta_histograms = _histograms(deltas, shared)
    layers = [
        LayerDistribution(
            z=z_histograms[k],
            a=a_histograms[k],
            delta=delta_histograms[k],
            saturated=_saturated(layer.activation, forward.z[k]),
            dead=_dead(layer.activation, forward.z[k]),
        )
        for k, layer in enumerate(network.layers)
    ]
    return Distributions(layers, len(sample.rows))


def _saturated(activation: Activation, z: Floats) -> float | None:
    if activation.saturation == math.inf:
        return None
    return float(np.count_nonzero(np.abs(z) > activation.saturation) / z.size)


def _dead(activation: Activation, z: Floats) -> float | None:
    if not activation.can_die:
        return None
    flat = (activation.slope_at(z) == 0) & ~np.isnan(z)
    return float(flat.all(axis=0).mean())


class _Spread(NamedTuple):
    """Of those values that are finite."""

    values: Floats
    rms: float
    reach: float  # that nearly all of them lie within


def _spread(layer: Floats) -> _Spread:
    values = layer[np.isfinite(layer)].astype(float, copy=False)
    largest = float(np.abs(values).max(initial=0))
    if not largest:
        return _Spread(values, rms=0.0, reach=0.0)
    scaled = values / largest  # or the squares could overflow or vanish
    rms = largest * math.sqrt(scaled @ scaled / len(values))
    return _Spread(values, rms, min(largest, _REACH_IN_RMS * rms))


def _histograms(layers: list[Floats], shared: bool) -> list[Histogram]:
    spreads = [_spread(layer) for layer in layers]
    widest = max(spread.reach for spread in spreads)
    return [
        _histogram(spread, layer.size, _round_up(widest if shared else spread.reach))
        for spread, layer in zip(spreads, layers, strict=True)
    ]


def _histogram(spread: _Spread, count: int, reach: float) -> Histogram:
    places = spread.values / reach * (BINS / 2) + BINS / 2
    bins = np.minimum(np.maximum(places, 0), BINS - 1).astype(np.intp)
    shares = np.bincount(bins, minlength=BINS) / count  # several times as fast as np.histogram
    overflowed = 1 - len(spread.values) / count
    return Histogram(shares, reach, math.inf if overflowed else spread.rms, overflowed)


def _round_up(reach: float) -> float:
    """To 1, 2 or 5 times a power of ten, so that the axis holds still while the run trains."""
    if not reach:
        return 1.0
    reach = min(max(reach, _SMALLEST_REACH), _LARGEST_REACH)
    power = math.floor(math.log10(reach))
    steps = (float(f"{digit}e{power}") for digit in (1, 2, 5, 10))
    return next(step for step in steps if step >= reach)
