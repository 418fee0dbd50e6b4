"""The cause of a poor run, found by trial: the smallest change of settings that cures it."""

import math
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import combinations, takewhile
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.diagnosis import advice, causes, remedies
from perceptron_gui.analysis.diagnosis.causes import Cause, first_shown
from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.outcome import NEARLY, Outcome
from perceptron_gui.analysis.diagnosis.remedies import Changes, Remedy
from perceptron_gui.analysis.diagnosis.trials import (
    Trials,
    quick_to_try,
    short_epochs,
    trial_epochs,
)
from perceptron_gui.core.adapting import with_changes
from perceptron_gui.core.run import Progress, Run, unwatched
from perceptron_gui.core.settings import Settings
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _

Plan = tuple[Remedy, ...]  # applied in this order

_GAIN = 0.03  # in lag, which a fix that does not solve the problem has to bring
_COST_OF_A_CHANGE = 0.01
_COST_OF_INSTABILITY = 0.2
_FEW = 2  # settings that one fix should change at most


class Search(NamedTuple):
    message: str  # the advice, and what the trials showed
    message_with_validation_hidden: str
    cause: Cause | None = None
    changes: Changes | None = None  # None if nothing helped, or if the run only has to go on
    solved_by: int | None = None  # the epoch by which it does well if it only goes on

    def holds_for(self, run: Run) -> bool:
        """A promise that time will do has run out once that time has passed."""
        return not self.solved_by or run.state.epoch < self.solved_by


@np.errstate(all="ignore")
def find_fix(run: Run, progress: Progress = unwatched) -> Search:
    """For a run that is in trouble at its position."""
    exam = Examination(run)
    whole = _Searcher(exam, trial_epochs(exam), progress)
    if waiting := whole.go_on():
        return waiting
    # While someone watches the run, short trials give an answer much sooner.
    if not run.stopped and short_epochs(exam) < trial_epochs(exam) and quick_to_try(run):
        short = _Searcher(exam, short_epochs(exam), progress)
        if plan := short.solution():
            return short.offer(plan)
    return whole.offer(whole.solution() or whole.best())


def _badness(outcome: Outcome) -> float:
    return max(outcome.lag, NEARLY) + _COST_OF_INSTABILITY * outcome.unstable


class _Searcher:
    def __init__(self, exam: Examination, epochs: int, progress: Progress) -> None:
        self._exam, self._trials = exam, Trials(exam, epochs, progress)
        self._settings = exam.settings.changed(epochs=epochs)
        self._repairs = tuple(remedies.repairs(exam))
        longer = self._trials.longer() if epochs == trial_epochs(exam) else []
        self._time = [Remedy(causes.TIME, {"epochs": n}) for n in longer]
        self._hopeless = first_shown(causes.HOPELESS, exam)
        self._tried: list[tuple[Plan, Outcome]] = []

    def go_on(self) -> Search | None:
        """If a run that has not ended does well by only going on."""
        exam, end = self._exam, self._exam.settings.epochs
        if exam.run.stopped or self._hopeless or first_shown(causes.SLOW.symptoms, exam):
            return None
        for later in map(self._trials.unchanged, self._trials.longer() if end is None else [end]):
            if not later.trouble:
                words = partial(advice.go_on, exam.outcome, later)
                return Search(
                    words(hidden=False), words(hidden=True), causes.TIME, None, later.epochs
                )
        return None

    def solution(self) -> Plan | None:
        for plan in self._within(1, self._plans()):
            if plan and self._changed(plan):
                self._tried.append((plan, outcome := self._outcome(plan, patient=False)))
                if outcome.solved:
                    return plan
        return None

    def best(self) -> Plan | None:
        """Of plans that solved nothing, the one that helps most for the least change."""
        ranked = sorted(self._tried, key=lambda pair: self._cost(*pair))[:2]
        helpful = [plan for plan, _outcome in ranked if self._helps(plan)]
        return min(helpful, key=lambda plan: self._cost(plan, self._outcome(plan)), default=None)

    def offer(self, plan: Plan | None) -> Search:
        if plan is None:
            message = _(
                "No change that was tried gave a clearly better result. The number of trials was "
                "{count}."
            )
            message = message.format(count=len(self._trials))
            return Search(message, message)
        plan = self._first_step(self._pruned(plan))
        outcome, changes = self._outcome(plan), self._changes(plan)
        words = partial(advice.for_fix, self._exam, changes, self._unchanged(plan), outcome)
        return Search(words(hidden=False), words(hidden=True), self._cause(plan), changes)

    def _plans(self) -> Iterator[Plan]:
        """Ever larger changes. `_pruned` takes back what was needless.

        The network only grows once its present size has failed with a sound set-up, or else
        its size would be blamed for everything that more neurons can make up for.
        """
        exam, sound = self._exam, self._repairs
        rates, sizes, adam = remedies.rates(exam), remedies.sizes(exam), remedies.adam(exam)
        others, time = list(remedies.others(exam)), tuple(self._time[-1:])
        yield from self._within(0.3, ((remedy,) for remedy in self._suspects(rates)))
        straight = not exam.settings.hidden and first_shown(causes.TOO_STRAIGHT, exam)
        plans = [sound, *((*sound, rate) for rate in rates)]
        yield from self._within(0.45, plans if sound or not straight else [])
        tuned = sound if straight else self._least_bad(plans)
        sofar = self._outcome(tuned, patient=False)
        fits = not (straight or sofar.unstable) and sofar.training_lag <= NEARLY
        first = len(sizes) if exam.settings.hidden else 2  # an input is less than a second layer
        growth = [] if fits else [*sizes[:first], *others, *sizes[first:]]
        yield from self._within(0.6, ((remedy,) for remedy in growth))
        if straight:
            plans = [(*sound, size, *rate) for size in sizes[:2] for rate in ((), rates[:1])]
            yield from plans
            tuned, growth = self._least_bad(plans), growth[2:]
        if not fits:
            yield from self._within(0.7, ((*tuned, remedy) for remedy in (*time, *growth)))
            yield from ((*sound, method) for method in adam if not straight)
            yield from ((*sound, size, method) for method in adam for size in sizes[-2:])
            yield from ((*sound, *size, adam[-1], *time) for size in ((), sizes[-1:]))
        best = self._least_bad([plan for plan, _outcome in self._tried] or [sound])
        if self._outcome(best, patient=False).training_lag <= NEARLY:
            yield from ((*best, restraint) for restraint in remedies.restraints(exam))

    def _suspects(self, rates: list[Remedy]) -> list[Remedy]:
        """Single changes. What the run shows signs of comes first."""
        exam = self._exam
        ideas = [*remedies.restraints(exam)] if exam.outcome.trouble == "overfit" else []
        if not self._hopeless and exam.settings.epochs is not None:
            ideas += self._time
        ideas += sorted([*self._repairs, *rates], key=lambda r: r.cause is causes.ACTIVATION)
        if self._hopeless and not exam.outcome.unstable:
            ideas = [remedy for remedy in ideas if remedy in self._repairs or self._shows(remedy)]
        ideas.sort(key=lambda remedy: not self._shows(remedy))
        edited = exam.stretch is not exam.run.segments[0]
        return [Remedy(causes.EDITS, {}), *ideas] if edited else ideas

    def _within(self, budget: float, plans: Iterable[Plan]) -> Iterator[Plan]:
        return takewhile(lambda _plan: self._trials.spent < budget, plans)

    def _least_bad(self, plans: list[Plan]) -> Plan:
        tried = [pair for pair in self._tried if pair[0] in plans]
        return min(tried, key=lambda pair: self._cost(*pair))[0] if tried else plans[0]

    def _pruned(self, plan: Plan) -> Plan:
        """Without the remedies that it does as well without. The later ones go first."""
        for remedy in reversed(plan):
            rest = tuple(other for other in plan if other is not remedy)
            if rest and self._changed(rest):
                whole, without = self._outcome(plan), self._outcome(rest, patient=False)
                slack = 0 if whole.solved else _COST_OF_A_CHANGE
                if _badness(without) <= _badness(whole) + slack and self._helps(rest):
                    plan = rest
        return plan

    def _first_step(self, plan: Plan) -> Plan:
        """One or two changes in the place of a larger plan, if they help by themselves."""
        if len(self._changes(plan)) <= _FEW:
            return plan
        parts = [part for size in (1, 2) for part in combinations(plan, size)]
        parts += [tried for tried, _outcome in self._tried if tried not in parts]
        parts = [p for p in parts if self._changed(p) and 0 < len(self._changes(p)) <= _FEW]
        if any(map(self._shows, plan)):  # what is plainly wrong is not left for later
            parts = [part for part in parts if any(map(self._shows, part))]
        parts.sort(key=lambda part: self._cost(part, self._outcome(part, patient=False)))
        # Separate mistakes are put right in turn. Tuning that only works together stays together.
        together = self._outcome(plan).solved and not any(r in self._repairs for r in plan)
        for part in filter(self._helps, parts[:3]):
            if not together or self._outcome(part).training_lag <= NEARLY:
                return self._pruned(part)
        return plan

    def _helps(self, plan: Plan) -> bool:
        old, new = self._unchanged(plan), self._outcome(plan)
        if new.unstable:
            return False
        return new.solved or old.unstable or _badness(new) <= _badness(old) - _GAIN

    def _cost(self, plan: Plan, outcome: Outcome) -> float:
        return min(_badness(outcome), 1e9) + _COST_OF_A_CHANGE * len(self._changes(plan))

    def _cause(self, plan: Plan) -> Cause | None:
        """The first that the run shows signs of, or else the first. Any activation may be sound."""
        overfit = self._exam.outcome.trouble == "overfit"
        blamed = [remedy for remedy in plan if overfit or remedy.cause is not causes.OVERFIT]
        blamed.sort(key=lambda remedy: (not self._shows(remedy), remedy.cause is causes.ACTIVATION))
        return blamed[0].cause if blamed else None

    def _shows(self, remedy: Remedy) -> bool:
        return first_shown(remedy.cause.symptoms, self._exam) is not None

    def _changed(self, plan: Plan) -> Settings | None:
        """None if the changes do not go together, or do not suit the data."""
        classes = len(self._exam.problem.dataset.classes)
        changes = {name: value for remedy in plan for name, value in remedy.changes.items()}
        settings = with_changes(self._settings, changes, classes, classes)
        return None if settings.conflict(classes) else settings

    def _changes(self, plan: Plan) -> Changes:
        changes = (self._changed(plan) or self._settings).differences(self._settings)
        if self._exam.settings.epochs is None and changes.get("epochs", 0) > self._trials.epochs:
            del changes["epochs"]  # a run with no end takes as long as it needs
        return changes

    def _outcome(self, plan: Plan, patient: bool = True) -> Outcome:
        settings = self._changed(plan) or self._settings
        if all(remedy.cause is causes.TIME for remedy in plan):
            return self._trials.unchanged(settings.epochs or 0)
        try:
            return self._trials.outcome(settings, patient)
        except UserError:  # such as powers of a column that are too large
            return self._exam.outcome._replace(training=-math.inf)

    def _unchanged(self, plan: Plan) -> Outcome:
        """What the plan is measured against, so that it is not credited with what time does."""
        if self._exam.settings.epochs is not None:
            return self._trials.unchanged(self._trials.epochs)
        return self._trials.unchanged((self._changed(plan) or self._settings).epochs or 0)
