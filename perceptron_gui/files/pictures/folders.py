"""A folder with a subfolder of pictures for each class, perhaps below train/ and test/."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.digits import SHAPE
from perceptron_gui.core.pictures import FILL, Shape
from perceptron_gui.core.settings import MAX_CLASSES
from perceptron_gui.errors import UserError
from perceptron_gui.files.file_names import valid_text
from perceptron_gui.files.pictures.images import open_image, read_picture
from perceptron_gui.files.pictures.ink import is_drawing
from perceptron_gui.files.pictures.picture_set import MAX_SIDE, PictureSet, check_count, small_shape
from perceptron_gui.files.suffixes import IMAGE_SUFFIXES
from perceptron_gui.i18n import _

MAX_ENTRIES = 100_000  # files and folders, so that a home folder is refused at once
_TRAINING_NAMES = ("train", "training", "训练集")
_TEST_NAMES = ("test", "testing", "测试集", "val", "valid", "validation", "验证集")
_SAMPLE = 15  # files that decide how all are treated
_MOST_LISTED = 3
_MOST_DIGITS = 9  # of a folder's name that is read as a number


@dataclass(frozen=True)
class _File:
    path: Path
    label: str | None


@dataclass(frozen=True)
class _Contents:
    pictures: list[Path]
    folders: list[Path]


def read_folder(folder: Path) -> PictureSet:
    """Pictures that lie in the folder itself, with none in subfolders, have no labels."""
    return _Reader(folder).read()


def check_entries(folder: Path, count: int) -> None:
    if count > MAX_ENTRIES:
        message = _("{name} holds more than {limit:,} files, which is the limit.")
        raise UserError(message.format(name=folder, limit=MAX_ENTRIES))


class _Reader:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._entries = 0
        self._listed: dict[Path, _Contents] = {}
        self._left_out: list[Path] = []
        self._refusals: list[str] = []
        self._notes: dict[str, None] = {}  # each once, in order

    def read(self) -> PictureSet:
        training_folder, test_folder = self._parts()
        files = self._files(training_folder)
        if not files:
            message = _(
                "No pictures were found in {name}. It needs a subfolder of PNG or JPEG files for "
                "each class."
            )
            raise UserError(message.format(name=training_folder))
        test_files = self._files(test_folder) if test_folder else []
        shape, fill, centred = _treatment(files)
        check_count(max(len(files), len(test_files)), shape)
        as_numbers = all(_is_number(file.label) for file in files + test_files if file.label)
        training = self._read(files, shape, fill, as_numbers)
        test = self._read(test_files, shape, fill, as_numbers)
        if training is None:
            raise UserError(self._refusals[0])
        notes = list(self._notes)
        if test and test_folder:
            message = _("The pictures in {name} are the test pictures.")
            notes.append(message.format(name=self._name(test_folder)))
        omissions = tuple(self._omissions())
        return replace(
            training,
            notes=(*notes, *omissions),
            omissions=omissions,
            test=test,
            fill=fill if centred else None,
        )

    def _parts(self) -> tuple[Path, Path | None]:
        """The folders of the training pictures and of the test pictures."""
        folder = self._root
        inside = self._list(folder)
        # Unpacking an archive often wraps its folder in another.
        if len(inside.folders) == 1 and self._list(inside.folders[0]).folders:
            self._left_out += inside.pictures
            folder = inside.folders[0]
            inside = self._list(folder)
        by_name = {each.name.lower(): each for each in inside.folders}
        training = next((by_name[name] for name in _TRAINING_NAMES if name in by_name), None)
        # Without subfolders, "train" is a class, as beside "car" and "ship".
        if training is None or not self._list(training).folders:
            return folder, None
        test = next((by_name[name] for name in _TEST_NAMES if name in by_name), None)
        self._left_out += inside.pictures
        self._left_out += [each for each in inside.folders if each not in (training, test)]
        return training, test

    def _files(self, folder: Path) -> list[_File]:
        inside = self._list(folder)
        classes = [each for each in inside.folders if self._list(each).pictures]
        self._left_out += [each for each in inside.folders if each not in classes]
        if not classes:
            return [_File(path, None) for path in inside.pictures]
        if len(classes) > MAX_CLASSES:
            message = _("{name} has {count} subfolders of pictures. The limit is {limit} classes.")
            raise UserError(message.format(name=folder, count=len(classes), limit=MAX_CLASSES))
        self._left_out += inside.pictures
        files = []
        for each in classes:
            self._left_out += self._list(each).folders
            files += [_File(path, valid_text(each.name)) for path in self._list(each).pictures]
        return files

    def _list(self, folder: Path) -> _Contents:
        if folder in self._listed:
            return self._listed[folder]
        with os.scandir(folder) as scan:
            entries = list(islice(scan, MAX_ENTRIES + 1))
        self._entries += len(entries)
        check_entries(self._root, self._entries)
        contents = self._listed[folder] = _Contents([], [])
        for entry in sorted(entries, key=lambda entry: entry.name):
            if _is_hidden(entry.name):
                continue
            if entry.is_dir():
                contents.folders.append(Path(entry))
            elif entry.is_file() and entry.name.lower().endswith(IMAGE_SUFFIXES):
                contents.pictures.append(Path(entry))
            else:
                self._left_out.append(Path(entry))
        return contents

    def _read(
        self, files: list[_File], shape: Shape, fill: float | None, as_numbers: bool
    ) -> PictureSet | None:
        pictures = np.empty((len(files), *shape), np.uint8)
        kept: list[_File] = []
        for file in files:
            try:
                picture, notes = read_picture(file.path, shape, fill)
            except UserError as refusal:
                self._refusals.append(str(refusal))
                self._left_out.append(file.path)
                continue
            pictures[len(kept)] = picture
            self._notes.update(dict.fromkeys(notes))
            kept.append(file)
        if not kept:
            return None
        labels: NDArray[Any] | None = None
        if kept[0].label is not None:
            labels = np.array([file.label for file in kept]).astype(int if as_numbers else str)
        names = tuple(self._name(file.path) for file in kept)
        return PictureSet(pictures[: len(kept)], labels, names)

    def _omissions(self) -> list[str]:
        if not self._left_out:
            return []
        names = [self._name(path) for path in self._left_out[:_MOST_LISTED]]
        if len(self._left_out) > _MOST_LISTED:
            names.append("…")
        message = _("Files or folders that were left out ({count:,}): {names}")
        note = message.format(count=len(self._left_out), names=", ".join(names))
        return [note, *(valid_text(refusal) for refusal in self._refusals[:_MOST_LISTED])]

    def _name(self, path: Path) -> str:
        return valid_text(path.relative_to(self._root).as_posix())


def _treatment(files: list[_File]) -> tuple[Shape, float | None, bool]:
    """The `shape` and `fill` for all files, and whether they are centred. A sample decides."""
    sample = []
    for file in files[:: max(1, len(files) // _SAMPLE)]:
        with suppress(UserError):  # it is reported when all are read
            sample.append(open_image(file.path).grey)
    shapes = [(grey.shape[0], grey.shape[1]) for grey in sample]
    drawings = [grey for grey in sample if is_drawing(grey)]
    if 2 * len(drawings) < len(sample):
        return small_shape(max(shapes, key=shapes.count)), None, False
    if len(set(shapes)) == 1 and max(shapes[0]) <= MAX_SIDE:
        return shapes[0], FILL, False
    return SHAPE, FILL, True


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def _is_number(label: str) -> bool:
    """Not "007", which would come back as 7."""
    return label.isdecimal() and len(label) <= _MOST_DIGITS and str(int(label)) == label
