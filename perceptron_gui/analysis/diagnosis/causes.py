"""What it means when a change cures a run, and which symptoms may then tell the story better."""

from collections.abc import Callable
from typing import NamedTuple

from perceptron_gui.analysis.diagnosis import curve_symptoms as curve
from perceptron_gui.analysis.diagnosis import data_symptoms as data
from perceptron_gui.analysis.diagnosis import neuron_symptoms as neurons
from perceptron_gui.analysis.diagnosis import regression_symptoms as regression
from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.finding import Code, Finding
from perceptron_gui.i18n import N_, _

Symptom = Callable[[Examination], Finding | None]


def first_shown(symptoms: tuple[Symptom, ...], exam: Examination) -> Finding | None:
    return next(filter(None, (symptom(exam) for symptom in symptoms)), None)


class Cause(NamedTuple):
    title: str
    explanation: str
    symptoms: tuple[Symptom, ...] = ()
    code: Code = "underfitting"

    def finding(self, exam: Examination) -> Finding:
        if shown := first_shown((*self.symptoms, *INSTABILITY), exam):
            return shown
        return Finding(self.code, _(self.title), exam.outcome.in_words, _(self.explanation))


INSTABILITY: tuple[Symptom, ...] = (curve.diverged, curve.oscillating)
TOO_STRAIGHT: tuple[Symptom, ...] = (data.too_straight, regression.too_straight)
# More training cannot cure these, so a run that is behind is at fault however young it is.
HOPELESS: tuple[Symptom, ...] = (
    neurons.step_no_gradient,
    regression.unreachable_targets,
    *INSTABILITY,
    neurons.symmetric_start,
    *TOO_STRAIGHT,
    data.never_settles,
    neurons.dead_layer,
)
# The best guess for a run that is too large to be tried unasked.
LIKELY: tuple[Symptom, ...] = (
    curve.overfitting,
    data.unscaled_features,
    neurons.dead_neurons,
    neurons.saturated,
    curve.decayed,
    curve.rate_too_small,
    neurons.vanishing_gradient,
    data.imbalanced,
)

EDITS = Cause(
    N_("The edits have left poor weights"),
    N_("The same settings do well from a new beginning."),
    (neurons.dead_layer, neurons.dead_neurons, neurons.saturated, *INSTABILITY),
)
TIME = Cause(
    N_("Training ended too early"),
    N_("With nothing changed but the number of epochs, the same run does better."),
)
TARGET_LOSS = Cause(
    N_("The target loss ends training too early"),
    N_("Training stops as soon as the loss is this low, though the fit could still improve."),
)
OUTPUT = Cause(
    N_("The output activation or the loss does not suit the task"),
    N_(
        "For classes, a sigmoid with cross-entropy gives a gradient that is as large as the error. "
        "In regression, the identity with squared error does."
    ),
    (
        neurons.step_output,
        regression.unreachable_targets,
        neurons.dead_output,
        neurons.saturated_output,
    ),
)
ACTIVATION = Cause(
    N_("The hidden activation holds training back"),
    N_("The activation function decides how a neuron bends, and how much gradient passes it."),
    (
        neurons.step_no_gradient,
        data.identity_layers,
        regression.too_straight,
        neurons.dead_layer,
        neurons.dead_neurons,
        neurons.vanishing_gradient,
    ),
)
INITIALISATION = Cause(
    N_("The initial weights hold training back"),
    N_(
        "Very small weights pass on almost no gradient, and very large ones begin far from a good "
        "fit. The automatic initialisation suits their size to each layer."
    ),
    (
        neurons.symmetric_start,
        neurons.dead_layer,
        neurons.dead_neurons,
        neurons.saturated,
        neurons.vanishing_gradient,
    ),
)
LUCK = Cause(
    N_("These initial weights were unlucky"),
    N_("Gradient descent only goes downhill from where it begins. Other random weights do better."),
    (neurons.dead_layer, neurons.dead_neurons),
)
SCALE = Cause(
    N_("The inputs are not standardised"),
    N_("One learning rate suits all weights best when every input has mean 0 and spread 1."),
    (data.unscaled_features,),
    "unscaled-features",
)
PENALTY = Cause(
    N_("The regularisation is too strong"),
    N_("The penalty pulls every weight towards 0, and here it outweighs the gain from a good fit."),
)
BIAS = Cause(
    N_("The bias is missing"),
    N_("Without a bias, every neuron has z = 0 at the origin. Its line can turn, but not move."),
    (data.needs_a_bias,),
)
INPUTS = Cause(
    N_("The network lacks an input that it needs"),
    N_("A network can use only what its inputs tell it about a point."),
    TOO_STRAIGHT,
)
FEATURES = Cause(
    N_("This shape is hard to learn from these inputs"),
    N_("An input such as x₁² or x₁x₂ is bent already, so the network has less to learn."),
    (data.not_separable, regression.too_straight),
)
DECAY = Cause(curve.DECAYS, curve.WHY_DECAYS, (curve.decayed,), "rate-too-small")
SLOW = Cause(
    N_("The learning rate is too small"),
    N_("The gradient shows the way down, but each step goes only a small part of it."),
    (curve.rate_too_small,),
    "rate-too-small",
)
FAST = Cause(
    N_("The learning rate is too large"),
    N_("Long steps go past the minimum, and can throw the weights to where they learn no more."),
    (*INSTABILITY, neurons.dead_layer, neurons.dead_neurons, neurons.saturated),
    "oscillating",
)
BATCHES = Cause(
    N_("The batches are too small for this learning rate"),
    N_("Each small batch pulls the weights its own way, so they do not settle."),
    code="oscillating",
)
SIZE = Cause(
    N_("The network is small for this shape"),
    N_("Each hidden neuron adds one bend. With more of them, a good fit is easier to find."),
    (data.not_separable, regression.too_straight),
)
DEPTH = Cause(
    N_("The network is deeper than it needs to be"),
    N_("The gradient has to pass every layer, so a deep network is harder to train."),
    (neurons.vanishing_gradient,),
)
METHOD = Cause(
    N_("This method learns these points slowly"),
    N_("Adam gives each weight a step size of its own, which helps where gradients are faint."),
    (neurons.vanishing_gradient,),
)
RULE = Cause(
    N_("The perceptron rule does poorly here"),
    N_("It corrects one mistake at a time, and does not look for the best boundary."),
    (data.never_settles,),
)
IMBALANCE = Cause(
    N_("The rare class is neglected"),
    N_("Each point counts the same in the loss, so the largest class decides the boundary."),
    (data.imbalanced,),
    "imbalanced",
)
OVERFIT = Cause(
    N_("It does worse on points that it has not seen"),
    N_(
        "It fits the training points well. The model may be following their noise, or the points "
        "may be too few to tell. More points help with both."
    ),
    (curve.overfitting,),
    "overfitting",
)
