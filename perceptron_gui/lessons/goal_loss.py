"""The loss by which a goal is judged: the task's own, whatever loss the learner trained with."""

import math

import numpy as np

from perceptron_gui.core.activations import softmax_log_odds
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.problem import Problem, Sample, same_loss_scale


@np.errstate(all="ignore")
def loss_as_in(given: Problem, problem: Problem, parameters: Floats, sample: Sample) -> float:
    """The loss of `given`, with its class weights and its targets, for this network's predictions.

    It is NaN where they have none, as outputs that are no probabilities have no cross-entropy.
    """
    if not len(sample.rows) or given.dataset.outline[1:] != problem.dataset.outline[1:]:
        return math.nan
    z, a = problem.network.outputs(parameters, sample.inputs)
    own = problem.network.output
    wanted = given.network.output
    if same_loss_scale([given, problem]):
        pass  # z and a can be scored as they are
    elif given.loss.needs_probability and not own.log_odds:
        return math.nan
    elif given.dataset.regression:
        a = given.task.targets(problem.task.predict(z))
        z = own.log_odds * z  # only cross-entropy reads it
    elif not given.rule.descends:  # its loss is the share of mistakes
        return 1 - float(problem.task.metric(z, sample.labels))
    elif wanted.joint:
        z = problem.classification.logits(z)
    elif own.joint:
        z = np.column_stack([softmax_log_odds(z, k) for k in range(z.shape[1])])
    else:
        z = own.log_odds * z
        a = wanted.low + (a - own.low) * (1 - wanted.low) / (1 - own.low)
    return float(given.loss.per_point(z, a, given.task.targets(sample.labels)).mean())
