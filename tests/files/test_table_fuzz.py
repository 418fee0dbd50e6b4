"""Seeded random tables: ordinary ones give exactly their points, and damage never crashes."""

import random

import pytest

from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.layout import table_of
from perceptron_gui.files.tables.points import points_of
from perceptron_gui.files.tables.proposal import propose
from perceptron_gui.files.tables.text import grid_of_bytes

CLASSES = [("0", "1"), ("-1", "1"), ("no", "yes"), ("否", "是"), ("big cat", "dog", "eel")]


def read(data):
    table = table_of(grid_of_bytes(data), "fuzz")
    return points_of(table, propose(table))


def ordinary_table(chance):
    """A file's bytes, its points, their class names, and the lines that lack a value."""
    delimiter = chance.choice([",", ", ", ";", "; ", "\t", "|", " ", "   "])
    mark = "." if "," in delimiter else chance.choice(".,")
    classes, header = chance.choice(CLASSES), chance.random() < 0.6
    numbered, label_first = chance.random() < 0.3, chance.random() < 0.3
    quoted, digits = chance.random() < 0.2, chance.choice([1, 2, 3, 6])

    def line(number, x, y, label):
        cells = [number] * numbered + ([label, x, y] if label_first else [x, y, label])
        return delimiter.join(
            f'"{cell}"' if quoted or (" " in cell and not delimiter.strip(" ")) else cell
            for cell in cells
        )

    lines = chance.choice([[], [], ["Homework 3"], ["# by me, 2024", ""]])
    lines += [line("id", "len", "wide", "pet")] * header
    points, names, gaps = [], [], []
    for k in range(chance.choice([12, 40, 130])):
        point = [round(chance.gauss(0, 5), digits) for _axis in "xy"]
        cells = [f"{value:.{digits}f}".replace(".", mark) for value in point]
        name = classes[k % len(classes)]
        if chance.random() < 0.05:
            cells[chance.randrange(2)] = chance.choice(["NA", "?", "nan"])
            gaps.append(len(lines) + 1)
        else:
            points.append(point)
            names.append(name)
        lines += [line(str(k + 1), *cells, name)] + [""] * (chance.random() < 0.03)
    encoding = chance.choice(["utf-8", "utf-8-sig", "utf-16", "gbk"])
    return chance.choice(["\n", "\r\n"]).join(lines).encode(encoding), points, names, gaps


@pytest.mark.parametrize("seed", range(3))
def test_ordinary_tables_are_read_exactly(seed):
    chance = random.Random(seed)
    for _trial in range(60):
        data, points, names, gaps = ordinary_table(chance)
        dataset, dropped, _notes, _words = read(data)
        assert dataset.points.tolist() == points, data
        assert [dataset.class_names[k] for k in dataset.labels] == names, data
        assert list(dropped) == gaps, data


@pytest.mark.parametrize("seed", range(3))
def test_damage_gives_a_worded_refusal_or_points(seed):
    chance = random.Random(seed)
    pieces = [b'"', b"'", b",", b";", b"\n", b"\t", b"#", b"\0", b"\xff", b" ", b"9e999", b"Total"]
    for _trial in range(120):
        data = bytearray(ordinary_table(chance)[0][: chance.choice([8, 30, 80, 400])])
        for _edit in range(chance.randrange(6)):
            at = chance.randrange(len(data) + 1)
            data[at : at + chance.randrange(4)] = chance.choice(pieces)
        try:
            dataset, dropped, _notes, _words = read(bytes(data))
        except ValueError as refusal:
            # Ours are sentences; one that leaks from Python or a library is not.
            assert type(refusal) is UserError and str(refusal).endswith("."), data
        else:
            assert 0 < len(dataset) <= 1 + data.count(b"\n") + data.count(b"\r") - len(dropped)
