"""What only a regression can give away."""

import numpy as np

from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.finding import Finding
from perceptron_gui.analysis.diagnosis.outcome import CLEARLY
from perceptron_gui.formatting import figure, r_squared
from perceptron_gui.i18n import _

_NEAR_ENOUGH = 0.005  # in R²


def unreachable_targets(exam: Examination) -> Finding | None:
    if not exam.regression:
        return None
    output, targets = exam.problem.network.output, exam.problem.training.targets
    beyond = targets - np.clip(targets, *output.bounds)
    # A little noise beyond the range costs next to nothing.
    if np.square(beyond).sum(axis=1).mean() / 2 <= 0.05 * exam.baseline_loss:
        return None
    return Finding(
        "unreachable-targets",
        _("The output cannot reach the targets"),
        _(
            "The output activation gives values from {low} to {high}, but the targets range from "
            "{least} to {most}."
        ).format(
            low=figure(output.bounds[0]),
            high=figure(output.bounds[1]),
            least=figure(targets.min()),
            most=figure(targets.max()),
        ),
        _(
            "The output always stays in the range of its activation function. The identity can "
            "give any value."
        ),
    )


def too_straight(exam: Examination) -> Finding | None:
    best, goal = exam.linear.least_squares, exam.outcome.goal.training
    if best is None or goal - best <= CLEARLY:
        return None
    if exam.settings.hidden:
        explanation = _(
            "Layers with the identity as their activation function act like a single layer, so the "
            "model is still linear."
        )
    elif not exam.settings.bias:
        explanation = _("The model may need a bias, a hidden layer, or an input such as x₁².")
    else:
        explanation = _(
            "Without a hidden layer, the prediction is linear in the inputs, however long you "
            "train. To fit a curve, add a hidden layer or an input such as x₁²."
        )
    return Finding(
        "underfitting",
        _("A linear model is too simple for these points"),
        _(
            "The best possible weights give R² = {best}, and another kind of model gets {goal}."
        ).format(best=r_squared(best), goal=r_squared(goal)),
        explanation,
    )


def short_of_least_squares(exam: Examination) -> Finding | None:
    best = exam.linear.least_squares
    if best is None or not exam.run.stopped or exam.settings.penalised:
        return None
    if not best - exam.metric > _NEAR_ENOUGH:
        return None
    if exam.mini_batches:
        explanation = _(
            "Each small batch moves the weights in a different direction. To come closer to the "
            "least-squares fit, use larger batches, or more epochs at a lower learning rate."
        )
    else:
        explanation = _(
            "The weights have not reached the least-squares fit yet. Train for more epochs to come "
            "closer. If some inputs are strongly correlated, gradient descent is slow and Adam "
            "helps."
        )
    return Finding(
        "short-of-least-squares",
        _("Training ended before the best fit"),
        _("R² is {now} after {epochs:,} epochs, and least squares gives {best}.").format(
            now=r_squared(exam.metric), epochs=exam.run.state.epoch, best=r_squared(best)
        ),
        explanation,
        fault=False,
    )
