"""How much a workbook's cells would unpack to, counted before any of them is kept.

The library that reads them holds each sheet's whole rectangle, with a copy of the text in every
cell, and it ends the program if memory runs out. A few bytes can repeat a cell without limit.

The counts are made with patterns, since an XML parser would take longer than the reading itself.
Where a pattern cannot be exact, it counts too much. A number that is none raises ValueError.
"""

import re

from perceptron_gui.core.cancelling import stop_if_cancelled
from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.grid import MAX_GRID_ROWS, check_bytes, too_many_rows
from perceptron_gui.i18n import _

_MAX_AREA = 10_000_000  # cells in all sheets together, blank ones included
_CELL_BYTES = 32  # that the library takes for a cell, besides its text

_VALUE = rb"""\s*=\s*["']([^"']*)"""  # of an attribute, after its name
_TAG = re.compile(rb"<[^<>]*>")

_ODS_CELL = re.compile(rb"<table:(?:covered-)?table-cell")
_ODS_CONTENT = re.compile(rb"office:value|-value\s*=|table:formula")
_ODS_TEXT = re.compile(rb">[^<]+|(?:-value|formula)\s*=[^>]*")
_ODS_ROW_REPEATS = re.compile(rb"number-rows-repeated" + _VALUE)
_ODS_COLUMN_REPEATS = re.compile(rb"number-columns-repeated" + _VALUE)
_ODS_SPACES = re.compile(rb"text:c" + _VALUE)

_OPENING = rb"<(?:\w+:)?"  # of an element, whose name may have a prefix
_CELL = re.compile(_OPENING + rb"c\b")
_ROW = re.compile(_OPENING + rb"row\b")
_ROW_NUMBER = re.compile(_ROW.pattern + rb"[^<>]*?\sr" + _VALUE)
_UNNUMBERED_ROW = re.compile(_ROW.pattern + rb"(?![^<>]*?\sr\s*=)")
# A cell with content: its column's letters and its row's number, unless it gives no place.
_FILLED_CELL = re.compile(
    _CELL.pattern + rb"""(?:[^<>]*?\sr\s*=\s*["']([A-Za-z]+)(\d+))?+[^<>]*+(?<!/)>"""
)
_SHARED_TEXT = re.compile(_OPENING + rb"si\b")
_SHARED_POSITION = re.compile(rb"""t\s*=\s*["']s["'].*?(?:[<:]v\b[^<>]*>(\d*)|\Z)""", re.DOTALL)


class WorkbookSize:
    """The sums so far. It raises UserError as soon as one is over its limit."""

    def __init__(self) -> None:
        self._area = 0
        self._bytes = 0

    def add_sheet(self, rows: int, columns: int) -> None:
        if rows * columns > _MAX_AREA:
            message = _(
                "A sheet's cells are spread over {rows:,} rows and {columns:,} columns, "
                "which is too large. Copy the table to a new workbook."
            )
            raise UserError(message.format(rows=rows, columns=columns))
        self._area += rows * columns
        if self._area > _MAX_AREA:
            message = _("The sheets together are too large. Copy the table to a new workbook.")
            raise UserError(message)

    def add_bytes(self, count: int) -> None:
        self._bytes += count
        check_bytes(self._bytes)


def count_ods_sheet(xml: bytes, size: WorkbookSize) -> None:
    """Only cells with content count: a sheet usually ends in a million formatted rows."""
    row_number = last_row = last_column = 0
    for row in xml.split(b"</table:table-row"):
        stop_if_cancelled()
        row_repeats = 1 + _extra_copies(_ODS_ROW_REPEATS, row)
        row_number += row.count(b"<table:table-row") + row_repeats - 1
        cells = _ODS_CELL.split(row)[1:]
        while cells and not _ODS_CONTENT.search(cells[-1]):
            cells.pop()
        if not cells:
            continue
        if row_number > MAX_GRID_ROWS:
            raise too_many_rows()
        columns = len(cells)
        for cell in cells:
            # Any other cell takes no more room than it has in the file.
            if row_repeats > 1 or b"-repeated" in cell or b"text:c" in cell:
                extra_columns = _extra_copies(_ODS_COLUMN_REPEATS, cell)
                letters = sum(map(len, _ODS_TEXT.findall(cell))) + _extra_copies(_ODS_SPACES, cell)
                size.add_bytes((_CELL_BYTES + letters) * row_repeats * (1 + extra_columns))
                columns += extra_columns
        last_row = row_number
        last_column = max(last_column, columns)
    size.add_sheet(last_row, last_column)


def _extra_copies(repeats: re.Pattern[bytes], xml: bytes) -> int:
    return sum(max(0, int(count) - 1) for count in repeats.findall(xml))


def shared_lengths(xml: bytes, size: WorkbookSize) -> list[int]:
    """An Excel workbook stores each text once, and its cells give the text's position."""
    size.add_bytes(_CELL_BYTES * (xml.count(b"<si") + xml.count(b":si")))
    texts = _SHARED_TEXT.split(xml)[1:]
    return [len(_TAG.sub(b"", text)) for text in texts]


def count_xlsx_sheet(xml: bytes, text_lengths: list[int], size: WorkbookSize) -> None:
    size.add_sheet(*_xlsx_extent(xml))
    if not text_lengths:
        return
    positions = (int(match[1] or 0) for match in _SHARED_POSITION.finditer(xml))
    size.add_bytes(sum(text_lengths[k] for k in positions if k < len(text_lengths)))


def _xlsx_extent(xml: bytes) -> tuple[int, int]:
    """The last row and the last column that have content."""
    stop_if_cancelled()
    letters, numbers = set(), set()
    for cell in _FILLED_CELL.finditer(xml):
        letters.add(cell[1])
        numbers.add(cell[2])
        if len(numbers) > MAX_GRID_ROWS:
            raise too_many_rows()
    last_row = max(map(int, numbers - {None}), default=0)
    last_column = max(map(_column_number, letters - {None}), default=0)
    if None in numbers:  # a cell or a row that gives no place follows the one before it
        rows = _ROW.split(xml)[1:]
        if sum(bool(_FILLED_CELL.search(row)) for row in rows) > MAX_GRID_ROWS:
            raise too_many_rows()
        last_row = max([last_row, *map(int, _ROW_NUMBER.findall(xml))])
        last_row += len(_UNNUMBERED_ROW.findall(xml))
        last_column += max((len(_CELL.findall(row)) for row in rows), default=0)
    return last_row, last_column


def _column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters[:8].upper():  # eight are far past any limit
        number = 26 * number + letter - ord("A") + 1
    return number
