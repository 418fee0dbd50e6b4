"""Removing the parts of the wheels that the program never loads: most of Qt, above all."""

import re
import shutil
from pathlib import Path

from tools import files_in

_MODULES = "Core|Gui|Widgets|Svg|OpenGL|OpenGLWidgets"  # pyqtgraph imports the last two
_USED_QT = re.compile(
    rf"""[^/]*\.py | Qt({_MODULES})\.(pyd|abi3\.so) | (lib)?pyside6\.abi3\..*
    | Qt6({_MODULES})\.dll | (msvcp|vcruntime)140.*\.dll
    | Qt/lib/lib(Qt6({_MODULES}|DBus|XcbQpa|WaylandClient)|icu\w+)\.so\.\d+
    | (Qt/)?translations/qtbase_zh_CN\.qm
    | (Qt/)?plugins/\w+/(lib)?q(windows|offscreen|xcb|wayland|svg|svgicon|ico|gif|jpeg)\.(dll|so)
    | Qt/plugins/( platformthemes/.* | platforminputcontexts/lib(compose|ibus).*
                 | wayland-decoration-client/.* | wayland-shell-integration/libxdg-shell\.so )""",
    re.VERBOSE,
)
_UNUSED = (
    *("**/*.pyi", "**/*.lib", "**/*.a", "**/tests", ".lock", "*.dist-info/direct_url.json"),
    *("numpy/f2py", "numpy/_core/include", "pyqtgraph/examples", "shiboken6/include"),
    *("shiboken6/lib", "PIL/_avif.*", "pillow.libs/libavif*", "PIL/_imagingtk.*"),
)


def prune(site: Path) -> None:
    for file in files_in(site / "PySide6"):
        if not _USED_QT.fullmatch(str(file)):
            (site / "PySide6" / file).unlink()
    for path in [path for pattern in _UNUSED for path in site.glob(pattern)]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    for path in sorted(site.rglob("*"), reverse=True):
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()
