"""Changes that might cure a run, each with the cause that it would prove. None is trusted."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.analysis.diagnosis import causes
from perceptron_gui.analysis.diagnosis.causes import Cause
from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.core.activations import ACTIVATIONS
from perceptron_gui.core.data_defaults import defaults_for, usual_rate
from perceptron_gui.core.features import PLAIN, POWERS, usable
from perceptron_gui.core.history import Logged
from perceptron_gui.core.settings import MAX_NEURONS, NOT_GIVEN, Settings

Changes = dict[str, Any]
_Shape = tuple[int, ...]  # the widths of the hidden layers


class Remedy(NamedTuple):
    cause: Cause
    changes: Changes  # of one thing, so that its cause can be tried by itself


Plan = tuple[Remedy, ...]  # applied in this order

_WIDTHS_FOR_PICTURES = (32, 64)
_DESCENT = Remedy(causes.RULE, {"optimizer": "sgd"})
_TANH = Remedy(causes.ACTIVATION, {"activation": ("tanh",)})


def repairs(exam: Examination) -> Iterator[Remedy]:
    """One for each way in which the set-up departs from a sound one."""
    settings = exam.settings
    problem = exam.problem
    classes = len(problem.dataset.classes)
    if not exam.descends:
        yield _DESCENT
    usual = settings.changed(output=None, loss=None).in_force(classes)
    for name in ("output", "loss"):
        if getattr(settings, name) not in (None, usual[name]):
            yield Remedy(causes.OUTPUT, {name: None})
    sound = Settings.of(**defaults_for(problem.dataset))
    for name in ("l2", "l1"):
        if getattr(settings, name) > getattr(sound, name):
            yield Remedy(causes.PENALTY, {name: getattr(sound, name)})
    if settings.drops_neurons:
        yield Remedy(causes.DROPOUT, {"dropout": 0.0})
    if settings.momentum > sound.momentum and "momentum" not in settings.unused:
        yield Remedy(causes.MOMENTUM, {"momentum": sound.momentum})
    if not settings.bias:
        yield Remedy(causes.BIAS, {"bias": True})
    given = settings.weights or settings.biases
    if settings.init_scale != 1 and not given and "init_scale" not in settings.unused:
        cause = causes.SMALL_WEIGHTS if settings.init_scale < 1 else causes.LARGE_WEIGHTS
        yield Remedy(cause, {"init_scale": 1.0})
    if settings.init != "auto" or given:
        yield Remedy(causes.INITIALISATION, {"init": "auto", "init_scale": 1.0, **NOT_GIVEN})
    if sound.standardize and not settings.standardize:
        yield Remedy(causes.SCALE, {"standardize": True})
    if settings.columns_off:
        yield Remedy(causes.INPUTS, {"columns_off": ()})
    if not set(usable(PLAIN, len(problem.columns))) <= set(settings.features):
        yield _with_inputs(exam, PLAIN)
    if settings.decay < 1:
        yield Remedy(causes.DECAY, {"decay": 1.0})
    if settings.target_loss is not None:
        yield Remedy(causes.TARGET_LOSS, {"target_loss": None})
    if exam.outcome.goal.balanced and not settings.class_weight:
        yield Remedy(causes.IMBALANCE, {"class_weight": "balanced"})
    if settings.hidden and set(settings.activation) != {"tanh"}:
        yield _TANH


def rates(exam: Examination) -> list[Remedy]:
    """The likeliest first."""
    lr = exam.settings.lr
    usual = exam.usual_rate
    lower = [lr / 10, lr / 3, usual, lr / 100] if lr > usual else [lr / 3, lr / 10]
    if exam.outcome.unstable:
        chosen = [*lower, lr / 100, lr / 1000]
    else:
        factors = (1, 3) if exam.problem.optimizer.adaptive else (1, 10, 3, 30)
        chosen = [factor * usual for factor in factors if factor * usual > 1.5 * lr]
        if lr > usual or exam.problem.noisy_updates:
            chosen += lower
    rounded = dict.fromkeys(float(f"{max(rate, 1e-300):.1g}") for rate in chosen)
    return [Remedy(causes.SLOW if rate > lr else causes.FAST, {"lr": rate}) for rate in rounded]


def sizes(exam: Examination) -> list[Plan]:
    """Larger networks, the smallest first, each with what hidden layers need."""
    hidden = exam.settings.hidden
    if exam.problem.dataset.picture:
        cause = causes.SIZE_FOR_PICTURES
        narrowest = min(hidden, default=0)
        shapes: list[_Shape] = [(width,) for width in _WIDTHS_FOR_PICTURES if width > narrowest]
    else:
        cause = causes.SIZE
        shapes = _larger_shapes(hidden)
    also = [] if exam.descends else [_DESCENT]
    activation = ACTIVATIONS[exam.settings.activation[0]]  # that a new layer would get
    if not hidden and (activation.jumps or activation.linear):
        also.append(_TANH)
    return [(Remedy(cause, {"hidden": shape}), *also) for shape in shapes if shape != hidden]


def _larger_shapes(hidden: _Shape) -> list[_Shape]:
    widest = max(hidden, default=0)
    shapes: list[_Shape] = []
    if len(hidden) <= 1:
        shapes += [(width,) for width in (4, 8) if width > widest]
        if widest <= 8:
            shapes.append((8, 8))
    elif min(hidden) < 8:
        shapes.append(tuple(max(width, 8) for width in hidden))
    if len(hidden) < 3:
        width = min(MAX_NEURONS, max(16, widest * len(hidden)))
        shapes.append((width, width))
    return shapes


def others(exam: Examination) -> Iterator[Remedy]:
    """Full batches, fewer layers, more inputs, and other initial weights."""
    settings = exam.settings
    columns = len(exam.problem.columns)
    if exam.mini_batches and exam.descends:
        yield Remedy(causes.BATCHES, {"batch_size": None})
    if len(settings.hidden) > 2:
        yield Remedy(causes.DEPTH, {"hidden": (max(8, *settings.hidden),)})
    if columns == 1:
        yield _with_inputs(exam, POWERS[:3])
    elif columns == 2:
        yield _with_inputs(exam, ("x1^2", "x2^2"))
        yield _with_inputs(exam, ("x1*x2",))
    if settings.hidden:
        yield Remedy(causes.LUCK, {"start": (settings.start + 1) % 2**32})


def adam(exam: Examination) -> list[Plan]:
    """At the present learning rate if that may suit it, and at its usual one."""
    lr = exam.settings.lr
    usual = usual_rate("adam", exam.problem.dataset)
    rate = Remedy(causes.SLOW if lr < usual else causes.FAST, {"lr": usual})
    if exam.settings.optimizer == "adam":
        return [(rate,)]
    method = Remedy(causes.METHOD if exam.descends else causes.RULE, {"optimizer": "adam"})
    if usual / 4 < lr < 4 * usual:
        return [(method,), (method, rate)]
    return [(method, rate)]


def restraints(exam: Examination) -> Iterator[Remedy]:
    """Against overfitting."""
    settings = exam.settings
    if not exam.descends:
        return
    for l2 in (0.01, 0.03, 0.003, 0.1):
        if l2 > settings.l2:
            yield Remedy(causes.OVERFIT, {"l2": l2})
    if exam.outcome.trouble != "overfit":
        return
    if not exam.edited:
        best = exam.rows[np.argmin(exam.rows[:, Logged.VALIDATION_LOSS]), Logged.EPOCH]
        if 0 < best < exam.epochs:
            yield Remedy(causes.OVERFIT, {"epochs": int(best)})
    if sum(settings.hidden) > 4:
        yield Remedy(causes.OVERFIT, {"hidden": (3,)})
    if settings.hidden:
        yield Remedy(causes.OVERFIT, {"hidden": ()})
    if set(settings.features) > set(PLAIN) or set(settings.features) > set(POWERS[:3]):
        fewer = PLAIN if "x2" in settings.features else POWERS[:3]
        yield Remedy(causes.OVERFIT, {"features": fewer})


def _with_inputs(exam: Examination, names: tuple[str, ...]) -> Remedy:
    features = tuple(dict.fromkeys((*exam.settings.features, *names)))
    return Remedy(causes.INPUTS if names == PLAIN else causes.FEATURES, {"features": features})
