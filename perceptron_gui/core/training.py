"""One update. This is the only training code: every number shown anywhere comes from it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Pass
from perceptron_gui.core.optimizers import Moments, Rate
from perceptron_gui.core.problem import Problem, Sample
from perceptron_gui.core.rules import Rule
from perceptron_gui.core.starts import starting_parameters
from perceptron_gui.core.tasks import Regression


class State(NamedTuple):
    """All that training needs in order to go on."""

    parameters: Floats  # (parameters,), or (members, parameters) for a stack
    moments: Moments
    step: int = 0  # updates made
    epoch: int = 0  # epochs completed
    cursor: int = 0  # points of the current epoch already used
    mistakes: int = 0  # made by the perceptron rule in the epoch of the last update


class Trace(NamedTuple):
    """Everything that one update computed."""

    batch: Sample
    forward: Pass
    deltas: list[Floats]  # ∂loss/∂z for each layer and point, before the 1/n
    gradient: Floats  # flat like the parameters, penalties included
    rate: Rate
    change: Floats  # new parameters minus old

    def signal(self, rule: Rule) -> Floats:
        """What views of the gradient show: the gradient, or the correction of a rule with none."""
        values: Floats = getattr(self, rule.signal)
        return values


def initial_state(problem: Problem, parameters: Floats | None = None) -> State:
    """Before any update: at the settings' start, or at `parameters`, which may be a stack."""
    if parameters is None:
        parameters = starting_parameters(problem.settings, problem.network)
    return State(parameters, tuple(np.zeros_like(parameters) for _ in problem.optimizer.moments))


@np.errstate(all="ignore")  # overflow is a result here; the caller looks for it
def step(problem: Problem, state: State, lr: Rate | None = None) -> tuple[State, Trace]:
    """Forward, loss, backward, update. `lr` stands in for the settings' rate in a stack."""
    settings, network = problem.settings, problem.network
    parameters, moments, steps, epoch, cursor, mistakes = state

    batch = problem.batch(epoch, cursor)
    forward = network.forward(parameters, batch.inputs)
    delta = problem.loss.delta(forward.z[-1], forward.a[-1], batch.targets, network.output)
    deltas, gradient = network.backward(forward, delta)
    if settings.l1 or settings.l2:
        gradient += penalty_gradient(problem, parameters)
    rate = (settings.lr if lr is None else lr) * settings.decay_at(epoch)
    change, moments = problem.optimizer.update(gradient, moments, rate, steps + 1)

    if not problem.rule.descends:
        mistakes = (mistakes if cursor else 0) + int(np.count_nonzero(delta))
    cursor += problem.batch_size
    if cursor >= problem.size:
        epoch, cursor = epoch + 1, 0
    after = State(parameters + change, moments, steps + 1, epoch, cursor, mistakes)
    return after, Trace(batch, forward, deltas, gradient, rate, change)


def penalty(problem: Problem, parameters: Floats) -> Floats:
    """λ₁·Σ|w| + λ₂/2·Σw², over weights only."""
    w = parameters * problem.network.is_weight
    total: Floats = (problem.settings.l1 * np.abs(w) + problem.settings.l2 / 2 * w * w).sum(axis=-1)
    return total


def penalty_gradient(problem: Problem, parameters: Floats) -> Floats:
    w = parameters * problem.network.is_weight
    gradient: Floats = problem.settings.l1 * np.sign(w) + problem.settings.l2 * w
    return gradient


@np.errstate(all="ignore")
def assess(problem: Problem, sample: Sample, z: Floats, a: Floats) -> tuple[Floats, Floats]:
    """The mean loss (no penalties) and the metric of these outputs; NaN for an empty sample.

    Under the perceptron rule, the place of the loss is taken by the share of wrong points.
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
    def of(cls, problem: Problem, outputs: Sequence[tuple[Floats, Floats]]) -> "Score":
        """From the last layer's z and a on the training points, then on any validation points."""
        parts = list(zip((problem.training, problem.validation), outputs, strict=False))
        figures: list[Floats] = []
        for sample, (z, a) in parts:
            figures += assess(problem, sample, z, a)
        found = cls(*map(float, figures))
        if not isinstance(problem.task, Regression):
            return found
        errors = [problem.task.rmse(z, sample.labels) for sample, (z, _a) in parts]
        return cls(*found[:4], *errors)


def score(problem: Problem, parameters: Floats) -> Score:
    outputs = [problem.network.outputs(parameters, problem.training.inputs)]
    if len(problem.validation.rows):
        outputs.append(problem.network.outputs(parameters, problem.validation.inputs))
    return Score.of(problem, outputs)
