"""From the lists, arrays and data frames of a Python program to points and classes, and back."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.settings import MAX_CLASSES, TaskName
from perceptron_gui.errors import UserError
from perceptron_gui.formatting import subscript
from perceptron_gui.i18n import _

_REPEATING = 0.6  # numbers repeat if there are at most so many different ones for each point


def as_points(x: ArrayLike) -> Floats:
    """A float64 copy of `x`, shaped (points, columns)."""
    try:
        if np.iscomplexobj(x):
            raise TypeError("complex")
        points = np.array(x, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        message = _("X must be a table of real numbers with rows of equal length ({cause}).")
        raise UserError(message.format(cause=error)) from None
    if points.shape == (0,):
        return points.reshape(0, 2)
    if points.ndim != 2 or not points.shape[1]:
        message = _("X must have the shape (points, columns); its shape is {shape}.")
        raise UserError(message.format(shape=points.shape))
    return points


def default_columns(count: int) -> tuple[str, ...]:
    return tuple(f"x{subscript(k + 1)}" for k in range(count))


def default_targets(count: int) -> tuple[str, ...]:
    return ("y",) if count == 1 else tuple(f"y{subscript(k + 1)}" for k in range(count))


def column_names(x: object) -> tuple[str, ...]:
    """Those of a data frame. Lists and arrays have none."""
    is_arrow_table = hasattr(type(x), "column_names")  # whose `columns` hold the values
    attribute = "column_names" if is_arrow_table else "columns"
    return tuple(map(str, getattr(x, attribute, ())))


def as_points_like(x: ArrayLike, columns: tuple[str, ...]) -> Floats:
    """`x` with these columns: matched by name where both have names, and else by position."""
    points = as_points(x)
    names = column_names(x)
    if points.shape[1] != len(columns):
        message = _("X has {found} columns, but the run was trained on {wanted}.")
        raise UserError(message.format(found=points.shape[1], wanted=len(columns)))
    if not np.isfinite(points).all():
        raise UserError(_("X holds NaN or infinity."))
    if set(names) == set(columns) and len(set(names)) == len(names):
        return points[:, [names.index(name) for name in columns]]
    unnamed = (), default_columns(len(columns)), tuple(map(str, range(len(columns))))
    if names == columns or names in unnamed or columns in unnamed:
        return points
    message = _(
        "X has the columns {found}, but the run was trained on {wanted}. "
        "Use the same names, or give a plain array with the columns in that order."
    )
    raise UserError(message.format(found=list(names), wanted=list(columns)))


def evident_task(values: NDArray[Any]) -> TaskName | None:
    """Whether numbers are classes or a quantity, in a table and in Python alike. None if in doubt.

    Classes are two different numbers, or a few small whole ones that come again and again.
    """
    if values.ndim == 2 and values.shape[1] > 1:
        one_hot = np.isin(values, (0, 1)).all() and (values.sum(axis=1) == 1).all()
        return "classification" if one_hot else "regression"
    values = values[np.isfinite(values)].astype(float)
    different = np.unique(values)
    count = len(different)
    if not count:
        return "classification"
    whole = (different == np.floor(different)).all()
    # Such as 0, 1, 2, …, with few numbers left out.
    counted = whole and different[0] in (0, 1) and different[-1] <= 1.1 * count
    if count > MAX_CLASSES:
        # Numbered classes, such as 0 to 25, are too many, but must not be fitted as a quantity.
        signs = [count <= 2 * MAX_CLASSES, values.size >= 2 * count, counted]
        return None if whole and signs.count(True) >= 2 else "regression"
    small = whole and different[-1] <= different[0] + 2 * MAX_CLASSES
    if count == 2 or (count == 1 and (small or values.size > 1)):
        return "classification"
    if count <= _REPEATING * values.size:
        return "classification" if small else None
    if counted:  # too few points for the numbers to repeat
        return "classification" if count == 3 else None
    return "regression"


def task_for(y: ArrayLike) -> TaskName:
    """The task that these labels mean, when nobody has said. Anything but numbers is classes."""
    try:
        values = np.asarray(y)
        if values.dtype == object and all(isinstance(value, Real) for value in values.flat):
            values = values.astype(float)
    except (ValueError, OverflowError):
        return "classification"
    if values.dtype.kind not in "iuf":
        return "classification"
    if task := evident_task(values):
        return task
    count = len(np.unique(values))
    if count > MAX_CLASSES:
        return "classification"  # and then refused as too many classes
    message = _(
        "Are the {count} different numbers in y classes, or a quantity? "
        'Give task="classification" or task="regression".'
    )
    raise UserError(message.format(count=count))


def as_values(y: ArrayLike, count: int) -> Floats:
    """A float64 copy of the targets of a regression, shaped (points,) or (points, targets)."""
    try:
        if np.iscomplexobj(y) or np.asarray(y).dtype.kind in "mM":
            raise TypeError(np.asarray(y).dtype)
        values = np.array(y, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        message = _("For regression, y must hold real numbers ({cause}).")
        raise UserError(message.format(cause=error)) from None
    if values.ndim not in (1, 2) or len(values) != count or 0 in values.shape[1:]:
        message = _("y must hold a value for each of the {count} points; its shape is {shape}.")
        raise UserError(message.format(count=count, shape=values.shape))
    return values


def as_classes(y: ArrayLike, count: int) -> tuple[Ints, list[Any]]:
    """Each point's position in the sorted classes, and the classes as they were given."""
    # Left to choose a type for a list, numpy would turn [1, "a"] into ["1", "a"].
    given = np.asarray(y, dtype=None if hasattr(y, "__array__") else object)
    if given.shape not in ((count,), (count, 1)):
        message = _("y must hold one label for each of the {count} points; its shape is {shape}.")
        raise UserError(message.format(count=count, shape=given.shape))
    flat = given.ravel()
    labels = flat.tolist() if flat.dtype.kind in "buif" else list(map(_plain, flat))
    if missing := [row for row, label in enumerate(labels, 1) if _is_missing(label)]:
        raise UserError(_("Point {row} has no label: it is NaN or None.").format(row=missing[0]))
    try:
        classes = sorted(set(labels), key=lambda label: (isinstance(label, str), label))
    except TypeError:
        raise UserError(_("The labels cannot be sorted: they are of mixed kinds.")) from None
    if len(set(map(str, classes))) < len(classes):  # such as 1 and "1"
        raise UserError(_("Two different labels are written alike. Give all labels one type."))
    if len(classes) < 2:  # one label alone says which class it is only if it is a usual one
        classes = _usual_pair_with(classes) or classes
    positions = {label: k for k, label in enumerate(classes)}
    return np.array([positions[label] for label in labels], dtype=int), classes


def _usual_pair_with(labels: list[Any]) -> list[Any] | None:
    if labels and isinstance(labels[0], bool):
        return [False, True]
    for pair in ([0, 1], [-1, 1]):
        if set(labels) <= set(pair):
            return pair
    return None


def as_array(classes: Sequence[Any]) -> NDArray[Any]:
    """An array of numpy's own type where that changes no label, and else of the objects."""
    objects = np.fromiter(classes, dtype=object)
    if not all(np.isscalar(label) and type(label) is type(classes[0]) for label in classes):
        return objects
    typed = np.array(classes)
    unchanged = [repr(_plain(label)) for label in typed] == [repr(label) for label in classes]
    return typed if unchanged else objects


def _plain(label: Any) -> Any:
    """Python's own type for a numpy scalar. Times stay, since they could become bare numbers."""
    return label.item() if isinstance(label, np.generic) and label.dtype.kind not in "mM" else label


def _is_missing(label: Any) -> bool:
    try:
        return label is None or bool(label != label)
    except (TypeError, ValueError):  # pandas.NA, or an array in the place of a label
        return True
