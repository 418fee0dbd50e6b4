"""`run.export` and `run.show`: the export command and the window, for a run that is in memory.

Qt runs in a child process, so it never meets the caller's threads, event loop or own copy of Qt.
The parent sends one pickled job. The child answers with None, or with the reason why it cannot.
"""

import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Any

import click

from perceptron_gui.cli import export as command
from perceptron_gui.cli.display import require_display
from perceptron_gui.error_log import open_log
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.i18n import LANGUAGES

# With the parent's path, so that the child imports what the parent does.
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
# So that a window outlives the script, and an interrupt of the kernel does not close it.
_APART: dict[str, Any]
if sys.platform == "win32":
    _APART = {"creationflags": subprocess.CREATE_NO_WINDOW}
else:
    _APART = {"start_new_session": True}


def export(experiment: Experiment, path: Path, options: Mapping[str, Any]) -> None:
    """`options` are the command's, and its own parser checks them."""
    given = {name: value for name, value in options.items() if value is not None}
    arguments = [_argument(name, value) for name, value in given.items() if value is not False]
    try:
        with command.export.make_context("export", [*arguments, "--", "", str(path)]) as context:
            command.check_request(context)
    except click.ClickException as refusal:
        raise UserError(refusal.format_message()) from None
    chosen = {name: value for name, value in context.params.items() if name != "file"}
    job = partial(command.write, experiment, **chosen)
    if command.needs_qt(path):
        _in_child(partial(_export_and_answer, job)).wait()
    else:
        job()


def show(experiment: Experiment, language: str | None) -> None:
    if language not in (None, *LANGUAGES):
        raise UserError(f"The language must be one of {', '.join(LANGUAGES)}.")
    child = _in_child(partial(_answer_and_show, experiment, language))
    Thread(target=child.wait, daemon=True).start()  # or a closed window would stay as a zombie


def _argument(name: str, value: Any) -> str:
    if value is True:
        return f"--{name}"
    if isinstance(value, tuple | list):
        value = ("x" if name == "size" else ",").join(map(str, value))
    return f"--{name}={value}"


def _in_child(job: Callable[[], None]) -> subprocess.Popen[bytes]:
    """Returns once the job has answered."""
    message = pickle.dumps(job, pickle.HIGHEST_PROTOCOL)
    with tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            **_APART,
        )
        assert child.stdin and child.stdout
        try:
            with child.stdout:
                with child.stdin:
                    child.stdin.write(message)
                refusal = pickle.load(child.stdout)
        except (EOFError, OSError):
            child.wait()
            errors.seek(0)
            details = errors.read().decode(errors="replace")
            raise RuntimeError(f"Perceptron GUI had to stop.\n{details}") from None
        except KeyboardInterrupt:
            child.terminate()
            child.wait()
            raise
    if refusal:
        child.wait()
        raise refusal
    return child


def serve() -> None:
    """The child's main function."""
    job = pickle.loads(sys.stdin.buffer.read())
    try:
        job()
    except (UserError, OSError, MemoryError) as refusal:
        _answer(refusal)


def _answer(refusal: Exception | None) -> None:
    pickle.dump(refusal, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _export_and_answer(write: Callable[[], None]) -> None:
    write()
    _answer(None)


def _answer_and_show(experiment: Experiment, language: str | None) -> None:
    require_display()
    from perceptron_gui.gui.app import launch
    from perceptron_gui.gui.process import application

    application()  # if Qt cannot start, the caller must hear of it
    _answer(None)
    open_log()  # nobody reads this process's output any more
    launch(experiment, None, language)
