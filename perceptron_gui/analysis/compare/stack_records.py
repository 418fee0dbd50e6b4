"""The rows of a stack's table, with the test points' scores beside those that rank its members."""

import math
from typing import Any

from perceptron_gui.analysis.compare.common_loss import common_loss_key
from perceptron_gui.analysis.compare.stacks import Stack
from perceptron_gui.analysis.scoring import score_on
from perceptron_gui.core.run import Progress


def stack_records(stack: Stack, progress: Progress) -> tuple[dict[str, Any], ...]:
    """A row for each member. None stands for a figure that does not exist."""
    problem = stack.problem
    metric = problem.task.metric_key
    records = []
    for member, diverged in enumerate(stack.diverged):
        figures = {
            "loss": stack.losses[-1, member] if problem.rule.descends else math.nan,
            common_loss_key(problem): stack.common_losses[member],
            metric: stack.metrics[member],
            f"validation_{metric}": stack.validation_metrics[member],
        }
        if len(problem.test.rows):
            progress(1.0)  # it raises to cancel
            tested = score_on(problem, stack.parameters[member], problem.test).metric
            figures[f"test_{metric}"] = math.nan if diverged else tested
        record: dict[str, Any] = {
            name: None if math.isnan(value) else float(value) for name, value in figures.items()
        }
        if problem.dataset.regression:
            record["loss_standardized"] = problem.standardizes_targets
        records.append(record)
    return tuple(records)
