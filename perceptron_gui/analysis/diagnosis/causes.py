"""What it means when a change cures a run by itself, and which symptoms may then say it better."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from perceptron_gui.analysis.diagnosis import curve_symptoms as curve
from perceptron_gui.analysis.diagnosis import data_symptoms as data
from perceptron_gui.analysis.diagnosis import neuron_symptoms as neurons
from perceptron_gui.analysis.diagnosis import regression_symptoms as regression
from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.finding import Code, Finding
from perceptron_gui.analysis.diagnosis.score_words import shortfall
from perceptron_gui.i18n import N_, _

Symptom = Callable[[Examination], Finding | None]


def first_shown(symptoms: tuple[Symptom, ...], exam: Examination) -> Finding | None:
    return next(filter(None, (symptom(exam) for symptom in symptoms)), None)


class Cause(NamedTuple):
    title: str
    explanation: str
    symptoms: tuple[Symptom, ...] = ()
    code: Code = "underfitting"
    keeps_its_words: bool = False  # a symptom then gives only the evidence and its picture

    def finding(self, exam: Examination) -> Finding:
        shown = first_shown(self.symptoms, exam)
        if shown and self.keeps_its_words:
            return replace(shown, title=_(self.title), explanation=_(self.explanation))
        if shown:
            return shown
        return Finding(
            self.code,
            _(self.title),
            shortfall(exam.outcome, exam.validation_hidden),
            _(self.explanation),
        )


INSTABILITY: tuple[Symptom, ...] = (curve.diverged, curve.oscillating)
TOO_STRAIGHT: tuple[Symptom, ...] = (data.too_straight, regression.too_straight)
# These are proved or seen, and need no trial. More training cannot cure them, so a run that is
# behind is at fault however young it is.
HOPELESS: tuple[Symptom, ...] = (
    neurons.step_no_gradient,
    regression.unreachable_targets,
    *INSTABILITY,
    neurons.symmetric_start,
    *TOO_STRAIGHT,
    data.never_settles,
    neurons.dead_layer,
)

EDITS = Cause(
    N_("The edits during training have left poor weights"),
    N_("The same settings do better if training starts again from the beginning."),
    (neurons.dead_neurons, neurons.saturated, *INSTABILITY),
)
TIME = Cause(
    N_("Training ended too early"),
    N_("The same run does better if it only trains for more epochs."),
)
TARGET_LOSS = Cause(
    N_("The target loss ends training too early"),
    N_(
        "Training stops when the loss reaches the target loss, although the fit could still "
        "improve."
    ),
)
OUTPUT = Cause(
    N_("The output activation or the loss does not suit the task"),
    N_(
        "For classes, use a sigmoid with cross-entropy. For regression, use the identity with "
        "squared error. With these pairs, a large error gives a large gradient."
    ),
    (
        neurons.step_output,
        regression.unreachable_targets,
        neurons.dead_output,
        neurons.saturated_output,
    ),
)
ACTIVATION = Cause(
    N_("The hidden layers need another activation function"),
    N_(
        "The activation function decides which shapes the network can make, and how much of the "
        "gradient passes through each neuron."
    ),
    (
        neurons.step_no_gradient,
        data.identity_layers,
        regression.too_straight,
        neurons.dead_neurons,
        neurons.vanishing_gradient,
    ),
)
INITIALISATION = Cause(
    N_("The initial weights make training difficult"),
    N_(
        "Very small weights give almost no gradient, and very large weights are far from a good "
        "fit. The automatic initialisation chooses a good size for each layer."
    ),
    (neurons.symmetric_start, neurons.dead_neurons, neurons.saturated, neurons.vanishing_gradient),
)
SMALL_WEIGHTS = Cause(
    N_("The initial weights are too small"),
    N_("Small weights make z and δ smaller in each layer, so there is almost no gradient."),
    (neurons.vanishing_gradient,),
    keeps_its_words=True,
)
LARGE_WEIGHTS = Cause(
    N_("The initial weights are too large"),
    N_(
        "Large weights make z larger in each layer. A sigmoid or tanh then saturates, and with "
        "ReLU the gradient explodes."
    ),
    (curve.diverged, neurons.saturated, neurons.dead_neurons, curve.oscillating),
    keeps_its_words=True,
)
LUCK = Cause(
    N_("These initial weights were unlucky"),
    N_(
        "The result of gradient descent depends on the initial weights. Other random weights do "
        "better here."
    ),
    (neurons.dead_neurons,),
)
SCALE = Cause(
    N_("The inputs are not standardised"),
    N_(
        "All weights share one learning rate. This works best when every input has mean 0 and "
        "standard deviation 1."
    ),
    (data.unscaled_features,),
    "unscaled-features",
)
PENALTY = Cause(
    N_("The regularisation is too strong"),
    N_(
        "Regularisation makes every weight smaller. Here the weights stay too small to fit the "
        "points."
    ),
)
DROPOUT = Cause(
    N_("The dropout is too strong"),
    N_(
        "Each update trains only the neurons that dropout keeps. With too few of them, the "
        "updates are noisy and the fit is poor."
    ),
    INSTABILITY,
    keeps_its_words=True,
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
    N_("An input such as x₁² or x₁x₂ is already non-linear, so the network has less to learn."),
    (data.not_separable, regression.too_straight),
)
DECAY = Cause(curve.DECAYS, curve.WHY_DECAYS, (curve.decayed,), "rate-too-small")
SLOW = Cause(
    N_("The learning rate is too small"),
    curve.WHY_SLOW,
    (curve.falls_slowly,),
    "rate-too-small",
    keeps_its_words=True,
)
FAST = Cause(
    N_("The learning rate is too large"),
    N_(
        "Large updates go past the minimum of the loss. They can also make the weights so large "
        "that the neurons stop learning."
    ),
    (*INSTABILITY, neurons.dead_neurons, neurons.saturated),
    "oscillating",
)
MOMENTUM = Cause(
    N_("The momentum β is too high"),
    N_(
        "With β near 1, old gradients decide each update for a long time. The weights then turn "
        "too late, and go past the minimum."
    ),
    INSTABILITY,
    keeps_its_words=True,
)
BATCHES = Cause(
    N_("The batches are too small for this learning rate"),
    N_("Each small batch moves the weights in a different direction, so they do not converge."),
    code="oscillating",
)
SIZE = Cause(
    N_("This shape needs a larger network"),
    N_(
        "With more hidden neurons, a network can make more complex shapes, and a good fit is "
        "easier to find."
    ),
    (data.not_separable, regression.too_straight),
)
SIZE_FOR_PICTURES = Cause(
    N_("These pictures need a larger network"),
    N_(
        "Each hidden neuron responds to one pattern of pixels, so more neurons can find more "
        "patterns."
    ),
)
DEPTH = Cause(
    N_("The network has more layers than it needs"),
    N_("The gradient has to pass through every layer, so a deep network is harder to train."),
    (neurons.vanishing_gradient,),
)
METHOD = Cause(
    N_("This method learns these points slowly"),
    N_(
        "Adam adjusts the size of the update for each weight. This helps where gradients are very "
        "small."
    ),
    (neurons.vanishing_gradient,),
)
RULE = Cause(
    N_("The perceptron rule does poorly here"),
    N_("It corrects one mistake at a time, and does not look for the best boundary."),
    (data.never_settles,),
)
IMBALANCE = Cause(
    N_("The model often misses the rare class"),
    N_("Each point counts the same in the loss, so the largest class decides the boundary."),
    (data.imbalanced,),
    "imbalanced",
)
OVERFIT = Cause(
    N_("The model does worse on new points"),
    N_(
        "The model fits the training points well. It may have learned their noise, or there may be "
        "too few points to judge it. In both cases, more points help."
    ),
    (curve.overfitting,),
    "overfitting",
)
