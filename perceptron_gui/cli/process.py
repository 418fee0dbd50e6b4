"""Running the command in any surroundings: Windows' shells, its pipes, or no console at all."""

import ctypes
import os
import sys
import traceback
from collections.abc import Callable
from typing import Any

import click

from perceptron_gui.error_log import open_log, where_logged
from perceptron_gui.i18n import _
from perceptron_gui.printing import spell_what_cannot_be_printed

_ERROR_IN_FRONT = 0x10 | 0x10000  # MB_ICONERROR | MB_SETFOREGROUND


def run(main: Callable[..., Any], args: list[str] | None, **options: Any) -> Any:
    """`main` is click's."""
    if args is None:  # or click expands wildcards on Windows, and data[1].csv becomes data1.csv
        args = [_at_home(each) for each in sys.argv[1:]]
    has_console = sys.stderr is not None
    if not has_console:
        open_log()
    spell_what_cannot_be_printed()
    if has_console:
        return main(args, **options)
    try:
        sys.exit(main(args, **options | {"standalone_mode": False}))
    except click.ClickException as refusal:
        refusal.show()
        _alert(refusal.format_message())
        sys.exit(refusal.exit_code)
    except Exception as error:
        traceback.print_exception(error)
        message = _("Perceptron GUI had to stop ({error}).").format(error=repr(error))
        _alert(f"{message}\n\n{where_logged()}")
        sys.exit(1)


def _at_home(argument: str) -> str:
    """Windows' shells leave ~ to the program."""
    at_home = sys.platform == "win32" and argument.startswith(("~/", "~\\"))
    return os.path.expanduser(argument) if at_home else argument  # noqa: PTH111


def _alert(text: str) -> None:
    """Without Qt, which may be what failed."""
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, "Perceptron GUI", _ERROR_IN_FRONT)
