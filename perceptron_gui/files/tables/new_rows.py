"""The layout of a table whose rows are to be predicted.

It may have one row or one column, and no row is skipped. What training knew finds the header.
"""

from dataclasses import dataclass

from perceptron_gui.core.dataset import check_size
from perceptron_gui.files.tables.grid import MAX_HEADING_ROWS, Grid, Row, line_ranges
from perceptron_gui.files.tables.layout import (
    Table,
    aligned_header,
    columns_of,
    declarations_in,
    heading_of,
    is_misfit,
    no_rows,
    sample_of,
    usual_width,
    with_width,
)
from perceptron_gui.files.tables.values import folded, is_missing, quantity
from perceptron_gui.i18n import _


@dataclass(frozen=True)
class Expected:
    """What the training table had, in `folded` spelling."""

    names: frozenset[str]  # of its inputs
    words: frozenset[str]  # in their cells

    def table_of(self, grid: Grid, title: str) -> Table:
        """Unlike a training table, this one has its misfits among its rows too."""
        declared, start = declarations_in(grid)
        if declared is None:
            header, header_line, start = self._heading(grid)
            skipped = {*grid.lines[:start], *grid.comments} - {header_line}
        else:
            header = [column.name for column in declared]
            header_line = 0
            skipped = set()
        by_line = dict(zip(grid.lines[start:], grid.rows[start:], strict=True))
        if header_line and folded(header[0]) not in self.names:
            by_line |= _rows_with_hashes(grid, header_line, len(header))
            skipped -= by_line.keys()
        if not by_line:
            raise no_rows()
        sample = sample_of(list(by_line.values()))
        width = len(header) or usual_width(sample)
        if len(header) == 1:  # so what looked like a delimiter is part of the cell, as in 1,5
            by_line = {line: [grid.delimiter.join(row)] for line, row in by_line.items()}
        elif header and all(len(row) > width for row in sample):
            header = aligned_header(header, sample, usual_width(sample), grid.delimiter)
            width = len(header) or usual_width(sample)
        by_line |= {line: [""] * width for line in _empty_rows(grid, start, width)}
        check_size(len(by_line), width)
        lines = sorted(by_line)
        misfits = [line for line in lines if is_misfit(by_line[line], width, grid.delimiter)]
        rows = [with_width(by_line[line], width) for line in lines]
        notes = list(grid.notes)
        if skipped:
            message = _("Skipped as titles or comments, by line: {lines}.")
            notes.append(message.format(lines=line_ranges(sorted(skipped))))
        columns = columns_of(header, declared or [], rows, grid.delimiter)
        return Table(
            title, grid.sheet, columns, lines, misfits, tuple(notes), grid.delimiter, grid.encoding
        )

    def _heading(self, grid: Grid) -> tuple[Row, int, int]:
        """As `heading_of`, which needs more rows and columns to go by."""
        if not grid.rows:
            raise no_rows()
        top = grid.rows[:MAX_HEADING_ROWS]
        counts = [self._names_in(row) for row in top]
        if max(counts):
            position = counts.index(max(counts))
            return top[position], grid.lines[position], position + 1
        first = top[0]
        if any(folded(cell) in self.words for cell in first):
            return [], 0, 0
        sample = sample_of(grid.rows)
        if (width := usual_width(sample)) > 1:
            return heading_of(grid, sample, width)
        if quantity(first[0]) or is_missing(first[0]):
            return [], 0, 0
        return first, grid.lines[0], 1

    def _names_in(self, row: Row) -> int:
        """A name that could also be a value, such as 2020, counts only beside all the others."""
        found = self.names & set(map(folded, row))
        if found == self.names and len(found) > 2:
            return len(found)
        return sum(name not in self.words and not quantity(name) for name in found)


def _rows_with_hashes(grid: Grid, header_line: int, width: int) -> dict[int, Row]:
    """In a short table, a row with an ID such as #1001 looks like a comment."""
    below = {line: row for line, row in grid.comments.items() if line > header_line}
    return {line: [f"#{row[0]}", *row[1:]] for line, row in below.items() if len(row) == width > 1}


def _empty_rows(grid: Grid, start: int, width: int) -> list[int]:
    """The lines of rows that have cells, but no value in any. Those at the end are no rows."""
    above = grid.lines[start - 1] if start else grid.lines[0]
    inside = [n for n in grid.empty if above < n < grid.lines[-1] and n not in grid.comments]
    if width > 1:
        return [line for line in inside if grid.empty[line] > 1]
    double_spaced = len(inside) >= len(grid.rows) - 1
    return [] if double_spaced else inside
