"""Which column a course would mean as the label, or which ones it might."""

import re
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.conversion import task_for
from perceptron_gui.core.settings import MAX_CLASSES, TaskName
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.inputs import (
    MANY_ROWS,
    RELATED,
    flaw,
    is_text,
    repeats,
    share_explained,
)
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.names import (
    DATE_NAMES,
    LABEL_NAMES,
    LIKELY_LABEL_NAMES,
    TRAIT_NAMES,
    is_target_name,
    words_of,
)

_MIN_ONE_HOT_ROWS = 6
_UNRELATED = 0.02  # of the variance
_MOSTLY, _HARDLY_ANY = 0.6, 0.01  # of the rows
_WIDE = 50  # columns, as of pixels
_NUMBERED_TARGET = re.compile(r"(y|target|output|label) ?\d+")


class LabelGuess(NamedTuple):
    labels: tuple[Column, ...] = ()
    candidates: tuple[Column, ...] = ()  # where only the user can say


def find_labels(table: Table, free: list[Column], task: TaskName | None) -> LabelGuess:
    if task == "regression":
        free = [column for column in free if column.numeric]
    if table.declared_label and table.declared_label in free:
        return LabelGuess((table.declared_label,))
    spare = [c for c in free if not flaw(table, c) and words_of(c.heading) not in DATE_NAMES]
    coordinates = _coordinates(table)
    targets = {c for c in spare if c.numeric and is_target_name(c.heading)} - coordinates
    # A column called "class" is meant even when it cannot serve; the user then hears why.
    named = [column for column in free if words_of(column.heading) in LABEL_NAMES]
    if named := [column for column in named if column in spare] or named[-1:]:
        inner = named[0] in spare[1:-1] and (_has_classes(spare[-1]) or spare[-1] in targets)
        return _one_of(named + spare[-1:] * (inner and not _is_trait(spare[-1])))
    if not spare:
        return LabelGuess()
    likely = set(filter(_is_likely, spare)) - coordinates
    hinted = [c for c in spare if c in likely or (c in targets and task != "classification")]
    if group := _numbered_targets(spare):
        return LabelGuess(group)
    if task != "regression" and (group := _one_hot(spare)):
        rivals = [column for column in hinted if column not in group]
        return LabelGuess((), (*rivals, *group)) if rivals else LabelGuess(group)
    if task == "classification" and not _has_classes(spare[-1]):
        return _one_of(hinted or _likeliest_classes(spare))
    if spare[-1] in hinted:
        return LabelGuess((spare[-1],))
    if called_y := [column for column in hinted if words_of(column.heading) == "y"]:
        return _one_of(called_y)
    if task == "regression":
        return _one_of([*hinted, spare[-1]])
    if not hinted and _leads_pixels(spare):
        return LabelGuess((spare[0],))
    if _has_classes(spare[-1]) or not spare[-1].numeric:
        names = [c for c in spare if not c.numeric and repeats(c, spare[-1])]
        rivals = _rivals_of_classes(table, spare) + names * (len(table.lines) >= MANY_ROWS)
        return _one_of([*hinted, *rivals, spare[-1]])
    return _one_of(_beside_a_last_number(table, spare, hinted))


def task_of(*labels: Column) -> TaskName | None:
    """None where only the user can say."""
    if len(labels) != 1:
        return None if not labels else "classification" if is_one_hot(labels) else "regression"
    (label,) = labels
    if not label.numeric:
        return "classification"
    values, variety = label.values, label.variety
    priced = is_target_name(label.heading) and words_of(label.heading) not in LIKELY_LABEL_NAMES
    if variety > MAX_CLASSES:
        return "regression" if priced or task_for(values) == "regression" else None
    # Few different numbers are classes, unless the table is too short to have more.
    codes = label.whole and (variety < 2 or np.ptp(values) < 2 * MAX_CLASSES)
    if (variety == 2 < len(values)) or (codes and variety <= 2):
        return "classification"
    counted = codes and np.ptp(values) == variety - 1 and values.min() <= 1
    if variety > _MOSTLY * len(values):
        return ("classification" if variety == 3 else None) if counted else "regression"
    return (
        "classification" if codes and not priced else "regression" if priced and not codes else None
    )


def is_one_hot(columns: tuple[Column, ...]) -> bool:
    """Whether every row has a 1 in one of them, and 0 in the others."""
    if not all(column.numeric for column in columns):
        return False
    rows = np.column_stack([column.numbers for column in columns])
    return task_for(rows[~np.isnan(rows).any(axis=1)]) == "classification"


def _one_hot(spare: list[Column]) -> tuple[Column, ...]:
    """The last columns, if they stand for one class each."""
    for count in range(2, min(len(spare), MAX_CLASSES + 1)):
        group = tuple(spare[-count:])
        if group[0].variety != 2 or len(group[0].rows) < _MIN_ONE_HOT_ROWS:
            break
        if is_one_hot(group):
            return group
    return ()


def _numbered_targets(spare: list[Column]) -> tuple[Column, ...]:
    """Such as "y1" and "y2" at the end."""
    group = [c for c in spare if c.numeric and _NUMBERED_TARGET.fullmatch(words_of(c.heading))]
    return tuple(group) if len(group) < len(spare) and spare[-len(group) :] == group else ()


def _rivals_of_classes(table: Table, spare: list[Column]) -> list[Column]:
    """What speaks against a last column of classes. By custom, little does."""
    first, *inner, last = spare if len(spare) > 1 else spare * 2
    if _is_trait(last):
        return [column for column in spare[:-1] if _has_classes(column)]
    if last.numeric and _before_text(table, last):
        return [first]
    if _is_raw_record(table, last) and _shares_values(last, spare[:-1]):
        return [c for c in spare[:-1] if _has_classes(c) and c.lacking.mean() < _HARDLY_ANY]
    if better := _better_explained(spare):
        return better
    if not inner or first.variety < 2 or not _has_classes(first):
        return []
    if _is_trait(first) or _is_grouped(last) or _shares_values(first, inner):
        return []
    # The other custom is the first column. A label's values are its own; inputs share theirs.
    fewer = first.variety < last.variety and (
        not last.heading or (last.numeric and last.variety > 3)
    )
    worded = not first.numeric and last.numeric and last.variety > 2
    shared = first.variety <= last.variety and _shares_values(last, inner)
    return [first] if fewer or worded or shared else []


def _is_raw_record(table: Table, last: Column) -> bool:
    """Whether it has no header and a mostly empty column: nobody has arranged it for learning."""
    return not last.heading and any(column.lacking.mean() > 0.5 for column in table.columns)


def _better_explained(spare: list[Column]) -> list[Column]:
    """Columns of classes that the measurements predict, if they say nothing about the last."""
    measured = [column for column in spare if column.numeric and column.variety > MAX_CLASSES]

    def share(classes: Column) -> float:
        return max(share_explained(column, classes) for column in measured)

    if not measured or len(spare) >= _WIDE or share(spare[-1]) > _UNRELATED:
        return []
    return [c for c in spare[:-1] if _has_classes(c) and share(c) > 5 * _UNRELATED]


def _leads_pixels(spare: list[Column]) -> bool:
    """Whether classes stand before a great many numbers, the last of which is like the others."""
    first, last = spare[0], spare[-1]
    if len(spare) < _WIDE or first.variety < 3 or not _has_classes(first) or not last.numeric:
        return False
    inner = spare[1:-1]
    like = _shares_values(last, inner) if _has_classes(last) else last.whole == inner[-1].whole
    return like and not _shares_values(first, inner)


def _beside_a_last_number(table: Table, spare: list[Column], hinted: list[Column]) -> list[Column]:
    """The last column is then a target, unless the table is one of classes that stand elsewhere."""
    first, last = spare[0], spare[-1]
    if len(spare) == 2 and first.numeric and first.variety > 2:
        return [*hinted, last]
    if (
        first.variety > 1
        and _has_classes(first)
        and not _is_trait(first)
        and hinted in ([], [first])
    ):
        if hinted or _plainly_leads(first, spare[1:]):
            return [first]
        if not first.numeric or first.variety == 2 or first.values.min() <= 1:
            return [first, last]
    rivals = [
        column
        for column in spare[:-1]
        if not column.numeric or (column.heading and column.variety == 2)
    ]
    if (
        len(hinted) == 1
        and hinted == rivals
        and words_of(hinted[0].heading) not in ("type", "group")
    ):
        return hinted
    if _before_text(table, last):
        rivals.insert(0, first)
    return [*hinted, *rivals, last]


def _plainly_leads(first: Column, others: list[Column]) -> bool:
    """Whether a first column holds the classes of the measurements that follow."""
    if not all(column.numeric for column in others) or len(others) < 2:
        return False
    coded = first.numeric and first.values.min() <= 1 and _is_grouped(first)
    alike = others[-1].whole == others[-2].whole and (not first.numeric or first.variety == 2)
    if alike and len(others) == 2:
        return True  # points in a plane, however much their classes overlap
    return (coded or alike) and any(share_explained(c, first) > RELATED for c in others)


def _likeliest_classes(spare: list[Column]) -> list[Column]:
    """Those with words, or else those with the fewest values."""
    found = [column for column in spare if _has_classes(column)]
    fewest = [c for c in found if c.variety == min(other.variety for other in found)]
    return [column for column in found if not column.numeric] or fewest or spare[-1:]


def _one_of(columns: list[Column]) -> LabelGuess:
    """One, that with words, if all give the same classes, as a code and its name do."""
    columns = sorted(set(columns), key=lambda column: column.position)
    if all(repeats(other, columns[0]) for other in columns[1:]):
        return LabelGuess((min(reversed(columns), key=lambda column: column.numeric),))
    return LabelGuess((), tuple(columns))


def _has_classes(column: Column) -> bool:
    return column.variety <= MAX_CLASSES and task_of(column) == "classification"


def _is_likely(column: Column) -> bool:
    return words_of(column.heading) in LIKELY_LABEL_NAMES and _has_classes(column)


def _coordinates(table: Table) -> set[Column]:
    """The "y" of "x, y, z" or of "colour, x, y", which is no label."""
    endings = {column: words_of(column.heading).rpartition(" ")[2] for column in table.columns}
    if "x" not in endings.values():
        return set()
    others = [c for c in table.columns if endings[c] not in ("x", "y") and not flaw(table, c)]
    ys = [column for column in table.columns if endings[column] == "y"]
    return {y for y in ys if any(c.position > y.position or _has_classes(c) for c in others)}


def _is_trait(column: Column) -> bool:
    return words_of(column.heading) in TRAIT_NAMES


def _is_grouped(column: Column) -> bool:
    """Whether the rows are sorted by it, as they often are by their class."""
    if not column.classes or len(column.rows) < 3 * column.variety:
        return False
    return bool(1 < np.count_nonzero(np.diff(column.classes.of_rows)) + 1 == column.variety)


def _shares_values(column: Column, others: list[Column]) -> bool:
    values = set(column.sample)
    return any(values <= set(other.sample) and other.variety <= MAX_CLASSES for other in others)


def _before_text(table: Table, column: Column) -> bool:
    """Whether names end the rows of a table without a header, so that its order says little."""
    return not column.heading and any(map(is_text, table.columns[table.columns.index(column) :]))
