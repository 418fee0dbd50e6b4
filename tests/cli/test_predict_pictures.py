"""Predicting pictures. The oracle is a forward pass that is written out here."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from perceptron_gui.cli.main import main
from perceptron_gui.core.data_defaults import defaults_for
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import Experiment, save_experiment
from perceptron_gui.files.pictures.arrays import Labelled, picture_set_of
from perceptron_gui.files.pictures.dataset import dataset_of
from perceptron_gui.files.pictures.reading import read_picture_set
from perceptron_gui.files.predicting.predictions import predict_files
from tests.picture_files import DIGITS, PICTURES, write_folder, write_idx, write_pixels, write_scan

NEW, ANSWERS = PICTURES[-30:], DIGITS[-30:]


def trained(found):
    dataset = dataset_of(found)
    return Run.start(Settings.of(**defaults_for(dataset), lr=0.2, epochs=8), dataset).complete()


@pytest.fixture(scope="module")
def run():
    return trained(picture_set_of(Labelled("digits", PICTURES[:2000], DIGITS[:2000])))


def pictures_of(result):
    return np.array([line.picture for line in result.lines])


def accuracy(result):
    return np.mean([line.prediction for line in result.lines] == ANSWERS)


def as_npz(folder):
    np.savez(folder / "new.npz", x=NEW)
    return folder / "new.npz"


def as_shuffled_table(folder):
    path = write_pixels(folder / "new.csv", NEW, ANSWERS)
    rows = np.loadtxt(path, str, delimiter=",")
    np.savetxt(path, rows[:, np.argsort(rows[0])], "%s", ",")
    return path


def as_small_files(folder):
    for number, picture in enumerate(NEW):
        Image.fromarray(picture).save(folder / f"{number}.png")
    return folder


@pytest.mark.parametrize(
    "write",
    [
        as_npz,
        as_shuffled_table,
        as_small_files,
        lambda folder: write_idx(folder / "t10k-images-idx3-ubyte.gz", NEW),
        lambda folder: write_pixels(folder / "new.csv", NEW),
        lambda folder: write_pixels(folder / "new.csv", NEW / 255),
        lambda folder: write_pixels(folder / "new.csv", NEW, header=False),
        lambda folder: write_pixels(folder / "new.csv", NEW, ANSWERS, header=False),
    ],
)
def test_every_kind_of_file_gives_the_same_probabilities(run, tmp_path, write):
    result = predict_files(run, [write(tmp_path)])
    assert np.array_equal(pictures_of(result), NEW)
    (weights,), (biases,) = run.problem.network.unpack(run.state.parameters)
    powers = np.exp(NEW.reshape(30, -1) / 255 @ weights + biases)
    expected = powers / powers.sum(axis=1, keepdims=True)
    np.testing.assert_allclose([line.probabilities for line in result.lines], expected, atol=1e-5)
    assert [line.prediction for line in result.lines] == expected.argmax(axis=1).tolist()


def test_pictures_of_another_size_are_centred_and_scaled(run, tmp_path):
    table = write_pixels(tmp_path / "new.csv", np.pad(NEW, ((0, 0), (0, 8), (8, 0))))
    scans = [write_scan(tmp_path / f"{k}.jpg", picture) for k, picture in enumerate(NEW)]
    for paths in ([table], scans):
        result = predict_files(run, paths)
        assert accuracy(result) > 0.7
        assert any("20×20" in note for note in result.notes)


def test_faint_pictures_keep_the_scale_of_training(tmp_path):
    run = trained(picture_set_of(Labelled("digits", PICTURES[:99] // 16, DIGITS[:99])))
    faint = NEW[:1] // 32
    np.savez(tmp_path / "new.npz", x=faint)
    for path in (tmp_path / "new.npz", write_pixels(tmp_path / "new.csv", faint)):
        assert np.array_equal(pictures_of(predict_files(run, [path])), faint * 17)


def test_a_training_picture_reaches_the_network_as_it_did_in_training(tmp_path):
    folder = write_folder(tmp_path, "abc")
    run = trained(read_picture_set(folder))
    result = predict_files(run, [folder])
    assert result.lines[0].id == "a/0.png"
    assert np.array_equal(pictures_of(result), run.dataset.pictures_at(slice(None)))


def test_a_row_with_a_gap_has_a_reason_and_a_narrow_table_is_refused(run, tmp_path):
    rows = NEW[:3].astype(float)
    rows[1, 0, 5] = np.nan
    lines = predict_files(run, [write_pixels(tmp_path / "new.csv", rows)]).lines
    assert [line.reason for line in lines] == ["", "“pixel5” has no value.", ""]
    with pytest.raises(UserError, match=r"20×20.* 9 columns"):
        predict_files(run, [write_pixels(tmp_path / "new.csv", NEW[:, :3, :3])])


def test_both_parts_of_an_npz_file_are_predicted(run, tmp_path):
    np.savez(tmp_path / "m.npz", x_train=NEW[:20], y_train=ANSWERS[:20], x_test=NEW[20:])
    result = predict_files(run, [tmp_path / "m.npz"])
    assert np.array_equal(pictures_of(result), NEW)
    assert result.lines[20][:2] == ("m.npz (test)", "1")


def test_the_command_gives_every_file_a_line(run, tmp_path):
    save_experiment(tmp_path / "m.perceptron", Experiment(run))
    one = write_scan(tmp_path / "一.png", PICTURES[DIGITS == 1][0])
    (tmp_path / "cut.png").write_bytes(one.read_bytes()[:200])
    Image.new("L", (50, 50), 255).save(tmp_path / "blank.png")
    paths = [tmp_path / name for name in ("m.perceptron", "cut.png", "一.png", "blank.png")]
    found = json.loads(CliRunner().invoke(main, ["predict", *map(str, paths), "--json"]).stdout)
    assert found["predictions"] == [None, 1, None]
    assert found["ids"] == ["cut.png", "一.png", "blank.png"]
    assert "damaged" in found["reasons"][0]
    assert "No ink" in found["reasons"][2]
