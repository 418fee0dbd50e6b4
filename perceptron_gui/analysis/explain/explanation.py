"""One update, opened up.

Every z, a, δ, gradient and change is read from the trace of the step that trains. Only what
training has no need to keep, such as one point's share of a gradient, is worked out here.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self, get_args

import numpy as np

from perceptron_gui.core.arrays import Bools, Floats
from perceptron_gui.core.dropout import Dropout
from perceptron_gui.core.network import Pass
from perceptron_gui.core.problem import Problem, Sample
from perceptron_gui.core.training import State, Trace, step

Phase = Literal["forward", "loss", "backward", "update"]
PHASES: tuple[Phase, ...] = get_args(Phase)


class PointPass(NamedTuple):
    """One point's numbers. Layer k has input `a[k]`, sum `z[k]` and output `a[k + 1]`."""

    row: int  # in the dataset
    place: int | None  # in the batch; a point that is not in it changes no weight
    features: Floats  # before standardising
    z: list[Floats]
    a: list[Floats]
    delta: list[Floats]
    y: Floats
    loss: float
    masks: tuple[Bools, ...] = ()  # with dropout, for each hidden layer: True for a kept neuron


@dataclass(frozen=True, eq=False)
class Explanation:
    problem: Problem
    before: State
    after: State
    trace: Trace

    @classmethod
    def of(cls, problem: Problem, state: State) -> Self:
        """The update that follows `state`."""
        return cls(problem, state, *step(problem, state))

    @property
    def size(self) -> int:
        return len(self.trace.batch.rows)

    @cached_property
    @np.errstate(all="ignore")
    def losses(self) -> Floats:
        return self.problem.loss.per_point(*self.trace.trained_outputs, self.trace.batch.targets)

    @property
    def opened(self) -> Sample:
        """The points whose z, a and δ the trace has: all, or the first of a huge batch."""
        return self.trace.batch.take(slice(len(self.trace.deltas[0])))

    def point(self, row: int) -> PointPass:
        """As the update has it, with any dropout. A point outside the batch has no dropout."""
        trace = self.trace
        place = self._place(row)
        if place is None:
            return self._alone(row, None)
        if place >= len(trace.deltas[0]):
            return self._alone(row, self.problem.dropout(self.before.step, 1, place))
        return self._point_at(row, place, trace.forward, trace.deltas, trace.batch.targets)

    def scored(self, row: int) -> PointPass:
        """As a score or a prediction has it, with all the neurons. For when no phase is shown."""
        return self.point(row) if self.problem.training_pass_scores else self._alone(row, None)

    def _place(self, row: int) -> int | None:
        found = np.flatnonzero(self.trace.batch.rows == row)
        return int(found[0]) if len(found) else None

    @np.errstate(all="ignore")
    def _alone(self, row: int, dropout: Dropout | None) -> PointPass:
        """In a pass of its own."""
        problem = self.problem
        network = self.problem.network
        inputs = problem.inputs_at(problem.dataset.points[[row]])
        forward = network.forward(self.before.parameters, inputs, dropout=dropout)
        targets = problem.targets_for(problem.dataset.labels[[row]])
        delta = problem.loss.delta(forward.z[-1], forward.a[-1], targets, network.output)
        return self._point_at(row, 0, forward, network.backward(forward, delta)[0], targets)

    @np.errstate(all="ignore")
    def _point_at(
        self, row: int, at: int, forward: Pass, deltas: list[Floats], targets: Floats
    ) -> PointPass:
        """`at` is its place in that pass."""
        z, a, delta = ([each[at] for each in layers] for layers in (forward.z, forward.a, deltas))
        masks = tuple(mask[at] for mask in forward.dropout.masks) if forward.dropout else ()
        features = self.problem.features_at(self.problem.dataset.points[[row]])[0]
        loss = float(self.problem.loss.per_point(z[-1], a[-1], targets[at]))
        return PointPass(row, self._place(row), features, z, a, delta, targets[at], loss, masks)

    def shares(self, parameter: int) -> Floats:
        """Each `opened` point's part of the gradient. A batch's add up to it, penalties aside."""
        layer, source, number = self.problem.network.locate(parameter)
        inputs = 1.0 if source is None else self.trace.forward.a[layer][:, source]
        return self.trace.deltas[layer][:, number] * inputs / self.size
