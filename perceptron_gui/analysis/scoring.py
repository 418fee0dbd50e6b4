"""Scores on the test points. They are worked out only to be shown, so they can choose nothing."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.history import Logged
from perceptron_gui.core.problem import Problem, Sample
from perceptron_gui.core.run import Progress, Run, unwatched
from perceptron_gui.core.tasks import Regression
from perceptron_gui.core.training import assess, step


class SampleScore(NamedTuple):
    """How well a network does on one set of points. A figure that does not exist is NaN."""

    loss: float = np.nan
    metric: float = np.nan  # the task's: the accuracy, or R²
    rmse: float = np.nan  # in regression


def score_on(problem: Problem, parameters: Floats, sample: Sample) -> SampleScore:
    if not len(sample.rows):
        return SampleScore()
    z, a = problem.network.outputs(parameters, sample.inputs)
    loss, metric = assess(problem, sample, z, a)
    if isinstance(problem.task, Regression):
        return SampleScore(float(loss), float(metric), float(problem.task.rmse(z, sample.labels)))
    return SampleScore(float(loss), float(metric))


def score_on_test(run: Run) -> SampleScore:
    """At the run's position."""
    return score_on(run.problem, run.state.parameters, run.problem.test)


def curves_on_test(run: Run, progress: Progress = unwatched) -> list[SampleScore]:
    """A score for each row of `run.epochs`. A run does not record them, so this replays it."""
    scores = []
    visit = run
    for at in run.epochs[Logged.STEP].astype(int).tolist():
        # An edit at this very step came after the row, so make the epoch's last update again.
        visit = visit.seek(at - 1)
        problem = visit.problem
        state = step(problem, visit.state)[0] if at else visit.state
        scores.append(score_on(problem, state.parameters, problem.test))
        progress(len(scores) / len(run.epochs))
    return scores
