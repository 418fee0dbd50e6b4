"""From a parameter's gradient to its new value, as formulas with the numbers put in."""

from collections.abc import Iterator

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.explain.explanation import Explanation
from perceptron_gui.analysis.explain.notation import Formula, Notation, added, short
from perceptron_gui.i18n import _


def decayed_rate(update: Explanation, n: Notation) -> Formula:
    settings = update.problem.settings
    decay = short(settings.decay)  # rounded, 0.9999 would read 1.00
    cuts = update.before.epoch // settings.decay_every
    word = _("epoch")
    written = f"η₀·{decay}^⌊{word} / {settings.decay_every}⌋"
    numbers = f"{n.number(settings.lr)} × {decay}^{cuts}"
    return Formula("η", written, numbers, float(update.trace.rate))


def new_value(update: Explanation, index: int, n: Notation) -> Formula:
    problem = update.problem
    name = symbols.parameter(problem.network, index)
    old = float(update.before.parameters[index])
    new = float(update.after.parameters[index])
    if n.is_round_off(update.trace.change[index]):
        before, after = n.number(old), n.number(new)
    else:
        before, after = n.before_and_after(old, new)
    written = f"Δ{name}"
    numbers = n.operand(update.trace.change[index])
    if problem.rule.descends and len(problem.optimizer.formulas) == 1:
        places = _places(update, index, f"∂L/∂{name}")
        written, numbers = n.fill(problem.optimizer.formulas["change"], places)
    return Formula(
        _("new {name}").format(name=name),
        added([name, written]),
        added([before, numbers]),
        new,
        result=after,
    )


def _places(update: Explanation, index: int, g: str) -> dict[str, tuple[str, float]]:
    moments = zip(update.problem.optimizer.moments, update.before.moments, strict=True)
    return {
        "g": (g, update.trace.gradient[index]),
        "lr": ("η", float(update.trace.rate)),
        "beta": ("β", update.problem.settings.momentum),
        "t": ("t", update.after.step),
        **{name: (name, values[index]) for name, values in moments},
    }


def optimizer_steps(update: Explanation, index: int, n: Notation) -> Iterator[Formula]:
    """From the gradient to the change, for an optimiser that takes more than one formula."""
    optimizer = update.problem.optimizer
    after = update.after
    if len(optimizer.formulas) == 1:
        return
    parameter = symbols.parameter(update.problem.network, index)
    places = _places(update, index, "g")
    results = {"change": update.trace.change}
    results |= zip(optimizer.moments, after.moments, strict=True)
    derived = iter(optimizer.derived(after.moments, update.problem.settings.momentum, after.step))
    titles = {name: _("new {name}").format(name=name) for name in optimizer.moments}
    titles["change"] = f"Δ{parameter}"
    yield Formula("g", f"∂L/∂{parameter}", "", update.trace.gradient[index])
    for name, template in optimizer.formulas.items():
        value = (results[name] if name in results else next(derived))[index]
        yield Formula(titles.get(name, name), *n.fill(template, places), value)
        places[name] = (name, value)
