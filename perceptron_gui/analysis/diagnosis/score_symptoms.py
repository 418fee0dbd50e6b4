"""What the scores alone give away. None of this names a cause."""

from perceptron_gui.analysis.diagnosis.attainable import FEWEST_TO_COMPARE, chance_on
from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.finding import Finding
from perceptron_gui.analysis.diagnosis.outcome import Outcome
from perceptron_gui.analysis.diagnosis.score_words import (
    Points,
    guessing_gives,
    score_is,
    shortfall,
)
from perceptron_gui.analysis.sentences import joined
from perceptron_gui.i18n import _

_NEAR_CHANCE = 0.05
_BY_HEART = 0.95  # a training score


def _chance(outcome: Outcome, points: Points) -> float:
    return chance_on(getattr(outcome.problem, points).labels, outcome.goal.balanced)


def useless_on(outcome: Outcome) -> Points | None:
    """The first set of points on which the model is hardly better than ignoring its inputs."""
    sets: tuple[Points, ...] = ("training", "validation", "test")
    for points in sets:
        if len(getattr(outcome.problem, points).rows):
            score = getattr(outcome, points)
            if score <= _chance(outcome, points) + _NEAR_CHANCE and score < 1 - _NEAR_CHANCE:
                return points
    return None


def no_better_than_chance(exam: Examination) -> Finding | None:
    outcome = exam.outcome
    if outcome.unstable or not (points := useless_on(outcome)):
        return None
    sentences = [
        score_is(outcome, points, exam.validation_hidden),
        guessing_gives(outcome, _chance(outcome, points)),
    ]
    if points != "training":
        evidence = joined([score_is(outcome, "training"), *sentences])
        return _useless_on_new_points(outcome, points, evidence)
    if exam.regression:
        title = _("The model is hardly better than predicting the mean")
        why = _(
            "A model that ignores the inputs and always predicts the mean of the targets has R² = "
            "0."
        )
    else:
        title = _("The model is hardly better than guessing")
        why = _(
            "A model that ignores the inputs and always predicts the largest class does about as "
            "well, or better."
        )
    compared = exam.problem.size >= FEWEST_TO_COMPARE and not outcome.goal.table
    if compared and outcome.goal.training <= _chance(outcome, points) + _NEAR_CHANCE:
        sentences.append(
            _(
                "Polynomials, kernel ridge regression and nearest neighbours do hardly better than "
                "that on points that are left out of their fit, so the inputs may say little."
            )
        )
    return Finding("no-better-than-chance", title, joined(sentences), why, fault=False)


def _useless_on_new_points(outcome: Outcome, points: Points, evidence: str) -> Finding:
    why = _(
        "A model is useful only if it does well on points that it was not trained on. With few "
        "points, a good training score can come from noise, and a poor score on new points from "
        "bad luck. In both cases, more points help."
    )
    if points == "test" and len(outcome.problem.validation.rows):  # on which it does better
        title = _("On the test points, the model is hardly better than guessing")
    elif outcome.training >= _BY_HEART:
        title = _("The model has only memorised the training points")
        return Finding("overfitting", title, evidence, why, fault=False)
    else:
        title = _("On new points, the model is hardly better than guessing")
    return Finding("no-better-than-chance", title, evidence, why, fault=False)


def behind(exam: Examination) -> Finding:
    """All that can be said of a poor run whose cause is not known."""
    evidence = shortfall(exam.outcome, exam.validation_hidden)
    if exam.outcome.goal.table:
        why = _("There are few points, so a large enough network can learn all of them.")
    else:
        why = _(
            "The comparison suggests that a better fit is possible. The scores alone do not show "
            "what holds this model back."
        )
    return Finding("underfitting", _("The model does not fit the points well"), evidence, why)
