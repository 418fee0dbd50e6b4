"""The cause of a poor run, found by trial: the smallest change of settings that cures it.

Large data is searched on a sample. Whatever is offered or blamed was then trained on all of it.
"""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.diagnosis import advice, causes
from perceptron_gui.analysis.diagnosis.attempts import Attempts
from perceptron_gui.analysis.diagnosis.causes import Cause, first_shown
from perceptron_gui.analysis.diagnosis.curve_symptoms import falls_slowly
from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.remedies import Changes, Plan, Remedy, repairs
from perceptron_gui.analysis.diagnosis.stages import STAGES, shows
from perceptron_gui.analysis.diagnosis.trials import Trials, sample_to_search
from perceptron_gui.core.adapting import with_stable_rate
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.run import Progress, Run, unwatched
from perceptron_gui.core.settings import Settings
from perceptron_gui.i18n import _

_FEW = 2  # settings that one fix should change at most
_MOST_CONFIRMED = 3  # plans that are trained on all the points
_SMALL_REST = 0.15  # of a run's lag


class Search(NamedTuple):
    message: str  # the advice, and what the trials showed
    message_with_validation_hidden: str
    cause: Cause | None = None  # None unless changing this one thing helped
    changes: Changes | None = None  # None if nothing helped, or if the run only has to go on
    solved_by: int | None = None  # the epoch by which it does well if it only goes on

    def holds_for(self, run: Run) -> bool:
        """A promise that time will do has run out once that time has passed."""
        return not self.solved_by or run.state.epoch < self.solved_by


@np.errstate(all="ignore")
def find_fix(run: Run, progress: Progress = unwatched) -> Search:
    """For a run that is in trouble at its position."""
    exam = Examination(run)
    trials = Trials(exam, progress)
    if waiting := _going_on(exam, trials):
        return waiting
    searched = whole = Attempts(exam, trials, exam.problem.dataset)
    if sample := sample_to_search(exam.problem):
        searched = Attempts(exam, trials, sample)
    for candidate in _candidates(searched):
        plan = _first_step(searched, _pruned(searched, candidate))
        if whole.helps(plan):
            return _offer(whole, _pruned(whole, plan))
        if len(whole.tried) >= _MOST_CONFIRMED:
            break
    if len(exam.problem.validation.rows):
        message = _(
            "No change that was tried did clearly better without doing worse on points not used "
            "for training."
        )
    else:
        message = _("No change that was tried gave a clearly better result.")
    return Search(message, message)


def _going_on(exam: Examination, trials: Trials) -> Search | None:
    """If a run that has not ended does well by only going on."""
    if exam.ended or first_shown((*causes.HOPELESS, falls_slowly), exam):
        return None
    end = exam.settings.epochs
    for later in map(trials.unchanged, trials.longer() if end is None else [end]):
        if not later.trouble:
            words = partial(advice.go_on, exam.outcome, later)
            return Search(
                words(validation_hidden=False),
                words(validation_hidden=True),
                solved_by=later.epochs,
            )
    return None


def _candidates(attempts: Attempts) -> Iterator[Plan]:
    """Plans that help: first those that solve the problem, then the best of the others."""
    for stage in STAGES:
        for plan in stage.plans(attempts):
            if attempts.trials.spent >= stage.budget:
                break
            if attempts.helps(plan) and attempts.badness(plan) == 0:
                yield plan
        for best in _helpful(attempts)[:1]:
            if attempts.solves(best) or (stage.settles and _does_most(attempts, best)):
                yield best
    yield from _helpful(attempts)


def _helpful(attempts: Attempts) -> list[Plan]:
    return sorted(filter(attempts.helps, attempts.tried), key=attempts.cost)


def _does_most(attempts: Attempts, plan: Plan) -> bool:
    old = attempts.without(plan)
    return not old.unstable and attempts.badness(plan) <= _SMALL_REST * old.lag


def _pruned(attempts: Attempts, plan: Plan) -> Plan:
    """Without the remedies that it does as well without. The later ones go first."""
    for remedy in reversed(plan):
        rest = tuple(other for other in plan if other != remedy)
        if rest and attempts.helps(rest) and attempts.cost(rest) <= attempts.cost(plan):
            plan = rest
    return plan


def _first_step(attempts: Attempts, plan: Plan) -> Plan:
    """One or two changes in the place of a larger plan, if they help by themselves."""
    if len(attempts.changes(plan)) <= _FEW:
        return plan
    exam = attempts.exam
    parts: list[Plan] = [*combinations(plan, 1), *combinations(plan, 2), *attempts.tried]
    parts = [part for part in parts if 0 < len(attempts.changes(part)) <= _FEW]
    if any(shows(exam, remedy) for remedy in plan):  # what is plainly wrong is not left for later
        parts = [part for part in parts if any(shows(exam, remedy) for remedy in part)]
    # Separate mistakes are put right in turn. Tuning that only works together stays together.
    together = attempts.solves(plan) and not any(repair in plan for repair in repairs(exam))
    for part in sorted(filter(attempts.helps, parts), key=attempts.cost):
        outcome = attempts.outcome(part)
        assert outcome
        # No further fix is offered for a run that is good enough, so its step must not stop short.
        stops_short = not (outcome.trouble or attempts.solves(part)) and attempts.solves(plan)
        if not stops_short and (not together or attempts.fits(part)):
            return _pruned(attempts, part)
    return plan


def _offer(attempts: Attempts, plan: Plan) -> Search:
    """The plan helps on all the points."""
    exam = attempts.exam
    old = attempts.without(plan)
    new = attempts.outcome(plan)
    assert new
    main = _main_remedy(attempts, plan)
    changes = attempts.changes(plan)
    parts: advice.Parts = "together"
    if main:
        changes = {name: changes[name] for name in main.changes if name in changes} | changes
        parts = "one" if changes.keys() == attempts.changes((main,)).keys() else "first-helps"
    words = partial(advice.for_fix, exam.settings, changes, parts, old, new)
    cause = main.cause if main and _explains(exam, main) else None
    changes = _with_the_rate_tried(exam.problem, changes)
    return Search(words(validation_hidden=False), words(validation_hidden=True), cause, changes)


def _with_the_rate_tried(problem: Problem, changes: Changes) -> Changes:
    """The command and Python choose a learning rate that is not given, and might choose another."""
    settings = problem.settings
    unchosen = settings.changed(lr=Settings.of().lr)
    if "lr" in changes or with_stable_rate(unchosen, problem.dataset).lr != settings.lr:
        return changes
    if with_stable_rate(unchosen.changed(**changes), problem.dataset).lr == settings.lr:
        return changes
    return {**changes, "lr": settings.lr}


def _main_remedy(attempts: Attempts, plan: Plan) -> Remedy | None:
    """Of those that help by themselves: one that the run shows signs of, or else the best."""
    # Starting again, and more time for a run with no end, change no setting.
    free = tuple(remedy for remedy in plan if not attempts.changes((remedy,)))
    real = [remedy for remedy in plan if remedy not in free] or plan
    return min(
        (remedy for remedy in real if attempts.helps((remedy, *free))),
        key=lambda remedy: (not shows(attempts.exam, remedy), attempts.cost((remedy, *free))),
        default=None,
    )


def _explains(exam: Examination, remedy: Remedy) -> bool:
    """Whether the remedy's cause may be named.

    Almost any change moves a validation score, so few of them explain overfitting. And a remedy
    against overfitting explains no other trouble.
    """
    if exam.outcome.trouble != "overfit":
        return remedy.cause is not causes.OVERFIT
    return remedy.cause is causes.OVERFIT or remedy in repairs(exam) or shows(exam, remedy)
