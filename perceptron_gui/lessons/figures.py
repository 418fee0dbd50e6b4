"""The figures of the live run, which a lesson's conditions test and its text quotes.

A name is only ever looked up in these tables, so a lesson can reach nothing else.
"""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.boundary.separability import linear_split
from perceptron_gui.analysis.compare.error_curve import score_on_new_points
from perceptron_gui.analysis.explain.explanation import Explanation, PointPass
from perceptron_gui.analysis.gradcheck.check import Check
from perceptron_gui.analysis.neurons.distributions import layer_distributions
from perceptron_gui.analysis.neurons.health import LayerHealth, neuron_health
from perceptron_gui.analysis.scoring import balanced_accuracy, confusion_on, score_on_test
from perceptron_gui.core.arrays import Bools, Floats, Ints
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.history import Logged
from perceptron_gui.core.pictures import as_inputs, shifted
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.run import Run, gradient_sizes
from perceptron_gui.core.training import Trace, step
from perceptron_gui.errors import UserError
from perceptron_gui.formatting import figure, percent, r_squared
from perceptron_gui.i18n import _

_ROUND_OFF = 1e-9  # a loss that grows by less than this share has not risen


class LessonState(NamedTuple):
    """What the window shows, as far as a lesson can ask about it."""

    run: Run  # of a race, the first, whichever the learner has chosen
    before: Run  # as the stage opened
    pin: Run | None = None  # the stage's run for comparison
    race: tuple[Run, ...] = ()  # by their places
    selected: int | None = None  # a row of the dataset
    step_stage: int = 1  # of the Step tab
    check: Check | None = None  # that the learner has run in this stage
    opened: int | None = None  # the neuron of the first layer that the diagram has opened
    drawing: Floats | None = None  # on the pad, as one row of inputs
    centring: bool = True  # of the drawing
    shift: int = 0  # of the drawing, in pixels to the right

    @property
    def runs(self) -> tuple[Run, ...]:
        """Those that the learner trains."""
        return self.race or (self.run,)

    @property
    def stopped(self) -> bool:
        return all(run.stopped for run in self.runs)


Figure = Callable[[LessonState], float]


def _nth(values: Floats, index: int) -> float:
    return float(values[index]) if -len(values) <= index < len(values) else math.nan


def _output_health(run: Run) -> LayerHealth:
    return neuron_health(run.problem, run.state.parameters)[-1]


def _next_update(run: Run) -> Trace:
    return step(run.problem, run.state)[1]


def _curve(run: Run, column: Logged) -> Floats:
    return run.epochs.until(run.state.step)[column]


def _gradient_size(run: Run, index: int) -> float:
    return _nth(gradient_sizes(run.problem, _next_update(run)), index)


def _rises(run: Run) -> float:
    losses = _curve(run, Logged.LOSS)
    round_off = max(_ROUND_OFF, run.problem.precision.negligible)
    return int(np.count_nonzero(losses[1:] > losses[:-1] * (1 + round_off)))


def _first_epoch(run: Run, where: Bools) -> float:
    return _nth(_curve(run, Logged.EPOCH)[np.flatnonzero(where)], 0)


def _lowest(run: Run, column: Logged, first: int = 0) -> float:
    return _nth(np.sort(_curve(run, column)[first:]), 0)


def _best_epoch(run: Run) -> float:
    lowest = _lowest(run, Logged.VALIDATION_LOSS)
    return _first_epoch(run, _curve(run, Logged.VALIDATION_LOSS) == lowest)


def _confusion(run: Run) -> Floats:
    problem = run.problem
    if problem.dataset.regression:
        return np.full((2, 2), np.nan)
    return confusion_on(problem, run.state.parameters, problem.training).astype(float)


def _if_classes(run: Run, value: float) -> float:
    return math.nan if run.dataset.regression else value


def _if_regression(run: Run, value: float) -> float:
    return value if run.dataset.regression else math.nan


@lru_cache(maxsize=2)
def _separable(problem: Problem) -> float:
    unanswerable = problem.obstacle or problem.dataset.regression
    split = None if unanswerable else linear_split(problem, problem.settings.bias)
    return math.nan if split is None else split.separable


OF_A_RUN: dict[str, Callable[[Run], float]] = {
    "epoch": lambda run: run.state.epoch,
    "step": lambda run: run.state.step,
    "neurons": lambda run: sum(run.settings.hidden),
    "inputs": lambda run: run.problem.network.sizes[0],
    "layers": lambda run: len(run.settings.hidden),
    "stopped": lambda run: run.stopped,
    "converged": lambda run: run.stopped and run.stop_reason == "converged",
    "diverged": lambda run: run.stopped and run.stop_reason == "diverged",
    "loss": lambda run: run.score.loss,
    "accuracy": lambda run: _if_classes(run, run.score.metric),
    "r2": lambda run: _if_regression(run, run.score.metric),
    "rmse": lambda run: run.score.rmse,
    "validation_loss": lambda run: run.score.validation_loss,
    "validation_accuracy": lambda run: _if_classes(run, run.score.validation_metric),
    "validation_r2": lambda run: _if_regression(run, run.score.validation_metric),
    "validation_rmse": lambda run: run.score.validation_rmse,
    "new_loss": lambda run: score_on_new_points(run).loss,
    "new_accuracy": lambda run: _if_classes(run, score_on_new_points(run).metric),
    "new_rmse": lambda run: score_on_new_points(run).rmse,
    "wrong": lambda run: _if_classes(run, 1 - run.score.metric),
    "validation_wrong": lambda run: _if_classes(run, 1 - run.score.validation_metric),
    "new_wrong": lambda run: _if_classes(run, 1 - score_on_new_points(run).metric),
    "lowest_loss": lambda run: _lowest(run, Logged.LOSS),
    "lowest_validation_loss": lambda run: _lowest(run, Logged.VALIDATION_LOSS),
    "best_epoch": _best_epoch,
    "epochs_to_90": lambda run: _first_epoch(run, _curve(run, Logged.METRIC) >= 0.9),
    "rises": _rises,
    "mistakes": lambda run: run.state.mistakes,
    "fewest_mistakes": lambda run: _lowest(run, Logged.MISTAKES, first=1),
    "all_mistakes": lambda run: _curve(run, Logged.MISTAKES).sum(),
    "gradient": lambda run: float(np.linalg.norm(_next_update(run).gradient)),
    "first_gradient": lambda run: _gradient_size(run, 0),
    "last_gradient": lambda run: _gradient_size(run, -1),
    "gradient_ratio": lambda run: np.divide(_gradient_size(run, -1), _gradient_size(run, 0)),
    "rate": lambda run: float(_next_update(run).rate),
    "flat": lambda run: _output_health(run).flat_share[0],
    "saturated": lambda run: _output_health(run).saturated_share[0],
    "points": lambda run: run.problem.size,
    "class1_points": lambda run: _confusion(run)[1].sum(),
    "class1_found": lambda run: _confusion(run)[1, 1],
    "class0_predicted": lambda run: _confusion(run)[:, 0].sum(),
    "separable": lambda run: _separable(run.problem),
}

# Exercises are judged and reported by these too. A lesson has no test file.
OF_AN_EXERCISE: dict[str, Callable[[Run], float]] = {
    "balanced_accuracy": lambda run: balanced_accuracy(
        run.problem, run.state.parameters, run.problem.training
    ),
    "validation_balanced_accuracy": lambda run: balanced_accuracy(
        run.problem, run.state.parameters, run.problem.validation
    ),
    "test_loss": lambda run: score_on_test(run).loss,
    "test_accuracy": lambda run: _if_classes(run, score_on_test(run).metric),
    "test_r2": lambda run: _if_regression(run, score_on_test(run).metric),
}

_RUNS: dict[str, Callable[[LessonState], Run | None]] = {
    "": lambda state: state.run,
    "start_": lambda state: state.run.seek(0),
    "before_": lambda state: state.before,
    "pin_": lambda state: state.pin,
}


def _of_check(read: Callable[[Check], float]) -> Figure:
    return lambda state: read(state.check) if state.check and state.check.comparisons else math.nan


def _sums(run: Run, points: Floats) -> Floats:
    problem = run.problem
    return problem.network.forward(run.state.parameters, problem.inputs_at(points)).z[-1]


def _digits(dataset: Dataset) -> Floats:
    """The digit of each class, whatever the learner has named it. NaN for an added class."""
    digits = np.full(len(dataset.classes), np.nan)
    given = generate(dataset.recipe, seed=0).classes if dataset.recipe else ()
    if len(given) <= len(digits):  # once a class is removed, the others have moved
        digits[: len(given)] = given
    return digits


def _drawing_class(state: LessonState) -> float:
    if state.drawing is None:
        return math.nan
    run = state.run
    label = run.problem.classification.predict(_sums(run, state.drawing[None]))[0]
    return float(_digits(run.dataset)[label])


OF_THE_WINDOW: dict[str, Figure] = {
    "selected": lambda state: 0 if state.selected is None else state.selected + 1,
    "step_stage": lambda state: state.step_stage,
    "check_passed": _of_check(lambda check: check.passed),
    "check_error": _of_check(lambda check: max(c.relative_error for c in check.comparisons)),
    "check_analytic": _of_check(lambda check: check.comparisons[0].analytic),
    "check_numeric": _of_check(lambda check: check.comparisons[0].numeric),
    "opened": lambda state: 0 if state.opened is None else state.opened + 1,
    "centring": lambda state: state.centring,
    "shift": lambda state: state.shift,
    "drawing_class": _drawing_class,
}


def _residual(problem: Problem, point: PointPass) -> float:
    predicted = problem.task.predict(point.z[-1][None])
    return float((problem.dataset.labels[point.row] - predicted).item(0))


OF_A_POINT: dict[str, Callable[[Problem, PointPass], float]] = {
    "x1": lambda problem, point: _nth(problem.dataset.points[point.row], 0),
    "x2": lambda problem, point: _nth(problem.dataset.points[point.row], 1),
    "y": lambda problem, point: problem.dataset.labels[point.row].item(0),
    "a_sum": lambda problem, point: point.a[-1].sum(),
    "loss": lambda problem, point: point.loss,
    "residual": _residual,
}

_COUNT = "[1-9][0-9]{0,5}"
_LAYER = rf"(?:layer(?P<layer>{_COUNT})_)?"
_PARAMETER = re.compile(
    rf"(?P<gradient>gradient_)?{_LAYER}"
    rf"(?:w(?P<input>{_COUNT})(?:_(?P<to>{_COUNT}))?|b(?P<neuron>{_COUNT})?)"
)
_POINT = re.compile(
    rf"(?:selected|point(?P<point>{_COUNT}))_"
    rf"(?:(?P<name>{'|'.join(OF_A_POINT)})|{_LAYER}(?P<letter>z|a|delta)(?P<neuron>{_COUNT})?)"
)
_PICTURES = re.compile(
    r"class(?P<true>[0-9])_as(?P<read>[0-9])|shift(?P<shift>[1-9])_accuracy|wrong_pictures"
)
_RMS = re.compile(rf"{_LAYER}(?P<letter>z|a|delta)_rms")
_TO_LOSS = re.compile(r"(?P<unit>epochs|steps)_to_loss_(?P<loss>[0-9]{1,9}(?:\.[0-9]{1,20})?)")
_FORMS = (_POINT, _PARAMETER, _PICTURES, _RMS, _TO_LOSS)
_IN_RACE = re.compile(rf"run(?P<number>{_COUNT})_(?P<start>start_)?(?P<rest>.+)")


def _index(number: str | None) -> int:
    """Names count from 1, and may leave a 1 out."""
    return int(number or 1) - 1


def _layer_or_last(name: re.Match[str]) -> int:
    return _index(name["layer"]) if name["layer"] else -1


def _of_parameter(run: Run, name: re.Match[str]) -> float:
    """As on the diagram: layer2_w3_1 is the weight in layer 2 from input 3 to neuron 1."""
    values = _next_update(run).gradient if name["gradient"] else run.state.parameters
    weights, biases = run.problem.network.unpack(values)
    layer = _index(name["layer"])
    if name["input"]:
        return float(weights[layer][_index(name["input"]), _index(name["to"])])
    return float(biases[layer][_index(name["neuron"])])


def _of_point(run: Run, selected: int | None, name: re.Match[str]) -> float:
    """point1_layer1_a2 is the output of neuron 2 in layer 1. With no layer, the last is meant."""
    row = _index(name["point"]) if name["point"] else selected
    if row is None or row >= len(run.dataset):
        return math.nan
    point = Explanation.of(run.problem, run.state).scored(row)
    if name["name"]:
        return OF_A_POINT[name["name"]](run.problem, point)
    layers = {"z": point.z, "a": point.a[1:], "delta": point.delta}[name["letter"]]
    return float(layers[_layer_or_last(name)][_index(name["neuron"])])


def _rms(run: Run, name: re.Match[str]) -> float:
    """As under a layer's histogram. With no layer, the last is meant."""
    layers = layer_distributions(run.problem, run.state.parameters).layers
    layer = layers[_layer_or_last(name)]
    return {"z": layer.z, "a": layer.a, "delta": layer.delta}[name["letter"]].rms


def _to_loss(run: Run, name: re.Match[str]) -> float:
    """Until an epoch first ends with this training loss or less."""
    counted = Logged.EPOCH if name["unit"] == "epochs" else Logged.STEP
    return _nth(_curve(run, counted)[_curve(run, Logged.LOSS) <= float(name["loss"])], 0)


def _read_as(run: Run, rows: Ints, shift: int) -> Ints:
    points = as_inputs(shifted(run.dataset.pictures_at(rows), shift, 0))
    return run.problem.classification.predict(_sums(run, points))


def _of_pictures(run: Run, name: re.Match[str]) -> float:
    """Of the validation pictures: class7_as9 counts the sevens that are read as nines."""
    dataset = run.dataset
    rows = run.problem.validation.rows
    if not (dataset.picture and len(rows)):
        return math.nan
    true = dataset.labels[rows]
    read = _read_as(run, rows, int(name["shift"] or 0))
    if name["shift"]:
        return float(np.mean(true == read))
    if name["true"]:
        digits = _digits(dataset)
        confused = (digits[true] == int(name["true"])) & (digits[read] == int(name["read"]))
        return int(np.count_nonzero(confused))
    return int(np.count_nonzero(true != read))


def _read(which: Callable[[LessonState], Run | None], name: str, state: LessonState) -> float:
    run = which(state)
    if run is None:
        return math.nan
    if name in OF_A_RUN:
        return OF_A_RUN[name](run)
    if pictures := _PICTURES.fullmatch(name):
        return _of_pictures(run, pictures)
    if to_loss := _TO_LOSS.fullmatch(name):
        return _to_loss(run, to_loss)
    with suppress(IndexError):  # the network has no such layer, neuron or input
        if rms := _RMS.fullmatch(name):
            return _rms(run, rms)
        if point := _POINT.fullmatch(name):
            return _of_point(run, state.selected, point)
        if parameter := _PARAMETER.fullmatch(name):
            return _of_parameter(run, parameter)
    return math.nan


def place_in_race(name: str) -> int | None:
    """From 0, of the run that a figure such as run2_loss is about."""
    found = _IN_RACE.fullmatch(name)
    return _index(found["number"]) if found else None


def _in_race(name: re.Match[str], state: LessonState) -> Run | None:
    place = _index(name["number"])
    if place >= len(state.race):
        return None
    return state.race[place].seek(0) if name["start"] else state.race[place]


def _is_of_a_run(name: str) -> bool:
    return name in OF_A_RUN or any(form.fullmatch(name) for form in _FORMS)


def figure_called(name: str) -> Figure:
    if name == "stopped":  # a race ends with its last run
        return lambda state: state.stopped
    raced = _IN_RACE.fullmatch(name)
    if raced and _is_of_a_run(raced["rest"]):
        return partial(_read, partial(_in_race, raced), raced["rest"])
    if name in OF_THE_WINDOW:
        return OF_THE_WINDOW[name]
    if name in OF_AN_EXERCISE:
        return lambda state: OF_AN_EXERCISE[name](state.run)
    for prefix, which in _RUNS.items():
        rest = name.removeprefix(prefix)
        if _is_of_a_run(rest):
            return partial(_read, which, rest)
    raise UserError(_("There is no figure called “{name}”.").format(name=name))


@np.errstate(all="ignore")
def value_of(name: str, state: LessonState) -> float:
    """NaN where the figure does not exist, as a validation loss without validation points."""
    return float(figure_called(name)(state))


def is_share(name: str) -> bool:
    return name.endswith(("accuracy", "wrong", "flat", "saturated"))


def show_figure(name: str, value: float) -> str:
    if is_share(name):
        return percent(value)
    if name.endswith("r2"):
        return r_squared(value)
    if name.endswith("_rms"):  # as under the histograms
        return figure(value, 2)
    if abs(value) < 1e6 and (float(value).is_integer() or abs(value) >= 1000):
        return f"{round(value):,}".replace("-", "−")
    return figure(value)


def as_shown(name: str, value: float) -> float:
    """The number that a reader takes `show_figure` for: 0.886 for 0.88571, shown as 88.6 %."""
    if not math.isfinite(value):
        return value
    text = show_figure(name, value)
    return float(text.replace("−", "-").replace(",", "").replace(" %", "e-2"))
