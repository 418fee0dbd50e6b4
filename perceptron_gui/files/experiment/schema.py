"""The description inside a .perceptron file, and the block of numbers that it points into."""

from typing import Annotated, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import Label
from perceptron_gui.core.loop import StopReason
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.settings import MAX_CLASSES, MAX_TARGETS
from perceptron_gui.files.experiment.exercise import ExerciseSheet

FORMAT = "perceptron-gui"
VERSION = 3  # each only adds to the one before, and what it adds has a default: see versions.py
NUMBER = np.dtype("<f8")
COUNTERS = 4  # a row of states begins with step, epoch, cursor and mistakes
MAX_COUNT = 2**48
_MOST_SIDE = 64  # of a picture

Count = Annotated[int, Field(ge=0, le=MAX_COUNT)]
Stride = Annotated[int, Field(ge=1, le=MAX_COUNT)]

# A list stops at its first fault, since a report on a million faults would take gigabytes.
_T = TypeVar("_T")
Many = Annotated[list[_T], Field(fail_fast=True)]
Names = Annotated[tuple[str, ...], Field(fail_fast=True)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Matrix(Record):
    at: Count  # counted in numbers, not bytes
    rows: Count
    columns: Annotated[int, Field(ge=1, le=2**31)]


class TableRecord(Record):
    """A row a point: its coordinates, class or targets, whether drawn, and whether held out."""

    new: Matrix
    # [start, length] pieces of the previous table followed by `new`; None for `new` alone.
    pieces: Matrix | None
    targets: Annotated[int, Field(ge=0, le=MAX_TARGETS)] = 0  # 0 for a class


class PictureSetRecord(Record):
    """The next `count` pictures of pictures.bin."""

    digits: bool  # whether the built-in digits come before them, and take the first numbers
    count: Count
    pixels: Annotated[int, Field(ge=1, le=_MOST_SIDE**2)]  # in each


class PictureRecord(Record):
    """With this, a table's one coordinate is a picture's number in a set."""

    set: Count
    height: Annotated[int, Field(ge=1, le=_MOST_SIDE)]
    width: Annotated[int, Field(ge=1, le=_MOST_SIDE)]
    fill: Annotated[float, Field(gt=0, le=1)] | None
    shades: tuple[float, float] | None


class DatasetRecord(Record):
    table: Count
    classes: Annotated[tuple[Label, ...], Field(max_length=MAX_CLASSES)]
    columns: Names  # none for pictures
    label_name: str
    title: str
    recipe: Recipe | None
    split_by: tuple[float, int] | None
    target_names: Names = ()
    sources: Names = ()
    left_out: dict[str, str] = {}
    fillers: dict[str, float] = {}
    test_title: str = ""
    picture: PictureRecord | None = None


class SegmentRecord(Record):
    changes: dict[str, Any]  # to the settings of the segment before
    edits: Many[str]
    dataset: Count
    scaler: Matrix
    target_scaler: Matrix | None = None
    state: Matrix


class SeriesRecord(Record):
    stride: Stride
    values: Matrix


class GivenStart(BaseModel):
    """Two of the settings. Their own check would not stop at the first fault."""

    model_config = ConfigDict(defer_build=True)

    weights: Many[Many[Many[FiniteFloat]]] | None = None
    biases: Many[Many[FiniteFloat]] | None = None


class RunRecord(Record):
    settings: dict[str, Any]
    segments: Annotated[Many[SegmentRecord], Field(min_length=1)]
    position: Matrix | None  # None if it is the head, in a run on pictures
    head: Matrix
    epochs: SeriesRecord
    gradients: SeriesRecord
    checkpoints: SeriesRecord
    stop_reason: StopReason | None


class ExerciseRecord(Record):
    sheet: ExerciseSheet
    given: RunRecord


class FileRecord(Record):
    format: str
    version: Annotated[int, Field(ge=1, le=VERSION, strict=True)]
    tables: Many[TableRecord]
    datasets: Many[DatasetRecord]
    run: RunRecord
    pins: Many[RunRecord]
    exercise: ExerciseRecord | None = None
    pictures: Annotated[tuple[PictureSetRecord, ...], Field(fail_fast=True)] = ()

    @property
    def picture_bytes(self) -> int:
        return sum(each.count * each.pixels for each in self.pictures)


def numbers_in(part: object) -> int:
    """How many numbers the matrices in a record, or in a list of records, name."""
    if isinstance(part, Matrix):
        return part.rows * part.columns
    if isinstance(part, Record):
        return sum(numbers_in(value) for _name, value in part)
    return sum(map(numbers_in, part)) if isinstance(part, list) else 0


class NumberWriter:
    def __init__(self) -> None:
        self.blocks: list[Floats] = []
        self.count = 0

    def add(self, values: ArrayLike) -> Matrix:
        block = np.ascontiguousarray(values, dtype=NUMBER)
        matrix = Matrix(at=self.count, rows=block.shape[0], columns=block.shape[1])
        self.blocks.append(block)
        self.count += block.size
        return matrix


class NumberReader:
    def __init__(self, content: bytearray) -> None:
        self._numbers = np.frombuffer(content, dtype=NUMBER)
        self._unread = len(self._numbers)

    def get(self, matrix: Matrix, columns: int | None = None, rows: int | None = None) -> Floats:
        """A copy of the matrix, which must have the shape that is given."""
        size = matrix.rows * matrix.columns
        self._unread -= size  # matrices that overlap could multiply a small file's memory
        require(self._unread >= 0 and matrix.at + size <= len(self._numbers), "numbers")
        require(columns in (None, matrix.columns) and rows in (None, matrix.rows), "shape")
        values = self._numbers[matrix.at : matrix.at + size]
        return values.reshape(matrix.rows, matrix.columns).astype(float)


def require(condition: object, part: str) -> None:
    """`part` names what is damaged, in the words of the format's documentation."""
    if not condition:
        raise ValueError(part)


def whole_below(values: Floats, limit: int = MAX_COUNT) -> bool:
    return bool(((values >= 0) & (values < limit) & (values == np.floor(values))).all())
