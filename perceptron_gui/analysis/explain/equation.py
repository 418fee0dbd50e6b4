"""What a unit of the first layer computes, in standardised units and in the data's own."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.explain.explanation import input_symbols
from perceptron_gui.analysis.explain.notation import linear, short
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.problem import Problem

_PLAIN_INPUTS = ["x₁", "x₂"]


class Equation(NamedTuple):
    raw: str  # such as "2·x₁ − 1·x₂ + 0.5 = 0"
    standardised: str | None  # in u₁, u₂, …; None if the inputs are not standardised
    solved: str | None  # such as "x₂ = 2·x₁ + 0.5"; None unless it is a line in the plane
    scaling: list[str]  # such as "u₁ = (x₁ − 3) / 2"


@np.errstate(all="ignore")
def equation(problem: Problem, parameters: Floats, unit: int = 0) -> Equation:
    """Where a single unit's prediction changes. For any other unit, where its z is 0."""
    network, scaler = problem.network, problem.scaler
    weights, biases = (layers[0] for layers in network.unpack(parameters))
    raw_weights, raw_biases = scaler.to_raw(weights, biases)
    level = network.output.threshold if network.single_unit else 0.0

    def written(w: Floats, b: Floats, names: list[str]) -> str:
        values = [*w[:, unit], b[unit]] if network.bias or b[unit] else list(w[:, unit])
        return f"{linear(values, [*names, ''][: len(values)])} = {short(level)}"

    raw = written(raw_weights, raw_biases, problem.input_names)
    solved = None
    if problem.input_names == _PLAIN_INPUTS:
        solved = _solve(raw_weights[0, unit], raw_weights[1, unit], level - raw_biases[unit])
    if not problem.settings.standardize:
        return Equation(raw, None, solved, [])
    symbols = input_symbols(problem)
    scaling = [
        f"{symbol} = ({name} {'+' if mean < 0 else '−'} {short(abs(mean))}) / {short(std)}"
        for symbol, name, mean, std in zip(symbols, problem.input_names, *scaler, strict=True)
    ]
    return Equation(raw, written(weights, biases, symbols), solved, scaling)


def _solve(w1: float, w2: float, right: float) -> str | None:
    if w2:
        return f"x₂ = {linear([-w1 / w2, right / w2], ['x₁', ''])}"
    return f"x₁ = {short(right / w1)}" if w1 else None
