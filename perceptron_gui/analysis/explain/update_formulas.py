"""From a parameter's gradient to its new value, as formulas with the numbers put in."""

from collections.abc import Iterator

from perceptron_gui.analysis.explain.explanation import Explanation
from perceptron_gui.analysis.explain.notation import Formula, Line, fill, operand, short
from perceptron_gui.i18n import _


def update_lines(update: Explanation, parameter: int) -> Iterator[Line]:
    settings, network = update.problem.settings, update.problem.network
    rate = float(update.trace.rate)
    if settings.decay < 1:
        cuts = update.before.epoch // settings.decay_every
        word = _("epoch")
        symbols = f"lr₀·{short(settings.decay)}^⌊{word} / {settings.decay_every}⌋"
        yield Formula("lr", symbols, f"{short(settings.lr)} × {short(settings.decay)}^{cuts}", rate)
    optimizer = update.problem.optimizer
    in_steps = len(optimizer.formulas) > 1
    for index in [parameter] if in_steps else update.parameters_shown(parameter):
        name, old = network.parameter_name(index), short(update.before.parameters[index])
        change = f"Δ{name}", operand(update.trace.change[index])
        if in_steps:
            yield from _optimizer_lines(update, index)
        elif settings.rule.descends:
            change = fill(optimizer.formulas["change"], _places(update, index, f"∂L/∂{name}"))
        symbols, numbers = f"{name} + {change[0]}", f"{old} + {change[1]}"
        yield Formula(
            _("new {name}").format(name=name),
            symbols.replace("+ −", "− "),
            numbers.replace("+ −", "− "),
            update.after.parameters[index],
        )
    if optimizer.moments:
        yield _("The change Δ uses the optimiser's new state.")
    if optimizer.note:
        yield _(optimizer.note)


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


def _places(update: Explanation, index: int, g: str) -> dict[str, tuple[str, float]]:
    moments = zip(update.problem.optimizer.moments, update.before.moments, strict=True)
    return {
        "g": (g, update.trace.gradient[index]),
        "lr": ("lr", float(update.trace.rate)),
        "t": ("t", update.after.step),
        **{name: (name, values[index]) for name, values in moments},
    }


def _optimizer_lines(update: Explanation, index: int) -> Iterator[Line]:
    optimizer, after = update.problem.optimizer, update.after
    parameter, places = update.problem.network.parameter_name(index), _places(update, index, "g")
    results = {"change": update.trace.change}
    results |= zip(optimizer.moments, after.moments, strict=True)
    derived = iter(optimizer.derived(after.moments, after.step))
    titles = {name: _("new {name}").format(name=name) for name in optimizer.moments}
    titles["change"] = f"Δ{parameter}"
    yield Formula("g", f"∂L/∂{parameter}", "", update.trace.gradient[index])
    for name, template in optimizer.formulas.items():
        value = (results[name] if name in results else next(derived))[index]
        yield Formula(titles.get(name, name), *fill(template, places), value)
        places[name] = (name, value)
