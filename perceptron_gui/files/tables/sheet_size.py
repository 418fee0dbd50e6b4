"""How much a workbook's cells would unpack to, counted before any of them is kept.

The library that reads them holds each sheet's whole rectangle, with a copy of the text in every
cell, and it ends the program if memory runs out. A few bytes can repeat a cell without limit.
"""

import re
from xml.parsers import expat

from perceptron_gui.core.cancelling import stop_if_cancelled
from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.grid import MAX_GRID_ROWS, check_bytes, too_many_rows
from perceptron_gui.i18n import _

_MAX_AREA = 10_000_000  # cells in all sheets together, blank ones included
_PLACE = re.compile(r"([A-Za-z]*)(\d+)")  # such as B12
_ODS_CELLS = ("table:table-cell", "table:covered-table-cell")

Attributes = dict[str, str]


class WorkbookSize:
    """The sums so far. It raises UserError as soon as one is over its limit."""

    def __init__(self) -> None:
        self._earlier_area = 0
        self._rows = self._columns = 0  # of the present sheet
        self._letters = 0

    def begin_sheet(self) -> None:
        self._earlier_area += self._rows * self._columns
        self._rows = self._columns = 0

    def add_cell(self, row: int, column: int) -> None:
        if row <= self._rows and column <= self._columns:
            return
        stop_if_cancelled()
        self._rows, self._columns = max(self._rows, row), max(self._columns, column)
        area = self._rows * self._columns
        if area > _MAX_AREA:
            message = _(
                "A sheet's cells are spread over {rows:,} rows and {columns:,} columns, "
                "which is too large. Copy the table to a new workbook."
            )
            raise UserError(message.format(rows=self._rows, columns=self._columns))
        if self._earlier_area + area > _MAX_AREA:
            message = _("The sheets together are too large. Copy the table to a new workbook.")
            raise UserError(message)

    def add_text(self, letters: int) -> None:
        self._letters += letters
        check_bytes(self._letters)


class _Counter:
    """Damaged XML raises ExpatError or ValueError."""

    def count(self, xml: bytes) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = self._refuse_entity
        parser.Parse(xml, True)

    def _start(self, tag: str, attributes: Attributes) -> None:
        """An element begins."""

    def _end(self, tag: str) -> None:
        """An element ends."""

    def _text(self, text: str) -> None:
        """Some of an element's text."""

    def _refuse_entity(self, *declaration: object) -> None:
        raise ValueError("no spreadsheet program declares entities, which can multiply text")


class OdsCounter(_Counter):
    def __init__(self, size: WorkbookSize) -> None:
        self._size = size
        self._row = self._column = 0  # the last that the present cell covers
        self._row_repeats = self._column_repeats = 1
        self._in_cell = False

    def _start(self, tag: str, attributes: Attributes) -> None:
        if tag in _ODS_CELLS:
            self._in_cell = True
            self._column_repeats = _repeats(attributes, "table:number-columns-repeated")
            self._column += self._column_repeats
            if any(name.startswith(("office:", "table:formula")) for name in attributes):
                copied = ("office:string-value", "office:date-value", "office:time-value")
                self._fill(sum(len(attributes.get(name, "")) for name in copied))
                self._fill(len(attributes.get("table:formula", "")))
        elif tag == "table:table-row":
            self._row_repeats = _repeats(attributes, "table:number-rows-repeated")
            self._row += self._row_repeats
            self._column = 0
        elif tag == "table:table" and not self._in_cell:
            self._size.begin_sheet()
            self._row = 0
        elif self._in_cell:  # a paragraph, or a run of spaces
            self._fill(_repeats(attributes, "text:c"))

    def _end(self, tag: str) -> None:
        if tag in _ODS_CELLS:
            self._in_cell = False

    def _text(self, text: str) -> None:
        if self._in_cell and not text.isspace():
            self._fill(len(text))

    def _fill(self, letters: int) -> None:
        """Only cells with content count: a sheet usually ends in a million formatted rows."""
        if self._row > MAX_GRID_ROWS:
            raise too_many_rows()
        self._size.add_cell(self._row, self._column)
        self._size.add_text(letters * self._row_repeats * self._column_repeats)


def _repeats(attributes: Attributes, name: str) -> int:
    return max(1, int(attributes.get(name, 1)))


class SharedTexts(_Counter):
    """An Excel workbook stores each text once, and its cells give the text's position."""

    def __init__(self) -> None:
        self.lengths: list[int] = []

    def _start(self, tag: str, attributes: Attributes) -> None:
        if tag.rpartition(":")[2] == "si":
            self.lengths.append(0)

    def _text(self, text: str) -> None:
        if self.lengths:
            self.lengths[-1] += len(text)


class XlsxCounter(_Counter):
    """For one sheet."""

    def __init__(self, size: WorkbookSize, shared: SharedTexts) -> None:
        size.begin_sheet()
        self._size, self._lengths = size, shared.lengths
        self._row = self._column = 0
        self._filled_rows: set[int] = set()
        self._is_shared = False
        self._position = ""  # of the present cell's shared text

    def _start(self, tag: str, attributes: Attributes) -> None:
        name = tag.rpartition(":")[2]
        if name == "c":
            self._is_shared = attributes.get("t") == "s"
            self._column += 1
            if place := _PLACE.fullmatch(attributes.get("r", "")):
                self._row, self._column = int(place[2]), _column_number(place[1])
        elif name in ("v", "is"):
            self._position = ""
            self._size.add_cell(self._row, self._column)
            self._filled_rows.add(self._row)
            if len(self._filled_rows) > MAX_GRID_ROWS:
                raise too_many_rows()
        elif name == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0

    def _text(self, text: str) -> None:
        if self._is_shared:
            self._position += text

    def _end(self, tag: str) -> None:
        if self._is_shared and tag.rpartition(":")[2] == "v":
            self._is_shared = False
            position = int(self._position) if self._position.isdecimal() else 0
            if position < len(self._lengths):
                self._size.add_text(self._lengths[position])


def _column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters[:8].upper():  # eight are far past any limit
        number = 26 * number + ord(letter) - ord("A") + 1
    return number
