"""Which columns become inputs, which the label, and when the reader asks."""

import numpy as np
import pytest

from perceptron_gui import train
from perceptron_gui.analysis.telling import telling_pair
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.held_out import with_test_file
from perceptron_gui.files.tables.points import points_of
from perceptron_gui.files.tables.proposal import columns_named, propose
from perceptron_gui.files.tables.reading import pasted_table

ROWS = 60
NOISE = np.random.default_rng(0).random((ROWS, 100))
KINDS = {
    "real": lambda k, r: round(10 * r, 2),
    "telling": lambda k, r: round(5 * (k % 2) + r, 2),
    "rising": lambda k, r: 300 + 20 * k + int(90 * r),
    "price": lambda k, r: 100 * int(1000 + 4000 * r),
    "count": lambda k, r: k + 1,
    "shuffled": lambda k, r: k * 7 % ROWS,
    "miles": lambda k, r: int(90_000 * r * r),
    "income": lambda k, r: 20_001 + 30_000 * (k % 2) + int(20_000 * r),
    "ticket": lambda k, r: f"PC {k}" if k % 4 == 0 else 17_000 + 7 * k,
    "third": lambda k, r: "lmh"[k // 2 % 3],
    "one": lambda k, r: 1,
    "code": lambda k, r: 1_000_000 + k * 7919 % 1000,
    "score": lambda k, r: int(10 * r) + 1,
    "rooms": lambda k, r: int(4 * r) + 2,
    "eleven": lambda k, r: k % 11,
    "pixel": lambda k, r: int(256 * r),
    "bit": lambda k, r: k % 2,
    "flag": lambda k, r: int(2 * r),
    "sorted": lambda k, r: 1 + 3 * k // ROWS,
    "word": lambda k, r: ("cat", "dog")[k % 2],
    "colour": lambda k, r: ("red", "green", "blue")[int(3 * r)],
    "vote": lambda k, r: "yn"[int(2 * r)],
    "doors": lambda k, r: ("2", "3", "4", "5more")[int(4 * r)],
    "year": lambda k, r: 2007 + k % 3,
    "date": lambda k, r: f"2024-01-{k % 9 + 10}",
    "text": lambda k, r: f"remark {'abcdefgh'[k % 8]}{'abcdefgh'[k // 8]}",
    "rare": lambda k, r: "" if k % 4 else round(r, 2),
    "early": lambda k, r: "" if k < 25 else round(r, 2),
    "late": lambda k, r: "" if k > 32 else round(r, 2),
    "change": lambda k, r: round((k % 2 - 0.5) * (r + 0.01), 3),
    "split": lambda k, r: ("training", "validation")[k % 3 == 0],
    **{f"hot{j}": lambda k, r, j=j: int(k % 3 == j) for j in range(3)},
}


def table_with(header, kinds):
    rows = (
        ",".join(str(KINDS[kind](k, NOISE[k, j])) for j, kind in enumerate(kinds.split()))
        for k in range(ROWS)
    )
    table = pasted_table("\n".join([header, *rows]))
    assert len(table.lines) == ROWS
    return table


def numbers(columns):
    return [column.position + 1 for column in columns]


@pytest.mark.parametrize(
    ("header", "kinds", "inputs", "label"),
    [
        ("", "real real real real bit", [1, 2, 3, 4], 5),
        ("", "real bit", [1], 2),
        ("", "count real real bit", [2, 3], 4),
        ("", "shuffled real real bit", [2, 3], 4),
        ("", "code score score score bit", [2, 3, 4], 5),
        ("", "price real real bit", [1, 2, 3], 4),
        ("", "miles real real word", [1, 2, 3], 4),
        ("", "income real real word", [1, 2, 3], 4),
        ("", "bit telling real", [2, 3], 1),
        ("", "code word telling real", [3, 4], 2),
        ("", "flag flag bit", [1, 2], 3),
        ("", "real rare flag word", [1, 3], 4),
        ("", "flag real real real real word", [1, 2, 3, 4, 5], 6),
        ("", "score score score score bit", [1, 2, 3, 4], 5),
        ("a,b,c,loan_status", "colour real real bit", [1, 2, 3], 4),
        ("", "flag real real word", [1, 2, 3], 4),
        ("", "colour doors colour word", [1, 2, 3], 4),
        ("", "score" + " pixel" * 60, list(range(2, 62)), 1),
        ("编号,密度,含糖率,好瓜", "count real real word", [2, 3], 4),
        ("a,PassengerId,b,c", "real code real bit", [1, 3], 4),
        ("a,ticket,c", "real ticket bit", [1], 3),
        ("#,a,b,c", "count real real bit", [2, 3], 4),
        ("row.names,a,y", "count real bit", [2], 3),
        ("hours,mark,pass", "count real bit", [1, 2], 3),
        ("index,b,c", "real real bit", [1, 2], 3),
        ("area,b,c,d", "rising real real bit", [1, 2, 3], 4),
        ("bird,a,b,year", "word telling real year", [2, 3, 4], 1),
        ("Class,a,b,sex", "colour real real word", [2, 3, 4], 1),
        ("y,x1,x2", "bit real flag", [2, 3], 1),
        ("x,y,pet,set", "real score word split", [1, 2], 3),
        ("a,b,pet,code", "real real word bit", [1, 2], 3),
        ("a,b,p,q", "real real colour word", [1, 2, 3], 4),
        ("2019,2020,label", "real real word", [1, 2], 3),
    ],
)
def test_classes(header, kinds, inputs, label):
    choice = propose(table_with(header, kinds))
    assert (numbers(choice.inputs), numbers(choice.labels)) == (inputs, [label])
    assert choice.task == "classification"


@pytest.mark.parametrize(
    ("header", "kinds", "inputs", "targets"),
    [
        ("", "count real", [1], [2]),
        ("", "rooms real", [1], [2]),
        ("", "one real real", [1, 2], [3]),
        ("", "rising rooms price", [1, 2], [3]),
        ("", "real flag real real", [1, 2, 3], [4]),
        ("x,y,z", "real real real", [1, 2], [3]),
        ("y,x", "real real", [2], [1]),
        ("id,width,weight", "count real rising", [2], [3]),
        ("spend,region,profit", "real colour real", [1, 2], [3]),
        ("a,b,Remarks", "real real colour", [1], [2]),
        ("target,a,b", "real real real", [2, 3], [1]),
        ("x1,x2,y1,y2", "real real real real", [1, 2], [3, 4]),
    ],
)
def test_quantities(header, kinds, inputs, targets):
    choice = propose(table_with(header, kinds))
    assert (numbers(choice.inputs), numbers(choice.labels)) == (inputs, targets)
    assert choice.task == "regression"


@pytest.mark.parametrize(
    ("header", "kinds", "candidates"),
    [
        ("a,b,pet,sex", "real real colour word", [3, 4]),
        ("price,area,rooms", "price real rooms", [1, 3]),
        ("price,area,age", "price real real", [1, 3]),
        ("a,pet,b", "real word real", [2, 3]),
        ("a,left,band", "telling bit third", [2, 3]),
        ("survived,class,a", "bit colour real", [1, 2]),
        ("", "word vote vote vote", [1, 4]),
        ("", "colour real real pixel", [1, 4]),
        ("", "real real rooms text", [1, 2, 3]),
        ("", "flag rare real third flag bit", [1, 6]),
        ("", "colour flag real bit", [1, 4]),
        ("", "sorted rising real pixel", [1, 4]),
        ("", "rooms rising price", [1, 3]),
        ("", "real real one", [1, 2]),
        ("a,b,label", "real bit one", [1, 2]),
        ("", "real real rare", [1, 2]),
    ],
)
def test_an_ambiguous_label_is_a_question(header, kinds, candidates):
    table = table_with(header, kinds)
    choice = propose(table)
    assert numbers(choice.candidates) == candidates
    with pytest.raises(UserError, match="Which column is to be predicted"):
        points_of(table, choice)
    answered = points_of(table, propose(table, labels=choice.candidates[:1]))
    assert answered.dataset.label_name == choice.candidates[0].name


def test_eleven_numbered_classes_are_no_quantity_unless_the_user_says_so():
    table = table_with("", "real real eleven")
    with pytest.raises(UserError, match=r"11 different values.*choose regression"):
        points_of(table, propose(table))
    dataset = points_of(table, propose(table, task="regression")).dataset
    assert dataset.labels[:, 0].tolist() == [k % 11 for k in range(ROWS)]


def test_a_short_table_is_a_quantity_or_a_question():
    assert (
        propose(pasted_table("size,cost\n50,150\n70,210\n90,250\n120,330\n")).task == "regression"
    )
    table = pasted_table("0.5,0\n1.5,1\n2,2\n4,3\n")
    with pytest.raises(UserError, match="classes, or a quantity"):
        points_of(table, propose(table))


def test_columns_of_zeros_and_ones_give_one_class_each():
    table = table_with("a,p,q,r", "real hot0 hot1 hot2")
    dataset = points_of(table, propose(table)).dataset
    assert (dataset.columns, dataset.classes) == (("a",), ("p", "q", "r"))
    assert dataset.labels.tolist() == [k % 3 for k in range(ROWS)]


def test_what_is_left_out_has_its_reason_and_can_be_asked_for():
    table = table_with(
        "id,note,when,deck,a,b,alive,label", "code text date rare early late word bit"
    )
    dataset = points_of(table, propose(table)).dataset
    assert dataset.columns == ("a",)
    assert dataset.left_out == {
        "id": "it is an ID or a row number",
        "note": "it is free text, with 60 different values",
        "when": "it holds dates or times",
        "deck": "it has no value in 45 of 60 rows",
        "b": "it has no value in 27 of 60 rows",
        "alive": "it repeats the label",
    }
    asked = points_of(table, propose(table, columns_named(table, "id,alive"))).dataset
    assert asked.columns == ("id", "alive=cat", "alive=dog")
    assert asked.left_out["a"] == "not chosen"


@pytest.mark.parametrize(
    ("header", "kinds", "named"),
    [
        ("a,b,today,label", "real real change word", True),
        ("a,b,today,label", "real real real word", False),
        ("a,today,label", "real change word", False),  # a plane shows it by itself
        ("a,b,today,label", "real telling change word", False),  # classes that lie far apart
    ],
)
def test_an_input_that_gives_the_label_away_is_named(header, kinds, named):
    table = table_with(header, kinds)
    imported = points_of(table, propose(table))
    assert "today" in imported.dataset.columns
    assert any("“today” alone gives the class" in note for note in imported.notes) == named


def test_a_gappy_column_is_not_gathered_again_for_each_gap(monkeypatch):
    table, cells, asked = table_with("a,b,label", "early real bit"), Column.cells.fget, []
    choice = propose(table)
    monkeypatch.setattr(Column, "cells", property(lambda c: asked.append(c) or cells(c)))
    assert len(points_of(table, choice).dropped) == 25 and len(asked) < 5


def test_short_rows_under_a_huge_header_are_refused_before_they_are_filled_up():
    header = ",".join(f"c{k}" for k in range(5000))
    with pytest.raises(UserError, match="10,001 points with 5,000 columns"):
        pasted_table(header + "\n1,2,3" * 10_001)


@pytest.mark.filterwarnings("error")
def test_numbers_that_are_too_large_are_not_called_missing():
    table = pasted_table("a,b,label\n1e300,1.5,0\n2e300,2.5,1\n-3e300,4,0\n")
    assert points_of(table, propose(table)).dataset.left_out == {
        "a": "it has numbers beyond ±1e+30, which are too large"
    }
    with pytest.raises(UserError, match=r"“a” are too large, beyond ±1e\+30, by line: 2–4"):
        points_of(table, propose(table, columns_named(table, "a,b")))
    table = pasted_table("x,y\n1,1e300\n2,2.5e300\n3,9e999\n")
    with pytest.raises(UserError, match=r"“y” \(it has numbers beyond"):
        points_of(table, propose(table))


@pytest.mark.parametrize(
    ("y", "task"),
    [
        ([2.1, 3.9, 6.2, 7.8], "regression"),
        ([150, 210, 250, 330], "regression"),
        ([0, 1, 1, 0], "classification"),
        ([0.1, 0.9, 0.9, 0.1], "classification"),
        ([3, 5, 7] * 4, "classification"),
        ([0.5, 1, 2] * 4, None),
        ([0, 1, 2, 3], None),
    ],
)
def test_a_table_and_python_agree_on_the_task(y, task):
    table = pasted_table("a,label\n" + "".join(f"{k}.5,{value}\n" for k, value in enumerate(y)))
    assert propose(table).task == task
    x = np.arange(len(y))[:, None]
    if task:
        assert train(x, y, epochs=1).task == task
    else:
        with pytest.raises(ValueError, match='Give task="classification" or task="regression"'):
            train(x, y)
        assert train(x, y, task="classification", epochs=1).classes == sorted(set(y))


def test_in_a_short_table_different_values_make_no_copy_of_the_target():
    rows = "2600,20,550\n3000,15,565\n3200,18,610\n3600,30,595\n4000,8,760\n"
    assert numbers(propose(pasted_table("area,age,price\n" + rows)).inputs) == [1, 2]
    assert numbers(propose(pasted_table("price,area,age\n" + rows)).candidates) == [1, 3]


def test_an_arff_file_may_begin_with_a_long_description():
    head = "% a, long, story\n" * 2000 + "@attribute a real\n@attribute b {y,n}\n@data\n"
    assert [column.name for column in pasted_table(head + "1,y\n2,n\n").columns] == ["a", "b"]


def test_a_target_in_another_unit_is_left_out():
    rows = "".join(f"{r[0]:.2f},{r[1] * 1000:.3f},{r[1]:.6f}\n" for r in NOISE)
    assert numbers(propose(pasted_table("a,grams,kilos\n" + rows)).inputs) == [1]


def test_a_targets_logarithm_is_left_out_but_last_years_value_is_not():
    rows = "".join(f"{r[0] + r[1] / 9:.4f},{np.log(r[0]):.4f},{r[0]:.4f}\n" for r in NOISE)
    assert numbers(propose(pasted_table("last wage,logwage,wage\n" + rows)).inputs) == [1]


def test_an_input_of_a_truth_table_may_equal_the_label():
    table = pasted_table("0,0,1,0\n1,1,1,1\n1,0,1,1\n0,1,1,0\n")
    assert numbers(propose(table).inputs) == [1, 2, 3]


def test_words_become_inputs_in_their_columns_place():
    table = pasted_table(
        "a,sky,b,play\n1.5,sun,7,y\n2.5,rain,8,y\n3.5,Sun,9,n\n4,,1,n\n5,sun,2,n\n"
    )
    dataset, dropped, _notes, _words = points_of(table, propose(table))
    assert dataset.columns == ("a", "sky=rain", "sky=sun", "b")
    assert dataset.sources == ("a", "sky", "sky", "b")
    assert dataset.points.tolist() == [[1.5, 0, 1, 7], [2.5, 1, 0, 8], [3.5, 0, 1, 9], [5, 0, 1, 2]]
    assert dropped == (5,)


def test_a_word_that_recurs_among_a_few_numbers_costs_no_rows():
    table = table_with("doors,a,label", "doors real bit")
    dataset = points_of(table, propose(table)).dataset
    assert (len(dataset), dataset.columns[3]) == (ROWS, "doors=5more")


TRAINING = "a,sky,label\n1.5,sun,0\n2.5,rain,0\n3.5,sun,1\n4.5,fog,1\n"


def with_test(tmp_path, text, training=TRAINING):
    table = pasted_table(training)
    choice = propose(table)
    (tmp_path / "t.csv").write_text(text)
    return with_test_file(points_of(table, choice), table, choice, tmp_path / "t.csv")


@pytest.mark.parametrize(
    "text",
    [
        "a,sky,label\n7,sun,1\n8.5,rain,1\n",
        "Label;extra;SKY;a\n1.0;x;Sun;7\n1;y;rain;8,5\n",
        "7,sun,1\n8.5,rain,1\n",
    ],
)
def test_a_test_file_is_read_with_the_training_files_columns_and_words(tmp_path, text):
    dataset = with_test(tmp_path, text).dataset
    assert dataset.points[dataset.testing].tolist() == [[7, 0, 0, 1], [8.5, 0, 1, 0]]
    assert dataset.labels.tolist() == [0, 0, 1, 1, 1, 1]


def test_new_words_and_gaps_in_a_test_file_are_named(tmp_path):
    imported = with_test(tmp_path, "a,sky,label\n7,snow,1\n8,,0\n9,sun,0\n")
    assert imported.dataset.points[4:].tolist() == [[7, 0, 0, 0], [9, 0, 0, 1]]
    notes = " ".join(imported.notes)
    assert "Test file t.csv: “sky” has words that no training point has: “snow”." in notes
    assert "Test file t.csv: No value in “sky”, by line: 3." in notes


def test_a_test_file_for_regression(tmp_path):
    dataset = with_test(tmp_path, "9,1.25\n", "1,2.5\n2,4.5\n3,7.5\n").dataset
    assert (dataset.points[-1], dataset.labels[-1], dataset.testing.sum()) == (9, 1.25, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,sky\n7,sun\n8,rain\n", "lacks “label”"),
        ("7,1\n8,0\n", "has 2 columns, but the training file has 3"),
        ("a,sky,label\n7,sun,1\n8,sun,2\n", "classes that no training point has: “2”, by line: 3"),
        ("sun,7,1\nrain,8,0\n", "No usable number in “column 1”"),
    ],
)
def test_a_test_file_that_does_not_fit(tmp_path, text, cause):
    with pytest.raises(UserError, match=f"Test file t.csv: .*{cause}"):
        with_test(tmp_path, text)


def test_the_telling_pair_skips_noise_copies_and_flags():
    noise = NOISE[:, :4]
    target = 3 * noise[:, 3] + noise[:, 1]
    flag = target > 2
    points = np.column_stack([flag, noise, 2 * noise[:, 3], np.ones(ROWS)])
    assert telling_pair(Dataset.of_values(points, target)) in [(2, 4), (2, 5)]
    assert telling_pair(Dataset.of(points, flag, "ab")) in [(2, 4), (2, 5)]
    assert telling_pair(Dataset.of_values(points[:, :1], target)) == (0,)
