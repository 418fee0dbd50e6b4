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
    named = [column for column in free if _has_label_name(table, column)]
    ends = [column for column in picture_labels(table) if column in free]
    if ends and not named and not is_target_name(free[-1].heading):
        return LabelGuess(tuple(ends)) if len(ends) == 1 else _question(ends)
    spare = [column for column in free if _may_be_label(table, column)]
    meant = [column for column in declared or named if column in spare]
    if not spare or ((declared or named) and not meant):
        return _question(spare)
    if declared:
        return LabelGuess(tuple(meant)) if all(c.numeric for c in meant) else _one_of(meant)
    if named:
        return _one_of(_named_or_last(meant, spare))
    if group := _numbered_targets(spare) or _one_hot(spare, task):
        rivals = [column for column in spare if _is_hinted(column) and column not in group]
        return _question([*rivals, *group]) if rivals else LabelGuess(group)
    if len(spare) > 1 and not _is_hinted(spare[-1]) and not _ends_with_label(free, spare):
        return _question(spare)
    return _one_of(_by_place(spare, task))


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
    unsuited = words_of(column.heading) in DATE_PARTS or flaw(table, column)
    return column.variety > 1 and (column.declared.role == "label" or not unsuited)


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


def _is_trait(column: Column) -> bool:
    return words_of(column.heading) in TRAIT_NAMES


def _named_or_last(named: list[Column], spare: list[Column]) -> list[Column]:
    """In the middle of a table, "class" may be only the class of a ticket."""
    last = spare[-1]
    likely = _is_hinted(last) or (last.has_classes and not _is_trait(last))
    return [*named, last] if likely and spare[0] not in named else named


def _ends_with_label(free: list[Column], spare: list[Column]) -> bool:
    """Whether the last column could be one. If not, the order of the columns says nothing."""
    placed = [column for column in free if column in spare or not is_aside_name(column.heading)]
    return placed[-1] in spare and not (len(placed) > _NARROW and are_blank(placed[-2:]))


def _by_place(spare: list[Column], task: TaskName | None) -> list[Column]:
    """The last column, and those that could be the label as well as it."""
    first, last = spare[0], spare[-1]
    hinted = list(filter(_is_hinted, spare))
    classes = [column for column in spare if column.has_classes]
    if task == "classification" and classes and last.variety > MAX_CLASSES:
        return [column for column in classes if column in hinted] or classes
    if last in hinted:
        return [last]
    if hinted in ([], [first]) and task != "regression" and _leads_measurements(spare):
        return [first]
    if hinted or task == "regression":
        return [*hinted, last]
    if _is_trait(last) or not last.task:
        return [*classes, last]
    rivals = [first] if _first_is_rival(spare) else []
    if last.variety > 2:
        rivals += [c for c in classes if not c.numeric or (c.heading and c.variety == 2)]
    elif len(last.rows) >= MANY_ROWS:  # a code's name is the better label to show
        rivals += [column for column in classes if not column.numeric and repeats(column, last)]
    return [*rivals, last]


def _leads_measurements(spare: list[Column]) -> bool:
    """Whether words or two numbers come first, and then only numbers with decimals."""
    first, *others = spare
    classes = (not first.numeric or first.variety == 2) and not _is_trait(first)
    return classes and len(others) > 1 and all(c.numeric and not c.whole for c in others)


def _first_is_rival(spare: list[Column]) -> bool:
    """Whether the other usual place holds classes that are as likely as the last column."""
    first, last = spare[0], spare[-1]
    if len(spare) < 3 or not first.has_classes or _is_trait(first):
        return False
    if first.variety < last.variety:
        return True
    textbook = len(spare) <= _NARROW and (first.numeric or len(first.rows) < MANY_ROWS)
    # A label's values are its own, while inputs share theirs.
    return not textbook and any(last.sample.keys() == c.sample.keys() for c in spare[:-1])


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


def _one_of(columns: list[Column]) -> LabelGuess:
    """If all give the same classes, as a code and its name do, the one with words. Else ask."""
    columns = sorted(set(columns), key=lambda column: column.position)
    if all(repeats(other, columns[0]) for other in columns[1:]):
        worded = [column for column in columns if not column.numeric]
        return LabelGuess((worded[-1] if worded else columns[-1],))
    return _question(columns)


def _question(candidates: list[Column]) -> LabelGuess:
    return LabelGuess(candidates=tuple(candidates))
