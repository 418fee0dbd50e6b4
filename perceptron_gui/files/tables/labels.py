"""Which column is the label: the one that is declared, named or in the usual place; else ask."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.conversion import evident_task
from perceptron_gui.core.settings import MAX_CLASSES, TaskName
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.inputs import MANY_ROWS, flaw, is_split, repeats
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.names import (
    DATE_PARTS,
    LABEL_NAMES,
    LIKELY_LABEL_NAMES,
    TRAIT_NAMES,
    is_aside_name,
    is_target_name,
    words_of,
)
from perceptron_gui.files.tables.pictures import are_blank, picture_labels

_MIN_ONE_HOT_ROWS = 6
_NARROW = 4  # columns, as of a truth table or of points in a plane
_NUMBERED_TARGET = re.compile(r"(y|target|output|label) ?\d+")


class LabelGuess(NamedTuple):
    labels: tuple[Column, ...] = ()
    candidates: tuple[Column, ...] = ()  # where only the user can say


def find_labels(table: Table, free: list[Column], task: TaskName | None) -> LabelGuess:
    """`free` are the columns that the user has not made inputs."""
    free = [c for c in free if (c.numeric or task != "regression") and not is_split(c)]
    declared = [column for column in free if column.declared.role == "label"]
    if declared and all(column.variety > 1 for column in declared):
        return (
            LabelGuess(tuple(declared)) if all(c.numeric for c in declared) else _one_of(declared)
        )
    named = [column for column in free if _has_label_name(table, column)]
    ends = [column for column in picture_labels(table) if column in free]
    if ends and not (declared or named or is_target_name(free[-1].heading)):
        return LabelGuess(tuple(ends)) if len(ends) == 1 else LabelGuess((), tuple(ends))
    spare = [column for column in free if _may_be_label(table, column)]
    if not declared and (serving := [column for column in named if column in spare]):
        return _one_of(_named_or_last(serving, spare))
    if declared or named or not spare:
        return LabelGuess((), tuple(spare))  # the column that was meant cannot serve
    if len(spare) == 1 and len(free) < len(table.columns):
        return LabelGuess((spare[0],))
    placed = [column for column in free if column in spare or not is_aside_name(column.heading)]
    blank_pixel = len(placed) > _NARROW and are_blank(placed[-2:])
    return _by_place(spare, spare[-1] is placed[-1] and not blank_pixel, task)


def task_of(table: Table, labels: Sequence[Column]) -> TaskName | None:
    """None where only the user can say."""
    if len(labels) > 1:
        return "classification" if is_one_hot(labels) else "regression"
    if not labels:
        return None
    if labels[0].variety <= MAX_CLASSES and picture_labels(table) == list(labels):
        return "classification"
    return labels[0].task


def is_one_hot(columns: Sequence[Column]) -> bool:
    """Whether every row has a 1 in one of them, and 0 in the others."""
    if not all(column.numeric for column in columns):
        return False
    rows = np.column_stack([column.numbers for column in columns])
    return evident_task(rows[~np.isnan(rows).any(axis=1)]) == "classification"


def _may_be_label(table: Table, column: Column) -> bool:
    is_date = words_of(column.heading) in DATE_PARTS
    return column.variety > 1 and not is_date and not flaw(table, column)


def _has_label_name(table: Table, column: Column) -> bool:
    name = words_of(column.heading)
    if name != "y":
        return name in LABEL_NAMES
    place = table.columns.index(column)
    return place == 0 or words_of(table.columns[place - 1].heading) != "x"  # else a coordinate


def _is_hinted(column: Column) -> bool:
    """Whether its name is one that labels often have, but inputs too."""
    if column.numeric and is_target_name(column.heading):
        return True
    return words_of(column.heading) in LIKELY_LABEL_NAMES and column.has_classes


def _named_or_last(named: list[Column], spare: list[Column]) -> list[Column]:
    """In the middle of a table, "class" may be only the class of a ticket."""
    last = spare[-1]
    likely = last.has_classes and words_of(last.heading) not in TRAIT_NAMES
    return [*named, last] if spare[0] not in named and (likely or _is_hinted(last)) else named


def _by_place(spare: list[Column], ends_table: bool, task: TaskName | None) -> LabelGuess:
    """The last column, unless something speaks against it."""
    last, hinted = spare[-1], list(filter(_is_hinted, spare))
    if group := _numbered_targets(spare) or _one_hot(spare, task):
        rivals = [column for column in hinted if column not in group]
        return LabelGuess((), (*rivals, *group)) if rivals else LabelGuess(group)
    few_values = [column for column in spare if column.variety <= MAX_CLASSES]
    if task == "classification" and few_values and last not in few_values:
        return _one_of([column for column in few_values if column in hinted] or few_values)
    if last in hinted:
        return LabelGuess((last,))
    if not ends_table:
        return LabelGuess((), tuple(spare))  # nobody has put the label last
    if task != "regression" and hinted in ([], spare[:1]) and _classes_before_measurements(spare):
        return LabelGuess((spare[0],))
    rivals = hinted if hinted or task == "regression" else _rivals_of_last(spare)
    return _one_of([*rivals, last])


def _classes_before_measurements(spare: list[Column]) -> bool:
    first, *others = spare
    if words_of(first.heading) in TRAIT_NAMES or (first.numeric and first.variety > 2):
        return False
    measured = all(column.numeric and not column.whole for column in others)
    return len(others) > 1 and measured and first.has_classes


def _rivals_of_last(spare: list[Column]) -> list[Column]:
    """The columns that could be the label as well as the last one."""
    *others, last = spare
    classes = [column for column in others if column.has_classes]
    if not classes or words_of(last.heading) in TRAIT_NAMES or not last.task:
        return classes
    if LIKELY_LABEL_NAMES.intersection(words_of(last.heading).split()) and last.has_classes:
        return []  # such as "loan status"
    rivals = [spare[0]] if spare[0] in classes and _first_is_rival(spare) else []
    if last.variety > 2:
        return rivals + [c for c in classes if not c.numeric or (c.heading and c.variety == 2)]
    # A code and its name are one label, and the name is the better one to show.
    names = [column for column in classes if not column.numeric and repeats(column, last)]
    return rivals + names if len(last.rows) >= MANY_ROWS else rivals


def _first_is_rival(spare: list[Column]) -> bool:
    """Whether a first column of classes, the other usual place, may be the label."""
    first, *inner, last = spare
    if not inner or words_of(first.heading) in TRAIT_NAMES:
        return False
    if not last.numeric and all(column.numeric for column in spare[:-1]):
        return False
    textbook = len(spare) <= _NARROW and (first.numeric or len(first.rows) < MANY_ROWS)
    if textbook and last.has_classes and last.variety <= first.variety:
        return False
    # A label's values are its own, while inputs share theirs.
    shared = [column.sample.keys() for column in inner]
    return first.sample.keys() not in shared or last.sample.keys() in shared


def _one_hot(spare: list[Column], task: TaskName | None) -> tuple[Column, ...]:
    """The last columns, if they stand for one class each."""
    if task == "regression" or len(spare[0].rows) < _MIN_ONE_HOT_ROWS:
        return ()
    groups = (tuple(spare[-count:]) for count in range(2, min(len(spare), MAX_CLASSES + 1)))
    return next(filter(is_one_hot, groups), ())


def _numbered_targets(spare: list[Column]) -> tuple[Column, ...]:
    """Such as "y1" and "y2" at the end."""
    group = [c for c in spare if c.numeric and _NUMBERED_TARGET.fullmatch(words_of(c.heading))]
    return tuple(group) if len(group) < len(spare) and spare[-len(group) :] == group else ()


def _several(declared: list[Column]) -> LabelGuess:
    """Numbers can be predicted together, but of several columns of classes only one."""
    return LabelGuess(tuple(declared)) if all(c.numeric for c in declared) else _one_of(declared)


def _one_of(columns: list[Column]) -> LabelGuess:
    """One, that with words, if all give the same classes, as a code and its name do."""
    columns = sorted(set(columns), key=lambda column: column.position)
    if all(repeats(other, columns[0]) for other in columns[1:]):
        return LabelGuess((min(reversed(columns), key=lambda column: column.numeric),))
    return LabelGuess((), tuple(columns))
