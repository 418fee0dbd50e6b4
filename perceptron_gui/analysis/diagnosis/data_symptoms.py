"""What the points give away, and how the model measures up to them."""

import numpy as np

from perceptron_gui.analysis.diagnosis.difficulty import bias_would_split
from perceptron_gui.analysis.diagnosis.examination import LONG_EPOCHS, Examination
from perceptron_gui.analysis.diagnosis.finding import Finding
from perceptron_gui.formatting import percent, r_squared
from perceptron_gui.i18n import _

_BAD_SCALE = 8  # how far from standardised inputs can be before they may be blamed
_ENOUGH_POINTS = 50  # with fewer, a winding shape cannot be told from noise


def unscaled_features(exam: Examination, troubled: bool) -> Finding | None:
    """`troubled`: the run has a symptom that bad scales can cause."""
    if exam.settings.standardize:
        return None
    if exam.descends:
        troubled = troubled or (exam.lasted(40) and exam.held_back and exam.pace < 3e-3)
    elif exam.data.split and exam.data.split.separable:
        troubled = exam.lasted(50) and exam.metric < 1
    inputs = exam.problem.training.inputs
    if not troubled or not (varies := np.ptp(inputs, axis=0) > 0).any():
        return None
    reach, spread = np.sqrt((inputs**2).mean(axis=0)), np.where(varies, inputs.std(axis=0), np.inf)
    large, small = int(reach.argmax()), int(spread.argmin())
    if max(reach[large], 1) < _BAD_SCALE * min(spread[small], 1):
        return None
    ranges = [
        _("{name} runs from {low:.4g} to {high:.4g}.").format(
            name=exam.problem.input_names[k], low=inputs[:, k].min(), high=inputs[:, k].max()
        )
        for k in sorted({large, small})
    ]
    return Finding(
        "unscaled-features",
        _("The inputs are badly scaled"),
        " ".join(ranges),
        _(
            "A weight's gradient grows with its input. When inputs are far from mean 0 and spread "
            "1, the learning rate is too large for one weight or too small for another."
        ),
    )


def not_separable(exam: Examination) -> Finding | None:
    data, problem = exam.data, exam.problem
    if not data.split or data.split.separable or exam.metric == 1:
        return None
    best = max(data.split.accuracy, exam.metric)
    bend_helps = data.clearly_below(best, data.any_shape)
    title = _("No straight boundary splits these classes")
    evidence = _(
        "With the inputs {inputs}, no choice of weights gets all {count:,} training points right."
    )
    fault = True
    if bend_helps and bias_would_split(problem):
        title = _("No boundary without a bias splits these classes")
        explanation = _("Without a bias the boundary can turn, but it cannot move freely.")
    elif bend_helps and exam.settings.hidden:
        explanation = _("Identity layers add up to a single layer, so they still draw a line.")
    elif bend_helps:
        explanation = _(
            "Without a hidden layer, the boundary is straight in the inputs however long it "
            "trains. It takes a hidden layer, or an input such as x₁x₂, to bend it."
        )
    elif not exam.descends:
        explanation = _(
            "The perceptron rule stops only after an epoch without a mistake, so here it never "
            "settles. Gradient descent finds a good compromise instead."
        )
    else:
        fault = False
        if data.points >= _ENOUGH_POINTS:
            title = _("The classes overlap")
        explanation = _(
            "Some mistakes will remain, and that is no fault of the training. "
            "Going by each point's neighbours, a bent boundary would not do clearly better."
        )
    inputs = ", ".join(problem.input_names[:8]) + ("…" if len(problem.input_names) > 8 else "")
    evidence = evidence.format(inputs=inputs, count=problem.size)
    return Finding("not-separable", title, evidence, explanation, fault)


def imbalanced(exam: Examination) -> Finding | None:
    majority, problem = exam.data.baseline_metric, exam.problem
    if majority < 0.7 or problem.size < 10:  # AND's three to one is a truth table, not a sample
        return None
    # Getting a few of the rare points right is no real gain.
    if exam.metric - majority > min(0.04, 0.4 * (1 - majority)):
        return None
    # Any model learns the classes' shares first; while it goes on from there, all is well.
    if not exam.lasted(100) or exam.pace > (5e-4 if exam.held_back else 2e-3):
        return None
    labels = problem.training.labels
    largest = int(np.bincount(labels).argmax())
    found = (problem.task.predict(exam.z) == labels)[labels != largest]
    return Finding(
        "imbalanced",
        _("The accuracy only reflects the largest class"),
        _(
            "The model scores {accuracy}, and always answering “{name}” gives {majority}. "
            "Of the {rare:,} other training points, it gets {found:,} right."
        ).format(
            accuracy=percent(exam.metric),
            name=problem.dataset.class_names[largest],
            majority=percent(majority),
            rare=len(found),
            found=found.sum(),
        ),
        _(
            "When one class has most of the points, a high accuracy means little. Judge by how "
            "many rare points are found. More of them, or inputs that set them apart, would help."
        ),
    )


def underfitting(exam: Examination) -> Finding | None:
    if exam.data.split or not exam.stuck_for(LONG_EPOCHS // 5):
        return None
    # The plateau on which a network starts can be very flat, and still end.
    at_rest = exam.pace < 2e-6 and abs(exam.loss / exam.data.baseline_loss - 1) > 0.15
    if not (at_rest or (exam.lasted(LONG_EPOCHS) and exam.pace * exam.epochs < 0.05)):
        return None
    if exam.regression:
        evidence = _("After {epochs:,} epochs the loss rests at {loss:.3g}, with R² = {accuracy}.")
    else:
        evidence = _("After {epochs:,} epochs the loss rests at {loss:.3g}, with {accuracy} right.")
    metric = exam.problem.task.show_metric(exam.metric)
    return Finding(
        "underfitting",
        _("Training is stuck short of a good fit"),
        evidence.format(epochs=exam.epochs, loss=exam.loss, accuracy=metric),
        _(
            "A better fit is possible. This may be a long plateau or a local minimum, or the "
            "network is too small or too strongly regularised for this shape."
        ),
    )


def far_behind(exam: Examination) -> Finding | None:
    if not exam.far_behind:
        return None
    return Finding(
        "underfitting",
        _("The network learns this shape slowly"),
        _("After {epochs:,} epochs the accuracy is only {accuracy}.").format(
            epochs=exam.epochs, accuracy=percent(exam.metric)
        ),
        _(
            "A much better fit is possible, and the learning rate is already high. "
            "A boundary with many bends is often learned sooner with Adam and two hidden layers."
        ),
    )


def no_better_than_chance(exam: Examination, cause: Finding | None) -> Finding | None:
    """`cause` is the most important fault found, if there is one."""
    data, settings = exam.data, exam.settings
    if exam.metric > data.baseline_metric + 0.05 or exam.metric == 1 or not exam.updates:
        return None
    if cause and cause.code == "imbalanced":
        return None
    if not (exam.run.stopped or exam.lasted(40 if cause else LONG_EPOCHS)):
        return None
    # With a known cause, that is the fault to mend. While the loss falls, there is none yet.
    fault = not cause and exam.lasted(100) and exam.pace < 2e-4
    uninformative = not data.clearly_below(data.baseline_metric, data.any_shape - 0.05)
    if cause:
        likely = _("Likely cause: {title}.").format(title=cause.title)
    elif uninformative and exam.regression:
        likely = _("Likely cause: the inputs say little about the target; even neighbours differ.")
    elif uninformative:
        likely = _("Likely cause: the inputs say little about the class; even neighbours differ.")
    elif not fault:
        likely = _("Likely cause: it has not trained for long enough.")
    elif settings.penalised:
        likely = _("Likely cause: regularisation holds the weights near 0.")
    else:
        likely = _(
            "Likely cause: a long plateau, on which the gradient is too faint for this learning "
            "rate."
        )
    if exam.regression:
        return Finding(
            "no-better-than-chance",
            _("No better than the mean"),
            _("R² is {r2}. {cause}").format(r2=r_squared(exam.metric), cause=likely),
            _("Ignoring the inputs and always predicting the mean of the targets gives R² = 0."),
            fault,
        )
    return Finding(
        "no-better-than-chance",
        _("No better than chance"),
        _("The accuracy is {accuracy}, and guessing can give {majority}. {cause}").format(
            accuracy=percent(exam.metric), majority=percent(data.baseline_metric), cause=likely
        ),
        _("Ignoring the inputs and always naming the largest class does about as well, or better."),
        fault,
    )


def constant_column(exam: Examination) -> Finding | None:
    dataset = exam.problem.dataset
    points = dataset.points[exam.problem.training.rows]
    same = (points == points[0]).all(axis=0)
    if not (constant := [k for k in exam.problem.columns if same[k]]):
        return None
    return Finding(
        "constant-column",
        _("A column never changes"),
        " ".join(
            _("{name} is {value:g} in every training point.").format(
                name=dataset.columns[k], value=points[0, k]
            )
            for k in constant[:3]
        ),
        _("It cannot help to tell the points apart, so the model works with the others alone."),
        fault=False,
    )
