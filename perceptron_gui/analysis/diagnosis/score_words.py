"""Scores in words: which measure, of which model, on which points."""

from typing import Literal

from perceptron_gui.analysis.diagnosis.outcome import CLEARLY, Outcome
from perceptron_gui.analysis.sentences import joined
from perceptron_gui.i18n import N_, _

Points = Literal["training", "validation", "test"]

# "unseen" stands for validation while the window hides that word.
_MEASURES = {
    "accuracy": {
        "training": N_("training accuracy"),
        "validation": N_("validation accuracy"),
        "test": N_("test accuracy"),
        "unseen": N_("accuracy on points not used for training"),
    },
    "r2": {
        "training": N_("training R²"),
        "validation": N_("validation R²"),
        "test": N_("test R²"),
        "unseen": N_("R² on points not used for training"),
    },
    "balanced": {
        "training": N_("balanced training accuracy"),
        "validation": N_("balanced validation accuracy"),
        "test": N_("balanced test accuracy"),
        "unseen": N_("balanced accuracy on points not used for training"),
    },
}


def measure_name(outcome: Outcome, points: Points, validation_hidden: bool = False) -> str:
    names = _MEASURES["balanced" if outcome.goal.balanced else outcome.problem.task.metric_key]
    return _(names["unseen" if validation_hidden and points == "validation" else points])


def shown(outcome: Outcome, score: float) -> str:
    return outcome.problem.task.show_metric(score)


def score_is(outcome: Outcome, points: Points, validation_hidden: bool = False) -> str:
    score = getattr(outcome, points)
    return _("The {measure} is {score}.").format(
        measure=measure_name(outcome, points, validation_hidden), score=shown(outcome, score)
    )


def quoted_sets(outcome: Outcome, validation_hidden: bool) -> tuple[Points, ...]:
    """Validation that is hidden is quoted only if the training score does not show the trouble."""
    shows_in_training = outcome.unstable or outcome.training_lag > CLEARLY
    if not len(outcome.problem.validation.rows) or (validation_hidden and shows_in_training):
        return ("training",)
    return ("training", "validation")


def shortfall(outcome: Outcome, validation_hidden: bool) -> str:
    """The score that is furthest behind, beside its goal."""
    goal = outcome.goal
    behind_in_validation = outcome.lag > outcome.training_lag
    sets = quoted_sets(outcome, validation_hidden)
    if not (goal.model and behind_in_validation and "validation" in sets):
        return joined([score_is(outcome, "training"), training_goal(outcome)])
    if validation_hidden:
        words = _("In comparison, {model} gets {goal} on {count:,} such points.")
    else:
        words = _("In comparison, {model} gets {goal} on {count:,} validation points.")
    comparison = words.format(
        model=_(goal.model), goal=shown(outcome, goal.validation), count=goal.validation_points
    )
    scores = [score_is(outcome, points, validation_hidden) for points in sets]
    return joined([*scores, comparison])


def training_goal(outcome: Outcome) -> str:
    goal = outcome.goal
    score = shown(outcome, outcome.goal.training)
    if goal.table:
        return _("With so few points, {goal} is possible.").format(goal=score)
    if not goal.model:
        return guessing_gives(outcome, goal.training)
    return _(
        "In comparison, {model} gets {goal} on {count:,} training points, when each is left out "
        "of its fit."
    ).format(model=_(goal.model), goal=score, count=goal.training_points)


def guessing_gives(outcome: Outcome, score: float) -> str:
    words = _("Giving the same answer for all these points can reach a score of {score}.")
    return words.format(score=shown(outcome, score))
