"""From rows of cells to named columns: which rows are titles, the header, units, data or totals."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from perceptron_gui.core.dataset import check_size
from perceptron_gui.core.settings import MAX_POINTS
from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.column import MAX_WORDS, Column, spread
from perceptron_gui.files.tables.declared import Declaration, orange_heading
from perceptron_gui.files.tables.grid import MAX_HEADING_ROWS, Grid, Row, line_ranges, too_many_rows
from perceptron_gui.files.tables.names import LABEL_NAMES, TOTAL_NAMES, words_of
from perceptron_gui.files.tables.values import (
    bare_number,
    decimal_mark,
    folded,
    is_missing,
    quantity,
    tidy,
)
from perceptron_gui.i18n import _

_SAMPLE_CELLS = 3_000
_MAX_TOTAL_ROWS = 3
_MAX_NAME = 80
_NEARBY_ROWS = 2_000
_MIN_MISFITS = 5
_LISTED_MISFITS = 9
_FEW_ROWS = 4
_FILLED_IN_DATA = 0.6  # a row of data has more than this share of the usual number of values
_LONGEST_COUNT_IN_DATA = 12  # a row of data may begin 0, 1, 2, but does not go on so


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    sheet: str  # empty unless it is from a workbook
    columns: tuple[Column, ...]
    lines: list[int]  # of each row in the file
    misfits: list[int]  # lines whose cells do not line up with the columns, and are not among them
    notes: tuple[str, ...]
    delimiter: str
    encoding: str  # empty unless it is from a text file

    @property
    def has_header(self) -> bool:
        return any(column.heading for column in self.columns)


class _Counts(NamedTuple):
    """What a row holds."""

    numbers: int  # in the columns of numbers
    strays: int  # words in the columns of numbers
    words: int  # distinct, in any column
    filled: int


def table_of(grid: Grid, title: str) -> Table:
    if not grid.rows:
        raise no_rows()
    sample = sample_of(grid.rows)
    width = usual_width(sample)
    declared, start = declarations_in(grid)
    if declared is None:
        header, header_line, start = heading_of(grid, sample, width)
        above = grid.lines[:start]
    else:
        header = [column.name for column in declared]
        header_line = 0
        above = []
    end = _end(grid.rows, start)
    if end - start > MAX_POINTS:
        raise too_many_rows()
    notes = list(grid.notes)
    skipped = {*above, *grid.lines[end:], *grid.comments} - {header_line}
    header = aligned_header(header, sample, width, grid.delimiter)
    if header_line and not header:
        skipped.add(header_line)
    if skipped:
        message = _("Skipped as titles, comments, units or totals, by line: {lines}.")
        notes.append(message.format(lines=line_ranges(sorted(skipped))))
    width = max(width, len(header))
    check_size(end - start, width)  # short rows are filled up to this width
    rows = []
    lines = []
    misfits = []
    for row, line in zip(grid.rows[start:end], grid.lines[start:end], strict=True):
        if is_misfit(row, width, grid.delimiter):
            misfits.append(line)
        else:
            rows.append(with_width(row, width))
            lines.append(line)
    if width < 2:
        raise _too_narrow(grid)
    if not rows:
        raise no_rows()
    if len(misfits) >= max(_MIN_MISFITS, len(rows) / 2):
        message = _(
            "Line {line} has {count} cells, but many others have more or fewer, by line: {lines}. "
            "Write each point on one line, with a cell for every column."
        )
        some = line_ranges(misfits[:_LISTED_MISFITS])
        raise UserError(message.format(line=lines[0], count=width, lines=some))
    columns = columns_of(header, declared or [], rows, grid.delimiter)
    if len(columns) < 2:
        raise _too_narrow(grid)
    _check_arrangement(header, rows, columns)
    return Table(
        title, grid.sheet, columns, lines, misfits, tuple(notes), grid.delimiter, grid.encoding
    )


def declarations_in(grid: Grid) -> tuple[list[Declaration] | None, int]:
    """The columns, if the file declares them, and the number of rows that this takes."""
    if grid.declared is None and grid.rows and (orange := orange_heading(grid.rows)):
        return orange
    return grid.declared, 0


def no_rows() -> UserError:
    return UserError(_("The table has no rows of data."))


def usual_width(sample: Sequence[Row]) -> int:
    return Counter(map(len, reversed(sample))).most_common(1)[0][0]


def is_misfit(row: Row, width: int, delimiter: str) -> bool:
    # Between spaces an empty cell leaves no trace, so nobody knows which one it is.
    if delimiter == " ":
        return len(row) != width
    return bool("".join(row[width:]).strip())


def with_width(row: Row, width: int) -> Row:
    return row if len(row) == width else row[:width] + [""] * (width - len(row))


def _too_narrow(grid: Grid) -> UserError:
    message = _(
        "A table needs at least two columns: an input and a label. Line {line} reads “{text}”."
    )
    return UserError(message.format(line=grid.lines[-1], text=_excerpt(grid.rows[-1])))


def _check_arrangement(header: Row, rows: list[Row], columns: tuple[Column, ...]) -> None:
    """Refuse tables in which a row is not one point."""
    names = [folded(column.heading) for column in columns if column.sample]
    if len(set(names)) > 1 and all(names) and min(Counter(names).values()) > 1:
        raise UserError(
            _(
                "This looks like several tables side by side, since the names of the columns "
                "repeat. Put them one below the other, and add a column for the label."
            )
        )
    named = words_of(rows[-1][0]) in {"y", *LABEL_NAMES} and columns[0].variety == len(rows) > 1
    long = not header and 1 < len(rows) <= _FEW_ROWS and len(columns) > 5 * len(rows)
    if len(columns) > len(rows) + 1 and (named or long):
        raise UserError(
            _(
                "This table seems to have a column for each point. "
                "Transpose it, so that each point is a row."
            )
        )


def _excerpt(row: Row) -> str:
    return tidy(" | ".join(row)[:_MAX_NAME])


def sample_of(rows: list[Row]) -> Sequence[Row]:
    """Rows that are most likely data: not the first ones."""
    body = rows[min(len(rows) // 2, MAX_HEADING_ROWS) :]
    return spread(body, max(5, _SAMPLE_CELLS // len(rows[-1]) // 10))


def heading_of(grid: Grid, sample: Sequence[Row], width: int) -> tuple[Row, int, int]:
    """The header (or no cells), its line (or 0), and the position of the first row of data."""
    numeric = {k for k in range(width) if _holds_numbers(sample, k)}
    usual = sorted(_count(row, numeric).filled for row in sample)[len(sample) // 2]
    sparse = max(1, _FILLED_IN_DATA * usual)
    above: list[_Counts] = []  # the rows before the first that is surely data
    for position, row in enumerate(grid.rows[:MAX_HEADING_ROWS]):
        counts = _count(row, numeric)
        if position == 0 and _gives_counts(grid.rows, width):
            counts = _Counts(numbers=0, strays=0, words=1, filled=1)  # as a title
        elif counts.filled > sparse and _is_data(grid.rows, position, counts, numeric):
            if _is_numbered_header(grid.rows, position, sample):
                return row, grid.lines[position], position + 1
            break
        above.append(counts)
    named = [k for k, c in enumerate(above) if c.words > 1 and (c.strays or not numeric)]
    # A title has few cells, and rows of groups, units and types repeat themselves or have gaps.
    best = max(named, key=lambda k: (len(grid.rows[k]) >= width - 1, above[k].words), default=None)
    if best is not None and not _may_be_header(above[best], usual):
        best = None
    start = 0 if best is None else best + 1
    while start < len(above) and not _is_gappy_data(grid.rows, start, above[start], width):
        start += 1
    if best is not None:
        return grid.rows[best], grid.lines[best], start
    # numpy writes its header as a comment, and "#" often heads a column of row numbers.
    data_line = grid.lines[min(start, len(grid.lines) - 1)]
    line = max((n for n in grid.comments if n < data_line), default=0)
    comment = grid.comments.get(line, [])
    if len(comment) == width and all(comment[1:]) and not _count(comment, numeric).numbers:
        return [comment[0] or "#", *comment[1:]], line, start
    return [], 0, start


def _holds_numbers(sample: Sequence[Row], column: int) -> bool:
    cells = [row[column] for row in sample if column < len(row) and not is_missing(row[column])]
    return bool(cells) and 2 * sum(quantity(cell) is not None for cell in cells) >= len(cells)


def _may_be_header(counts: _Counts, usually_filled: int) -> bool:
    return 2 * counts.filled > usually_filled and counts.words > counts.numbers


def _gives_counts(rows: list[Row], width: int) -> bool:
    """Whether the first row gives the numbers of rows and columns, as in "150,4,setosa"."""
    cells = [cell.strip() for cell in rows[0] if cell.strip()]
    sizes = [[str(len(rows) - above), str(width - label)] for above in (1, 2) for label in (0, 1)]
    unlike = len(cells) != width or any(
        quantity(cell) is None and not _recurs(rows, 0, k) for k, cell in enumerate(cells)
    )
    return cells[:2] in sizes and unlike


def _is_data(rows: list[Row], position: int, counts: _Counts, numeric: set[int]) -> bool:
    numbers_needed = 2 if len(numeric) > 1 else 1
    if counts.numbers > counts.strays and counts.numbers >= numbers_needed:
        return True
    if counts.strays > counts.numbers or counts.filled > MAX_WORDS:
        return False
    # Among words, a name is what does not come again.
    again = sum(_recurs(rows, position, k) for k, cell in enumerate(rows[position]) if cell.strip())
    return 2 * again > counts.filled


def _count(row: Row, numeric: set[int]) -> _Counts:
    filled = {k: cell for k, cell in enumerate(row) if not is_missing(cell)}
    words = {k: cell for k, cell in filled.items() if quantity(cell) is None}
    strays = len(numeric & words.keys())
    return _Counts(
        len(numeric & filled.keys()) - strays, strays, len({*words.values()}), len(filled)
    )


def _recurs(rows: list[Row], position: int, column: int) -> bool:
    """Whether a cell's text is found again further down its column, as a class is."""
    cell = rows[position][column].strip()
    below = spread(rows[position + 1 :], _NEARBY_ROWS)
    return any(len(row) > column and row[column].strip() == cell for row in below)


def _is_numbered_header(rows: list[Row], position: int, sample: Sequence[Row]) -> bool:
    """Such as "2019,2020,label", or the "0,1,2" that pandas writes for columns without names."""
    row = rows[position]
    if any(
        len(cell.strip()) > 1 and folded(cell) in LABEL_NAMES and not _recurs(rows, position, k)
        for k, cell in enumerate(row)
    ):
        return True
    first = 0 if row[0] else 1
    counted = len(row) - first > 2 and row[first:] == [str(k) for k in range(len(row) - first)]
    values = [bare_number(cell) for other in sample for cell in other[first : first + 2]]
    decimals = 2 * sum(bool(value and value % 1) for value in values) > len(values)
    return counted and (decimals or len(row) > _LONGEST_COUNT_IN_DATA)


def _is_gappy_data(rows: list[Row], position: int, counts: _Counts, width: int) -> bool:
    """Whether a row near the top is data with values missing, which must count as dropped."""
    row = rows[position]
    if len(row) < max(2, width - 1) or all(cell.strip() in ("", "-") for cell in row):
        return False
    if position == 0 and _gives_counts(rows, width):
        return False
    words = (k for k, cell in enumerate(row) if not is_missing(cell) and quantity(cell) is None)
    if not counts.words or any(_recurs(rows, position, k) for k in words):
        return True
    return counts.numbers > 0 and len(row) >= width


def _end(rows: list[Row], start: int) -> int:
    """The position after the last row of data, before any totals."""
    end = len(rows)
    while end > max(start + 1, len(rows) - _MAX_TOTAL_ROWS):
        column, cell = next((k, cell) for k, cell in enumerate(rows[end - 1]) if cell.strip())
        if words_of(cell) not in TOTAL_NAMES:
            break
        if any(row[column : column + 1] == [cell] for row in rows[start : end - 1]):
            break  # "average" can be a class
        end -= 1
    return end


def aligned_header(header: Row, sample: Sequence[Row], width: int, delimiter: str) -> Row:
    """The header with each name above its column, or no cells if that cannot be known."""
    ends = (k + 1 for row in sample for k, cell in enumerate(row[:width]) if cell.strip())
    used = max(ends, default=1)  # columns, up to the last that has a value
    if delimiter == " " and len(header) > width:
        return []  # a title, or names with spaces in them
    if not header or len(header) >= used:
        return header
    firsts = [row[0] for row in sample]
    if len(header) == used - 1 and len(set(firsts)) == len(firsts) and "." not in "".join(firsts):
        return ["", *header]  # R gives its row names no heading
    if delimiter == " ":
        return []
    message = _(
        "The header has {names} names, but the rows have {cells} cells. Name every column; "
        "if the numbers have decimal commas, divide the cells with semicolons."
    )
    raise UserError(message.format(names=len(header), cells=used))


def columns_of(
    header: Row, declared: list[Declaration], rows: list[Row], delimiter: str
) -> tuple[Column, ...]:
    """Those that have a name or a value, each under a name of its own."""
    cells = (cell for row in spread(rows, _SAMPLE_CELLS // len(rows[0]) + 1) for cell in row)
    mark = decimal_mark(map(quantity, cells), "," if delimiter == ";" else ".")
    columns: dict[str, Column] = {}
    for position in range(len(rows[0])):
        heading = tidy(header[position])[:_MAX_NAME] if position < len(header) else ""
        declaration = declared[position] if position < len(declared) else Declaration()
        if heading or any(row[position].strip() for row in rows):
            name = heading or _("column {number}").format(number=len(columns) + 1)
            while name in columns:
                name = f"{name} ({len(columns) + 1})"
            columns[name] = Column(name, heading, position, rows, mark, declaration)
    return tuple(columns.values())
