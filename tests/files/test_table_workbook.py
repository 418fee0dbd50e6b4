import datetime
import random
import sys
import zipfile

import openpyxl
import pytest

from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.points import points_of
from perceptron_gui.files.tables.proposal import propose
from perceptron_gui.files.tables.reading import read_tables


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("数据")
    rows = [
        ["Results"],
        ["day", "长", "宽", "ok"],
        [datetime.date(2024, 1, 1), 1.125, "2,5", True],
        [datetime.date(2024, 1, 2), "#DIV/0!", "3,5", False],
        [datetime.date(2024, 1, 3), 3.375, "4,5", False],
        [datetime.date(2024, 1, 4), 4, "5,5", True],
    ]
    for line, row in enumerate(rows, 3):
        for column, value in enumerate(row, 2):
            sheet.cell(line, column, value)
    return book


def saved(book, tmp_path):
    book.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


def test_the_table_is_found_on_a_later_sheet_with_the_sheets_own_row_numbers(book, tmp_path):
    (table,) = read_tables(saved(book, tmp_path))
    dataset, dropped, _notes, _words = points_of(table, propose(table))
    assert (table.sheet, dataset.columns, dropped) == ("数据", ("长", "宽"), (6,))
    assert dataset.points.tolist() == [[1.125, 2.5], [3.375, 4.5], [4, 5.5]]
    assert dataset.classes == ("False", "True")


def test_hidden_sheets_are_left_out_and_the_longest_comes_first(book, tmp_path):
    book.copy_worksheet(book["数据"]).sheet_state = "hidden"
    longer = book.create_sheet("longer")
    for k in range(9):
        longer.append([k / 4, k / 8, k % 2])
    assert [table.sheet for table in read_tables(saved(book, tmp_path))] == ["longer", "数据"]


@pytest.mark.parametrize(("column", "number"), [("XFD", "16,384"), ("Z", "26")])
def test_a_stray_far_cell_is_refused_before_it_takes_all_memory(book, tmp_path, column, number):
    book["数据"][f"{column}1048576"] = 1
    with pytest.raises(ValueError, match=f"1,048,576 rows and {number} columns"):
        read_tables(saved(book, tmp_path))


@pytest.mark.parametrize(
    ("piece", "count", "cause"),
    [(b" " * 1000, 100_001, "100 MB"), (b"<row><c><v>1</v></c></row>", 300_000, "200,000 rows")],
    ids=["unpacked size", "rows"],
)
def test_limits_are_checked_before_parsing(tmp_path, piece, count, cause):
    with zipfile.ZipFile(tmp_path / "b.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("xl/worksheets/sheet1.xml", b"<sheetData>" + piece * count)
    with pytest.raises(ValueError, match=cause):
        read_tables(tmp_path / "b.xlsx")


def test_a_damaged_workbook_is_read_rightly_or_refused(book, tmp_path):
    path, chance, refused = saved(book, tmp_path), random.Random(0), 0
    whole = path.read_bytes()
    for _trial in range(150):
        data = bytearray(whole)
        data[chance.randrange(4, len(data))] ^= 1 << chance.randrange(8)
        path.write_bytes(data[: chance.choice([len(data), len(data), 3000])])
        try:
            (table,) = read_tables(path)
        except UserError:
            refused += 1
        else:
            assert points_of(table, propose(table)).dataset.points.sum() == 21
    assert 0 < refused < 150


def test_a_class_in_merged_cells_holds_for_all_their_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in (["class", "a", "b"], ["cat", 1.5, 2], [None, 2, 3], ["dog", 4, 1], [None, 0, 1]):
        book.active.append([None, *row] if row[0] else {3: row[1], 4: row[2]})
    book.active.merge_cells("B2:B3")
    (table,) = read_tables(saved(book, tmp_path))
    dataset, dropped, _notes, _words = points_of(table, propose(table))
    assert (dataset.class_counts, dropped) == ([2, 1], (5,))


ODS_CELL = '<table:table-cell office:value-type="float" office:value="{}"/>'


def ods(tmp_path, attributes="", extra=""):
    """Three rows; the second has the `attributes`, and `extra` after its cells."""
    first, second, third = (
        "".join(map(ODS_CELL.format, row)) for row in ([1.5, 2, 0], [3, 4.5, 1], [0.5, 1, 0])
    )
    row = "<table:table-row {}>{}</table:table-row>".format
    formatted = row('table:number-rows-repeated="1048000"', "<table:table-cell/>")
    rows = row("", first) + row(attributes, second + extra) + row("", third) + formatted
    with zipfile.ZipFile(tmp_path / "t.ods", "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        file.writestr("content.xml", f'<table:table table:name="s">{rows}</table:table>')
    return tmp_path / "t.ods"


def test_an_open_document_spreadsheet(tmp_path):
    (table,) = read_tables(ods(tmp_path))
    points = points_of(table, propose(table)).dataset.points
    assert (points.tolist(), table.notes) == ([[1.5, 2], [3, 4.5], [0.5, 1]], ())
    (table,) = read_tables(ods(tmp_path, 'table:visibility="filter"'))
    assert "hidden rows or columns" in table.notes[0]


def test_repeated_cells_are_counted_before_the_workbook_is_parsed(tmp_path, monkeypatch):
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)
    with pytest.raises(ValueError, match="200,000 rows"):
        read_tables(ods(tmp_path, 'table:number-rows-repeated="100000000"'))
    wide = ODS_CELL.format('1" table:number-columns-repeated="16000')
    with pytest.raises(ValueError, match="100 MB"):
        read_tables(ods(tmp_path, 'table:number-rows-repeated="9000"', wide))


def test_repeated_cells_are_read_and_blank_ones_at_the_end_cost_nothing(tmp_path):
    blanks = '<table:table-cell table:number-columns-repeated="16381"/>'
    (table,) = read_tables(ods(tmp_path, 'table:number-rows-repeated="9000"', blanks))
    assert table.columns[1].numbers.tolist() == [2, *[4.5] * 9000, 1]


def test_only_the_sheet_with_hidden_cells_has_the_note(book, tmp_path):
    book.copy_worksheet(book["数据"]).column_dimensions["C"].hidden = True
    plain, hidden = read_tables(saved(book, tmp_path))
    assert ["hidden" in " ".join(table.notes) for table in (plain, hidden)] == [False, True]


def test_a_single_formula_without_a_result_is_only_noted(book, tmp_path):
    book["数据"]["C6"] = "=C5*2"
    (table,) = read_tables(saved(book, tmp_path))
    assert "“数据” have no stored results" in table.notes[0]


def test_a_missing_workbook_reader_is_named(book, tmp_path, monkeypatch):
    book.save(tmp_path / "a.xlsx")
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(ValueError, match="python-calamine"):
        read_tables(tmp_path / "a.xlsx")
