"""idx files, .npz files and tables of pixels."""

import gzip
import io
import struct
import zipfile

import numpy as np
import pytest
from sklearn import datasets

from perceptron_gui.core.digits import load_digits
from perceptron_gui.errors import UserError
from perceptron_gui.files.pictures.picture_set import fill_for
from perceptron_gui.files.pictures.pixel_columns import pixel_shapes, possible_shapes
from perceptron_gui.files.pictures.reading import is_picture_set, read_picture_set

PICTURES, LABELS = (array[:30] for array in load_digits())


def write_idx(path, array, shape=None):
    shape = shape or array.shape
    data = struct.pack(f">HBB{len(shape)}I", 0, 8, len(shape), *shape) + array.tobytes()
    path.write_bytes(gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)
    return path


def read_arrays(folder, **arrays):
    np.savez_compressed(folder / "set.npz", **arrays)
    return read_picture_set(folder / "set.npz")


@pytest.mark.parametrize("ending", ["-idx{}-ubyte", "-idx{}-ubyte.gz", ".idx{}-ubyte"])
def test_either_idx_file_or_their_folder_brings_all_four(tmp_path, ending):
    images = write_idx(tmp_path / f"train-images{ending.format(3)}", PICTURES[:20])
    labels = write_idx(tmp_path / f"train-labels{ending.format(1)}", LABELS[:20])
    test = write_idx(tmp_path / "t10k-images-idx3-ubyte.gz", PICTURES[20:])
    write_idx(tmp_path / "t10k-labels.idx1-ubyte", LABELS[20:])
    for path in (images, labels, tmp_path):
        assert is_picture_set(path)
        found = read_picture_set(path)
        assert (found.pictures == PICTURES[:20]).all() and (found.labels == LABELS[:20]).all()
        assert (found.test.pictures == PICTURES[20:]).all()
        assert (found.test.labels == LABELS[20:]).all()
    assert read_picture_set(test).test is None


def test_idx_files_that_lack_or_contradict_a_partner(tmp_path):
    alone = read_picture_set(write_idx(tmp_path / "a-images-idx3-ubyte", PICTURES))
    assert alone.labels is None and "No file of labels" in alone.notes[0]
    with pytest.raises(UserError, match="only labels"):
        read_picture_set(write_idx(tmp_path / "b-labels-idx1-ubyte", LABELS))
    with pytest.raises(UserError, match="30 pictures, but there are 7 labels"):
        read_picture_set(write_idx(tmp_path / "a-labels-idx1-ubyte", LABELS[:7]))


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ((4_000_000, 28, 28), "the limit is 71,428"),
        ((9000, 1000, 1000), "unpacks to 9,000 MB"),
        ((1, 20_000, 20_000), "64 million pixels"),
        ((31, 20, 20), "incomplete"),
        ((0, 20, 20), "empty"),
    ],
)
def test_a_header_is_checked_before_its_data_is_unpacked(tmp_path, shape, cause):
    with pytest.raises(UserError, match=cause):
        read_picture_set(write_idx(tmp_path / "images.gz", PICTURES, shape))
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "u1", "fortran_order": False, "shape": shape}
    )
    with zipfile.ZipFile(tmp_path / "set.npz", "w") as archive:
        archive.writestr("x.npy", header.getvalue() + PICTURES.tobytes())
    with pytest.raises(UserError, match=cause):
        read_picture_set(tmp_path / "set.npz")


@pytest.mark.parametrize(
    "arrays",
    [
        {"X": PICTURES.reshape(30, 400) / 255, "y": LABELS.astype(float)},
        {"X": np.asfortranarray(PICTURES.reshape(30, 400)), "Y": LABELS[:, None]},
        {"images": PICTURES[..., None] / 127.5 - 1, "labels": np.eye(10)[LABELS]},
        {"train_images": PICTURES[:, None].repeat(3, axis=1), "train_labels": LABELS},
        {"data": 255 - PICTURES, "target": LABELS.astype(">i4")},
    ],
)
def test_the_usual_forms_of_npz_give_the_same_pictures(tmp_path, arrays):
    found = read_arrays(tmp_path, **arrays)
    assert (found.pictures == PICTURES).all() and (found.labels == LABELS).all()
    assert fill_for(found.pictures) == pytest.approx(0.85, abs=0.05)


def test_test_pictures_share_the_scale_and_the_notes_say_what_was_done(tmp_path):
    large = PICTURES.repeat(2, axis=1).repeat(2, axis=2)[..., None].repeat(3, axis=3)
    found = read_arrays(
        tmp_path, x_train=large, y_train=LABELS, x_test=large // 5, y_test=LABELS, extra=LABELS
    )
    assert found.pictures.shape == (30, 28, 28) and found.test.pictures.max() == 51
    assert found.notes == (
        "Coloured pictures were made grey.",
        "The pictures were made smaller, from 40×40 to 28×28 pixels.",
        "The pictures in x_test are the test pictures.",
        "These arrays were not used: extra.",
    )


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"a": PICTURES, "b": LABELS}, "Its arrays are: a, b"),
        ({"X": PICTURES, "y": LABELS.astype(object)}, "y holds Python objects"),
        ({"X": np.ones((30, 7)), "y": LABELS}, r"shape \(30, 7\)"),
        ({"X": PICTURES * np.nan}, "missing or infinite"),
        ({"X": PICTURES * 0}, "blank"),
        ({"X": PICTURES.astype(str)}, "does not hold numbers"),
        ({"X": PICTURES, "y": PICTURES}, "one number or word"),
        ({"X": PICTURES, "y": np.full(30, 2**31, np.uint32).view("U1")}, "is damaged"),
        ({"x_train": PICTURES, "x_test": PICTURES[:, 1:]}, "differ in size"),
    ],
)
def test_a_bad_npz_is_refused_with_its_cause(tmp_path, arrays, cause):
    with pytest.raises(UserError, match=cause):
        read_arrays(tmp_path, **arrays)


def test_other_files_are_left_to_the_reader_of_tables(tmp_path):
    (tmp_path / "table.csv.gz").write_bytes(gzip.compress(b"a,b\n1,2\n"))
    assert not is_picture_set(tmp_path / "table.csv.gz")
    assert not is_picture_set(tmp_path / "missing.npz")
    with pytest.raises(UserError, match="No such file"):
        read_picture_set(tmp_path / "missing.npz")


def numbered(values, stem="x"):
    return [f"{stem}{number}" for number in range(values.shape[1])]


def test_tables_of_pixels_are_recognised_with_their_shape():
    pictures = load_digits()[0][:300]
    for shown in (pictures, 1 - pictures / 255, pictures[:, :, 2:18], pictures[:, 4:16]):
        values = shown.reshape(300, -1)
        assert pixel_shapes(numbered(values), values)[0] == shown.shape[1:]
    small = datasets.load_digits()
    assert pixel_shapes(numbered(small.data), small.data)[0] == (8, 8)
    assert pixel_shapes(small.feature_names, small.data[:1])[0] == (8, 8)
    assert possible_shapes(64) == [(8, 8), (16, 4), (4, 16)]
    assert possible_shapes(61) == []


def test_ordinary_tables_are_not_pictures():
    random = np.random.default_rng(0)
    noise = random.normal(size=(300, 144))
    walks = noise.cumsum(axis=1)
    tables = {
        "cancer": datasets.load_breast_cancer().data,
        "bytes": random.integers(0, 256, (300, 64)),
        "spectra": (walks / 30).clip(0, 1),
        "one-hot": np.eye(8)[random.integers(0, 8, (300, 8))].reshape(300, 64),
        "ratings": (noise + noise[:, :1] + 3).round().clip(1, 5),
        "days of hours": 20 + noise + 5 * noise[:, :1] * np.sin(np.arange(144) * np.pi / 12),
    }
    assert [name for name, table in tables.items() if pixel_shapes(numbered(table), table)] == []
