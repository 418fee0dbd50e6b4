"""Slow work in the background, with progress and Cancel.

Each job has a thread of its own, so that a long comparison never holds up saving or a diagnosis.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Generic, TypeVar

import shiboken6
from PySide6.QtCore import QObject, QThread, Signal

from perceptron_gui.core.cancelling import Cancelled, cancelled_when
from perceptron_gui.core.run import Progress
from perceptron_gui.errors import UserError
from perceptron_gui.files.system_errors import in_words

T = TypeVar("T")
JobFunction = Callable[[Progress], T]  # runs on a job's thread, and must touch no widget
_REPORT_SECONDS = 0.05


class Job(QThread, Generic[T]):
    progressed = Signal(float)
    ended = Signal()  # on the GUI thread, however it ended

    def __init__(
        self,
        owner: QObject,
        work: JobFunction[T],
        done: Callable[[T], Any] | None,
        failed: Callable[[str], Any],
    ) -> None:
        super().__init__()
        self._owner = owner
        self._work = work
        self._done = done
        self._failed = failed
        self.outcome: Future[T] = Future()  # also of work that finished in spite of `cancel`
        self._next_report = 0.0
        self.cancelled = False
        self.active = True

    def cancel(self) -> None:
        """Neither `done` nor `failed` will be called."""
        self.cancelled = True

    def run(self) -> None:
        try:
            with cancelled_when(lambda: self.cancelled):
                self.outcome.set_result(self._work(self._report))
        except OSError as error:
            self.outcome.set_exception(UserError(in_words(error)))
        except Exception as error:
            self.outcome.set_exception(error)

    def _report(self, share: float) -> None:
        if self.cancelled or not shiboken6.isValid(self._owner):
            raise Cancelled
        if time.perf_counter() >= self._next_report:
            self._next_report = time.perf_counter() + _REPORT_SECONDS
            self.progressed.emit(share)

    def deliver(self) -> None:
        self.wait()
        self.active = False
        self.ended.emit()
        if self.cancelled or not self._done or not shiboken6.isValid(self._owner):
            return
        error = self.outcome.exception()
        if isinstance(error, UserError):
            self._failed(str(error))
        else:
            self._done(self.outcome.result())


class Jobs(QObject):
    failed = Signal(str)  # of jobs that have no handler of their own

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: list[Job[Any]] = []
        self._stopped = False

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def start(
        self,
        owner: QObject,
        work: JobFunction[T],
        done: Callable[[T], Any] | None = None,
        failed: Callable[[str], Any] | None = None,
    ) -> Job[T]:
        """Run `work(progress)`, and then `done` on the GUI thread.

        `failed` gets the message of a UserError or OSError. The job dies with its `owner`.
        Without `done`, neither is called, and the caller reads the job's `outcome`.
        """
        job = Job(owner, work, done, failed or self.failed.emit)
        if not self._stopped:
            job.finished.connect(self._collect)
            self._running.append(job)
            job.start()
        return job

    def stop(self) -> None:
        self._stopped = True
        for job in self._running:
            job.cancel()
        for job in self._running:
            job.wait()
        self._running.clear()

    def _collect(self) -> None:
        job = self.sender()
        if isinstance(job, Job) and job in self._running:
            self._running.remove(job)
            job.deliver()
