"""Runs side by side, measured by their log-loss, or in regression by 1 − R²."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from time import thread_time
from typing import Any

from perceptron_gui.analysis.compare.common_loss import common_loss_key
from perceptron_gui.analysis.compare.entry import Entry, measure_run
from perceptron_gui.analysis.compare.rate_finder import best_rate
from perceptron_gui.analysis.compare.stacks import part_of
from perceptron_gui.analysis.compare.summary import is_graded, summarise
from perceptron_gui.analysis.compare.surprises import Surprise, surprise_among
from perceptron_gui.analysis.compare.varying import Variant
from perceptron_gui.analysis.scoring import rmse_columns
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.problem import same_loss_scale
from perceptron_gui.core.run import Progress, Run, unwatched
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _

TARGET = 0.1  # a log-loss, or 1 − R²


@dataclass(frozen=True, eq=False)
class Comparison:
    entries: tuple[Entry, ...]
    target: float = TARGET

    @property
    def same_scale(self) -> bool:
        return same_loss_scale(entry.run.problem for entry in self.entries)

    @property
    def mixed_tasks(self) -> bool:
        """Whether some runs classify and others do regression, as kept runs can."""
        return len({entry.run.dataset.regression for entry in self.entries}) > 1

    @property
    def validated(self) -> bool:
        """Whether the runs are ranked on validation points, which they then all have."""
        return all(len(entry.run.problem.validation.rows) for entry in self.entries)

    @property
    def best(self) -> Entry | None:
        """The run with the lowest common loss, however small its lead."""
        if self.mixed_tasks:
            return None
        graded = filter(is_graded, self.entries)
        if self.validated:
            return min(graded, key=lambda entry: entry.validation_loss, default=None)
        return min(graded, key=lambda entry: entry.common_loss, default=None)

    @property
    def surprise(self) -> Surprise | None:
        runs = [e.run for e in self.entries]
        losses = [e.common_loss for e in self.entries]
        return surprise_among(runs, losses)

    def records(self) -> list[dict[str, Any]]:
        """A row a run. None stands for a figure that does not exist."""
        return [self._record(entry) for entry in self.entries]

    def _record(self, entry: Entry) -> dict[str, Any]:
        problem = entry.run.problem
        has_loss = problem.rule.descends
        figures = {f"validation_{common_loss_key(problem)}": entry.validation_loss}
        for prefix, score in entry.scores.items():
            figures[prefix + problem.task.metric_key] = score.metric
        if problem.dataset.regression:
            figures |= {f"{prefix}rmse": score.rmse for prefix, score in entry.scores.items()}
            for prefix, score in entry.scores.items():
                figures |= rmse_columns(problem, score, prefix)
        record = {
            "name": entry.name,
            "loss_name": problem.loss_name if has_loss else None,
            "loss": entry.run.score.loss if has_loss else None,
            common_loss_key(problem): entry.common_loss,
            **{name: None if math.isnan(value) else value for name, value in figures.items()},
            "epochs_to_target": entry.epochs_to(self.target),
            "epochs": entry.run.state.epoch,
            "seconds": None if math.isnan(entry.seconds) else entry.seconds,
            "stop_reason": entry.ending,
        }
        if problem.dataset.regression:
            record["loss_standardized"] = problem.standardizes_targets
        return record

    def summary(self) -> str:
        """At most three sentences on the differences that matter; empty for one plain run."""
        return summarise(self.entries, self.surprise)


def compare(
    variants: Sequence[Variant],
    dataset: Dataset,
    target: float = TARGET,
    progress: Progress = unwatched,
) -> Comparison:
    """Train each variant on `dataset`, from the beginning to its own stop rule."""
    check_target(target)
    starts = [variant.start(dataset) for variant in variants]  # refuse early
    entries = []
    for k, (variant, start) in enumerate(zip(variants, starts, strict=True)):
        report = part_of(progress, k, len(variants))
        if variant.own_rate:
            rate = best_rate(start, part_of(report, 0, 2))
            start = Run.start(variant.settings.changed(lr=rate), start.dataset)
            report = part_of(report, 1, 2)
        name = variant.name_for(start.settings)
        began = thread_time()
        run = start.complete(part_of(report, 0, 2))
        seconds = thread_time() - began
        entries.append(measure_run(name, run, part_of(report, 1, 2), seconds, every_epoch=True))
    return Comparison(tuple(entries), target)


def check_target(target: float) -> None:
    if not 0 < target < math.inf:
        raise UserError(_("The target loss must be a finite number greater than 0."))
