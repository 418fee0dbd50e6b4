"""Points with their classes or target values, and the edits that make a new set from an old one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count as counting
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_gui.core.arrays import Bools, Floats, Ints
from perceptron_gui.core.conversion import (
    as_classes,
    as_points,
    as_values,
    column_names,
    default_columns,
    default_targets,
    task_for,
)
from perceptron_gui.core.pictures import FILL, MAX_PIXELS, PictureFormat, Pixels, pixel_names
from perceptron_gui.core.pixel_rows import PixelRows
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.settings import MAX_CLASSES, MAX_POINTS, MAX_TARGETS, MAX_VALUES, TaskName
from perceptron_gui.core.streams import Stream
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import N_, _

MIN_POINTS_TO_SPLIT = 20
MAX_MAGNITUDE = 1e30  # squares of squares, as in the spread of x₁², must stay finite

Label = str | int | float | bool


def check_size(rows: int, columns: int, limit: int = MAX_VALUES) -> None:
    """Refuse data that is too large. Call it before building the array."""
    if rows > MAX_POINTS:
        message = _("There are {count:,} points; at most {limit:,} are possible.")
        raise UserError(message.format(count=rows, limit=MAX_POINTS))
    if rows * columns > limit:
        message = _(
            "There are {rows:,} points with {columns:,} columns each. "
            "Points × columns can be at most {limit:,}."
        )
        raise UserError(message.format(rows=rows, columns=columns, limit=limit))


def _check_values(values: NDArray[Any], names: Sequence[str]) -> None:
    if not values.size or -MAX_MAGNITUDE <= values.min() <= values.max() <= MAX_MAGNITUDE:
        return
    row, column = np.argwhere(~(np.abs(values) <= MAX_MAGNITUDE))[0]
    value = "NaN" if np.isnan(values[row, column]) else values[row, column]
    message = _(
        "Point {row} has {value} as its {column}; values must be finite numbers within ±{limit:g}."
    )
    raise UserError(
        message.format(row=row + 1, value=value, column=names[column], limit=MAX_MAGNITUDE)
    )


@dataclass(frozen=True, eq=False)
class Dataset:
    """Nobody changes these arrays: threads, undo and the timeline share them."""

    points: Floats  # (n, columns), in the data's own units; for pictures, see `pixels`
    labels: NDArray[Any]  # (n,) positions in `classes`; in regression, (n, targets) values
    classes: tuple[Label, ...]  # none in regression
    drawn: Bools  # (n,) added by the user; these always train
    held_out: Bools  # (n,) kept for validation
    testing: Bools  # (n,) read from the test file; these are scored, and choose nothing
    columns: tuple[str, ...]
    label_name: str = "class"
    title: str = ""  # of imported data, such as its file's name
    recipe: Recipe | None = None  # of built-in data
    split_by: tuple[float, int] | None = None  # the share and the seed behind `held_out`
    target_names: tuple[str, ...] = ()  # in regression
    # For each column, the table's column that it was made from; empty if each is its own.
    sources: tuple[str, ...] = ()
    left_out: Mapping[str, str] = field(default_factory=dict)  # a table's columns, and why
    # If a table's gaps were filled: each column's number, or the position of its word.
    fillers: Mapping[str, float] = field(default_factory=dict)
    test_title: str = ""  # of the test file
    # In files of format 2, a test file took the place of the split. Such data is never split, and
    # the curves saved with it have the test points' figures in their validation columns.
    test_replaces_split: bool = False
    picture: PictureFormat | None = None  # if each point is a picture, with pixels from 0 to 1

    def __post_init__(self) -> None:
        if len(self.classes) > MAX_CLASSES:
            message = _("There are {count} classes; at most {limit} are possible.")
            raise UserError(message.format(count=len(self.classes), limit=MAX_CLASSES))
        if self.picture:
            check_size(*self.pixels.shape, MAX_PIXELS)
            return
        check_size(len(self.points), self.points.shape[1])
        _check_values(self.points, self.columns)
        if self.regression:
            _check_values(self.labels, self.target_names)

    @classmethod
    def of(cls, points: Floats, labels: Ints, classes: Sequence[Label], **details: Any) -> Self:
        """Points whose labels are already positions in `classes`."""
        return cls._new(points, labels.astype(np.int8), tuple(classes), details)

    @classmethod
    def of_pictures(
        cls,
        pictures: Pixels,
        labels: Ints,
        classes: Sequence[Label],
        fill: float | None = FILL,
        shades: tuple[float, float] | None = None,
        **details: Any,
    ) -> Self:
        """Pictures (n, height, width) whose labels are already positions in `classes`."""
        count, height, width = pictures.shape
        picture = PictureFormat(height, width, fill, shades)
        rows = PixelRows.of(pictures.reshape(count, height * width))
        return cls.of_pixels(rows, picture, labels, classes, **details)

    @classmethod
    def of_pixels(
        cls,
        rows: PixelRows,
        picture: PictureFormat,
        labels: Ints,
        classes: Sequence[Label],
        **details: Any,
    ) -> Self:
        """The same for pictures that other datasets may share."""
        columns = pixel_names(picture.shape)
        return cls.of(
            cast(Floats, rows), labels, classes, picture=picture, columns=columns, **details
        )

    @classmethod
    def of_values(cls, points: Floats, values: Floats, **details: Any) -> Self:
        """Points for regression, with target values shaped (n,) or (n, targets)."""
        values = np.asarray(values[:, None] if values.ndim == 1 else values, dtype=float)
        if values.shape[1] > MAX_TARGETS:
            message = _("There are {count} targets; at most {limit} are possible.")
            raise UserError(message.format(count=values.shape[1], limit=MAX_TARGETS))
        names = tuple(details.pop("target_names", None) or default_targets(values.shape[1]))
        details = {"label_name": ", ".join(names), "target_names": names, **details}
        return cls._new(points, values, (), details)

    @classmethod
    def _new(
        cls, points: Floats, labels: NDArray[Any], classes: tuple[Label, ...], details: Any
    ) -> Self:
        nobody = np.zeros(len(points), dtype=bool)
        details.setdefault("columns", default_columns(points.shape[1]))
        return cls(points, labels, classes, nobody, nobody, nobody, **details)

    @classmethod
    def from_arrays(
        cls, x: ArrayLike, y: ArrayLike, task: TaskName | None = None, **details: Any
    ) -> Self:
        """Points with labels of any kind. A data frame's columns keep their names."""
        shape: tuple[int, ...] = getattr(x, "shape", ())
        if len(shape) == 2:
            check_size(*shape)
        points = as_points(x)
        details.setdefault("columns", column_names(x) or default_columns(points.shape[1]))
        if (task or task_for(y)) == "regression":
            values = as_values(y, len(points))
            return cls.of_values(points, values, target_names=column_names(y), **details)
        labels, classes = as_classes(y, len(points))
        if len(classes) > MAX_CLASSES and isinstance(classes[-1], int | float):
            message = _(
                "There are {count} classes; at most {limit} are possible. "
                'If the labels are a quantity, give task="regression".'
            )
            raise UserError(message.format(count=len(classes), limit=MAX_CLASSES))
        return cls.of(points, labels, classes, **details)

    def __len__(self) -> int:
        return len(self.points)

    @property
    def pixels(self) -> PixelRows:
        """The points of pictures, which read like an array but are kept as bytes."""
        points: object = self.points
        assert isinstance(points, PixelRows)
        return points

    def pictures_at(self, rows: Any) -> Pixels:
        """(..., height, width): the picture of one row, or those of several."""
        assert self.picture
        found = self.pixels.bytes_at(rows)
        return found.reshape(*found.shape[:-1], *self.picture.shape)

    def _points_at(self, rows: Ints) -> Floats:
        return cast(Floats, self.pixels.only(rows)) if self.picture else self.points[rows]

    @property
    def regression(self) -> bool:
        return self.labels.ndim == 2

    @property
    def outline(self) -> tuple[int, int, int]:
        """The numbers of columns, classes and targets, which no edit in mid-run can change."""
        return len(self.columns), len(self.classes), len(self.target_names)

    @property
    def source_names(self) -> tuple[str, ...]:
        """What can be switched off: the columns, where those made from one count once."""
        return tuple(dict.fromkeys(self.sources or self.columns))

    def columns_on(self, off: Sequence[str]) -> tuple[int, ...]:
        """The positions of the columns that stay when the sources `off` are switched off."""
        names = self.sources or self.columns
        if unknown := [name for name in off if name not in names]:
            message = _("There is no input column called “{name}” to switch off.")
            raise UserError(message.format(name=unknown[0]))
        kept = tuple(k for k, name in enumerate(names) if name not in off)
        if not kept:
            raise UserError(_("At least one column must stay switched on."))
        return kept

    def set_name(self, row: int) -> str:
        """The set that a point is in, in English. Translate it to show it."""
        if self.testing[row]:
            return N_("test")
        return N_("validation") if self.validating[row] else N_("training")

    @property
    def class_names(self) -> list[str]:
        return [str(label) for label in self.classes]

    @property
    def class_counts(self) -> list[int]:
        if self.regression:
            return []
        return [int(count) for count in np.bincount(self.labels, minlength=len(self.classes))]

    @cached_property
    def validating(self) -> Bools:
        """The points that validate: none, once so few are left that all are needed to train."""
        return self.held_out & bool(np.count_nonzero(~self.testing) >= MIN_POINTS_TO_SPLIT)

    @cached_property
    def training(self) -> Bools:
        return ~(self.validating | self.testing)

    @property
    def sets(self) -> tuple[Bools, Bools, Bools]:
        """Which points train, which validate and which test."""
        return self.training, self.validating, self.testing

    @property
    def can_split(self) -> bool:
        """Whether the validation setting has any effect."""
        return not (self.test_title and self.test_replaces_split)

    def same_points(self, other: "Dataset") -> bool:
        """Whether both have the same points with the same labels."""
        if self.picture and other.picture:
            return np.array_equal(self.labels, other.labels) and self.pixels.same_as(other.pixels)
        pairs = (self.points, other.points), (self.labels, other.labels)
        return all(own is theirs or np.array_equal(own, theirs) for own, theirs in pairs)

    def row_in(self, other: "Dataset", row: int) -> int | None:
        """Where a point stands in an earlier or later version of these points, if it is there."""
        if other.columns != self.columns:
            return None
        if other.points is self.points:
            return row
        if self.picture and other.picture:
            same = other.pixels.rows_like(self.pixels.bytes_at(row))
        else:
            same = np.flatnonzero((other.points == self.points[row]).all(axis=1))
        was_moved = len(other) == len(self) and not len(same)
        if row in same or was_moved:
            return row
        return int(same[0]) if len(same) else None

    def split(self, share: float, seed: int) -> Self:
        """Hold out `share` of each class. A split stays as it is through later edits.

        It is the same with and without a test file.
        """
        if not self.can_split or self.split_by == (share, seed):
            return self
        held_out = np.zeros(len(self), dtype=bool)
        eligible = ~(self.drawn | self.testing)
        if share and np.count_nonzero(eligible) >= MIN_POINTS_TO_SPLIT:
            random = np.random.default_rng([seed, Stream.SPLIT])
            groups = np.zeros(len(self)) if self.regression else self.labels
            for group in np.unique(groups):
                rows = random.permutation(np.flatnonzero((groups == group) & eligible))
                count = min(round(share * len(rows)), len(rows) - 1)  # one must stay to train
                held_out[rows[:count]] = True
        return replace(self, held_out=held_out, split_by=(share, seed))

    def added(self, points: ArrayLike, labels: ArrayLike) -> Self:
        """With more points, all with one label or each with its own."""
        return self._extended(self._with_points(points), labels, drawn=True)

    def with_test_points(self, points: ArrayLike, labels: ArrayLike, title: str) -> Self:
        """With the points of the test file `title`, in the place of any earlier ones."""
        own = self._ready_for_test(title)
        return own._extended(own._with_points(points), labels, drawn=False)

    def with_test_pictures(self, pictures: Pixels, labels: ArrayLike, title: str) -> Self:
        """The same for pictures (n, height, width), which stay bytes."""
        own = self._ready_for_test(title)
        rows = np.concatenate([*own.pixels.chunks(), pictures.reshape(-1, len(self.columns))])
        return own._extended(cast(Floats, PixelRows.of(rows)), labels, drawn=False)

    def _ready_for_test(self, title: str) -> Self:
        return replace(self.without(self.testing), test_title=title, test_replaces_split=False)

    def _with_points(self, more: ArrayLike) -> Floats:
        new = np.asarray(more, dtype=float).reshape(-1, self.points.shape[1])
        if self.picture:
            return cast(Floats, self.pixels.extended(new))
        return np.concatenate([self.points, new])

    def _extended(self, points: Floats, labels: ArrayLike, drawn: bool) -> Self:
        """`points` are these and the new ones; `labels` are those of the new ones."""
        count = len(points) - len(self)
        each = self.labels.shape[1:]
        given = np.asarray(labels, dtype=self.labels.dtype).reshape(-1, *each)
        return replace(
            self,
            points=points,
            labels=np.concatenate([self.labels, np.broadcast_to(given, (count, *each))]),
            drawn=np.append(self.drawn, np.full(count, drawn)),
            held_out=np.append(self.held_out, np.full(count, False)),
            testing=np.append(self.testing, np.full(count, not drawn)),
        )

    def without(self, rows: Any) -> Self:
        return replace(
            self,
            points=self._points_at(np.delete(np.arange(len(self)), rows)),
            labels=np.delete(self.labels, rows, axis=0),
            drawn=np.delete(self.drawn, rows),
            held_out=np.delete(self.held_out, rows),
            testing=np.delete(self.testing, rows),
        )

    def for_training(self, rows: Ints) -> Self:
        """Only these points, in this order, with none held out."""
        nobody = np.zeros(len(rows), dtype=bool)
        return replace(
            self,
            points=self._points_at(rows),
            labels=self.labels[rows],
            drawn=nobody,
            held_out=nobody,
            testing=nobody,
        )

    def moved(self, row: int, point: ArrayLike) -> Self:
        if self.picture:  # the old bytes are shared, so the row now refers to an added picture
            rows = np.arange(len(self))
            rows[row] = len(self)
            return replace(self, points=self.added(point, 0)._points_at(rows))
        points = self.points.copy()
        points[row] = point
        return replace(self, points=points)

    def relabelled(self, rows: Any, label: ArrayLike) -> Self:
        """With another class for these rows, or other target values."""
        labels = self.labels.copy()
        labels[rows] = label
        return replace(self, labels=labels)

    def with_class(self) -> Self:
        """With one more class, as yet empty, named by the first free number."""
        free = next(k for k in counting(len(self.classes)) if str(k) not in self.class_names)
        return replace(self, classes=(*self.classes, free))

    def without_class(self, label: int) -> Self:
        rest = self.without(self.labels == label)
        classes = self.classes[:label] + self.classes[label + 1 :]
        labels = np.where(rest.labels > label, rest.labels - 1, rest.labels)
        return replace(rest, labels=labels, classes=classes)

    def renamed(self, label: int, name: str) -> Self:
        others = self.class_names[:label] + self.class_names[label + 1 :]
        if not name.strip() or name.strip() in others:
            raise UserError(_("Each class needs a name of its own."))
        classes = (*self.classes[:label], name.strip(), *self.classes[label + 1 :])
        return replace(self, classes=classes)

    def obstacle(self) -> str | None:
        """Why no update can be made, if that is so."""
        if self.training.any():
            return None
        if self.picture:
            return _("There are no pictures to train on. Draw one, and add it to a class.")
        if self.regression:
            return _("There are no points to train on. Add some.")
        return _("There are no points to train on. Add some of two classes.")

    def flaw(self) -> str | None:
        """Why these points are probably a mistake, though a worked example may look like this."""
        training = self.training
        if obstacle := self.obstacle():
            return obstacle
        if self.regression:
            return None
        labels = self.labels[training]
        if (labels == labels[0]).all():
            return _("All training points are of one class. Add some of another class.")
        if self._all_alike(np.flatnonzero(training)):
            return _("All training points are identical, so nothing tells the classes apart.")
        return None

    def _all_alike(self, rows: Ints) -> bool:
        values = self.pixels.bytes_at(rows) if self.picture else self.points[rows]
        return bool((values == values[0]).all())
