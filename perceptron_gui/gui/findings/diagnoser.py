"""Keeps a diagnosis of the window's run, with the cause and fix that trials find, up to date."""

import atexit
from collections.abc import Callable
from enum import Enum, StrEnum, auto
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from perceptron_gui.analysis.diagnosis.diagnose import diagnose, trouble_to_try
from perceptron_gui.analysis.diagnosis.difficulty import one_answer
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
# With any of these, the model is not good enough yet, though there may be no fault to put right.
_UNSOLVED = {"not-solved-yet", "plateau", "no-better-than-chance", "overfitting", "imbalanced"}

Case = tuple[Segment, Trouble]  # what trials are made for

_process = SearchProcess()  # it outlives the widgets, which a change of theme builds anew
atexit.register(_process.stop)


class FixState(StrEnum):
    NONE = "none"  # no fix is wanted
    ON_REQUEST = "on-request"  # the trials are too much work to do unasked
    TRYING = "trying"
    TRIED = "tried"
    OUTDATED = "outdated"  # Apply would use other points than these


class _Shown(Enum):
    """How the findings on screen stand to the last diagnosis."""

    NOTHING = auto()  # there has been none for this data
    STEADIED = auto()  # the run was playing, so some may be held over, or held back
    EXACT = auto()
    OVERTAKEN = auto()  # a search has ended since, and the next diagnosis shows its result


class _Diagnosis(NamedTuple):
    run: Run
    validation_hidden: bool
    findings: list[Finding]
    case: Case | None
    search: Search | None
    quick: bool  # the trials for `case` may begin unasked


def _basis(run: Run) -> Segment:
    """The settings, points and start that a finding or a fix holds for."""
    return run.segment_at(run.state.step)


def _diagnosis(
    run: Run, validation_hidden: bool, searches: dict[Case, Search], progress: Progress
) -> _Diagnosis:
    trouble = trouble_to_try(run)
    if not trouble:
        findings = diagnose(run, None, validation_hidden)
        return _Diagnosis(run, validation_hidden, findings, case=None, search=None, quick=False)
    case = (_basis(run), trouble)
    search = searches.get(case)
    if search and not search.holds_for(run):
        search = None
    findings = diagnose(run, search, validation_hidden)
    return _Diagnosis(run, validation_hidden, findings, case, search, quick_to_try(run))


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
        self._shown = _Shown.NOTHING
        self._searches: dict[Case, Search] = {}
        self.diagnosis = LatestJob(self, controller.jobs, _PAUSE_SECONDS, _PAUSE_PER_COST)
        self.asked_trial = LatestJob(self, controller.jobs)  # only this one has a progress bar
        self._quick_trial = LatestJob(self, controller.jobs)
        self._trial_case: Case | None = None
        self._soon = QTimer(self, singleShot=True, interval=_RESPONSE_MS)
        self._soon.timeout.connect(self._look_at_once)
        self.asked_trial.changed.connect(self.changed)
        controller.clock.frame_ready.connect(self._look)
        controller.changed.connect(self._on_edit)
        controller.editor.data_replaced.connect(self.diagnosis.abandon)
        controller.editor.data_replaced.connect(self._on_other_data)
        controller.clock.delay_changed.connect(self._on_other_data)
        controller.clock.playing_changed.connect(self._on_pause)
        QTimer.singleShot(_START_UP_MS, self, self._start_process)
        self._soon.start()

    @property
    def findings(self) -> list[Finding]:
        return self._steady.shown

    @property
    def validation_hidden(self) -> bool:
        return not self._controller.view.options.validation

    @property
    def has_judged(self) -> bool:
        """Whether a trained step of these settings and points was diagnosed, and can be judged."""
        last = self._present
        if not last or not last.run.state.step:
            return False
        return not (last.run.problem.obstacle or one_answer(last.run.problem))

    @property
    def behind(self) -> bool:
        """Whether the last diagnosis found the run unsolved. A finding waits for a second one."""
        findings = self._last.findings if self._last else []
        return any(finding.fault or finding.code in _UNSOLVED for finding in findings)

    @property
    def search(self) -> Search | None:
        """What came of the trials."""
        return self._present.search if self._present else None

    @property
    def fix_state(self) -> FixState:
        if not (self._present and self._present.case and self.findings):
            return FixState.NONE
        if self._points_changed_later:
            return FixState.OUTDATED
        if self.search:
            return FixState.TRIED
        return FixState.TRYING if self._trying else FixState.ON_REQUEST

    def try_fixes(self) -> None:
        self._start_trials(self.asked_trial, _large_search)

    def _start_trials(self, job: LatestJob, find_fix: Callable[[Run, Progress], Search]) -> None:
        """Unless they are not wanted, are under way, or have been made."""
        last = self._present
        if last and last.case and not (last.search or self._trying or self._points_changed_later):
            self._trial_case = last.case
            job.start(partial(find_fix, last.run), partial(self._on_search, last.case))

    def _start_process(self) -> None:
        self._controller.jobs.start(self, lambda _progress: _process.start())

    @property
    def _trying(self) -> bool:
        return self.asked_trial.busy or self._quick_trial.busy or self._shown is _Shown.OVERTAKEN

    @property
    def _present(self) -> _Diagnosis | None:
        """The last diagnosis; but none from an edit until the next one."""
        last = self._last
        return last if last and _basis(last.run) is _basis(self._controller.run) else None

    @property
    def _points_changed_later(self) -> bool:
        run = self._controller.run
        then, now = _basis(run).dataset, run.dataset
        return then.points is not now.points or then.labels is not now.labels

    @property
    def _up_to_date(self) -> bool:
        last = self._last
        if not last or last.run is not self._controller.run:
            return False
        if last.validation_hidden != self.validation_hidden:
            return False
        if self._shown is _Shown.STEADIED:
            return self._controller.clock.playing
        return self._shown is _Shown.EXACT

    def _look(self, *_frame: Any, at_once: bool = False) -> None:
        if self._up_to_date:
            self.diagnosis.cancel()
            return
        work = partial(_diagnosis, self._controller.run, self.validation_hidden, self._searches)
        done = partial(self._on_diagnosis, self._searches)
        urgent = at_once or self._shown is _Shown.OVERTAKEN
        self.diagnosis.follow(work, done, moving=not urgent)

    def _look_at_once(self) -> None:
        self._look(at_once=True)

    def _on_diagnosis(self, searches: dict[Case, Search], new: _Diagnosis) -> None:
        if _basis(new.run) is _basis(self._controller.run) and searches is self._searches:
            self._show(new)
            self._cancel_stale_trial()
            if new.quick:
                self._start_trials(self._quick_trial, _process.find_fix)
            self.changed.emit()
        self._look()

    def _show(self, new: _Diagnosis) -> None:
        """The result of a search is shown at once, so that a fix never precedes its cause."""
        same_search = self._present is not None and new.search in (None, self._present.search)
        if self._controller.clock.playing and same_search:
            self._shown = _Shown.STEADIED
            self._steady.update(new.findings)
        else:
            self._shown = _Shown.EXACT
            self._steady = SteadyFindings(new.findings)
        self._last = new

    def _on_other_data(self) -> None:
        """The old figures must not stand under the new points until the next diagnosis."""
        if self._last and not self._present:
            self._shown = _Shown.NOTHING
            self._last = None
            self._steady = SteadyFindings()
            self.changed.emit()

    def _on_pause(self) -> None:
        if not self._controller.clock.playing:
            self._soon.start()

    def _on_edit(self) -> None:
        self._cancel_stale_trial()
        if self._last and not self._present:
            self._soon.start()
        self.changed.emit()

    def _cancel_stale_trial(self) -> None:
        """A run that hovers between two kinds of trouble keeps its trials, or none would end."""
        if self._trial_case and self._trial_case[0] is not _basis(self._controller.run):
            self.asked_trial.cancel()
            self._quick_trial.cancel()

    def _on_search(self, case: Case, search: Search) -> None:
        self._searches = dict([*self._searches.items(), (case, search)][-_SEARCHES_KEPT:])
        self._shown = _Shown.OVERTAKEN
        self._look()
