"""Everything slow that the import dialog shows, worked out in a background job."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.telling import telling_pair
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.pictures import Shape
from perceptron_gui.core.settings import Settings, TaskName
from perceptron_gui.errors import UserError
from perceptron_gui.files.pictures.dataset import table_as_pictures
from perceptron_gui.files.pictures.pixel_columns import pixel_shapes, possible_shapes
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.gaps import rows_to_fill
from perceptron_gui.files.tables.held_out import with_test_file
from perceptron_gui.files.tables.inputs import is_usable
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.points import points_of
from perceptron_gui.files.tables.proposal import Choice, propose
from perceptron_gui.files.tables.reading import read_tables
from perceptron_gui.i18n import _

Read = Callable[[str | None], list[Table]]  # given an encoding, or None to detect it

_WIDE = 49  # inputs
_SAMPLE = 500  # rows


class Wishes(NamedTuple):
    """What the user has said. Columns are given by their place in the table."""

    encoding: str | None = None
    sheet: int = 0
    labels: tuple[int, ...] = ()
    task: TaskName | None = None
    switched: Mapping[int, bool] = {}  # inputs ticked on or off
    test: Path | None = None
    fill: bool = False  # gaps in the inputs
    shape: Shape | None = None  # of the pictures, if the likeliest is not wanted
    as_pictures: bool = True  # if the inputs look like pixels, or a shape is given


class Role(NamedTuple):
    name: str
    text: str
    is_input: bool
    is_label: bool
    may_be_input: bool
    may_be_target: bool


class Preview(NamedTuple):
    tables: list[Table]
    table: Table
    choice: Choice
    roles: list[Role]
    notes: tuple[str, ...]
    fillable: int  # rows, if they are enough for filling to be offered
    problem: str = ""  # why nothing can be imported
    dataset: Dataset | None = None
    dropped: int = 0
    plotted: tuple[int, ...] = ()  # the dataset's columns
    shapes: tuple[Shape, ...] = ()  # that the inputs could have as pictures
    shape: Shape | None = None  # the one that is used, before the pictures are made small


class Previewer:
    """Keeps the files that it has read, so that a change of columns does not read them again."""

    def __init__(self, read: Read, settings: Settings) -> None:
        """`settings` are those with which the points will first be split."""
        self._settings = settings
        self._read = lru_cache(1)(read)
        self._read_test = lru_cache(1)(read_tables)

    def preview(self, wishes: Wishes) -> Preview:
        tables = self._read(wishes.encoding)
        table = tables[wishes.sheet]
        choice = _choice(table, wishes)
        roles = [_role(column, choice) for column in table.columns]
        preview = Preview(tables, table, choice, roles, table.notes, rows_to_fill(choice))
        try:
            imported = points_of(table, choice, self._settings)
            if wishes.test:
                imported = with_test_file(
                    imported, table, choice, wishes.test, wishes.encoding, self._read_test
                )
        except UserError as error:
            return preview._replace(problem=str(error))
        dataset = imported.dataset
        likely = [] if dataset.regression else pixel_shapes(dataset.columns, dataset.points)
        shapes = likely or _other_shapes(dataset)
        preview = preview._replace(
            notes=imported.notes, dropped=len(imported.dropped), shapes=tuple(shapes)
        )
        shape = wishes.shape if wishes.shape in shapes else next(iter(likely), None)
        if not (shape and wishes.as_pictures):
            return preview._replace(dataset=dataset, plotted=telling_pair(dataset))
        preview = preview._replace(shape=shape)
        try:
            dataset, notes = table_as_pictures(dataset, shape)
        except UserError as error:
            return preview._replace(problem=str(error))
        return preview._replace(dataset=dataset, notes=(*notes, *imported.notes))


def _other_shapes(dataset: Dataset) -> list[Shape]:
    """To offer for a table that is not recognised, if it is wide or has only two values."""
    if dataset.regression or dataset.sources:
        return []
    count = len(dataset.columns)
    plausible = count >= _WIDE or len(np.unique(dataset.points[:_SAMPLE])) == 2
    return possible_shapes(count) if plausible else []


def _choice(table: Table, wishes: Wishes) -> Choice:
    labels = [table.columns[k] for k in wishes.labels]
    choice = propose(table, None, labels, wishes.task, wishes.fill)
    if not wishes.switched:
        return choice
    inputs = [
        column
        for k, column in enumerate(table.columns)
        if wishes.switched.get(k, column not in choice.left_out) and column not in choice.labels
    ]
    if not choice.labels:  # the question stays open
        return choice._replace(inputs=tuple(inputs))
    return propose(table, inputs, choice.labels, wishes.task, wishes.fill)


def _role(column: Column, choice: Choice) -> Role:
    is_input = column in choice.inputs
    is_label = column in choice.labels
    if is_label:
        text = _("Target") if choice.task == "regression" else _("Label")
    elif column in choice.candidates:
        text = _("May be the label")
    elif not is_input:
        reason = choice.left_out.get(column, _("not chosen"))
        text = _("Left out: {reason}").format(reason=reason)
    elif column.numeric:
        text = _("Input")
    else:
        text = _("{count} inputs of 0 or 1, one for each word").format(count=column.variety)
    return Role(
        name=column.name,
        text=text,
        is_input=is_input,
        is_label=is_label,
        may_be_input=is_usable(column) and not is_label,
        may_be_target=column.numeric,
    )
