"""The textbook's symbols: w₃₁⁽²⁾ is the weight in layer 2 from input 3 to neuron 1."""

from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.core.network import Network
from perceptron_gui.core.problem import Problem
from perceptron_gui.formatting import subscript

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def _marked(letter: str, network: Network, layer: int, source: int | None, number: int) -> str:
    """A lone neuron needs no number, and a lone layer none either."""
    indices = [] if source is None else [source + 1]
    if network.sizes[layer + 1] > 1:
        is_output = layer == len(network.layers) - 1
        indices.append(network.output_numbers[number] if is_output else number + 1)
    separator = "," if max(*network.layers[layer].shape, *indices, 0) > 9 else ""
    symbol = letter + separator.join(map(subscript, indices))
    if len(network.layers) == 1 or letter == "y":
        return symbol
    return f"{symbol}⁽{str(layer + 1).translate(_RAISED)}⁾"


def parameter(network: Network, index: int) -> str:
    layer, source, number = network.locate(index)
    return _marked("b" if source is None else "w", network, layer, source, number)


def neuron(problem: Problem, letter: str, which: Neuron) -> str:
    """Its z, a, δ or y. The a of an input is x₁, or u₁ once it is standardised."""
    if which.layer == INPUTS:
        standardised = f"u{subscript(which.number + 1)}"
        return standardised if problem.settings.standardize else problem.input_symbols[which.number]
    if letter == "a" and not problem.rule.descends:
        letter = "ŷ"
    return _marked(letter, problem.network, which.layer, None, which.number)


def source(problem: Problem, layer: int, number: int) -> str:
    """What a weight of `layer` multiplies."""
    return neuron(problem, "a", Neuron(layer - 1, number))


def as_operand(name: str) -> str:
    """A column's name, such as sky=rain, in brackets if it could pass for part of a formula."""
    return f"({name})" if any(sign in name for sign in "=+-−") else name


def inputs(problem: Problem) -> list[str]:
    return [source(problem, 0, k) for k in range(len(problem.input_names))]


def direction(problem: Problem, number: int | None = None, as_factor: bool = False) -> str:
    """Of one perceptron's correction, or of any. d is the class as ±1 for a mistake, or else 0."""
    d, y, predicted = (
        letter if number is None else neuron(problem, letter, Neuron(0, number)) for letter in "dyŷ"
    )
    if problem.settings.zero_is_mistake:
        return d
    return f"({y} − {predicted})" if as_factor else f"{y} − {predicted}"
