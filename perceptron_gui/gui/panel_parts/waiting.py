"""Showing the progress of background work, and waiting for it as if it were a plain call."""

from collections.abc import Callable
from time import perf_counter
from typing import Any, Self

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from perceptron_gui.core.cancelling import Cancelled
from perceptron_gui.errors import UserError
from perceptron_gui.gui.kit.dialogs import warn
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import column, label, row, tool_button
from perceptron_gui.gui.state.jobs import Job, JobFunction, Jobs, T
from perceptron_gui.gui.state.latest_job import LatestJob
from perceptron_gui.i18n import _

_QUIET_SECONDS = 0.4  # shorter work shows no dialog
_POLL_MS = 15


class JobBar(QWidget):
    """A progress bar with a Cancel button, visible while one of `jobs` is busy."""

    def __init__(self, *jobs: LatestJob) -> None:
        super().__init__()
        self._jobs = jobs
        self._bar = QProgressBar(maximum=0)  # without a maximum, it only shows that work goes on
        self._bar.setAccessibleName(_("Progress"))
        self._bar.setMinimumWidth(theme().px(70))
        self.cancel_button = tool_button(_("Cancel"), clicked=self._cancel)
        self.setLayout(row(self._bar, self.cancel_button))
        for job in jobs:
            job.changed.connect(self._refresh)
            job.progressed.connect(self._on_progress)
        self.hide()
        QTimer.singleShot(0, self, self._refresh)  # by then it has a parent to be shown in

    def show_share(self, share: float) -> None:
        self._bar.setMaximum(100)
        self._bar.setValue(round(100 * share))

    @property
    def _shown(self) -> LatestJob | None:
        return next((job for job in self._jobs if job.busy), None)

    def _on_progress(self, share: float) -> None:
        if self.sender() is self._shown:
            self.show_share(share)

    def _refresh(self) -> None:
        if self._jobs:
            self._bar.setMaximum(0)
            self.setVisible(self._shown is not None)

    def _cancel(self) -> None:
        if self._shown:
            self._shown.cancel()


class WaitDialog(QDialog):
    def __init__(self, window: QWidget, text: str, cancellable: bool) -> None:
        super().__init__(window)
        self.setWindowTitle(_("Please wait"))
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.setMinimumWidth(theme().px(360))
        self.cancelled = False
        self.bar = JobBar()
        self.cancel_button = self.bar.cancel_button
        self.cancel_button.setVisible(cancellable)
        self.cancel_button.clicked.connect(self.reject)
        self.setLayout(column(label(text, wrap=True), self.bar, spacing=10, margin=14))
        self.bar.show()

    def reject(self) -> None:
        """The Waiter closes it."""
        self.cancelled = not self.cancel_button.isHidden()
        self.cancel_button.setEnabled(False)


class Waiter(QObject):
    """A context for one slow action. The window takes no input until it ends."""

    def __init__(self, jobs: Jobs, window: QWidget, text: str, cancellable: bool = True) -> None:
        super().__init__(window)
        self._jobs = jobs
        self._due = perf_counter() + _QUIET_SECONDS
        self._dialog = WaitDialog(window, text, cancellable)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._dialog.hide()
        self._dialog.deleteLater()
        self.deleteLater()

    def run(self, work: JobFunction[T], only_reads: bool = False) -> T:
        """What `work` returns, from a job. Raises UserError if it fails, or Cancelled.

        After Cancel it waits for the work to stop, unless that `only_reads`.
        """
        job = self._jobs.start(self, work)
        job.progressed.connect(self._dialog.bar.show_share)
        while job.active:
            if self._dialog.cancelled:
                job.cancel()
                if only_reads:
                    raise Cancelled
            self._turn(job)
        return job.outcome.result()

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


def wait_for(
    jobs: Jobs,
    window: QWidget,
    title: str,
    text: str,
    work: JobFunction[T],
    refusal: str = "{cause}",
) -> T | None:
    """What `work`, which writes nothing, returns: None after Cancel, or a refusal that is shown."""
    try:
        with Waiter(jobs, window, text) as waiter:
            return waiter.run(work, only_reads=True)
    except Cancelled:
        return None
    except UserError as error:
        warn(window, title, refusal.format(cause=error))
        return None
