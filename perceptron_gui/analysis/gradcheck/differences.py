"""The numeric gradient (L(θ + ε) − L(θ − ε)) / 2ε, and how far it can be trusted."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.core.arrays import Bools, Floats, Ints
from perceptron_gui.core.network import Pass
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.run import Progress
from perceptron_gui.core.training import Trace, penalty

# The difference's own error grows with the cube of how far any z moves. Up to here it is no
# larger than round-off.
SMALL_MOVE = 2e-5
_STRAIGHT_FROM = 50.0  # beyond this |z| every activation and loss is as good as a line or parabola
_ROUNDING = 16 * np.finfo(float).eps  # of one value, with room for the additions behind it


class Differences(NamedTuple):
    """One entry for each parameter that was nudged."""

    slope: Floats
    span: Floats  # 2ε as floating point had it; 0 if the nudge was too small to change θ
    move: Floats  # the furthest that any z went
    crossed: Bools  # (parameters, points): the nudge took this point over a kink or a jump


def central_differences(
    problem: Problem,
    parameters: Floats,
    trace: Trace,
    indices: Ints,
    epsilons: Floats,
    report: Progress,
) -> Differences:
    """Nudge each of `indices` both ways, as a stack of networks, on the trace's batch and masks."""
    parts = []
    for some in problem.network.stack_parts(len(indices), len(trace.batch.rows)):
        report(some.start / len(indices))
        parts.append(_nudge(problem, parameters, trace, indices[some], epsilons[some]))
    return Differences(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def _nudge(
    problem: Problem, parameters: Floats, trace: Trace, indices: Ints, epsilons: Floats
) -> Differences:
    members = np.arange(len(indices))
    stack = np.tile(parameters, (2, len(indices), 1))
    stack[0, members, indices] += epsilons
    stack[1, members, indices] -= epsilons
    span = stack[0, members, indices] - stack[1, members, indices]
    forward = problem.network.forward(stack, trace.batch.inputs, dropout=trace.forward.dropout)
    losses = problem.loss.per_point(forward.z[-1], forward.a[-1], trace.batch.targets)
    penalties = penalty(problem, stack)
    # Subtracting before averaging keeps more digits.
    rise = (losses[0] - losses[1]).mean(axis=-1) + (penalties[0] - penalties[1])
    slope = np.divide(rise, span, out=np.zeros_like(rise), where=span > 0)
    return Differences(slope, span, *_disturbance(problem, trace.forward, forward))


def _disturbance(problem: Problem, before: Pass, nudged: Pass) -> tuple[Floats, Bools]:
    members, points = nudged.z[0].shape[1:3]
    move = np.zeros(members)
    crossed = np.zeros((members, points), dtype=bool)
    jumped = np.zeros_like(crossed)  # what follows a jump moves far, however small the nudge
    for layer, old, new in zip(problem.network.layers, before.z, nudged.z, strict=True):
        activation = layer.activation
        for kink in activation.kinks:
            crossed |= (np.sign(new - kink) != np.sign(old - kink)).any(axis=(0, 3))
        if activation.joint:  # it sees only the gaps between the z
            old, new = (z - z.max(axis=-1, keepdims=True) for z in (old, new))
        distance = np.abs(new - old) / np.maximum(1.0, np.abs(old) / _STRAIGHT_FROM)
        move = np.maximum(move, np.where(jumped, 0.0, distance.max(axis=(0, 3))).max(axis=1))
        if activation.jumps:
            jumped |= (activation.f(new) != activation.f(old)).any(axis=(0, 3))
    return move, crossed


def loss_round_off(problem: Problem, parameters: Floats, trace: Trace) -> float:
    """A bound on the round-off in the loss: each sum's own, times its effect δ on the loss."""
    forward = trace.forward
    targets = trace.batch.targets
    z, a = forward.z[-1], forward.a[-1]
    # The 1 is for a − y and 1 − a, which are exact only to the last digit of 1.
    total = 1.0 + problem.loss.per_point(z, a, targets) + np.abs((a - targets) * a).sum(axis=-1)
    weights, biases = problem.network.unpack(np.abs(parameters))
    for inputs, w, b, delta in zip(forward.a, weights, biases, trace.deltas, strict=False):
        total += (np.abs(delta) * (np.abs(inputs) @ w + b)).sum(axis=-1)
    return float(_ROUNDING * (total.mean() + penalty(problem, parameters)))
