"""Says whether a neuron is dead or saturated, and on how many points."""

from perceptron_gui.analysis.neurons.health import LayerHealth, can_fail
from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.core.problem import Problem
from perceptron_gui.formatting import figure, percent
from perceptron_gui.i18n import _


def health_sentence(problem: Problem, layers: list[LayerHealth], neuron: Neuron) -> str:
    """Empty for what has no flat region."""
    if neuron.layer == INPUTS or not problem.size:
        return ""
    if not problem.rule.descends:
        return _("f′ is 0 everywhere; the perceptron rule does not use it.")
    if not can_fail(problem, neuron.layer):
        return ""
    network = problem.network
    health = layers[neuron.layer]
    k = neuron.number
    bound = network.layers[neuron.layer].activation.saturation
    if health.dead[k]:
        return _("Dead: f′ is 0 on every training point.")
    if health.nearly_dead[k]:
        message = _("Nearly dead: f′ is 0 on {share} of the training points.")
        return message.format(share=percent(health.flat_share[k]))
    if network.layers[neuron.layer].activation.can_die:
        message = _("f′ is 0 on {share} of the training points.")
        return message.format(share=percent(health.flat_share[k]))
    if health.saturated[k]:
        message = _("Saturated: |z| > {bound} on {share} of the training points.")
    else:
        message = _("|z| > {bound} on {share} of the training points.")
    return message.format(bound=figure(bound), share=percent(health.saturated_share[k]))
