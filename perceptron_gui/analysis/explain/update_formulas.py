"""From a parameter's gradient to its new value, as formulas with the numbers put in."""

from collections.abc import Iterator

import numpy as np

from perceptron_gui.analysis.explain.explanation import Explanation
from perceptron_gui.analysis.explain.notation import Formula, Line, operand, product, short
from perceptron_gui.core.optimizers import ADAM_BETA1, ADAM_BETA2, EPSILON, MOMENTUM, RMSPROP_MEMORY
from perceptron_gui.i18n import _


def update_lines(update: Explanation, parameter: int) -> Iterator[Line]:
    settings, network = update.problem.settings, update.problem.network
    rate = float(update.trace.rate)
    if settings.decay < 1:
        cuts = update.before.epoch // settings.decay_every
        word = _("epoch")
        symbols = f"lr₀·{short(settings.decay)}^⌊{word} / {settings.decay_every}⌋"
        yield Formula("lr", symbols, f"{short(settings.lr)} × {short(settings.decay)}^{cuts}", rate)
    remembers = bool(update.problem.optimizer.moments)
    for index in [parameter] if remembers else update.parameters_shown(parameter):
        name, old = network.parameter_name(index), short(update.before.parameters[index])
        if settings.optimizer == "sgd":
            symbols = f"{name} − lr·∂L/∂{name}"
            numbers = f"{old} − {product(rate, update.trace.gradient[index])}"
        else:
            if remembers:
                yield from _optimizer_lines(update, index)
            symbols, numbers = f"{name} + Δ{name}", f"{old} + {operand(update.trace.change[index])}"
        new = _("new {name}").format(name=name)
        yield Formula(new, symbols, numbers, update.after.parameters[index])
    if remembers:
        yield _("The change Δ uses the optimiser's new state.")
    if settings.optimizer == "adam":
        yield _("t counts the updates. m* and v* make up for m and v starting at 0.")


def correction_lines(update: Explanation, parameter: int) -> Iterator[Line]:
    """The perceptron rule, for its one point."""
    trace, network = update.trace, update.problem.network
    error = f"({short(trace.batch.targets[0, 0])} − {short(trace.forward.a[-1][0, 0])})"
    for index in update.parameters_shown(parameter):
        symbols, numbers = "lr·(y − ŷ)", f"{short(float(trace.rate))} × {error}"
        if (source := network.locate(index)[1]) is not None:
            symbols += f"·{update.input_symbol(0, source)}"
            numbers += f" × {operand(trace.batch.inputs[0, source])}"
        yield Formula(f"Δ{network.parameter_name(index)}", symbols, numbers, trace.change[index])


def _optimizer_lines(update: Explanation, index: int) -> Iterator[Line]:
    name, optimizer = (
        update.problem.network.parameter_name(index),
        update.problem.settings.optimizer,
    )
    g, rate = update.trace.gradient[index], float(update.trace.rate)
    old = [moment[index] for moment in update.before.moments]
    new = [moment[index] for moment in update.after.moments]

    def average(k: int, memory: float, power: str) -> Formula:
        symbol, fresh = update.problem.optimizer.moments[k], short(1 - memory)
        return Formula(
            _("new {name}").format(name=symbol),
            f"{memory}·{symbol} + {fresh}·g{power}",
            f"{product(memory, old[k])} + {fresh} × {operand(g)}{power}",
            new[k],
        )

    def scaled(top: float, square: float) -> str:
        return f"−{product(rate, top)} / (√({short(square)}) + {short(EPSILON)})"

    yield Formula("g", f"∂L/∂{name}", "", g)
    if optimizer == "momentum":
        numbers = f"{product(MOMENTUM, old[0])} + {operand(g)}"
        yield Formula(_("new {name}").format(name="v"), f"{MOMENTUM}·v + g", numbers, new[0])
        change = "−lr·v", f"−{product(rate, new[0])}"
    elif optimizer == "rmsprop":
        yield average(0, RMSPROP_MEMORY, "²")
        change = "−lr·g / (√s + ε)", scaled(g, new[0])
    else:
        yield average(0, ADAM_BETA1, "")
        yield average(1, ADAM_BETA2, "²")
        t, betas = update.after.step, (ADAM_BETA1, ADAM_BETA2)
        unbiased = np.divide(new, [1 - beta**t for beta in betas])
        for symbol, beta, value, result in zip("mv", betas, new, unbiased, strict=True):
            symbols, numbers = f"{symbol} / (1 − {beta}^t)", f"{short(value)} / (1 − {beta}^{t})"
            yield Formula(f"{symbol}*", symbols, numbers, result)
        change = "−lr·m* / (√v* + ε)", scaled(*unbiased)
    yield Formula(f"Δ{name}", *change, update.trace.change[index])
