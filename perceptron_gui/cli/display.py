"""Why the window cannot open. Qt itself would abort, or blame the wrong library."""

import ctypes
import os
import sys
from contextlib import suppress
from importlib import import_module

# What Qt loads, and the Debian package of each.
_QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
_ADVICE = (
    "Start it from a desktop, connect with `ssh -X`, or use a virtual screen: "
    "`xvfb-run perceptron-gui`. `perceptron-gui train` needs no display."
)
_ON_WINDOWS = (
    "It needs Windows 10 (version 1809) or later. Under Anaconda, another package's copy of Qt "
    "or of icuuc.dll can be in its way. "
)
_REINSTALL = "Install Perceptron GUI again; with pip, use a new virtual environment."
_SYSTEM32_ONLY = 0x800  # LOAD_LIBRARY_SEARCH_SYSTEM32


def require_qt() -> None:
    """Raise OSError with the cause and its cure if Qt cannot be imported."""
    if sys.platform == "linux":
        _require(_QT_LIBRARIES)
    elif sys.platform == "win32":
        # Qt needs Windows' own. Anaconda has another of that name, and the first loaded is used.
        with suppress(OSError):
            ctypes.CDLL("icuuc.dll", winmode=_SYSTEM32_ONLY)
    try:
        import_module("perceptron_gui.gui")
    except ImportError as error:
        needs = _ON_WINDOWS if sys.platform == "win32" else ""
        raise OSError(f"Qt cannot be loaded: {error}\n{needs}{_REINSTALL}") from None


def require_display() -> None:
    """The same, if Qt cannot show a window."""
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    )
    if sys.platform != "linux" or platform != "xcb":
        require_qt()
        return
    if not (display := os.environ.get("DISPLAY")):
        raise OSError(f"There is no display: DISPLAY is not set. {_ADVICE}")
    _require(_QT_LIBRARIES | _X11_LIBRARIES)
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    # Left open on purpose: an X server resets when its last client goes, and would refuse Qt.
    if xcb.xcb_connection_has_error(connection):
        raise OSError(f"The display {display} does not answer. {_ADVICE}")
    require_qt()


def _require(libraries: dict[str, str]) -> None:
    missing = {name: package for name, package in libraries.items() if not _loads(name)}
    if missing:
        raise OSError(
            f"Qt needs system libraries that are missing: {', '.join(missing)}.\n"
            f"On Debian or Ubuntu: sudo apt install {' '.join(missing.values())}"
        )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
