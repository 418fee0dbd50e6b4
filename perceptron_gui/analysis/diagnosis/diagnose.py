"""Why a run is failing, from its own numbers. It trains nothing: `trials` tries the fixes."""

import numpy as np

from perceptron_gui.analysis.diagnosis import curve_symptoms as curve
from perceptron_gui.analysis.diagnosis import data_symptoms as data
from perceptron_gui.analysis.diagnosis import regression_symptoms as regression
from perceptron_gui.analysis.diagnosis import unit_symptoms as units
from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.finding import Code, Finding
from perceptron_gui.core.run import Run

# A cause comes before what it causes.
_SYMPTOMS = (
    units.step_no_gradient,
    regression.unreachable_targets,
    curve.diverged,
    units.symmetric_start,
    data.not_separable,
    regression.too_straight,
    curve.oscillating,
    units.dead_units,
    units.saturated,
    units.vanishing_gradient,
    curve.rate_too_small,
    curve.overfitting,
    data.imbalanced,
)
# The others measure a run against ignoring the inputs, which is perfect if there is one answer.
_WITH_ONE_ANSWER = (
    units.step_no_gradient,
    regression.unreachable_targets,
    curve.diverged,
    units.dead_units,
)
_FROM_BAD_SCALES: set[Code] = {"diverged", "oscillating", "dead-units", "saturated"}
# Saying these as well would only describe the same trouble again, or blame the wrong thing.
_EXPLAINS: dict[Code, set[Code]] = {
    "step-no-gradient": {"rate-too-small", "imbalanced"},
    "diverged": {
        "oscillating",
        "saturated",
        "vanishing-gradient",
        "overfitting",
        "imbalanced",
        "underfitting",
    },
    "unreachable-targets": {"saturated", "dead-units", "vanishing-gradient", "rate-too-small"},
    "symmetric-start": {"vanishing-gradient"},
    "underfitting": {"overfitting"},
    "oscillating": {"vanishing-gradient"},
    "dead-units": {"vanishing-gradient"},
    "saturated": {"vanishing-gradient"},
}


@np.errstate(all="ignore")  # the runs of most interest are those that overflow
def diagnose(run: Run) -> list[Finding]:
    """What is worth saying about `run` at its position: faults, the likeliest cause first."""
    if run.problem.obstacle:
        return []
    exam = Examination(run)
    found: list[Finding] = []
    explained: set[Code] = set()
    for symptom in _WITH_ONE_ANSWER if exam.data.one_answer else _SYMPTOMS:
        if (finding := symptom(exam)) and finding.code not in explained:
            found.append(finding)
            explained |= _EXPLAINS.get(finding.code, set())
    if exam.data.one_answer:
        return found
    faults = [finding for finding in found if finding.fault]
    notes = [finding for finding in found if not finding.fault]

    troubled = any(fault.code in _FROM_BAD_SCALES for fault in faults)
    if unscaled := data.unscaled_features(exam, troubled):
        # No scaling helps a step function, copies, or a line on points that no line splits.
        deeper = ("step-no-gradient", "unreachable-targets", "symmetric-start", "not-separable")
        # The loss leaps about so wildly that these two would take turns. Overflow is for good.
        wild = () if run.stop_reason == "diverged" else ("diverged", "oscillating")
        faults = [*(fault for fault in faults if fault.code not in wild), unscaled]
        faults.sort(key=lambda fault: (fault.code not in deeper, fault is not unscaled))
    if not faults and (stuck := data.underfitting(exam) or data.far_behind(exam)):
        faults.append(stuck)
    if chance := data.no_better_than_chance(exam, faults[0] if faults else None):
        (faults if chance.fault else notes).append(chance)
    calm = None if faults else curve.plateau(exam) or curve.brief_rise(exam)
    if not faults and not calm:
        calm = regression.short_of_least_squares(exam)
    return [finding for finding in (*faults, *notes, data.constant_column(exam), calm) if finding]
