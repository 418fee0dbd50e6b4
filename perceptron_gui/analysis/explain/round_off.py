"""Which numbers of an update differ from 0 only by round-off.

Being small is not enough: a vanishing gradient is small, and true. A number is round-off if it is
negligible beside the others in the same sum.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from perceptron_gui.analysis.neurons.edges import ends
from perceptron_gui.analysis.workload import at_most
from perceptron_gui.core.arrays import Bools, Floats
from perceptron_gui.core.precision import PRECISIONS
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.training import Trace

_SAMPLE = 2_000  # points, which are enough to know how large an input is
NEGLIGIBLE = PRECISIONS["float64"].negligible  # in the data, which is always float64


def round_off(problem: Problem, parameters: Floats, trace: Trace | None) -> frozenset[float]:
    """The sizes of those parameters, and of those gradients and changes in `trace`."""
    if trace is None:
        return frozenset()
    cancelled = _cancelled(problem, trace)
    found = [trace.gradient[cancelled], trace.change[cancelled & _tiny(problem, trace.change)]]
    for values in (parameters, parameters + trace.change):
        found.append(values[_without_effect(problem, values)])
    return frozenset(np.abs(np.concatenate(found)).tolist())


def lost_in_the_pass(problem: Problem, values: Iterable[Floats]) -> frozenset[float]:
    """The sizes of those z that are round-off beside what a z usually is."""
    sizes = np.abs(np.concatenate(list(values)))
    lost = (sizes > 0) & (sizes < problem.precision.negligible * _usual_size(problem))
    return frozenset(sizes[lost].tolist())


def _usual_size(problem: Problem) -> float:
    """Of a z. Classes part on a scale of 1, and so do standardised targets; others have none.

    Nor has float32, whose round-off beside 1 is as large as a true z in a deep network can be.
    """
    if problem.precision.negligible > NEGLIGIBLE:
        return 0.0
    return 1.0 if problem.standardizes_targets or not problem.dataset.regression else 0.0


@lru_cache(maxsize=2)
def _largest_inputs(problem: Problem) -> Floats:
    largest: Floats = np.abs(at_most(problem.training, _SAMPLE).inputs).max(axis=0)
    return largest


def _tiny(problem: Problem, values: Floats) -> Bools:
    tiny: Bools = (values != 0) & (np.abs(values) < problem.precision.negligible)
    return tiny


@np.errstate(all="ignore")
def _cancelled(problem: Problem, trace: Trace) -> Bools:
    """Gradients in which the shares of the points cancel out."""
    tiny = _tiny(problem, trace.gradient)
    shares = np.zeros(problem.network.size)
    for layer, a, delta in zip(problem.network.layers, trace.forward.a, trace.deltas, strict=False):
        if tiny[layer.weights].any():
            shares[layer.weights] = (np.abs(a).T @ np.abs(delta)).ravel() / len(delta)
        if tiny[layer.biases].any():
            shares[layer.biases] = np.abs(delta).mean(axis=0)
    return tiny & (np.abs(trace.gradient) < problem.precision.negligible * shares)


@np.errstate(all="ignore")
def _without_effect(problem: Problem, parameters: Floats) -> Bools:
    """Parameters whose term is lost in their neuron's z. Of the weights, only the first layer's."""
    network = problem.network
    tiny = _tiny(problem, parameters)
    if not tiny.any():
        return tiny
    first = network.layers[0]
    terms = np.abs(parameters)
    neurons = ends(network)[1]
    terms[first.weights] *= _largest_inputs(problem).repeat(first.shape[1])
    largest = np.full(sum(network.sizes), _usual_size(problem))
    np.maximum.at(largest, neurons, terms)
    tiny[first.biases.stop :] &= ~network.is_weight[first.biases.stop :]
    lost: Bools = tiny & (terms < problem.precision.negligible * largest[neurons])
    return lost
