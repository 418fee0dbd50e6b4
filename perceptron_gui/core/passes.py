"""Forward passes over a problem's own points, made once for all who need them.

The next update, the loss curve, the scores and the views all ask for the pass of the same weights.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Outputs, Pass
from perceptron_gui.core.problem import Problem, Sample

_FEWEST_VALUES = 10_000


@dataclass
class _Memory:
    last: tuple[Floats, Pass] | None = None  # one pair, so that threads cannot mix two up


@lru_cache(maxsize=8)
def _memory(problem: Problem, of_training: bool) -> _Memory:
    return _Memory()


def pass_over(problem: Problem, parameters: Floats, sample: Sample) -> Pass:
    """Without dropout. Others may get the same arrays, so they must not be changed."""
    if not _is_kept(problem, sample):
        return problem.network.forward(parameters, sample.inputs)
    memory = _memory(problem, sample is problem.training)
    last = memory.last
    if last is None or last[0] is not parameters:
        last = memory.last = parameters, problem.network.forward(parameters, sample.inputs)
    return last[1]


def outputs_on(problem: Problem, parameters: Floats, sample: Sample) -> Outputs:
    """The last layer's z and a, for a sample of any size."""
    if not _is_kept(problem, sample):
        return problem.network.outputs(parameters, sample.inputs)
    with np.errstate(all="ignore"):
        forward = pass_over(problem, parameters, sample)
    return forward.z[-1], forward.a[-1]


def _is_kept(problem: Problem, sample: Sample) -> bool:
    """A small pass is not worth it, and one in chunks is too large."""
    if sample is not problem.training and sample is not problem.validation:
        return False
    points, network = len(sample.rows), problem.network
    return points * network.neurons >= _FEWEST_VALUES and points <= network.chunk
