"""How much is luck: the same set-up trained from many random starts."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_gui.analysis.compare.stack_records import stack_records
from perceptron_gui.analysis.compare.stacks import Stack, stack_problem, train_stack
from perceptron_gui.core.arrays import Bools
from perceptron_gui.core.run import Progress, Run, unwatched
from perceptron_gui.core.settings import NOT_GIVEN
from perceptron_gui.core.training import initial_parameters
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _

STARTS = 200
STARTS_FOR_PICTURES = 10
MAX_STARTS = 1000
GOAL = 0.95  # the training accuracy, or R², that counts as solving


@dataclass(frozen=True, eq=False)
class ManyStarts:
    """Member k is the run with start number k."""

    stack: Stack
    scores: tuple[dict[str, Any], ...]  # for each member
    goal: float = GOAL

    @property
    def solved(self) -> Bools:
        return self.stack.metrics >= self.goal

    @property
    def failures(self) -> list[int]:
        return [int(start) for start in np.flatnonzero(~self.solved)]

    def open(self, index: int, progress: Progress = unwatched) -> Run:
        return self.stack.open(index, progress)

    def records(self) -> list[dict[str, Any]]:
        outcomes = np.where(self.solved, "solved", "failed")
        outcomes = np.where(self.stack.diverged, "diverged", outcomes)
        return [
            {"start": k, **self.scores[k], "outcome": str(outcome)}
            for k, outcome in enumerate(outcomes)
        ]

    def spread(self) -> dict[str, float] | None:
        """Of the training accuracy or R², over the starts that did not diverge."""
        metrics = self.stack.metrics[~self.stack.diverged]
        if not len(metrics):
            return None
        values = np.percentile(metrics, [0, 50, 100]).tolist()
        return dict(zip(("lowest", "median", "highest"), values, strict=True))

    def summary(self) -> str:
        counts = {"solved": int(self.solved.sum()), "starts": len(self.solved)}
        if (spread := self.spread()) is None:
            message = _("{solved} of {starts} initialisations solve this: every one diverged.")
            return message.format(**counts)
        if self.stack.problem.dataset.regression:
            message = _(
                "{solved} of {starts} initialisations solve this. "
                "Training R² runs from {lowest} to {highest}; the median is {median}."
            )
        else:
            message = _(
                "{solved} of {starts} initialisations solve this. "
                "Training accuracy runs from {lowest} to {highest}; the median is {median}."
            )
        show = self.stack.problem.task.show_metric
        return message.format(**counts, **{name: show(value) for name, value in spread.items()})


def many_starts(
    run: Run, count: int = STARTS, goal: float = GOAL, progress: Progress = unwatched
) -> ManyStarts:
    """Train the run's set-up from starts 0 to `count` − 1, on the same points and batches."""
    if not 2 <= count <= MAX_STARTS:
        message = _("The number of initialisations must be from 2 to {limit}.")
        raise UserError(message.format(limit=MAX_STARTS))
    check_goal(goal)
    given = {} if run.settings.weights is None else NOT_GIVEN
    problem = stack_problem(run, **given)
    labels = problem.training.labels
    if problem.dataset.regression and (labels == labels[0]).all():
        raise UserError(_("Initialisations are judged by R², and that needs targets that vary."))
    members = [problem.settings.changed(start=k) for k in range(count)]
    first, second = (initial_parameters(problem, member) for member in members[:2])
    if np.array_equal(first, second):
        raise UserError(
            _(
                "Every initialisation would be all zeros. Set Initialisation to Small or Large "
                "first."
            )
        )
    stack = train_stack(problem, members, np.array([0, problem.settings.epochs]), progress)
    return ManyStarts(stack, stack_records(stack, progress), goal)


def check_goal(goal: float) -> None:
    if not 0 < goal <= 1:
        message = _(
            "The accuracy or R² that counts as solved must be over 0 and at most 1 (100 %)."
        )
        raise UserError(message)
