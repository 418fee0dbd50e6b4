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

_SMALL_NETWORK = 12  # up to so many neurons are all worked through


def parameter_of(network: Network, part: Neuron | int | None) -> int:
    """The parameter that stands for a selection: of a neuron, its first weight."""
    if not isinstance(part, Neuron):
        return part or 0
    attached = out_of(network, part) if part.layer == INPUTS else into(network, part)
    return int(attached.argmax())


def _subject(formulas: PointFormulas, part: Neuron | int | None) -> tuple[Neuron, int]:
    """The neuron and the parameter whose formulas are shown."""
    network = formulas.network
    if part is not None:
        return neuron_of(network, part), parameter_of(network, part)
    if not formulas.problem.task.output_for_each_class:
        return Neuron(formulas.last, 0), 0
    own = Neuron(formulas.last, int(formulas.point.y.argmax()))
    if formulas.problem.rule.descends:
        return own, 0
    # Most perceptrons are right, and would show a correction of 0.
    sizes = np.abs(formulas.update.trace.change)
    parameter = int(sizes.argmax()) if sizes.any() else parameter_of(network, own)
    return neuron_of(network, parameter), parameter


@np.errstate(all="ignore")
def key_formulas(
    formulas: PointFormulas, phase: Phase | None, part: Neuron | int | None
) -> tuple[Formula, Line]:
    """The formula of `part`, and the line that goes with it. Without a part, the output's."""
    network = formulas.network
    problem = formulas.problem
    point = formulas.point
    neuron, parameter = _subject(formulas, part)
    if phase in (None, "forward") and neuron.layer == INPUTS:
        meaning = _("μ and σ are the mean and the standard deviation of the training points.")
        return formulas.input(neuron.number), meaning if problem.settings.standardize else ""
    if phase is None:
        line = _equation_of(formulas, neuron) or _after_the_sum(formulas, neuron)
        return formulas.weighted_sum(neuron), line
    if phase == "forward":
        return formulas.weighted_sum(neuron), _after_the_sum(formulas, neuron)
    if phase == "loss" and not problem.rule.descends:
        return formulas.activation(Neuron(0, network.locate(parameter)[2])), _answer(formulas)
    if phase == "loss":
        return formulas.point_loss(), formulas.batch_loss()
    if phase == "update":
        steps = list(optimizer_steps(formulas.update, parameter, formulas.notation))
        cause = (
            formulas.gradient(parameter)
            if problem.rule.descends
            else formulas.correction(parameter)
        )
        second = steps[-1] if steps else cause
        return new_value(formulas.update, parameter, formulas.notation), second
    if not problem.rule.descends:
        return formulas.correction(parameter), _answer(formulas)
    if isinstance(part, int) or neuron.layer == INPUTS:
        if point.place is None:
            return formulas.gradient(parameter), _not_in_batch(formulas)
        return formulas.share(parameter), formulas.gradient(parameter)
    if neuron.layer < formulas.last or problem.loss.uses_slope:
        return formulas.delta(neuron), formulas.slope(neuron)
    return formulas.delta(neuron), _("δ = ∂loss/∂z: how fast this point's loss changes with z.")


def _equation_of(formulas: PointFormulas, neuron: Neuron) -> str | None:
    """The fit of a linear regression, or the line of a neuron in a classifier's first layer."""
    problem = formulas.problem
    if is_linear_regression(problem):
        return equation(problem, formulas.parameters, neuron.number, formulas.notation).raw
    if neuron.layer != 0 or problem.dataset.regression or problem.dataset.picture:
        return None
    if problem.network.layers[0].activation.joint:
        return None
    if reason := why_no_line(problem, formulas.parameters, neuron.number):
        return reason
    line = equation(problem, formulas.parameters, neuron.number, formulas.notation).raw
    if problem.network.single_neuron:
        return _("The boundary is {line}").format(line=line)
    return _("Its z is 0 where {line}").format(line=line)


def _after_the_sum(formulas: PointFormulas, neuron: Neuron) -> Formula:
    if neuron.layer == formulas.last and formulas.scales_targets:
        return formulas.prediction(neuron.number)
    return formulas.activation(neuron)


def _answer(formulas: PointFormulas) -> str:
    if formulas.problem.task.output_for_each_class:
        return _answer_of_several(formulas)
    if formulas.problem.settings.zero_is_mistake:
        text = _("Right: z has the sign of the class, {sign}. So d = 0, and nothing changes.")
        if formulas.point.loss:
            text = _("A mistake: z is 0 or has the wrong sign. So d is the class as ±1: {sign}.")
        return text.format(sign="+1" if formulas.point.y[0] else "−1")
    if formulas.point.loss:
        return _("Wrong: ŷ is not y, so this point corrects the weights.")
    return _("Right: ŷ equals y, so this point changes nothing.")


def _answer_of_several(formulas: PointFormulas) -> str:
    wrong = np.flatnonzero(formulas.point.delta[0])
    if not len(wrong):
        return _("Every perceptron is right, so this point changes nothing.")
    text = _("A mistake. The perceptrons with ŷ ≠ y are corrected: {names}.")
    if formulas.problem.settings.zero_is_mistake:
        text = _(
            "A mistake. The perceptrons whose z is 0 or has the wrong sign are corrected, with d "
            "as their target, ±1: {names}."
        )
    classes = formulas.problem.dataset.classes
    return text.format(names=", ".join(class_label(classes[k]) for k in wrong))


def _not_in_batch(formulas: PointFormulas) -> str:
    text = _("Point {number} is not in this batch, so it has no share in the gradient.")
    return text.format(number=formulas.point.row + 1)


@np.errstate(all="ignore")
def all_formulas(formulas: PointFormulas, phase: Phase, part: Neuron | int | None) -> list[Line]:
    _neuron, parameter = _subject(formulas, part)
    write = {"forward": _forward, "loss": _loss, "backward": _backward, "update": _update}[phase]
    lines = list(write(formulas, parameter))
    if any(isinstance(line, Formula) and " + [" in line.numbers for line in lines):
        remark = _("A number in [ ] stands for all terms after the first {count}, added up.")
        lines.append(remark.format(count=formulas.notation.terms))
    return lines


def _neurons(formulas: PointFormulas, layer: int, parameter: int) -> list[Neuron]:
    """Those of a layer that are worked through."""
    if layer == formulas.last or formulas.network.neurons <= _SMALL_NETWORK:
        return [Neuron(layer, k) for k in range(formulas.network.sizes[layer + 1])]
    chosen = neuron_of(formulas.network, parameter)
    return [chosen] if chosen.layer == layer else []


def _forward(formulas: PointFormulas, parameter: int) -> Iterator[Line]:
    network = formulas.network
    if formulas.problem.settings.standardize:
        yield from map(formulas.input, inputs_shown(network, parameter))
    for k, layer in enumerate(network.layers):
        neurons = _neurons(formulas, k, parameter)
        if layer.activation.joint:
            yield from (*map(formulas.weighted_sum, neurons), formulas.softmax_total())
            yield from map(formulas.activation, neurons)
        else:
            for neuron in neurons:
                yield formulas.weighted_sum(neuron)
                yield formulas.activation(neuron)
    if formulas.problem.task.output_for_each_class:
        names = ", ".join(formulas.problem.dataset.class_names)
        yield _("The outputs stand for the classes in this order: {names}.").format(names=names)
        yield _("The predicted class is the one with the largest z.")
    if formulas.scales_targets:
        yield from map(formulas.prediction, range(network.sizes[-1]))
    notes = (layer.activation.note for layer in network.layers)
    yield from dict.fromkeys(_(note) for note in notes if note)
    yield from _about_dropout(formulas)
    if network.neurons > _SMALL_NETWORK and formulas.last:
        yield _("Select another neuron to see its formulas.")


def _about_dropout(formulas: PointFormulas) -> Iterator[str]:
    if formulas.point.masks:
        text = _(
            "Dropout: m is 0 for a dropped neuron, and 1 for a kept one. Each point has its own m "
            "in each update. The chance of 0 is p = {chance:g}."
        )
        yield text.format(chance=formulas.problem.settings.dropout)
    elif formulas.problem.settings.drops_neurons and formulas.point.place is None:
        yield _("This point is not in this batch, so no neuron is dropped for it.")


def _loss(formulas: PointFormulas, parameter: int) -> Iterator[Line]:
    if not formulas.problem.rule.descends:
        for neuron in _neurons(formulas, 0, parameter):
            yield Formula(formulas.symbol("a", neuron), "", "", formulas.point.a[-1][neuron.number])
            yield Formula(formulas.symbol("y", neuron), "", "", formulas.point.y[neuron.number])
        yield _answer(formulas)
        if formulas.problem.task.output_for_each_class:
            yield _(
                "A point is a mistake if any perceptron is wrong, even if the largest z gives the "
                "right class."
            )
        return
    if formulas.scales_targets:
        yield from map(formulas.target, range(formulas.network.sizes[-1]))
    yield from (formulas.point_loss(), formulas.batch_loss())
    if formulas.problem.settings.penalised:
        yield formulas.penalty()
        yield _("Training lowers L plus the penalty. The loss curve shows L alone.")
    if formulas.update.size < formulas.problem.size:
        yield _("L is over this batch. The loss curve is over all training points.")
    if formulas.problem.settings.drops_neurons:
        yield _("L is with dropout. The loss curve is with all the neurons.")


def _backward(formulas: PointFormulas, parameter: int) -> Iterator[Line]:
    shown = parameters_shown(formulas.network, parameter)
    own_layer = formulas.network.locate(parameter)[0]
    if not formulas.problem.rule.descends:
        yield from map(formulas.correction, shown)
        return
    for layer in range(formulas.last, own_layer - 1, -1):
        for neuron in _neurons(formulas, layer, parameter):
            if layer == formulas.last and formulas.problem.loss.uses_slope:
                yield formulas.slope(neuron)
            yield formulas.delta(neuron)
    if own_layer < formulas.last:
        yield from formulas.chain_rule(parameter)
    if formulas.point.place is None:
        yield _not_in_batch(formulas)
    else:
        yield from map(formulas.share, shown)
    yield from map(formulas.gradient, shown)
    notes = (layer.activation.slope_note for layer in formulas.network.layers[own_layer:])
    yield from dict.fromkeys(_(note) for note in notes if note)
    if own_layer < formulas.last:
        yield from _about_dropout(formulas)


def _update(formulas: PointFormulas, parameter: int) -> Iterator[Line]:
    update = formulas.update
    optimizer = formulas.problem.optimizer
    if formulas.problem.settings.decay < 1:
        yield decayed_rate(update, formulas.notation)
    steps = list(optimizer_steps(update, parameter, formulas.notation))
    yield from steps
    for index in [parameter] if steps else parameters_shown(formulas.network, parameter):
        yield new_value(update, index, formulas.notation)
    if optimizer.moments:
        yield _("The change Δ uses the optimiser's new state.")
    if optimizer.note:
        yield _(optimizer.note)
