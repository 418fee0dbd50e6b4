"""Picture files, arrays of pictures and rows of pixels, fitted to the training pictures."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.cancelling import stop_if_cancelled
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.pictures import INK, PictureFormat, Pixels, Shape, centred, resized
from perceptron_gui.core.run import Progress
from perceptron_gui.errors import UserError
from perceptron_gui.files.file_names import valid_text
from perceptron_gui.files.pictures.arrays import Labelled, pictures_like
from perceptron_gui.files.pictures.images import read_picture
from perceptron_gui.files.pictures.picture_set import (
    PictureSet,
    check_count,
    show_shape,
    small_shape,
)
from perceptron_gui.files.pictures.pixel_columns import possible_shapes
from perceptron_gui.files.predicting.cases import PICTURE, Cases, numbered
from perceptron_gui.files.predicting.matching import without_ids_and_labels
from perceptron_gui.files.predicting.rows import ids_of, joined, misfits_of, unusable_cells
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.pictures import picture_labels
from perceptron_gui.i18n import _

_SMALLEST_SIDE = 8  # of a square of another size; fewer columns are an ordinary table


def of_files(files: Sequence[tuple[str, Path]], form: PictureFormat, progress: Progress) -> Cases:
    """PNG and JPEG files, each with its ID."""
    check_count(len(files), form.shape)
    pictures = np.zeros((len(files), *form.shape), np.uint8)
    reasons = {}
    notes: dict[str, None] = {}  # each once, in order
    for row, (_name, path) in enumerate(files):
        progress(row / len(files))
        try:
            pictures[row], said = read_picture(path, form.shape, form.fill)
        except UserError as refusal:
            reasons[row] = valid_text(str(refusal))
            continue
        notes |= dict.fromkeys(said)
        if form.fill and not pictures[row].any():
            reasons[row] = _("No ink was found in this picture.")
    names = [name for name, _path in files]
    return Cases("", PICTURE, names, pictures, reasons, notes=tuple(notes))


def of_array(title: str, found: PictureSet, form: PictureFormat) -> Cases:
    """The pictures of an idx or .npz file, counted from 1."""
    pictures = found.pictures
    notes: list[str] = []
    if found.shades and form.shades and found.shades != form.shades:
        paper, ink = found.shades  # the reader chose this scale by these pictures alone
        stored = np.linspace(paper, ink, INK + 1, dtype=np.float32)[pictures]
        pictures, notes = _on_training_scale(title, stored, form)
    pictures, said = _in_shape(pictures, form)
    return Cases(title, PICTURE, numbered(len(pictures)), pictures, notes=(*notes, *said))


def of_table(table: Table, dataset: Dataset, form: PictureFormat) -> Cases:
    """A picture in each row."""
    columns, shape = _pixel_columns(table, dataset, form)
    faults = misfits_of(table)
    values = np.empty((len(columns), len(table.lines)))
    for position, column in enumerate(columns):
        stop_if_cancelled()
        values[position] = column.numbers
        for row, fault in unusable_cells(column, values[position]):
            faults[row].append(fault)
    stored = np.nan_to_num(values, copy=False).T.reshape(-1, *shape)
    stored[list(faults)] = 0
    pictures, notes = _on_training_scale(table.title, stored, form)
    pictures, said = _in_shape(pictures, form)
    ids = ids_of(table, dataset, columns)
    return Cases(table.title, *ids, pictures, joined(faults), notes=(*notes, *said))


def _pixel_columns(
    table: Table, dataset: Dataset, form: PictureFormat
) -> tuple[list[Column], Shape]:
    columns = [c for c in without_ids_and_labels(table, dataset) if c.name not in dataset.left_out]
    if shape := _shape_of(len(columns), form):
        return _by_number(columns), shape
    if shape := _shape_of(len(columns) - 1, form):
        labels = picture_labels(table)
        if len(labels) == 1 and labels[0] in columns:
            columns.remove(labels[0])
            return _by_number(columns), shape
    message = _(
        "The network takes pictures of {size}, which have {pixels:,} pixels. "
        "This table has {count:,} columns besides IDs and labels."
    )
    facts = {"pixels": form.height * form.width, "count": len(columns)}
    raise UserError(message.format(size=show_shape(form.shape), **facts))


def _shape_of(count: int, form: PictureFormat) -> Shape | None:
    """The training pictures' shape, before or after they were made small; or else a square."""
    shapes = [form.shape, *possible_shapes(count)]
    alike = [s for s in shapes if math.prod(s) == count and small_shape(s) == form.shape]
    if alike:
        return alike[0]
    side = math.isqrt(max(0, count))
    return (side, side) if side**2 == count and side >= _SMALLEST_SIDE else None


def _by_number(columns: list[Column]) -> list[Column]:
    """Names such as pixel12 say where a pixel belongs, wherever its column stands."""
    numbers = [re.findall(r"\d+", column.heading) for column in columns]
    stems = {re.sub(r"\d+", "", column.heading) for column in columns}
    if len(stems) > 1 or any(len(found) != 1 for found in numbers):
        return columns
    return [columns[k] for k in sorted(range(len(columns)), key=lambda k: int(numbers[k][0]))]


def _on_training_scale(
    title: str, stored: NDArray[Any], form: PictureFormat
) -> tuple[Pixels, list[str]]:
    """Unless the numbers plainly have another scale, such as 0 to 1 after 0 to 255."""
    shades = form.shades
    notes = []
    highest = float(stored.max())
    if shades and (highest > 2 * max(shades) or 0 < highest <= 1 < max(shades) / 2):
        message = _(
            "The pixels go up to {found:g}, and those of the training pictures up to {trained:g}. "
            "They were brought to the same scale."
        )
        notes.append(message.format(found=highest, trained=max(shades)))
        shades = None
    height, width = small_shape((stored.shape[1], stored.shape[2]))
    return pictures_like(Labelled(title, stored), PictureFormat(height, width, None, shades)), notes


def _in_shape(pictures: Pixels, form: PictureFormat) -> tuple[Pixels, list[str]]:
    if pictures.shape[1:] == form.shape:
        return pictures, []
    fitted = np.empty((len(pictures), *form.shape), np.uint8)
    for row, picture in enumerate(pictures):
        stop_if_cancelled()
        if form.fill is None:
            fitted[row] = resized(picture, form.shape)
        else:
            fitted[row] = centred(picture, form.shape, form.fill)
    note = _("The pictures were scaled to {size} pixels.").format(size=show_shape(form.shape))
    return fitted, [note]
