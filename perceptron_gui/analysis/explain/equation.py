"""What a neuron of the first layer computes, in standardised units and in the data's own."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.boundary.surfaces import undecided
from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.explain.notation import Notation
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.problem import Problem
from perceptron_gui.i18n import _

_PLAIN_INPUTS = ["x₁", "x₂"]


class Equation(NamedTuple):
    raw: str  # such as "2·x₁ − 1·x₂ + 0.5 = 0"
    standardised: str | None  # in u₁, u₂, …; None if the inputs are not standardised
    solved: str | None  # such as "x₂ = 2·x₁ + 0.5"; None unless it is a line in the plane
    scaling: list[str]  # such as "u₁ = (x₁ − 3) / 2"


def is_linear_regression(problem: Problem) -> bool:
    network = problem.network
    return problem.dataset.regression and len(network.layers) == 1 and network.output.linear


def why_no_line(problem: Problem, parameters: Floats, neuron: int) -> str | None:
    """Ask this before showing an `equation`: weights that are round-off describe nothing."""
    network = problem.network
    if is_linear_regression(problem):
        return None
    if not network.layers[0].weight_matrix(parameters)[:, neuron].any():
        return _("Every weight is 0, so there is no line yet.")
    # A hidden neuron has its line even where the layers after it cancel it out.
    if len(network.layers) == 1 and undecided(problem, parameters):
        return _("The model is undecided everywhere.")
    return None


@np.errstate(all="ignore")
def equation(problem: Problem, parameters: Floats, neuron: int, n: Notation) -> Equation:
    """Where a single neuron's class changes, or where any other neuron's z is 0.

    For linear regression, it is the predicted value.
    """
    network = problem.network
    scaler = problem.scaler
    weights, biases = (layers[0] for layers in network.unpack(parameters))
    raw_weights, raw_biases = (layers[0] for layers in problem.raw_layers(parameters))
    decides = network.single_neuron and not problem.dataset.regression
    level = network.output.threshold if decides else 0.0
    fits = is_linear_regression(problem)

    def written(w: Floats, b: Floats, names: list[str], result: str) -> str:
        if network.bias or b[neuron]:
            terms = n.linear([*w[:, neuron], b[neuron]], [*names, ""])
        else:
            terms = n.linear(w[:, neuron], names)
        return f"{result} = {terms}" if fits else f"{terms} = {n.number(level)}"

    predicted = _("predicted {name}").format(
        name=problem.dataset.target_names[neuron] if fits else ""
    )
    columns = list(map(symbols.as_operand, problem.input_names))
    raw = written(raw_weights, raw_biases, columns, predicted)
    solved = None
    if problem.input_names == _PLAIN_INPUTS and not fits:
        solved = _solve(
            raw_weights[0, neuron], raw_weights[1, neuron], level - raw_biases[neuron], n
        )
    if not problem.settings.standardize:
        return Equation(raw, None, solved, [])
    given = symbols.inputs(problem)
    scaling = [
        f"{symbol} = ({name} {'+' if mean < 0 else '−'} {n.number(abs(mean))}) / {n.number(std)}"
        for symbol, name, mean, std in zip(given, columns, *scaler, strict=True)
    ]
    return Equation(raw, written(weights, biases, given, "a"), solved, scaling)


def _solve(w1: float, w2: float, right: float, n: Notation) -> str | None:
    if w2:
        return f"x₂ = {n.linear([-w1 / w2, right / w2], ['x₁', ''])}"
    return f"x₁ = {n.number(right / w1)}" if w1 else None
