"""Error against a setting: the training and validation error of runs that differ in one thing."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.compare.behaviour import is_diverging
from perceptron_gui.analysis.scoring import SampleScore, score_on
from perceptron_gui.core.features import POWERS, usable
from perceptron_gui.core.generators import new_points
from perceptron_gui.core.problem import Problem, Sample
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import STOP_RULES
from perceptron_gui.core.training import Score
from perceptron_gui.i18n import _

_UNORDERED = ("seed", "start")  # numbers that only name a draw


class Errors(NamedTuple):
    """The share of points that are wrong, or in regression the RMSE. NaN if there is none."""

    training: float
    validation: float
    on_new_points: bool = False  # which then stand in for the validation points

    @property
    def validation_title(self) -> str:
        return _("New points") if self.on_new_points else _("Validation")


def error_title(problem: Problem) -> str:
    return _("RMSE") if problem.dataset.regression else _("Share wrong")


def value_of(run: Run, name: str) -> float | None:
    """The run's value of a setting, of "points" or of "degree"; None if it has no order.

    That of "hidden" is the number of hidden neurons, which for one layer is its width.
    """
    problem = run.problem
    if name == "points":
        return problem.size
    if name == "degree":
        inputs = tuple(usable(run.settings.features, len(problem.columns)))
        is_polynomial = len(problem.columns) == 1 and inputs == POWERS[: len(inputs)]
        return len(inputs) if is_polynomial else None
    if name == "hidden":
        return sum(run.settings.hidden)
    if name == "batch_size":
        return problem.batch_size
    value = getattr(run.settings, name, None)
    if name in _UNORDERED or isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return value


def varied_settings(runs: Sequence[Run]) -> set[str]:
    """The names of those that are not the same in all the runs."""
    return {name for run in runs for name in run.settings.differences(runs[0].settings)}


def ordered_by(runs: Sequence[Run]) -> str | None:
    """The one thing in which the runs differ, if each has a value of its own for it."""
    if len(runs) < 2 or not judged_alike(runs):
        return None
    names = varied_settings(runs)
    if not all(run.dataset.same_points(runs[0].dataset) for run in runs):
        names.add("points")
    names = (names - STOP_RULES) or names
    if len(names) != 1:
        return None
    name = "degree" if names == {"features"} else names.pop()
    values = {value_of(run, name) for run in runs}
    return name if None not in values and len(values) == len(runs) else None


def judged_alike(runs: Sequence[Run]) -> bool:
    """Whether the runs have the same points, or at least the same validation points."""
    datasets = [run.points_now for run in runs]
    if all(dataset.same_points(datasets[0]) for dataset in datasets):
        return True
    first, *others = (dataset.without(~dataset.validating) for dataset in datasets)
    return len(first) > 0 and all(other.same_points(first) for other in others)


def errors_of(run: Run, score: Score | None = None) -> Errors:
    """At the run's position, whose `score` this is. A run that diverges has none."""
    problem = run.problem
    score = score or run.score
    on_new_points = new_sample(problem) is not None
    if is_diverging(run, score.loss):
        return Errors(math.nan, math.nan, on_new_points)
    metric = score.validation_metric
    rmse = score.validation_rmse
    if on_new_points:
        fresh = score_on_new_points(run)
        metric = fresh.metric
        rmse = fresh.rmse
    if problem.dataset.regression:
        return Errors(score.rmse, rmse, on_new_points)
    return Errors(1 - score.metric, 1 - metric, on_new_points)


def lowest(errors: Sequence[Errors]) -> int | None:
    """The position of the lowest validation error; the first of equal ones."""
    known = [k for k, each in enumerate(errors) if math.isfinite(each.validation)]
    return min(known, key=lambda k: errors[k].validation, default=None)


def new_sample(problem: Problem) -> Sample | None:
    """For built-in data without validation points, new points as the network sees them."""
    if len(problem.validation.rows):
        return None
    fresh = new_points(problem.dataset, problem.settings.seed)
    if fresh is None:
        return None
    targets = problem.targets_for(fresh.labels)
    return Sample(np.arange(len(fresh)), problem.inputs_at(fresh.points), targets, fresh.labels)


def score_on_new_points(run: Run) -> SampleScore:
    """At the run's position. Its figures are NaN where there is no `new_sample`."""
    sample = new_sample(run.problem)
    return SampleScore() if sample is None else score_on(run.problem, run.state.parameters, sample)
