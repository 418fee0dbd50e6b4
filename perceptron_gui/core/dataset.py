"""Labelled points, and the edits that make a new set from an old one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from perceptron_gui.core.arrays import Bools, Floats, Ints
from perceptron_gui.core.conversion import as_classes, as_points, column_names, default_columns
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.settings import MAX_CLASSES, MAX_POINTS
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _

MIN_POINTS_TO_SPLIT = 20
MAX_MAGNITUDE = 1e30  # squares of squares, as in the spread of x₁², must stay finite

Label = str | int | float | bool


@dataclass(frozen=True, eq=False)
class Dataset:
    """Nobody changes these arrays: threads, undo and the timeline share them."""

    points: Floats  # (n, columns), in the data's own units
    labels: Ints  # (n,) positions in `classes`
    classes: tuple[Label, ...]
    drawn: Bools  # (n,) added by the user; these always train
    held_out: Bools  # (n,) kept for validation
    columns: tuple[str, ...]
    label_name: str = "class"
    title: str = ""  # of imported data, such as its file's name
    recipe: Recipe | None = None  # of built-in data
    split_by: tuple[float, int] | None = None  # the share and the seed behind `held_out`

    def __post_init__(self) -> None:
        if len(self.classes) > MAX_CLASSES:
            message = _("There are {count} classes; at most {limit} are possible.")
            raise UserError(message.format(count=len(self.classes), limit=MAX_CLASSES))
        if len(self) > MAX_POINTS:
            message = _("There are {count:,} points; at most {limit:,} are possible.")
            raise UserError(message.format(count=len(self), limit=MAX_POINTS))
        if len(self) and not np.abs(self.points).max() <= MAX_MAGNITUDE:
            row, column = np.argwhere(~(np.abs(self.points) <= MAX_MAGNITUDE))[0]
            value = self.points[row, column]
            raise UserError(
                _(
                    "Point {row} has {value} as its {column}; "
                    "values must be finite numbers within ±{limit:g}."
                ).format(
                    row=row + 1,
                    value="NaN" if np.isnan(value) else value,
                    column=self.columns[column],
                    limit=MAX_MAGNITUDE,
                )
            )

    @classmethod
    def of(cls, points: Floats, labels: Ints, classes: Sequence[Label], **details: Any) -> Self:
        """Points whose labels are already positions in `classes`."""
        nobody = np.zeros(len(points), dtype=bool)
        details.setdefault("columns", default_columns(points.shape[1]))
        return cls(points, labels.astype(np.int8), tuple(classes), nobody, nobody, **details)

    @classmethod
    def from_arrays(cls, x: ArrayLike, y: ArrayLike, **details: Any) -> Self:
        """Points with labels of any kind. A data frame's columns keep their names."""
        points = as_points(x)
        details.setdefault("columns", column_names(x) or default_columns(points.shape[1]))
        return cls.of(points, *as_classes(y, len(points)), **details)

    def __len__(self) -> int:
        return len(self.points)

    @property
    def class_names(self) -> list[str]:
        return [str(label) for label in self.classes]

    @property
    def class_counts(self) -> list[int]:
        return [int(count) for count in np.bincount(self.labels, minlength=len(self.classes))]

    @property
    def validating(self) -> Bools:
        """The points that validate: none, once so few are left that all are needed to train."""
        return self.held_out & (len(self) >= MIN_POINTS_TO_SPLIT)

    def row_in(self, other: "Dataset", row: int) -> int | None:
        """Where a point stands in an earlier or later version of these points, if it is there."""
        same = np.flatnonzero((other.points == self.points[row]).all(axis=1))
        if row in same or (len(other) == len(self) and not len(same)):  # perhaps moved
            return row
        return int(same[0]) if len(same) else None

    def split(self, share: float, seed: int) -> Self:
        """Hold out `share` of each class. A split stays as it is through later edits."""
        if self.split_by == (share, seed):
            return self
        held_out = np.zeros(len(self), dtype=bool)
        if share and np.count_nonzero(~self.drawn) >= MIN_POINTS_TO_SPLIT:
            random = np.random.default_rng([seed, 2])
            for label in range(len(self.classes)):
                rows = random.permutation(np.flatnonzero((self.labels == label) & ~self.drawn))
                held_out[rows[: min(round(share * len(rows)), len(rows) - 1)]] = True
        return replace(self, held_out=held_out, split_by=(share, seed))

    def added(self, points: ArrayLike, labels: ArrayLike) -> Self:
        """With more points, all of one class or each of its own."""
        new = np.asarray(points, dtype=float).reshape(-1, self.points.shape[1])
        return replace(
            self,
            points=np.concatenate([self.points, new]),
            labels=np.append(self.labels, np.broadcast_to(labels, len(new)).astype(np.int8)),
            drawn=np.append(self.drawn, np.ones(len(new), dtype=bool)),
            held_out=np.append(self.held_out, np.zeros(len(new), dtype=bool)),
        )

    def without(self, rows: Any) -> Self:
        return replace(
            self,
            points=np.delete(self.points, rows, axis=0),
            labels=np.delete(self.labels, rows),
            drawn=np.delete(self.drawn, rows),
            held_out=np.delete(self.held_out, rows),
        )

    def moved(self, row: int, point: ArrayLike) -> Self:
        points = self.points.copy()
        points[row] = point
        return replace(self, points=points)

    def relabelled(self, rows: Any, label: int) -> Self:
        labels = self.labels.copy()
        labels[rows] = label
        return replace(self, labels=labels)

    def with_class(self) -> Self:
        """With one more class, as yet empty, named by the first free number."""
        free = next(k for k in range(len(self.classes), 99) if str(k) not in self.class_names)
        return replace(self, classes=(*self.classes, free))

    def without_class(self, label: int) -> Self:
        rest = self.without(self.labels == label)
        classes = self.classes[:label] + self.classes[label + 1 :]
        return replace(rest, labels=rest.labels - (rest.labels > label), classes=classes)

    def renamed(self, label: int, name: str) -> Self:
        others = self.class_names[:label] + self.class_names[label + 1 :]
        if not name.strip() or name.strip() in others:
            raise UserError(_("Each class needs a name of its own."))
        classes = (*self.classes[:label], name.strip(), *self.classes[label + 1 :])
        return replace(self, classes=classes)

    def obstacle(self) -> str | None:
        """Why nothing can be learned from these points, if that is so."""
        training = ~self.validating
        labels, points = self.labels[training], self.points[training]
        if not len(labels):
            return _("There are no points to train on. Add some of two classes.")
        if (labels == labels[0]).all():
            return _("All training points are of one class. Add some of another class.")
        if (points == points[0]).all():
            return _("All training points are identical, so nothing tells the classes apart.")
        return None
