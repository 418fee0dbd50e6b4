"""From a table and the roles of its columns to a dataset, and notes on what is left out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.telling import giveaway
from perceptron_gui.core.arrays import Bools, Floats, Ints
from perceptron_gui.core.dataset import MAX_MAGNITUDE, Dataset, Label, check_size
from perceptron_gui.core.settings import MAX_CLASSES, Settings
from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.column import MAX_WORDS, Column
from perceptron_gui.files.tables.gaps import filler
from perceptron_gui.files.tables.grid import line_ranges
from perceptron_gui.files.tables.inputs import is_usable
from perceptron_gui.files.tables.labels import is_one_hot
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.proposal import Choice
from perceptron_gui.files.tables.values import is_missing, tidy
from perceptron_gui.i18n import _

_LONE_CLASS_ROWS = 20  # among this many, a class with one point may well be a slip
MAX_SHOWN = 40  # characters of a cell
_MAX_LISTED = 12  # names in a sentence, or notes of one kind
_MAX_CAUSES = 3  # sentences that explain a refusal


class Coding(NamedTuple):
    """How a column of the table becomes inputs."""

    words: list[Label] | None  # each gives an input of 0 or 1; None for a column of numbers
    filler: float = np.nan  # for a gap: a number, or the position of a word

    def inputs(self, values: Floats) -> Floats:
        """`values` are numbers, or positions among the words; NaN in a gap."""
        filled = np.where(np.isnan(values), self.filler, values)
        if self.words is None:
            return filled
        return np.equal(filled[:, None], np.arange(len(self.words))).astype(float)


class Imported(NamedTuple):
    dataset: Dataset
    dropped: tuple[int, ...]  # lines of the file
    notes: tuple[str, ...]  # the first names the columns used
    codings: dict[Column, Coding]  # of each input


def points_of(table: Table, choice: Choice, settings: Settings | None = None) -> Imported:
    """To fill gaps, the `settings` must say which points will train."""
    _check(choice)
    inputs, labels = choice.inputs, choice.labels
    by_class = choice.task == "classification" and len(labels) == 1
    lacking = {column: column.lacking for column in (labels if choice.fill else inputs + labels)}
    if by_class:
        lacking[labels[0]] = _classes(labels[0])[1] < 0
    kept, dropped, account = usable_rows(table, lacking)
    dataset = _labelled(choice, kept)
    codings = {c: Coding(None if c.numeric else _words(c, kept)[0]) for c in inputs}
    if choice.fill:
        assert settings is not None
        training = dataset.split(settings.validation, settings.seed).training
        for column, coding in codings.items():
            codings[column] = Coding(coding.words, filler(column, _values(column, kept), training))
        account += filled(table, codings, {c: c.lacking & kept for c in inputs})
    worded = [column for column in inputs if not column.numeric]
    named = [(c.name, name) for c in inputs for name in _input_names(c, codings[c].words)]
    check_size(len(dataset), len(named))
    dataset = replace(
        dataset,
        points=np.column_stack([codings[c].inputs(_values(c, kept)) for c in inputs]),
        columns=tuple(name for _source, name in named),
        sources=tuple(source for source, _name in named) if worded else (),
        left_out={column.name: reason for column, reason in choice.left_out.items()},
        fillers={c.name: coding.filler for c, coding in codings.items() if choice.fill},
        title=table.title,
    )
    notes = [*_roles(choice, worded), *account]
    if name := giveaway(dataset):
        message = _(
            "“{column}” alone gives the class of every point. "
            "If the label was worked out from it, leave it out of the inputs."
        )
        notes.append(message.format(column=name))
    notes += some_notes(
        note for column in inputs + labels if column.numeric for note in readings(column)
    )
    notes += some_notes(_spellings([*worded, *labels] if by_class else worded, labels))
    for k, count in enumerate(dataset.class_counts):
        if count == 1 and len(dataset) >= _LONE_CLASS_ROWS:
            message = _("The class “{name}” has only one point, on line {line}.")
            line = np.array(table.lines)[kept][dataset.labels == k][0]
            notes.append(message.format(name=dataset.classes[k], line=line))
    return Imported(dataset, dropped, (*notes, *table.notes), codings)


def filled(table: Table, codings: dict[Column, Coding], gaps: dict[Column, Bools]) -> list[str]:
    """A note for each column whose gaps were filled."""
    notes = []
    for column, rows in gaps.items():
        words, value = codings[column]
        if not rows.any():
            continue
        if words is None:
            message = _(
                "In “{column}”, gaps were filled with {value:g}, the median of the training points."
            )
            note = message.format(column=column.name, value=value)
        else:
            message = _(
                "In “{column}”, gaps were filled with “{word}”, "
                "the most common word of the training points."
            )
            note = message.format(column=column.name, word=words[int(value)])
        notes.append(" ".join([note, *_gaps(table, column, rows)]))
    return some_notes(notes)


def usable_rows(
    table: Table, lacking: dict[Column, Bools]
) -> tuple[Bools, tuple[int, ...], list[str]]:
    """The rows that lack nothing, the lines of the others, and notes that say why."""
    kept = ~np.any(list(lacking.values()), axis=0)
    gaps = some_notes(
        note for column, rows in lacking.items() for note in _gaps(table, column, rows)
    )
    if not kept.any():
        raise _refusal(_("No row has a usable value in all of the chosen columns."), gaps)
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
    return ", ".join(_shortened([f"“{name}”" for name in names]))


def _shortened(names: list[str]) -> list[str]:
    return names if len(names) <= _MAX_LISTED else [*names[:3], "…", names[-1]]


def _labelled(choice: Choice, kept: Bools) -> Dataset:
    """The kept rows with their classes or targets, as yet without inputs."""
    points = np.empty((np.count_nonzero(kept), 0))
    names = [column.name for column in choice.labels]
    if choice.task == "classification" and len(names) == 1:
        classes, positions = _words(choice.labels[0], kept)
        if len(classes) > MAX_CLASSES:
            raise _too_many_classes(choice.labels[0])
        return Dataset.of(points, positions, classes, label_name=names[0])
    values = np.column_stack([column.numbers[kept] for column in choice.labels])
    if choice.task == "regression":
        return Dataset.of_values(points, values, target_names=names)
    return Dataset.of(points, values.argmax(axis=1), names, label_name=", ".join(names))


def _values(column: Column, kept: Bools) -> Floats:
    """Its numbers, or the positions of its words; NaN in a gap."""
    if column.numeric:
        return column.numbers[kept]
    return np.where(column.lacking[kept], np.nan, _words(column, kept)[1])


def _refusal(message: str, causes: list[str]) -> UserError:
    return UserError(" ".join([message, *causes[:_MAX_CAUSES]]))


def _check(choice: Choice) -> None:
    inputs, labels = choice.inputs, choice.labels
    if not labels and choice.candidates:
        message = _("Which column is to be predicted? It could be any of: {names}.")
        names = ", ".join(_shortened([column.name for column in choice.candidates]))
        raise _refusal(message.format(names=names), _left_out(choice))
    if not labels:
        message = _("No column looks like a label or a target. Choose the one to predict.")
        raise _refusal(message, _left_out(choice))
    if not inputs:
        raise _refusal(_("No column is left as an input."), _left_out(choice))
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
    present = np.unique(of_rows[kept & (of_rows >= 0)])
    return [names[k] for k in present], np.searchsorted(present, of_rows[kept])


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


def some_notes(notes: Iterable[str]) -> list[str]:
    """A wide table could have one for each of hundreds of columns."""
    found = list(notes)
    if len(found) > _MAX_LISTED + 1:
        more = _("There are {count:,} more notes of this kind.")
        return [*found[:_MAX_LISTED], more.format(count=len(found) - _MAX_LISTED)]
    return found


def _roles(choice: Choice, worded: list[Column]) -> list[str]:
    used = (
        _("Regression of {label} on {inputs}.")
        if choice.task == "regression"
        else _("Classification of {label} by {inputs}.")
    )
    label, inputs = (listed([c.name for c in part]) for part in (choice.labels, choice.inputs))
    notes = [used.format(label=label, inputs=inputs), *_left_out(choice)]
    if worded:
        message = _("Each different word in {columns} became an input that is 0 or 1.")
        notes.append(message.format(columns=listed([column.name for column in worded])))
    return notes


def _left_out(choice: Choice) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for column, reason in choice.left_out.items():
        by_reason.setdefault(reason, []).append(column.name)
    message = _("Left out: {columns} ({reason}).")
    return some_notes(message.format(columns=listed(n), reason=r) for r, n in by_reason.items())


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
    """Why rows lack this column: it is empty there, or holds no number or too large a one."""
    rows = np.flatnonzero(lacking).tolist()
    cells = {table.lines[row]: column.rows[row][column.position] for row in rows}
    empty = [line for line, cell in cells.items() if is_missing(cell)]
    large = [line for line, cell in cells.items() if column.is_too_large(cell)]
    unread = sorted(cells.keys() - {*empty, *large})
    notes = []
    if empty:
        message = _("No value in “{column}”, by line: {lines}.")
        notes.append(message.format(column=column.name, lines=line_ranges(empty)))
    if large:
        message = _("Numbers in “{column}” are too large, beyond ±{limit:g}, by line: {lines}.")
        lines = line_ranges(large)
        notes.append(message.format(column=column.name, limit=MAX_MAGNITUDE, lines=lines))
    if unread:
        message = _("No usable number in “{column}”, such as “{text}”, by line: {lines}.")
        text = tidy(cells[unread[0]])[:MAX_SHOWN]
        notes.append(message.format(column=column.name, text=text, lines=line_ranges(unread)))
    return notes


def readings(column: Column) -> list[str]:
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
