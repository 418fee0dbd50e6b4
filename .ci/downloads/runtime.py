"""A folder with a real Python, the program and its dependencies, all at pinned versions."""

import re
import shutil
import sys
from pathlib import Path

import conda
from systems import PYTHON, WINDOWS, System
from tools import BUILD, ROOT, emptied, uv

# The program has no network, database or terminal interface. Without _hashlib and _wmi, hashlib
# and platform use their own code.
_UNUSED_PYTHON = re.compile(
    r""".*/(__pycache__|site-packages|config-[^/]*|test|idlelib|turtledemo|pydoc_data)/.*
      | .*/(tkinter|ensurepip|venv|sqlite3|curses)/.*
      | .*/(_test|_ctypes_test|_?xx|_tkinter|_sqlite3|_curses|readline)[^/]*\.(so|pyd)
      | .*/(_ssl|_hashlib|_uuid|_wmi)\.[^/]*""",
    re.VERBOSE,
)


def install_python(system: System, runtime: Path) -> dict[str, conda.Package]:
    """Returns the packages that it is made of."""
    prefix = BUILD / f"{system.name}-conda"
    packages = conda.install(prefix, system.conda_platform, system.conda_pins.read_text().split())
    wanted = re.compile(f"{system.library}/.* | {system.binaries}", re.VERBOSE)
    for file in (file for package in packages.values() for file in package.files):
        if wanted.fullmatch(str(file)) and not _UNUSED_PYTHON.fullmatch(str(file)):
            # Windows looks for a DLL beside the module that needs it.
            copy = runtime / str(file).replace("Library/bin/", "DLLs/")
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(prefix / file, copy, follow_symlinks=system is WINDOWS)
    packages.pop("pip", None)  # micromamba adds it unasked, and none of it is copied
    return packages


def build_wheel() -> Path:
    """By way of a source archive, so that nothing left by an earlier build gets in."""
    folder = emptied(BUILD / "wheel")
    uv("build", "--python", sys.executable, "--out-dir", folder)
    return next(folder.glob("*.whl"))


def install_wheels(system: System, runtime: Path, requirement: str) -> None:
    site = runtime / system.site_packages
    options = ("--link-mode=copy", f"--constraints={system.wheel_pins}", *_target(system))
    uv("pip", "install", "--target", site, *options, requirement)
    shutil.rmtree(site / "bin")  # these scripts are for the machine that builds


def check_pinned(system: System, runtime: Path) -> None:
    installed = uv(
        "pip", "freeze", "--python", sys.executable, "--target", runtime / system.site_packages
    )
    pins = system.wheel_pins.read_text().split()
    loose = [line for line in installed.splitlines() if "==" in line and line not in pins]
    if loose:
        sys.exit(f"Not pinned: {', '.join(loose)}. Run `python3 dev.py package --update-pins`.")


def update_pins(system: System) -> None:
    """To the newest versions that pyproject.toml and PYTHON allow."""
    plain = ("--no-header", "--no-annotate")
    pins = uv("pip", "compile", ROOT / "pyproject.toml", *plain, *_target(system))
    system.wheel_pins.write_text(pins)
    names = [pin.partition("==")[0] for pin in system.conda_pins.read_text().split()]
    specs = [f"python={PYTHON}" if name == "python" else name for name in names]
    packages = conda.install(BUILD / f"{system.name}-conda", system.conda_platform, specs)
    system.conda_pins.write_text("".join(f"{name}=={packages[name].version}\n" for name in names))


def _target(system: System) -> tuple[str, ...]:
    return (
        *("--python", sys.executable, "--python-version", PYTHON),
        *("--python-platform", system.wheel_platform, "--only-binary", ":all:"),
    )
