"""One update, opened up: names for its numbers, and its tables.

Every z, a, δ, gradient and change is read from the trace of the step that trains. Only what
training has no need to keep, such as one point's share of a gradient, is worked out here.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self, get_args

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.analysis.explain.notation import loss_slope
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.training import State, Trace, penalty_gradient, step
from perceptron_gui.formatting import subscript
from perceptron_gui.i18n import _

Phase = Literal["forward", "loss", "backward", "update"]
PHASES: tuple[Phase, ...] = get_args(Phase)

FEW = 8  # up to so many inputs or parameters are all shown; of more, the chosen one


class StepColumn(NamedTuple):
    title: str
    values: NDArray[Any]
    meaning: str
    stage: Phase


@dataclass(frozen=True, eq=False)
class Explanation:
    """A `point` is a position in the batch, and a `parameter` one in the flat vector."""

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

    @property
    def last(self) -> int:
        """The output layer."""
        return len(self.problem.network.layers) - 1

    @cached_property
    def features(self) -> Floats:
        """The batch's inputs before standardising."""
        problem = self.problem
        return problem.features_at(problem.dataset.points[self.trace.batch.rows])

    @cached_property
    @np.errstate(all="ignore")
    def losses(self) -> Floats:
        forward, targets = self.trace.forward, self.trace.batch.targets
        return self.problem.loss.per_point(forward.z[-1], forward.a[-1], targets)

    def point_of(self, row: int) -> int | None:
        """Where a row of the dataset is in the batch, if it is."""
        found = np.flatnonzero(self.trace.batch.rows == row)
        return int(found[0]) if len(found) else None

    def parameters_shown(self, parameter: int) -> Sequence[int]:
        network = self.problem.network
        return range(network.size) if network.single_unit and network.size <= FEW else [parameter]

    def inputs_shown(self, parameter: int) -> Sequence[int]:
        network = self.problem.network
        layer, source, _unit = network.locate(parameter)
        if network.sizes[0] <= FEW:
            return range(network.sizes[0])
        return [source] if layer == 0 and source is not None else [0]

    def symbol(self, letter: str, layer: int, unit: int) -> str:
        """z for a lone output, z[2] for one of several, z1[2] for unit 2 of hidden layer 1."""
        if layer < self.last:
            return f"{letter}{layer + 1}[{unit + 1}]"
        if letter == "a" and not self.problem.rule.descends:
            return "ŷ"
        return letter if self.problem.network.sizes[-1] == 1 else f"{letter}[{unit + 1}]"

    def input_symbol(self, layer: int, source: int) -> str:
        """What a weight multiplies. The standardised inputs are u₁, u₂ and so on."""
        if layer:
            return self.symbol("a", layer - 1, source)
        return input_symbols(self.problem)[source]

    def weight_index(self, layer: int, source: int | None, unit: int) -> int:
        """The inverse of `Network.locate`."""
        place = self.problem.network.layers[layer]
        if source is None:
            return int(place.biases.start) + unit
        return int(place.weights.start) + source * place.shape[1] + unit

    def weight_symbol(self, layer: int, source: int | None, unit: int) -> str:
        return self.problem.network.parameter_name(self.weight_index(layer, source, unit))

    def slopes(self, layer: int, unit: int) -> Floats:
        """f′(z) for each point."""
        forward, activation = self.trace.forward, self.problem.network.layers[layer].activation
        return activation.slope(forward.z[layer][:, unit], forward.a[layer + 1][:, unit])

    def pulls(self, layer: int, unit: int) -> Floats:
        """∂loss/∂a of a hidden unit for each point: what comes back from the next layer."""
        pulls: Floats = self.trace.deltas[layer + 1] @ self.trace.forward.weights[layer + 1][unit]
        return pulls

    def shares(self, parameter: int) -> Floats:
        """Each point's part of the gradient. They add up to it, penalties aside."""
        layer, source, unit = self.problem.network.locate(parameter)
        inputs = 1.0 if source is None else self.trace.forward.a[layer][:, source]
        return self.trace.deltas[layer][:, unit] * inputs / self.size

    @np.errstate(all="ignore")
    def point_columns(self, parameter: int) -> list[StepColumn]:
        """A row for each point of the batch, from its coordinates to its share of the gradient."""
        return [
            *self._forward_columns(parameter),
            *self._loss_columns(),
            *self._backward_columns(parameter),
        ]

    def _forward_columns(self, parameter: int) -> list[StepColumn]:
        problem, forward = self.problem, self.trace.forward
        inputs = self.inputs_shown(parameter)
        own = _("The input in the data's own units")
        found = [(problem.input_names[i], self.features[:, i], own) for i in inputs]
        if problem.settings.standardize:
            scaled = _("The standardised input: (x − mean) / standard deviation")
            found += [(self.input_symbol(0, i), forward.a[0][:, i], scaled) for i in inputs]
        layer, _source, unit = problem.network.locate(parameter)
        kind = float if problem.rule.descends else np.int8  # ŷ is 0 or 1
        groups = [(layer, [unit])] if layer < self.last else []
        for k, units in [*groups, (self.last, list(range(problem.network.sizes[-1])))]:
            for letter, values, meaning in (
                ("z", forward.z[k], _("The weighted sum: z = w·x + b")),
                ("a", forward.a[k + 1].astype(kind, copy=False), _("The unit's output: a = f(z)")),
            ):
                found += [(self.symbol(letter, k, j), values[:, j], meaning) for j in units]
        return [StepColumn(*column, "forward") for column in found]

    def _loss_columns(self) -> list[StepColumn]:
        targets = self.trace.batch.targets.astype(np.int8)
        meaning = _("The target: what the output should be")
        found = [
            StepColumn(self.symbol("y", self.last, j), targets[:, j], meaning, "loss")
            for j in range(targets.shape[1])
        ]
        if not self.problem.rule.descends:
            words = np.where(self.losses > 0, _("wrong"), _("right"))
            return [*found, StepColumn(_("Answer"), words, _("Whether ŷ equals y"), "loss")]
        return [*found, StepColumn(_("loss"), self.losses, _("This point's loss"), "loss")]

    def _backward_columns(self, parameter: int) -> list[StepColumn]:
        trace, network, last = self.trace, self.problem.network, self.last
        errors = trace.forward.a[-1] - trace.batch.targets
        shown = self.parameters_shown(parameter)
        found: list[tuple[str, NDArray[Any], str]] = []
        if not self.problem.rule.descends:
            found.append(("y − ŷ", -errors[:, 0].astype(np.int8), _("The direction to correct in")))
            found += [
                (f"Δ{network.parameter_name(p)}", trace.change[p : p + 1], _("The correction"))
                for p in shown
            ]
            return [StepColumn(*column, "backward") for column in found]
        slope = _("The activation's slope. Where it is near 0, even a large error barely pulls.")
        delta = _("δ = ∂loss/∂z for this point")
        if self.problem.loss.uses_slope:
            found += [("a − y", errors[:, 0], _("The error"))]
            found += [("f′(z)", self.slopes(last, 0), slope)]
        for j in range(network.sizes[-1]):
            found.append((self.symbol("δ", last, j), trace.deltas[last][:, j], delta))
        layer, source, unit = network.locate(parameter)
        if layer < last:
            back = _("What comes back from the next layer: Σ W·δ")
            found += [
                (loss_slope(self.symbol("a", layer, unit)), self.pulls(layer, unit), back),
                (f"f′({self.symbol('z', layer, unit)})", self.slopes(layer, unit), slope),
                (self.symbol("δ", layer, unit), trace.deltas[layer][:, unit], delta),
            ]
        if layer and source is not None:
            inputs = trace.forward.a[layer][:, source]
            found.append((self.input_symbol(layer, source), inputs, _("The weight's input")))
        share = _("δ × input / n. The column adds up to the gradient, penalties aside.")
        found += [
            (_("share of {name}").format(name=network.parameter_name(p)), self.shares(p), share)
            for p in shown
        ]
        return [StepColumn(*column, "backward") for column in found]

    @np.errstate(all="ignore")
    def parameter_columns(self) -> list[StepColumn]:
        """A row for each parameter, from its old value to its new one."""
        problem, trace, old = self.problem, self.trace, self.before.parameters
        found = [(_("old value"), old, _("Before this update"))]
        if not problem.rule.descends:
            meaning = _("The correction before the rate; the input of a bias is 1")
            found.append(("(y − ŷ)·x", -trace.gradient, meaning))
        else:
            if problem.settings.penalised:
                meaning = _("The part of the gradient that comes from L1 and L2")
                found.append((_("penalty"), penalty_gradient(problem, old), meaning))
            found.append((_("gradient"), trace.gradient, _("g = ∂L/∂θ, penalties included")))
        found.append((_("rate"), np.full(len(old), trace.rate), _("The learning rate in force")))
        memory = _("What the optimiser remembers from step to step")
        for k, name in enumerate(problem.optimizer.moments):
            found.append((_("old {name}").format(name=name), self.before.moments[k], memory))
            found.append((_("new {name}").format(name=name), self.after.moments[k], memory))
        found.append((_("change"), trace.change, _("The new value minus the old")))
        found.append((_("new value"), self.after.parameters, _("After this update")))
        return [StepColumn(*column, "update") for column in found]


def input_symbols(problem: Problem) -> list[str]:
    """The names of what the first layer is given."""
    if not problem.settings.standardize:
        return problem.input_names
    return [f"u{subscript(k + 1)}" for k in range(len(problem.input_names))]
