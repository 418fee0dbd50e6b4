"""Which columns make no good input, and why."""

import re
from collections.abc import Sequence

import numpy as np

from perceptron_gui.analysis.telling import explained
from perceptron_gui.core.dataset import MAX_MAGNITUDE
from perceptron_gui.core.settings import MAX_CLASSES
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.names import (
    LABEL_NAMES,
    REMARK_NAMES,
    SPLIT_NAMES,
    is_date_name,
    is_id_name,
    words_of,
)
from perceptron_gui.files.tables.pictures import picture_columns
from perceptron_gui.files.tables.values import folded, tidy
from perceptron_gui.i18n import _

_MAX_VALUES = 50  # words in a column that becomes inputs unasked
_FEW_SLIPS = 4
_MIN_CODE = 100_000  # an ID that does not count up is as large as this
_FEW_CODES = 4  # a column with more different numbers was measured
# In fewer rows, a pattern may well be chance.
_SOME_ROWS = 10
MANY_ROWS = 20
_SAME = 1 - 1e-6  # the share of the label's variance that a copy of it explains
_MOST_FRACTIONS = 0.2  # the share of an ID's values that may have decimals
_FEWEST_DISTINCT = 0.8  # the share of an ID's values that differ
_EXCERPT = 20  # characters
_DATE = re.compile(r"\d{1,4}([-/.年])\w{1,3}[-/.月]\d{1,4}|\d\d?:\d\d")


def is_usable(column: Column) -> bool:
    """Whether it can be an input at all, if the user asks for it."""
    return bool(column.sample) and (column.numeric or column.classes is not None)


def flaw(table: Table, column: Column) -> str | None:
    """Why a column is neither an input nor the label, whatever the others are used for."""
    if column.declared.role == "unused":
        return _("the file marks it as not for learning")
    if not column.sample:
        return _("it is empty")
    if _holds_dates(column):
        return _("it holds dates or times")
    if not column.lacking.all() and _is_id(table, column):
        return _("it is an ID or a row number")
    if is_split(column):
        return _("it only says which rows were for training")
    if not column.numeric:
        if _is_text(column):
            message = _("it is free text, with {count:,} different values")
            return message.format(count=column.variety)
        if words_of(column.heading) in REMARK_NAMES:
            return _("it holds remarks")
    elif len(column.strays) > max(_FEW_SLIPS, len(column.sample) / 10):
        message = _("it mixes numbers and text, such as “{text}”")
        return message.format(text=tidy(column.strays[0])[:_EXCERPT])
    if 2 * column.lacking.sum() > len(column.rows):
        return _gaps(column)
    return None


def is_split(column: Column) -> bool:
    """Whether it says which rows are for training, as in exported points."""
    return bool(column.sample) and all(folded(cell) in SPLIT_NAMES for cell in column.sample)


def reasons_to_leave_out(table: Table, labels: Sequence[Column], fill: bool) -> dict[Column, str]:
    """With `fill`, gaps cost no rows."""
    reasons = {}
    kept = []
    pixels = set(picture_columns(table))  # a picture stays whole
    for column in table.columns:
        if column in labels or (column in pixels and column.numeric and not column.lacking.any()):
            continue
        if reason := flaw(table, column):
            reasons[column] = reason
        elif column.declared.role == "label" and labels:
            reasons[column] = _("the file marks it as a column to predict")
        elif column.variety == 1 and not (column.numeric and labels):
            reasons[column] = _("it is the same in every row")
        else:
            kept.append(column)
    # In a small table of codes, such as a truth table, an input may equal the label by design.
    measured = any(column.numeric and column.variety > _FEW_CODES for column in kept)
    if len(table.lines) >= MANY_ROWS or measured:
        copies = [c for c in kept if any(repeats(c, label) for label in labels)]
        if len(copies) < len(kept):
            reasons |= dict.fromkeys(copies, _("it repeats the label"))
    if fill:
        return reasons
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
    if not label.has_classes:
        if not column.numeric:
            return False
        both = ~(column.lacking | label.lacking)
        x, y = column.numbers[both], label.numbers[both]
        if folded(label.name) in folded(column.name):  # such as "logwage" beside "wage"
            return bool((np.diff(x[np.lexsort((x, y))]) >= 0).all()) and column.variety > 2
        return bool(both.any() and explained(x[:, None], y[:, None])[0] > _SAME)
    if column.variety != label.variety or not (column.classes and label.classes):
        return False
    pairs = np.column_stack([column.classes.of_rows, label.classes.of_rows])
    return len(np.unique(pairs[(pairs >= 0).all(axis=1)], axis=0)) == label.variety


def _holds_dates(column: Column) -> bool:
    if column.declared.kind == "dates" or is_date_name(column.heading):
        return True
    return not column.numeric and all(_DATE.match(cell.strip()) for cell in column.sample)


def _is_text(column: Column) -> bool:
    """Whether it holds names or remarks, and not a few words that come again."""
    filled = int(np.count_nonzero(~column.lacking))
    unique = column.variety == filled > 2
    return unique or column.variety > min(_MAX_VALUES, max(MAX_CLASSES, filled / 2))


def _gaps(column: Column) -> str:
    if any(map(column.is_too_large, column.sample)):
        return _("it has numbers beyond ±{limit:g}, which are too large").format(
            limit=MAX_MAGNITUDE
        )
    message = _("it has no value in {count:,} of {total:,} rows")
    return message.format(count=column.lacking.sum(), total=len(column.rows))


def _is_id(table: Table, column: Column) -> bool:
    # With decimals, "index" and "NO" are a refractive index and nitric oxide.
    if column.numeric and (column.unit or np.mean(column.values % 1 != 0) > _MOST_FRACTIONS):
        return False
    if is_id_name(column.heading) and words_of(column.heading) not in LABEL_NAMES:
        return column.variety > min(2, len(column.rows) - 1)
    first = column is table.columns[0]
    if first and not column.heading and all(other.heading for other in table.columns[1:]):
        return True  # the index of pandas and R
    # "hours" from 1 to 10 is an input where there is hardly another.
    rows = len(column.rows)
    width = len(table.columns)
    if not column.numeric or width < 3 or (width == 3 and (column.heading or rows < _SOME_ROWS)):
        return False
    consecutive = column.variety == len(column.values) == np.ptp(column.values) + 1
    if consecutive and first:
        return rows > 2
    if consecutive:
        return rows >= MANY_ROWS and not column.heading
    return first and not column.heading and rows >= _SOME_ROWS and _holds_codes(column)


def _holds_codes(column: Column) -> bool:
    """Numbers that count up with gaps, or long ones such as those of patients."""
    values = column.values
    if column.variety < _FEWEST_DISTINCT * len(column.rows):
        return False
    if (np.diff(values) > 0).all() and np.ptp(values) < 2 * len(column.rows):
        return True
    mostly_round = np.mean(values % 10 == 0) >= 0.5  # as amounts of that size are
    return bool(np.median(values) >= _MIN_CODE and not mostly_round)
