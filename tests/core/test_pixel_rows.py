"""Pictures stay bytes, however they are edited, and train as an array of their numbers would."""

import tracemalloc

import numpy as np
import pytest

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings


def random_pictures(count, side):
    pictures = np.random.default_rng(0).integers(256, size=(count, side, side), dtype=np.uint8)
    return pictures, np.arange(count) % 3


def test_edits_give_the_points_that_they_give_to_a_table():
    pictures, labels = random_pictures(30, 3)
    new = np.arange(18).reshape(2, 9) / 255
    pair = [
        dataset.added(new, 1).without([2, 30]).with_test_points(new[::-1], 0, "t").moved(4, new[0])
        for dataset in (
            Dataset.of_pictures(pictures, labels, "abc"),
            Dataset.of(pictures.reshape(30, 9) / 255, labels, "abc"),
        )
    ]
    for which in (5, -1, slice(25, None), [29, 0], (3, 4), (slice(None), 2), pair[0].testing):
        assert np.array_equal(pair[0].points[which], pair[1].points[which])
    assert np.array_equal(pair[0].points.max(axis=0), pair[1].points.max(axis=0))
    edited = pair[0]
    assert edited.row_in(edited.without(0), 20) == 19
    assert edited.same_points(edited.added(new, 0).without([32, 33]))
    assert not edited.same_points(edited.moved(4, new[1]))


@pytest.mark.parametrize("batch_size", [7, 35, None])
def test_pictures_that_stay_bytes_train_like_a_table(monkeypatch, batch_size):
    monkeypatch.setattr("perceptron_gui.core.inputs._READY_PIXELS", 500)
    monkeypatch.setattr("perceptron_gui.core.problem._CHUNK_PIXELS", 300)
    monkeypatch.setattr("perceptron_gui.core.problem._FEW_VALUES", 0)
    monkeypatch.setattr("perceptron_gui.core.training.TRACE_VALUES", 600)
    pictures, labels = random_pictures(70, 4)
    settings = Settings.of(
        hidden=3, init="small", validation=0, standardize=False, batch_size=batch_size
    )
    found, expected = (
        Run.start(settings, dataset).advance(25)
        for dataset in (
            Dataset.of_pictures(pictures, labels, "abc"),
            Dataset.of(pictures.reshape(70, 16) / 255, labels, "abc"),
        )
    )
    np.testing.assert_allclose(found.state.parameters, expected.state.parameters, atol=1e-14)
    np.testing.assert_allclose(found.epochs.rows, expected.epochs.rows)


@pytest.mark.parametrize("shuffle", [False, True])
def test_the_last_batch_is_filled_up_from_the_first(shuffle):
    settings = Settings.of(batch_size=10, validation=0, shuffle=shuffle)
    problem = Run.start(settings, Dataset.of_pictures(*random_pictures(21, 3), "abc")).problem
    rows = np.concatenate([problem.batch(2, cursor).rows for cursor in (0, 10, 20)])
    assert sorted(rows[:21]) == list(range(21))
    assert np.array_equal(rows[21:], rows[:9])


def test_edits_and_rewinds_copy_no_pictures():
    pictures, labels = random_pictures(20_000, 28)
    settings = Settings.of(standardize=False, batch_size=200)
    tracemalloc.start()
    try:
        run = Run.start(settings, Dataset.of_pictures(pictures, labels, "abc")).advance(2)
        for row in range(2):
            run = run.edited(settings, run.dataset.added(np.ones(784), 0).without(row)).advance(2)
        assert run.seek(1).score.metric > 0
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < pictures.nbytes


def test_a_wide_layer_fits_but_too_many_parameters_are_refused():
    dataset = Dataset.of_pictures(*random_pictures(3, 28), range(10))
    assert Run.start(Settings.of(hidden=512), dataset).problem.network.size == 407_050
    with pytest.raises(ValueError, match="at most 1,000,000"):
        Run.start(Settings.of(hidden=(512,) * 4), dataset)
