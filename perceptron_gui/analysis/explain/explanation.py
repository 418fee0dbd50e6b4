"""One update, opened up.

Every z, a, δ, gradient and change is read from the trace of the step that trains. Only what
training has no need to keep, such as one point's share of a gradient, is worked out here.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self, get_args

import numpy as np

from perceptron_gui.core.arrays import Floats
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
        return self.problem.loss.per_point(*self.trace.outputs, self.trace.batch.targets)

    @property
    def opened(self) -> Sample:
        """The points whose z, a and δ the trace has: all, or the first of a huge batch."""
        return self.trace.batch.take(slice(len(self.trace.deltas[0])))

    @np.errstate(all="ignore")
    def point(self, row: int) -> PointPass:
        problem, trace, network = self.problem, self.trace, self.problem.network
        x, found = problem.dataset.points[[row]], np.flatnonzero(trace.batch.rows == row)
        place = int(found[0]) if len(found) else None
        forward, deltas, targets = trace.forward, trace.deltas, trace.batch.targets
        at = place or 0
        if place is None or place >= len(deltas[0]):
            at = 0
            forward = network.forward(self.before.parameters, problem.inputs_at(x))
            targets = problem.task.targets(problem.dataset.labels[[row]])
            delta = problem.loss.delta(forward.z[-1], forward.a[-1], targets, network.output)
            deltas = network.backward(forward, delta)[0]
        z, a, deltas = ([each[at] for each in ls] for ls in (forward.z, forward.a, deltas))
        y = targets[at]
        loss = float(problem.loss.per_point(z[-1], a[-1], y))
        return PointPass(row, place, problem.features_at(x)[0], z, a, deltas, y, loss)

    def shares(self, parameter: int) -> Floats:
        """Each `opened` point's part of the gradient. A batch's add up to it, penalties aside."""
        layer, source, number = self.problem.network.locate(parameter)
        inputs = 1.0 if source is None else self.trace.forward.a[layer][:, source]
        return self.trace.deltas[layer][:, number] * inputs / self.size
