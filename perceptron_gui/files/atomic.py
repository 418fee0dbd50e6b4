"""Writing a file so that a full disk, a cancel or a kill leaves the old one intact."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from perceptron_gui.files.system_errors import reason


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yields a new file, which takes the place of `path` once it is whole and on the disk."""
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.parent / f".{target.name[:40]}.{secrets.token_hex(4)}.part"
    try:
        # A rename would also replace a read-only file, a pipe or a device.
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            code = errno.EISDIR if target.is_dir() else errno.EACCES
            raise OSError(code, os.strerror(code))
        file = draft.open("xb")
        try:
            with file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:  # name the file that was asked for, not the draft
        raise OSError(error.errno, reason(error), str(path)) from None


def write_bytes(path: Path, content: bytes) -> None:
    with atomic_write(path) as file:
        file.write(content)
