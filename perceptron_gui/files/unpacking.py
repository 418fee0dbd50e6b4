"""Reading files that may unpack to far more than their size."""

import copy
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from perceptron_gui.core.cancelling import stop_if_cancelled
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _

_CHUNK = 1_000_000  # bytes


def check_method(entry: zipfile.ZipInfo) -> None:
    """Raises ValueError for the rare kinds of packing that zipfile unpacks all at once."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(entry.filename)


def unpacked(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytearray:
    """Raises ValueError unless it has exactly its stated size, which the caller has checked."""
    check_method(entry)
    longer = copy.copy(entry)
    longer.file_size += 1  # or zipfile would stop at the stated size, and hide what follows
    content = bytearray()
    with archive.open(longer) as member:
        while chunk := member.read(_CHUNK):
            stop_if_cancelled()
            content += chunk
    if len(content) != entry.file_size:
        raise ValueError(entry.filename)
    return content


@contextmanager
def within_memory(path: Path) -> Iterator[None]:
    """A file within the limits may still be too much for this computer."""
    try:
        yield
    except MemoryError:
        message = _("There is not enough memory to read {name}.")
        raise UserError(message.format(name=path.name)) from None
