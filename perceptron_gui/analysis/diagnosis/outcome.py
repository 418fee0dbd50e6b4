"""How a run or a trial has turned out, measured against what its points allow."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.analysis.diagnosis.attainable import Attainable, score_of
from perceptron_gui.analysis.diagnosis.difficulty import baseline_loss
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.problem import Problem, Sample

Trouble = Literal["unstable", "underfit", "overfit"]

CLEARLY = 0.06  # a lag from which a run is clearly worse than its points allow
NEARLY = 0.02  # a lag up to which a trial has solved the problem
READINGS = 21  # of the loss, by which its stability is judged
_DOUBTED = 0.1  # in the place of CLEARLY, where validation does not confirm the goal
_VALIDATION_LUCK = 0.02  # of a lag in validation, which does not count
_FAR_ABOVE = 10  # times the first loss, or that of ignoring the inputs
_ROUND_OFF = 1e-9
# The rises of the loss over those readings, as a share of the loss of ignoring the inputs.
_JUMPS = 0.25
_JUMPS_WITH_NOISE = 0.45  # from small batches or dropout


@dataclass(frozen=True, eq=False)
class Outcome:
    """Its scores are those of its goal. The test points have no part in any judgement."""

    problem: Problem
    parameters: Floats
    goal: Attainable
    epochs: int
    unstable: bool
    overflowed: bool

    @np.errstate(all="ignore")
    def predicted(self, sample: Sample) -> NDArray[Any]:
        z = self.problem.network.outputs(self.parameters, sample.inputs)[0]
        return self.problem.task.predict(z)

    def score_on(self, sample: Sample) -> float:
        return score_of(self.predicted(sample), sample.labels, self.goal.balanced)

    @cached_property
    def training(self) -> float:
        return self.score_on(self.problem.training)

    @cached_property
    def validation(self) -> float:
        return self.score_on(self.problem.validation)

    @property
    def training_lag(self) -> float:
        if self.overflowed:
            return math.inf
        lag = (self.goal.training - self.training) / self.goal.unit
        return 0.0 if math.isnan(lag) else lag

    @property
    def lag(self) -> float:
        """How far it is behind what the points allow, in training or in validation."""
        validation = self.goal.validation - self.validation - _VALIDATION_LUCK
        return float(np.fmax(self.training_lag, validation))

    @cached_property
    def test(self) -> float:
        """Only to be described."""
        return self.score_on(self.problem.test)

    @property
    def _behind_in_training(self) -> bool:
        """It takes more if the validation points do not agree that the goal's model is better."""
        allowed = _DOUBTED if self.validation >= self.goal.validation else CLEARLY
        return self.training_lag > max(allowed, self.goal.strays) + _ROUND_OFF

    @property
    def _behind_in_validation(self) -> bool:
        """One point more or less is luck, however few there are."""
        one_point = 1 / max(1, self.goal.validation_points)
        allowed = max(CLEARLY + _VALIDATION_LUCK, one_point)
        return self.goal.validation - self.validation > allowed + _ROUND_OFF

    @property
    def trouble(self) -> Trouble | None:
        if self.unstable:
            return "unstable"
        if not (self._behind_in_training or self._behind_in_validation):
            return None
        fits = self.training_lag <= NEARLY and self.training > self.validation
        return "overfit" if fits else "underfit"


def most_missed_class(outcome: Outcome) -> int:
    """The class with the smallest share of its training points right."""
    labels = outcome.problem.training.labels
    right = outcome.predicted(outcome.problem.training) == labels
    return int(min(np.unique(labels), key=lambda label: right[labels == label].mean()))


def runs_away(problem: Problem, first: float, losses: Floats) -> bool:
    """Whether the latest `losses` are far above the `first`, or climb ever faster."""
    baseline = baseline_loss(problem)
    changes = np.diff(losses[-READINGS:])
    if not problem.rule.descends or not len(changes):
        return False
    # A single overshoot from which the loss is on its way back is no divergence.
    far_above = not losses[-1] <= _FAR_ABOVE * max(first, baseline)  # NaN counts too
    if far_above and not (changes[-2:] < 0).all():
        return True
    if len(changes) < READINGS - 1 or problem.settings.penalised:  # a penalty may raise the loss
        return False
    ever_faster = changes[0] > 0 and (np.diff(changes) > 0).all()
    return bool(ever_faster and changes.sum() > baseline / 20)


def jumps(problem: Problem, losses: Floats) -> bool:
    """Whether the latest `losses` rise more than once, and by much in all."""
    rises = np.maximum(np.diff(losses[-READINGS:]), 0)
    if not problem.rule.descends or np.count_nonzero(rises) < 2:
        return False
    share = _JUMPS_WITH_NOISE if problem.noisy_updates else _JUMPS
    return bool(rises.sum() > share * baseline_loss(problem))
