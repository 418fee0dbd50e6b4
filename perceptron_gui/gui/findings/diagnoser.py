"""Keeps a diagnosis of the window's run, and a tried fix for its first fault, up to date."""

import time
from functools import partial
from typing import Any, Literal

from PySide6.QtCore import QObject, Signal

from perceptron_gui.analysis.diagnosis.diagnose import diagnose
from perceptron_gui.analysis.diagnosis.finding import Finding
from perceptron_gui.analysis.diagnosis.steadying import SteadyFindings
from perceptron_gui.analysis.diagnosis.trials import Search, find_fix, quick_to_try
from perceptron_gui.core.run import Progress, Run, Segment
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.latest_job import LatestJob

_PAUSE_SECONDS = 0.4  # between two diagnoses
_PAUSE_PER_COST = 10  # so that diagnosing a large run takes a tenth of the time at most
# A trial sleeps this long after each few milliseconds of work, and so hands over the GIL.
_REST_WHILE_PLAYING = 0.012
_REST_WHILE_PAUSED = 0.001
_SEARCHES_KEPT = 8

# "on-request": too much work to do unasked. "outdated": Apply would use other points than these.
FixState = Literal["none", "trying", "tried", "on-request", "outdated"]


def _basis(run: Run) -> Segment:
    """The settings, points and start that a finding or a fix holds for."""
    return run.segment_at(run.state.step)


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
        self._searches: dict[tuple[Segment, str], Search] = {}
        self.diagnosis = LatestJob(self, controller.jobs, _PAUSE_SECONDS, _PAUSE_PER_COST)
        self.asked_trial = LatestJob(self, controller.jobs)  # only this one has a progress bar
        self._quick_trial = LatestJob(self, controller.jobs)
        self._trial_case: tuple[Segment, str] | None = None
        self.asked_trial.changed.connect(self.changed)
        controller.frame_ready.connect(self._look)
        controller.changed.connect(self._on_edit)
        controller.playing_changed.connect(self._on_pause)
        self._look()

    @property
    def findings(self) -> list[Finding]:
        return self._steady.shown

    @property
    def up_to_date(self) -> bool:
        """The findings are those of the run as it stands, and no trial is under way."""
        return self._run is self._controller.run and self._exact and not self._trying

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
        return "tried" if self.search else "trying" if self._trying else "on-request"

    def try_fixes(self, asked: bool = True) -> None:
        case, run = self._case, self._run
        if case and run and self.fix_state == "on-request":
            self._trial_case = case
            work = partial(_search, self._controller, run, self.findings[0])
            trial = self.asked_trial if asked else self._quick_trial
            trial.start(work, partial(self._on_search, case))

    @property
    def _trying(self) -> bool:
        return self.asked_trial.busy or self._quick_trial.busy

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

    def _look(self, *_frame: Any, at_once: bool = False) -> None:
        run = self._controller.run
        if run is self._run and (self._exact or self._controller.playing):
            self.diagnosis.cancel()
        else:
            done = partial(self._on_diagnosis, run)
            self.diagnosis.follow(lambda progress: diagnose(run), done, moving=not at_once)

    def _on_diagnosis(self, run: Run, findings: list[Finding]) -> None:
        if _basis(run) is _basis(self._controller.run):
            same_basis = self._run is not None and _basis(self._run) is _basis(run)
            self._run, self._exact = run, not (same_basis and self._controller.playing)
            if self._exact:
                self._steady = SteadyFindings(findings)
            else:
                self._steady.update(findings)
            self._cancel_stale_trial()
            if self.fix_state == "on-request" and quick_to_try(run, self.findings[0]):
                self.try_fixes(asked=False)
            self.changed.emit()
        self._look()

    def _on_pause(self) -> None:
        if not self._controller.playing:
            self._look(at_once=True)

    def _on_edit(self) -> None:
        self._cancel_stale_trial()
        if self._run and _basis(self._run) is not _basis(self._controller.run):
            self._look(at_once=True)
        self.changed.emit()

    def _cancel_stale_trial(self) -> None:
        if self._trial_case != self._case:
            self.asked_trial.cancel()
            self._quick_trial.cancel()

    def _on_search(self, case: tuple[Segment, str], search: Search) -> None:
        self._searches = dict([*self._searches.items(), (case, search)][-_SEARCHES_KEPT:])
        self.changed.emit()
