"""Keeps a diagnosis of the window's run, with the cause and fix that trials find, up to date."""

import time
from functools import partial
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QObject, Signal

from perceptron_gui.analysis.diagnosis.diagnose import diagnose, trouble_to_try
from perceptron_gui.analysis.diagnosis.finding import Finding
from perceptron_gui.analysis.diagnosis.outcome import Trouble
from perceptron_gui.analysis.diagnosis.search import Search, find_fix
from perceptron_gui.analysis.diagnosis.steadying import SteadyFindings
from perceptron_gui.analysis.diagnosis.trials import quick_to_try
from perceptron_gui.core.run import Progress, Run, Segment
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.latest_job import LatestJob

_PAUSE_SECONDS = 0.4  # between two diagnoses
_PAUSE_PER_COST = 10  # so that diagnosing a large run takes a tenth of the time at most
# A trial sleeps this long after each few milliseconds of work, and so hands over the GIL.
_REST_WHILE_PLAYING = 0.008
_REST_FOR_LATE_FRAMES = 0.06
_REST_WHILE_PAUSED = 0.001
_SEARCHES_KEPT = 8

# "on-request": too much work to do unasked. "outdated": Apply would use other points than these.
FixState = Literal["none", "trying", "tried", "on-request", "outdated"]
Case = tuple[Segment, Trouble]  # what trials are made for


class _Diagnosis(NamedTuple):
    run: Run
    findings: list[Finding]
    case: Case | None
    search: Search | None
    quick: bool


def _basis(run: Run) -> Segment:
    """The settings, points and start that a finding or a fix holds for."""
    return run.segment_at(run.state.step)


def _diagnosis(run: Run, searches: dict[Case, Search], progress: Progress) -> _Diagnosis:
    trouble = trouble_to_try(run)
    case = (_basis(run), trouble) if trouble else None
    search = searches.get(case) if case else None
    if search and not search.holds_for(run):
        search = None
    quick = bool(case and quick_to_try(run))
    return _Diagnosis(run, diagnose(run, search, guess=not quick), case, search, quick)


def _search(controller: Controller, run: Run, progress: Progress) -> Search:
    def rest(share: float) -> None:
        progress(share)
        usual = _REST_WHILE_PLAYING if controller.playing else _REST_WHILE_PAUSED
        time.sleep(_REST_FOR_LATE_FRAMES if controller.pressed else usual)

    return find_fix(run, rest)


class Diagnoser(QObject):
    changed = Signal()

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self._controller = controller
        self._steady = SteadyFindings()
        self._last: _Diagnosis | None = None
        self._exact = False  # the findings are the last run's own, with nothing held over
        self._searches: dict[Case, Search] = {}
        self._news = False  # a search has ended since the last diagnosis
        self.diagnosis = LatestJob(self, controller.jobs, _PAUSE_SECONDS, _PAUSE_PER_COST)
        self.asked_trial = LatestJob(self, controller.jobs)  # only this one has a progress bar
        self._quick_trial = LatestJob(self, controller.jobs)
        self._trial_case: Case | None = None
        self.asked_trial.changed.connect(self.changed)
        controller.frame_ready.connect(self._look)
        controller.changed.connect(self._on_edit)
        controller.data_replaced.connect(self._on_other_data)
        controller.playing_changed.connect(self._on_pause)
        self._look()

    @property
    def findings(self) -> list[Finding]:
        return self._steady.shown

    @property
    def up_to_date(self) -> bool:
        """The findings are those of the run as it stands, and no trial is under way."""
        return self._is_current(self._controller.run) and self._exact and not self._trying

    @property
    def behind(self) -> bool:
        """Whether the last diagnosis had more to say than is shown so far."""
        return bool(
            self._last and any(f.fault or f.code == "not-solved-yet" for f in self._last.findings)
        )

    @property
    def search(self) -> Search | None:
        """What came of the trials."""
        return self._last.search if self._last and self._case else None

    @property
    def fix_state(self) -> FixState:
        if not (self._case and self.findings):
            return "none"
        if self._points_changed_later:
            return "outdated"
        return "tried" if self.search else "trying" if self._trying else "on-request"

    def try_fixes(self, asked: bool = True) -> None:
        if self._last and (case := self._case) and not (self.search or self._trying):
            self._trial_case = case
            trial = self.asked_trial if asked else self._quick_trial
            work = partial(_search, self._controller, self._last.run)
            trial.start(work, partial(self._on_search, case))

    @property
    def _trying(self) -> bool:
        return self.asked_trial.busy or self._quick_trial.busy or self._news

    @property
    def _case(self) -> Case | None:
        """What a fix is wanted for: nothing, from an edit until the next diagnosis."""
        case = self._last and self._last.case
        return case if case and case[0] is _basis(self._controller.run) else None

    @property
    def _points_changed_later(self) -> bool:
        run = self._controller.run
        then, now = _basis(run).dataset, run.dataset
        return then.points is not now.points or then.labels is not now.labels

    def _is_current(self, run: Run) -> bool:
        return self._last is not None and self._last.run is run and not self._news

    def _look(self, *_frame: Any, at_once: bool = False) -> None:
        run, searches = self._controller.run, self._searches
        if self._is_current(run) and (self._exact or self._controller.playing):
            self.diagnosis.cancel()
        else:
            done = partial(self._on_diagnosis, searches)
            work = partial(_diagnosis, run, searches)
            self.diagnosis.follow(work, done, moving=not (at_once or self._news))

    def _on_diagnosis(self, searches: dict[Case, Search], new: _Diagnosis) -> None:
        if _basis(new.run) is _basis(self._controller.run) and searches is self._searches:
            same_basis = self._last is not None and _basis(self._last.run) is _basis(new.run)
            self._exact = self._news or not (same_basis and self._controller.playing)
            self._last, self._news = new, False
            if self._exact:
                self._steady = SteadyFindings(new.findings)
            else:
                self._steady.update(new.findings)
            self._cancel_stale_trial()
            if new.quick and not self._points_changed_later:
                self.try_fixes(asked=False)
            self.changed.emit()
        self._look()

    def _on_other_data(self) -> None:
        """The old figures must not stand under the new points until the next diagnosis."""
        if self._last and _basis(self._last.run) is not _basis(self._controller.run):
            self._last, self._steady = None, SteadyFindings()
            self.changed.emit()

    def _on_pause(self) -> None:
        if not self._controller.playing:
            self._look(at_once=True)

    def _on_edit(self) -> None:
        self._cancel_stale_trial()
        if self._last and _basis(self._last.run) is not _basis(self._controller.run):
            self._look(at_once=True)
        self.changed.emit()

    def _cancel_stale_trial(self) -> None:
        """A run that hovers between two kinds of trouble keeps its trials, or none would end."""
        if self._trial_case and self._trial_case[0] is not _basis(self._controller.run):
            self.asked_trial.cancel()
            self._quick_trial.cancel()

    def _on_search(self, case: Case, search: Search) -> None:
        self._searches = dict([*self._searches.items(), (case, search)][-_SEARCHES_KEPT:])
        self._news = True
        self._look()
