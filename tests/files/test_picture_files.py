"""PNG and JPEG files, alone and in folders."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from sklearn.datasets import load_sample_image

from perceptron_gui.core.digits import SHAPE, load_digits
from perceptron_gui.core.pictures import FILL, render_centred
from perceptron_gui.errors import UserError
from perceptron_gui.files.pictures import folders
from perceptron_gui.files.pictures.images import read_picture
from perceptron_gui.files.pictures.picture_set import fill_for
from perceptron_gui.files.pictures.reading import read_picture_set
from tests.strokes import HELD_OUT

PICTURES, LABELS = (array[:30] for array in load_digits())
STROKES = HELD_OUT[45]["strokes"]


def drawn(strokes, mode="RGB", paper="white", ink="black", width=4):
    image = Image.new(mode, (900, 700), paper)
    for stroke in strokes:
        ImageDraw.Draw(image).line([(x + 300, y + 60) for x, y in stroke], ink, width)
    return image


def photographed(strokes):
    """Blue ink on grainy paper, with fading light, a sharp shadow, a desk and a speck."""
    pixels = np.array(drawn(strokes, paper=(215, 205, 190), ink=(40, 50, 130), width=6), float)
    pixels[30:34, 60:64] = 40
    pixels *= np.linspace(0.7, 1, 900)[:, None]
    pixels[560:] *= 0.65
    pixels[:, 860:] = 50
    pixels += np.random.default_rng(0).normal(0, 5, (700, 900, 1))
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def save(image, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, **options)
    return path


def likeness(picture, strokes):
    return np.corrcoef(picture.ravel(), render_centred(strokes, SHAPE).ravel())[0, 1]


KINDS = {
    "thin.png": lambda strokes: drawn(strokes, width=1),
    "marker.jpg": lambda strokes: drawn(strokes, ink="red", width=24),
    "chalk.png": lambda strokes: drawn(strokes, "L", "black", "white"),
    "clear.png": lambda strokes: drawn(strokes, "RGBA", (0, 0, 0, 0), "black"),
    "clear-white.png": lambda strokes: drawn(strokes, "RGBA", (255, 255, 255, 0), "white"),
    "palette.png": lambda strokes: drawn(strokes).convert("P"),
    "one-bit.png": lambda strokes: drawn(strokes, "1"),
    "cmyk.jpg": lambda strokes: drawn(strokes).convert("CMYK"),
    "16-bit.png": lambda strokes: drawn(strokes, "I;16", 60_000, 9000),
    "photo.jpg": photographed,
}


@pytest.mark.parametrize("name", KINDS)
def test_a_drawing_in_a_file_comes_out_as_on_the_pad(tmp_path, name):
    picture, notes = read_picture(save(KINDS[name](STROKES), tmp_path / name), SHAPE, FILL)
    assert likeness(picture, STROKES) > 0.85
    assert picture.max() > 200 and picture[0, 0] == 0
    assert ("Coloured pictures were made grey." in notes) == (name in ("marker.jpg", "photo.jpg"))


def test_a_photograph_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    path = save(drawn(STROKES).rotate(90, expand=True), tmp_path / "a.jpg", exif=exif)
    assert likeness(read_picture(path, SHAPE, FILL)[0], STROKES) > 0.85


def test_blank_paper_gives_a_blank_picture(tmp_path):
    assert not read_picture(save(drawn([]), tmp_path / "a.png"), SHAPE, FILL)[0].any()


@pytest.mark.parametrize("size", [(1, 1), (2, 3), (27_000, 30), (1, 5000)])
def test_a_picture_of_any_proportions_can_be_fitted(tmp_path, size):
    image = Image.new("RGB", size, "white")
    image.putpixel((0, 0), (0, 0, 0))
    for fill in (FILL, None):
        assert read_picture(save(image, tmp_path / "a.png"), SHAPE, fill)[0].shape == SHAPE


def test_a_huge_picture_is_refused(tmp_path):
    for side in (9000, 14_000):
        with pytest.raises(UserError, match="64 million pixels"):
            read_picture(save(Image.new("1", (side, side)), tmp_path / "a.png"), SHAPE, FILL)


def test_small_pictures_in_train_and_test_folders_stay_as_they_are(tmp_path):
    for row, (picture, label) in enumerate(zip(PICTURES, LABELS, strict=True)):
        part = "Train" if row < 20 else "test"
        stored = 255 - picture if row % 2 else picture
        save(Image.fromarray(stored), tmp_path / "set" / part / str(label) / f"{row:02}.PNG")
    found = read_picture_set(tmp_path)
    assert (len(found.pictures), len(found.test.pictures)) == (20, 10)
    for part in (found, found.test):
        rows = [int(name[-6:-4]) for name in part.names]
        assert (part.pictures == PICTURES[rows]).all() and (part.labels == LABELS[rows]).all()


def test_a_folder_of_mixed_drawings_says_what_it_left_out(tmp_path):
    save(drawn(STROKES).resize((450, 350)), tmp_path / "train" / "a.png")
    save(photographed(STROKES), tmp_path / "猫" / "b.JPEG")
    save(drawn(STROKES), tmp_path / ".hidden" / "c.png")
    for name in ("._a.png", "Thumbs.db", "notes.txt", "broken.png"):
        (tmp_path / "猫" / name).write_text("text")
    found = read_picture_set(tmp_path)
    assert found.names == ("train/a.png", "猫/b.JPEG")
    assert found.labels.tolist() == ["train", "猫"]
    assert min(likeness(picture, STROKES) for picture in found.pictures) > 0.85
    assert found.notes[-2:] == (
        "Files or folders that were left out (2): 猫/notes.txt, 猫/broken.png",
        "broken.png is not a PNG or JPEG picture.",
    )


def test_photographs_of_things_are_only_made_small_and_grey(tmp_path):
    images = [Image.fromarray(load_sample_image(name)) for name in ("china.jpg", "flower.jpg")]
    for number, image in enumerate(images):
        save(image, tmp_path / f"{number}.png")
    found = read_picture_set(tmp_path)
    assert found.labels is None and fill_for(found.pictures) is None
    for picture, image in zip(found.pictures, images, strict=True):
        expected = np.asarray(image.convert("L").resize((28, 19), Image.Resampling.BOX))
        assert np.abs(picture - expected.astype(int)).mean() < 5


def test_folders_past_the_limits_or_without_pictures(tmp_path, monkeypatch):
    with pytest.raises(UserError, match="No pictures were found"):
        read_picture_set(tmp_path)
    for label in range(folders.MAX_CLASSES + 1):
        save(Image.fromarray(PICTURES[0]), tmp_path / str(label) / "a.png")
    with pytest.raises(UserError, match="subfolders of pictures"):
        read_picture_set(tmp_path)
    monkeypatch.setattr(folders, "MAX_ENTRIES", 5)
    with pytest.raises(UserError, match="more than 5 files"):
        read_picture_set(tmp_path)
