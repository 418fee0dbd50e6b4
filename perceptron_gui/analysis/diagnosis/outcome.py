"""How a run or a trial has turned out, measured against what its points allow."""

import math
from typing import Literal, NamedTuple

import numpy as np

from perceptron_gui.analysis.diagnosis.attainable import Attainable, attainable, score_of
from perceptron_gui.analysis.diagnosis.difficulty import baseline_loss
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.problem import Problem
from perceptron_gui.formatting import percent, r_squared
from perceptron_gui.i18n import N_, _

Trouble = Literal["unstable", "underfit", "overfit"]

CLEARLY = 0.06  # a lag from which a run is clearly worse than its points allow
NEARLY = 0.02  # a lag up to which a trial has solved the problem
READINGS = 21  # of the loss, by which its stability is judged
_VALIDATION_LUCK = 0.02
_ROUND_OFF = 1e-9
# The rises of the loss over those readings, as a share of the loss of ignoring the inputs.
_JUMPS, _JUMPS_WITH_BATCHES = 0.25, 0.45

# For the training points, the validation points, a test file, and either where they are hidden.
_MEASURES = {
    "accuracy": (
        N_("training accuracy"),
        N_("validation accuracy"),
        N_("test accuracy"),
        N_("accuracy on points not used for training"),
    ),
    "r2": (
        N_("training R²"),
        N_("validation R²"),
        N_("test R²"),
        N_("R² on points not used for training"),
    ),
    "balanced": (
        N_("balanced training accuracy"),
        N_("balanced validation accuracy"),
        N_("balanced test accuracy"),
        N_("balanced accuracy on points not used for training"),
    ),
}


class Outcome(NamedTuple):
    problem: Problem
    epochs: int
    training: float  # scores as in `Attainable`
    validation: float
    unstable: bool
    overflowed: bool

    @property
    def goal(self) -> Attainable:
        return attainable(self.problem.dataset)

    @property
    def training_lag(self) -> float:
        lag = self.goal.training - self.training
        return math.inf if self.overflowed else 0.0 if math.isnan(lag) else lag

    @property
    def lag(self) -> float:
        """How far it is behind what the points allow, in training or in validation."""
        validation = self.goal.validation - self.validation - _VALIDATION_LUCK
        return float(np.fmax(self.training_lag, validation))

    @property
    def solved(self) -> bool:
        """Never for targets that do not vary, and so have no R² to show it."""
        return self.lag <= NEARLY and not (self.unstable or math.isnan(self.training))

    @property
    def trouble(self) -> Trouble | None:
        if self.unstable:
            return "unstable"
        if self.lag <= max(CLEARLY, self.goal.strays) + _ROUND_OFF:
            return None
        fits = self.training_lag <= NEARLY and self.training > self.validation
        return "overfit" if fits else "underfit"

    def worth_quoting_validation(self, hidden: bool) -> bool:
        """While validation is hidden, only if the training score does not show the trouble."""
        if not len(self.problem.validation.rows):
            return False
        return not hidden or (self.training_lag <= CLEARLY and not self.unstable)

    def measure_name(self, validation: bool, hidden: bool = False) -> str:
        names = _MEASURES["balanced" if self.goal.balanced else self.problem.task.metric_key]
        return _(names[validation * (3 if hidden else 2 if self.problem.dataset.test_title else 1)])

    def show(self, score: float) -> str:
        return r_squared(score) if self.problem.dataset.regression else percent(score)

    def in_words(self, hidden: bool) -> str:
        """The score that is furthest behind, beside its goal."""
        validation = self.lag > self.training_lag and self.worth_quoting_validation(hidden)
        if self.goal.table:
            words = _("The {measure} is {score}, and {goal} is possible.")
        else:
            words = _("The {measure} is {score}, and another kind of model gets {goal}.")
        goal = self.goal.validation if validation else self.goal.training
        return words.format(
            measure=self.measure_name(validation, hidden),
            score=self.show(self.validation if validation else self.training),
            goal=self.show(goal),
        )


@np.errstate(all="ignore")
def outcome_of(
    problem: Problem, parameters: Floats, epochs: int, unstable: bool, overflowed: bool
) -> Outcome:
    balanced, scores = attainable(problem.dataset).balanced, []
    for sample in (problem.training, problem.validation):
        z = problem.network.outputs(parameters, sample.inputs)[0]
        scores.append(score_of(problem.task.predict(z), sample.labels, balanced))
    return Outcome(problem, epochs, scores[0], scores[1], unstable or overflowed, overflowed)


def runs_away(problem: Problem, first: float, losses: Floats) -> bool:
    """Whether the latest `losses` are far above the `first`, or climb ever faster."""
    baseline, changes = baseline_loss(problem), np.diff(losses[-READINGS:])
    if not problem.rule.descends or not len(changes):
        return False
    # A single overshoot from which the loss is on its way back is no divergence.
    if not losses[-1] <= 10 * max(first, baseline) and not (changes[-2:] < 0).all():
        return True
    if len(changes) < READINGS - 1 or problem.settings.penalised:  # a penalty may raise the loss
        return False
    return bool(changes[0] > 0 and (np.diff(changes) > 0).all() and changes.sum() > baseline / 20)


def jumps(problem: Problem, losses: Floats) -> bool:
    """Whether the latest `losses` rise more than once, and by much in all."""
    rises = np.maximum(np.diff(losses[-READINGS:]), 0)
    if not problem.rule.descends or np.count_nonzero(rises) < 2:
        return False
    share = _JUMPS_WITH_BATCHES if problem.steps_per_epoch > 1 else _JUMPS
    return bool(rises.sum() > share * baseline_loss(problem))
