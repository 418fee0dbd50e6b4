"""Points with their labels, read in the form of the data that a network was trained on."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.arrays import Bools, Floats
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.pictures import PictureFormat
from perceptron_gui.core.run import unwatched
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import is_experiment
from perceptron_gui.files.pictures.dataset import with_test_pictures
from perceptron_gui.files.pictures.picture_set import PictureSet
from perceptron_gui.files.pictures.reading import is_picture_set, read_picture_set
from perceptron_gui.files.predicting import pictures
from perceptron_gui.files.predicting.matching import label_columns
from perceptron_gui.files.predicting.rows import read_new_table, rows_of
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.grid import line_ranges
from perceptron_gui.files.tables.held_out import new_words, word_positions
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.i18n import _


class LabelledPoints(NamedTuple):
    dataset: Dataset  # it has these as its test points, and no others
    notes: tuple[str, ...]


def read_labelled(path: Path, trained_on: Dataset) -> LabelledPoints:
    """From a table, or from pictures in a folder, an idx file or an .npz file."""
    if is_experiment(path):
        raise UserError(_("It is an experiment. Give a table or pictures with their labels."))
    if not is_picture_set(path):
        return _of_table(path, trained_on)
    if trained_on.picture is None:
        message = _("The network was not trained on pictures. Give a table, not {name}.")
        raise UserError(message.format(name=path.name))
    return _of_pictures(path, trained_on, trained_on.picture)


def _of_pictures(path: Path, trained_on: Dataset, form: PictureFormat) -> LabelledPoints:
    found = read_picture_set(path)
    part = found.test or found  # of a whole set, its test part is meant
    if part.names:  # they are read again, to be treated as the training pictures were
        cases = pictures.of_files([(name, path / name) for name in part.names], form, unwatched)
    else:
        cases = pictures.of_array(path.name, replace(part, shades=found.shades), form)
    # A blank picture stays: to leave it out would flatter the result.
    fitted = PictureSet(cases.values.astype(np.uint8, copy=False), part.labels)
    dataset = with_test_pictures(trained_on.without(slice(None)), fitted, path.name)
    return LabelledPoints(dataset, (*found.omissions, *cases.notes))


def _of_table(path: Path, trained_on: Dataset) -> LabelledPoints:
    table, notes = read_new_table(path, trained_on, encoding=None, labelled=True)
    columns = label_columns(table, trained_on)
    inputs = replace(table, columns=tuple(c for c in table.columns if c not in columns))
    if trained_on.picture:
        cases = pictures.of_table(inputs, trained_on, trained_on.picture)
    else:
        # With every column, so that all networks get the same rows, whatever they switch off.
        cases = rows_of(inputs, trained_on, off=(), fill=False)
    labels, usable = _labels(table, columns, trained_on)
    usable[list(cases.reasons)] = False
    if not usable.any():
        raise UserError(_("No row has all of its inputs and a label."))
    if not usable.all():
        message = _("Rows that lack an input or a label were left out, by line: {lines}.")
        lines = line_ranges(table.lines[row] for row in np.flatnonzero(~usable))
        notes.append(message.format(lines=lines))
    if remarked := [row for row in sorted(cases.remarks) if usable[row]]:
        message = _("Rows have filled gaps or new words, by line: {lines}.")
        notes.append(message.format(lines=line_ranges(table.lines[row] for row in remarked)))
    empty = trained_on.without(slice(None))
    values = cases.values[usable]
    if trained_on.picture:
        dataset = empty.with_test_pictures(values.astype(np.uint8), labels[usable], table.title)
    else:
        dataset = empty.with_test_points(values, labels[usable], table.title)
    return LabelledPoints(dataset, (*notes, *cases.notes))


def _labels(table: Table, columns: list[Column], trained_on: Dataset) -> tuple[Floats, Bools]:
    """As a dataset holds them, and which rows have one."""
    if trained_on.regression:
        values = np.column_stack([column.numbers for column in columns])
        return values, ~np.isnan(values.sum(axis=1))
    if len(columns) > 1:  # a column for each class
        values = np.column_stack([column.numbers for column in columns])
        usable = np.isin(values, (0, 1)).all(axis=1) & (values.sum(axis=1) == 1)
        return (values == 1).argmax(axis=1).astype(float), usable
    positions = word_positions(columns[0], list(trained_on.classes))
    if len(unknown := np.flatnonzero(positions < 0)):
        new_words(table, columns[0], unknown, is_label=True)  # it raises UserError
    return positions, ~np.isnan(positions)
