"""The share of each layer's neurons that are dead or saturated, along a run's timeline."""

import math
from time import perf_counter
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.neurons.health import neuron_health
from perceptron_gui.analysis.workload import work_per_point
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.run import Run, Segment
from perceptron_gui.core.training import State

MOST_MOMENTS = 200
FEWEST_MOMENTS = 12
_WORK = 300_000_000  # for a whole timeline. It limits the moments; each judges all the points.


class HealthAtStep(NamedTuple):
    state: State
    segment: Segment
    epoch: float
    dead: Floats  # a share of the neurons, for each layer
    nearly_dead: Floats
    saturated: Floats


class HealthHistory(NamedTuple):
    moments: tuple[HealthAtStep, ...] = ()  # in step order
    complete: bool = False

    def still_true_of(self, run: Run) -> "HealthHistory":
        """Without what an edit or a restart has taken off the timeline."""
        kept = (m for m in self.moments if m.state.step <= run.head.step)
        return HealthHistory(tuple(m for m in kept if m.segment is run.segment_at(m.state.step)))


def health_history(run: Run, known: HealthHistory, deadline: float = math.inf) -> HealthHistory:
    """From the start to the head. What is `known` and still on the timeline is not judged again.

    At `deadline`, a `perf_counter` time, it returns what it has: pass that back in to go on.
    """
    work = work_per_point(run.problem.network) * max(1, run.problem.size)
    states = run.states_up_to(run.head, max(FEWEST_MOMENTS, min(MOST_MOMENTS, _WORK // work)))
    earlier = {moment.state.step: moment for moment in known.still_true_of(run).moments}
    moments = []
    in_time = True
    for state in states:
        segment = run.segment_at(state.step)
        moment = earlier.get(state.step)
        if moment:
            moments.append(moment)
        elif in_time:
            layers = neuron_health(segment.problem, state.parameters)
            shares = [np.mean([h.dead, h.nearly_dead, h.saturated], axis=1) for h in layers]
            dead, nearly_dead, saturated = np.array(shares).T
            epoch = run.epoch_of(state)
            moments.append(HealthAtStep(state, segment, epoch, dead, nearly_dead, saturated))
            in_time = perf_counter() < deadline
    return HealthHistory(tuple(moments), len(moments) == len(states))
