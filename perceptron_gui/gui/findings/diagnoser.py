"""Keeps a diagnosis of the window's run, and a tried fix for its first fault, up to date."""

import time
from functools import partial
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from perceptron_gui.analysis.diagnosis.diagnose import diagnose
from perceptron_gui.analysis.diagnosis.finding import Finding
from perceptron_gui.analysis.diagnosis.steadying import SteadyFindings
from perceptron_gui.analysis.diagnosis.trials import Search, find_fix, quick_to_try
from perceptron_gui.core.run import Progress, Run, Segment
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.jobs import Job

_PAUSE_SECONDS = 0.4  # between two diagnoses
_PAUSE_PER_COST = 10  # so that diagnosing a large run takes a tenth of the time at most
# A trial sleeps this long after each few milliseconds of work, and so hands over the GIL.
_REST_WHILE_PLAYING = 0.012
_REST_WHILE_PAUSED = 0.001
_SEARCHES_KEPT = 8

# "on-request": too much work to do unasked. "outdated": Apply would use other points than these.
FixState = Literal["none", "trying", "tried", "on-request", "outdated"]


class _Diagnosis(NamedTuple):
    run: Run
    findings: list[Finding]
    seconds: float


def _basis(run: Run) -> Segment:
    """The settings, points and start that a finding or a fix holds for."""
    return run.segment_at(run.state.step)


def _diagnose(run: Run, progress: Progress) -> _Diagnosis:
    began = time.perf_counter()
    return _Diagnosis(run, diagnose(run), time.perf_counter() - began)


def _search(controller: Controller, run: Run, finding: Finding, progress: Progress) -> Search:
    def rest(share: float) -> None:
        progress(share)
        time.sleep(_REST_WHILE_PLAYING if controller.playing else _REST_WHILE_PAUSED)

    return find_fix(run, finding, rest)


class Diagnoser(QObject):
    changed = Signal()

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self._controller = controller
        self._steady = SteadyFindings()
        self._run: Run | None = None  # the one diagnosed last
        self._exact = False  # the findings are that run's own, with nothing held over
        self._diagnosing = False
        self._searches: dict[tuple[Segment, str], Search] = {}
        self._trial: tuple[tuple[Segment, str], Job[Search]] | None = None
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._look)
        controller.frame_ready.connect(self._look)
        controller.changed.connect(self._on_edit)
        self._pause.start(0)

    @property
    def findings(self) -> list[Finding]:
        return self._steady.shown

    @property
    def up_to_date(self) -> bool:
        """The findings are those of the run as it stands, and no trial is under way."""
        return self._run is self._controller.run and self._exact and not self._trial

    @property
    def search(self) -> Search | None:
        """What came of the trials for the first fault."""
        return self._searches.get(self._case) if self._case else None

    @property
    def fix_state(self) -> FixState:
        if not self._case:
            return "none"
        if self._points_changed_later:
            return "outdated"
        return "tried" if self.search else "trying" if self._trial else "on-request"

    def try_fixes(self) -> Job[Search] | None:
        case, run = self._case, self._run
        if not case or not run or self.fix_state != "on-request":
            return None
        work = partial(_search, self._controller, run, self.findings[0])
        job = self._controller.jobs.start(self, work, partial(self._on_search, case))
        job.ended.connect(self._on_trial_end)
        self._trial = (case, job)
        self.changed.emit()
        return job

    @property
    def _case(self) -> tuple[Segment, str] | None:
        """What a fix is wanted for: nothing, from an edit until the next diagnosis."""
        basis = _basis(self._controller.run)
        current = self._run and _basis(self._run) is basis
        if current and self.findings and self.findings[0].fault:
            return basis, self.findings[0].code
        return None

    @property
    def _points_changed_later(self) -> bool:
        run = self._controller.run
        then, now = _basis(run).dataset, run.dataset
        return then.points is not now.points or then.labels is not now.labels

    def _look(self, *_frame: Any) -> None:
        run = self._controller.run
        known = run is self._run and (self._exact or self._controller.playing)
        if not (known or self._diagnosing or self._pause.isActive()):
            self._diagnosing = True
            job = self._controller.jobs.start(self, partial(_diagnose, run), self._on_diagnosis)
            job.ended.connect(self._on_diagnosis_end)

    def _on_diagnosis_end(self) -> None:
        self._diagnosing = False

    def _on_diagnosis(self, result: _Diagnosis) -> None:
        if _basis(result.run) is not _basis(self._controller.run):
            self._pause.start(round(1000 * _PAUSE_SECONDS / 4))
            return
        self._pause.start(round(1000 * max(_PAUSE_SECONDS, _PAUSE_PER_COST * result.seconds)))
        same_basis = self._run is not None and _basis(self._run) is _basis(result.run)
        self._run, self._exact = result.run, not (same_basis and self._controller.playing)
        if self._exact:
            self._steady = SteadyFindings(result.findings)
        else:
            self._steady.update(result.findings)
        self._cancel_stale_trial()
        if self.fix_state == "on-request" and quick_to_try(result.run, self.findings[0]):
            self.try_fixes()
        self.changed.emit()

    def _on_edit(self) -> None:
        self._cancel_stale_trial()
        if self._run and _basis(self._run) is not _basis(self._controller.run):
            self._pause.start(0)
        self.changed.emit()

    def _cancel_stale_trial(self) -> None:
        if self._trial and self._trial[0] != self._case:
            self._trial[1].cancel()
            self._trial = None

    def _on_trial_end(self) -> None:
        if self._trial and not self._trial[1].active:
            cancelled, self._trial = self._trial[1].cancelled, None
            if cancelled:
                self.changed.emit()

    def _on_search(self, case: tuple[Segment, str], search: Search) -> None:
        self._searches = dict([*self._searches.items(), (case, search)][-_SEARCHES_KEPT:])
        self.changed.emit()
