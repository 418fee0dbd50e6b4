"""The one reader of tables, for files, pasted cells and the sample.

bytes or text → Grid (text, workbook) → Table (layout) → Choice (labels, inputs, proposal)
→ Imported (points)
"""

from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

from perceptron_gui.errors import UserError
from perceptron_gui.files.file_names import valid_text
from perceptron_gui.files.system_errors import unreadable
from perceptron_gui.files.tables.foreign import refuse_foreign
from perceptron_gui.files.tables.grid import MAX_BYTES, Grid, check_bytes
from perceptron_gui.files.tables.layout import Table, table_of
from perceptron_gui.files.tables.text import grid_of_bytes, grid_of_text
from perceptron_gui.files.tables.workbook import grids_of_workbook, is_workbook
from perceptron_gui.files.unpacking import within_memory
from perceptron_gui.i18n import _


def read_tables(
    path: Path, encoding: str | None = None, lay_out: Callable[[Grid, str], Table] = table_of
) -> list[Table]:
    """A text file's table, or that of each sheet that has one, the longest first."""
    with within_memory(path):
        return _read_tables(path, encoding, lay_out)


def _read_tables(
    path: Path, encoding: str | None, lay_out: Callable[[Grid, str], Table]
) -> list[Table]:
    try:
        check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)  # a pipe has no size to ask for
    except OSError as error:
        raise unreadable(path, error) from None
    check_bytes(len(data))
    refuse_foreign(data)
    title = valid_text(path.name)
    if not is_workbook(data):
        return [lay_out(grid_of_bytes(data, encoding), title)]
    tables = []
    refusals = []
    for grid in grids_of_workbook(data) or [Grid()]:
        try:
            tables.append(lay_out(grid, title))
        except UserError as refusal:
            refusals.append(refusal)
    if not tables:
        raise refusals[0]
    return tables


def pasted_table(text: str) -> Table:
    check_bytes(len(text))
    return table_of(grid_of_text(text), _("Pasted cells"))


def penguins() -> Table:
    data = (files("perceptron_gui.resources") / "datasets" / "penguins.csv").read_bytes()
    grid = grid_of_text(data.decode())
    grid.notes.append(
        _(
            "Palmer penguins (CC0): collected by Kristen Gorman and Palmer Station LTER, "
            "published by Allison Horst, Alison Hill and Kristen Gorman."
        )
    )
    return table_of(grid, _("Palmer penguins"))
