"""What to say about a run. Its outcome decides whether it fails, and trials decide why."""

from dataclasses import replace

import numpy as np

from perceptron_gui.analysis.diagnosis import causes
from perceptron_gui.analysis.diagnosis import curve_symptoms as curve
from perceptron_gui.analysis.diagnosis import data_symptoms as data
from perceptron_gui.analysis.diagnosis import neuron_symptoms as neurons
from perceptron_gui.analysis.diagnosis import regression_symptoms as regression
from perceptron_gui.analysis.diagnosis.causes import first_shown
from perceptron_gui.analysis.diagnosis.difficulty import one_answer
from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.finding import Code, Finding
from perceptron_gui.analysis.diagnosis.outcome import Trouble
from perceptron_gui.analysis.diagnosis.search import Search
from perceptron_gui.analysis.diagnosis.trials import quick_to_try
from perceptron_gui.core.run import Run
from perceptron_gui.i18n import _

_UPDATES_BEFORE_TRIALS = 40  # most healthy runs have caught up by then
# The others measure a run against ignoring the inputs, which is perfect if there is one answer.
_WITH_ONE_ANSWER = (
    neurons.step_no_gradient,
    regression.unreachable_targets,
    curve.diverged,
    neurons.dead_layer,
)
# Worth knowing of a run that does well all the same.
_REMARKS = (
    neurons.step_no_gradient,
    neurons.symmetric_start,
    curve.rate_too_small,
    curve.overfitting,
    regression.short_of_least_squares,
    curve.brief_rise,
)


@np.errstate(all="ignore")  # the runs of most interest are those that overflow
def trouble_to_try(run: Run) -> Trouble | None:
    """What is wrong with `run`, if it is time to look for the cause with `find_fix`."""
    if run.problem.obstacle:
        return None
    exam = Examination(run)
    if one_answer(run.problem):
        return "unstable" if curve.diverged(exam) else None
    if not exam.outcome.trouble:
        return None
    due = exam.ended or exam.updates >= _UPDATES_BEFORE_TRIALS or first_shown(causes.HOPELESS, exam)
    return exam.outcome.trouble if due else None


@np.errstate(all="ignore")
def when_due(run: Run) -> Run:
    """A young run that is behind, as it will be when it is time for trials. They can begin now."""
    if run.problem.obstacle:
        return run
    exam = Examination(run)
    if 0 < exam.updates < _UPDATES_BEFORE_TRIALS and exam.outcome.trouble and quick_to_try(run):
        return run.advance(_UPDATES_BEFORE_TRIALS - exam.updates)
    return run


@np.errstate(all="ignore")
def diagnose(
    run: Run, search: Search | None = None, guess: bool = True, validation_hidden: bool = False
) -> list[Finding]:
    """What is worth saying about `run` at its position, the faults first. It trains nothing.

    Without a `search`, the symptoms suggest a cause; unless `guess` is off, as one is on its way.
    """
    if run.problem.obstacle:
        return []
    exam = Examination(run, validation_hidden)
    if one_answer(run.problem):
        only = curve.diverged(exam) if exam.metric == 1 else first_shown(_WITH_ONE_ANSWER, exam)
        return [only] if only else []
    found: list[Finding | None]
    if not exam.outcome.trouble:
        remarks = data.overlap(exam), first_shown(_REMARKS, exam)
        found = [replace(remark, fault=False) for remark in remarks if remark]
        found.append(data.no_better_than_chance(exam, None))
    elif fault := _fault(exam, search, guess):
        found = [fault, *_beside(fault, exam), data.no_better_than_chance(exam, fault)]
    else:
        found = [_not_yet(exam, search), curve.brief_rise(exam)]
    return [finding for finding in (*found, data.constant_column(exam)) if finding]


def _fault(exam: Examination, search: Search | None, guess: bool) -> Finding | None:
    if search and search.cause and not search.solved_by:
        return search.cause.finding(exam)
    if hopeless := first_shown(causes.HOPELESS, exam):
        scale = data.unscaled_features(exam) if exam.outcome.unstable and not search else None
        return scale or hopeless
    awaited = search.solved_by if search else not guess
    if awaited or not (exam.ended or exam.stalled or curve.rate_too_small(exam)):
        return None
    if not search and (likely := first_shown(causes.LIKELY, exam)):
        return likely
    if exam.outcome.trouble == "overfit":
        return causes.OVERFIT.finding(exam)
    if exam.outcome.goal.table:
        why = _("There are few points, so a large enough network can learn all of them.")
    else:
        why = _(
            "A simple model of another kind does better, even on points that it was not trained "
            "on. So a better fit is possible."
        )
    return Finding("underfitting", _("The model does not fit the points well"), exam.shortfall, why)


def _beside(fault: Finding, exam: Examination) -> list[Finding]:
    """What is certain is said, whichever cause the trials found."""
    certain = first_shown(causes.INSTABILITY, exam) or first_shown(causes.HOPELESS, exam)
    return [certain] if certain and certain.code != fault.code else []


def _not_yet(exam: Examination, search: Search | None) -> Finding | None:
    if not exam.run.state.step:
        return None
    code: Code
    if search and search.solved_by:
        code, why = "plateau", _("A copy of this run was trained further, and it did well.")
    else:
        code, why = "not-solved-yet", _("It is too early to tell whether more training is enough.")
    return Finding(code, _("Not solved yet"), exam.shortfall, why, fault=False)
