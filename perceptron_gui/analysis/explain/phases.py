"""Which formulas explain each phase of an update: the one for what is selected, or all of them."""

from collections.abc import Iterator

import numpy as np

from perceptron_gui.analysis.explain.equation import equation, is_linear_regression, why_no_line
from perceptron_gui.analysis.explain.explanation import Phase
from perceptron_gui.analysis.explain.formulas import PointFormulas, inputs_shown, parameters_shown
from perceptron_gui.analysis.explain.notation import Formula, Line
from perceptron_gui.analysis.explain.update_formulas import (
    decayed_rate,
    new_value,
    optimizer_steps,
)
from perceptron_gui.analysis.neurons.edges import into, neuron_of, out_of
from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.core.network import Network
from perceptron_gui.formatting import class_label
from perceptron_gui.i18n import _

SMALL_NETWORK = 12  # up to so many neurons are all worked through


def parameter_of(network: Network, part: Neuron | int | None) -> int:
    """The parameter that stands for a selection: of a neuron, its first weight."""
    if not isinstance(part, Neuron):
        return part or 0
    return int((out_of if part.layer == INPUTS else into)(network, part).argmax())


def _subject(f: PointFormulas, part: Neuron | int | None) -> tuple[Neuron, int]:
    """The neuron and the parameter whose formulas are shown."""
    network = f.network
    if part is not None:
        return neuron_of(network, part), parameter_of(network, part)
    if not f.problem.task.output_for_each_class:
        return Neuron(f.last, 0), 0
    own = Neuron(f.last, int(f.point.y.argmax()))
    if f.problem.rule.descends:
        return own, 0
    # Most perceptrons are right, and would show a correction of 0.
    sizes = np.abs(f.update.trace.change)
    parameter = int(sizes.argmax()) if sizes.any() else parameter_of(network, own)
    return neuron_of(network, parameter), parameter


@np.errstate(all="ignore")
def key_formulas(
    f: PointFormulas, phase: Phase | None, part: Neuron | int | None
) -> tuple[Formula, Line]:
    """The formula of `part`, and the line that goes with it. Without a part, the output's."""
    network, problem, point = f.network, f.problem, f.point
    neuron, parameter = _subject(f, part)
    if phase in (None, "forward") and neuron.layer == INPUTS:
        meaning = _("μ and σ are the mean and the standard deviation of the training points.")
        return f.input(neuron.number), meaning if problem.settings.standardize else ""
    if phase is None and is_linear_regression(problem):
        fit = equation(problem, f.parameters, neuron.number, f.notation).raw
        return f.weighted_sum(neuron), fit
    if phase in (None, "forward") and neuron.layer == f.last and f.scales_targets:
        return f.weighted_sum(neuron), f.prediction(neuron.number)
    dataset = problem.dataset
    draws_a_line = not (network.layers[0].activation.joint or dataset.regression or dataset.picture)
    if phase is None and neuron.layer == 0 and draws_a_line:
        if reason := why_no_line(problem, f.parameters, neuron.number):
            return f.weighted_sum(neuron), reason
        line = equation(problem, f.parameters, neuron.number, f.notation).raw
        alone = network.single_neuron
        text = _("The boundary is {line}") if alone else _("Its z is 0 where {line}")
        return f.weighted_sum(neuron), text.format(line=line)
    if phase in (None, "forward"):
        return f.weighted_sum(neuron), f.activation(neuron)
    if phase == "loss" and not problem.rule.descends:
        return f.activation(Neuron(0, network.locate(parameter)[2])), _answer(f)
    if phase == "loss":
        return f.point_loss(), f.batch_loss()
    if phase == "update":
        steps = list(optimizer_steps(f.update, parameter, f.notation))
        cause = f.gradient(parameter) if problem.rule.descends else f.correction(parameter)
        return new_value(f.update, parameter, f.notation), steps[-1] if steps else cause
    if not problem.rule.descends:
        return f.correction(parameter), _answer(f)
    if isinstance(part, int) or neuron.layer == INPUTS:
        if point.place is None:
            return f.gradient(parameter), _not_in_batch(f)
        return f.share(parameter), f.gradient(parameter)
    if neuron.layer < f.last or problem.loss.uses_slope:
        return f.delta(neuron), f.slope(neuron)
    return f.delta(neuron), _("δ = ∂loss/∂z: how fast this point's loss changes with z.")


def _answer(f: PointFormulas) -> str:
    if f.problem.task.output_for_each_class:
        return _answer_of_several(f)
    if f.problem.settings.zero_is_mistake:
        text = _("Right: z has the sign of the class, {sign}. So d = 0, and nothing changes.")
        if f.point.loss:
            text = _("A mistake: z is 0 or has the wrong sign. So d is the class as ±1: {sign}.")
        return text.format(sign="+1" if f.point.y[0] else "−1")
    if f.point.loss:
        return _("Wrong: ŷ is not y, so this point corrects the weights.")
    return _("Right: ŷ equals y, so this point changes nothing.")


def _answer_of_several(f: PointFormulas) -> str:
    wrong = np.flatnonzero(f.point.delta[0])
    if not len(wrong):
        return _("Every perceptron is right, so this point changes nothing.")
    text = _("A mistake. The perceptrons with ŷ ≠ y are corrected: {names}.")
    if f.problem.settings.zero_is_mistake:
        text = _(
            "A mistake. The perceptrons whose z is 0 or has the wrong sign are corrected, with d "
            "as their target, ±1: {names}."
        )
    classes = f.problem.dataset.classes
    return text.format(names=", ".join(class_label(classes[k]) for k in wrong))


def _not_in_batch(f: PointFormulas) -> str:
    text = _("Point {number} is not in this batch, so it has no share in the gradient.")
    return text.format(number=f.point.row + 1)


@np.errstate(all="ignore")
def all_formulas(f: PointFormulas, phase: Phase, part: Neuron | int | None) -> list[Line]:
    _neuron, parameter = _subject(f, part)
    write = {"forward": _forward, "loss": _loss, "backward": _backward, "update": _update}[phase]
    lines = list(write(f, parameter))
    if any(isinstance(line, Formula) and " + [" in line.numbers for line in lines):
        remark = _("A number in [ ] stands for all terms after the first {count}, added up.")
        lines.append(remark.format(count=f.notation.terms))
    return lines


def _neurons(f: PointFormulas, layer: int, parameter: int) -> list[Neuron]:
    """Those of a layer that are worked through."""
    if layer == f.last or f.network.neurons <= SMALL_NETWORK:
        return [Neuron(layer, k) for k in range(f.network.sizes[layer + 1])]
    chosen = neuron_of(f.network, parameter)
    return [chosen] if chosen.layer == layer else []


def _forward(f: PointFormulas, parameter: int) -> Iterator[Line]:
    network = f.network
    if f.problem.settings.standardize:
        yield from map(f.input, inputs_shown(network, parameter))
    for k, layer in enumerate(network.layers):
        neurons = _neurons(f, k, parameter)
        if layer.activation.joint:
            yield from (*map(f.weighted_sum, neurons), f.softmax_total())
            yield from map(f.activation, neurons)
        else:
            yield from (line for n in neurons for line in (f.weighted_sum(n), f.activation(n)))
    if f.problem.task.output_for_each_class:
        names = ", ".join(f.problem.dataset.class_names)
        yield _("The outputs stand for the classes in this order: {names}.").format(names=names)
        yield _("The predicted class is the one with the largest z.")
    yield from map(f.prediction, range(network.sizes[-1] * f.scales_targets))
    yield from dict.fromkeys(_(k.activation.note) for k in network.layers if k.activation.note)
    yield from _about_dropout(f)
    if network.neurons > SMALL_NETWORK and f.last:
        yield _("Select another neuron to see its formulas.")


def _about_dropout(f: PointFormulas) -> Iterator[str]:
    if f.point.masks:
        text = _(
            "Dropout: m is 0 for a dropped neuron, and 1 for a kept one. Each point has its own m "
            "in each update. The chance of 0 is p = {chance:g}."
        )
        yield text.format(chance=f.problem.settings.dropout)
    elif f.problem.settings.drops_neurons and f.point.place is None:
        yield _("This point is not in this batch, so no neuron is dropped for it.")


def _loss(f: PointFormulas, parameter: int) -> Iterator[Line]:
    if not f.problem.rule.descends:
        for neuron in _neurons(f, 0, parameter):
            yield Formula(f.symbol("a", neuron), "", "", f.point.a[-1][neuron.number])
            yield Formula(f.symbol("y", neuron), "", "", f.point.y[neuron.number])
        yield _answer(f)
        if f.problem.task.output_for_each_class:
            yield _(
                "A point is a mistake if any perceptron is wrong, even if the largest z gives the "
                "right class."
            )
        return
    yield from map(f.target, range(f.network.sizes[-1] * f.scales_targets))
    yield from (f.point_loss(), f.batch_loss())
    if f.problem.settings.penalised:
        yield f.penalty()
        yield _("Training lowers L plus the penalty. The loss curve shows L alone.")
    if f.update.size < f.problem.size:
        yield _("L is over this batch. The loss curve is over all training points.")
    if f.problem.settings.drops_neurons:
        yield _("L is with dropout. The loss curve is with all the neurons.")


def _backward(f: PointFormulas, parameter: int) -> Iterator[Line]:
    shown, own_layer = parameters_shown(f.network, parameter), f.network.locate(parameter)[0]
    if not f.problem.rule.descends:
        yield from map(f.correction, shown)
        return
    for layer in range(f.last, own_layer - 1, -1):
        for neuron in _neurons(f, layer, parameter):
            if layer == f.last and f.problem.loss.uses_slope:
                yield f.slope(neuron)
            yield f.delta(neuron)
    if own_layer < f.last:
        yield from f.chain_rule(parameter)
    yield from [_not_in_batch(f)] if f.point.place is None else map(f.share, shown)
    yield from map(f.gradient, shown)
    notes = (layer.activation.slope_note for layer in f.network.layers[own_layer:])
    yield from dict.fromkeys(_(note) for note in notes if note)
    if own_layer < f.last:
        yield from _about_dropout(f)


def _update(f: PointFormulas, parameter: int) -> Iterator[Line]:
    update, optimizer = f.update, f.problem.optimizer
    if f.problem.settings.decay < 1:
        yield decayed_rate(update, f.notation)
    steps = list(optimizer_steps(update, parameter, f.notation))
    yield from steps
    for index in [parameter] if steps else parameters_shown(f.network, parameter):
        yield new_value(update, index, f.notation)
    if optimizer.moments:
        yield _("The change Δ uses the optimiser's new state.")
    if optimizer.note:
        yield _(optimizer.note)
