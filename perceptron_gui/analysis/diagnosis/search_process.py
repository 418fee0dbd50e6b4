"""`find_fix` in a child process, which shares no GIL with the window and so costs it no frames.

Pickles go through the child's standard input and output. The parent sends a language and a run.
The child sends its progress, waits each time to hear whether to go on, and ends with the `Search`.
It stops when its input closes, so it cannot outlive the parent.

Unlike `multiprocessing`, this does not import the parent's main script, and with it Qt, again.
"""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from threading import RLock
from time import perf_counter
from typing import IO, Any

from threadpoolctl import threadpool_limits

from perceptron_gui.analysis.diagnosis.search import Search, find_fix
from perceptron_gui.core.cancelling import Cancelled
from perceptron_gui.core.history import Checkpoints
from perceptron_gui.core.run import Progress, Run
from perceptron_gui.i18n import language, set_language

# With the parent's path, so that nothing is imported from the working folder.
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_REPORT_SECONDS = 0.05
_NICENESS = 5
_QUIETLY: dict[str, Any]
if sys.platform == "win32":
    _QUIETLY = {
        "creationflags": subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS
    }
else:
    _QUIETLY = {"process_group": 0}  # Ctrl-C is for the parent


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


class SearchProcess:
    """One search at a time. Its methods wait, so they are not for the GUI thread."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._lock = RLock()

    def start(self) -> None:
        """Let the child load numpy before it is needed."""
        with self._lock, suppress(OSError):
            self._pipes()

    def find_fix(self, run: Run, progress: Progress) -> Search:
        with self._lock:
            try:
                return self._ask(run, progress)
            except (OSError, EOFError, pickle.UnpicklingError):
                self.stop()
        # The child was refused, killed or met an error. An error will now be raised here.
        return find_fix(run, progress)

    def stop(self) -> None:
        if child := self._child:
            self._child = None
            with suppress(OSError), child:  # closes the pipes, and waits
                child.kill()

    def _pipes(self) -> tuple[IO[bytes], IO[bytes]]:
        self._child = child = self._child or subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            **_QUIETLY,
        )
        assert child.stdin and child.stdout
        return child.stdin, child.stdout

    def _ask(self, run: Run, progress: Progress) -> Search:
        progress(0.0)  # it may have been cancelled while it waited for its turn
        requests, replies = self._pipes()
        # Trials never rewind, and thousands of checkpoints take several frames to pickle.
        _send(requests, (language(), replace(run, checkpoints=Checkpoints())))
        while not isinstance(reply := pickle.load(replies), Search):
            go_on = False
            try:
                progress(reply)
                go_on = True
            finally:
                _send(requests, go_on)
        return reply


def serve() -> None:
    """The child's whole life. It ends with an EOFError or a broken pipe."""
    if sys.platform != "win32":
        os.nice(_NICENESS)
    threadpool_limits(1)
    requests = sys.stdin.buffer
    replies = sys.stdout.buffer
    due = 0.0

    def report(share: float) -> None:
        nonlocal due
        if perf_counter() >= due:
            _send(replies, share)
            if not pickle.load(requests):
                raise Cancelled
            due = perf_counter() + _REPORT_SECONDS

    while True:
        code, run = pickle.load(requests)
        if code != language():
            set_language(code)
        with suppress(Cancelled):
            _send(replies, find_fix(run, report))
