"""What the points give away, and how the model measures up to them."""

import numpy as np

from perceptron_gui.analysis.boundary.separability import is_linear
from perceptron_gui.analysis.diagnosis.difficulty import bias_would_split
from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.finding import Code, Finding
from perceptron_gui.analysis.diagnosis.outcome import CLEARLY, most_missed_class
from perceptron_gui.analysis.sentences import joined
from perceptron_gui.formatting import figure, percent
from perceptron_gui.i18n import N_, _

_BAD_SCALE = 8  # how far from standardised inputs can be before they may be blamed
_CLEARLY_OUTSIDE = 0.1  # of the training points' range
_MANY_OUTSIDE = 0.15  # of the test points
_INPUTS_NAMED = 8
_COLUMNS_NAMED = 3
_NEARLY_ALL = 0.97  # of the points. If some other shape gets these right, no classes overlap.

WHY_STILL_LINEAR = N_(
    "Layers with the identity as their activation function act like a single layer, so the model "
    "is still linear."
)


def unscaled_features(exam: Examination) -> Finding | None:
    if exam.problem.dataset.picture:  # every pixel goes from 0 to 1
        return None
    inputs = exam.problem.training.inputs
    varies = np.ptp(inputs, axis=0) > 0
    if exam.settings.standardize or not varies.any():
        return None
    reach = np.sqrt((inputs**2).mean(axis=0))
    spread = np.where(varies, inputs.std(axis=0), np.inf)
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
    split = exam.linear.split
    problem = exam.problem
    if not split or split.separable or exam.metric == 1:
        return None
    inputs = ", ".join(problem.input_names[:_INPUTS_NAMED])
    if len(problem.input_names) > _INPUTS_NAMED:
        inputs += "…"
    evidence = _(
        "With the inputs {inputs}, no choice of weights gets all {count:,} training points right."
    )
    evidence = evidence.format(inputs=inputs, count=problem.size)
    return Finding(code, title, evidence, why, picture=exam.plot)


def needs_a_bias(exam: Examination) -> Finding | None:
    if not (exam.linear.split and is_linear(exam.problem) and bias_would_split(exam.problem)):
        return None
    return _unsplit(
        exam,
        _("No boundary without a bias splits these classes"),
        _("Without a bias the boundary can turn, but it cannot move freely."),
    )


def not_separable(exam: Examination) -> Finding | None:
    if bias := needs_a_bias(exam):  # then a straight boundary does split the classes
        return bias
    if not is_linear(exam.problem):
        why = _(
            "With one hidden neuron the boundary is still straight, however long you train. A "
            "curved boundary needs two or more hidden neurons."
        )
        return _unsplit(exam, _("The network has too few neurons"), why, "underfitting")
    if exam.settings.hidden:
        why = _(WHY_STILL_LINEAR)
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
    return not_separable(exam)


def identity_layers(exam: Examination) -> Finding | None:
    return too_straight(exam) if is_linear(exam.problem) else None


def never_settles(exam: Examination) -> Finding | None:
    return None if exam.descends else overlap(exam)


def overlap(exam: Examination) -> Finding | None:
    if too_straight(exam) or not is_linear(exam.problem):
        return None
    split = exam.linear.split
    goal = exam.outcome.goal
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
    if split and goal.training < _NEARLY_ALL and goal.training - split.accuracy < CLEARLY / 2:
        return _unsplit(exam, _("The classes overlap"), why)
    return _unsplit(exam, _("No straight boundary splits these classes"), why)


def imbalanced(exam: Examination) -> Finding | None:
    problem = exam.problem
    outcome = exam.outcome
    if not outcome.goal.balanced or not exam.run.state.step:
        return None
    labels = problem.training.labels
    predicted = outcome.predicted(problem.training)
    missed = most_missed_class(outcome)
    members = labels == missed
    never = missed not in predicted
    if members.mean() >= 1 / len(np.unique(labels)):
        return None
    if not never and (exam.settings.class_weight or exam.metric - outcome.training <= CLEARLY):
        return None
    if never:
        title = _("One class is never predicted")
    else:
        title = _("The accuracy mostly reflects the largest class")
    return Finding(
        "imbalanced",
        title,
        _(
            "The class “{name}” has {share} of the training points, {count:,} in all. The model "
            "finds {found:,} of them, although its training accuracy is {accuracy}."
        ).format(
            name=problem.dataset.class_names[missed],
            share=percent(members.mean()),
            found=np.count_nonzero(predicted[members] == missed),
            count=np.count_nonzero(members),
            accuracy=percent(exam.metric),
        ),
        _(
            "When a class has few points, a model can miss it and still have a high accuracy. "
            "Look at the balanced accuracy: it is the mean of the accuracies of the classes."
        ),
        picture=exam.plot,
    )


def nothing_to_tell_apart(exam: Examination) -> Finding | None:
    """For points with one answer. A single point is a worked example, and no mistake."""
    problem = exam.problem
    if problem.size < 2:
        return None
    if exam.regression:
        title = _("All training points have the same target")
        evidence = _("A model can fit these {count:,} points without using its inputs.")
        why = _("Add points with other target values, so that there is something to learn.")
    else:
        title = _("All training points are of one class")
        evidence = _("A model can get these {count:,} points right without using its inputs.")
        why = _("Add points of another class, so that there is a boundary to learn.")
    return Finding("one-answer", title, evidence.format(count=problem.size), why, fault=False)


def outside_training_range(exam: Examination) -> Finding | None:
    dataset = exam.problem.dataset
    columns = exam.problem.columns
    if dataset.picture or not dataset.testing.any():
        return None
    trained, tested = dataset.points[dataset.training], dataset.points[dataset.testing]
    low, high = trained.min(axis=0), trained.max(axis=0)
    margin = _CLEARLY_OUTSIDE * (high - low)
    far = np.count_nonzero((tested < low - margin) | (tested > high + margin), axis=0)
    k = max(columns, key=lambda column: far[column])
    if far[k] < max(2, _MANY_OUTSIDE * len(tested)):
        return None
    values = tested[:, k]
    return Finding(
        "outside-training-range",
        _("Test points lie outside the training range"),
        _(
            "In the training points, {name} ranges from {low} to {high}. In the test points it "
            "ranges from {least} to {most}, and {outside:,} of the {count:,} lie outside."
        ).format(
            name=dataset.columns[k],
            low=figure(low[k]),
            high=figure(high[k]),
            least=figure(values.min()),
            most=figure(values.max()),
            outside=np.count_nonzero((values < low[k]) | (values > high[k])),
            count=len(values),
        ),
        _(
            "A model learns nothing about places where it has no training points, so its "
            "predictions there can be far off. Add training points that cover the whole range."
        ),
        fault=False,
    )


def constant_column(exam: Examination) -> Finding | None:
    dataset = exam.problem.dataset
    if dataset.picture:  # blank corners are normal
        return None
    points = dataset.points[exam.problem.training.rows]
    same = (points == points[0]).all(axis=0)
    constant = [k for k in exam.problem.columns if same[k]]
    if not constant:
        return None
    return Finding(
        "constant-column",
        _("A column never changes"),
        joined(
            _("{name} is {value:g} in every training point.").format(
                name=dataset.columns[k], value=points[0, k]
            )
            for k in constant[:_COLUMNS_NAMED]
        ),
        _("Such a column gives no information, so the model can use only the other columns."),
        fault=False,
        picture="points",
    )
