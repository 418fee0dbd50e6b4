"""The operating system's refusals, in the user's language, and the signs of a damaged file."""

import ctypes
import errno
import os
import sys
import zipfile
import zlib
from pathlib import Path

from perceptron_gui.errors import UserError
from perceptron_gui.i18n import N_, _

# What zipfile, and the parsers of what it unpacks, raise on bytes that are not what they should be.
ZIP_DAMAGE = (
    ValueError,
    KeyError,
    EOFError,
    OSError,
    RuntimeError,
    OverflowError,
    zipfile.BadZipFile,
    zlib.error,
)

_REASONS = {
    errno.ENOENT: N_("No such file or directory"),
    errno.EACCES: N_("Permission denied"),
    errno.EPERM: N_("Operation not permitted"),
    errno.EISDIR: N_("Is a directory"),
    errno.ENOTDIR: N_("Not a directory"),
    errno.ENOSPC: N_("No space left on device"),
    errno.EROFS: N_("Read-only file system"),
    errno.ENAMETOOLONG: N_("File name too long"),
    errno.EIO: N_("Input/output error"),
}

# Windows' numbers
_MAY_DELETE = 0x10000
_SHARED = 7
_EXISTING = 3
_SHARING_VIOLATION = 32


def reason(error: OSError) -> str:
    """Rare reasons stay in the system's own words."""
    if error.errno == errno.EACCES and open_elsewhere(error.filename2 or error.filename):
        return _("It is open in another program. Close it there, and try again")
    return _(_REASONS.get(error.errno or 0) or error.strerror or str(error))


def unreadable(path: Path, error: OSError) -> UserError:
    message = _("{name} cannot be read: {cause}.")
    return UserError(message.format(name=error.filename or path, cause=reason(error)))


def in_words(error: Exception) -> str:
    """A refusal as the user should read it, without "[Errno 13]"."""
    if isinstance(error, MemoryError):
        return _(
            "The computer has run out of memory. Use fewer points or columns, a smaller network "
            "or a smaller batch size, or close other programs."
        )
    if isinstance(error, OSError) and error.filename:
        return _("{name}: {cause}.").format(name=error.filename, cause=reason(error))
    return str(error)


def open_elsewhere(path: str | os.PathLike[str] | None) -> bool:
    """Whether a program such as Excel holds the file, so that Windows lets nobody replace it."""
    if sys.platform == "win32" and path:
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateFileW.restype = ctypes.c_ssize_t
        handle = kernel.CreateFileW(os.fspath(path), _MAY_DELETE, _SHARED, None, _EXISTING, 0, None)
        if handle == -1:
            return ctypes.get_last_error() == _SHARING_VIOLATION
        kernel.CloseHandle(ctypes.c_ssize_t(handle))
    return False
