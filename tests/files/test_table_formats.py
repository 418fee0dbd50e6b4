"""Files are read as their formats say: CSV's quoting, and what ARFF and Orange declare."""

import csv
import io
import random
from pathlib import Path

import pytest

from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.points import points_of
from perceptron_gui.files.tables.proposal import propose
from perceptron_gui.files.tables.reading import pasted_table, read_tables

FILES = Path(__file__).parent / "fixtures" / "tables"
ZIP = ("a", "b", "zip=103", "zip=203", "zip=303")


def imported(source):
    table = pasted_table(source) if "\n" in source else read_tables(FILES / source)[0]
    return points_of(table, propose(table))


@pytest.mark.parametrize(
    ("name", "points", "inputs", "label", "classes"),
    [
        ("constant_last.csv", 20, ("x", "y", "batch"), "label", ("a", "b")),
        ("address.csv", 60, ("a", "b"), "label", (0, 1)),
        ("review.csv", 60, ("a", "b"), "label", (0, 1)),
        ("hashid.csv", 60, ("a", "b"), "label", (0, 1)),
        ("padded_comments.csv", 24, ("column 1", "column 2", "column 3"), "column 4", (0, 1)),
        ("serial_dates.csv", 24, ("length",), "kind", ("a", "b")),
        ("meta.tab", 120, ("a", "b"), "state", ("sick", "well")),
        ("short.tab", 120, ("a", "b"), "state", ("sick", "well")),
        ("oneline.tab", 120, ("a", "b"), "state", ("sick", "well")),
        ("trailing.arff", 120, ZIP, "class", ("no", "yes")),
        ("nominal.arff", 120, ZIP, "class", ("no", "yes")),
        ("hidden.xlsx", 120, ("a", "b", "helper"), "label", (0, 1)),
    ],
)
def test_small_files(name, points, inputs, label, classes):
    dataset = imported(name).dataset
    assert (len(dataset), dataset.columns) == (points, inputs)
    assert (dataset.label_name, dataset.classes) == (label, classes)


def test_pictures_and_hidden_cells():
    dataset = imported("ten_pictures.csv").dataset
    assert [dataset.classes[k] for k in dataset.labels] == [3, 8, 0, 5, 3, 6, 2, 8, 1, 0]
    assert "hidden rows or columns" in imported("hidden.xlsx").notes[-1]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("task_before_label.csv", "Which column is to be predicted.*cracks"),
        ("weights.arff", "Line 7 gives weights to the rows"),
        ("a\tn\tb\nc\tc\td\n\tweight\tclass\n1.5\t2\tp\n2.5\t1\tq\n", "row weights"),
        ("formulas.xlsx", "no stored results.*spreadsheet program"),
        ('a,b,c\n1.5,2,"p\n2.5,3,q\n3.5,1,"p\n4,2,q\n', "quotation mark on line 2"),
    ],
)
def test_refusals(source, cause):
    with pytest.raises(UserError, match=cause):
        imported(source)


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_whatever_the_csv_module_writes_is_read_back(delimiter, quoting):
    chance = random.Random(0)
    pieces = ["\n", "\n\n", "\n# no comment\n", "\n-----\n", "\n1,2,3", '"', ",", ";", " and so on"]
    for _trial in range(20):
        texts = ["note" + "".join(chance.choices(pieces, k=4)) + "." for _row in range(15)]
        rows = [[f"{k}.5", text, f"{k % 4}.25", "pq"[k % 2]] for k, text in enumerate(texts)]
        file = io.StringIO()
        writer = csv.writer(file, delimiter=delimiter, quoting=quoting)
        writer.writerows([["a", "text", "b", "label"], *rows])
        assert pasted_table(file.getvalue()).columns[0].rows == rows


def test_rows_that_are_commented_out_stay_comments():
    dataset = imported("a,b,label\n#1,2,p\n#2.5,1,q\n#3.5,1,q\n#4.5,2,p\n5,3,p\n6.5,1,q\n").dataset
    assert dataset.points.tolist() == [[5, 3], [6.5, 1]]


def test_what_an_arff_file_declares_wins_over_what_its_cells_look_like():
    head = (
        "@relation r\n@attribute 'the day' date 'yyyyMMdd'\n@attribute area {NA,EU} % sales\n"
        "@attribute cut {'5%','it\\'s 10%'}\n@attribute mark integer\n@data\n"
    )
    rows = (
        "20240101,NA,'5%',1 % isn't, sure\n20240102,EU,'5%',2\n20240103,NA,'it\\'s 10%',3\n" * 2
        + "20240104,?,'5%',1\n"
    )
    table = pasted_table(head + rows)
    dataset, dropped, _notes, _codings = points_of(table, propose(table, labels=table.columns[3:]))
    assert dataset.columns == ("area=EU", "area=NA", "cut=5%", "cut=it's 10%")
    assert (dataset.labels.ravel().tolist(), dropped) == ([1, 2, 3] * 2, (13,))


def test_oranges_types_hold_and_its_class_wins_over_a_name():
    head = "size\tdoors\tname\tlabel\nc\td\tstring\td\nclass\n"
    dataset = imported(head + "1\t2\tp\t0\n2\t4\tp\t1\n3\t2\tq\t1\n" * 2).dataset
    assert dataset.columns == ("doors=2", "doors=4", "label=0", "label=1")
    assert (dataset.target_names, list(dataset.left_out)) == (("size",), ["name"])


def test_oranges_row_of_flags_may_be_blank():
    dataset = imported("a\tb\tpet\nc\td\td\n\t\t\n1.5\t1\tp\n2.5\t2\tq\n3\t2\tp\n").dataset
    assert (len(dataset), dataset.columns) == (3, ("a", "b=1", "b=2"))


@pytest.mark.parametrize("header", ["", "one,two,label\n"])
def test_rows_of_letters_are_not_taken_for_oranges_types(header):
    assert len(imported(header + "c,d,c\nc,d,c\nc,m,i\nd,d,i\nd,m,c\n").dataset) == 5
