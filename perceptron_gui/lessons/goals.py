"""The goals that suit a teacher's run, and the one that a new exercise begins with."""

import math
from time import perf_counter

import numpy as np

from perceptron_gui.analysis.scoring import has_every_class
from perceptron_gui.core.adapting import with_changes
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.run import ENDLESS, Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.files.experiment.exercise import ScoreName
from perceptron_gui.lessons.figures import LessonState, value_of

_USUAL_SCORE = 0.9
_USUAL_LOSS = 0.1
_USUALLY_FREE = ("hidden", "activation", "lr", "optimizer", "start", "training")
_IMBALANCE = 3  # the largest class has at least so many times the points of the smallest
_GOAL_STEP = 5  # per cent
_TRIAL_SECONDS = 0.5  # the teacher waits for it


def goal_scores(run: Run) -> list[ScoreName]:
    """Those that these points and this method have. The first is the default goal."""
    problem = run.problem
    names: list[ScoreName]
    if problem.dataset.regression:
        names = ["validation_r2", "r2"]
    else:
        plain: list[ScoreName] = ["validation_accuracy", "accuracy"]
        balanced: list[ScoreName] = []
        if has_every_class(problem, problem.validation):
            balanced.append("validation_balanced_accuracy")
        if has_every_class(problem, problem.training):
            balanced.append("balanced_accuracy")
        names = balanced + plain if _imbalanced(problem) else plain + balanced
    if problem.rule.descends:
        names += ["validation_loss", "loss"]
    if len(problem.validation.rows):
        return names
    return [name for name in names if not name.startswith("validation_")]


def default_bound(run: Run, name: ScoreName) -> float:
    """The number that a goal begins with: an accuracy as a share, an R², or a loss."""
    if name.endswith("loss"):
        return _USUAL_LOSS
    if not name.endswith("balanced_accuracy") or run.problem.obstacle:
        return _USUAL_SCORE
    # How well a rare class can be found differs too much from table to table for a fixed number.
    trial = _with_class_weights(run)
    reached = value_of(name, LessonState(trial, trial))
    if math.isnan(reached):
        return _USUAL_SCORE
    of_one_answer = 1 / len(np.unique(run.problem.training.labels))  # the same for every point
    lowest_goal = _rounded_down(of_one_answer, steps_up=1)
    return min(_USUAL_SCORE, max(_rounded_down(reached), lowest_goal))


def default_free(run: Run) -> tuple[str, ...]:
    """What students may change in a new exercise."""
    if _imbalanced(run.problem):
        return (*_USUALLY_FREE, "class_weight")
    return _USUALLY_FREE


def _imbalanced(problem: Problem) -> bool:
    if problem.dataset.regression or problem.obstacle:
        return False
    present = np.unique(problem.training.labels)
    for sample in (problem.training, problem.validation):
        counts = np.bincount(sample.labels, minlength=len(problem.dataset.classes))[present]
        if len(sample.rows) and counts.max() >= _IMBALANCE * counts.min():
            return True
    return False


def _with_class_weights(run: Run) -> Run:
    """The teacher's set-up with class weights, trained as far as there is time for."""
    settings = run.settings
    classes = len(run.dataset.classes)
    changes = {
        "class_weight": "balanced",
        "optimizer": settings.optimizer if settings.rule.descends else "sgd",
        "epochs": settings.epochs or Settings.of().epochs,
        "target_loss": None,
    }
    start = Run.start(with_changes(settings, changes, classes, classes), run.dataset)
    return start.advance(ENDLESS, perf_counter() + _TRIAL_SECONDS)


def _rounded_down(share: float, steps_up: int = 0) -> float:
    return (round(100 * share, 9) // _GOAL_STEP + steps_up) * _GOAL_STEP / 100
