"""Tables of pixels: the label is found at either end, and is never a blank pixel."""

import numpy as np
import pytest

from perceptron_gui.files.tables.points import points_of
from perceptron_gui.files.tables.proposal import propose
from perceptron_gui.files.tables.reading import pasted_table

HEADERS = {
    "none": lambda count: [],
    "names": lambda count: [[f"p{k}" for k in range(count)]],
    "numbers": lambda count: [range(count)],
}


def pictures(digits, shape=(8, 8), white=255, speck=False):
    """Each digit is a bar in its own place; with `speck`, the corners of one picture are lit."""
    images = np.zeros((len(digits), *shape), dtype=int)
    for image, digit in zip(images, digits, strict=True):
        image[1:-1, 1 + digit % (shape[1] - 2)] = white
    if speck:
        images[1, 0, 0] = images[1, -1, -1] = 1
    return images.reshape(len(digits), -1)


def table_of(rows, header="none"):
    lines = [*HEADERS[header](rows.shape[1]), *rows]
    return pasted_table("".join(",".join(map(str, line)) + "\n" for line in lines))


@pytest.mark.parametrize("header", HEADERS)
@pytest.mark.parametrize("digits", [[0, 1] * 15, [3, 8] * 15, list(range(10))], ids=str)
@pytest.mark.parametrize(("shape", "white"), [((28, 28), 255), ((8, 8), 1), ((9, 7), 255)])
def test_the_label_is_found_at_either_end_and_every_pixel_stays(header, digits, shape, white):
    for speck in (False, True):
        pixels = pictures(digits, shape, white, speck)
        for parts in ([digits, pixels], [pixels, digits]):
            table = table_of(np.column_stack(parts), header)
            dataset = points_of(table, propose(table)).dataset
            assert [dataset.classes[k] for k in dataset.labels] == digits
            assert np.array_equal(dataset.points, pixels)


def test_a_rare_class_is_not_taken_for_a_blank_pixel():
    digits = [1] * 2 + [0] * 28
    table = table_of(np.column_stack([digits, pictures(digits)]))
    assert propose(table).labels == table.columns[:1]


@pytest.mark.parametrize("speck", [False, True])
@pytest.mark.parametrize("shape", [(8, 8), (7, 5), (5, 10)])
def test_pictures_without_a_label_are_a_question(shape, speck):
    assert not propose(table_of(pictures([0, 1, 2] * 10, shape, speck=speck))).labels


@pytest.mark.parametrize("speck", [False, True])
def test_small_pictures_are_a_question(speck):
    digits = [0, 1, 2] * 10
    table = table_of(np.column_stack([digits, pictures(digits, (7, 5), speck=speck)]))
    choice = propose(table)
    assert not choice.labels and table.columns[0] in choice.candidates
