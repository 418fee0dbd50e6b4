"""Datasets in a .perceptron file. Each costs only the points in which it differs from the last."""

import math

import numpy as np

from perceptron_gui.core.arrays import Bools, Floats, Ints
from perceptron_gui.core.dataset import Dataset, Label
from perceptron_gui.core.settings import MAX_CLASSES, MAX_POINTS
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.schema import (
    DatasetRecord,
    NumberReader,
    NumberWriter,
    TableRecord,
    require,
    whole_below,
)
from perceptron_gui.files.row_changes import difference
from perceptron_gui.i18n import _

MAX_COORDINATES = 200_000_000  # in all the versions of the points together: 1.6 GB of memory
_MARKS = 3  # the columns after the coordinates: class, drawn, held out


class DatasetWriter:
    def __init__(self, numbers: NumberWriter) -> None:
        self.tables: list[TableRecord] = []
        self.datasets: list[DatasetRecord] = []
        self.coordinates = 0
        self._numbers = numbers
        self._known: dict[Dataset, int] = {}
        self._previous: Floats = np.empty((0, 0))

    def add(self, dataset: Dataset) -> int:
        """Its position in `datasets`."""
        if dataset not in self._known:
            self._add_table(dataset)
            self._known[dataset] = len(self.datasets)
            self.datasets.append(
                DatasetRecord(
                    table=len(self.tables) - 1,
                    classes=tuple(map(_storable, dataset.classes)),
                    columns=dataset.columns,
                    label_name=dataset.label_name,
                    title=dataset.title,
                    recipe=dataset.recipe,
                    split_by=dataset.split_by,
                )
            )
        return self._known[dataset]

    def _add_table(self, dataset: Dataset) -> None:
        table = np.column_stack([dataset.points, dataset.labels, dataset.drawn, dataset.held_out])
        previous, self._previous = self._previous, table
        if table.shape == previous.shape and table.tobytes() == previous.tobytes():
            return
        self.coordinates += dataset.points.size
        pieces = None
        if table.shape[1] == previous.shape[1]:
            table, layout = difference(table, previous)
            pieces = self._numbers.add(layout)
        self.tables.append(TableRecord(new=self._numbers.add(table), pieces=pieces))


def _storable(label: Label) -> Label:
    """The Python interface takes labels of any kind, but only these come back from JSON."""
    if type(label) in (str, int, bool) or (type(label) is float and math.isfinite(label)):
        return label
    message = _(
        "The label {label} cannot be saved: a file holds only text, finite numbers, True and "
        "False. Turn the labels into text, and train again."
    )
    raise UserError(message.format(label=repr(label)))


def read_datasets(
    tables: list[TableRecord], records: list[DatasetRecord], numbers: NumberReader
) -> list[Dataset]:
    arrays = _read_tables(tables, numbers)
    datasets = []
    for record in records:
        require(record.table < len(arrays), "datasets")
        points, labels, drawn, held_out = arrays[record.table]
        require(points.shape[1] == len(record.columns), "columns")
        require((labels < len(record.classes)).all(), "classes")
        details = {name: value for name, value in record if name != "table"}
        datasets.append(Dataset(points, labels, drawn=drawn, held_out=held_out, **details))
    return datasets


def _read_tables(
    records: list[TableRecord], numbers: NumberReader
) -> list[tuple[Floats, Ints, Bools, Bools]]:
    layouts = [None if r.pieces is None else numbers.get(r.pieces, columns=2) for r in records]
    coordinates = 0
    for record, pieces in zip(records, layouts, strict=True):  # before any memory is spent
        require(pieces is None or whole_below(pieces, 2 * MAX_POINTS), "pieces")
        rows = record.new.rows if pieces is None else int(pieces[:, 1].sum())
        coordinates += rows * (record.new.columns - _MARKS)
        require(rows <= MAX_POINTS and record.new.columns > _MARKS, "tables")
    require(coordinates <= MAX_COORDINATES, "tables")

    arrays: list[tuple[Floats, Ints, Bools, Bools]] = []
    table: Floats = np.empty((0, 0))
    for record, pieces in zip(records, layouts, strict=True):
        new = numbers.get(record.new)
        require(whole_below(new[:, -3], MAX_CLASSES) and whole_below(new[:, -2:], 2), "tables")
        if pieces is None:
            table = new
        else:
            require(table.shape[1] == new.shape[1], "tables")
            pool, (starts, lengths) = np.concatenate([table, new]), pieces.astype(int).T
            require((starts + lengths <= len(pool)).all(), "pieces")
            shifts = np.repeat(starts - (lengths.cumsum() - lengths), lengths)
            table = pool.take(np.arange(len(shifts)) + shifts, axis=0)
        labels, drawn, held_out = table[:, -_MARKS:].T
        arrays.append((table[:, :-_MARKS].copy(), labels.astype(np.int8), drawn > 0, held_out > 0))
    return arrays
