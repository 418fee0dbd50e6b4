"""Which columns of a new table are the inputs of the training data, and which is the ID."""

import re
from collections.abc import Collection, Sequence

from perceptron_gui.core.conversion import default_columns
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.held_out import columns_by_name, lacks
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.names import LABEL_NAMES, is_id_name, words_of
from perceptron_gui.files.tables.pictures import picture_labels
from perceptron_gui.files.tables.points import listed
from perceptron_gui.files.tables.values import folded
from perceptron_gui.i18n import _

_UNNAMED = re.compile(r"column (\d+)|第 (\d+) 列")  # as the reader names them, in each language


def input_columns(
    table: Table, dataset: Dataset, needed: Sequence[str]
) -> tuple[dict[str, Column], list[str]]:
    """The column for each `needed` name, and a note if names could not decide."""
    named = columns_by_name(table, needed)
    absent = [name for name in needed if name not in named]
    places = _places(dataset)
    if table.has_header and not absent:
        return named, []
    made_up = dataset.columns == default_columns(len(dataset.columns))
    if table.has_header and not places and (named or not made_up):
        raise lacks(table, absent)
    by_order = _by_order(table, dataset, places)
    note = _("The columns were matched by their order, as: {names}.")
    return {name: by_order[name] for name in needed}, [note.format(names=listed(list(by_order)))]


def label_columns(table: Table, dataset: Dataset) -> list[Column]:
    """By the names or the places that they had in training, or else by what is usual."""
    names = _label_names(dataset)
    places = _places(dataset)
    if len(places) == len(table.columns):
        return [table.columns[places.index(name)] for name in names]
    named = columns_by_name(table, names) if table.has_header else {}
    if len(named) == len(names):
        return list(named.values())
    others = [column for column in table.columns if column.name not in dataset.source_names]
    usual = [column for column in others if words_of(column.heading) in LABEL_NAMES]
    if dataset.picture:
        usual = usual or picture_labels(table)
    elif dataset.recipe and len(table.columns) == len(dataset.columns) + len(names):
        usual = usual or list(table.columns[-len(names) :])
    if len(usual) == len(names) == 1:
        return usual
    raise lacks(table, [name for name in names if name not in named])


def id_column(table: Table, dataset: Dataset, inputs: Collection[Column]) -> Column | None:
    """One that is named as an ID; or else a first column that tells the rows apart."""
    used = set(inputs)
    spare = [c for c in table.columns if c not in used and not is_label(c, dataset)]
    if named := [column for column in spare if is_id_name(column.heading)]:
        return named[0]
    first = table.columns[0]
    if first not in spare or (not table.has_header and not _was_left_out(0, dataset)):
        return None
    distinct = len(set(first.cells)) == len(first.rows)
    return first if distinct and (first.whole or not first.numeric) else None


def is_label(column: Column, dataset: Dataset) -> bool:
    return folded(column.heading) in map(folded, _label_names(dataset))


def without_ids_and_labels(table: Table, dataset: Dataset) -> list[Column]:
    """As far as the header tells. pandas and R give their row numbers no name."""
    if not table.has_header:
        return list(table.columns)
    return [
        column
        for column in table.columns
        if column.heading
        and not is_id_name(column.heading)
        and not is_label(column, dataset)
        and words_of(column.heading) not in LABEL_NAMES
    ]


def _by_order(table: Table, dataset: Dataset, places: list[str]) -> dict[str, Column]:
    """The table may have all of the training table's columns, all but the label, or the inputs."""
    unlabelled = [name for name in places if name not in _label_names(dataset)]
    inputs = [name for name in places if name in dataset.source_names] or dataset.source_names
    readings = [
        (places, table.columns),
        (unlabelled, table.columns),
        (inputs, without_ids_and_labels(table, dataset)),
    ]
    for names, columns in readings:
        if len(names) == len(columns):
            return dict(zip(names, columns, strict=True))
    message = _(
        "Its {count:,} columns cannot be matched with the inputs. "
        "Give it a header with these names: {names}."
    )
    raise UserError(message.format(count=len(table.columns), names=listed(inputs)))


def _places(dataset: Dataset) -> list[str]:
    """All the columns of a training table without a header, in their order. Else none."""
    names = [*dataset.source_names, *dataset.left_out, *_label_names(dataset)]
    found = [_UNNAMED.fullmatch(name) for name in names]
    numbers = {int(match[1] or match[2]): match[0] for match in found if match}
    if len(numbers) < len(names):
        return []
    return [numbers[number] for number in sorted(numbers)]


def _was_left_out(position: int, dataset: Dataset) -> bool:
    places = _places(dataset)
    return bool(places) and places[position] in dataset.left_out


def _label_names(dataset: Dataset) -> Sequence[str]:
    if dataset.label_name == ", ".join(dataset.class_names):  # a column for each class
        return dataset.class_names
    return dataset.target_names or [dataset.label_name]
