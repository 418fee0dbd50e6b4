"""Copies of unsaved work, for the start after a crash or a kill.

Each window holds a lock beside its copy. A copy whose lock can be taken has lost its window.
"""

import secrets
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import SUFFIX, Experiment, save_experiment
from perceptron_gui.files.system_errors import in_words
from perceptron_gui.gui.kit.preferences import app_folder
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.document import Origin, Work
from perceptron_gui.gui.state.latest_job import LatestJob
from perceptron_gui.gui.state.own_work import own_text, own_weights
from perceptron_gui.i18n import _

_EDIT_DELAY_MS = 400
_TRAINING_DELAY_MS = 15_000
_VISIT_MARK = "-lesson"  # ends the name of the copy of a lesson, a demonstration or a scene
_REST = 3  # times as long as the last copy took, so that a large run does not hog the disk


class Copy:
    """The place of one window's copy."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # stale only once its process is gone, however old
        self._writing = threading.Lock()
        self._discarded = False

    @property
    def of_visit(self) -> bool:
        return self.path.stem.endswith(_VISIT_MARK)

    def claim(self) -> bool:
        """The system refuses to remove a lock that a running program holds, whatever it says."""
        if self._lock.isLocked() or self._lock.tryLock(0):
            return True
        return self._lock.removeStaleLockFile() and self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, experiment: Experiment) -> str | None:
        """On any thread. Returns why it failed, if it did."""
        try:
            with self._writing:
                if not self._discarded:
                    self.path.parent.mkdir(parents=True, exist_ok=True)
                    if not self.claim():
                        return _("{name} cannot be written to.").format(name=self.path.parent)
                    save_experiment(self.path, experiment)
                return None
        except (OSError, UserError) as error:
            return in_words(error)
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


def _new_copy(of_visit: bool) -> Copy:
    mark = _VISIT_MARK if of_visit else ""
    return Copy(_folder() / f"{secrets.token_hex(8)}{mark}{SUFFIX}")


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


def describe_copy(copy: Copy, experiment: Experiment) -> str:
    """Enough to tell one copy from another, a fact on each line."""
    run = experiment.run
    name = Work(experiment, Origin(exercise=experiment.exercise)).name
    if copy.of_visit:
        name = _("Your work in a lesson, a demonstration or a lecture")
    points = _("Points: {count:,}, of which you drew {drawn:,}")
    lines = [name, points.format(count=len(run.dataset), drawn=run.dataset.drawn.sum())]
    if run.head.step:
        lines.append(_("Trained up to step {step:,}").format(step=run.head.step))
    if experiment.pins:
        lines.append(_("Kept runs: {count}").format(count=len(experiment.pins)))
    if own_weights(experiment):
        lines.append(_("Weights set by hand"))
    if own_text(experiment):
        lines.append(_("Text that you typed into a form"))
    return "\n".join(lines)


class Autosave(QObject):
    def __init__(self, controller: Controller, parent: QObject, of_visit: bool) -> None:
        """A visit has a copy of its own, beside that of the work which it set aside."""
        super().__init__(parent)
        self._controller = controller
        self._of_visit = of_visit
        self._copy: Copy | None = None
        self._stopped = self._warned = False
        self._writing = LatestJob(self, controller.jobs, rest_factor=_REST)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)
        controller.changed.connect(self._after_edit)
        controller.clock.playing_changed.connect(self._after_edit)
        controller.clock.frame_ready.connect(self._after_frame)
        self._seen = controller.run.head

    def adopt(self, copy: Copy) -> None:
        """Go on with a recovered copy, so that the work is on the disk at every moment."""
        self.discard()
        if copy.of_visit:  # it is the user's own work from now on
            with suppress(OSError):
                own = _new_copy(of_visit=False)
                own.claim()
                copy.path.replace(own.path)
                copy.release()
                copy = own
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
            self._within(_TRAINING_DELAY_MS if self._controller.clock.playing else _EDIT_DELAY_MS)

    def _within(self, milliseconds: int) -> None:
        if not self._timer.isActive() or self._timer.remainingTime() > milliseconds:
            self._timer.start(milliseconds)

    def _write(self) -> None:
        document = self._controller.document
        experiment = document.visit_at_risk if self._of_visit else document.own_at_risk
        if self._stopped or experiment is None:
            self.discard()
        else:
            copy = self._copy = self._copy or _new_copy(self._of_visit)
            self._writing.follow(lambda progress: copy.write(experiment), self._warn, moving=True)

    def _warn(self, cause: str | None) -> None:
        if cause and not self._warned:
            self._warned = True
            message = _("No recovery copy could be written, so save your work yourself. {cause}")
            self._controller.notified.emit(message.format(cause=cause))
