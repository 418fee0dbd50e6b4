"""From pictures that were read to a dataset."""

import numpy as np
import pytest

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.digits import load_digits
from perceptron_gui.errors import UserError
from perceptron_gui.files.pictures.dataset import dataset_of, notes_on, table_as_pictures
from perceptron_gui.files.pictures.picture_set import PictureSet

PICTURES, DIGITS = (part[:100] for part in load_digits())


def test_a_test_part_becomes_the_test_set_with_the_same_classes():
    late = DIGITS >= 5
    test = PictureSet(PICTURES[late], DIGITS[late].astype(str))
    dataset = dataset_of(PictureSet(PICTURES, DIGITS, test=test), "mine")
    assert dataset.classes == tuple(range(10))
    assert np.array_equal(dataset.labels[dataset.testing], DIGITS[late])
    assert np.array_equal(dataset.pictures_at(dataset.testing), PICTURES[late])
    assert np.array_equal(dataset.points[:100], PICTURES.reshape(100, -1) / 255)


def test_a_test_part_without_labels_is_left_out_with_a_note():
    found = PictureSet(PICTURES, DIGITS, test=PictureSet(PICTURES))
    assert len(dataset_of(found)) == 100
    assert "left out" in notes_on(found)[-1]


@pytest.mark.parametrize(
    ("found", "words"),
    [
        (PictureSet(PICTURES), "no labels"),
        (PictureSet(PICTURES, np.arange(100)), "100 classes"),
        (PictureSet(PICTURES, DIGITS % 2, test=PictureSet(PICTURES, DIGITS % 3)), "“2”"),
        (PictureSet(PICTURES, DIGITS, test=PictureSet(PICTURES[:, 1:], DIGITS)), "20×19"),
    ],
)
def test_unusable_pictures_are_refused(found, words):
    with pytest.raises(UserError, match=words):
        dataset_of(found)


def test_a_table_of_pixels_keeps_its_test_rows_on_the_same_scale():
    rows = PICTURES.reshape(100, -1) / 255
    table = Dataset.from_arrays(rows, DIGITS).with_test_points(rows[:5] / 5, DIGITS[:5], "t")
    dataset, notes = table_as_pictures(table, (20, 20))
    assert np.array_equal(dataset.pictures_at(~dataset.testing), PICTURES)
    assert dataset.pictures_at(dataset.testing).max() == 51
    assert dataset.picture.shades == (0, 1)
    assert "20×20" in notes[0]
