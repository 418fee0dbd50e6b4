"""What the points give away, and how the model measures up to them."""

import numpy as np

from perceptron_gui.analysis.boundary.separability import is_linear
from perceptron_gui.analysis.diagnosis.difficulty import bias_would_split
from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.finding import Code, Finding, joined
from perceptron_gui.analysis.diagnosis.outcome import CLEARLY
from perceptron_gui.formatting import percent
from perceptron_gui.i18n import _

_BAD_SCALE = 8  # how far from standardised inputs can be before they may be blamed
_NEAR_CHANCE = 0.05


def unscaled_features(exam: Examination) -> Finding | None:
    inputs = exam.problem.training.inputs
    if exam.settings.standardize or not (varies := np.ptp(inputs, axis=0) > 0).any():
        return None
    reach, spread = np.sqrt((inputs**2).mean(axis=0)), np.where(varies, inputs.std(axis=0), np.inf)
    large, small = int(reach.argmax()), int(spread.argmin())
    if max(reach[large], 1) < _BAD_SCALE * min(spread[small], 1):
        return None
    ranges = [
        _("{name} ranges from {low:.4g} to {high:.4g}.").format(
            name=exam.problem.input_names[k], low=inputs[:, k].min(), high=inputs[:, k].max()
        )
        for k in sorted({large, small})
    ]
    return Finding(
        "unscaled-features",
        _("The inputs are badly scaled"),
        joined(ranges),
        _(
            "A larger input gives its weight a larger gradient. When inputs are far from mean 0 "
            "and standard deviation 1, the learning rate is too large for one weight or too small "
            "for another."
        ),
    )


def _unsplit(
    exam: Examination, title: str, why: str, code: Code = "not-separable"
) -> Finding | None:
    """If it is proved that no weights get every training point right."""
    split, problem = exam.linear.split, exam.problem
    if not split or split.separable or exam.metric == 1:
        return None
    inputs = ", ".join(problem.input_names[:8]) + ("…" if len(problem.input_names) > 8 else "")
    evidence = _(
        "With the inputs {inputs}, no choice of weights gets all {count:,} training points right."
    )
    return Finding(code, title, evidence.format(inputs=inputs, count=problem.size), why)


def needs_a_bias(exam: Examination) -> Finding | None:
    if not (exam.linear.split and is_linear(exam.problem) and bias_would_split(exam.problem)):
        return None
    return _unsplit(
        exam,
        _("No boundary without a bias splits these classes"),
        _("Without a bias the boundary can turn, but it cannot move freely."),
    )


def not_separable(exam: Examination) -> Finding | None:
    if not is_linear(exam.problem):
        why = _(
            "With one hidden neuron the boundary is still straight, however long you train. A "
            "curved boundary needs two or more hidden neurons."
        )
        return _unsplit(exam, _("The network has too few neurons"), why, "underfitting")
    if exam.settings.hidden:
        why = _(
            "Layers with the identity as their activation function act like a single layer, so the "
            "model is still linear."
        )
    else:
        why = _(
            "Without a hidden layer, the boundary is linear in the inputs, however long you train. "
            "To bend it, add a hidden layer or an input such as x₁x₂."
        )
    return _unsplit(exam, _("No straight boundary splits these classes"), why)


def too_straight(exam: Examination) -> Finding | None:
    """No straight boundary splits the classes, and the best one is far from good enough."""
    split = exam.linear.split
    if not split or exam.outcome.goal.training - max(split.accuracy, exam.metric) <= CLEARLY:
        return None
    return needs_a_bias(exam) or not_separable(exam)


def identity_layers(exam: Examination) -> Finding | None:
    return too_straight(exam) if is_linear(exam.problem) else None


def never_settles(exam: Examination) -> Finding | None:
    return None if exam.descends else overlap(exam)


def overlap(exam: Examination) -> Finding | None:
    if too_straight(exam) or not is_linear(exam.problem):
        return None
    split, goal = exam.linear.split, exam.outcome.goal
    if bias := needs_a_bias(exam):
        return bias
    if not exam.descends:
        why = _(
            "The perceptron rule stops only after an epoch without a mistake, so here it never "
            "converges. Gradient descent can find a boundary with few mistakes."
        )
    else:
        why = _(
            "With a straight boundary, some points will always be wrong. More training cannot "
            "change this."
        )
    # Where some other shape gets nearly every point right, the classes do not overlap.
    if split and goal.training < 0.97 and goal.training - split.accuracy < CLEARLY / 2:
        return _unsplit(exam, _("The classes overlap"), why)
    return _unsplit(exam, _("No straight boundary splits these classes"), why)


def imbalanced(exam: Examination) -> Finding | None:
    problem, outcome = exam.problem, exam.outcome
    if not outcome.goal.balanced or exam.settings.class_weight:
        return None
    if exam.metric - outcome.training <= CLEARLY:
        return None
    labels = problem.training.labels
    counts = np.bincount(labels)
    found = (problem.task.predict(exam.z) == labels)[labels != counts.argmax()]
    return Finding(
        "imbalanced",
        _("The accuracy mostly reflects the largest class"),
        _(
            "The accuracy is {accuracy}, and always answering “{name}” gives {majority}. The model "
            "gets {found:,} of the {rare:,} other training points right."
        ).format(
            accuracy=percent(exam.metric),
            name=problem.dataset.class_names[counts.argmax()],
            majority=percent(counts.max() / len(labels)),
            rare=len(found),
            found=found.sum(),
        ),
        _(
            "When one class has most of the points, a high accuracy means little. Look at the "
            "balanced accuracy: it is the mean of the accuracies of the classes."
        ),
    )


def no_better_than_chance(exam: Examination, cause: Finding | None) -> Finding | None:
    """`cause` is the fault, if there is one."""
    outcome = exam.outcome
    if not outcome.training <= outcome.goal.chance + _NEAR_CHANCE or outcome.training == 1:
        return None
    if not (exam.ended or exam.lasted(40)) or outcome.unstable:
        return None
    if cause and cause.code == "imbalanced":
        return None
    if cause:
        likely = _("Likely cause: {title}.").format(title=cause.title)
    elif exam.regression:
        likely = _(
            "The inputs probably say little about the target: even points that are close together "
            "have very different targets."
        )
    else:
        likely = _(
            "The inputs probably say little about the class: even points that are close together "
            "often have different classes."
        )
    if exam.regression:
        title = _("The model is no better than predicting the mean")
        why = _(
            "A model that ignores the inputs and always predicts the mean of the targets has R² = "
            "0."
        )
    else:
        title = _("The model is no better than guessing")
        why = _(
            "A model that ignores the inputs and always predicts the largest class does about as "
            "well, or better."
        )
    evidence = _("The {measure} is {score}, and guessing can give {chance}. {cause}").format(
        measure=outcome.measure_name(validation=False),
        score=outcome.show(outcome.training),
        chance=outcome.show(outcome.goal.chance),
        cause=likely,
    )
    return Finding("no-better-than-chance", title, evidence, why, fault=False)


def constant_column(exam: Examination) -> Finding | None:
    dataset = exam.problem.dataset
    points = dataset.points[exam.problem.training.rows]
    same = (points == points[0]).all(axis=0)
    if not (constant := [k for k in exam.problem.columns if same[k]]):
        return None
    return Finding(
        "constant-column",
        _("A column never changes"),
        joined(
            _("{name} is {value:g} in every training point.").format(
                name=dataset.columns[k], value=points[0, k]
            )
            for k in constant[:3]
        ),
        _("Such a column gives no information, so the model can use only the other columns."),
        fault=False,
    )
