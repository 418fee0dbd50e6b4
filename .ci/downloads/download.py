"""The steps that every download shares."""

from pathlib import Path

from notices import Notice, write_notices
from pruning import prune
from runtime import check_pinned, install_python, install_wheels
from systems import LINUX, PYTHON, System
from tools import BUILD, VERSION, emptied, run

NAME = f"PerceptronGUI-{VERSION}"


def assemble(system: System, wheel: Path, *other_notices: Notice) -> Path:
    """A folder with the runtime and the notices, which lacks only its launchers."""
    folder = emptied(BUILD / system.name) / NAME
    runtime = folder / "runtime"
    packages = install_python(system, runtime)
    install_wheels(system, runtime, str(wheel))
    check_pinned(system, runtime)
    prune(runtime / system.site_packages)
    write_notices(folder, runtime / system.site_packages, packages, *other_notices)
    _compile(runtime / system.library)
    return folder


def _compile(library: Path) -> None:
    """So that the first start is quick, and Python never adds a file to the folder.

    Bytecode is the same on every system, so the Linux download's Python compiles for both.
    """
    python = BUILD / LINUX.name / NAME / "runtime" / "bin" / f"python{PYTHON}"
    options = ("-q", "-f", "-j0", "--invalidation-mode", "unchecked-hash", "-s", library)
    run(python, "-I", "-B", "-m", "compileall", *options, library)
