"""One update. This is the only training code: every number shown anywhere comes from it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_gui.core import fast
from perceptron_gui.core.arrays import Bools, Floats
from perceptron_gui.core.network import Outputs, Pass, joined
from perceptron_gui.core.optimizers import Moments, Rate
from perceptron_gui.core.passes import pass_over
from perceptron_gui.core.problem import Problem, Sample
from perceptron_gui.core.rules import Rule
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.starts import starting_parameters
from perceptron_gui.core.tasks import Regression
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _

# Of the neurons' z, on all the points, that a trace may hold. Each brings an a and a δ with it.
TRACE_VALUES = 6_000_000


class State(NamedTuple):
    """All that training needs in order to go on."""

    parameters: Floats  # (parameters,), or (members, parameters) for a stack
    moments: Moments
    step: int = 0  # updates made
    epoch: int = 0  # epochs completed
    cursor: int = 0  # points of the current epoch already used
    mistakes: int = 0  # made by the perceptron rule in the epoch of the last update


class Trace(NamedTuple):
    """Everything that one update computed.

    In a huge batch, `forward` and `deltas` have only the first points: see `TRACE_VALUES`.
    With dropout, these are the numbers of a network that lacks some neurons, and are no score.
    """

    batch: Sample
    forward: Pass
    trained_outputs: Outputs  # on the whole batch, after any dropout
    deltas: list[Floats]  # ∂loss/∂z for each layer and point, before the 1/n
    gradient: Floats  # flat like the parameters, penalties included
    rate: Rate
    change: Floats  # new parameters minus old

    @property
    def masks(self) -> list[Bools]:
        """(points, neurons) for each hidden layer: True where it is kept. Empty without dropout."""
        return self.forward.dropout.masks if self.forward.dropout else []

    @property
    def outputs(self) -> Outputs:
        """To save a score its own forward pass. Ask `Problem.training_pass_scores` first."""
        assert self.forward.dropout is None, "a pass with dropout is no score"
        return self.trained_outputs

    def signal(self, rule: Rule) -> Floats:
        """What views of the gradient show: the gradient, or the correction of a rule with none."""
        values: Floats = getattr(self, rule.signal)
        return values


def initial_parameters(problem: Problem, settings: Settings) -> Floats:
    """The start of `settings`, which may have another initialisation than the problem's own."""
    pictures = problem.dataset.picture is not None
    return checked_parameters(problem, starting_parameters(settings, problem.network, pictures))


def checked_parameters(problem: Problem, given: Floats) -> Floats:
    """Parameters that no update made, in the problem's precision."""
    parameters = problem.in_precision(given)
    if not np.isfinite(given).all():
        raise UserError(_("Weights must be finite numbers."))
    if not np.isfinite(parameters).all():
        message = _("A weight of {value:g} is too large for {dtype}.")
        raise UserError(message.format(value=np.abs(given).max(), dtype=problem.settings.dtype))
    return parameters


def initial_state(problem: Problem, parameters: Floats | None = None) -> State:
    """Before any update: at the settings' start, or at `parameters`, which may be a stack."""
    if parameters is None:
        parameters = initial_parameters(problem, problem.settings)
    parameters = problem.in_precision(parameters)
    return State(parameters, tuple(np.zeros_like(parameters) for _ in problem.optimizer.moments))


@np.errstate(all="ignore")  # overflow is a result here; the caller looks for it
def step(problem: Problem, state: State, lr: Rate | None = None) -> tuple[State, Trace]:
    """Forward, loss, backward, update. `lr` stands in for the settings' rate in a stack."""
    settings = problem.settings
    parameters, moments, steps, epoch, cursor, mistakes = state

    batch = problem.batch(epoch, cursor)
    if len(batch.rows) * problem.values_per_point <= TRACE_VALUES:
        forward, outputs, deltas, gradient = _backpropagate(problem, state, batch)
    else:
        forward, outputs, deltas, gradient = _backpropagate_in_chunks(problem, state, batch)
    if settings.l1 or settings.l2:
        gradient += penalty_gradient(problem, parameters)
    decay = settings.decay_at(epoch)
    rate = settings.lr * decay if lr is None else problem.in_precision(lr * decay)
    change, moments = problem.optimizer.update(
        gradient, moments, rate, settings.momentum, steps + 1
    )
    parameters = parameters + change
    if not steps % fast.CLEARING_STEPS:
        fast.clear_tiny((parameters, *moments), problem.precision.smallest)

    if not problem.rule.descends:
        if cursor == 0:  # each epoch counts its own
            mistakes = 0
        if np.count_nonzero(deltas[-1]):  # one mistake, however many perceptrons were wrong
            mistakes += 1
    cursor += problem.batch_size
    if cursor >= problem.size:
        epoch = epoch + 1
        cursor = 0
    after = State(parameters, moments, steps + 1, epoch, cursor, mistakes)
    return after, Trace(batch, forward, outputs, deltas, gradient, rate, change)


_Passes = tuple[Pass, Outputs, list[Floats], Floats]  # as in a `Trace`, without penalties


def _backpropagate(problem: Problem, state: State, batch: Sample, first: int = 0) -> _Passes:
    """`first` is the place of these points in the whole batch."""
    network = problem.network
    dropout = problem.dropout(state.step, len(batch.rows), first)
    if batch is problem.training and not dropout:
        forward = pass_over(problem, state.parameters, batch)
    else:
        forward = network.forward(state.parameters, batch.inputs, dropout=dropout)
    z = forward.z[-1]
    a = forward.a[-1]
    delta = problem.loss.delta(z, a, batch.targets, network.output)
    deltas, gradient = network.backward(forward, delta)
    return forward, (z, a), deltas, gradient


def _backpropagate_in_chunks(problem: Problem, state: State, batch: Sample) -> _Passes:
    """The same in bounded memory: the mean over the batch is the weighted mean of its chunks'."""
    points = len(batch.rows)
    chunk = problem.network.chunk
    kept = TRACE_VALUES // problem.values_per_point
    forward, first, deltas, mean = _backpropagate(problem, state, batch.take(slice(kept)))
    outputs = [first]
    total = kept * mean
    for start in range(kept, points, chunk):
        part = batch.take(slice(start, start + chunk))
        _forward, more, _deltas, mean = _backpropagate(problem, state, part, start)
        outputs.append(more)
        total += len(part.rows) * mean
    return forward, joined(outputs), deltas, total / points


def penalty(problem: Problem, parameters: Floats) -> Floats:
    """λ₁·Σ|w| + λ₂/2·Σw², over weights only."""
    w = parameters * problem.network.is_weight
    total: Floats = (problem.settings.l1 * np.abs(w) + problem.settings.l2 / 2 * w * w).sum(axis=-1)
    return total


def penalty_gradient(problem: Problem, parameters: Floats) -> Floats:
    """λ₁·sign(w) + λ₂·w, and 0 for the biases."""
    w = parameters * problem.network.is_weight
    gradient: Floats = problem.settings.l2 * w
    if problem.settings.l1:  # np.sign is slow, and pictures have only L2 by default
        gradient += problem.settings.l1 * np.sign(w)
    return gradient


@np.errstate(all="ignore")
def assess(problem: Problem, sample: Sample, z: Floats, a: Floats) -> tuple[Floats, Floats]:
    """The mean loss (no penalties) and the metric of these outputs; NaN for an empty sample.

    Under the perceptron rule, the place of the loss is taken by the share of points that it would
    correct. With several classes, the largest z can be right at such a point.
    """
    loss = problem.loss.per_point(z, a, sample.targets).sum(axis=-1) / np.float64(len(sample.rows))
    return loss, problem.task.metric(z, sample.labels)


def measure(problem: Problem, parameters: Floats, sample: Sample) -> tuple[Floats, Floats]:
    """Loss and metric on `sample`: two numbers, or two arrays for a stack."""
    return assess(problem, sample, *problem.network.outputs(parameters, sample.inputs))


class Score(NamedTuple):
    """How well a network does on the training points and on the validation points."""

    loss: float
    metric: float  # the task's: the accuracy, or R²
    validation_loss: float = np.nan
    validation_metric: float = np.nan
    rmse: float = np.nan  # in regression
    validation_rmse: float = np.nan

    @classmethod
    def of(cls, problem: Problem, outputs: Sequence[Outputs]) -> "Score":
        """From the outputs on the training points, then on any validation points."""
        return cls(*figures(problem, outputs).tolist())


def figures(problem: Problem, outputs: Sequence[Outputs]) -> Floats:
    """Those of a `Score`, in its order. For a stack, each is an array."""
    stack_shape = outputs[0][0].shape[:-2]
    found: dict[str, Floats] = {}
    samples = {"": problem.training, "validation_": problem.validation}
    for (prefix, sample), (z, a) in zip(samples.items(), outputs, strict=False):
        found[f"{prefix}loss"], found[f"{prefix}metric"] = assess(problem, sample, z, a)
        if isinstance(problem.task, Regression):
            found[f"{prefix}rmse"] = problem.task.rmse(z, sample.labels)
    missing = np.full(stack_shape, np.nan)
    return np.array([found.get(name, missing) for name in Score._fields], dtype=float)


def score(problem: Problem, parameters: Floats) -> Score:
    outputs = [problem.network.outputs(parameters, problem.training.inputs)]
    if len(problem.validation.rows):
        outputs.append(problem.network.outputs(parameters, problem.validation.inputs))
    return Score.of(problem, outputs)
