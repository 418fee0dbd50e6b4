from importlib.resources import files

import numpy as np
import pytest

import perceptron_gui
from perceptron_gui.core.digits import SHAPE, load_digits
from perceptron_gui.core.pictures import (
    centred,
    ink_size,
    render_centred,
    render_in_place,
    resized,
    shifted,
    usual_fill,
)
from tests.strokes import HELD_OUT


def centre_of_mass(picture):
    return [np.average(places + 0.5, weights=picture) for places in np.indices(picture.shape)]


def test_a_drawing_is_the_same_at_any_size_and_place():
    for digit in HELD_OUT[::10]:
        picture = render_centred(digit["strokes"], SHAPE)
        for scale in (0.001, 37):
            moved = [np.array(stroke) * scale - 900 for stroke in digit["strokes"]]
            assert np.abs(render_centred(moved, SHAPE) - picture.astype(int)).max() <= 1
        assert centre_of_mass(picture) == pytest.approx([10, 10], abs=0.05)


def test_a_line_a_dot_and_nothing():
    line = render_centred([[(5, 0), (5, 80)]], SHAPE) / 255
    assert line[10].sum() == pytest.approx(2, abs=0.05)
    between_round_ends = 20 * 20 / 24 - 2
    assert line.sum() == pytest.approx(2 * between_round_ends + np.pi, rel=0.02)
    for dot in ([(3, 4)], [(3, 4), (3, 4)]):
        assert render_centred([dot], SHAPE).sum() / 255 == pytest.approx(np.pi, abs=0.2)
    for nothing in ([], [[]]):
        assert not render_centred(nothing, SHAPE).any()
        assert not render_in_place(nothing, SHAPE, (1, 1)).any()


def test_in_place_the_pad_is_mapped_onto_the_picture():
    expected = np.zeros(SHAPE)
    expected[4:6] = 255
    picture = render_in_place([[(-50, 50), (250, 50)]], SHAPE, (200, 200))
    assert picture == pytest.approx(expected, abs=6)
    assert not render_in_place([[(-50, -50), (-50, 400)]], SHAPE, (200, 200)).any()


def test_a_shift_loses_what_leaves():
    picture = np.arange(1, 7, dtype=np.uint8).reshape(2, 3)
    assert shifted(picture, 1, 0).tolist() == [[0, 1, 2], [0, 4, 5]]
    assert shifted(picture[None], -1, -1).tolist() == [[[5, 6, 0], [0, 0, 0]]]
    assert not any(shifted(picture, right, 0).any() for right in (-9, -4, -3, 3, 4, 9))


def test_centring_scales_the_ink_and_cuts_nothing_off():
    picture = np.zeros((90, 70), np.uint8)
    assert not centred(picture, SHAPE).any()
    picture[3:43, 50:70] = 255
    expected = np.zeros((28, 28))
    expected[4:24, 9:19] = 255
    assert (centred(picture, (28, 28), fill=20 / 28) == expected).all()
    picture[85:87, 55:65] = 255  # light, and far from the centre of mass
    lopsided = centred(picture, SHAPE)
    assert lopsided[-1].any() and not lopsided[-2].any()
    assert ink_size(lopsided) <= 14


def test_the_usual_fill_is_the_median_size_of_the_ink_in_pictures_that_have_any():
    pictures = np.zeros((5, 10, 12), np.uint8)
    pictures[0, 2:5, 3] = 255
    pictures[1, 9, 6:] = 40
    pictures[1, 0, 0] = 5  # too faint to count
    pictures[2, :9, :2] = 255
    assert [ink_size(picture) for picture in pictures] == [3, 6, 9, 0, 0]
    assert usual_fill(pictures) == 6 / 10


def test_resizing_takes_means_and_keeps_proportions():
    picture = np.array([[0, 100, 8, 8], [100, 200, 8, 8]], np.uint8)
    assert resized(picture, (3, 2)).tolist() == [[0, 0], [100, 8], [0, 0]]


def test_the_built_in_digits():
    pictures, labels = load_digits()
    assert pictures.shape == (8000, 20, 20) and pictures.dtype == np.uint8
    assert np.bincount(labels).tolist() == [800] * 10
    assert len(set(labels[:60])) == 10
    assert len(np.unique(pictures, axis=0)) == 8000
    assert not pictures.flags.writeable
    assert usual_fill(pictures) == pytest.approx(20 / 24, abs=0.05)
    assert len((files("perceptron_gui.resources") / "datasets/digits.npz").read_bytes()) < 10**6


def test_a_network_trained_on_them_reads_other_writers():
    pictures, labels = load_digits()
    settings = {"optimizer": "momentum", "lr": 0.2, "batch_size": 200, "l2": 0.0005, "epochs": 10}
    inputs = pictures.reshape(-1, 400) / 255
    run = perceptron_gui.train(
        inputs, labels, hidden=(32,), init="small", standardize=False, **settings
    )
    drawn = np.array([render_centred(digit["strokes"], SHAPE).ravel() for digit in HELD_OUT])
    assert run.validation_accuracy > 0.92
    assert np.mean(run.predict(drawn / 255) == [digit["label"] for digit in HELD_OUT]) > 0.9
