"""What a look inside the network gives away."""

import numpy as np

from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.finding import Finding
from perceptron_gui.analysis.neurons.distributions import layer_distributions
from perceptron_gui.analysis.neurons.health import LayerHealth, neuron_health
from perceptron_gui.analysis.sentences import joined
from perceptron_gui.core.arrays import Bools, Floats
from perceptron_gui.core.network import Network
from perceptron_gui.core.precision import PRECISIONS
from perceptron_gui.core.run import gradient_sizes
from perceptron_gui.core.training import step
from perceptron_gui.formatting import percent
from perceptron_gui.i18n import _

_FAR_OFF = 0.25  # from its target, for an output that is bounded by 1
_MANY_LOST = 0.5  # of a layer's neurons, dead or nearly dead
_MOSTLY_SATURATED = 0.6  # of a hidden layer's values of z
_SATURATED_AT_FIRST = 0.5  # the same, before training
_VANISHED = 0.04  # the first layer's δ as a share of the output's, each as a vector's length


def step_no_gradient(exam: Examination) -> Finding | None:
    network = exam.problem.network
    steps = [k for k, layer in enumerate(network.layers) if layer.activation.jumps]
    if not steps or not exam.descends or exam.metric == 1:  # then it has nothing to learn
        return None
    evidence = _(
        "The derivative of the step function is 0, so {cut_off:,} of the {count:,} parameters get "
        "a gradient of exactly 0 from the loss."
    )
    return Finding(
        "step-no-gradient",
        _("The step function gives no gradient"),
        evidence.format(cut_off=network.layers[steps[-1]].biases.stop, count=network.size),
        _(
            "Gradient descent multiplies every error by f′(z), and the step function is flat on "
            "both sides. The perceptron rule needs no derivative. The sigmoid has a similar shape, "
            "and its derivative is not 0."
        ),
        picture="layers",
    )


def step_output(exam: Examination) -> Finding | None:
    return step_no_gradient(exam) if exam.problem.network.output.jumps else None


def symmetric_start(exam: Examination) -> Finding | None:
    network = exam.problem.network
    for k, count in enumerate(exam.settings.hidden):
        # Neurons that a penalty has shrunk to nothing are alike too, but they did not start so.
        alike = _alike(network, exam.run.segments[0].state.parameters, k)
        if alike.sum() == count:
            continue
        copies = int((alike & _alike(network, exam.parameters, k)).sum(axis=1).max())
        if copies > 1:
            return Finding(
                "symmetric-start",
                _("Hidden neurons are copies of each other"),
                _("{copies} of the {count} neurons in layer {layer} have the same weights.").format(
                    copies=copies, count=count, layer=k + 1
                ),
                _(
                    "Neurons that start equal get equal gradients and stay equal, so together they "
                    "can do no more than one. Random initial weights make them differ."
                ),
                picture="weights",
            )
    return None


def _alike(network: Network, parameters: Floats, k: int) -> Bools:
    """Which pairs of layer k's neurons have the same weights in and out, to within round-off."""
    weights, biases = network.unpack(parameters)
    rows = np.column_stack([weights[k].T, biases[k], weights[k + 1]])
    round_off = max(1e-9, 10 * PRECISIONS[parameters.dtype.name].negligible) * np.abs(rows).max()
    return np.asarray(np.abs(rows[:, None] - rows).max(axis=2) <= round_off)


def dead_layer(exam: Examination) -> Finding | None:
    """Nothing passes a layer that is wholly dead, so there is nothing to wait for."""
    return _dead(exam, wholly=True) if exam.descends else None


def dead_output(exam: Examination) -> Finding | None:
    output = exam.problem.network.output
    return dead_neurons(exam) if output.can_die and exam.health[-1].dead.all() else None


def dead_neurons(exam: Examination) -> Finding | None:
    return _dead(exam, wholly=False)


def _lost(health: LayerHealth) -> Bools:
    return health.dead | health.nearly_dead


def _dead(exam: Examination, wholly: bool) -> Finding | None:
    activations = [layer.activation for layer in exam.problem.network.layers]
    mortal = [k for k, each in enumerate(activations) if each.can_die and not each.jumps]
    if not mortal:
        return None
    k = max(mortal, key=lambda k: (exam.health[k].dead.all(), _lost(exam.health[k]).mean()))
    health = exam.health[k]
    lost = _lost(health)
    if lost.mean() < _MANY_LOST or (wholly and not health.dead.all()):
        return None
    if k == len(activations) - 1:
        title = _("The output neuron is dead")
        evidence = _("Its z is at most 0 on {share} of the training points, so f′(z) is 0.")
    else:
        title = _("ReLU neurons are dead")
        evidence = _(
            "In layer {layer}, {lost} of {count} neurons have f′(z) = 0 on at least {share} of the "
            "training points."
        )
    share = np.floor(100 * health.flat_share[lost].min()) / 100
    return Finding(
        "dead-units",
        title,
        evidence.format(layer=k + 1, lost=lost.sum(), count=len(lost), share=percent(share)),
        _(
            "A ReLU is flat below 0. A neuron whose z is below 0 for every point gets no gradient, "
            "so it cannot recover. A leaky ReLU keeps a small derivative."
        ),
        picture="layers",
    )


def saturated(exam: Examination) -> Finding | None:
    return saturated_output(exam) or _saturated_layer(exam)


def _saturation(evidence: str) -> Finding:
    return Finding(
        "saturated",
        _("Neurons are saturated"),
        evidence,
        _(
            "Far from z = 0, a sigmoid or tanh is almost flat, so its derivative is almost 0. The "
            "gradient is multiplied by this derivative, so it is small even when the error is "
            "large."
        ),
        picture="layers",
    )


def saturated_output(exam: Examination) -> Finding | None:
    network = exam.problem.network
    training = exam.problem.training
    if not exam.problem.loss.uses_slope:
        return None
    z = network.outputs(exam.parameters, training.inputs)[0]
    if exam.regression:
        missed = np.abs(network.output.f(z) - training.targets).max(axis=1) > _FAR_OFF
    else:
        missed = exam.problem.task.predict(z) != training.labels
    wrong = np.abs(z[missed]).max(axis=1)
    flat = np.count_nonzero(wrong > network.output.saturation)
    if flat <= len(wrong) / 4:
        return None
    evidence = _(
        "The output has |z| > {limit:g} on {flat:,} of the {wrong:,} points that it gets wrong."
    )
    return _saturation(
        evidence.format(limit=network.output.saturation, flat=flat, wrong=len(wrong))
    )


def _saturated_layer(exam: Examination) -> Finding | None:
    shares = [float(health.saturated_share.mean()) for health in exam.health[:-1]]
    if max(shares, default=0) < _MOSTLY_SATURATED:
        return None
    k = int(np.argmax(shares))
    # Neurons also saturate as they grow sure of what they have learned, and that is no fault.
    if not exam.unlearned:
        at_first = neuron_health(exam.problem, exam.stretch.state.parameters)[k]
        if at_first.saturated_share.mean() < _SATURATED_AT_FIRST:
            return None
    evidence = _(
        "On average, a neuron of layer {layer} has |z| > {limit:g} on {share} of the points."
    )
    limit = exam.problem.network.layers[k].activation.saturation
    return _saturation(evidence.format(layer=k + 1, limit=limit, share=percent(shares[k])))


def vanishing_gradient(exam: Examination) -> Finding | None:
    if len(exam.settings.hidden) < 2 or not exam.unlearned:
        return None
    # δ and not the layers' gradients: the last one's also shrinks, once its bias has settled.
    layers = layer_distributions(exam.problem, exam.parameters).layers
    sizes = exam.problem.network.sizes
    first, last = layers[0].delta, layers[-1].delta
    # In a wide layer each δ is small, and all of them together are not.
    if not 0 < first.rms * np.sqrt(sizes[1]) < _VANISHED * last.rms * np.sqrt(sizes[-1]):
        return None
    evidence = _(
        "The RMS of δ is {last} in the output layer, but only {first} in hidden layer 1. The loss "
        "is still {loss:.3g}."
    )
    sentences = [evidence.format(last=last.shown_rms, first=first.shown_rms, loss=exam.loss)]
    gradients = gradient_sizes(exam.problem, step(exam.problem, exam.run.state)[1])
    if gradients[0] > _VANISHED * gradients[-1]:
        sentences.append(
            _(
                "The gradient chart does not show this: a gradient is the mean of δ × input over "
                "the points, and these terms can cancel."
            )
        )
    return Finding(
        "vanishing-gradient",
        _("The gradient vanishes"),
        joined(sentences),
        _(
            "In backpropagation, δ is multiplied by the weights and the derivative of each layer. "
            "A sigmoid's derivative is at most 0.25, so δ often gets smaller in each layer. Small "
            "weights have the same effect."
        ),
        picture="layers",
    )
