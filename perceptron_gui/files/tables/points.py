"""From a table and three of its columns to a dataset, with an account of every row left out."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.core.arrays import Bools
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.settings import MAX_CLASSES
from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.grid import line_ranges
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.proposal import Choice
from perceptron_gui.files.tables.values import is_missing, tidy
from perceptron_gui.i18n import _

_LONE_CLASS_ROWS = 20  # among this many, a class with one point may well be a slip
_MAX_SHOWN = 40  # characters of a cell


class Imported(NamedTuple):
    dataset: Dataset
    dropped: tuple[int, ...]  # lines of the file
    notes: tuple[str, ...]  # the first names the columns used


def points_of(table: Table, choice: Choice) -> Imported:
    x, y, label = _checked(choice)
    if (classes := label.classes) is None:
        raise _too_many_classes(label, len(set(label.cells)))
    points = np.column_stack([x.numbers, y.numbers])
    kept = ~np.isnan(points).any(axis=1) & (classes.of_rows >= 0)
    if not kept.any():
        message = _("No row has a value in all of “{x}”, “{y}” and “{label}”.")
        raise UserError(message.format(x=x.name, y=y.name, label=label.name))
    present, labels = np.unique(classes.of_rows[kept], return_inverse=True)
    if len(present) > MAX_CLASSES:
        raise _too_many_classes(label, len(present))
    names = [classes.names[k] for k in present]
    dataset = Dataset.of(
        points[kept],
        labels,
        names,
        columns=(x.name, y.name),
        label_name=label.name,
        title=table.title,
    )
    lines = np.array(table.lines)
    dropped = sorted([*lines[~kept].tolist(), *table.misfits])
    used = _("Using “{x}” and “{y}” as features and “{label}” as the label.")
    notes = [used.format(x=x.name, y=y.name, label=label.name)]
    if dropped:
        message = _("Dropped {count:,} of {total:,} rows, by line: {lines}.")
        total = len(dataset) + len(dropped)
        notes.append(message.format(count=len(dropped), total=total, lines=line_ranges(dropped)))
    if table.misfits:
        message = _("Too many or too few cells, by line: {lines}.")
        notes.append(message.format(lines=line_ranges(table.misfits)))
    notes += _gaps(table, x, np.isnan(x.numbers)) + _gaps(table, y, np.isnan(y.numbers))
    notes += _gaps(table, label, classes.of_rows < 0)
    notes += _readings(x) + _readings(y)
    for spelling, name in classes.merged.items():
        message = _("“{spelling}” was read as the class “{name}”.")
        notes.append(message.format(spelling=spelling, name=name))
    for k, count in enumerate(dataset.class_counts):
        if count == 1 and len(dataset) >= _LONE_CLASS_ROWS:
            message = _("The class “{name}” has only one point, on line {line}.")
            notes.append(message.format(name=names[k], line=lines[kept][labels == k][0]))
    return Imported(dataset, tuple(dropped), (*notes, *table.notes))


def _checked(choice: Choice) -> tuple[Column, Column, Column]:
    x, y, label, candidates = choice
    if label is None and candidates:
        message = _("Which column holds the classes? It could be any of: {names}.")
        raise UserError(message.format(names=", ".join(column.name for column in candidates)))
    if label is None:
        raise UserError(_("No column looks like the classes. Choose the label."))
    if x is None or y is None:
        raise UserError(
            _("Two columns of numbers are needed besides the label and any IDs. Choose them.")
        )
    if len({x, y, label}) < 3:
        raise UserError(_("The two features and the label must be three different columns."))
    for column in (x, y):
        if not column.numeric:
            message = _("“{column}” cannot be a feature: it does not hold numbers.")
            raise UserError(message.format(column=column.name))
    return x, y, label


def _too_many_classes(label: Column, count: int) -> UserError:
    message = _(
        "“{column}” has {count:,} different values, but at most {limit} classes are possible. "
        "Choose another label, or group the values."
    )
    return UserError(message.format(column=label.name, count=count, limit=MAX_CLASSES))


def _gaps(table: Table, column: Column, lacking: Bools) -> list[str]:
    """Why rows lack this column: it is empty there, or holds something that is no number."""
    rows = np.flatnonzero(lacking).tolist()
    missing = {cell: is_missing(cell) for cell in {column.cells[row] for row in rows}}
    empty = [table.lines[row] for row in rows if missing[column.cells[row]]]
    unread = [row for row in rows if not missing[column.cells[row]]]
    notes = []
    if empty:
        message = _("No value in “{column}”, by line: {lines}.")
        notes.append(message.format(column=column.name, lines=line_ranges(empty)))
    if unread:
        message = _("No usable number in “{column}”, such as “{text}”, by line: {lines}.")
        text = tidy(column.cells[unread[0]])[:_MAX_SHOWN]
        lines = line_ranges(table.lines[row] for row in unread)
        notes.append(message.format(column=column.name, text=text, lines=lines))
    return notes


def _readings(column: Column) -> list[str]:
    """How a feature's cells were read, where another reading was possible."""
    notes = []
    if column.unit:
        message = _("The numbers in “{column}” were read without their unit, {unit}.")
        notes.append(message.format(column=column.name, unit=column.unit))
    found = {cell: number for cell, number in column.sample.items() if number}
    settled = any(len(number.values) == 1 for number in found.values())
    doubtful = next((cell for cell, number in found.items() if number.ambiguous), None)
    # 1.234 with a decimal point is what everybody expects; any other reading is worth a word.
    if doubtful and (("," in doubtful and not settled) or ("." in doubtful and column.mark == ",")):
        message = _("In “{column}”, {text} was read as {value:.15g}.")
        value = found[doubtful].value(column.mark)
        notes.append(message.format(column=column.name, text=tidy(doubtful), value=value))
    return notes
