"""The folders and the outside programs that a build uses."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD = ROOT / "build" / "downloads"
DIST = ROOT / "dist"
LICENCES = HERE / "licences"  # texts and credits that no package supplies
VERSION: str = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]

_SOURCES = {
    "micromamba": "see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html",
    "makensis": "sudo apt install nsis",
    "strip": "sudo apt install binutils",
    "ld": "sudo apt install binutils",
    "localedef": "sudo apt install locales",
    "wine": "sudo apt install wine wine64 fonts-wine fonts-dejavu-core fonts-noto-cjk",
    "Xvfb": "sudo apt install xvfb",
    "xdotool": "sudo apt install xdotool",
    "tesseract": "sudo apt install tesseract-ocr tesseract-ocr-chi-sim",
}


def require(*programs: str) -> None:
    """Stop before any work is done, naming each missing program and where to get it."""
    if sys.platform != "linux":
        sys.exit("This needs Debian or Ubuntu on x86-64, even for the Windows downloads.")
    if missing := [f"  {name}: {_SOURCES[name]}" for name in programs if not shutil.which(name)]:
        sys.exit("\n".join(["These programs are needed, and were not found:", *missing]))


def run(*command: str | Path) -> str:
    """What the command printed. If it fails, that is shown and the build stops."""
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}\nThis failed: {' '.join(map(str, command))}")
    return done.stdout


def uv(*arguments: str | Path) -> str:
    return run(sys.executable, "-m", "uv", *arguments)


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def files_in(folder: Path) -> list[Path]:
    """At any depth, and relative to the folder."""
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir())
