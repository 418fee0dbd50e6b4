"""Copies of unsaved work, for the start after a crash or a kill.

Each window holds a lock beside its copy. A copy whose lock can be taken has lost its window.
"""

import secrets
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from time import perf_counter

from PySide6.QtCore import QLockFile, QObject, QTimer

from perceptron_gui.files.experiment.archive import SUFFIX, Experiment, save_experiment
from perceptron_gui.gui.kit.preferences import app_folder
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _

_EDIT_DELAY_MS = 400
_TRAINING_DELAY_MS = 15_000
_REST = 3  # times as long as the last copy took, so that a large run does not hog the disk


class Copy:
    """The place of one window's copy."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # stale only once its process is gone, however old
        self._writing = threading.Lock()
        self._discarded = False

    def claim(self) -> bool:
        return self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, experiment: Experiment) -> None:
        """On any thread."""
        try:
            with self._writing:
                if not self._discarded:
                    save_experiment(self.path, experiment)
        finally:
            if self._discarded:
                self.discard()

    def discard(self) -> None:
        """It never waits: a write that is under way does the removing when it ends."""
        self._discarded = True
        if self._writing.acquire(blocking=False):
            drafts = self.path.parent.glob(f".{self.path.name}.*.part")  # of a kill in mid-write
            with suppress(OSError):
                for path in (self.path, *drafts):
                    path.unlink(missing_ok=True)
            self.release()
            self._writing.release()


def _folder() -> Path:
    return app_folder() / "recovery"


def orphans() -> Iterator[tuple[Copy, float]]:
    """Copies without a window, each claimed, and when they were made; the newest first."""
    times = {}
    for path in _folder().glob(f"*{SUFFIX}"):
        with suppress(OSError):  # another window may remove its copy at any moment
            times[path] = path.stat().st_mtime
    for path in sorted(times, key=times.__getitem__, reverse=True):
        copy = Copy(path)
        if copy.claim() and path.exists():
            yield copy, times[path]


class Autosave(QObject):
    def __init__(self, controller: Controller, parent: QObject, in_lesson: bool) -> None:
        """A lesson has a copy of its own, beside that of the work which it set aside."""
        super().__init__(parent)
        self._controller, self._in_lesson = controller, in_lesson
        self._copy: Copy | None = None
        self._busy = self._stopped = self._warned = False
        self._started = self._rest_until = 0.0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)
        controller.changed.connect(self._after_edit)
        controller.playing_changed.connect(self._after_edit)
        controller.frame_ready.connect(self._after_frame)
        self._seen = controller.run.head

    def adopt(self, copy: Copy) -> None:
        """Go on with a recovered copy, so that the work is on the disk at every moment."""
        self.discard()
        self._copy = copy

    def discard(self) -> None:
        if self._copy:
            self._copy.discard()
        self._copy = None

    def stop(self) -> None:
        self._stopped = True
        self.discard()

    def _after_edit(self) -> None:
        self._within(_EDIT_DELAY_MS)

    def _after_frame(self) -> None:
        if self._seen is not self._controller.run.head:
            self._seen = self._controller.run.head
            self._within(_TRAINING_DELAY_MS if self._controller.playing else _EDIT_DELAY_MS)

    def _within(self, milliseconds: int) -> None:
        if not self._timer.isActive() or self._timer.remainingTime() > milliseconds:
            self._timer.start(milliseconds)

    def _write(self) -> None:
        if self._stopped:
            return
        if self._busy or perf_counter() < self._rest_until:
            self._after_edit()
        elif (experiment := self._controller.document.at_risk(self._in_lesson)) is None:
            self.discard()
        else:
            self._busy, self._started = True, perf_counter()
            try:
                copy = self._copy = self._copy or _new_copy()
            except OSError as error:
                self._failed(str(error))
                return
            jobs = self._controller.jobs
            jobs.start(self, lambda progress: copy.write(experiment), self._done, self._failed)

    def _done(self, result: None) -> None:
        self._busy = False
        self._rest_until = perf_counter() + _REST * (perf_counter() - self._started)

    def _failed(self, cause: str) -> None:
        self._done(None)
        if not self._warned:
            self._warned = True
            message = _("No recovery copy could be written, so save your work yourself. {cause}")
            self._controller.notified.emit(message.format(cause=cause))


def _new_copy() -> Copy:
    _folder().mkdir(parents=True, exist_ok=True)
    copy = Copy(_folder() / f"{secrets.token_hex(8)}{SUFFIX}")
    if not copy.claim():
        raise OSError(_("{name} cannot be written to.").format(name=_folder()))
    return copy
