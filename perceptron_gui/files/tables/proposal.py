"""Which two columns of a table to take as features, and which as the label."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.core.settings import MAX_CLASSES
from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.names import (
    DATE_NAMES,
    LABEL_NAMES,
    LIKELY_LABEL_NAMES,
    SPLIT_NAMES,
    is_id_name,
    words_of,
)
from perceptron_gui.files.tables.values import folded
from perceptron_gui.i18n import _

_MIN_COUNTED_ROWS = 5  # fewer numbers can be consecutive by chance
_MIN_ID_ROWS = 10
_MIN_CODE = 10_000
_TINY_TABLE = 4  # rows; in so few, each may have a class of its own


class Choice(NamedTuple):
    """A column is None where only the user can say."""

    x: Column | None = None
    y: Column | None = None
    label: Column | None = None
    candidates: tuple[Column, ...] = ()  # for the label, when it is ambiguous


def column_named(table: Table, wanted: str) -> Column:
    """By its name, in any letter case, or else by its number from 1."""
    exact = [column for column in table.columns if column.name == wanted]
    alike = [column for column in table.columns if folded(column.name) == folded(wanted)]
    numbered = [column for k, column in enumerate(table.columns, 1) if str(k) == wanted.strip()]
    if found := exact or alike or numbered:
        return found[0]
    message = _("There is no column “{name}”. The columns are: {columns}.")
    listing = ", ".join(f"{k} {column.name}" for k, column in enumerate(table.columns[:50], 1))
    raise UserError(message.format(name=wanted, columns=listing))


def propose(
    table: Table, x: Column | None = None, y: Column | None = None, label: Column | None = None
) -> Choice:
    """Keep the columns that are given, and fill in the others."""
    free = [column for column in table.columns if column not in (x, y, label)]
    numeric = [column for column in free if column.numeric and not _is_id(table, column)]
    needed = (x, y).count(None)
    candidates: list[Column] = []
    if label is None:
        candidates = _labels(table, free, numeric if len(numeric) <= needed else [])
        if len(candidates) == 1:
            label = candidates.pop()
    features = [column for column in numeric if column is not label]
    measured = [column for column in features if not _may_be_id(table, column)]
    if len(measured) >= needed:  # "hours" from 1 to 10 is a feature when there is no other
        features = measured
    # Measurements come before codes, dates and columns that are mostly empty.
    best = sorted(features, key=lambda column: (_is_poor(column), _few_values(column)))[:needed]
    rest = iter(sorted(best, key=lambda column: column.position))
    return Choice(x or next(rest, None), y or next(rest, None), label, tuple(candidates))


def _is_id(table: Table, column: Column) -> bool:
    if column.heading:
        # With decimals, "index" and "NO" are a refractive index and nitric oxide.
        named = is_id_name(column.heading) and words_of(column.heading) not in LABEL_NAMES
        return named and (column.whole or not column.numeric)
    if column is table.columns[0] and all(other.heading for other in table.columns[1:]):
        return column.whole or not column.numeric  # the index of pandas and R
    return len(table.lines) >= _MIN_ID_ROWS and _counts_rows(column)


def _counts_rows(column: Column) -> bool:
    """Whether it holds consecutive whole numbers, each once."""
    enough = len(column.sample) >= (_MIN_COUNTED_ROWS if column.position else 3)
    if not column.whole or not enough or _repeats(column):
        return False
    values = column.numbers[~np.isnan(column.numbers)]
    return bool((np.diff(np.sort(values)) == 1).all())


def _repeats(column: Column) -> bool:
    return len(column.sample) < 0.4 * min(len(column.rows), 100)


def _may_be_id(table: Table, column: Column) -> bool:
    if _counts_rows(column):
        return True
    if column is not table.columns[0] or not column.whole or _repeats(column):
        return False
    values = column.numbers[~np.isnan(column.numbers)]
    codes = not column.heading and bool((values >= _MIN_CODE).all())
    return len(values) >= _MIN_ID_ROWS and (codes or bool((np.diff(values) > 0).all()))


def _is_poor(column: Column) -> bool:
    first = column.rows[:1000]
    empty = sum(not any(map(str.isdigit, row[column.position])) for row in first)
    return len(column.sample) < 2 or _is_date(column) or 2 * empty > len(first)


def _is_date(column: Column) -> bool:
    return words_of(column.heading) in DATE_NAMES


def _few_values(column: Column) -> bool:
    return column.whole and len(column.sample) <= 3 < len(column.rows) / 3


def _class_count(column: Column) -> int:
    """How many classes it holds; 0 if it does not look like a column of classes."""
    last = column.position == len(column.rows[0]) - 1 and 2 * len(column.sample) <= len(column.rows)
    measured = column.numeric and not column.whole and len(column.sample) > 2 and not last
    if measured or len(column.sample) > 4 * MAX_CLASSES:
        return 0
    names = column.classes.names if column.classes else ()
    rows = len(column.rows)
    if not 2 <= len(names) <= MAX_CLASSES or (len(names) == rows and rows > _TINY_TABLE):
        return 0
    return len(names)


def _labels(table: Table, free: list[Column], needed: list[Column]) -> list[Column]:
    """The one column that is the label, or the several that may be. Features want `needed`."""
    if table.declared_label and table.declared_label in free:
        return [table.declared_label]
    # A column called "class" is meant even when it cannot serve; the user then hears why.
    if named := [column for column in free if words_of(column.heading) in LABEL_NAMES]:
        usable = [column for column in named if _class_count(column)] or named[-1:]
        return _distinct(usable)
    spare = [c for c in free if c.sample and not (_is_id(table, c) or _is_date(c) or _is_split(c))]
    spare = [column for column in spare if column not in needed] or spare
    counts = {column: count for column in spare if (count := _class_count(column))}
    counts = {c: count for c, count in counts.items() if count < len(table.lines)} or counts
    if not counts:
        return [c for c in spare if not c.numeric and len(c.sample) == 1][-1:] or spare[-1:]
    has_x = any(words_of(column.heading) == "x" for column in table.columns)
    hints = LIKELY_LABEL_NAMES - {"y"} if has_x else LIKELY_LABEL_NAMES
    if likely := [column for column in counts if words_of(column.heading) in hints]:
        return _distinct(likely)
    # By custom the label is the last column, or the one with words. Scores from 1 to 10 beside
    # two classes are no rivals to it; other words, or as few values, are.
    worded = [column for column in counts if not column.numeric]
    favourite = spare[-1] if spare[-1] in counts else worded[0] if worded else None
    favourite = favourite or min(counts, key=counts.__getitem__)
    rivals = [c for c in counts if c in worded or counts[c] <= counts[favourite]]
    if len(table.columns) == 3 and counts[favourite] == min(counts.values()):
        return [favourite]  # a truth table
    return _distinct(rivals)


def _is_split(column: Column) -> bool:
    return all(folded(cell) in SPLIT_NAMES for cell in column.sample)


def _distinct(columns: list[Column]) -> list[Column]:
    """One column, the one with words, if all give the same classes, as a code and its name do."""
    found = [column.classes.of_rows for column in columns if column.classes]
    if len(found) < 2:
        return columns
    count = len(np.unique(found[0]))
    for other in found[1:]:
        if not len(np.unique(other)) == len(np.unique(found[0] * 1000 + other)) == count:
            return columns
    return [min(reversed(columns), key=lambda column: column.numeric)]
