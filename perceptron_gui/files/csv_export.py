"""A run's points and its training history as CSV."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from perceptron_gui.analysis.scoring import (
    SampleScore,
    replayed_epochs,
    rmse_columns,
    samples_by_prefix,
    score_on,
)
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.history import Logged
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.run import Progress, Run, unwatched
from perceptron_gui.errors import UserError
from perceptron_gui.files.spreadsheet import write_csv
from perceptron_gui.i18n import _

_CELLS_PER_REPORT = 3_000  # of progress


def export_points(path: Path, dataset: Dataset, progress: Progress = unwatched) -> None:
    """The columns, the label or the targets, and the set that the point is in.

    Pixels go from 0 to 255.
    """
    header = [*dataset.columns, *(dataset.target_names or [dataset.label_name])]
    set_name = "set"
    while set_name in header:
        set_name += "_"
    names = dataset.class_names
    rows_per_report = max(1, _CELLS_PER_REPORT // len(header))

    def rows() -> Iterator[list[object]]:
        for row, label in enumerate(dataset.labels.tolist()):
            if row % rows_per_report == 0:
                progress(row / len(dataset))
            labels = label if dataset.regression else [names[label]]
            values = dataset.pixels.bytes_at(row) if dataset.picture else dataset.points[row]
            yield [*values.tolist(), *labels, dataset.set_name(row)]

    write_csv(path, [*header, set_name], rows())


def export_history(path: Path, run: Run, progress: Progress = unwatched) -> None:
    """A row for the start and for each recorded epoch, to the end of the timeline."""
    if not len(run.epochs):
        raise UserError(_("There is no history yet. Train first."))
    has_loss = run.settings.rule.descends
    validates = run.dataset.can_split and not np.isnan(run.epochs[Logged.VALIDATION_LOSS]).all()
    wanted = {
        Logged.EPOCH: True,
        Logged.STEP: True,
        Logged.MISTAKES: not has_loss,
        Logged.LOSS: has_loss,
        Logged.RMSE: run.dataset.regression,
        Logged.METRIC: True,
        Logged.VALIDATION_LOSS: has_loss and validates,
        Logged.VALIDATION_RMSE: run.dataset.regression and validates,
        Logged.VALIDATION_METRIC: validates,
    }
    columns: dict[str, list[object]] = {}
    for column in filter(wanted.get, wanted):
        values = run.epochs[column]
        counts = column in (Logged.EPOCH, Logged.STEP, Logged.MISTAKES)
        name = column.name.lower().replace("metric", run.problem.task.metric_key)
        columns[name] = (values.astype(int) if counts else values).tolist()
    if not has_loss:
        columns["mistakes"][0] = None  # no epoch has ended at the start
    columns |= _replayed_columns(run, progress)
    columns["lr"] = [  # of the update that ended the epoch
        run.segment_at(step - 1).settings.rate_at(epoch - 1) if step else None
        for step, epoch in run.epochs.rows[:, [Logged.STEP, Logged.EPOCH]].astype(int).tolist()
    ]
    if run.problem.standardizes_targets:
        columns["loss_standardized"] = [True] * len(run.epochs)
    write_csv(path, list(columns), zip(*columns.values(), strict=True))


def _replayed_columns(run: Run, progress: Progress) -> dict[str, list[object]]:
    """What a run does not record: the test points' scores, and each of several targets' RMSE."""
    dataset = run.dataset
    several = len(dataset.target_names) > 1
    samples = samples_by_prefix(run.problem)
    prefixes = [p for p in samples if len(samples[p].rows) and (several or p == "test_")]
    if not prefixes:
        return {}
    rows = []
    for problem, parameters in replayed_epochs(run, progress):
        row: dict[str, float] = {}
        for prefix in prefixes:
            score = score_on(problem, parameters, samples_by_prefix(problem)[prefix])
            if prefix == "test_":
                row |= _test_figures(problem, score)
            row |= rmse_columns(problem, score, prefix)
        rows.append(row)
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name) for row in rows] for name in names}


def _test_figures(problem: Problem, score: SampleScore) -> dict[str, float]:
    figures = {}
    if problem.rule.descends:
        figures["test_loss"] = score.loss
    if problem.dataset.regression:
        figures["test_rmse"] = score.rmse
    return figures | {f"test_{problem.task.metric_key}": score.metric}
