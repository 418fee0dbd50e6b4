"""A second table as test points, read with the columns and the words of the training table."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.conversion import evident_task
from perceptron_gui.core.dataset import Dataset, Label, check_size
from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.grid import line_ranges
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.points import Imported, filled, listed, usable_rows
from perceptron_gui.files.tables.proposal import Choice
from perceptron_gui.files.tables.reading import read_tables
from perceptron_gui.files.tables.values import folded, is_missing, read_numbers, tidy
from perceptron_gui.i18n import _


def with_test_file(
    imported: Imported,
    table: Table,
    choice: Choice,
    path: Path,
    encoding: str | None = None,
    read: Callable[[Path, str | None], list[Table]] = read_tables,
) -> Imported:
    """`imported` is what `choice` gave for `table`."""
    about = _("Test file {name}: {message}")
    try:
        dataset, notes = _with_test_table(imported, table, choice, read(path, encoding)[0])
    except UserError as error:
        raise UserError(about.format(name=path.name, message=error)) from None
    notes = [about.format(name=dataset.test_title, message=note) for note in notes]
    return imported._replace(dataset=dataset, notes=(*imported.notes, *notes))


def _with_test_table(
    imported: Imported, table: Table, choice: Choice, test: Table
) -> tuple[Dataset, list[str]]:
    dataset = imported.dataset
    codings = imported.codings
    words = {c: coding.words for c, coding in codings.items() if coding.words is not None}
    twins, notes = _twins(table, choice, test)
    label = choice.labels[0]
    by_class = not dataset.regression and len(choice.labels) == 1
    if by_class:
        words[label] = list(dataset.classes)
    values: dict[Column, Floats] = {}
    for column, twin in twins.items():
        if column in words:
            values[column] = word_positions(twin, words[column])
        else:
            values[column] = read_numbers(twin.cells, twin.mark, column.unit)
    needed = choice.labels if choice.fill else twins
    kept, _dropped, account = usable_rows(test, {twins[c]: np.isnan(values[c]) for c in needed})
    if choice.fill:
        gaps = {twins[c]: np.isnan(values[c]) & kept for c in choice.inputs}
        account += filled(test, {twins[c]: codings[c] for c in choice.inputs}, gaps)
    for column in words:
        if len(rows := np.flatnonzero(kept & (values[column] < 0))):
            notes.append(new_words(test, twins[column], rows, column is label))
    check_size(int(kept.sum()), len(dataset.columns))
    points = np.column_stack([codings[c].inputs(values[c][kept]) for c in choice.inputs])
    answers = np.column_stack([values[column][kept] for column in choice.labels])
    if not dataset.regression and not by_class:
        if evident_task(answers) == "regression":
            message = _("Not every row has a 1 in one of {columns} and 0 in the others.")
            raise UserError(message.format(columns=listed(dataset.classes)))
        answers = answers.argmax(axis=1)
    count = _("Points for testing: {count:,}.").format(count=len(points))
    dataset = dataset.with_test_points(points, answers, test.title)
    return dataset, [count, *notes, *account, *test.notes]


def _twins(table: Table, choice: Choice, test: Table) -> tuple[dict[Column, Column], list[str]]:
    """Each chosen column's like in the test table: by name, or without a header by position."""
    wanted = (*choice.inputs, *choice.labels)
    notes = []
    if table.has_header and test.has_header:
        found = columns_by_name(test, [column.name for column in wanted])
        if absent := [column.name for column in wanted if column.name not in found]:
            raise lacks(test, absent)
        twins = {column: found[column.name] for column in wanted}
    elif len(test.columns) == len(table.columns):
        by_position = dict(zip(table.columns, test.columns, strict=True))
        twins = {column: by_position[column] for column in wanted}
        if table.has_header or test.has_header:
            notes.append(_("Only one of the files has a header, so columns were matched by order."))
    else:
        message = _("It has {count} columns, but the training file has {expected}.")
        raise UserError(message.format(count=len(test.columns), expected=len(table.columns)))
    # Where nothing in the test file says what 1,234 means, the training file does.
    if test.delimiter == table.delimiter:
        twins = {column: replace(twin, table_mark=column.mark) for column, twin in twins.items()}
    return twins, notes


def columns_by_name(table: Table, names: Iterable[str]) -> dict[str, Column]:
    """Those that the table has, in any letter case."""
    known = {folded(c.name): c for c in table.columns} | {c.name: c for c in table.columns}
    found = {name: known.get(name) or known.get(folded(name)) for name in names}
    return {name: column for name, column in found.items() if column}


def lacks(table: Table, absent: list[str]) -> UserError:
    message = _("It lacks {absent}, which training uses. Its columns are: {columns}.")
    names = listed([column.name for column in table.columns])
    return UserError(message.format(absent=listed(absent), columns=names))


def word_positions(column: Column, words: list[Label]) -> Floats:
    """Each row's position among `words`, -1 for a new word, and NaN in a gap."""
    known = {column.key_of(str(word)): k for k, word in enumerate(words)}
    known |= {folded(str(word)): k for k, word in enumerate(words)}
    cells = column.cells
    found = {
        cell: known.get(column.key_of(cell), known.get(folded(cell), -1)) for cell in set(cells)
    }
    empty = {cell for cell, position in found.items() if position < 0 and is_missing(cell)}
    return np.array([np.nan if cell in empty else found[cell] for cell in cells], dtype=float)


def new_words(test: Table, column: Column, rows: Ints, is_label: bool) -> str:
    """A note on the `rows` whose words training never saw. New classes raise UserError."""
    cells = column.cells
    facts = {
        "column": column.name,
        "words": listed(list(dict.fromkeys(tidy(cells[row]) for row in rows))),
        "lines": line_ranges(test.lines[row] for row in rows),
    }
    if is_label:  # to drop these rows would flatter the result
        message = _("“{column}” has classes that no training point has: {words}, by line: {lines}.")
        raise UserError(message.format(**facts))
    message = _(
        "“{column}” has words that no training point has: {words}. "
        "All its inputs are 0 there, by line: {lines}."
    )
    return message.format(**facts)
