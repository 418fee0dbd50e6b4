"""Keeps a diagnosis of the window's run, with the cause and fix that trials find, up to date."""

import atexit
from functools import partial
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from perceptron_gui.analysis.diagnosis.diagnose import diagnose, trouble_to_try, when_due
from perceptron_gui.analysis.diagnosis.finding import Finding
from perceptron_gui.analysis.diagnosis.outcome import Trouble
from perceptron_gui.analysis.diagnosis.search import Search
from perceptron_gui.analysis.diagnosis.search_process import SearchProcess
from perceptron_gui.analysis.diagnosis.steadying import SteadyFindings
from perceptron_gui.analysis.diagnosis.trials import quick_to_try
from perceptron_gui.core.run import Progress, Run, Segment
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.latest_job import LatestJob

_PAUSE_SECONDS = 0.4  # between two diagnoses
_PAUSE_PER_COST = 10  # so that diagnosing a large run takes a tenth of the time at most
_START_UP_MS = 300  # in which the first frames have the machine to themselves
_RESPONSE_MS = 60  # the same for the frame that answers a click or Pause
_SEARCHES_KEPT = 8

# "on-request": too much work to do unasked. "outdated": Apply would use other points than these.
FixState = Literal["none", "trying", "tried", "on-request", "outdated"]
Case = tuple[Segment, Trouble]  # what trials are made for

_process = SearchProcess()  # it outlives the widgets, which a change of theme builds anew
atexit.register(_process.stop)


class _Diagnosis(NamedTuple):
    run: Run
    validation_hidden: bool
    findings: list[Finding]
    case: Case | None
    search: Search | None
    unasked: tuple[Case, Run] | None  # trials that should begin now


def _basis(run: Run) -> Segment:
    """The settings, points and start that a finding or a fix holds for."""
    return run.segment_at(run.state.step)


def _known(run: Run, searches: dict[Case, Search]) -> tuple[Case | None, Search | None]:
    if not (trouble := trouble_to_try(run)):
        return None, None
    search = searches.get(case := (_basis(run), trouble))
    return case, search if search and search.holds_for(run) else None


def _diagnosis(
    run: Run, validation_hidden: bool, searches: dict[Case, Search], progress: Progress
) -> _Diagnosis:
    case, search = _known(run, searches)
    due = run if case else when_due(run)
    due_case, found = (case, search) if due is run else _known(due, searches)
    quick = due_case is not None and due_case[0] is _basis(run) and quick_to_try(due)
    unasked = (due_case, due) if due_case and quick and not found else None
    findings = diagnose(run, search, not quick, validation_hidden)
    return _Diagnosis(run, validation_hidden, findings, case, search, unasked)


def _large_search(run: Run, progress: Progress) -> Search:
    """In a process of its own, so that its copy of the points goes when it is done."""
    process = SearchProcess()
    try:
        return process.find_fix(run, progress)
    finally:
        process.stop()


class Diagnoser(QObject):
    changed = Signal()

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self._controller = controller
        self._steady = SteadyFindings()
        self._last: _Diagnosis | None = None
        self._exact = False  # the findings are the last run's own, with nothing held over
        self._searches: dict[Case, Search] = {}
        self._unshown: Search | None = None  # found ahead of the run, or just now
        self._news = False  # a search has ended since the last diagnosis
        self.diagnosis = LatestJob(self, controller.jobs, _PAUSE_SECONDS, _PAUSE_PER_COST)
        self.asked_trial = LatestJob(self, controller.jobs)  # only this one has a progress bar
        self._quick_trial = LatestJob(self, controller.jobs)
        self._trial_case: Case | None = None
        self._soon = QTimer(self, singleShot=True, interval=_RESPONSE_MS)
        self._soon.timeout.connect(self._look_at_once)
        self.asked_trial.changed.connect(self.changed)
        controller.clock.frame_ready.connect(self._look)
        controller.changed.connect(self._on_edit)
        controller.editor.data_replaced.connect(self._on_other_data)
        controller.clock.delay_changed.connect(self._on_other_data)
        controller.clock.playing_changed.connect(self._on_pause)
        QTimer.singleShot(_START_UP_MS, self, self._start_process)
        self._look()

    @property
    def findings(self) -> list[Finding]:
        return self._steady.shown

    @property
    def validation_hidden(self) -> bool:
        return not self._controller.view.options.validation

    @property
    def has_judged(self) -> bool:
        """Whether any trained step of these settings and points has been diagnosed."""
        last = self._last and self._last.run
        return bool(last and last.state.step and _basis(last) is _basis(self._controller.run))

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

    def try_fixes(self) -> None:
        if self._last and (case := self._case) and not (self.search or self._trying):
            self._trial_case = case
            work = partial(_large_search, self._last.run)
            self.asked_trial.start(work, partial(self._on_search, case))

    def _start_process(self) -> None:
        self._controller.jobs.start(self, lambda _progress: _process.start())

    def _try_unasked(self, case: Case, run: Run) -> None:
        self._trial_case = case
        self._quick_trial.start(partial(_process.find_fix, run), partial(self._on_search, case))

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
        if self._last is None or self._news:
            return False
        return self._last.run is run and self._last.validation_hidden == self.validation_hidden

    def _look(self, *_frame: Any, at_once: bool = False) -> None:
        run, searches = self._controller.run, self._searches
        if self._is_current(run) and (self._exact or self._controller.clock.playing):
            self.diagnosis.cancel()
        else:
            done = partial(self._on_diagnosis, searches)
            work = partial(_diagnosis, run, self.validation_hidden, searches)
            # Trials can begin with the first update, so its diagnosis does not wait.
            begun = self._last and self._last.run.state.step == 0 < run.state.step
            self.diagnosis.follow(work, done, moving=not (at_once or begun or self._news))

    def _look_at_once(self) -> None:
        self._look(at_once=True)

    def _on_diagnosis(self, searches: dict[Case, Search], new: _Diagnosis) -> None:
        if _basis(new.run) is _basis(self._controller.run) and searches is self._searches:
            same_basis = self._last is not None and _basis(self._last.run) is _basis(new.run)
            self._exact = self._news or not (same_basis and self._controller.clock.playing)
            if new.search and new.search is self._unshown:  # a fix never precedes its cause
                self._exact, self._unshown = True, None
            self._last, self._news = new, False
            if self._exact:
                self._steady = SteadyFindings(new.findings)
            else:
                self._steady.update(new.findings)
            self._cancel_stale_trial()
            if new.unasked and not (self._trying or self._points_changed_later):
                self._try_unasked(*new.unasked)
            self.changed.emit()
        self._look()

    def _on_other_data(self) -> None:
        """The old figures must not stand under the new points until the next diagnosis."""
        if self._last and _basis(self._last.run) is not _basis(self._controller.run):
            self._last, self._steady = None, SteadyFindings()
            self.changed.emit()

    def _on_pause(self) -> None:
        if not self._controller.clock.playing:
            self._soon.start()

    def _on_edit(self) -> None:
        self._cancel_stale_trial()
        if self._last and _basis(self._last.run) is not _basis(self._controller.run):
            self._soon.start()
        self.changed.emit()

    def _cancel_stale_trial(self) -> None:
        """A run that hovers between two kinds of trouble keeps its trials, or none would end."""
        if self._trial_case and self._trial_case[0] is not _basis(self._controller.run):
            self.asked_trial.cancel()
            self._quick_trial.cancel()

    def _on_search(self, case: Case, search: Search) -> None:
        self._searches = dict([*self._searches.items(), (case, search)][-_SEARCHES_KEPT:])
        self._news, self._unshown = True, search
        self._look()
