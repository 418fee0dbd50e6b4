"""What only a regression can give away."""

import numpy as np

from perceptron_gui.analysis.diagnosis.data_symptoms import WHY_STILL_LINEAR
from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.finding import Finding
from perceptron_gui.analysis.diagnosis.outcome import CLEARLY
from perceptron_gui.analysis.diagnosis.score_words import training_goal
from perceptron_gui.analysis.explain.notation import added
from perceptron_gui.analysis.least_squares import least_squares
from perceptron_gui.analysis.sentences import joined
from perceptron_gui.analysis.telling import exact_sum
from perceptron_gui.core.problem import Sample
from perceptron_gui.formatting import figure, percent, r_squared
from perceptron_gui.i18n import _

_HARMLESS = 0.05  # of the loss of ignoring the inputs, for targets that are out of reach
_NEAR_ENOUGH = 0.005  # in R²
_OVERFITTED = 0.3  # in R², by which least squares is under the goal on left-out points
_FAR_OUT = 5  # times the RMSE of the other points
_POINTS_PER_OUTLIER = 8
_MOST_OUTLIERS = 3
_OUTLIERS_SHARE = 0.25  # of the squared error
_COLUMNS_SHOWN = 3


def unreachable_targets(exam: Examination) -> Finding | None:
    if not exam.regression:
        return None
    output = exam.problem.network.output
    targets = exam.problem.training.targets
    beyond = targets - np.clip(targets, *output.bounds)
    # A little noise beyond the range costs next to nothing.
    if np.square(beyond).sum(axis=1).mean() / 2 <= _HARMLESS * exam.baseline_loss:
        return None
    return Finding(
        "unreachable-targets",
        _("The output cannot reach the targets"),
        _(
            "The output activation gives values from {low} to {high}, but the targets range from "
            "{least} to {most}."
        ).format(
            low=figure(output.bounds[0]),
            high=figure(output.bounds[1]),
            least=figure(targets.min()),
            most=figure(targets.max()),
        ),
        _(
            "The output always stays in the range of its activation function. The identity can "
            "give any value."
        ),
        picture=exam.plot,
    )


def too_straight(exam: Examination) -> Finding | None:
    best = exam.linear.least_squares
    goal = exam.outcome.goal.training
    if best is None or goal - best <= CLEARLY:
        return None
    if exam.settings.hidden:
        explanation = _(WHY_STILL_LINEAR)
    elif not exam.settings.bias:
        explanation = _("The model may need a bias, a hidden layer, or an input such as x₁².")
    else:
        explanation = _(
            "Without a hidden layer, the prediction is linear in the inputs, however long you "
            "train. To fit a curve, add a hidden layer or an input such as x₁²."
        )
    evidence = _("The best possible weights give a training R² of {best}.")
    return Finding(
        "underfitting",
        _("A linear model is too simple for these points"),
        joined([evidence.format(best=r_squared(best)), training_goal(exam.outcome)]),
        explanation,
        picture=exam.plot,
    )


def short_of_least_squares(exam: Examination) -> Finding | None:
    """Not where least squares itself overfits: it is then nothing to aim for."""
    if not (exam.regression and exam.ended) or exam.settings.regularised:
        return None
    best = exam.linear.least_squares
    unseen = exam.linear.cross_validated
    if best is None or (unseen is not None and unseen < exam.metric - CLEARLY):
        return None
    if not best - exam.metric > _NEAR_ENOUGH * exam.outcome.goal.unit:
        return None
    scores = _("The training R² is {now} after {epochs:,} epochs, and least squares gives {best}.")
    scores = scores.format(
        now=r_squared(exam.metric), epochs=exam.run.state.epoch, best=r_squared(best)
    )
    return Finding(
        "short-of-least-squares",
        _("The model has not reached the least-squares fit"),
        joined([scores, *_furthest_parameter(exam)]),
        _(
            "Least squares works out the best weights of a linear model directly. Gradient descent "
            "comes closer step by step. It is slow if the inputs are strongly correlated or have "
            "very different sizes, and with small batches it keeps moving around the best fit."
        ),
    )


def _furthest_parameter(exam: Examination) -> list[str]:
    """Of a single neuron: the one whose distance from least squares changes the output most."""
    problem = exam.problem
    if not problem.network.single_neuron or not (fit := least_squares(problem)):
        return []
    weights, biases = problem.network.unpack(exam.parameters)
    own, best = np.append(weights[0], biases[0]), np.append(*fit)
    reach = np.append(np.sqrt(np.square(problem.training.inputs).mean(axis=0)), 1)
    k = int(np.argmax(np.abs(own - best) * reach))
    values = {"own": figure(own[k], 3), "best": figure(best[k], 3)}
    if k == len(problem.input_names):
        return [_("The bias is {own}, where least squares has {best}.").format(**values)]
    words = _("The weight of {name} is {own}, where least squares has {best}.")
    return [words.format(name=problem.input_names[k], **values)]


def too_many_inputs(exam: Examination) -> Finding | None:
    """The model fits more than any model could predict, with inputs that are known to overfit."""
    if not exam.regression or exam.settings.regularised or len(exam.problem.validation.rows):
        return None
    unseen = exam.linear.cross_validated
    goal = exam.outcome.goal.training
    if unseen is None or len(exam.problem.input_names) < 2:
        return None
    if not (exam.metric > goal + CLEARLY and unseen < goal - _OVERFITTED):
        return None
    return Finding(
        "overfitting",
        _("So many inputs can overfit so few points"),
        _(
            "The training R² is {now}, with {inputs} inputs for {count:,} points. But least "
            "squares with these inputs gets R² = {unseen} on points that are left out of its fit."
        ).format(
            now=r_squared(exam.metric),
            inputs=len(exam.problem.input_names),
            count=exam.problem.size,
            unseen=r_squared(unseen),
        ),
        _(
            "With almost as many weights as points, a model can also fit the noise. It is then "
            "close to its training points, and can be far off between them. The usual remedies "
            "are fewer inputs, more points and L2 regularisation."
        ),
        fault=False,
    )


def outliers(exam: Examination) -> Finding | None:
    if not exam.regression or not exam.run.state.step:
        return None
    problem = exam.problem
    picture = exam.plot
    if found := _far_points(exam, problem.training):
        words = _("Outliers cause {share} of the squared error on the training points.")
    elif found := _far_points(exam, problem.validation):
        words = _("Outliers cause {share} of the squared error on points not used for training.")
        picture = None if exam.validation_hidden else picture
    else:
        return None
    sentences, share = found
    return Finding(
        "outlier",
        _("There is an outlier in the data"),
        joined([*sentences, words.format(share=percent(share))]),
        _(
            "An outlier is a point that lies far from the pattern of the others. Errors are "
            "squared, so one such point can change the score, and in training the whole fit. "
            "Check whether it is a mistake in the data."
        ),
        fault=False,
        picture=picture,
    )


def _far_points(exam: Examination, sample: Sample) -> tuple[list[str], float] | None:
    """A sentence for each outlier, and their share of the squared error."""
    most = min(_MOST_OUTLIERS, len(sample.rows) // _POINTS_PER_OUTLIER)
    if not most or not exam.outcome.score_on(sample) < 1 - CLEARLY / 2:
        return None
    predicted = exam.outcome.predicted(sample)
    spread = np.where(np.ptp(sample.labels, axis=0) > 0, sample.labels.std(axis=0), np.inf)
    errors = np.square((predicted - sample.labels) / spread)
    each = errors.sum(axis=1)
    order = np.argsort(-each)
    for count in range(most, 0, -1):
        far = order[:count]
        rest = order[count:]
        share = float(each[far].sum() / each.sum())
        if each[far[-1]] > _FAR_OUT**2 * each[rest].mean() and share > _OUTLIERS_SHARE:
            targets = errors[far].argmax(axis=1)
            pairs = zip(sample.rows[far], targets, predicted[far, targets], strict=True)
            return [_far_point(exam, *pair) for pair in pairs], share
    return None


def _far_point(exam: Examination, row: int, target: int, predicted: float) -> str:
    dataset = exam.problem.dataset
    place = [
        f"{name} = {figure(value)}"
        for name, value in zip(dataset.columns[:_COLUMNS_SHOWN], dataset.points[row], strict=False)
    ]
    return _("The point at {place} has {name} = {value}, and the model gives {output}.").format(
        place=", ".join(place),
        name=dataset.target_names[target],
        value=figure(dataset.labels[row, target]),
        output=figure(predicted),
    )


def target_from_inputs(exam: Examination) -> Finding | None:
    dataset = exam.problem.dataset
    factors = exact_sum(dataset)
    if not factors or not factors.keys() <= {dataset.columns[k] for k in exam.problem.columns}:
        return None
    terms = [
        name if figure(factor) == "1" else f"{figure(factor)} × {name}"
        for name, factor in factors.items()
    ]
    return Finding(
        "target-from-inputs",
        _("The inputs add up to the target exactly"),
        _("In every training point, {target} = {sum}.").format(
            target=dataset.label_name, sum=added(terms)
        ),
        _(
            "The model only has to find this sum. If the target was worked out from these "
            "columns, they will not be known when a prediction is needed, so switch them off."
        ),
        fault=False,
    )
