"""From a table and the roles of its columns to a dataset, and notes on what is left out."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.analysis.telling import giveaway
from perceptron_gui.core.arrays import Bools, Floats, Ints
from perceptron_gui.core.dataset import Dataset, Label, check_size
from perceptron_gui.core.settings import MAX_CLASSES
from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.column import MAX_WORDS, Column
from perceptron_gui.files.tables.grid import line_ranges
from perceptron_gui.files.tables.inputs import is_usable
from perceptron_gui.files.tables.labels import is_one_hot
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.proposal import Choice
from perceptron_gui.files.tables.values import is_missing, tidy
from perceptron_gui.i18n import _

_LONE_CLASS_ROWS = 20  # among this many, a class with one point may well be a slip
_MAX_SHOWN = 40  # characters of a cell
_MAX_LISTED = 12  # names in a sentence, or notes of one kind


class Imported(NamedTuple):
    dataset: Dataset
    dropped: tuple[int, ...]  # lines of the file
    notes: tuple[str, ...]  # the first names the columns used
    words: dict[Column, list[Label]]  # of each column that became 0/1 inputs


def points_of(table: Table, choice: Choice) -> Imported:
    _check(choice)
    inputs, labels = choice.inputs, choice.labels
    by_class = choice.task == "classification" and len(labels) == 1
    lacking = {column: column.lacking for column in (*inputs, *labels)}
    if by_class:
        lacking[labels[0]] = _classes(labels[0])[1] < 0
    kept, dropped, account = usable_rows(table, lacking)
    words = {column: _words(column, kept)[0] for column in inputs if not column.numeric}
    named = [(c.name, name) for c in inputs for name in _input_names(c, words.get(c))]
    check_size(int(kept.sum()), len(named))
    points = encoded(
        (c.numbers[kept], None) if c.numeric else (_words(c, kept)[1], len(words[c]))
        for c in inputs
    )
    details: dict[str, Any] = {
        "columns": tuple(name for _source, name in named),
        "sources": tuple(source for source, _name in named) if words else (),
        "left_out": {column.name: reason for column, reason in choice.left_out.items()},
        "label_name": ", ".join(column.name for column in labels),
        "title": table.title,
    }
    names = [column.name for column in labels]
    if by_class:
        classes, positions = _words(labels[0], kept)
        if len(classes) > MAX_CLASSES:
            raise _too_many_classes(labels[0])
        dataset = Dataset.of(points, positions, classes, **details)
    else:
        values = np.column_stack([column.numbers[kept] for column in labels])
        if choice.task == "regression":
            dataset = Dataset.of_values(points, values, target_names=names, **details)
        else:
            dataset = Dataset.of(points, values.argmax(axis=1), names, **details)
    notes = [*_roles(choice, words), *account]
    if name := giveaway(dataset):
        message = _(
            "“{column}” alone gives the class of every point. "
            "If the label was worked out from it, leave it out of the inputs."
        )
        notes.append(message.format(column=name))
    notes += _some(note for column in lacking if column.numeric for note in _readings(column))
    notes += _some(_spellings([*words, *labels[:by_class]], labels))
    for k, count in enumerate(dataset.class_counts):
        if count == 1 and len(dataset) >= _LONE_CLASS_ROWS:
            message = _("The class “{name}” has only one point, on line {line}.")
            line = np.array(table.lines)[kept][dataset.labels == k][0]
            notes.append(message.format(name=dataset.classes[k], line=line))
    return Imported(dataset, dropped, (*notes, *table.notes), words)


def encoded(columns: Iterable[tuple[Floats | Ints, int | None]]) -> Floats:
    """Each is numbers and None, or positions among a number of words, which become 0/1 inputs."""
    parts = [v if count is None else v[:, None] == np.arange(count) for v, count in columns]
    return np.column_stack(parts).astype(float, copy=False)


def usable_rows(
    table: Table, lacking: dict[Column, Bools]
) -> tuple[Bools, tuple[int, ...], list[str]]:
    """The rows that lack nothing, the lines of the others, and notes that say why."""
    kept = ~np.any(list(lacking.values()), axis=0)
    gaps = _some(note for column, rows in lacking.items() for note in _gaps(table, column, rows))
    if not kept.any():
        raise UserError(
            " ".join([_("No row has a value in all of the chosen columns."), *gaps[:3]])
        )
    dropped = tuple(sorted([*np.array(table.lines)[~kept].tolist(), *table.misfits]))
    notes = []
    if dropped:
        message = _("Dropped {count:,} of {total:,} rows, by line: {lines}.")
        total = len(kept) + len(table.misfits)
        notes.append(message.format(count=len(dropped), total=total, lines=line_ranges(dropped)))
    if table.misfits:
        message = _("Too many or too few cells, by line: {lines}.")
        notes.append(message.format(lines=line_ranges(table.misfits)))
    return kept, dropped, notes + gaps


def listed(names: Sequence[object]) -> str:
    """In quotation marks; of many, the first ones and the last."""
    quoted = [f"“{name}”" for name in names]
    return ", ".join(quoted if len(quoted) <= _MAX_LISTED else [*quoted[:3], "…", quoted[-1]])


def _check(choice: Choice) -> None:
    inputs, labels = choice.inputs, choice.labels
    if not labels and choice.candidates:
        message = _("Which column is to be predicted? It could be any of: {names}.")
        raise UserError(message.format(names=", ".join(c.name for c in choice.candidates)))
    if not labels:
        raise UserError(_("No column looks like a label or a target. Choose the one to predict."))
    if not inputs:
        raise UserError(" ".join([_("No column is left as an input."), *_left_out(choice)[:3]]))
    if len({*inputs, *labels}) < len(inputs) + len(labels):
        raise UserError(_("The inputs and the label must be different columns."))
    for column in inputs:
        if not is_usable(column):
            message = _(
                "“{column}” cannot be an input: it holds neither numbers "
                "nor up to {limit} different words."
            )
            raise UserError(message.format(column=column.name, limit=MAX_WORDS))
    if choice.task is None and labels[0].variety > MAX_CLASSES:
        raise _too_many_classes(labels[0])
    if choice.task is None:
        message = _(
            "Are the {count} different numbers in “{column}” classes, or a quantity? "
            "Choose classification or regression as the task."
        )
        raise UserError(message.format(count=labels[0].variety, column=labels[0].name))
    worded = [column for column in labels if not column.numeric]
    if worded and (choice.task == "regression" or len(labels) > 1):
        message = _("“{column}” cannot be a target of regression: it does not hold numbers.")
        raise UserError(message.format(column=worded[0].name))
    if choice.task == "classification" and len(labels) > 1 and not is_one_hot(labels):
        raise UserError(
            _(
                "Several columns give the classes only if each row has a 1 in one of them and 0 "
                "in the others. Choose one label, or regression as the task."
            )
        )


def _classes(column: Column) -> tuple[tuple[Label, ...], Ints]:
    if column.classes is None:
        raise _too_many_classes(column)
    return column.classes.names, column.classes.of_rows


def _words(column: Column, kept: Bools) -> tuple[list[Label], Ints]:
    """Those in the kept rows, and each row's position among them."""
    names, of_rows = _classes(column)
    present, positions = np.unique(of_rows[kept], return_inverse=True)
    return [names[k] for k in present], positions


def _input_names(column: Column, words: list[Label] | None) -> list[str]:
    return [column.name] if words is None else [f"{column.name}={word}" for word in words]


def _too_many_classes(label: Column) -> UserError:
    message = _(
        "“{column}” has {count:,} different values, but at most {limit} classes are possible."
    )
    advice = (
        _("If it is a quantity, choose regression as the task.")
        if label.numeric
        else _("Choose another label, or group the values.")
    )
    cause = message.format(column=label.name, count=label.variety, limit=MAX_CLASSES)
    return UserError(f"{cause} {advice}")


def _some(notes: Iterable[str]) -> list[str]:
    """A wide table could have one for each of hundreds of columns."""
    found = list(notes)
    if len(found) > _MAX_LISTED + 1:
        more = _("There are {count:,} more notes of this kind.")
        return [*found[:_MAX_LISTED], more.format(count=len(found) - _MAX_LISTED)]
    return found


def _roles(choice: Choice, words: dict[Column, list[Label]]) -> list[str]:
    used = (
        _("Regression of {label} on {inputs}.")
        if choice.task == "regression"
        else _("Classification of {label} by {inputs}.")
    )
    label, inputs = (listed([c.name for c in part]) for part in (choice.labels, choice.inputs))
    notes = [used.format(label=label, inputs=inputs), *_left_out(choice)]
    if words:
        message = _("Each different word in {columns} became an input that is 0 or 1.")
        notes.append(message.format(columns=listed([column.name for column in words])))
    return notes


def _left_out(choice: Choice) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for column, reason in choice.left_out.items():
        by_reason.setdefault(reason, []).append(column.name)
    message = _("Left out: {columns} ({reason}).")
    return _some(message.format(columns=listed(n), reason=r) for r, n in by_reason.items())


def _spellings(columns: list[Column], labels: Sequence[Column]) -> Iterable[str]:
    for column in columns:
        message = (
            _("“{spelling}” was read as the class “{name}”.")
            if column in labels
            else _("In “{column}”, “{spelling}” was read as “{name}”.")
        )
        for spelling, name in column.classes.merged.items() if column.classes else ():
            yield message.format(column=column.name, spelling=spelling, name=name)


def _gaps(table: Table, column: Column, lacking: Bools) -> list[str]:
    """Why rows lack this column: it is empty there, or holds something that is no number."""
    rows = np.flatnonzero(lacking).tolist()
    cells = {table.lines[row]: column.rows[row][column.position] for row in rows}
    empty = [line for line, cell in cells.items() if is_missing(cell)]
    unread = [line for line, cell in cells.items() if not is_missing(cell)]
    notes = []
    if empty:
        message = _("No value in “{column}”, by line: {lines}.")
        notes.append(message.format(column=column.name, lines=line_ranges(empty)))
    if unread:
        message = _("No usable number in “{column}”, such as “{text}”, by line: {lines}.")
        text = tidy(cells[unread[0]])[:_MAX_SHOWN]
        notes.append(message.format(column=column.name, text=text, lines=line_ranges(unread)))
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
