"""The points and weights of an exported script, as Python literals with every digit."""

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Network
from perceptron_gui.core.run import Segment
from perceptron_gui.files.script.model import block, layer_marks

_WIDTH = 96


def training_points(segment: Segment) -> Floats:
    dataset = segment.dataset
    return np.column_stack([dataset.points, dataset.labels])[~dataset.validating]


def named_parameters(network: Network, flat: Floats) -> dict[str, Floats]:
    named = {}
    for k, weights, biases in zip(layer_marks(network), *network.unpack(flat), strict=True):
        named[f"W{k}"] = weights
        if network.bias:
            named[f"b{k}"] = biases
    return named


def points_code(points: Floats) -> str:
    return listed([repr([*row[:-1], int(row[-1])]) for row in points.tolist()])


def array_code(array: Floats) -> str:
    return listed(list(map(array_code, array) if array.ndim > 1 else map(repr, array.tolist())))


def listed(items: list[str], brackets: str = "[]") -> str:
    """`items` in brackets: on one line if they fit, else as many to a line as do."""
    opening, closing = brackets[0], brackets[1]
    if sum(len(item) + 2 for item in items) <= _WIDTH - 20:
        return f"{opening}{', '.join(items)}{closing}"
    lines: list[str] = []
    for item in items:
        if lines and opening == "[" and len(lines[-1]) + len(item) < _WIDTH - 4:
            lines[-1] += f" {item},"
        else:
            lines.append(f"{item},")
    return f"{block(opening, *lines)}\n{closing}"
