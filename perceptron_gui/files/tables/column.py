"""One column of a table, read as numbers or as words when that is first asked for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from perceptron_gui.core.arrays import Bools, Floats, Ints
from perceptron_gui.core.conversion import evident_task
from perceptron_gui.core.dataset import MAX_MAGNITUDE, Label
from perceptron_gui.core.settings import MAX_CLASSES, TaskName
from perceptron_gui.files.tables.declared import Declaration
from perceptron_gui.files.tables.grid import Row
from perceptron_gui.files.tables.names import is_target_name
from perceptron_gui.files.tables.values import (
    PLACEHOLDERS,
    Quantity,
    bare_number,
    decimal_mark,
    folded,
    is_blank,
    is_missing,
    quantity,
    read_numbers,
    tidy,
)

Item = TypeVar("Item")

MAX_WORDS = 200  # different cells in a column that is read as words

_SAMPLE_ROWS = 200
# A word among numbers is a value, and no slip, if it is in so many rows:
_MIN_WORD_ROWS = 3
_MIN_WORD_SHARE = 0.02
_MAX_WHOLE = 2**53


def spread(items: Sequence[Item], count: int) -> Sequence[Item]:
    """About `count` items from all over, since tables are often sorted."""
    stride = len(items) // count
    if stride % 2 == 0:  # it would meet only one of two classes that take turns
        stride += 1
    return items[::stride]


class Classes(NamedTuple):
    names: tuple[Label, ...]  # sorted
    of_rows: Ints  # positions in `names`; -1 where a row has none
    merged: dict[str, str]  # rarer spelling → the class it was taken for


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    heading: str  # as the file gives it; empty if it does not
    position: int  # in the rows, from 0
    rows: Sequence[Row]
    table_mark: str  # the decimal mark of the table as a whole
    declared: Declaration

    @property
    def cells(self) -> list[str]:
        """Not kept, since a wide table has millions."""
        return [row[self.position] for row in self.rows]

    @cached_property
    def sample(self) -> dict[str, Quantity | None]:
        """Distinct cells that have a value, and the numbers in them."""
        cells = dict.fromkeys(row[self.position] for row in spread(self.rows, _SAMPLE_ROWS))
        if all(map(is_missing, cells)):
            cells = dict.fromkeys(spread(list(dict.fromkeys(self.cells)), _SAMPLE_ROWS))
        return {cell: quantity(cell) for cell in cells if not is_missing(cell)}

    @cached_property
    def mark(self) -> str:
        return decimal_mark(self.sample.values(), self.table_mark)

    @cached_property
    def unit(self) -> str:
        """The one that most cells carry, such as "mm"; usually none."""
        units = Counter(found.unit for found in self.sample.values() if found)
        return next((unit for unit, n in units.items() if n > max(1, units.total() / 2)), "")

    @cached_property
    def strays(self) -> list[str]:
        """The cells of the sample that are no numbers, or have another unit."""
        units = ("", self.unit)
        return [cell for cell, found in self.sample.items() if not found or found.unit not in units]

    @cached_property
    def numeric(self) -> bool:
        if self.declared.kind in ("numbers", "words"):
            return self.declared.kind == "numbers"
        if not self.sample or 2 * len(self.strays) > len(self.sample):
            return False
        if not self.strays or len(self.sample) > MAX_CLASSES:
            return True
        # Among "1", "2" and "3+" the last is a value like the others, and no slip.
        most = max(map(self.cells.count, self.strays))
        return most < max(_MIN_WORD_ROWS, _MIN_WORD_SHARE * len(self.rows))

    @cached_property
    def whole(self) -> bool:
        """Whether it holds whole numbers with no unit."""
        values = (found.value(self.mark) for found in self.sample.values() if found)
        return self.numeric and not self.unit and all(value.is_integer() for value in values)

    @cached_property
    def numbers(self) -> Floats:
        """NaN where a row has none."""
        return read_numbers(self.cells, self.mark, self.unit)

    @cached_property
    def lacking(self) -> Bools:
        """The rows in which it has no usable value."""
        if self.numeric:
            return np.isnan(self.numbers)
        if self.classes:
            return self.classes.of_rows < 0
        return np.array([is_missing(cell) for cell in self.cells])

    def is_too_large(self, cell: str) -> bool:
        found = quantity(cell)
        return found is not None and abs(found.value(self.mark)) > MAX_MAGNITUDE

    @cached_property
    def values(self) -> Floats:
        """Its numbers, without the gaps."""
        return self.numbers[~self.lacking] if self.lacking.any() else self.numbers

    @cached_property
    def variety(self) -> int:
        """How many different values it has."""
        if self.numeric:
            return len(np.unique(self.values))
        return len(self.classes.names if self.classes else set(self.cells))

    @cached_property
    def task(self) -> TaskName | None:
        """The task in which it would be the label; None if its values leave that open."""
        if not self.numeric:
            return "classification"
        if self.declared.kind == "numbers" and self.variety > 2:
            return "regression"
        task = evident_task(self.values)
        return "regression" if task is None and is_target_name(self.heading) else task

    @property
    def has_classes(self) -> bool:
        return self.task == "classification"

    @cached_property
    def classes(self) -> Classes | None:
        """None if there are far too many."""
        if len(spellings := Counter(self.cells)) > MAX_WORDS:
            return None
        listed = self.declared.words
        keys = {c: self.key_of(c) for c in spellings if not is_blank(c) or tidy(c) in listed}
        words = {key for key in keys.values() if isinstance(key, str)}
        absent = set() if listed else _placeholders(words, set(keys.values()))
        names: dict[Label, Label] = {}
        for cell, _count in spellings.most_common():
            if cell in keys and (key := keys[cell]) not in absent:
                names.setdefault(key, tidy(cell) if isinstance(key, str) else key)
        order = sorted(names, key=lambda key: (isinstance(key, str), names[key]))
        found = {cell: order.index(key) for cell, key in keys.items() if key in names}
        merged = {
            tidy(cell): str(names[key])
            for cell, key in keys.items()
            if isinstance(key, str) and key in names and tidy(cell) != names[key]
        }
        return Classes(
            tuple(str(names[key]) if words - absent else names[key] for key in order),
            np.array([found.get(cell, -1) for cell in self.cells], dtype=int),
            merged,
        )

    def key_of(self, cell: str) -> Label:
        """The same for all spellings of a word or a class."""
        value = bare_number(cell, self.mark)
        # "(1)" is −1 beside "1", but only a name beside "(2)".
        listed = "(" in cell and all("(" in other for other in self.sample)
        if value is None or listed or abs(value) > _MAX_WHOLE:
            return folded(cell)
        return int(value) if value.is_integer() else value


def _placeholders(words: set[str], keys: set[Label]) -> set[str]:
    """Those of the `words` among a column's `keys` that mean no value.

    "-" is a class beside "+", and "none" beside "soft"; beside numbers both mean no value.
    """
    if words <= PLACEHOLDERS and len(keys - words) > 1:
        return words
    if "+" in words or len(keys) <= 2:
        return set()
    return (words & PLACEHOLDERS) - {"none"}
