"""From a workbook's sheets to rows of cells. Formulas give their stored results; none is run."""

import io
import re
import zipfile
import zlib

from perceptron_gui.files.table_grid import MAX_GRID_ROWS, Grid, check_size, too_many_rows
from perceptron_gui.i18n import _

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MAX_AREA = 25_000_000  # cells, blank ones included: the reader holds the whole rectangle
_FAR_COLUMN = re.compile(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>')
_ROW_NUMBER = re.compile(rb'<row r="(\d+)"')


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def grids_of_workbook(data: bytes) -> list[Grid]:
    """One for each visible sheet."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    grids = []
    try:
        if data.startswith(_ZIP):
            _check_limits(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            for index, about in enumerate(workbook.sheets_metadata):
                sheet = workbook.get_sheet_by_index(index)
                if about.visible == SheetVisibleEnum.Visible and sheet.start:
                    grid = Grid(sheet=about.name)
                    # Rows begin at the sheet's first one; columns, at the first that is used.
                    for line, row in enumerate(sheet.iter_rows(), 1):
                        grid.add(line, [_text(cell) for cell in row])
                    grids.append(grid)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError):
        raise ValueError(
            _("This file cannot be read as a workbook: it is damaged, locked or of another kind.")
        ) from None
    return grids


def _check_limits(data: bytes) -> None:
    """Refuse from the packed sizes and the raw XML, which is far quicker than parsing it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                _check_extent(archive.read(name))


def _check_extent(xml: bytes) -> None:
    end = max(xml.rfind(b"</v>"), xml.rfind(b"</is>"), 0)  # rows below are only formatted
    if xml.count(b"</row>", 0, end) > MAX_GRID_ROWS:
        raise too_many_rows()
    last_row = _ROW_NUMBER.match(xml, max(0, xml.rfind(b"<row ", 0, end)))
    columns = 0
    for letter in max(_FAR_COLUMN.findall(xml), key=lambda name: (len(name), name), default=b"Z"):
        columns = 26 * columns + letter - ord("A") + 1
    if last_row and columns > 26 and columns * int(last_row[1]) > _MAX_AREA:
        message = _(
            "A sheet's cells are spread over {rows:,} rows and {columns:,} columns, "
            "which is too large. Copy the table to a new workbook."
        )
        raise ValueError(message.format(rows=int(last_row[1]), columns=columns))


def _text(cell: object) -> str:
    text = str(cell)
    if isinstance(cell, float):
        # A true number must not read like 1.234 typed for a thousand and more.
        return text + "0" if text[-4:-3] == "." else text.removesuffix(".0")
    return text
