"""The Linux archive."""

import shutil
import tarfile
from pathlib import Path

from download import NAME, assemble
from notices import NOTICES
from systems import LINUX, PYTHON
from tools import DIST, HERE, run

ARCHIVE = DIST / f"{NAME}-linux-x86_64.tar.xz"


def build_folder(wheel: Path) -> Path:
    folder = assemble(LINUX, wheel)
    runtime = folder / "runtime"
    python = runtime / "bin" / f"python{PYTHON}"
    run("strip", python, *(runtime / LINUX.library / "lib-dynload").glob("*.so"))
    # With this file, Python ignores the machine's other Pythons, their packages and variables.
    paths = (LINUX.library, f"{LINUX.library}/lib-dynload", LINUX.site_packages)
    Path(f"{python}._pth").write_text("".join(f"../{path}\n" for path in paths))
    # Qt looks for libraries only in its own folder and in the system's.
    qt = runtime / LINUX.site_packages / "PySide6" / "Qt" / "lib"
    for library in (runtime / "lib").glob("libx*.so.?"):
        (qt / library.name).symlink_to(f"../../../../../{library.name}")
    (runtime / "bin" / "python").symlink_to(python.name)
    # Help → About looks beside sys.prefix, which is the folder of the ._pth file.
    (runtime / NOTICES).symlink_to(f"../{NOTICES}")
    shutil.copy(HERE / "launcher.sh", folder / "perceptron-gui")
    (folder / "perceptron-gui").chmod(0o755)
    return folder


def build_archive(folder: Path) -> None:
    def public(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid = entry.gid = 0
        entry.uname = entry.gname = ""
        entry.mode &= 0o755
        return entry

    with tarfile.open(ARCHIVE, "w:xz", preset=3) as archive:
        archive.add(folder, NAME, filter=public)
