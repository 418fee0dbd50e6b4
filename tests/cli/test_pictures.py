"""Pictures in the command and in Python."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import perceptron_gui
from perceptron_gui.cli.main import main
from perceptron_gui.core.digits import load_digits
from tests.picture_files import write_pixels

PICTURES, DIGITS = (part[:300] for part in load_digits())


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def command(arguments):
    return CliRunner().invoke(main, arguments.split())


def report(arguments):
    result = command(f"train --json {arguments}")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def write_table(name, rows):
    write_pixels(name, PICTURES[rows], DIGITS[rows])


def write_folder(folder, rows):
    for row in rows:
        (folder / str(DIGITS[row])).mkdir(parents=True, exist_ok=True)
        Image.fromarray(PICTURES[row]).save(folder / str(DIGITS[row]) / f"{row}.png")


def test_the_built_in_digits_are_learned_with_their_own_defaults():
    result = command("train digits --json")
    found = json.loads(result.stdout)
    assert "--optimizer momentum" in result.stderr
    assert (found["epochs"], found["picture"]) == (20, {"width": 20, "height": 20})
    assert found["validation_accuracy"] > 0.9
    assert perceptron_gui.train("digits").validation_accuracy == found["validation_accuracy"]


def test_given_settings_stand_and_the_defaults_suit_them():
    adam = perceptron_gui.train("digits", digits=(3, 8), optimizer="adam", l2=0, epochs=1)
    assert adam.classes == [3, 8]
    assert (adam.settings.lr, adam.settings.l2, adam.settings.batch_size) == (0.005, 0, 200)
    assert report("digits --digits 0,1 --points 99 --optimizer perceptron")["accuracy"] == 1


def test_every_way_to_hand_over_the_same_pictures_gives_the_same_weights(folder):
    first, rest = slice(200), slice(200, None)
    expected = perceptron_gui.train(PICTURES[first], DIGITS[first], epochs=5)
    accuracy = np.mean(expected.predict(PICTURES[rest]) == DIGITS[rest])
    np.savez("test.npz", x=PICTURES[rest], y=DIGITS[rest])
    np.savez("train.npz", x=PICTURES[first] / 255, y=DIGITS[first])
    parts = {"x_train": PICTURES[first], "y_train": DIGITS[first]}
    np.savez("both.npz", x_test=PICTURES[rest], y_test=DIGITS[rest], **parts)
    write_table("train.csv", first)
    write_table("test.csv", rest)
    write_folder(folder / "test", range(200, 300))
    for data in (
        "both.npz",
        "train.npz --test test.npz",
        "train.npz --test both.npz",
        "train.npz --test test",
        "train.csv --test test.csv",
        "train.csv --test test.npz",
    ):
        found = report(f"{data} --epochs 5")
        assert np.array_equal(found["weights"], expected.weights), data
        assert found["test_accuracy"] == accuracy, data


def test_a_folder_is_trained_saved_compared_checked_and_exported(folder):
    write_folder(folder / "mine", range(60))
    assert report("mine --epochs 2 --save a.perceptron")["points"] == 60
    for arguments in ("compare mine --vary l2=0,0.1 --epochs 2", "check mine", "export mine a.csv"):
        assert command(arguments).exit_code == 0
    assert command("export a.perceptron points.csv --table points").exit_code == 0
    assert report("points.csv --epochs 2")["weights"] == report("a.perceptron")["weights"]


def test_the_shape_of_a_table_can_be_given_or_refused():
    write_table("t.csv", slice(60))
    assert report("t.csv --epochs 1 --shape 25x16")["picture"] == {"width": 25, "height": 16}
    assert report("t.csv --epochs 1 --shape none")["picture"] is None


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("t.csv --shape 3x3", "has 9 pixels, but there are 400"),
        ("t.csv --shape big", "such as 28x28"),
        ("t.csv --shape 20x20 --task regression", "not for regression"),
        ("digits --features x1", "all the pixels"),
        ("digits --columns-off r1c1", "all the pixels"),
        ("digits --digits 3", "at least two"),
        ("digits --noise 1", "Noise cannot"),
        ("moons --digits 3,8", "only in"),
        ("digits --hidden 512,512,512,512,512", "at most 1,000,000"),
        ("x.npz", "no labels"),
        ("table.npz", "Save other data as a CSV file"),
        ("x.npz --label a", "only to tables"),
    ],
)
def test_what_cannot_work_is_refused(arguments, words):
    write_table("t.csv", slice(60))
    np.savez("x.npz", x=PICTURES[:5])
    np.savez("table.npz", x=np.eye(4), y=[0, 1, 0, 1])
    result = command(f"train {arguments}")
    assert result.exit_code == 2 and words in result.stderr


def test_pixels_are_standardised_together():
    run = perceptron_gui.train(PICTURES, DIGITS, standardize=True, validation=0, epochs=1)
    pixels = PICTURES.reshape(300, -1) / 255
    z = (pixels - pixels.mean()) / pixels.std() @ run.weights[0] + run.biases[0]
    np.testing.assert_allclose(z, pixels @ run.raw_weights[0] + run.raw_biases[0], atol=1e-12)
    assert np.array_equal(run.predict(PICTURES), z.argmax(axis=1))


def test_new_pictures_are_read_on_the_training_scale_also_after_saving():
    dark_ink, names = 16 - PICTURES / 16, [f"digit {digit}" for digit in DIGITS]
    run = perceptron_gui.train(dark_ink, names, validation=0, epochs=20)
    assert np.mean(run.predict(dark_ink) == names) == run.accuracy > 0.9
    run.save("a.perceptron")
    one_by_one = [run.predict_proba(picture[None])[0] for picture in dark_ink[:5] / 2 + 8]
    together = perceptron_gui.load("a.perceptron").predict_proba(dark_ink.reshape(300, -1) / 2 + 8)
    np.testing.assert_allclose(together[:5], one_by_one, rtol=1e-5)  # float32
    with pytest.raises(ValueError, match="20×19 pixels, but 20×20"):
        run.predict(dark_ink[:, 1:])
