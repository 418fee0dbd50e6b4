"""From a workbook's sheets to rows of cells. Formulas give their stored results; none is run."""

import io
import re
import zipfile
from typing import TYPE_CHECKING

from perceptron_gui.errors import UserError
from perceptron_gui.files.system_errors import ZIP_DAMAGE
from perceptron_gui.files.tables.grid import MAX_GRID_ROWS, Grid, check_bytes, too_many_rows
from perceptron_gui.i18n import _

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MAX_AREA = 25_000_000  # cells, blank ones included: the reader holds the whole rectangle
_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3}|[A-Z](?=\d{7}))\d+"[^>/]*>')  # past Z, or far down
_ROW_NUMBER = re.compile(rb' r="[A-Z]+(\d{1,9})"')


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def grids_of_workbook(data: bytes) -> list[Grid]:
    """One for each visible sheet."""
    try:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum
    except ModuleNotFoundError:  # on ARM Windows with Python 3.15
        message = _("Workbooks need python-calamine, which is missing. Save the table as CSV.")
        raise UserError(message) from None

    grids = []
    try:
        merged = True
        if data.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                _check_limits(archive)
                merged = "content.xml" not in archive.namelist()  # calamine finds none in ODS
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            for index, about in enumerate(workbook.sheets_metadata):
                if about.visible == SheetVisibleEnum.Visible:
                    sheet = workbook.get_sheet_by_index(index, load_merged_cells=merged)
                    grids.append(_grid(sheet, merged))
    except UserError:
        raise
    except (CalamineError, *ZIP_DAMAGE):
        raise UserError(
            _("This file cannot be read as a workbook: it is damaged, locked or of another kind.")
        ) from None
    return grids


def _grid(sheet: "CalamineSheet", merged: bool) -> Grid:
    grid = Grid(sheet=sheet.name)
    if sheet.start is None:
        return grid
    # A cell merged downwards, such as a class written once for its rows, holds for them all.
    merges: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _right) in (sheet.merged_cell_ranges if merged else None) or ():
        merges.setdefault(top, []).append((left - sheet.start[1], bottom))
    carried: list[tuple[int, int, str]] = []  # column, last row, text
    # Rows begin at the sheet's first one, but columns at the first that is used.
    for number, cells in enumerate(sheet.iter_rows()):
        row = [_text(cell) for cell in cells]
        if carried or number in merges:
            carried = [merge for merge in carried if merge[1] >= number]
            carried += [(k, end, row[k]) for k, end in merges.get(number, ()) if 0 <= k < len(row)]
            for k, _end, text in carried:
                row[k] = text
        grid.add(number + 1, row)
    return grid


def _check_limits(archive: zipfile.ZipFile) -> None:
    """Refuse from the packed sizes and the raw XML, which is far quicker than parsing it."""
    check_bytes(sum(part.file_size for part in archive.infolist()))
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            _check_extent(archive.read(name))


def _check_extent(xml: bytes) -> None:
    end = max(xml.rfind(b"</v>"), xml.rfind(b"</is>"), 0)  # rows below are only formatted
    if xml.count(b"</row>", 0, end) > MAX_GRID_ROWS:
        raise too_many_rows()
    last_row = _ROW_NUMBER.search(xml, max(0, xml.rfind(b"<row ", 0, end)))
    columns = 0
    for letter in max(_FAR_COLUMN.findall(xml), key=lambda name: (len(name), name), default=b""):
        columns = 26 * columns + letter - ord("A") + 1
    if last_row and columns * int(last_row[1]) > _MAX_AREA:
        message = _(
            "A sheet's cells are spread over {rows:,} rows and {columns:,} columns, "
            "which is too large. Copy the table to a new workbook."
        )
        raise UserError(message.format(rows=int(last_row[1]), columns=columns))


def _text(cell: object) -> str:
    text = str(cell)
    if isinstance(cell, float):
        # A true number must not read like 1.234 typed for a thousand and more.
        return text + "0" if text[-4:-3] == "." else text.removesuffix(".0")
    return text
