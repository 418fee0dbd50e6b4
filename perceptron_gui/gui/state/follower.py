"""Background work that follows the timeline at its own pace, so that frames never wait for it."""

from collections.abc import Callable
from time import perf_counter
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, QTimer

from perceptron_gui.core.run import Progress
from perceptron_gui.gui.state.jobs import Job, Jobs

T = TypeVar("T")
# While the run moves, a job is followed by a rest, which leaves most of the time to training.
_REST_PER_SECOND_OF_WORK = 2.0
_SHORTEST_REST_MS = 60


class Follower(QObject, Generic[T]):
    """One job at a time. Of those asked for meanwhile, only the newest is done."""

    def __init__(self, parent: QObject, jobs: Jobs, done: Callable[[T], Any]) -> None:
        super().__init__(parent)
        self._jobs, self._done = jobs, done
        self._job: Job[T] | None = None
        self._waiting: Callable[[Progress], T] | None = None
        self._moving = False
        self._began = 0.0
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._start)

    @property
    def busy(self) -> bool:
        return bool(self._job or self._waiting)

    def ask(self, work: Callable[[Progress], T], moving: bool) -> None:
        self._waiting, self._moving = work, moving
        if not (moving and self._rest.isActive()):
            self._start()

    def cancel(self) -> None:
        self._waiting = None
        if self._job:
            self._job.cancel()

    def _start(self) -> None:
        if self._waiting and not self._job:
            work, self._waiting, self._began = self._waiting, None, perf_counter()
            self._job = self._jobs.start(self, work, self._done)
            self._job.ended.connect(self._on_end)

    def _on_end(self) -> None:
        self._job = None
        rest = round(1000 * _REST_PER_SECOND_OF_WORK * (perf_counter() - self._began))
        self._rest.start(max(_SHORTEST_REST_MS, rest) if self._moving else 0)
