"""How much a workbook's cells would unpack to, counted before any of them is kept.

The library that reads them holds each sheet's whole rectangle, with a copy of the text in every
cell. A few bytes can repeat a cell without limit.

The counts need an XML parser: a comment, or a ">" in an attribute, would hide cells from a pattern.
"""

import re
from xml.parsers import expat

from perceptron_gui.core.cancelling import stop_if_cancelled
from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.grid import MAX_GRID_ROWS, check_bytes, too_many_rows
from perceptron_gui.i18n import _

_MAX_AREA = 10_000_000  # cells in all sheets together, blank ones included
_CELL_BYTES = 32  # that the library takes for a cell, besides its text
_CHUNK = 1_000_000  # bytes of XML
_MAX_DEPTH = 1_000  # of elements in elements
_PLACE = re.compile(r"([A-Za-z]*)(\d+)")  # such as B12
_ODS_CELLS = ("table:table-cell", "table:covered-table-cell")
_ODS_TEXTS = ("office:string-value", "office:date-value", "office:time-value", "table:formula")

Attributes = dict[str, str]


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


class _Counter:
    """Damaged XML raises ValueError."""

    def __init__(self, size: WorkbookSize) -> None:
        self._size = size
        self._depth = 0

    def count(self, xml: bytes) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._enter
        parser.EndElementHandler = self._leave
        parser.CharacterDataHandler = self._text
        parser.StartDoctypeDeclHandler = self._refuse_definitions
        try:
            for start in range(0, len(xml), _CHUNK):
                stop_if_cancelled()
                parser.Parse(xml[start : start + _CHUNK])
                unfinished = start - parser.CurrentByteIndex
                if self._depth > _MAX_DEPTH or unfinished > 2 * _CHUNK:
                    raise ValueError("the parser itself would take too much memory")
            parser.Parse(b"", True)
        except (expat.ExpatError, LookupError) as error:  # the latter for an unknown encoding
            raise ValueError(error) from None

    def _enter(self, tag: str, attributes: Attributes) -> None:
        self._depth += 1
        self._start(tag, attributes)

    def _leave(self, tag: str) -> None:
        self._depth -= 1
        self._end(tag)

    def _start(self, tag: str, attributes: Attributes) -> None:
        """An element begins."""

    def _end(self, tag: str) -> None:
        """An element ends."""

    def _text(self, text: str) -> None:
        """Some of an element's text."""

    def _refuse_definitions(self, name: str, system: object, public: object, inline: bool) -> None:
        if inline:
            raise ValueError("no spreadsheet program defines entities, which can multiply text")


class OdsCounter(_Counter):
    """Only cells with content count: a sheet usually ends in a million formatted rows."""

    def __init__(self, size: WorkbookSize) -> None:
        super().__init__(size)
        self._row = self._column = 0  # the last that the present cell covers
        self._last_row = self._last_column = 0  # that have content
        self._row_repeats = 1
        self._in_cell = False
        self._copies = 0  # of the present cell, if it has content

    def _start(self, tag: str, attributes: Attributes) -> None:
        if self._in_cell:  # a paragraph, or a run of spaces
            self._size.add_bytes(self._copies * _repeats(attributes, "text:c"))
        elif tag in _ODS_CELLS:
            self._start_cell(attributes)
        elif tag == "table:table-row":
            repeats = _repeats(attributes, "table:number-rows-repeated")
            self._row_repeats *= repeats
            self._row += repeats

    def _start_cell(self, attributes: Attributes) -> None:
        self._in_cell = True
        column_repeats = _repeats(attributes, "table:number-columns-repeated")
        self._column += column_repeats
        if not any(name.startswith(("office:", "table:formula")) for name in attributes):
            return
        if self._row > MAX_GRID_ROWS:
            raise too_many_rows()
        self._last_row = self._row
        self._last_column = max(self._last_column, self._column)
        self._copies = self._row_repeats * column_repeats
        letters = sum(len(attributes[name]) for name in _ODS_TEXTS if name in attributes)
        self._size.add_bytes(self._copies * (_CELL_BYTES + letters))

    def _text(self, text: str) -> None:
        self._size.add_bytes(self._copies * len(text))

    def _end(self, tag: str) -> None:
        if tag in _ODS_CELLS:
            self._in_cell = False
            self._copies = 0
        elif self._in_cell:
            return
        elif tag == "table:table-row":
            self._column = 0
            self._row_repeats = 1
        elif tag == "table:table":
            self._size.add_sheet(self._last_row, self._last_column)
            self._row = self._last_row = self._last_column = 0


def _repeats(attributes: Attributes, name: str) -> int:
    return max(1, int(attributes.get(name, 1)))


class SharedTexts(_Counter):
    """An Excel workbook stores each text once, and its cells give the text's position."""

    def __init__(self, size: WorkbookSize) -> None:
        super().__init__(size)
        self.lengths: list[int] = []

    def _start(self, tag: str, attributes: Attributes) -> None:
        if tag.rpartition(":")[2] == "si":
            self._size.add_bytes(_CELL_BYTES)
            self.lengths.append(0)

    def _text(self, text: str) -> None:
        if self.lengths:
            self.lengths[-1] += len(text)


class XlsxCounter(_Counter):
    """For one sheet. A cell or a row that gives no place follows the one before it."""

    def __init__(self, size: WorkbookSize, shared: SharedTexts) -> None:
        super().__init__(size)
        self._lengths = shared.lengths
        self._row = self._column = 0
        self._filled_rows: set[int] = set()
        self._last_column = 0  # that has content
        self._is_shared = False
        self._position = ""  # of the present cell's shared text

    def count(self, xml: bytes) -> None:
        super().count(xml)
        self._size.add_sheet(max(self._filled_rows, default=0), self._last_column)

    def _start(self, tag: str, attributes: Attributes) -> None:
        name = tag.rpartition(":")[2]
        if name == "c":
            self._is_shared = attributes.get("t") == "s"
            self._column += 1
            if place := _PLACE.fullmatch(attributes.get("r", "")):
                self._row = int(place[2])
                self._column = _column_number(place[1])
        elif name in ("v", "is"):
            self._position = ""
            self._last_column = max(self._last_column, self._column)
            self._filled_rows.add(self._row)
            if len(self._filled_rows) > MAX_GRID_ROWS:
                raise too_many_rows()
        elif name == "row":
            self._row = int(attributes.get("r", self._row + 1))
            self._column = 0

    def _text(self, text: str) -> None:
        if self._is_shared:
            self._position += text

    def _end(self, tag: str) -> None:
        if self._is_shared and tag.rpartition(":")[2] == "v":
            self._is_shared = False
            position = int(self._position) if self._position.isdecimal() else 0
            if position < len(self._lengths):
                self._size.add_bytes(self._lengths[position])


def _column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters[:8].upper():  # eight are far past any limit
        number = 26 * number + ord(letter) - ord("A") + 1
    return number
