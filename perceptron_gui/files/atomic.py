"""Writing a file so that a full disk, a cancel or a kill leaves the old one intact."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from perceptron_gui.files.system_errors import open_elsewhere, reason


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yields a new file, which takes the place of `path` once it is whole and on the disk."""
    with _draft(path) as (draft, target):
        with draft.open("wb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)


def write_bytes(path: Path, content: bytes) -> None:
    with atomic_write(path) as file:
        file.write(content)


def try_writing(path: Path) -> None:
    """Raise the OSError with which `atomic_write` would refuse to begin. Nothing is changed."""
    with _draft(path):
        pass


@contextmanager
def _draft(path: Path) -> Iterator[tuple[Path, Path]]:
    """An empty hidden file, and beside it the file that `path` leads to."""
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.parent / f".{target.name[:40]}.{secrets.token_hex(4)}.part"
    try:
        # A rename would also replace a read-only file, a pipe or a device.
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            code = errno.EISDIR if target.is_dir() else errno.EACCES
            raise OSError(code, os.strerror(code))
        if open_elsewhere(target):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES), target)
        draft.touch(exist_ok=False)
        try:
            yield draft, target
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:  # name the file that was asked for, not the draft
        raise OSError(error.errno, reason(error), str(path)) from None
