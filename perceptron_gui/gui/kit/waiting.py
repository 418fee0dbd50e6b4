"""Waiting for background work as if it were a plain call, while the window keeps painting."""

from collections.abc import Callable
from time import perf_counter
from typing import Any, Self, TypeVar

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QPushButton, QWidget

from perceptron_gui.core.run import Progress
from perceptron_gui.errors import UserError
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import STRETCH, column, explain, label, row
from perceptron_gui.gui.state.jobs import Cancelled, Job, Jobs
from perceptron_gui.i18n import _

T = TypeVar("T")
_QUIET_SECONDS = 0.4  # shorter work shows no dialog
_POLL_MS = 15


class WaitDialog(QDialog):
    def __init__(self, window: QWidget, text: str, cancellable: bool) -> None:
        super().__init__(window)
        self.setWindowTitle(_("Please wait"))
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.setMinimumWidth(theme().px(360))
        self.cancelled = False
        self.bar = QProgressBar(maximum=0, textVisible=False)
        self.bar.setAccessibleName(_("Progress"))
        self.cancel_button = QPushButton(_("Cancel"), self)
        explain(self.cancel_button, _("Cancel"), _("Stop, and change no file."))
        self.cancel_button.setVisible(cancellable)
        self.cancel_button.clicked.connect(self.reject)
        parts = label(text, wrap=True), self.bar, row(STRETCH, self.cancel_button)
        self.setLayout(column(*parts, spacing=10, margin=14))

    def reject(self) -> None:
        """It stays up until the work has really stopped."""
        self.cancelled = not self.cancel_button.isHidden()
        self.cancel_button.setEnabled(False)

    def show_share(self, share: float) -> None:
        self.bar.setMaximum(100)
        self.bar.setValue(round(100 * share))


class Waiter(QObject):
    """A context for one slow action. The window takes no input until it ends."""

    def __init__(self, jobs: Jobs, window: QWidget, text: str, cancellable: bool = True) -> None:
        super().__init__(window)
        self._jobs, self._due = jobs, perf_counter() + _QUIET_SECONDS
        self._dialog = WaitDialog(window, text, cancellable)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._dialog.hide()
        self._dialog.deleteLater()
        self.deleteLater()

    def run(self, work: Callable[[Progress], T]) -> T:
        """What `work` returns, from a job. Raises ValueError if it fails, or Cancelled."""
        results: list[T] = []
        errors: list[str] = []
        dialog = self._dialog

        def cancellable(progress: Progress) -> T:
            # Not Job.cancel, which would also hide the result of work that finished regardless.
            def report(share: float) -> None:
                if dialog.cancelled:
                    raise Cancelled
                progress(share)

            return work(report)

        job = self._jobs.start(self, cancellable, results.append, errors.append)
        job.progressed.connect(dialog.show_share)
        while job.active:
            self._turn(job)
        if errors:
            raise UserError(errors[0])
        if not results:
            raise Cancelled
        return results[0]

    def until(self, condition: Callable[[], bool]) -> None:
        while True:
            self._turn()
            if self._dialog.cancelled:
                raise Cancelled
            if condition():
                return

    def _turn(self, job: Job[Any] | None = None) -> None:
        """Handle events for a moment, or until `job` ends."""
        if perf_counter() > self._due:
            self._dialog.show()
        loop = QEventLoop()
        QTimer.singleShot(_POLL_MS, loop, loop.quit)
        if job:
            job.ended.connect(loop.quit)
        flags = QEventLoop.ProcessEventsFlag
        shown = self._dialog.isVisible()
        if loop.exec(flags.AllEvents if shown else flags.ExcludeUserInputEvents) < 0:
            raise Cancelled  # the application is quitting, and runs no more event loops
