"""What to say about a run. Its outcome decides whether it fails, and only trials decide why."""

from dataclasses import replace

import numpy as np

from perceptron_gui.analysis.diagnosis import causes
from perceptron_gui.analysis.diagnosis import curve_symptoms as curve
from perceptron_gui.analysis.diagnosis import data_symptoms as data
from perceptron_gui.analysis.diagnosis import neuron_symptoms as neurons
from perceptron_gui.analysis.diagnosis import regression_symptoms as regression
from perceptron_gui.analysis.diagnosis import score_symptoms as scores
from perceptron_gui.analysis.diagnosis.causes import first_shown
from perceptron_gui.analysis.diagnosis.difficulty import one_answer
from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.finding import Code, Finding
from perceptron_gui.analysis.diagnosis.outcome import Trouble
from perceptron_gui.analysis.diagnosis.score_words import score_is, shortfall
from perceptron_gui.analysis.diagnosis.search import Search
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
# Worth knowing of a run that does as well as its points allow. The first that shows is said.
_REMARKS = (
    neurons.step_no_gradient,
    neurons.symmetric_start,
    curve.falls_slowly,
    curve.overfitting,
    regression.too_many_inputs,
    regression.short_of_least_squares,
    curve.brief_rise,
)
# These hold however the run does.
_OF_THE_DATA = (data.outside_training_range, regression.target_from_inputs, data.constant_column)


@np.errstate(all="ignore")  # the runs of most interest are those that overflow
def trouble_to_try(run: Run) -> Trouble | None:
    """What is wrong with `run`, if it is time to look for the cause with `find_fix`."""
    if run.problem.obstacle:
        return None
    exam = Examination(run)
    if one_answer(run.problem):
        return "unstable" if curve.diverged(exam) else None
    if exam.outcome.trouble and (_had_time(exam) or first_shown(causes.HOPELESS, exam)):
        return exam.outcome.trouble
    return None


@np.errstate(all="ignore")
def diagnose(
    run: Run, search: Search | None = None, validation_hidden: bool = False
) -> list[Finding]:
    """What is worth saying about `run` at its position, the faults first. It trains nothing.

    Without a `search`, it says only what is seen or proved.
    """
    if run.problem.obstacle:
        return []
    exam = Examination(run, validation_hidden)
    if one_answer(run.problem):
        fault = curve.diverged(exam) if exam.metric == 1 else first_shown(_WITH_ONE_ANSWER, exam)
        return list(filter(None, (fault, data.nothing_to_tell_apart(exam))))
    of_the_data = [symptom(exam) for symptom in _OF_THE_DATA]
    found: list[Finding | None]
    if not exam.outcome.trouble:
        remarks = [regression.outliers(exam), _if_useless(exam)]
        remarks += [data.overlap(exam), first_shown(_REMARKS, exam)]
        found = [replace(remark, fault=False) for remark in remarks if remark]
    elif fault := _fault(exam, search):
        found = [fault, _certain(exam), _seen_in_the_layers(exam, search)]
        if _had_time(exam) and fault.code != "imbalanced":  # which has said it already
            found.append(_if_useless(exam))
    else:
        found = [_not_yet(exam, search), curve.brief_rise(exam)]
    return _one_of_each_code([*found, *of_the_data])


def _one_of_each_code(findings: list[Finding | None]) -> list[Finding]:
    by_code: dict[Code, Finding] = {}
    for finding in filter(None, findings):
        by_code.setdefault(finding.code, finding)
    return list(by_code.values())


def _had_time(exam: Examination) -> bool:
    return exam.ended or exam.updates >= _UPDATES_BEFORE_TRIALS


def _certain(exam: Examination) -> Finding | None:
    """It is said whichever cause the trials found."""
    return first_shown((*causes.INSTABILITY, *causes.HOPELESS), exam)


def _seen_in_the_layers(exam: Examination, search: Search | None) -> Finding | None:
    """While the cause is not known. No trial has blamed it, so it is only information."""
    if (search and search.cause) or _certain(exam):
        return None
    seen = neurons.vanishing_gradient(exam)
    return seen and replace(seen, fault=False)


def _fault(exam: Examination, search: Search | None) -> Finding | None:
    if search and search.cause:
        return search.cause.finding(exam)
    if hopeless := first_shown(causes.HOPELESS, exam):
        return hopeless
    if search and search.solved_by:
        return None
    if not (exam.ended or exam.stalled or (search and search.changes is not None)):
        return None
    if exam.outcome.trouble == "overfit":
        return causes.OVERFIT.finding(exam)
    seen = first_shown((data.imbalanced, regression.short_of_least_squares), exam)
    return seen or scores.behind(exam)


def _if_useless(exam: Examination) -> Finding | None:
    """A model that ignores a class, or its inputs, never goes without a finding."""
    useless = first_shown((data.imbalanced, scores.no_better_than_chance), exam)
    if not useless or _had_time(exam):
        return useless
    return _not_yet(exam, None)


def _not_yet(exam: Examination, search: Search | None) -> Finding | None:
    if not exam.run.state.step:
        return None
    outcome = exam.outcome
    hidden = exam.validation_hidden
    if outcome.trouble:
        evidence = shortfall(outcome, hidden)
    else:
        evidence = score_is(outcome, scores.useless_on(outcome) or "training", hidden)
    code: Code
    if search and search.solved_by:
        code = "plateau"
        why = _("A copy of this run was trained further, and it did well.")
    else:
        code = "not-solved-yet"
        why = _("It is too early to tell whether more training is enough.")
    return Finding(code, _("Not solved yet"), evidence, why, fault=False)
