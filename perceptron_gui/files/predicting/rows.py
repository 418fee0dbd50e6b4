"""The rows of a new table, encoded as those of the training table were."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.cancelling import stop_if_cancelled
from perceptron_gui.core.dataset import Dataset, Label, check_size
from perceptron_gui.files.predicting.cases import ROW, Cases, numbered
from perceptron_gui.files.predicting.matching import id_column, input_columns, is_label
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.gaps import usual_value
from perceptron_gui.files.tables.held_out import word_positions
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.new_rows import Expected
from perceptron_gui.files.tables.points import MAX_SHOWN, Coding, readings, some_notes
from perceptron_gui.files.tables.reading import read_tables
from perceptron_gui.files.tables.values import folded, is_missing, tidy
from perceptron_gui.i18n import _

_MOST_SAID = 3  # sentences about one row

Sentences = defaultdict[int, list[str]]  # about each row


def read_new_table(
    path: Path, dataset: Dataset, encoding: str | None, labelled: bool = False
) -> tuple[Table, list[str]]:
    """Of a workbook, the sheet that has the most inputs, and labels only if they are wanted."""
    words = [str(word) for at in _places(dataset).values() for word in _words(dataset, at) or ()]
    expected = Expected(frozenset(map(folded, dataset.source_names)), frozenset(map(folded, words)))

    def merit(table: Table) -> tuple[int, bool]:
        names = {folded(column.heading) for column in table.columns}
        has_labels = any(is_label(column, dataset) and column.sample for column in table.columns)
        return len(names & expected.names), has_labels == labelled

    tables = read_tables(path, encoding, expected.table_of)
    table = max(tables, key=merit)
    notes = list(table.notes)
    if len(tables) > 1:
        notes.append(_("The sheet “{name}” was read.").format(name=table.sheet))
    return table, notes


def rows_of(table: Table, dataset: Dataset, off: Sequence[str], fill: bool) -> Cases:
    """The columns `off` are not needed. Gaps are filled as in training, or else with `fill`."""
    fill = fill or bool(dataset.fillers)
    places = {name: at for name, at in _places(dataset).items() if name not in off}
    columns, notes = input_columns(table, dataset, list(places))
    check_size(len(table.lines), len(dataset.columns))
    points = np.zeros((len(dataset.columns), len(table.lines))).T  # it is written by columns
    faults = misfits_of(table)
    remarks = Sentences(list)
    unfillable = set(faults)
    for name, column in columns.items():
        stop_if_cancelled()
        words = _words(dataset, places[name])
        values = column.numbers if words is None else word_positions(column, words)
        coding = Coding(words, _filler(dataset, name, places[name], words) if fill else 0.0)
        points[:, places[name]] = coding.inputs(values).reshape(len(values), -1)
        for row, fault in unusable_cells(column, values):
            if fill:
                remarks[row].append(f"{fault} {_filled(coding)}")
            else:
                faults[row].append(fault)
        if words is None:
            notes += readings(column)
        else:
            for row in np.flatnonzero(values < 0).tolist():
                remarks[row].append(_new_word(column, row))
    return Cases(
        table.title,
        *ids_of(table, dataset, list(columns.values())),
        points,
        reasons=joined(faults),
        remarks=joined(remarks),
        notes=tuple(some_notes(notes)),
        fillable=len(faults.keys() - unfillable),
    )


def ids_of(table: Table, dataset: Dataset, inputs: list[Column]) -> tuple[str, list[str]]:
    """Their name, and one for each row. Without a column of IDs, the rows are counted from 1."""
    if column := id_column(table, dataset, inputs):
        return column.heading or "id", [tidy(cell) for cell in column.cells]
    return ROW, numbered(len(table.lines))


def misfits_of(table: Table) -> Sentences:
    message = _("Line {line} has too many or too few cells.")
    misfits = set(table.misfits)
    rows = {row: [message.format(line=n)] for row, n in enumerate(table.lines) if n in misfits}
    return Sentences(list, rows)


def unusable_cells(column: Column, values: Floats) -> Iterator[tuple[int, str]]:
    """Each row whose value is NaN, and what is wrong with its cell."""
    empty = _("“{column}” has no value.").format(column=column.name)
    unread = _("“{column}” holds “{text}”, which is not a usable number.")
    for row in np.flatnonzero(np.isnan(values)).tolist():
        if is_missing(column.rows[row][column.position]):
            yield row, empty
        else:
            yield row, unread.format(column=column.name, text=_excerpt(column, row))


def joined(sentences: Sentences) -> dict[int, str]:
    shortened = {}
    for row, said in sentences.items():
        more = ["…"] if len(said) > _MOST_SAID else []
        shortened[row] = " ".join([*said[:_MOST_SAID], *more])
    return shortened


def _places(dataset: Dataset) -> dict[str, list[int]]:
    """For each column of the training table, the positions of the inputs that it became."""
    places = defaultdict(list)
    for position, source in enumerate(dataset.sources or dataset.columns):
        places[source].append(position)
    return places


def _words(dataset: Dataset, places: list[int]) -> list[Label] | None:
    """From names such as sex=female. None for a column of numbers."""
    if not dataset.sources or dataset.sources[places[0]] == dataset.columns[places[0]]:
        return None
    return [dataset.columns[k].removeprefix(f"{dataset.sources[k]}=") for k in places]


def _filler(dataset: Dataset, name: str, places: list[int], words: list[Label] | None) -> float:
    stored = dataset.fillers.get(name)
    if stored is not None and (words is None or stored in range(len(words))):
        return stored
    known = dataset.points[:, places][dataset.training]
    if words is None:
        return usual_value(known[:, 0], numeric=True)
    return usual_value(known.argmax(axis=1).astype(float), numeric=False)


def _filled(coding: Coding) -> str:
    if coding.words is None:
        return _("It was filled with {value:g}.").format(value=coding.filler)
    return _("It was filled with “{word}”.").format(word=coding.words[int(coding.filler)])


def _new_word(column: Column, row: int) -> str:
    message = _("No training point has “{word}” in “{column}”, so all of its inputs are 0.")
    return message.format(word=_excerpt(column, row), column=column.name)


def _excerpt(column: Column, row: int) -> str:
    return tidy(column.rows[row][column.position])[:MAX_SHOWN]
