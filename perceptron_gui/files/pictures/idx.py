"""MNIST's idx files, gzipped or not: one of pictures and one of labels, found by their names."""

import gzip
import struct
import zlib
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.errors import UserError
from perceptron_gui.files.pictures.arrays import Labelled, picture_set_of, read_array
from perceptron_gui.files.pictures.picture_set import PictureSet, damaged
from perceptron_gui.i18n import _

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_DAMAGE = (EOFError, gzip.BadGzipFile, zlib.error, struct.error)
_START = struct.Struct(">HBB")  # zeros, the type, and the number of axes
_LABEL_AXES = 1
_MOST_AXES = 4


def is_idx(path: Path) -> bool:
    return _axes(path) is not None


def training_file_in(folder: Path) -> Path | None:
    """The idx file of training pictures, in a folder such as MNIST's."""
    files = sorted(folder.glob("*[iI][dD][xX]3*"))
    return next((file for file in files if "train" in file.name.lower() and file.is_file()), None)


def read_idx(path: Path) -> PictureSet:
    """`path` holds pictures or labels. Training files bring the test files that lie beside them."""
    pictures_file: Path | None = path
    if _axes(path) == _LABEL_AXES:
        pictures_file = _sibling(path, {"labels": "images", "idx1": "idx3"})
    if pictures_file is None:
        message = _(
            "{name} holds only labels. Put the file of pictures, such as train-images-idx3-ubyte, "
            "in the same folder."
        )
        raise UserError(message.format(name=path.name))
    training = _labelled(pictures_file)
    test_file = _sibling(pictures_file, {"train": "t10k"})
    test_file = test_file or _sibling(pictures_file, {"train": "test"})
    found = picture_set_of(training, _labelled(test_file) if test_file else None)
    if training.labels is None:
        note = _("No file of labels was found beside {name}.").format(name=training.name)
        return replace(found, notes=(*found.notes, note))
    return found


def _labelled(pictures_file: Path) -> Labelled:
    labels_file = _sibling(pictures_file, {"images": "labels", "idx3": "idx1"})
    labels = _read(labels_file) if labels_file else None
    return Labelled(pictures_file.name, _read(pictures_file), labels)


def _sibling(path: Path, swaps: dict[str, str]) -> Path | None:
    """The file in the same folder whose name differs by these words."""
    wanted = _plain_name(path)
    for old, new in swaps.items():
        wanted = wanted.replace(old, new)
    if wanted == _plain_name(path):
        return None
    files = sorted(file for file in path.parent.iterdir() if _plain_name(file) == wanted)
    return next((file for file in files if file.is_file()), None)


def _plain_name(path: Path) -> str:
    """The same for train-images-idx3-ubyte.gz and train-images.idx3-ubyte."""
    return "".join(filter(str.isalnum, path.name.lower().removesuffix(".gz")))


def _open(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        packed = file.read(2) == b"\x1f\x8b"  # browsers unpack the file and keep its name
    return cast(IO[bytes], gzip.open(path)) if packed else path.open("rb")


def _axes(path: Path) -> int | None:
    """How many axes the file's array has. None if it is no idx file."""
    try:
        with _open(path) as file:
            zeros, kind, axes = _START.unpack(file.read(_START.size))
    except _DAMAGE:
        return None
    return axes if zeros == 0 and kind in _TYPES and 1 <= axes <= _MOST_AXES else None


def _read(path: Path) -> NDArray[Any]:
    axes = _axes(path)
    if axes is None:
        raise damaged(path.name)
    try:
        with _open(path) as file:
            _zeros, kind, _axis_count = _START.unpack(file.read(_START.size))
            sides = struct.Struct(f">{axes}I")
            shape = sides.unpack(file.read(sides.size))
            dtype = np.dtype(_TYPES[kind])
            values = read_array(file, path.name, shape, dtype, holds_pictures=axes != _LABEL_AXES)
            return values.reshape(shape)
    except _DAMAGE:
        raise damaged(path.name) from None
