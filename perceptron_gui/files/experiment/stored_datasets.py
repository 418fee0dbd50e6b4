"""Datasets in a .perceptron file. Each costs only the points in which it differs from the last."""

import math
from functools import cache
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.arrays import Bools, Floats
from perceptron_gui.core.dataset import Dataset, Label
from perceptron_gui.core.pictures import PictureFormat, pixel_names
from perceptron_gui.core.pixel_rows import PixelRows
from perceptron_gui.core.settings import MAX_CLASSES, MAX_POINTS
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.schema import (
    DatasetRecord,
    NumberReader,
    NumberWriter,
    PictureRecord,
    TableRecord,
    require,
    whole_below,
)
from perceptron_gui.files.experiment.stored_pictures import MAX_SETS, PictureWriter
from perceptron_gui.files.row_changes import bits, difference
from perceptron_gui.i18n import _

MAX_COORDINATES = 200_000_000  # in all the versions of the points together: 1.6 GB of memory
_MARKS = 2  # the last columns: drawn, held out
# In the last column:
_HELD_OUT = 1
_TEST = 2


class _Table(NamedTuple):
    points: Floats
    labels: NDArray[Any]
    drawn: Bools
    held_out: Bools
    testing: Bools


class DatasetWriter:
    def __init__(self, numbers: NumberWriter) -> None:
        self.tables: list[TableRecord] = []
        self.datasets: list[DatasetRecord] = []
        self.pictures = PictureWriter()
        self._coordinates = 0
        self._numbers = numbers
        self._known: dict[Dataset, int] = {}
        self._previous: Floats = np.empty((0, 0))

    @property
    def within_limits(self) -> bool:
        """Whether a reader would accept them."""
        rows = sum(map(len, self._known))
        few_sets = len(self.pictures.records) <= MAX_SETS
        return few_sets and max(self._coordinates, rows) <= MAX_COORDINATES

    def add(self, dataset: Dataset) -> int:
        """Its position in `datasets`."""
        if dataset not in self._known:
            self._known[dataset] = len(self.datasets)
            names = DatasetRecord.model_fields.keys() - {"table"}
            details = {name: getattr(dataset, name) for name in names}
            details["classes"] = tuple(map(_storable, dataset.classes))
            points = dataset.points
            if dataset.picture:
                position, numbers = self.pictures.add(dataset.pixels)
                points = numbers[:, None].astype(float)
                details["columns"] = ()
                details["picture"] = PictureRecord(set=position, **dataset.picture._asdict())
            self._add_table(dataset, points)
            self.datasets.append(DatasetRecord(table=len(self.tables) - 1, **details))
        return self._known[dataset]

    def _add_table(self, dataset: Dataset, points: Floats) -> None:
        test_mark = _TEST if dataset.can_split else _HELD_OUT
        marks = np.select([dataset.testing, dataset.held_out], [test_mark, _HELD_OUT])
        table = np.column_stack([points, dataset.labels, dataset.drawn, marks])
        previous = self._previous
        self._previous = table
        targets = len(dataset.target_names)
        alike = table.shape[1] == previous.shape[1] and targets == self.tables[-1].targets
        if alike and np.array_equal(bits(table), bits(previous)):
            return
        self._coordinates += points.size
        pieces = None
        if alike:
            table, layout = difference(table, previous)
            pieces = self._numbers.add(layout)
        new = self._numbers.add(table)
        self.tables.append(TableRecord(new=new, pieces=pieces, targets=targets))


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
    tables: list[TableRecord],
    records: list[DatasetRecord],
    numbers: NumberReader,
    picture_sets: list[PixelRows],
) -> list[Dataset]:
    read = _read_tables(tables, numbers)
    require(all(record.table < len(read) for record in records), "datasets")
    # Datasets that share a table still take some memory for each of its rows.
    rows = sum(len(read[record.table].points) for record in records)
    require(rows <= MAX_COORDINATES, "datasets")
    datasets = []
    pictures: dict[tuple[int, int], Floats] = {}  # so that datasets with one table share them
    shared_pixel_names = cache(pixel_names)
    for record in records:
        table = read[record.table]
        points = table.points
        details = {name: value for name, value in record if name != "table"}
        if stored := record.picture:
            require(not (record.columns or record.target_names), "picture")
            key = (record.table, stored.set)
            points = pictures.setdefault(key, _pictures(stored, points, picture_sets))
            picture = PictureFormat(stored.height, stored.width, stored.fill, stored.shades)
            details |= {"picture": picture, "columns": shared_pixel_names(picture.shape)}
        require(points.shape[1] == len(details["columns"]), "columns")
        require(len(record.sources) in (0, len(record.columns)), "sources")
        require(len(record.target_names) == tables[record.table].targets, "target_names")
        if record.target_names:
            require(not record.classes, "classes")
        else:
            require(record.classes and (table.labels < len(record.classes)).all(), "classes")
        details |= _sets(record, table)
        datasets.append(Dataset(points, table.labels, drawn=table.drawn, **details))
    return datasets


def _pictures(record: PictureRecord, numbers: Floats, sets: list[PixelRows]) -> Floats:
    require(record.set < len(sets) and numbers.shape[1] == 1, "picture")
    require(whole_below(numbers, len(sets[record.set])), "picture")
    require(record.shades is None or record.shades[0] != record.shades[1], "shades")
    return cast(Floats, sets[record.set].only(numbers[:, 0].astype(int)))


def _sets(record: DatasetRecord, table: _Table) -> dict[str, Any]:
    """The fields of a dataset that say which points do not train."""
    require(record.test_title or not table.testing.any(), "test_title")
    if record.test_title and record.split_by is None and not table.testing.any():
        # In format 2, the points that are held out are those of the test file.
        return {"held_out": table.testing, "testing": table.held_out, "test_replaces_split": True}
    return {"held_out": table.held_out, "testing": table.testing}


def _read_tables(records: list[TableRecord], numbers: NumberReader) -> list[_Table]:
    layouts = [None if r.pieces is None else numbers.get(r.pieces, columns=2) for r in records]
    coordinates = 0
    for record, pieces in zip(records, layouts, strict=True):  # before any memory is spent
        require(pieces is None or whole_below(pieces, 2 * MAX_POINTS), "pieces")
        rows = record.new.rows if pieces is None else int(pieces[:, 1].sum())
        coordinates += rows * _width(record)
        require(rows <= MAX_POINTS and _width(record) > 0, "tables")
    require(coordinates <= MAX_COORDINATES, "tables")

    tables = []
    values: Floats = np.empty((0, 0))
    for record, pieces in zip(records, layouts, strict=True):
        new = numbers.get(record.new)
        values = new if pieces is None else _pieced_together(values, new, pieces)
        tables.append(_table_of(record, values))
    return tables


def _pieced_together(previous: Floats, new: Floats, pieces: Floats) -> Floats:
    require(previous.shape[1] == new.shape[1], "tables")
    pool = np.concatenate([previous, new])
    starts, lengths = pieces.astype(int).T
    require((starts + lengths <= len(pool)).all(), "pieces")
    # How much further down each row is in the pool than in the table.
    shifts = np.repeat(starts - (lengths.cumsum() - lengths), lengths)
    table: Floats = pool.take(np.arange(len(shifts)) + shifts, axis=0)
    return table


def _table_of(record: TableRecord, values: Floats) -> _Table:
    points, labels, marks = np.split(values, [_width(record), -_MARKS], axis=1)
    drawn, sets = marks.T
    require(whole_below(drawn, 2) and whole_below(sets, _TEST + 1), "tables")
    require(record.targets or whole_below(labels, MAX_CLASSES), "tables")
    return _Table(
        points=points.copy(),
        labels=labels.copy() if record.targets else labels[:, 0].astype(np.int8),
        drawn=drawn > 0,
        held_out=sets == _HELD_OUT,
        testing=sets == _TEST,
    )


def _width(record: TableRecord) -> int:
    """The number of coordinates in a row."""
    return record.new.columns - max(1, record.targets) - _MARKS
