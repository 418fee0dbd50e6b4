"""From the pictures that were read to a dataset."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_gui.core.conversion import as_classes
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.errors import UserError
from perceptron_gui.files.pictures.arrays import Labelled, picture_set_of
from perceptron_gui.files.pictures.picture_set import PictureSet, fill_for, show_shape
from perceptron_gui.files.tables.points import listed
from perceptron_gui.i18n import _


def dataset_of(found: PictureSet, title: str = "") -> Dataset:
    """A test part with labels becomes the test set. `notes_on` has what the user should read."""
    if found.labels is None:
        raise UserError(
            _(
                "These pictures have no labels, so they cannot be trained on. Use a folder with a "
                "subfolder for each class, or a file with pictures and labels."
            )
        )
    labels, classes = as_classes(found.labels, len(found.pictures))
    fill = found.fill or fill_for(found.pictures)
    dataset = Dataset.of_pictures(found.pictures, labels, classes, fill, found.shades, title=title)
    if found.test is None or found.test.labels is None:
        return dataset
    return with_test_pictures(dataset, found.test, title or "test")


def as_array_of_pictures(x: ArrayLike) -> NDArray[Any] | None:
    """None if it is no array with a picture's axes, such as a table of points."""
    try:
        return np.asarray(x) if np.ndim(x) > 2 else None
    except ValueError:  # rows of different lengths
        return None


def dataset_of_arrays(x: NDArray[Any], y: ArrayLike) -> Dataset:
    """From a Python program, whose labels stay as they are unless they are one-hot."""
    if not len(x):
        raise UserError(_("{name} is empty.").format(name="X"))
    if len(getattr(y, "shape", ())) == 2:
        return dataset_of(picture_set_of(Labelled("X", x, np.asarray(y))))
    labels = np.asarray(y, dtype=None if hasattr(y, "__array__") else object)
    return dataset_of(replace(picture_set_of(Labelled("X", x)), labels=labels))


def notes_on(found: PictureSet) -> tuple[str, ...]:
    count, height, width = found.pictures.shape
    message = _("Pictures: {count:,}, each of {size} pixels.")
    notes = (message.format(count=count, size=show_shape((height, width))), *found.notes)
    if found.test is None:
        return notes
    if found.test.labels is None:
        return (*notes, _("The test pictures have no labels, so they were left out."))
    return (*notes, _("Points for testing: {count:,}.").format(count=len(found.test.pictures)))


def with_test_pictures(dataset: Dataset, test: PictureSet, title: str) -> Dataset:
    """In the place of any earlier test pictures."""
    assert dataset.picture
    if test.labels is None:
        raise UserError(_("The test pictures in {name} have no labels.").format(name=title))
    count, height, width = test.pictures.shape
    if (height, width) != dataset.picture.shape:
        message = _("The test pictures have {found} pixels, but the others have {wanted}.")
        sizes = {"found": show_shape((height, width)), "wanted": show_shape(dataset.picture.shape)}
        raise UserError(message.format(**sizes))
    labels, classes = as_classes(test.labels, count)
    # A folder's name "3" is the class 3.
    positions = {str(name): k for k, name in enumerate(dataset.classes)}
    positions |= {
        str(name): dataset.classes.index(name) for name in classes if name in dataset.classes
    }
    if new := [classes[k] for k in np.unique(labels) if str(classes[k]) not in positions]:
        message = _("The test pictures have classes that no training picture has: {names}.")
        raise UserError(message.format(names=listed(new)))
    known = np.array([positions.get(str(name), -1) for name in classes])
    return dataset.with_test_pictures(test.pictures, known[labels], title)


def table_as_pictures(table: Dataset, shape: tuple[int, int]) -> tuple[Dataset, tuple[str, ...]]:
    """The points of a table whose inputs are pixels, row by row, with notes for the user."""
    if table.regression:
        raise UserError(_("Pictures are for classification, and not for regression."))
    if shape[0] * shape[1] != len(table.columns):
        message = _("A picture of {size} has {pixels:,} pixels, but there are {count:,} inputs.")
        facts = {"pixels": shape[0] * shape[1], "count": len(table.columns)}
        raise UserError(message.format(size=show_shape(shape), **facts))
    values = table.points.reshape(-1, *shape)
    testing = table.testing
    own = Labelled(table.title, values[~testing] if testing.any() else values)
    test = Labelled(table.test_title, values[testing]) if testing.any() else None
    found = picture_set_of(own, test)
    dataset = Dataset.of_pictures(
        found.pictures,
        table.labels[~testing],
        table.classes,
        fill_for(found.pictures),
        found.shades,
    )
    dataset = replace(
        dataset, title=table.title, label_name=table.label_name, left_out=table.left_out
    )
    if found.test:
        labels = table.labels[testing]
        dataset = dataset.with_test_pictures(found.test.pictures, labels, table.test_title)
    note = _("Each row was read as a picture of {size} pixels.").format(size=show_shape(shape))
    return dataset, (note, *found.notes)
