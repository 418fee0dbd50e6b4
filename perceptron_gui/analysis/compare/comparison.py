"""Runs side by side, measured by their log-loss, or in regression by 1 − R²."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from time import thread_time
from typing import Any

import numpy as np

from perceptron_gui.analysis.compare.common_loss import (
    common_loss,
    common_loss_key,
    trains_on_log_loss,
)
from perceptron_gui.analysis.compare.rate_finder import best_rate
from perceptron_gui.analysis.compare.stacks import part_of
from perceptron_gui.analysis.compare.surprises import Surprise, surprise_among
from perceptron_gui.analysis.compare.variants import Variant
from perceptron_gui.analysis.scoring import (
    SampleScore,
    rmse_columns,
    rmse_in_words,
    samples_by_prefix,
    score_on,
)
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.history import Logged
from perceptron_gui.core.problem import same_loss_scale
from perceptron_gui.core.run import Progress, Run, unwatched
from perceptron_gui.errors import UserError
from perceptron_gui.formatting import r_squared
from perceptron_gui.i18n import _

TARGET = 0.1  # a log-loss, or 1 − R²


@dataclass(frozen=True, eq=False)
class Entry:
    """One of the compared runs."""

    name: str
    run: Run
    epochs: Floats  # at which `common_losses` were taken
    common_losses: Floats  # on the training points
    common_loss: float  # at the end; infinite if the run diverged
    validation_losses: Floats  # the same two on the validation points; NaN without any
    validation_loss: float
    scores: dict[str, SampleScore]  # at the end, by the prefix of each set
    seconds: float = math.nan  # of processor time, which other threads do not inflate

    def epochs_to(self, target: float) -> int | None:
        """The first epoch after which the log-loss was under `target`."""
        if math.isinf(self.common_loss):
            return None  # on its way to overflowing, a clipped output can pass any target
        under = np.flatnonzero(self.common_losses < target)
        return int(self.epochs[under[0]]) if len(under) else None

    @property
    def ending(self) -> str:
        """The run's stop reason; or "runaway" short of overflow, or "paused"."""
        reason = self.run.stop_reason if self.run.stopped else None
        if math.isinf(self.common_loss) and reason != "diverged":
            return "runaway"
        return reason or "paused"


@dataclass(frozen=True, eq=False)
class Comparison:
    entries: tuple[Entry, ...]
    target: float = TARGET

    @property
    def same_scale(self) -> bool:
        return same_loss_scale(entry.run.problem for entry in self.entries)

    @property
    def mixed_tasks(self) -> bool:
        """As pinned runs can be."""
        return len({entry.run.dataset.regression for entry in self.entries}) > 1

    @property
    def validated(self) -> bool:
        """Whether the runs are ranked on validation points, which they then all have."""
        return all(len(entry.run.problem.validation.rows) for entry in self.entries)

    def ranked_loss(self, entry: Entry) -> float:
        return entry.validation_loss if self.validated else entry.common_loss

    @property
    def _graded(self) -> list[Entry]:
        """Without step outputs, which claim certainty."""
        return [
            entry
            for entry in self.entries
            if math.isfinite(entry.common_loss)
            and (entry.run.dataset.regression or not entry.run.problem.network.output.jumps)
        ]

    @property
    def best(self) -> Entry | None:
        return None if self.mixed_tasks else min(self._graded, key=self.ranked_loss, default=None)

    @property
    def surprise(self) -> Surprise | None:
        runs, losses = [e.run for e in self.entries], [e.common_loss for e in self.entries]
        return surprise_among(runs, losses)

    def open(self, index: int, progress: Progress = unwatched) -> Run:
        return self.entries[index].run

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
        if all(math.isinf(entry.common_loss) for entry in self.entries):
            return _("Every run diverged. Try a smaller learning rate.")
        ends = [entry.run.state.parameters for entry in self.entries]
        if len(ends) > 1 and all(np.array_equal(end, ends[0]) for end in ends):
            return _(
                "All runs end with the same weights, so the setting that differs has no effect "
                "here."
            )
        if self.mixed_tasks:
            return _("Classification runs and regression runs cannot be ranked together.")
        if (best := self.best) is None:
            return _("The step function gives no probabilities, so compare these runs by accuracy.")
        sentences = [self._winner(best)]
        closest = min(self._graded, key=lambda entry: entry.common_loss)
        if closest.common_loss < best.common_loss:
            message = _("{run} fits the training points more closely, but new points less well.")
            sentences.append(message.format(run=closest.name))
        if any(self.ranked_loss(entry) < self.ranked_loss(best) for entry in self.entries):
            sentences.append(_("Runs with the step function are not ranked."))
        if not self.same_scale:
            sentences.append(
                _("The final losses have different scales, so they cannot be compared.")
            )
        if surprise := self.surprise:
            sentences.append(surprise.message)
        return " ".join(sentences)

    def _winner(self, best: Entry) -> str:
        if not best.run.dataset.regression:
            if self.validated:
                message = _("Lowest validation log-loss: {run}, at {loss:.3g}.")
            else:
                message = _("Lowest log-loss: {run}, at {loss:.3g}.")
            return message.format(run=best.name, loss=self.ranked_loss(best))
        if self.validated:
            score = best.scores["validation_"]
            message = _(
                "Closest fit to the validation points: {run}, with RMSE {rmse} and R² {r2}."
            )
        else:
            score = best.scores[""]
            message = _("Closest fit to the training points: {run}, with RMSE {rmse} and R² {r2}.")
        rmse = rmse_in_words(best.run.problem, score)
        return message.format(run=best.name, rmse=rmse, r2=r_squared(score.metric))


def compare(
    variants: Sequence[Variant],
    dataset: Dataset,
    target: float = TARGET,
    progress: Progress = unwatched,
) -> Comparison:
    """Train each variant on `dataset`, from the beginning to its own stop rule."""
    check_target(target)
    starts = [Run.start(variant.settings, dataset) for variant in variants]  # refuse early
    entries = []
    for k, (variant, start) in enumerate(zip(variants, starts, strict=True)):
        report = part_of(progress, k, len(variants))
        if variant.own_rate:
            rate = best_rate(start, part_of(report, 0, 2))
            start = Run.start(variant.settings.changed(lr=rate), dataset)
            report = part_of(report, 1, 2)
        name, began = variant.name_for(start.settings), thread_time()
        run = start.complete(part_of(report, 0, 2))
        entries.append(measure_run(name, run, part_of(report, 1, 2), thread_time() - began))
    return Comparison(tuple(entries), target)


def check_target(target: float) -> None:
    if not 0 < target < math.inf:
        raise UserError(_("The target loss must be a finite number greater than 0."))


def measure_run(
    name: str, run: Run, progress: Progress = unwatched, seconds: float = math.nan
) -> Entry:
    """Take the log-losses of a run as it stands, such as a pinned one."""
    recorded = run.epochs.until(run.state.step)
    if trains_on_log_loss(run.problem):
        curves = recorded.rows[:, [Logged.LOSS, Logged.VALIDATION_LOSS]]
    elif run.dataset.regression:
        r2 = recorded.rows[:, [Logged.METRIC, Logged.VALIDATION_METRIC]]
        rmse = recorded.rows[:, [Logged.RMSE, Logged.VALIDATION_RMSE]]
        curves = np.where(np.isnan(r2), np.square(rmse), 1 - r2)
    else:  # a run keeps only its own loss, so visit each epoch again
        curves, visit = np.empty((len(recorded), 2)), run
        for k, at in enumerate(recorded[Logged.STEP]):
            visit = visit.seek(int(at))
            curves[k] = _common_losses_at(visit)
            progress(k / len(recorded))
    final, validated = _common_losses_at(run)
    if math.isinf(final) or (run.stopped and run.stop_reason == "diverged"):
        final, validated = math.inf, math.inf if len(run.problem.validation.rows) else math.nan
    if not len(run.problem.validation.rows):  # an old file can have its test curve in that place
        curves[:, 1] = np.nan
    samples = samples_by_prefix(run.problem)
    if not run.dataset.test_title:
        del samples["test_"]
    scores = {
        prefix: score_on(run.problem, run.state.parameters, sample)
        for prefix, sample in samples.items()
    }
    _scored = run.score  # here, so that whoever shows the table finds it cached
    progress(1.0)
    epochs = recorded[Logged.EPOCH]
    return Entry(name, run, epochs, curves[:, 0], final, curves[:, 1], validated, scores, seconds)


def _common_losses_at(run: Run) -> list[float]:
    samples = run.problem.training, run.problem.validation
    return [float(common_loss(run.problem, run.state.parameters, sample)) for sample in samples]
