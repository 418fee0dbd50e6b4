"""Many networks trained at once, as a stack that differs in starts or in learning rates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from perceptron_gui.analysis.compare.common_loss import common_loss
from perceptron_gui.core.arrays import Bools, Floats, Ints
from perceptron_gui.core.loop import StackLoop
from perceptron_gui.core.problem import Problem, Sample
from perceptron_gui.core.run import Progress, Run, unwatched
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.training import State, Trace, initial_parameters, initial_state, measure
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _

_PROGRESS_SECONDS = 0.03
_Watch = Callable[[], None]  # raises to cancel a long measurement


def part_of(progress: Progress, index: int, parts: int) -> Progress:
    """The progress report for one of several equal parts."""
    return lambda share: progress((index + share) / parts)


@dataclass(frozen=True, eq=False)
class Stack:
    """Trained members. One that overflowed has infinite losses and no metric from then on."""

    problem: Problem
    members: tuple[Settings, ...]
    parameters: Floats  # (members, parameters), at the end
    marks: Ints  # the epochs at which the members were measured: 0 first, and the last one last
    losses: Floats  # (marks, members), on the training points
    common_losses: Floats  # (members,), at the end, like the two below
    metrics: Floats
    validation_metrics: Floats

    @property
    def diverged(self) -> Bools:
        """Those that overflowed, and those whose outputs have run away."""
        lost: Bools = np.isinf(self.common_losses)
        return lost

    def open(self, index: int, progress: Progress = unwatched) -> Run:
        """A member trained again by itself, to the same weights, with a timeline to rewind."""
        return Run.start(self.members[index], self.problem.dataset).complete(progress)


def stack_problem(run: Run, **changes: Any) -> Problem:
    """The run's set-up for a stack, whose members all train for the same number of epochs."""
    settings = run.settings.changed(target_loss=None, **changes)
    if not settings.epochs:
        raise UserError(_("Say how many epochs to train for: at least 1."))
    if obstacle := run.dataset.obstacle():
        raise UserError(obstacle)
    return Problem(settings, run.dataset)


def train_stack(
    problem: Problem, members: Sequence[Settings], marks: Ints, progress: Progress = unwatched
) -> Stack:
    """Train to the last of `marks`. `members` differ from the problem in start and rate only."""
    chunks = problem.network.stack_parts(len(members), problem.batch_size)
    trained = [
        _train_chunk(problem, members[chunk], marks, part_of(progress, k, len(chunks)))
        for k, chunk in enumerate(chunks)
    ]
    parameters = np.concatenate([ends for ends, _curves in trained])
    losses = np.concatenate([curves for _ends, curves in trained], axis=1)
    sound = np.isfinite(losses[-1])
    watch = partial(progress, 1.0)
    common_losses = in_parts(common_loss, problem, parameters, problem.training, watch)
    metrics = in_parts(measure, problem, parameters, problem.training, watch)[1]
    validated = in_parts(measure, problem, parameters, problem.validation, watch)[1]
    # Outputs that have run away are on the right side only by chance.
    scored = sound & np.isfinite(common_losses)
    return Stack(
        problem,
        tuple(members),
        parameters,
        marks,
        losses,
        common_losses=np.where(sound, common_losses, np.inf),
        metrics=np.where(scored, metrics, np.nan),
        validation_metrics=np.where(scored, validated, np.nan),
    )


@np.errstate(all="ignore")
def _train_chunk(
    problem: Problem, members: Sequence[Settings], marks: Ints, progress: Progress
) -> tuple[Floats, Floats]:
    starts = np.array([initial_parameters(problem, member) for member in members])
    rates = np.array([[member.lr] for member in members])
    loop = StackLoop(problem, initial_state(problem, starts), rates)
    steps = int(marks[-1]) * problem.steps_per_epoch
    due = perf_counter()

    def report() -> None:
        progress(loop.state.step / steps)

    def report_if_due(before: State, trace: Trace) -> None:
        nonlocal due
        if perf_counter() >= due:
            report()
            due = perf_counter() + _PROGRESS_SECONDS

    losses = np.empty((len(marks), len(starts)))
    for k, mark in enumerate(marks.tolist()):
        loop.run(report_if_due, to_epoch=mark)
        loss = in_parts(measure, problem, loop.state.parameters, problem.training, report)[0]
        losses[k] = np.where(loop.diverged(loss), np.inf, loss)
    return loop.state.parameters, losses


def in_parts(
    figures: Callable[..., Any], problem: Problem, stack: Floats, sample: Sample, watch: _Watch
) -> Floats:
    """`figures` of every member, which is the last axis, in bounded memory."""
    parts = []
    for members in problem.network.stack_parts(len(stack), len(sample.rows)):
        parts.append(figures(problem, stack[members], sample))
        watch()
    return np.concatenate(parts, axis=-1)
