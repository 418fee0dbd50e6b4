"""One measure for runs whose own losses have different scales."""

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.losses import cross_entropy, softmax_cross_entropy
from perceptron_gui.core.problem import Problem, Sample

# An output that is no probability can give the true class exactly 0, whose logarithm is infinite.
LEAST_PROBABILITY = 1e-7
# Outputs this far from 0…1 have run away, though once clipped they might look perfect.
RUNAWAY_OUTPUT = 100.0


@np.errstate(all="ignore")
def common_loss(problem: Problem, parameters: Floats, sample: Sample) -> Floats:
    """The log-loss, whatever loss was trained: the mean of −log(probability of the true class).

    In regression it is 1 − R²; for targets that never vary, and so have no R², the squared error.

    One number, or one a member of a stack. It is infinite for a network that has overflowed or
    whose outputs have run away, and NaN for an empty sample.
    """
    z, a = problem.network.outputs(parameters, sample.inputs)
    if not len(sample.rows):
        return np.full(z.shape[:-2], np.nan)
    reach = RUNAWAY_OUTPUT**2 * max(1.0, np.square(sample.targets).mean())
    finite = np.isfinite(np.square(z).sum(axis=(-2, -1)))
    sound = finite & (np.square(a).mean(axis=(-2, -1)) < reach)
    if problem.dataset.regression:
        errors = np.square(problem.task.predict(z) - sample.labels).mean(axis=(-2, -1))
        unexplained = 1 - problem.task.metric(z, sample.labels)
        return np.where(sound, np.where(np.isnan(unexplained), errors, unexplained), np.inf)
    task = problem.classification
    factor = problem.network.output.log_odds
    if factor and task.outputs > 1:
        per_point = softmax_cross_entropy(task.logits(z), a, sample.targets)
    elif factor:
        per_point = cross_entropy(factor * z, a, np.maximum(sample.targets, 0.0))
    else:
        true_class = task.probabilities(z, a)[..., np.arange(len(sample.rows)), sample.labels]
        per_point = 0.0 - np.log(np.maximum(true_class, LEAST_PROBABILITY))
    return np.where(sound, per_point.mean(axis=-1), np.inf)


def trains_on_log_loss(problem: Problem) -> bool:
    """The cross-entropy of several sigmoids is not the log-loss: it has a term for each class."""
    log_loss = cross_entropy if problem.task.outputs == 1 else softmax_cross_entropy
    return problem.loss.per_point is log_loss


def common_loss_key(problem: Problem) -> str:
    """Its key in tables, JSON and CSV."""
    return "unexplained" if problem.dataset.regression else "log_loss"


def margin(loss: float) -> float:
    """By how much another common loss must exceed `loss` before the difference matters."""
    return 0.1 * loss + 0.01


def clearly_above(loss: float, other: float) -> bool:
    return loss > other + margin(other)
