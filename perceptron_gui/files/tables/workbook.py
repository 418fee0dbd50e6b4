"""From a workbook's sheets to rows of cells. Formulas give their stored results; none is run."""

import io
import zipfile
from typing import TYPE_CHECKING

from perceptron_gui.errors import UserError
from perceptron_gui.files.system_errors import ZIP_DAMAGE
from perceptron_gui.files.tables.grid import Grid
from perceptron_gui.files.tables.sheet_size import WorkbookSize
from perceptron_gui.files.tables.sheet_xml import ODS_CONTENT, Unseen, inspect_sheets
from perceptron_gui.i18n import _

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

# How the files begin.
_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def grids_of_workbook(data: bytes) -> list[Grid]:
    """One for each visible sheet, the longest first."""
    try:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum
    except ModuleNotFoundError:  # on ARM Windows with Python 3.15
        message = _("Workbooks need python-calamine, which is missing. Save the table as CSV.")
        raise UserError(message) from None

    grids = []
    size = WorkbookSize()  # of the sheets as they are read, since two may share their XML
    unseen: dict[str, Unseen] = {}
    try:
        has_merges = True
        if data.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                unseen = inspect_sheets(archive)
                has_merges = ODS_CONTENT not in archive.namelist()  # calamine finds none in ODS
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            for index, about in enumerate(workbook.sheets_metadata):
                if about.visible == SheetVisibleEnum.Visible:
                    sheet = workbook.get_sheet_by_index(index, load_merged_cells=has_merges)
                    size.add_sheet(sheet.height, sheet.width)
                    grids.append(_grid(sheet, has_merges))
    except UserError:
        raise
    except (CalamineError, *ZIP_DAMAGE):
        raise UserError(
            _("This file cannot be read as a workbook: it is damaged, locked or of another kind.")
        ) from None
    grids.sort(key=lambda grid: -len(grid.rows))
    for grid in grids:
        _account_for(unseen.get(grid.sheet, Unseen()), grid, grid is grids[0])
    return grids


def _account_for(unseen: Unseen, grid: Grid, longest: bool) -> None:
    if unseen.hidden:
        grid.notes.append(
            _("The sheet has hidden rows or columns. They were read like the others.")
        )
    if unseen.formulas:
        message = _(
            "Formulas in the sheet “{sheet}” have no stored results. "
            "Open the file in a spreadsheet program and save it there."
        ).format(sheet=grid.sheet)
        if longest and 2 * unseen.formulas >= len(grid.rows):  # a whole column would be missing
            raise UserError(message)
        grid.notes.append(message)


def _grid(sheet: "CalamineSheet", has_merges: bool) -> Grid:
    grid = Grid(sheet=sheet.name)
    if sheet.start is None:
        return grid
    # A cell merged downwards, such as a class written once for its rows, holds for them all.
    merges: dict[int, list[tuple[int, int]]] = {}
    ranges = sheet.merged_cell_ranges if has_merges else None
    for (top, left), (bottom, _right) in ranges or ():
        merges.setdefault(top, []).append((left - sheet.start[1], bottom))
    carried: dict[int, tuple[int, str]] = {}  # by column: the last row, and the text
    # Rows begin at the sheet's first one, but columns at the first that is used.
    for number, cells in enumerate(sheet.iter_rows()):
        row = [_text(cell) for cell in cells]
        for column, last_row in merges.get(number, ()):
            if 0 <= column < len(row):
                carried[column] = (last_row, row[column])
        for column, (last_row, text) in carried.items():
            if number <= last_row:
                row[column] = text
        grid.add(number + 1, row)
    return grid


def _text(cell: object) -> str:
    text = str(cell)
    if not isinstance(cell, float):
        return text
    if text[-4:-3] == ".":  # with three decimals, 1.234 could be read as a thousand and more
        return text + "0"
    return text.removesuffix(".0")
