"""The role of each column of a table: what the user has said, and a proposal for the rest."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from perceptron_gui.core.settings import TaskName
from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.inputs import reasons_to_leave_out
from perceptron_gui.files.tables.labels import find_labels, task_of
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.values import folded
from perceptron_gui.i18n import _

_RANGE = re.compile(r"(\d{1,5})[-–](\d{1,5})")


class Choice(NamedTuple):
    inputs: tuple[Column, ...]
    labels: tuple[Column, ...]  # none where only the user can say
    task: TaskName | None  # likewise
    left_out: dict[Column, str]  # every other column, with the reason
    candidates: tuple[Column, ...]  # for the label, when it is ambiguous
    fill: bool  # whether gaps in the inputs are filled; else their rows are dropped


def columns_named(table: Table, wanted: str) -> list[Column]:
    """By name, in any letter case, or else by number from 1; or a list such as "age,3,5-9"."""
    exact = [column for column in table.columns if column.name == wanted]
    alike = [column for column in table.columns if folded(column.name) == folded(wanted)]
    numbered = [column for k, column in enumerate(table.columns, 1) if str(k) == wanted.strip()]
    if found := exact or alike or numbered:
        return found[:1]
    if "," in wanted:
        return [column for part in wanted.split(",") for column in columns_named(table, part)]
    ends = _RANGE.fullmatch(wanted.strip())
    if ends and 1 <= int(ends[1]) <= int(ends[2]) <= len(table.columns):
        return list(table.columns[int(ends[1]) - 1 : int(ends[2])])
    message = _("There is no column “{name}”. The columns are: {columns}.")
    listing = ", ".join(f"{k} {column.name}" for k, column in enumerate(table.columns[:50], 1))
    raise UserError(message.format(name=wanted, columns=listing))


def propose(
    table: Table,
    inputs: Sequence[Column] | None = None,
    labels: Sequence[Column] = (),
    task: TaskName | None = None,
    fill: bool = False,
) -> Choice:
    """Keep what is given, and fill in the rest. Proposed inputs keep the file's order."""
    candidates: tuple[Column, ...] = ()
    if not labels:
        given = set(inputs or ())
        labels, candidates = find_labels(table, [c for c in table.columns if c not in given], task)
    reasons = reasons_to_leave_out(table, labels, fill)
    if inputs is None:
        inputs = [c for c in table.columns if c not in reasons and c not in labels]
    used = {*inputs, *labels}
    left_out = {c: reasons.get(c, _("not chosen")) for c in table.columns if c not in used}
    task = task or task_of(table, labels)
    return Choice(tuple(inputs), tuple(labels), task, left_out, candidates, fill)
