"""The rows of a stack's table, with the test points' scores beside those that rank its members."""

import math
from typing import Any

from perceptron_gui.analysis.compare.stacks import Stack
from perceptron_gui.analysis.scoring import score_on
from perceptron_gui.core.run import Progress


def stack_records(stack: Stack, progress: Progress) -> tuple[dict[str, Any], ...]:
    problem = stack.problem
    records = []
    for member, diverged in enumerate(stack.diverged):
        record = stack.record(member)
        if len(problem.test.rows):
            progress(1.0)  # it raises to cancel
            metric = score_on(problem, stack.parameters[member], problem.test).metric
            exists = not (diverged or math.isnan(metric))
            record[f"test_{problem.task.metric_key}"] = metric if exists else None
        if problem.dataset.regression:
            record["loss_standardized"] = problem.standardizes_targets
        records.append(record)
    return tuple(records)
