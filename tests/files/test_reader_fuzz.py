"""Seeded damage to pictures, workbooks, experiments and lectures.

Each file is refused with a sentence of ours, or it gives something that can be used.
For a longer search, set PERCEPTRON_FUZZ_TRIALS to the number of trials for each kind of file.
"""

import gzip
import io
import json
import os
import random
import struct
import zlib
from collections import Counter

import numpy as np
import openpyxl
import pytest
from PIL import Image

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import Experiment, load_experiment, save_experiment
from perceptron_gui.files.lecture import read_lecture
from perceptron_gui.files.pictures.dataset import dataset_of, table_as_pictures
from perceptron_gui.files.pictures.pixel_columns import pixel_shapes
from perceptron_gui.files.pictures.reading import read_picture_set
from perceptron_gui.files.tables.points import points_of
from perceptron_gui.files.tables.proposal import propose
from perceptron_gui.files.tables.reading import read_tables
from tests.files import bombs
from tests.files.archives import contents, pack, places
from tests.picture_files import DIGITS, PICTURES, write_pixels

TRIALS = int(os.environ.get("PERCEPTRON_FUZZ_TRIALS", "100"))
SMALL = PICTURES[:6, 3:17:2, 3:17:2]
LABELS = DIGITS[:6].astype(np.uint8) % 2

PIECES = [b"", b"\0", b"\xff\xff\xff\x7f", b"\xff" * 4, b"0", b"-1", b"99999999999", b",", b"\n"]
PIECES += [b'"', b"<", b">", b"nan", b"1e30", b" ", b"\x7f\xef\xff\xff", b"\0\0\0\1"]
VALUES = [None, True, -1, 0, 1, 2, 3, 49, 10**6, 10**30, 0.5, 1e308, float("nan"), "", "adam"]
VALUES += ["\ud83d", [], {}, [[]], [0, 1], [1e308, -1e308], ["lr"], ["points"], {"lr": 2}]
KINDS = ["u1", "i1", "?", ">i2", "i8", "u8", "f2", "f4", ">f8", "g"]
KINDS += ["c8", "S2", "U1", "M8[s]", "V2"]


def damaged(data, chance):
    """Headers come first, so half of the damage goes there."""
    data = bytearray(data)
    for _change in range(chance.choice([1, 1, 2, 5])):
        at = chance.randrange(chance.choice([len(data), min(len(data), 24)]) + 1)
        piece = chance.choice([chance.randbytes(1), chance.choice(PIECES)])
        data[at : at + chance.choice([len(piece)] * 4 + [0, 1, 3])] = piece
    return bytes(data[: chance.randrange(len(data) + 1)] if chance.random() < 0.05 else data)


def damage_archive(path, parts, chance):
    """Mostly inside a member, since damage to the archive itself only fails a checksum."""
    if chance.random() < 0.15:
        path.write_bytes(damaged(pack(path, parts).read_bytes(), chance))
        return path
    name = chance.choice(sorted(parts))
    return pack(path, parts | {name: damaged(parts[name], chance)})


def train_on(dataset):
    assert np.isfinite(dataset.points[:]).all()
    run = Run.start(Settings.of(), dataset)
    assert run.advance(1).head.step == 1 or dataset.obstacle()


def idx(folder, chance):
    code, kind = chance.choice([(8, "u1"), (9, "i1"), (11, ">i2"), (13, ">f4"), (14, ">f8")])
    files = {}
    for part in ("train", "t10k"):
        header = struct.pack(">HBB3I", 0, code, 3, *SMALL.shape)
        files[f"{part}-images-idx3-ubyte"] = header + SMALL.astype(kind).tobytes()
        files[f"{part}-labels-idx1-ubyte"] = struct.pack(">2I", 0x801, 6) + LABELS.tobytes()
    steps = chance.choice([["damage"], ["damage", "pack"], ["pack", "damage"]])
    name = chance.choice(sorted(files))
    for step in steps:
        data = files[name]
        files[name] = gzip.compress(data, mtime=0) if step == "pack" else damaged(data, chance)
    for name, data in files.items():
        (folder / name).write_bytes(data)
    train_on(dataset_of(read_picture_set(folder)))


def odd_array(array, chance):
    """Of another type or shape, or with extreme values."""
    kind = np.dtype(chance.choice(KINDS))
    shape = chance.choice([array.shape] * 4 + [(), (6, 1), (6, 2), (6, 49), (6, 3, 2, 2), (6, 0)])
    filler = chance.choice([b"\0", b"\1", b"\xff", b"\x7f\xef", b"\xef\x7f", chance.randbytes(61)])
    size = kind.itemsize * int(np.prod(shape))
    return np.frombuffer((filler * size)[:size], kind).reshape(shape)


def npz(folder, chance):
    arrays = {"x_train": SMALL, "y_train": LABELS, "x_test": SMALL / 255, "y_test": LABELS}
    name = chance.choice(sorted(arrays))
    changes_array = chance.random() < 0.5
    if changes_array:
        arrays[name] = odd_array(arrays[name], chance)
    np.savez(folder / "a.npz", **arrays)
    if not changes_array:
        damage_archive(folder / "a.npz", contents(folder / "a.npz"), chance)
    train_on(dataset_of(read_picture_set(folder / "a.npz")))


def with_true_checksums(png):
    png = bytearray(png)
    start = 8
    while start + 12 <= len(png):
        end = start + 8 + int.from_bytes(png[start : start + 4])
        png[end : end + 4] = zlib.crc32(png[start + 4 : end]).to_bytes(4)
        start = end + 4
    return png


def picture_folder(folder, chance):
    kind, mode = chance.choice(
        [("PNG", mode) for mode in ("1", "L", "LA", "P", "RGB", "RGBA", "I;16")]
        + [("JPEG", mode) for mode in ("L", "RGB", "CMYK")]
    )
    exif = Image.Exif()
    exif[0x0112] = chance.randrange(10)  # which way is up
    size = (chance.choice([1, 2, 20, 45, 400]), chance.choice([1, 3, 20, 60]))
    picture = Image.fromarray(chance.choice([PICTURES[0], 255 - PICTURES[1]]))
    options = {"transparency": 0} if mode in ("1", "L", "P") and chance.random() < 0.3 else {}
    file = io.BytesIO()
    picture.resize(size).convert(mode).save(file, kind, exif=exif, **options)
    for name in ("cat", "dog"):
        data = damaged(file.getvalue(), chance)
        (folder / name).mkdir(exist_ok=True)
        (folder / name / "a.png").write_bytes(with_true_checksums(data) if kind == "PNG" else data)
    train_on(dataset_of(read_picture_set(folder)))


def pixel_table(folder, chance):
    path = write_pixels(folder / "a.csv", SMALL, LABELS, header=chance.random() < 0.7)
    path.write_bytes(damaged(path.read_bytes(), chance))
    (table,) = read_tables(path)
    dataset = points_of(table, propose(table)).dataset
    shapes = pixel_shapes(dataset.columns, dataset.points)
    train_on(table_as_pictures(dataset, shapes[0] if shapes else (7, 7))[0])


def workbook(folder, chance):
    if not (folder / "whole.xlsx").exists():
        book = openpyxl.Workbook()
        for row in [["a", "b", "class"], [1.5, 2, "cat"], [2, "=A3", None], [3, 1, "dog"]]:
            book.active.append(row)
        book.active.merge_cells("C2:C3")
        book.save(folder / "whole.xlsx")
        bombs.ods(folder, bombs.ods_row(2, 2, "1") + bombs.ods_row(text="2", cells=2))
    parts = contents(folder / chance.choice(["whole.xlsx", "a.ods"]))
    read = {name: xml for name, xml in parts.items() if not name.startswith(("doc", "xl/theme"))}
    assert read_tables(damage_archive(folder / "damaged", read, chance))[0].columns


def whole_experiment(path):
    """With pictures of both kinds, an edit, a lineup and a view."""
    own = Dataset.of_pictures(SMALL, LABELS, "ab", shades=(0, 255))
    run = Run.start(Settings.of(hidden=2), own.with_test_pictures(SMALL, LABELS, "t")).advance(2)
    run = run.edited(run.settings.changed(lr=1), run.dataset.added(np.ones(49), 1)).advance(2)
    digits = generate(Recipe.of(name="digits", digits="3,8", points=20), 0)
    pins = (Run.start(Settings.of(optimizer="adam"), digits).advance(1), run.seek(1))
    window = {"place": 1, "varied": frozenset({"lr"}), "view": {"view": "hidden"}, "title": "One"}
    save_experiment(path, Experiment(run, pins, drafts={"form": {"a": 1}}, **window))


def damage_experiment(folder, chance):
    if not (folder / "whole").exists():
        whole_experiment(folder / "whole")
    parts = contents(folder / "whole")
    path = folder / "01 One.perceptron"
    if chance.random() < 0.3:
        return damage_archive(path, parts, chance)
    name = chance.choice(["experiment.json"] * 4 + ["window.json"])
    values = json.loads(parts[name])
    holder, key = chance.choice(list(places(values)))
    if chance.random() < 0.1:
        del holder[key]
    else:
        holder[key] = chance.choice(VALUES)
    return pack(path, parts | {name: json.dumps(values)})


def use(found, folder):
    for run in found.lineup.runs:
        assert run.seek(1).advance(run.head.step + 1).head.step >= run.segments[-1].state.step
    save_experiment(folder / "again", found)


def experiment(folder, chance):
    use(load_experiment(damage_experiment(folder, chance)), folder)


def lecture(folder, chance):
    path = damage_experiment(folder, chance)
    name = "".join(chance.choices("09²٣ ._-aé字", k=chance.randrange(1, 6)))
    other = folder / f"{name}.perceptron"
    other.write_bytes(path.read_bytes())
    try:
        scenes = read_lecture(folder)
    finally:
        other.unlink()
    for scene in scenes:
        assert scene.title.encode()
    use(scenes[0].experiment, folder)


@pytest.mark.parametrize(
    "trial", [idx, npz, picture_folder, pixel_table, workbook, experiment, lecture]
)
def test_a_damaged_file_is_refused_or_usable(tmp_path, trial):
    outcomes = Counter()
    for seed in range(TRIALS):
        try:
            trial(tmp_path, random.Random(seed))
            outcomes["usable"] += 1
        except UserError:
            outcomes["refused"] += 1
        except BaseException as error:
            error.add_note(f"The seed is {seed}.")
            raise
    assert outcomes["usable"] and outcomes["refused"]
