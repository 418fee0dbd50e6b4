"""The operating system's refusals, in the user's language, and the signs of a damaged file."""

import errno
import zipfile
import zlib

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


def reason(error: OSError) -> str:
    """Rare reasons stay in the system's own words."""
    return _(_REASONS.get(error.errno or 0) or error.strerror or str(error))
