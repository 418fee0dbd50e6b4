"""The file that stands in for the console where there is none, as under pythonw on Windows."""

import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import click

from perceptron_gui.i18n import _

_LARGEST = 1_000_000  # bytes

_path: Path | None = None


def open_log() -> None:
    """Send all errors to the first of two files that can be written. A large one starts anew."""
    global _path
    own = Path(click.get_app_dir("perceptron-gui", roaming=False))
    for path in (own / "errors.log", Path(tempfile.gettempdir()) / "perceptron-gui-errors.log"):
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            mode = "w" if path.exists() and path.stat().st_size > _LARGEST else "a"
            sys.stderr = path.open(mode, buffering=1, encoding="utf-8")
            _path = path
            break
    else:
        sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    sys.stdout = sys.stdout or sys.stderr


def where_logged() -> str:
    """A sentence for the user, or nothing if errors go to a console."""
    return _("The details are in {name}.").format(name=_path) if _path else ""
