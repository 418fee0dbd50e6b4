"""A network's shape, its forward pass and its backward pass.

The parameters are one flat vector: layer by layer, the (inputs, outputs) weights row by row and
then the biases. A leading axis makes it a stack of networks, and the same code serves.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from perceptron_gui.core import fast
from perceptron_gui.core.activations import ACTIVATIONS, Activation
from perceptron_gui.core.arrays import Bools, Floats
from perceptron_gui.core.cancelling import stop_if_cancelled
from perceptron_gui.core.dropout import Dropout
from perceptron_gui.formatting import subscript

# Values per layer that one forward pass may hold. Beyond it, arrays fall out of the cache.
CHUNK_VALUES = 32_768

Outputs = tuple[Floats, Floats]  # the last layer's z and a


class Layer(NamedTuple):
    """A layer of neurons, and where its parameters are."""

    shape: tuple[int, int]  # (inputs, outputs)
    weights: slice  # where they lie in the flat vector
    biases: slice  # empty without a bias
    activation: Activation

    def weight_matrix(self, parameters: Floats) -> Floats:
        return parameters[..., self.weights].reshape(parameters.shape[:-1] + self.shape)


class Pass(NamedTuple):
    """A forward pass. Layer k has input `a[k]`, sum `z[k]` and output `a[k + 1]`."""

    z: list[Floats]
    a: list[Floats]
    weights: list[Floats]
    dropout: Dropout | None  # with it, a hidden layer's a is f(z)·m/(1 − p)


class Network:
    """The shape of a network and its maths. It holds no weights: they are passed in."""

    def __init__(
        self,
        sizes: Sequence[int],
        activations: Sequence[str],
        bias: bool,
        output_numbers: Sequence[int] | None = None,
    ) -> None:
        self.output_numbers = tuple(output_numbers or range(1, sizes[-1] + 1))  # in formulas
        self.sizes = tuple(sizes)  # inputs, each hidden layer, outputs
        self.activations = tuple(activations)  # a name for each layer, the output included
        self.bias = bias
        self.shape = self.sizes, bias  # networks of one shape have the same parameters
        self.layers: list[Layer] = []
        self.size = 0  # the number of parameters
        for (inputs, outputs), name in zip(pairwise(sizes), activations, strict=True):
            weights = slice(self.size, self.size + inputs * outputs)
            biases = slice(weights.stop, weights.stop + (outputs if bias else 0))
            self.layers.append(Layer((inputs, outputs), weights, biases, ACTIVATIONS[name]))
            self.size = biases.stop
        self.output = self.layers[-1].activation
        self.single_neuron = self.sizes[1:] == (1,)
        self.neurons = sum(self.sizes[1:])
        self.chunk = CHUNK_VALUES // max(self.sizes[1:])  # points

    def forward(
        self, parameters: Floats, inputs: Floats, *, dropout: Dropout | None = None
    ) -> Pass:
        """Layer by layer. `inputs` is (points, inputs). Only training passes a `dropout`."""
        stop_if_cancelled()
        stacked = parameters.ndim > 1
        a = np.asarray(inputs)
        every_z = []
        every_a = [a]
        every_w = []
        for k, (shape, weights, biases, activation) in enumerate(self.layers):
            w, b = fast.weights_and_biases(parameters, shape, weights, biases)
            z = a @ w if stacked else a.dot(w)  # the same, with half the overhead
            if self.bias:
                z += b
            a = activation.f(z)
            if dropout and k < len(dropout.masks):
                a = dropout.apply(k, a)
            every_z.append(z)
            every_a.append(a)
            every_w.append(w)
        return Pass(every_z, every_a, every_w, dropout)

    def backward(self, forward: Pass, delta: Floats) -> tuple[list[Floats], Floats]:
        """From the output's δ: every layer's δ, and the flat gradient of the mean loss.

        ∂L/∂W = aᵀδ / n and ∂L/∂b = Σδ / n; the layer before has δ = (δ·Wᵀ) f′(z).
        """
        points = delta.shape[-2]
        times = fast.matrix_product(delta.ndim - 2)
        ones = fast.ones(points, delta.dtype)
        z, a, weights, dropout = forward
        # Both lists are filled from the last layer to the first.
        deltas = []
        sums = []
        for k in range(len(z) - 1, -1, -1):
            deltas.append(delta)
            if self.bias:
                sums.append(times(ones, delta))  # Σδ
            sums.append(times(a[k].mT, delta))  # aᵀδ
            if k > 0:
                delta = times(delta, weights[k].mT)
                activation = self.layers[k - 1].activation
                if dropout:
                    delta = dropout.apply(k - 1, delta * activation.slope_at(z[k - 1]))
                else:
                    delta *= activation.slope(z[k - 1], a[k])
        gradient = fast.flat(sums[::-1])
        gradient /= float(points)
        return deltas[::-1], gradient

    @np.errstate(all="ignore")
    def outputs(self, parameters: Floats, inputs: Floats) -> Outputs:
        """The last layer's z and a, for any number of points in bounded memory."""
        chunk = self.chunk
        if len(inputs) <= chunk:
            forward = self.forward(parameters, inputs)
            return forward.z[-1], forward.a[-1]
        starts = range(0, len(inputs), chunk)
        return joined([self.outputs(parameters, inputs[i : i + chunk]) for i in starts])

    def stack_parts(self, members: int, points: int) -> list[slice]:
        """Groups of a stack's members, each small enough for one pass over so many points."""
        size = max(1, CHUNK_VALUES // max(points * max(self.sizes[1:]), self.size))
        return [slice(first, first + size) for first in range(0, members, size)]

    def unpack(self, parameters: Floats) -> tuple[list[Floats], list[Floats]]:
        """Copies of each layer's weight matrix and biases (zeros when there is no bias)."""
        weights = [layer.weight_matrix(parameters).copy() for layer in self.layers]
        if not self.bias:
            return weights, [np.zeros(layer.shape[1], parameters.dtype) for layer in self.layers]
        return weights, [parameters[..., layer.biases].copy() for layer in self.layers]

    @cached_property
    def is_weight(self) -> Bools:
        """Which parameters are weights. The others are biases, which take no penalty."""
        mask = np.zeros(self.size, dtype=bool)
        for layer in self.layers:
            mask[layer.weights] = True
        return mask

    def locate(self, index: int) -> tuple[int, int | None, int]:
        """A parameter's layer, the input it weighs (None for a bias), and the neuron it feeds."""
        k = next(k for k, layer in enumerate(self.layers) if index < layer.biases.stop)
        inputs, outputs = self.layers[k].shape
        source, neuron = divmod(index - self.layers[k].weights.start, outputs)
        return k, source if source < inputs else None, neuron

    def parameter_name(self, index: int) -> str:
        """w₁ or b in a single neuron; else W2[3,1] (layer 2, input 3, neuron 1) or b2[1]."""
        k, source, neuron = self.locate(index)
        if self.single_neuron:
            return "b" if source is None else f"w{subscript(source + 1)}"
        if source is None:
            return f"b{k + 1}[{neuron + 1}]"
        return f"W{k + 1}[{source + 1},{neuron + 1}]"


def joined(parts: Sequence[Outputs]) -> Outputs:
    """The outputs on all the points, from those on each chunk."""
    z, a = zip(*parts, strict=True)
    return np.concatenate(z, axis=-2), np.concatenate(a, axis=-2)
