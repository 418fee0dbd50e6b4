"""The training thread. It holds no state: it runs the task it is sent and replies."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QThread, Signal, Slot


class Worker(QObject):
    requested = Signal(object)  # a function without arguments
    replied = Signal(object)  # what it returned, or the exception that it raised

    def __init__(self) -> None:
        super().__init__()
        self._thread = QThread()
        self.moveToThread(self._thread)
        self.requested.connect(self._work)
        self._thread.start()

    def stop(self) -> None:
        self._thread.quit()
        self._thread.wait()

    @Slot(object)
    def _work(self, task: Callable[[], Any]) -> None:
        try:
            result = task()
        except Exception as error:
            result = error
        self.replied.emit(result)
