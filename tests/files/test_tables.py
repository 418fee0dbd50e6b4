"""Text tables in the shapes that courses and spreadsheets produce."""

import numpy as np
import pytest

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.files.csv_export import export_points
from perceptron_gui.files.tables.points import points_of
from perceptron_gui.files.tables.proposal import columns_named, propose
from perceptron_gui.files.tables.reading import pasted_table, penguins, read_tables
from perceptron_gui.files.tables.text import grid_of_text

POINTS = [[1.5, -2.25], [3, 4.5], [-0.5, 6], [7.75, 0.5]]
CLEAN = "a,b,c\n1.5,-2.25,0\n3,4.5,1\n-0.5,6,0\n7.75,0.5,1\n"
BODY = CLEAN.partition("\n")[2]


def imported(source, columns=None, label=None, task=None):
    table = pasted_table(source) if isinstance(source, str) else read_tables(source)[0]
    inputs = columns and columns_named(table, columns)
    return points_of(
        table, propose(table, inputs, columns_named(table, label) if label else (), task)
    )


def european(text, delimiter):
    return text.replace(",", delimiter).replace(".", ",")


FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "padded": CLEAN.replace(",", "    ").replace("\n", " \n  "),
    "padded by tabs": CLEAN.replace(",", "\t").replace("3\t", "3\t\t").replace("6\t", "6\t\t"),
    "Chinese commas": CLEAN.replace(",", "，"),
    "space after comma": CLEAN.replace(",", ", "),
    "space around comma": CLEAN.replace(",", " , "),
    "decimal comma, semicolons": european(CLEAN, ";"),
    "decimal comma, tabs": european(CLEAN, "\t"),
    "decimal comma, spaces": european(CLEAN, " "),
    "decimal comma, quoted": 'a,b,c\n"1,5","-2,25",0\n3,"4,5",1\n"-0,5",6,0\n"7,75","0,5",1\n',
    "Windows": CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n \n,,\n"),
    "trailing comma": CLEAN.replace("\n", ",\n"),
    "trailing comma in the rows": "a,b,c\n" + BODY.replace("\n", ",\n"),
    "trailing commas in one row": CLEAN.replace(",0\n", ",0,,\n", 1),
    "titles": "Week 3, exercise 2\nRows:,4\n\n" + CLEAN,
    "comments": "# made in 2024\n" + CLEAN.replace("1\n-", "1 # checked\n# 9,9,1\n-"),
    "MATLAB's comments": CLEAN.replace("1\n-", "1\n% two more\n-") + "\x1a",
    "numpy's header": "# " + CLEAN,
    "units": "a,b,c\nmm,kg,\n" + BODY,
    "groups": "Size,,Result\n" + CLEAN,
    "totals": CLEAN + "Total,8.75,2\n",
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "Markdown": "| a | b | c |\n|---|---|---|\n"
    + "".join(f"| {line.replace(',', ' | ')} |\n" for line in BODY.split()),
    "real minus": CLEAN.replace("-", "−"),
    "accountants' minus": CLEAN.replace("-2.25", "(2.25)").replace("-0.5", "0.5-"),
    "full width": CLEAN.replace("7.75", "７．７５"),
    "labels with decimals": CLEAN.replace(",1\n", ",1.000000\n", 1).replace(",0\n", ",0e0\n"),
    "pandas' index": ",a,b,c\n" + "".join(f"{k},{line}\n" for k, line in enumerate(BODY.split())),
    "R's row names": '"a" "b" "c"\n'
    + "".join(f'"{k}" {line.replace(",", " ")}\n' for k, line in enumerate(BODY.split(), 1)),
    "Orange": "a\tb\tc\nc\tc\td\n\t\tclass\n" + BODY.replace(",", "\t"),
    "ARFF": "% note\n@RELATION r\n@ATTRIBUTE a REAL\n@attribute 'b' numeric\n@attribute c{0,1}\n"
    f"\n@DATA\n% 1,1,1\n{BODY}",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_result(form):
    dataset, dropped, notes, _words = imported(FORMS[form])
    assert dataset.points.tolist() == POINTS
    assert (dataset.classes, dataset.labels.tolist()) == ((0, 1), [0, 1, 0, 1])
    assert (dataset.columns, dataset.label_name, dropped) == (("a", "b"), "c", ())
    assert notes[0] == "Classification of “c” by “a”, “b”."


@pytest.mark.parametrize(
    "text",
    [BODY, european(BODY, ";"), european(BODY, " "), "Some title\n" + BODY, "0,1,2\n" + BODY],
)
def test_without_names_the_first_row_of_data_is_kept(text):
    assert imported(text).dataset.points.tolist() == POINTS


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *((encoding, ("否", "是")) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")),
        ("gbk", ("否", "是")),
        ("gbk", ("狗", "猫")),
        ("gbk", ("A类", "B类")),
        ("cp1252", ("grün", "weiß")),
        ("cp1251", ("да", "нет")),
    ],
)
def test_class_names_survive_among_thousands_of_digits(tmp_path, encoding, names):
    path = tmp_path / "t.csv"
    rows = "".join(f"{k / 7},{k / 3},{names[k % 2]}\n" for k in range(500))
    path.write_bytes(f"x,y,label\n{rows}".encode(encoding))
    dataset = imported(path).dataset
    assert (dataset.classes, dataset.columns) == (names, ("x", "y"))


@pytest.mark.parametrize(
    ("cells", "classes", "labels"),
    [
        (["Cat", " cat ", "dog", "Cat"], ("Cat", "dog"), [0, 0, 1, 0]),
        (["+1", "−1", "1.0", "-1"], (-1, 1), [1, 0, 1, 0]),
        (["10", "9", "10", "9"], (9, 10), [1, 0, 1, 0]),
        (["+", "-", "+", "-"], ("+", "-"), [0, 1, 0, 1]),
        (["none", "soft", "none", "hard"], ("hard", "none", "soft"), [1, 2, 1, 0]),
        (["0", "-", "1", "?"], (0, 1), [0, 1]),
        (["(1)", "(2)", "(1)", "(2)"], ("(1)", "(2)"), [0, 1, 0, 1]),
        (["é", "e\u0301", "a", "a"], ("a", "é"), [1, 1, 0, 0]),
    ],
)
def test_spellings_of_classes(cells, classes, labels):
    rows = "".join(f"{x},{y},{cell}\n" for (x, y), cell in zip(POINTS, cells, strict=True))
    dataset = imported("a,b,label\n" + rows).dataset
    assert (dataset.classes, dataset.labels.tolist()) == (classes, labels)


def test_only_rows_that_lack_a_chosen_column_are_dropped_and_lines_are_the_files():
    text = (
        "# survey\n"
        "a,b,note,label\n"
        "NA,NA,,cat\n"
        '1.5,2,"two\nlines",cat\n'
        "\n"
        "2.5,3,,dog\n"
        "#N/A,4,x,dog\n"
        "about 3,5,x,cat\n"
        "4,5,6,x,dog\n"
        "5.5,inf,x,dog\n"
        "6.5,7,x\n"
        "1_0,7,x,dog\n"
        "7.5,8,NA,cat\n"
        "8.5,9,,dog\n"
    )
    dataset, dropped, notes, _words = imported(text, columns="a,b")
    assert dataset.points[:, 0].tolist() == [1.5, 2.5, 7.5, 8.5]
    assert dropped == (3, 8, 9, 10, 11, 12, 13)
    assert "Dropped 7 of 11 rows, by line: 3, 8–13." in notes
    assert "Too many or too few cells, by line: 10." in notes
    assert "No usable number in “a”, such as “about 3”, by line: 9, 13." in notes


def test_a_short_row_between_spaces_is_not_shifted_into_place():
    dataset, dropped, _notes, _words = imported("1.5 2.5 9 0\n2.5 3.5 8 1\n3.5 7 1\n4.5 1.5 6 0\n")
    assert (len(dataset), dropped) == (3, (3,))


@pytest.mark.parametrize(
    ("text", "values", "note"),
    [
        ('a,b,c\n"3,750",1.5,p\n"1,200",2.5,q\n', [3750, 1200], "3,750 was read as 3750"),
        ("a;b;c\n3.750;1,5;p\n1.200;2,5;q\n", [3750, 1200], "3.750 was read as 3750"),
        ("a;b;c\n3,750;1;p\n1,200;2;q\n", [3.75, 1.2], "3,750 was read as 3.75"),
        ("a,b,c\n3 mm,1.5,p\n4mm,2.5,q\n5 cm,1,p\n6 mm,1,q\n", [3, 4, 6], "such as “5 cm”"),
    ],
)
def test_a_doubtful_reading_is_stated(text, values, note):
    dataset, _dropped, notes, _words = imported(text)
    assert dataset.points[:, 0].tolist() == values
    assert note in " ".join(notes)


@pytest.mark.parametrize(
    ("text", "first_point", "classes"),
    [
        ("1 3 3 1\n2 4 3 1\n3 1 1 -1\n", [3, 3], (-1, 1)),
        ("name,h,w,sex\nAnn,1.6,55,F\nBob,1.8,80,M\nCy,1.7,70,M\n", [1.6, 55], ("F", "M")),
        (
            "colour,x,y\n#ff0000,1.5,2\n#00ff00,2.5,1.5\n#ff0000,1,3\n",
            [1.5, 2],
            ("#00ff00", "#ff0000"),
        ),
        ("1,1,yes\n0,0,no\n0,1,no\n1,0,no", [1, 1], ("no", "yes")),
    ],
)
def test_tiny_tables_from_textbooks(text, first_point, classes):
    dataset = imported(text).dataset
    assert (dataset.points[0].tolist(), dataset.classes) == (first_point, classes)


def test_a_total_is_no_class_but_average_can_be_one():
    rows = "class,a,b\ngood,1.5,2\naverage,2.5,1\ngood,3,4\n"
    assert imported(rows + "Total,7,7\n").dataset.class_counts == [1, 2]
    assert imported(rows + "average,7,7\n").dataset.class_counts == [2, 2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no rows"),
        ("a,b,c\n", "no rows"),
        ("Dear all,\nsee you at 10.\nBest\n", "two columns|no rows|No column"),
        ("a\n1\n3\n", "at least two columns"),
        ("+,x1,x2,,-,x1,x2\n,5,6,,,1,2\n,6,5,,,2,0\n,7,7,,,0,1\n", "side by side"),
        ("x1,0,0,1,1\nx2,0,1,0,1\ny,0,1,1,0\n", "Transpose"),
        ("1.5 2 3 4\n5 6\n" * 9, "each point on one line"),
        ("-1 1:0.79 2:2.6\n+1 1:2.69 2:4.15\n", "LIBSVM file.*CSV"),
        ("MATLAB 5.0 MAT-file, Platform: posix", "MATLAB .mat file.*CSV"),
        ('[{"a": 1, "b": 2},\n{"a": 2, "b": 3}]', "JSON file.*CSV"),
        (CLEAN.replace("4.5,1", '4.5,"1'), "quotation mark on line 3"),
        ("a,b,c\n1,5,2,5,0\n3,5,4,5,1\n", "3 names, but the rows have 5"),
        ("a,b,c\n" + "".join(f"{k}.5,1.5,k{k % 11}\n" for k in range(33)), "11 different values"),
        ("@relation r\n@attribute a real\n@data\n{0 1, 2 1}\n", "sparse"),
    ],
)
def test_refusals_name_the_cause(text, cause, tmp_path):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(ValueError, match=cause):
        imported(tmp_path / "t.csv")


def test_numpys_own_files_are_refused_by_name(tmp_path):
    np.savez(tmp_path / "t.npz", X=POINTS, y=[0, 1, 0, 1])
    np.save(tmp_path / "t.npy", POINTS)
    for ending in ("npz", "npy"):
        with pytest.raises(ValueError, match=f"NumPy .{ending} file.*CSV"):
            read_tables(tmp_path / f"t.{ending}")


@pytest.mark.parametrize("first", ["4,2,finch,wren", "4,2,finch", "4,2", "4,3"])
def test_a_first_line_of_counts_is_no_point(first):
    dataset, dropped, notes, _words = imported(f"{first}\n{BODY}")
    assert (dataset.points.tolist(), dataset.classes, dropped) == (POINTS, (0, 1), ())
    assert notes[-1].endswith("by line: 1.")


@pytest.mark.parametrize("delimiter", [",", ";", "\t", " "])
@pytest.mark.parametrize("header", ["", "colour,size,ripe\n"])
def test_a_table_of_words_alone(delimiter, header):
    rows = "red,big,yes\nblue,big,no\nred,small,yes\nblue,small,no\n"
    dataset = imported((header + rows).replace(",", delimiter)).dataset
    assert dataset.points.tolist() == [[0, 1, 1, 0], [1, 0, 1, 0], [0, 1, 0, 1], [1, 0, 0, 1]]
    assert dataset.labels.tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize("delimiter", [",", ";", "\t", " "])
@pytest.mark.parametrize("header", ["", "x,y\n", "Week 3\nsize,price\n"])
def test_a_table_with_one_input(delimiter, header):
    dataset = imported((header + "1,2.5\n2,4.25\n3,6\n4,8.5\n").replace(",", delimiter)).dataset
    assert dataset.points.tolist() == [[1], [2], [3], [4]]
    assert dataset.labels.tolist() == [[2.5], [4.25], [6], [8.5]]


def test_the_encoding_can_be_given(tmp_path):
    path = tmp_path / "t.csv"
    path.write_bytes("a,b,c\n1.5,2,录取\n2.5,1,未录取\n".encode("gbk"))
    (table,) = read_tables(path, "gbk")
    assert points_of(table, propose(table)).dataset.classes == ("录取", "未录取")
    for encoding, cause in (("ascii", "Line 2 is not valid"), ("hex", "no encoding called")):
        with pytest.raises(ValueError, match=cause):
            read_tables(path, encoding)


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ({"columns": "a,z"}, "no column “z”. The columns are: 1 a, 2 b, 3 c, 4 d"),
        ({"columns": "1-5"}, "no column “1-5”"),
        ({"columns": "a,1"}, "must be different"),
        ({"columns": "a,c", "label": "c"}, "must be different"),
        ({"label": "d", "task": "regression"}, "does not hold numbers"),
        ({"label": "a,b", "task": "classification"}, "a 1 in one of them"),
        ({"label": "1-4"}, "No column is left"),
    ],
)
def test_bad_choices(names, cause):
    with pytest.raises(ValueError, match=cause):
        imported("a,b,c,d\n1.5,2,0,p\n2.5,3,1,q\n", **names)


def test_the_row_limit_is_exact():
    rows = "1.5,2,0\n2.5,3,1\n" * 100_000
    assert len(pasted_table("a,b,c\n" + rows).lines) == 200_000
    with pytest.raises(ValueError, match="200,000 rows"):
        pasted_table(rows + "1,1,1\n")


def test_files_that_cannot_be_tables(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(100_000_001)
    (tmp_path / "image.csv").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 8)
    for name, cause in (("big.csv", "100 MB"), ("image.csv", "not a table"), ("no", "be read")):
        with pytest.raises(ValueError, match=cause):
            read_tables(tmp_path / name)


def test_exported_points_import_again(tmp_path):
    points = np.random.default_rng(0).normal(size=(40, 2))
    names = ("-a", "=1+1", 'say "hi", 猫')
    dataset = Dataset.of(points, np.arange(40) % 3, names, label_name="@pet").split(0.3, 1)
    export_points(tmp_path / "points.csv", dataset)
    again = imported(tmp_path / "points.csv").dataset
    assert (again.classes, again.columns, again.label_name) == (names, dataset.columns, "@pet")
    assert np.array_equal(again.points, points)
    assert np.array_equal(again.labels, dataset.labels)


def test_penguins_come_with_their_credit():
    table = penguins()
    dataset, dropped, notes, _words = points_of(table, propose(table))
    assert (dataset.label_name, len(dataset), len(dropped)) == ("species", 333, 11)
    without_sex = points_of(table, propose(table, columns_named(table, "2-6")))
    assert (without_sex.dataset.class_counts, without_sex.dropped) == ([151, 68, 123], (5, 273))
    assert "Kristen Gorman" in notes[-1]


@pytest.mark.parametrize(
    ("line", "cells"),
    [
        ("1,5;2,5", ["1,5", "2,5"]),
        ("0,5，0,4，2", ["0,5", "0,4", "2"]),
        ("0,3\tNA", ["0,3", "NA"]),
        ("1.5,a;b;c;d", ["1.5", "a;b;c;d"]),
        ("0,5;Smith, John", ["0,5", "Smith, John"]),
        ('"1,5","a;b"', ["1,5", "a;b"]),
        ("3.5\tc|d|e", ["3.5", "c|d|e"]),
    ],
)
def test_the_delimiter_is_told_from_marks_inside_cells(line, cells):
    assert list(grid_of_text(f"{line}\n" * 4).rows[0]) == cells
