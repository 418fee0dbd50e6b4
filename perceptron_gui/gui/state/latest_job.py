"""Background work of one kind, in which the newest request wins."""

from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from perceptron_gui.gui.state.jobs import Job, JobFunction, Jobs, T


class LatestJob(QObject):
    changed = Signal()  # `busy` may have changed
    progressed = Signal(float)

    def __init__(
        self, parent: QObject, jobs: Jobs, shortest_rest: float = 0.06, rest_factor: float = 2
    ) -> None:
        """`follow` rests for `rest_factor` times as long as it worked, to leave time to train."""
        super().__init__(parent)
        self.shortest_rest = shortest_rest  # seconds
        self._rest_factor = rest_factor
        self._jobs = jobs
        self._job: Job[Any] | None = None
        self._waiting: Callable[[], Job[Any]] | None = None
        self._moving = False
        self._began = 0.0
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._start_waiting)

    @property
    def busy(self) -> bool:
        return bool(self._waiting or (self._job and not self._job.cancelled))

    def start(
        self,
        work: JobFunction[T],
        done: Callable[[T], Any],
        failed: Callable[[str], Any] | None = None,
    ) -> None:
        """Cancel the earlier request, and begin at once. The arguments are as for `Jobs.start`."""
        self.cancel()
        self._job = None
        self._waiting = partial(self._jobs.start, self, work, done, failed)
        self._start_waiting()

    def follow(self, work: JobFunction[T], done: Callable[[T], Any], moving: bool) -> None:
        """For what every frame asks for: begin when the running job has given its result.

        While the run is `moving`, there is a rest between two jobs.
        """
        self._waiting = partial(self._jobs.start, self, work, done)
        self._moving = moving
        if not (moving and self._rest.isActive()):
            self._start_waiting()

    def cancel(self) -> None:
        if self.busy:
            self._waiting = None
            if self._job:
                self._job.cancel()
            self.changed.emit()

    def abandon(self) -> None:
        """Cancel, so that the next request neither waits for this work nor rests for its sake."""
        self.cancel()
        self._job = None
        self._rest.start(round(1000 * self.shortest_rest))

    def _start_waiting(self) -> None:
        if self._waiting and not self._job:
            self._job = self._waiting()
            self._waiting = None
            self._began = perf_counter()
            self._job.progressed.connect(self.progressed)
            self._job.ended.connect(self._on_end)
            self.changed.emit()

    def _on_end(self) -> None:
        if self._job and not self._job.active:
            self._job = None
            rest = max(self.shortest_rest, self._rest_factor * (perf_counter() - self._began))
            self._rest.start(round(1000 * rest) if self._moving else 0)
            self.changed.emit()
