"""Runs in a .perceptron file. States and curves are stored, so opening one trains nothing."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.features import Scaler
from perceptron_gui.core.history import Checkpoints, Logged, Series
from perceptron_gui.core.run import Run, Segment
from perceptron_gui.core.settings import LIVE, Settings
from perceptron_gui.core.training import State
from perceptron_gui.files.experiment.schema import (
    COUNTERS,
    NUMBER,
    GivenStart,
    Matrix,
    NumberReader,
    NumberWriter,
    RunRecord,
    SegmentRecord,
    SeriesRecord,
    require,
    whole_below,
)
from perceptron_gui.files.experiment.stored_datasets import DatasetWriter
from perceptron_gui.files.experiment.versions import UnknownName, refuse_unknown_names, to_write

_EDITS = LIVE | {"points", "parameters"}
_PICTURE_CHECKPOINT_BYTES = 450_000


def write_run(run: Run, datasets: DatasetWriter, numbers: NumberWriter) -> RunRecord:
    width = COUNTERS + run.head.parameters.size * (1 + len(run.head.moments))

    def states(*chosen: State) -> Matrix:
        rows = np.empty((len(chosen), width))
        for row, state in zip(rows, chosen, strict=True):
            row[:COUNTERS] = state.step, state.epoch, state.cursor, state.mistakes
            row[COUNTERS:] = np.concatenate([state.parameters, *state.moments])
        return numbers.add(rows)

    def series(curves: Series, columns: int | None = None) -> SeriesRecord:
        return SeriesRecord(stride=curves.stride, values=numbers.add(curves.rows[:, :columns]))

    first = run.segments[0]
    return RunRecord(
        settings=to_write(first.settings),
        segments=[
            SegmentRecord(
                changes=segment.settings.differences(before.settings),
                edits=sorted(segment.edits),
                dataset=datasets.add(segment.dataset),
                scaler=numbers.add(segment.scaler),
                target_scaler=numbers.add(segment.target_scaler) if segment.target_scaler else None,
                state=states(segment.state),
            )
            for before, segment in pairwise((first, *run.segments))
        ],
        position=None if run.dataset.picture and run.at_head else states(run.state),
        head=states(run.head),
        epochs=series(run.epochs, _epoch_columns(run)),
        gradients=series(run.gradients),
        checkpoints=SeriesRecord(
            stride=run.checkpoints.stride, values=states(*_checkpoints_to_store(run, width))
        ),
        stop_reason=run.stop_reason,
    )


def _checkpoints_to_store(run: Run, width: int) -> tuple[State, ...]:
    """A network for pictures is large, so its file has only a few, evenly spread.

    Rewinding brings the others back. Where the pictures make the file large anyway, it has more.
    """
    states = run.checkpoints.states
    dataset = run.dataset
    if not dataset.picture:
        return states
    stored_bytes = 0 if dataset.recipe else dataset.points.size
    room = max(_PICTURE_CHECKPOINT_BYTES, stored_bytes // 4) // (width * NUMBER.itemsize)
    if len(states) <= room:
        return states
    return tuple(states[len(states) * k // (room + 1)] for k in range(1, room + 1))


def read_run(record: RunRecord, datasets: Sequence[Dataset], numbers: NumberReader) -> Run:
    _check_settings(record)
    require(all(part.dataset < len(datasets) for part in record.segments), "segments")
    settings = Settings.of(**record.settings)
    # A new run with these settings has every shape that the stored one must have.
    model = Run.start(settings, datasets[record.segments[0].dataset])
    size = model.head.parameters.size
    moments = len(model.head.moments)

    def states(matrix: Matrix, count: int | None = None) -> list[State]:
        rows = numbers.get(matrix, COUNTERS + size * (1 + moments), count)
        counters = rows[:, :COUNTERS]
        values = model.problem.in_precision(rows[:, COUNTERS:].reshape(-1, 1 + moments, size))
        # Only the weights must be finite: an optimiser's squares may overflow before they do.
        require(whole_below(counters) and np.isfinite(values[:, 0]).all(), "states")
        return [
            State(vectors[0], tuple(vectors[1:]), *counts)
            for vectors, counts in zip(values, counters.astype(int).tolist(), strict=True)
        ]

    def series(stored: SeriesRecord, like: Series, columns: int) -> Series:
        values = numbers.get(stored.values, columns)
        rows = np.full((len(values), like.rows.shape[1]), np.nan)
        rows[:, :columns] = values
        return Series(rows, like.key, stored.stride)

    def scaler(matrix: Matrix, columns: int) -> Scaler:
        scaling = numbers.get(matrix, columns, 2)
        require(np.isfinite(scaling).all() and (scaling[1] > 0).all(), "scaler")
        return Scaler(*scaling)

    segments = []
    for part in record.segments:
        require(LIVE.issuperset(part.changes) and _EDITS.issuperset(part.edits), "segments")
        settings = settings.changed(**part.changes) if part.changes else settings
        dataset = datasets[part.dataset].split(settings.validation, settings.seed)
        require(dataset.outline == model.dataset.outline, "segments")
        require(not settings.conflict(len(dataset.classes)), "settings")
        require(dataset.columns_on(settings.columns_off) == model.problem.columns, "segments")
        require((part.target_scaler is not None) == dataset.regression, "target_scaler")
        inputs = scaler(part.scaler, len(model.problem.input_names))
        require((dataset.picture is None) == (model.dataset.picture is None), "segments")
        require(not dataset.picture or not np.ptp(inputs, axis=1).any(), "scaler")
        targets = None
        if part.target_scaler:
            targets = scaler(part.target_scaler, len(dataset.target_names))
        state = states(part.state, 1)[0]
        segments.append(Segment(settings, dataset, inputs, state, frozenset(part.edits), targets))
    head = states(record.head, 1)[0]
    run = Run(
        tuple(segments),
        states(record.position, 1)[0] if record.position else head,
        head,
        series(record.epochs, model.epochs, _epoch_columns(model)),
        series(record.gradients, model.gradients, model.gradients.rows.shape[1]),
        Checkpoints(tuple(states(record.checkpoints.values)), record.checkpoints.stride),
        record.stop_reason,
    )
    _check_timeline(run)
    _check_curves(run)
    return run


def _check_settings(record: RunRecord) -> None:
    """An unknown name raises `UnknownName`."""
    for values in (record.settings, *(part.changes for part in record.segments)):
        GivenStart.model_validate(values)
        refuse_unknown_names(Settings, values)
    for part in record.segments:
        if unknown := set(part.edits) - _EDITS - Settings.model_fields.keys():
            raise UnknownName(min(unknown))


def _epoch_columns(run: Run) -> int:
    """Classes have no RMSE."""
    return len(Logged) if run.dataset.regression else Logged.RMSE


def _check_timeline(run: Run) -> None:
    """Every stored state must lie where replaying the segment before it arrives."""
    first = run.segments[0].state
    require(first.step == first.epoch == first.cursor == first.mistakes == 0, "segments")
    require(all(a.state.step < b.state.step for a, b in pairwise(run.segments)), "segments")
    require(max(run.state.step, run.segments[-1].state.step) <= run.head.step, "head")
    steps = [state.step for state in run.checkpoints.states]
    require(all(a < b for a, b in pairwise([0, *steps, run.head.step + 1])), "checkpoints")
    require(not any(step % run.checkpoints.stride for step in steps), "checkpoints")

    sizes = {s: int(np.count_nonzero(s.dataset.training)) for s in run.segments}
    for segment in run.segments:
        require(segment.state.cursor < max(1, sizes[segment]), "segments")

    def reached(segment: Segment, step: int) -> tuple[int, int]:
        """The epoch and the cursor at `step`."""
        start = segment.state
        size = sizes[segment]
        if step == start.step:
            return start.epoch, start.cursor
        require(size, "segments")
        batch = segment.settings.batch_size_for(size)
        taken = step - start.step
        to_epoch_end = math.ceil((size - start.cursor) / batch)
        if taken < to_epoch_end:
            return start.epoch, start.cursor + taken * batch
        epochs, batches = divmod(taken - to_epoch_end, math.ceil(size / batch))
        return start.epoch + 1 + epochs, batches * batch

    for before, segment in pairwise(run.segments):
        require(reached(before, segment.state.step)[0] == segment.state.epoch, "segments")
    for state in (run.state, run.head):
        expected = reached(run.segment_at(state.step), state.step)
        require(expected == (state.epoch, state.cursor), "states")
    for state in run.checkpoints.states:  # one at the step of an edit is from before the edit
        expected = reached(run.segment_at(state.step - 1), state.step)
        require(expected == (state.epoch, state.cursor), "checkpoints")


def _check_curves(run: Run) -> None:
    for name, curves in (("epochs", run.epochs), ("gradients", run.gradients)):
        steps, epochs = curves[Logged.STEP], curves[Logged.EPOCH]
        require(whole_below(steps, run.head.step + 1) and (np.diff(steps) > 0).all(), name)
        require(((epochs >= 0) & (epochs <= run.head.epoch + 1)).all(), name)
        unsigned = curves.rows
        if curves is run.epochs and run.dataset.regression:  # only R² can be negative
            unsigned = np.delete(unsigned, [Logged.METRIC, Logged.VALIDATION_METRIC], axis=1)
        require(not (unsigned < 0).any(), name)
    require(whole_below(run.epochs[Logged.EPOCH], run.head.epoch + 1), "epochs")
    require(whole_below(run.epochs[Logged.MISTAKES]), "epochs")
    require(len(run.epochs) or not run.head.step, "epochs")
