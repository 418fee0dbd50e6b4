"""Which columns make no good input, and why."""

import re
from collections.abc import Sequence

import numpy as np

from perceptron_gui.analysis.telling import explained
from perceptron_gui.core.settings import MAX_CLASSES
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.names import (
    LABEL_NAMES,
    REMARK_NAMES,
    SPLIT_NAMES,
    is_id_name,
    words_of,
)
from perceptron_gui.files.tables.values import folded, tidy
from perceptron_gui.i18n import _

_MAX_VALUES = 50  # words in a column that becomes inputs unasked
_FEW_SLIPS = 4
_MIN_CODE = 10_000
_SOME_ROWS, MANY_ROWS = 10, 20  # in fewer, a pattern may well be chance
RELATED = 0.25  # of the variance
_SAME = 1 - 1e-6
_DATE = re.compile(r"\d{1,4}([-/.年])\w{1,3}[-/.月]\d{1,4}|\d\d?:\d\d")


def is_usable(column: Column) -> bool:
    """Whether it can be an input at all, if the user asks for it."""
    return bool(column.sample) and (column.numeric or column.classes is not None)


def flaw(table: Table, column: Column) -> str | None:
    """Why a column is neither an input nor the label, whatever the others are used for."""
    if not column.sample:
        return _("it is empty")
    if not column.lacking.all() and _is_id(table, column):
        return _("it is an ID or a row number")
    if not column.numeric:
        if all(_DATE.match(cell.strip()) for cell in column.sample):
            return _("it holds dates or times")
        if all(folded(cell) in SPLIT_NAMES for cell in column.sample):
            return _("it only says which rows were for training")
        if is_text(column):
            return _("it is free text, with {count:,} different values").format(
                count=column.variety
            )
        if words_of(column.heading) in REMARK_NAMES:
            return _("it holds remarks")
    elif len(column.strays) > max(_FEW_SLIPS, len(column.sample) / 10):
        return _("it mixes numbers and text, such as “{text}”").format(
            text=tidy(column.strays[0])[:20]
        )
    if 2 * column.lacking.sum() > len(column.rows):
        return _gaps(column)
    return None


def is_text(column: Column) -> bool:
    """Whether it holds names or remarks, and not a few words that come again."""
    if column.numeric:
        return False
    filled = int(np.count_nonzero(~column.lacking))
    unique = column.variety == filled > 2
    return unique or column.variety > min(_MAX_VALUES, max(MAX_CLASSES, filled / 2))


def reasons_to_leave_out(table: Table, labels: Sequence[Column]) -> dict[Column, str]:
    reasons, kept = {}, []
    for column in table.columns:
        if column in labels:
            continue
        if reason := flaw(table, column):
            reasons[column] = reason
        elif not column.numeric and column.variety == 1:
            reasons[column] = _("it is the same in every row")
        else:
            kept.append(column)
    # In a small table of codes, such as a truth table, an input may equal the label by design.
    measured = any(column.numeric and column.variety > 4 for column in kept)
    if len(table.lines) >= MANY_ROWS or measured:
        copies = [c for c in kept if any(repeats(c, label) for label in labels)]
        if len(copies) < len(kept):
            reasons |= dict.fromkeys(copies, _("it repeats the label"))
    # Gaps in several columns must not add up to most of the rows.
    lacking = np.zeros(len(table.lines), dtype=bool)
    for column in sorted((c for c in kept if c not in reasons), key=lambda c: c.lacking.sum()):
        if 2 * np.count_nonzero(lacking | column.lacking) > len(lacking):
            reasons[column] = _gaps(column)
        else:
            lacking |= column.lacking
    return reasons


def repeats(column: Column, label: Column) -> bool:
    """Whether it is the label under other names, or in another unit or scale."""
    if len(label.sample) > MAX_CLASSES and label.numeric:
        if not column.numeric:
            return False
        if folded(label.name) in folded(column.name):  # such as "logwage" beside "wage"
            both = ~(column.lacking | label.lacking)
            x, y = column.numbers[both], label.numbers[both]
            return bool((np.diff(x[np.lexsort((x, y))]) >= 0).all()) and column.variety > 2
        return share_explained(column, label) > _SAME
    if column.variety != label.variety or not (column.classes and label.classes):
        return False
    pairs = np.column_stack([column.classes.of_rows, label.classes.of_rows])
    return len(np.unique(pairs[(pairs >= 0).all(axis=1)], axis=0)) == label.variety


def share_explained(column: Column, other: Column) -> float:
    """How much a column of numbers says about another column, from 0 to 1."""
    both = ~(column.lacking | other.lacking)
    if other.classes and other.variety <= MAX_CLASSES:
        answers = (other.classes.of_rows[:, None] == np.arange(other.variety)).astype(float)
    else:
        answers = other.numbers[:, None]
        both &= other.numeric
    return float(explained(column.numbers[both, None], answers[both])[0]) if both.any() else 0


def _gaps(column: Column) -> str:
    message = _("it has no value in {count:,} of {total:,} rows")
    return message.format(count=column.lacking.sum(), total=len(column.rows))


def _is_id(table: Table, column: Column) -> bool:
    # With decimals, "index" and "NO" are a refractive index and nitric oxide.
    if column.numeric and (column.unit or np.mean(column.values % 1 != 0) > 0.2):
        return False
    if is_id_name(column.heading) and words_of(column.heading) not in LABEL_NAMES:
        return column.variety > min(2, len(column.rows) - 1)
    first, (_first, *others) = column is table.columns[0], table.columns
    if first and not column.heading and all(other.heading for other in others):
        return True  # the index of pandas and R
    # "hours" from 1 to 10 is an input where there is hardly another.
    rows, width = len(column.rows), len(table.columns)
    if not column.numeric or width < 3 or (width == 3 and (column.heading or rows < _SOME_ROWS)):
        return False
    values = column.values
    if column.variety == len(values) == np.ptp(values) + 1:
        return rows > 2 if first else rows >= MANY_ROWS and not column.heading
    if not first or column.heading or rows < _SOME_ROWS or column.variety < 0.8 * rows:
        return False
    if (np.diff(values) > 0).all() and np.ptp(values) < 2 * rows:
        return True  # row numbers, with some rows taken out
    if values.min() < _MIN_CODE / 10 or np.median(values) < _MIN_CODE:
        return False
    # Large amounts are mostly round, or else they go with the last column.
    return bool(
        np.mean(values % 10 == 0) < 0.5 and share_explained(column, table.columns[-1]) < RELATED
    )
