"""The one way in for a set of pictures: a folder, an idx file or an .npz file."""

from pathlib import Path

from perceptron_gui.errors import UserError
from perceptron_gui.files.pictures.folders import read_folder
from perceptron_gui.files.pictures.idx import is_idx, read_idx, training_file_in
from perceptron_gui.files.pictures.npz import read_npz
from perceptron_gui.files.pictures.picture_set import PictureSet
from perceptron_gui.files.system_errors import unreadable
from perceptron_gui.files.unpacking import within_memory
from perceptron_gui.i18n import _


def is_picture_set(path: Path) -> bool:
    """Whether `path` is for `read_picture_set`, and not for the reader of tables."""
    try:
        return path.is_dir() or (path.is_file() and (_is_npz(path) or is_idx(path)))
    except OSError:
        return False  # whoever reads it next says why it cannot be read


def read_picture_set(path: Path) -> PictureSet:
    try:
        with within_memory(path):
            if path.is_dir():
                idx_file = training_file_in(path)
                return read_idx(idx_file) if idx_file else read_folder(path)
            if _is_npz(path):
                return read_npz(path)
            if is_idx(path):
                return read_idx(path)
    except OSError as error:
        raise unreadable(path, error) from None
    message = _("{name} is not an idx file, an .npz file or a folder of pictures.")
    raise UserError(message.format(name=path.name))


def _is_npz(path: Path) -> bool:
    return path.suffix.lower() == ".npz"
