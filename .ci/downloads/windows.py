"""The Windows installer and the portable zip, which hold the same files."""

import io
import sys
import zipfile
from importlib import metadata, resources
from pathlib import Path, PureWindowsPath

from PIL import Image, ImageQt
from PySide6.QtGui import QImage

from download import NAME, assemble
from perceptron_gui.gui.process import APP_USER_MODEL_ID
from systems import PYTHON, WINDOWS
from tools import BUILD, DIST, HERE, ROOT, VERSION, files_in, run

INSTALLER = DIST / f"{NAME}-windows-setup.exe"
PORTABLE = DIST / f"{NAME}-windows-portable.zip"
_LARGEST_INSTALLER = 60_000_000
_ICON = BUILD / "icon.ico"
_SIDE_PICTURE = BUILD / "side.bmp"
_NSIS_LICENCE = Path("/usr/share/doc/nsis-common/copyright")


def build_folder(wheel: Path) -> Path:
    distlib = [file for file in metadata.files("distlib") or () if "LICENSE" in file.name]
    folder = assemble(
        WINDOWS,
        wheel,
        ("distlib, in perceptron-gui.exe", [Path(file.locate()) for file in distlib]),
        ("NSIS, in the installer and Perceptron GUI.exe", [_NSIS_LICENCE]),
    )
    # With this file, Python ignores the machine's other Pythons, their packages and variables.
    paths = folder / "runtime" / f"python{PYTHON.replace('.', '')}._pth"
    paths.write_text("Lib\nDLLs\nLib\\site-packages\n")
    write_command(folder, "runtime\\python.exe")
    _draw_pictures()
    _makensis("launcher.nsi", OUT=folder / "Perceptron GUI.exe")
    return folder


def _draw_pictures() -> None:
    icon = ImageQt.fromqimage(QImage(ROOT / "resources" / "icon.svg"))
    icon.save(_ICON)
    # Twice the size of the installer's side panel, so that it is sharp on a fine screen.
    side = Image.new("RGB", (328, 628), "#eef0f8")
    side.paste(icon, (36, 60), icon)
    side.save(_SIDE_PICTURE)


def write_command(folder: Path, python: str) -> None:
    """perceptron-gui.exe, made as pip makes it, but with a relative path to Python."""
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", "import perceptron_gui.__main__\n")
    launcher = (resources.files("distlib") / "t64.exe").read_bytes()
    shebang = f"#!<launcher_dir>\\{python}\n".encode()
    (folder / "perceptron-gui.exe").write_bytes(launcher + shebang + script.getvalue())


def build_portable(folder: Path) -> None:
    with zipfile.ZipFile(PORTABLE, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in files_in(folder):
            archive.write(folder / file, NAME / file)


def build_installer(folder: Path, out: Path = INSTALLER) -> None:
    # The uninstaller names each file, so it leaves whatever else the user keeps in the folder.
    removals = BUILD / "removals.nsh"
    with removals.open("w", encoding="utf-8") as script:
        for path in sorted(folder.rglob("*"), reverse=True):
            name = str(PureWindowsPath(path.relative_to(folder))).replace("$", "$$")
            print("RMDir" if path.is_dir() else "Delete", f'"$INSTDIR\\{name}"', file=script)
    kilobytes = sum((folder / file).stat().st_size for file in files_in(folder)) // 1024
    _makensis(
        "installer.nsi",
        OUT=out,
        FOLDER=folder,
        REMOVALS=removals,
        SIZE=kilobytes,
        APP_ID=APP_USER_MODEL_ID,
    )
    if out.stat().st_size >= _LARGEST_INSTALLER:
        sys.exit(f"{out.name} must stay under {_LARGEST_INSTALLER:,} bytes.")


def _makensis(script: str, **values: object) -> None:
    values |= {"VERSION": VERSION, "ICON": _ICON, "SIDE_PICTURE": _SIDE_PICTURE}
    defines = (f"-D{name}={value}" for name, value in values.items())
    run("makensis", "-WX", "-V2", "-INPUTCHARSET", "UTF8", *defines, HERE / script)
