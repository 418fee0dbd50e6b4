"""The rows that training adds to a run's curves.

In a small network, numpy's calls cost more than their arithmetic. So the rows wait, and are
worked out many at a time, as a stack.
"""

from collections.abc import Sequence

import numpy as np

from perceptron_gui.core import fast
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.history import epoch_row
from perceptron_gui.core.network import CHUNK_VALUES, Outputs
from perceptron_gui.core.passes import outputs_on
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.training import Score, State, Trace, figures


class EpochRecorder:
    """Scores the states at the ends of epochs."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._rows: list[tuple[float, ...]] = []
        self._states: list[State] = []  # those that wait
        self._outputs: list[Outputs] = []  # on the training points; the last may be still to come
        values = max(len(problem.dataset) * problem.task.outputs, problem.network.size)
        self._room = CHUNK_VALUES // values
        # A pass in chunks has other round-off, and a row must not depend on where it came from.
        one_pass = problem.batch_size == problem.size <= problem.network.chunk
        self._shares_pass = one_pass and problem.training_pass_scores

    def add(self, state: State, known: Score | None = None) -> None:
        self._complete_outputs()
        if known or len(self._states) >= self._room:
            self._score_waiting()
        if known:
            self._rows.append(epoch_row(state, known))
        else:
            self._states.append(state)

    def offer(self, state: State, trace: Trace) -> None:
        """At full batch, the update from `state` has made the forward pass that its score needs."""
        if self._shares_pass and self._states and self._states[-1] is state:
            self._outputs.append(trace.outputs)

    def rows(self) -> list[tuple[float, ...]]:
        self._complete_outputs()
        self._score_waiting()
        return self._rows

    def _complete_outputs(self) -> None:
        if len(self._outputs) < len(self._states):
            problem = self._problem
            parameters = self._states[-1].parameters
            self._outputs.append(outputs_on(problem, parameters, problem.training))

    def _score_waiting(self) -> None:
        if not self._states:
            return
        problem = self._problem
        stacks = [_stacked(self._outputs)]
        if len(problem.validation.rows):
            validation = problem.validation
            outputs = [outputs_on(problem, state.parameters, validation) for state in self._states]
            stacks.append(_stacked(outputs))
        scores = map(Score._make, figures(problem, stacks).T.tolist())
        self._rows += map(epoch_row, self._states, scores)
        self._states = []
        self._outputs = []


def _stacked(outputs: Sequence[Outputs]) -> Outputs:
    z, a = zip(*outputs, strict=True)
    return np.array(z), np.array(a)


class GradientRecorder:
    """Measures the gradients of updates."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._times: list[tuple[int, float]] = []  # the step and the epoch of each update
        self._sizes: list[Floats] = []
        self._signals: list[Floats] = []  # those that wait
        self._room = CHUNK_VALUES // problem.network.size

    def add(self, state: State, trace: Trace) -> None:
        self._times.append((state.step, state.epoch + state.cursor / self._problem.size))
        self._signals.append(trace.signal(self._problem.rule))
        if len(self._signals) > self._room:
            self._measure_waiting()

    def rows(self) -> Floats:
        self._measure_waiting()
        if not self._sizes:
            return np.empty(0)
        return np.column_stack([self._times, np.concatenate(self._sizes)])

    def _measure_waiting(self) -> None:
        if self._signals:
            self._sizes.append(signal_sizes(self._problem, self._signals))
            self._signals = []


def signal_sizes(problem: Problem, signals: Sequence[Floats]) -> Floats:
    """For each signal, the layers' norms; or in a single neuron, the absolute values."""
    if problem.network.single_neuron:
        return np.abs(signals, dtype=float)
    layers = [slice(layer.weights.start, layer.biases.stop) for layer in problem.network.layers]
    return fast.norms(signals, layers)
