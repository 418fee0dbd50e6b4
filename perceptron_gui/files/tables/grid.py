"""Rows of text cells, as every kind of table file is first read, and the limits on their size."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from perceptron_gui.core.cancelling import stop_if_cancelled
from perceptron_gui.core.settings import MAX_POINTS
from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.declared import Declaration
from perceptron_gui.i18n import _

MAX_BYTES = 100_000_000
MAX_COLUMNS = 5_000
MAX_HEADING_ROWS = 50  # titles, names and units above the data
MAX_GRID_ROWS = MAX_POINTS + MAX_HEADING_ROWS

_MAX_RANGES = 50
_MAX_SHARED_CELLS = 200_000

Row = list[str]


@dataclass
class Grid:
    rows: list[Row] = field(default_factory=list)  # none is blank; their lengths may differ
    lines: list[int] = field(default_factory=list)  # where each row begins in the file, from 1
    delimiter: str = ""  # " " stands for any run of white space; a workbook has none
    declared: list[Declaration] | None = None  # the columns, where the format declares them
    comments: dict[int, Row] = field(default_factory=dict)  # by line; one may be the header
    empty: dict[int, int] = field(default_factory=dict)  # each blank line's number of cells
    notes: list[str] = field(default_factory=list)
    sheet: str = ""
    encoding: str = ""  # of a text file
    _cells: dict[str, str] = field(default_factory=dict)

    def add(self, line: int, row: Row) -> None:
        stop_if_cancelled()
        if "".join(row).strip():
            # Wide tables repeat a few cells millions of times; each is kept once.
            if len(self._cells) < _MAX_SHARED_CELLS:
                row = list(map(self._cells.setdefault, row, row))
            self.rows.append(row)
            self.lines.append(line)
            if len(self.rows) > MAX_GRID_ROWS:
                raise too_many_rows()
            if len(row) > MAX_COLUMNS:
                message = _("Line {line} has more than {limit:,} columns, which is the limit.")
                raise UserError(message.format(line=line, limit=MAX_COLUMNS))
        elif len(self.empty) < MAX_GRID_ROWS:
            self.empty[line] = len(row)


def too_many_rows() -> UserError:
    message = _("The table has more than {limit:,} rows, which is the limit. Use a part of it.")
    return UserError(message.format(limit=MAX_POINTS))


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        message = _("The table is larger than {limit} MB, which is the limit. Use a part of it.")
        raise UserError(message.format(limit=MAX_BYTES // 1_000_000))


def line_ranges(lines: Iterable[int]) -> str:
    """Ascending line numbers in short, such as "2, 5–9"."""
    ranges: list[list[int]] = []
    more = []
    for line in lines:
        if ranges and line == ranges[-1][1] + 1:
            ranges[-1][1] = line
        elif len(ranges) == _MAX_RANGES:
            more = ["…"]
            break
        else:
            ranges.append([line, line])
    shown = [str(low) if low == high else f"{low}–{high}" for low, high in ranges]
    return ", ".join(shown + more)
