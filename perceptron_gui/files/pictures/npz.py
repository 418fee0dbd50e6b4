"""NumPy's .npz files. Pickles in them are never loaded, because that could run code."""

import tokenize
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from numpy.lib import format as npy
from numpy.typing import NDArray

from perceptron_gui.errors import UserError
from perceptron_gui.files.pictures.arrays import Labelled, picture_set_of, read_array
from perceptron_gui.files.pictures.picture_set import PictureSet, damaged
from perceptron_gui.files.system_errors import ZIP_DAMAGE
from perceptron_gui.files.unpacking import check_method
from perceptron_gui.i18n import _

# The usual names of the pictures and of their labels, in lower case and without underscores.
_PAIRS = (
    ("x", "y"),
    ("images", "labels"),
    ("pictures", "labels"),
    ("images", "target"),
    ("data", "target"),
    ("data", "labels"),
    ("x", "labels"),
)
_TRAINING_FORMS = ("{}train", "train{}", "{}")
_TEST_FORMS = ("{}test", "test{}")
_DAMAGE = (*ZIP_DAMAGE, SyntaxError, TypeError, tokenize.TokenError)
_MOST_LISTED = 12

Members = tuple[str, str | None]  # the archive's names for pictures and their labels


def read_npz(path: Path) -> PictureSet:
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                return _read(archive, path.name)
        except UserError:
            raise
        except _DAMAGE:
            raise damaged(path.name) from None


def _read(archive: zipfile.ZipFile, name: str) -> PictureSet:
    members = [member for member in archive.namelist() if member.endswith(".npy")]
    training = _find(members, _TRAINING_FORMS)
    test = _find(members, _TEST_FORMS)
    if training is None:  # test pictures alone are read as any others
        training, test = test, None
    if training is None and len(members) == 1:
        training = (members[0], None)
    if training is None:
        message = _(
            "No pictures were found in {name}. Its arrays are: {arrays}. Name them x_train and "
            "y_train, X and y, or images and labels."
        )
        raise UserError(message.format(name=name, arrays=_listed(members)))
    found = picture_set_of(_labelled(archive, training), _labelled(archive, test) if test else None)
    if unused := [member for member in members if member not in (*training, *(test or ()))]:
        note = _("These arrays were not used: {arrays}.").format(arrays=_listed(unused))
        return replace(found, notes=(*found.notes, note))
    return found


def _find(members: list[str], forms: tuple[str, ...]) -> Members | None:
    """Pictures with labels if there are such, or else pictures alone."""
    by_plain_name = {_title(member).lower().replace("_", ""): member for member in members}
    alone: Members | None = None
    for form in forms:
        for pictures_name, labels_name in _PAIRS:
            pictures = by_plain_name.get(form.format(pictures_name))
            labels = by_plain_name.get(form.format(labels_name))
            if pictures and labels:
                return pictures, labels
            if pictures and alone is None:
                alone = (pictures, None)
    return alone


def _labelled(archive: zipfile.ZipFile, members: Members) -> Labelled:
    pictures, labels = members
    values = _array(archive, pictures, holds_pictures=True)
    return Labelled(_title(pictures), values, _array(archive, labels) if labels else None)


def _array(archive: zipfile.ZipFile, member: str, holds_pictures: bool = False) -> NDArray[Any]:
    name = _title(member)
    check_method(archive.getinfo(member))
    with archive.open(member) as file:
        # Later versions are for arrays with thousands of named fields.
        if npy.read_magic(file) != (1, 0):
            raise damaged(name)
        shape, by_columns, dtype = npy.read_array_header_1_0(file)
        if dtype.hasobject:
            message = _(
                "{name} holds Python objects, which are not opened because they could run code. "
                "Save it as an array of numbers or text."
            )
            raise UserError(message.format(name=name))
        values = read_array(file, name, shape, dtype, holds_pictures)
    return values.reshape(shape, order="F" if by_columns else "C")


def _title(member: str) -> str:
    return member.removesuffix(".npy")


def _listed(members: list[str]) -> str:
    titles = [_title(member) for member in members[:_MOST_LISTED]]
    if len(members) > _MOST_LISTED:
        titles.append("…")
    return ", ".join(titles) or _("none")
