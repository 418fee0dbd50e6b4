"""The tables of one update: a row for each point of the batch, or for each parameter."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.explain.explanation import Explanation, Phase
from perceptron_gui.analysis.explain.formulas import inputs_shown, loss_slope, parameters_shown
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.training import penalty_gradient
from perceptron_gui.i18n import _

_Parts = Iterator[tuple[str, NDArray[Any], str]]


class StepColumn(NamedTuple):
    title: str
    values: NDArray[Any]
    meaning: str
    phase: Phase


@np.errstate(all="ignore")
def point_columns(update: Explanation, parameter: int) -> list[StepColumn]:
    """From each point's coordinates to its share of the gradient of `parameter`."""
    backward = _backward if update.problem.rule.descends else _correction
    phases: dict[Phase, _Parts] = {
        "forward": _forward(update, parameter),
        "loss": _loss(update),
        "backward": backward(update, parameter),
    }
    return [StepColumn(*parts, phase) for phase, columns in phases.items() for parts in columns]


def _outputs(update: Explanation) -> list[Neuron]:
    network = update.problem.network
    return [Neuron(len(network.layers) - 1, k) for k in range(network.sizes[-1])]


def _forward(update: Explanation, parameter: int) -> _Parts:
    problem = update.problem
    forward = update.trace.forward
    features = problem.features_at(problem.dataset.points[update.opened.rows])
    inputs = inputs_shown(problem.network, parameter)
    for i in inputs:
        yield problem.input_names[i], features[:, i], _("The input in the data's own units")
    if problem.settings.standardize:
        meaning = _("The standardised input: (x − mean) / standard deviation")
        for i in inputs:
            yield symbols.source(problem, 0, i), forward.a[0][:, i], meaning
    layer, _source, number = problem.network.locate(parameter)
    plain = [_outputs(update)]
    if layer < len(update.trace.masks):
        yield from _with_dropout(update, Neuron(layer, number))
    elif layer < len(forward.z) - 1:
        plain.insert(0, [Neuron(layer, number)])
    for neurons in plain:
        for letter, values, meaning in (
            ("z", forward.z, _("The weighted sum: z = w·x + b")),
            ("a", forward.a[1:], _("The neuron's output: a = f(z)")),
        ):
            for each in neurons:
                column = values[each.layer][:, each.number]
                if letter == "a" and not problem.rule.descends:
                    column = column.astype(int)
                yield symbols.neuron(problem, letter, each), column, meaning


def _with_dropout(update: Explanation, neuron: Neuron) -> _Parts:
    layer, number = neuron
    trace = update.trace
    for letter, values, meaning in (
        ("z", trace.forward.z[layer], _("The weighted sum: z = w·x + b")),
        ("m", trace.masks[layer].astype(int), _("Dropout's mask: 0 if the neuron is dropped")),
        ("a", trace.forward.a[layer + 1], _("The neuron's output: a = f(z)·m / (1 − p)")),
    ):
        yield symbols.neuron(update.problem, letter, neuron), values[:, number], meaning


def _loss(update: Explanation) -> _Parts:
    for each in _outputs(update):
        targets = update.opened.targets[:, each.number]
        targets = targets if update.problem.dataset.regression else targets.astype(int)
        name = symbols.neuron(update.problem, "y", each)
        yield name, targets, _("The target: what the output should be")
    if weight_of := update.problem.loss.weight_of:
        meaning = _("n / (classes × the points of this class). It multiplies the loss and δ.")
        yield _("class weight"), weight_of(update.opened.targets), meaning
    losses = update.losses[: len(update.opened.rows)]
    if update.problem.rule.descends:
        yield _("loss"), losses, _("This point's loss")
    else:
        yield _("Answer"), np.where(losses, _("wrong"), _("right")), _("Whether it is a mistake")


def _correction(update: Explanation, parameter: int) -> _Parts:
    trace = update.trace
    network = update.problem.network
    for k, deltas in enumerate(trace.deltas[0].T):
        name = symbols.direction(update.problem, k)
        yield name, -deltas.astype(int), _("The direction of the correction")
    for p in parameters_shown(network, parameter):
        yield f"Δ{symbols.parameter(network, p)}", trace.change[p : p + 1], _("The correction")


def _backward(update: Explanation, parameter: int) -> _Parts:
    problem = update.problem
    trace = update.trace
    network = update.problem.network
    forward = trace.forward

    def slope(neuron: Neuron) -> _Parts:
        slopes = network.layers[neuron.layer].activation.slope_at(forward.z[neuron.layer])
        meaning = _(
            "The derivative. Where it is near 0, even a large error gives a small gradient."
        )
        name = f"f′({symbols.neuron(problem, 'z', neuron)})"
        yield name, slopes[:, neuron.number], meaning

    def delta(neuron: Neuron) -> _Parts:
        values = trace.deltas[neuron.layer][:, neuron.number]
        yield symbols.neuron(problem, "δ", neuron), values, _("δ = ∂loss/∂z for this point")

    for each in _outputs(update):
        if problem.loss.uses_slope:
            errors = (forward.a[-1] - update.opened.targets)[:, each.number]
            name = " − ".join(symbols.neuron(problem, letter, each) for letter in "ay")
            yield name if network.sizes[-1] > 1 else "a − y", errors, _("The error")
            yield from slope(each)
        yield from delta(each)
    layer, source, number = network.locate(parameter)
    if layer < len(network.layers) - 1:
        back = trace.deltas[layer + 1] @ forward.weights[layer + 1][number]
        name = loss_slope(symbols.neuron(problem, "a", Neuron(layer, number)))
        yield name, back, _("What comes back from the next layer: Σ w·δ")
        yield from slope(Neuron(layer, number))
        yield from delta(Neuron(layer, number))
    if layer and source is not None:
        inputs = forward.a[layer][:, source]
        yield symbols.source(problem, layer, source), inputs, _("The weight's input")
    meaning = _("δ × input / n. The sum of this column is the gradient without regularisation.")
    for p in parameters_shown(network, parameter):
        name = _("share of {name}").format(name=symbols.parameter(network, p))
        yield name, update.shares(p), meaning


@np.errstate(all="ignore")
def parameter_columns(update: Explanation) -> list[StepColumn]:
    """From each parameter's old value to its new one."""
    problem = update.problem
    trace = update.trace
    old = update.before.parameters
    found = [(_("old value"), old, _("Before this update"))]
    if not problem.rule.descends:
        meaning = _("The correction before the learning rate; the input of a bias is 1")
        found.append((f"{symbols.direction(problem, as_factor=True)}·x", -trace.gradient, meaning))
    else:
        if problem.settings.penalised:
            meaning = _("The part of the gradient that comes from L1 and L2")
            found.append((_("penalty"), penalty_gradient(problem, old), meaning))
        found.append((_("gradient"), trace.gradient, _("g = ∂L/∂θ, penalties included")))
    found.append(("η", np.full(len(old), trace.rate), _("The current learning rate")))
    memory = _("What the optimiser remembers from step to step")
    for k, name in enumerate(problem.optimizer.moments):
        found.append((_("old {name}").format(name=name), update.before.moments[k], memory))
        found.append((_("new {name}").format(name=name), update.after.moments[k], memory))
    found.append((_("change"), trace.change, _("The new value minus the old")))
    found.append((_("new value"), update.after.parameters, _("After this update")))
    return [StepColumn(*column, "update") for column in found]
