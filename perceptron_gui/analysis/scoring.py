"""Scores that a run does not record, and what its loss is called.

The test points are scored only here, when somebody asks to see them, so they can choose nothing.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.boundary.confusion import confusion_matrix, precision_and_recall
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.history import Logged
from perceptron_gui.core.problem import Problem, Sample
from perceptron_gui.core.run import Progress, Run, unwatched
from perceptron_gui.core.tasks import Regression
from perceptron_gui.core.training import assess, step
from perceptron_gui.formatting import figure
from perceptron_gui.i18n import _


class SampleScore(NamedTuple):
    """How well a network does on one set of points. A figure that does not exist is NaN."""

    loss: float = np.nan
    metric: float = np.nan  # the task's: the accuracy, or R²
    rmse: float = np.nan  # in regression
    rmse_by_target: tuple[float, ...] = ()


def samples_by_prefix(problem: Problem) -> dict[str, Sample]:
    """The three sets, by what stands before the names of their scores in JSON and CSV."""
    return {"": problem.training, "validation_": problem.validation, "test_": problem.test}


def score_on(problem: Problem, parameters: Floats, sample: Sample) -> SampleScore:
    if not len(sample.rows):
        return SampleScore()
    z, a = problem.network.outputs(parameters, sample.inputs)
    loss, metric = assess(problem, sample, z, a)
    if not isinstance(problem.task, Regression):
        return SampleScore(float(loss), float(metric))
    rmse = float(problem.task.rmse(z, sample.labels))
    by_target = tuple(problem.task.rmse_by_target(z, sample.labels).tolist())
    return SampleScore(float(loss), float(metric), rmse, by_target)


def score_on_test(run: Run) -> SampleScore:
    """At the run's position."""
    return score_on(run.problem, run.state.parameters, run.problem.test)


def replayed_epochs(run: Run, progress: Progress = unwatched) -> Iterator[tuple[Problem, Floats]]:
    """The problem and the parameters behind each row of `run.epochs`."""
    visit = run
    for row, at in enumerate(run.epochs[Logged.STEP].astype(int).tolist()):
        progress(row / len(run.epochs))
        # An edit at this very step came after the row, so make the epoch's last update again.
        visit = visit.seek(at - 1)
        state = step(visit.problem, visit.state)[0] if at else visit.state
        yield visit.problem, state.parameters


def confusion_on(problem: Problem, parameters: Floats, sample: Sample) -> Ints:
    z = problem.network.outputs(parameters, sample.inputs)[0]
    classes = max(2, len(problem.dataset.classes))
    return confusion_matrix(sample.labels, problem.classification.predict(z), classes)


def has_every_class(problem: Problem, sample: Sample) -> bool:
    """Whether two or more classes train, and each of them has a point in `sample`."""
    trained = np.unique(problem.training.labels)
    return len(trained) > 1 and bool(np.isin(trained, sample.labels).all())


def balanced_accuracy(problem: Problem, parameters: Floats, sample: Sample) -> float:
    """The mean of the classes' recalls. NaN if a class is missing, as it would be overlooked."""
    if problem.dataset.regression or not has_every_class(problem, sample):
        return np.nan
    recalls = precision_and_recall(confusion_on(problem, parameters, sample))[1]
    return float(np.nanmean(recalls))


def loss_title(problem: Problem) -> str:
    """Such as "Squared error, in standardised units": all that sets the scale of the loss."""
    name = _(problem.loss.label)
    if problem.standardizes_targets:
        return _("{loss}, in standardised units").format(loss=name)
    if problem.loss.weight_of:
        return _("{loss}, with class weights").format(loss=name)
    return name


def rmse_columns(problem: Problem, score: SampleScore, prefix: str) -> dict[str, float]:
    """For a table's row: each target's RMSE, where there are several."""
    if len(score.rmse_by_target) < 2:
        return {}
    pairs = zip(problem.dataset.target_names, score.rmse_by_target, strict=True)
    return {f"{prefix}rmse[{name}]": rmse for name, rmse in pairs}


def rmse_in_words(problem: Problem, score: SampleScore) -> str:
    """One number; or for several targets, whose units may differ, "0.12 (mass), 310 (price)"."""
    if len(score.rmse_by_target) < 2:
        return figure(score.rmse)
    pairs = zip(score.rmse_by_target, problem.dataset.target_names, strict=True)
    return ", ".join(f"{figure(rmse)} ({name})" for rmse, name in pairs)
