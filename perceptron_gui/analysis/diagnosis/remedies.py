"""Changes of settings that might cure each fault, the most instructive first. None is trusted."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from perceptron_gui.analysis.boundary.separability import linear_split
from perceptron_gui.analysis.diagnosis.difficulty import bias_would_split
from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.finding import Code
from perceptron_gui.analysis.neurons.response import curve
from perceptron_gui.core.activations import ACTIVATIONS, Activation
from perceptron_gui.core.features import POWERS
from perceptron_gui.core.history import Logged
from perceptron_gui.core.optimizers import OPTIMIZERS
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.rules import PERCEPTRON_RULE
from perceptron_gui.core.settings import MAX_UNITS, NOT_GIVEN

Changes = dict[str, Any]
Ideas = Iterator[Changes]

_FRESH: Changes = {**NOT_GIVEN, "init": "auto"}
_SIGMOID: Changes = {"output": None, "loss": None}  # with cross-entropy; or the task's own pair
_ADAM: Changes = {"optimizer": "adam", "lr": OPTIMIZERS["adam"].usual_rate}
_TWO_LAYERS: Changes = {**_FRESH, "hidden": (8, 8), "activation": ("tanh",), "bias": True}
_UNRESTRAINED: Changes = {"l1": 0.0, "l2": 0.0, "decay": 1.0}
_PERCEPTRON: Changes = {"optimizer": "perceptron", **PERCEPTRON_RULE.requires}


def remedies(exam: Examination, code: Code) -> list[Changes]:
    """Each is valid, differs from the others, and names only settings that it changes."""
    settings, classes = exam.settings, len(exam.problem.dataset.classes)
    # After edits in mid-run, a plain restart may be all it takes, and no change deserves credit.
    found: list[Changes] = [{}] if exam.stretch is not exam.run.segments[0] else []
    for idea in (*_IDEAS[code](exam), *_all_at_once(exam, code)):
        changed = settings.changed(**idea)
        changes = changed.differences(settings)
        if changes and changes not in found and not changed.conflict(classes):
            found.append(changes)
    return found


def _rate(value: float) -> Changes:
    return {"lr": float(f"{min(max(value, 1e-300), 1e300):.3g}")}  # 0.3 / 3 is not quite 0.1


def _swapped(exam: Examination, unfit: Callable[[Activation], bool], new: str) -> Changes:
    """Hidden activations, with `new` in the place of each that is `unfit`."""
    names = exam.settings.activation if exam.settings.hidden else ()
    swapped = tuple(new if unfit(ACTIVATIONS[name]) else name for name in names)
    return {"activation": swapped} if swapped else {}


def _is_plain_descent(exam: Examination) -> bool:
    return exam.descends and not exam.problem.optimizer.moments


def _lower_rate(exam: Examination) -> Ideas:
    lr = exam.settings.lr
    for lower in (lr / 10, lr / 100, exam.usual_rate, lr / 3, lr / 1000):
        if lower < lr:
            yield _rate(lower)
    yield {"batch_size": None}
    yield {"l1": 0.0, "l2": 0.0}
    yield {"standardize": True, **_rate(exam.usual_rate)}
    yield _ADAM


def _higher_rate(exam: Examination) -> Ideas:
    yield {"decay": 1.0}
    for times in (1, 10) if _is_plain_descent(exam) else (1, 0.3):
        yield {"decay": 1.0, **_rate(exam.usual_rate * times)}
    yield _rate(exam.settings.lr * 10)
    yield {"decay": 1.0, **_ADAM}


def _standardise(exam: Examination) -> Ideas:
    for more in ({}, _rate(exam.usual_rate), NOT_GIVEN, _rate(1), _ADAM):
        yield {"standardize": True, **more}


def _add_a_slope(exam: Examination) -> Ideas:
    smooth = _swapped(exam, lambda old: old.jumps, "tanh")
    if exam.problem.network.output.jumps:
        smooth |= _SIGMOID
    yield smooth
    if exam.data.split and exam.data.split.separable:
        yield _PERCEPTRON
    yield smooth | _rate(1)
    yield smooth | _ADAM
    yield smooth | _ADAM | _FRESH | {"standardize": True}


def _bend(exam: Examination) -> Ideas:
    settings = exam.settings
    descent = {} if exam.descends else {"optimizer": "sgd", **_SIGMOID}
    if bias_would_split(exam.problem):
        yield {"bias": True}
        yield {"bias": True, **_rate(1)}
    if not exam.data.clearly_below(exam.data.attainable, exam.data.any_shape):
        yield descent
    if not {"x1", "x2"}.issubset(settings.features):
        inputs = _with_plain_inputs(exam) | NOT_GIVEN
        wider = Problem(settings.changed(**inputs), exam.problem.dataset)
        split = linear_split(wider, settings.bias)
        if split and split.accuracy >= exam.data.any_shape - 0.03:
            yield inputs
    layer = {**descent, **_FRESH, **_SIGMOID, "bias": True, "activation": ("tanh",)}
    layer["hidden"] = settings.hidden or (4,)
    yield layer
    layer |= {"standardize": True, **_with_plain_inputs(exam)}
    yield layer | {"optimizer": "sgd", **_rate(1)}
    yield layer | _ADAM | {"hidden": (8, 8)}
    yield layer | _ADAM | {"hidden": (16, 16)}


def _break_symmetry(exam: Examination) -> Ideas:
    for more in ({}, _rate(5 * exam.usual_rate), _ADAM, {**_ADAM, "start": _next_start(exam)}):
        yield _FRESH | more


def _revive(exam: Examination) -> Ideas:
    leaky = _swapped(exam, lambda old: old.can_die, "leaky-relu")
    if exam.problem.network.output.can_die:
        leaky["output"] = "leaky-relu"
    gentle = _rate(min(exam.settings.lr, exam.usual_rate))
    yield gentle
    yield leaky
    yield _FRESH | gentle
    yield _FRESH | gentle | {"start": _next_start(exam)}
    yield _FRESH | leaky | _SIGMOID | _ADAM


def _unsaturate(exam: Examination) -> Ideas:
    gentle = _rate(min(exam.settings.lr, exam.usual_rate))
    if exam.problem.loss.uses_slope:
        yield _SIGMOID
    yield _FRESH
    yield _FRESH | gentle
    yield _FRESH | _rate(1)
    yield _FRESH | _SIGMOID | _ADAM


def _is_shallow(activation: Activation) -> bool:
    """Like a sigmoid, it shrinks a gradient even where it is steepest."""
    return bool(curve(activation, 4.0).slope.max() < 0.5)


def _let_it_through(exam: Examination) -> Ideas:
    yield _FRESH
    for more in ({}, _ADAM):
        for name in ("tanh", "relu"):
            yield _FRESH | _swapped(exam, _is_shallow, name) | more
    yield _FRESH | _ADAM | {"l1": 0.0, "l2": 0.0}


def _restrain(exam: Examination) -> Ideas:
    for l2 in (0.01, 0.03, 0.003, 0.1):
        if l2 > exam.settings.l2:
            yield {"l2": l2}
    if exam.settings.hidden:
        yield {"hidden": (3,), "activation": exam.settings.activation[:1], **NOT_GIVEN}
    if exam.stretch is exam.run.segments[0]:
        best = exam.rows[np.argmin(exam.rows[:, Logged.VALIDATION_LOSS]), Logged.EPOCH]
        yield {"epochs": max(1, int(best))}


def _widen_the_output(exam: Examination) -> Ideas:
    for more in ({}, {"standardize": True, **_rate(exam.usual_rate)}):
        yield _SIGMOID | more


def _fit_better(exam: Examination) -> Ideas:
    data = exam.data
    if data.least_squares is None or not data.clearly_below(data.least_squares, data.any_shape):
        yield from _push_on(exam)
        return
    yield {"bias": True}
    if len(exam.problem.columns) == 1:
        yield {"features": POWERS[:3], **NOT_GIVEN, **_ADAM}
    for hidden in ((8,), (16, 16)):
        yield _FRESH | _ADAM | {"hidden": hidden, "activation": ("tanh",), "standardize": True}


def _push_on(exam: Examination) -> Ideas:
    settings = exam.settings
    yield _UNRESTRAINED
    if exam.far_behind:
        yield _ADAM | (_TWO_LAYERS if len(settings.hidden) < 2 else {})
    if _is_plain_descent(exam) and settings.lr < 1:
        yield _rate(1)
    if settings.lr > 10 * exam.usual_rate:
        yield _rate(settings.lr / 10)
    if settings.hidden:
        yield {"start": _next_start(exam), **_FRESH}
    adam = _UNRESTRAINED | _ADAM | _SIGMOID
    yield adam
    wider = tuple(min(MAX_UNITS, max(4, 2 * units)) for units in settings.hidden or (4,))
    yield adam | _FRESH | {"hidden": wider, "bias": True}
    if len(settings.hidden) < 2:
        yield adam | _TWO_LAYERS


def _all_at_once(exam: Examination, code: Code) -> Ideas:
    """The last resort, for a run in which one fault hides others."""
    if code not in ("overfitting", "imbalanced"):
        settings = exam.settings
        sound = _FRESH | _SIGMOID | _ADAM | _UNRESTRAINED | {"standardize": True, "bias": True}
        yield sound | _with_plain_inputs(exam) | ({"activation": "tanh"} if settings.hidden else {})


def _with_plain_inputs(exam: Examination) -> Changes:
    features = exam.settings.features
    return {"features": (*features, *(name for name in ("x1", "x2") if name not in features))}


def _next_start(exam: Examination) -> int:
    return (exam.settings.start + 1) % 2**32


_IDEAS: dict[Code, Callable[[Examination], Ideas]] = {
    "step-no-gradient": _add_a_slope,
    "unreachable-targets": _widen_the_output,
    "unscaled-features": _standardise,
    "diverged": _lower_rate,
    "symmetric-start": _break_symmetry,
    "not-separable": _bend,
    "oscillating": _lower_rate,
    "dead-units": _revive,
    "saturated": _unsaturate,
    "vanishing-gradient": _let_it_through,
    "rate-too-small": _higher_rate,
    "imbalanced": _push_on,
    "overfitting": _restrain,
    "underfitting": _fit_better,
    "no-better-than-chance": _push_on,
}
