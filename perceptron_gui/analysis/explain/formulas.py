"""Each stage of an update as formulas: in symbols, then with one point's numbers put in."""

from collections.abc import Iterator

import numpy as np

from perceptron_gui.analysis.explain.explanation import Explanation, Phase
from perceptron_gui.analysis.explain.notation import (
    MAX_TERMS,
    Formula,
    Line,
    loss_slope,
    operand,
    product,
    short,
    sum_of_products,
    sum_of_symbols,
)
from perceptron_gui.analysis.explain.update_formulas import correction_lines, update_lines
from perceptron_gui.core.activations import LEAK
from perceptron_gui.core.training import penalty
from perceptron_gui.i18n import _

SMALL_NETWORK = 12  # up to so many units are all worked through

# a = f(z), and f′(z), with places for z and a.
_ACTIVATIONS = {
    "step": ("step({z})", "0"),
    "sigmoid": ("1 / (1 + exp(−{z}))", "{a} × (1 − {a})"),
    "tanh": ("tanh({z})", "1 − {a}²"),
    "relu": ("max(0, {z})", "({z} > 0)"),
    "leaky-relu": (f"max({LEAK} × {{z}}, {{z}})", f"max({LEAK}, ({{z}} > 0))"),
    "identity": ("{z}", "1"),
}


@np.errstate(all="ignore")
def formulas(update: Explanation, stage: Phase, point: int, parameter: int) -> list[Line]:
    """The lines of `stage` for one point of the batch and one chosen parameter."""
    worker = _Worker(update, point, parameter)
    rule = update.problem.settings.perceptron_rule
    stages = {
        "forward": worker.forward(),
        "loss": worker.answer() if rule else worker.loss(),
        "backward": correction_lines(update, parameter) if rule else worker.backward(),
        "update": update_lines(update, parameter),
    }
    lines = list(stages[stage])
    if any(isinstance(line, Formula) and " + [" in line.numbers for line in lines):
        remark = _("A number in [ ] stands for all terms after the first {count}, added up.")
        lines.append(remark.format(count=MAX_TERMS))
    return lines


class _Worker:
    def __init__(self, update: Explanation, point: int, parameter: int) -> None:
        self.update, self.point, self.parameter = update, point, parameter
        self.network, self.settings = update.problem.network, update.problem.settings
        self.symbol, self.last = update.symbol, update.last
        self.layer, self.source, self.unit = self.network.locate(parameter)
        trace = update.trace
        self.weights = trace.forward.weights
        self.z = [z[point] for z in trace.forward.z]
        self.a = [a[point] for a in trace.forward.a]
        self.delta = [delta[point] for delta in trace.deltas]
        self.y = trace.batch.targets[point]
        self.small = sum(self.network.sizes[1:]) <= SMALL_NETWORK

    def _units(self, layer: int) -> range:
        if self.small or layer == self.last:
            return range(self.network.sizes[layer + 1])
        return range(self.unit, self.unit + (layer == self.layer))

    def forward(self) -> Iterator[Line]:
        update = self.update
        if self.settings.standardize:
            mean, std = update.problem.scaler
            for i in update.inputs_shown(self.parameter):
                numbers = f"({short(update.features[self.point, i])} − {operand(mean[i])})"
                yield Formula(
                    update.input_symbol(0, i),
                    f"({update.problem.input_names[i]} − μ) / σ",
                    f"{numbers} / {short(std[i])}",
                    self.a[0][i],
                )
        for layer, name in enumerate(self.network.activations):
            for unit in self._units(layer):
                yield self._sum(layer, unit)
                if name != "softmax":
                    yield self._activation(layer, unit)
        if self.network.activations[-1] == "softmax":
            yield from self._softmax()
        if "step" in self.network.activations:
            yield _("step(z) is 1 if z ≥ 0, and 0 otherwise.")
        if not self.small:
            yield _("Choose another weight to work through the unit that it feeds.")

    def _sum(self, layer: int, unit: int) -> Formula:
        update, inputs = self.update, self.a[layer]
        symbols = sum_of_symbols(
            [
                f"{update.weight_symbol(layer, i, unit)}·{update.input_symbol(layer, i)}"
                for i in (range(len(inputs)) if len(inputs) <= 3 else (0, 1, 2, len(inputs) - 1))
            ]
        )
        numbers = sum_of_products(list(zip(self.weights[layer][:, unit], inputs, strict=True)))
        if self.network.bias:
            bias = update.before.parameters[update.weight_index(layer, None, unit)]
            symbols += f" + {update.weight_symbol(layer, None, unit)}"
            numbers += f" + {operand(bias)}"
        return Formula(self.symbol("z", layer, unit), symbols, numbers, self.z[layer][unit])

    def _filled(self, template: str, layer: int, unit: int) -> tuple[str, str]:
        """A unit's formula in symbols, and in numbers if it has any to put in."""
        symbols = template.format(z=self.symbol("z", layer, unit), a=self.symbol("a", layer, unit))
        z, a = self.z[layer][unit], self.a[layer + 1][unit]
        numbers = template.replace("({z})", f"({short(z)})").format(z=operand(z), a=operand(a))
        if "{" not in template:
            return "", ""
        return symbols.replace(" × ", "·"), "" if template == "{z}" else numbers

    def _activation(self, layer: int, unit: int) -> Formula:
        written = self._filled(_ACTIVATIONS[self.network.activations[layer]][0], layer, unit)
        return Formula(self.symbol("a", layer, unit), *written, self.a[layer + 1][unit])

    def _slope(self, layer: int, unit: int) -> Formula:
        written = self._filled(_ACTIVATIONS[self.network.activations[layer]][1], layer, unit)
        slope = self.network.layers[layer].activation.slope(self.z[layer], self.a[layer + 1])
        return Formula(f"f′({self.symbol('z', layer, unit)})", *written, slope[unit])

    def _softmax(self) -> Iterator[Line]:
        z = self.z[-1]
        # A calculator overflows too, so large z are shifted, as in training.
        shifted = np.abs(z).max() > 10
        if shifted:
            yield Formula("c", "max z", "", z.max())
        gap, less = (z - z.max(), " − c") if shifted else (z, "")
        total = np.exp(gap).sum()
        powers = [f"exp({short(value)})" for value in gap]
        yield Formula("S", f"Σ exp(z{less})", " + ".join(powers), total)
        for unit, power in enumerate(powers):
            yield Formula(
                self.symbol("a", self.last, unit),
                f"exp({self.symbol('z', self.last, unit)}{less}) / S",
                f"{power} / {short(total)}",
                self.a[-1][unit],
            )
        names = ", ".join(self.update.problem.dataset.class_names)
        yield _("The outputs stand for the classes in this order: {names}.").format(names=names)

    def answer(self) -> Iterator[Line]:
        yield Formula("ŷ", "", "", self.a[-1][0])
        yield Formula("y", "", "", self.y[0])
        if self.update.losses[self.point]:
            yield _("Wrong: ŷ is not y, so this point corrects the weights.")
        else:
            yield _("Right: ŷ equals y, so this point changes nothing.")

    def loss(self) -> Iterator[Line]:
        update, losses = self.update, self.update.losses
        yield Formula(_("loss"), *self._point_loss(), losses[self.point])
        few = update.size <= MAX_TERMS
        total = f"({' + '.join(map(short, losses))})" if few else short(losses.sum())
        yield Formula("L", _("Σ loss / n"), f"{total} / {update.size}", losses.mean())
        if self.settings.l1 or self.settings.l2:
            w = update.before.parameters[self.network.is_weight]
            yield Formula(
                _("penalty"),
                "λ₁·Σ|w| + λ₂·Σw² / 2",
                f"{product(self.settings.l1, np.abs(w).sum())} + "
                f"{product(self.settings.l2, float(w @ w))} / 2",
                float(penalty(update.problem, update.before.parameters)),
            )
            yield _("Training lowers L plus the penalty. The loss curve shows L alone.")
        if update.size < update.problem.size:
            yield _("L is over this batch. The loss curve is over all training points.")

    def _point_loss(self) -> tuple[str, str]:
        z, a, y = self.z[-1], self.a[-1], self.y
        if self.update.output_has_slope:
            return "(a − y)² / 2", f"({short(a[0])} − {operand(y[0])})² / 2"
        # Seven decimals of a tiny probability are too few for its logarithm; z has enough.
        from_z = self.update.losses[self.point] > 4
        if len(z) > 1:
            true = int(y.argmax())
            if from_z:
                powers = " + ".join(f"exp({short(value)})" for value in z - z.max())
                symbols = f"ln Σ exp(z − max z) + max z − {self.symbol('z', self.last, true)}"
                return symbols, f"ln({powers}) + {operand(z.max())} − {operand(z[true])}"
            return f"−ln({self.symbol('a', self.last, true)})", f"−ln({short(a[true])})"
        symbols = "−y·ln(a) − (1 − y)·ln(1 − a)"
        if from_z:
            size = short(abs(z[0]))
            return f"{symbols} = |z| + ln(1 + exp(−|z|))", f"{size} + ln(1 + exp(−{size}))"
        return symbols, f"−ln({short(a[0])})" if y[0] else f"−ln(1 − {short(a[0])})"

    def backward(self) -> Iterator[Line]:
        yield from self._output_deltas()
        if self.small:
            for layer in range(self.last - 1, self.layer, -1):
                yield from (self._hidden_delta(layer, unit) for unit in self._units(layer))
        if self.layer < self.last:
            yield from self._chain()
        for parameter in self.update.parameters_shown(self.parameter):
            yield self._share(parameter)
        for parameter in self.update.parameters_shown(self.parameter):
            yield self._gradient(parameter)
        used = self.network.activations[self.layer :]
        if "relu" in used or "leaky-relu" in used:
            yield _("(z > 0) is 1 if that is true, and 0 otherwise.")
        if "step" in used:
            yield _("The step function is flat, so no gradient passes through it.")

    def _output_deltas(self) -> Iterator[Line]:
        a, y, delta, last = self.a[-1], self.y, self.delta[-1], self.last
        if self.update.output_has_slope:
            yield (slope := self._slope(last, 0))
            numbers = f"({short(a[0])} − {operand(y[0])}) × {short(slope.value)}"
            yield Formula("δ", "(a − y)·f′(z)", numbers, delta[0])
            return
        for j in range(len(a)):
            symbols = f"{self.symbol('a', last, j)} − {self.symbol('y', last, j)}"
            numbers = f"{short(a[j])} − {short(y[j])}"
            yield Formula(self.symbol("δ", last, j), symbols, numbers, delta[j])

    def _pull(self, layer: int, unit: int) -> Formula:
        weights, deltas = self.weights[layer + 1][unit], self.delta[layer + 1]
        symbols = [
            f"{self.update.weight_symbol(layer + 1, unit, j)}·{self.symbol('δ', layer + 1, j)}"
            for j in range(len(deltas))
        ]
        return Formula(
            loss_slope(self.symbol("a", layer, unit)),
            sum_of_symbols(symbols),
            sum_of_products(list(zip(weights, deltas, strict=True))),
            weights @ deltas,
        )

    def _hidden_delta(self, layer: int, unit: int) -> Formula:
        pull, slope = self._pull(layer, unit), self._slope(layer, unit)
        return Formula(
            self.symbol("δ", layer, unit),
            f"({pull.symbols})·{slope.name}",
            f"({pull.numbers}) × {short(slope.value)}",
            self.delta[layer][unit],
        )

    def _chain(self) -> Iterator[Line]:
        """The chain rule for the chosen parameter of a hidden unit, factor by factor."""
        layer, unit = self.layer, self.unit
        pull, slope = self._pull(layer, unit), self._slope(layer, unit)
        name = self.network.parameter_name(self.parameter)
        z, a = self.symbol("z", layer, unit), self.symbol("a", layer, unit)
        symbol, value = self._input(self.parameter)
        yield pull
        yield slope._replace(name=f"∂{a}/∂{z} = {slope.name}")
        yield Formula(f"∂{z}/∂{name}", "" if self.source is None else symbol, "", value)
        yield Formula(
            loss_slope(name),
            f"{loss_slope(a)} · ∂{a}/∂{z} · ∂{z}/∂{name}",
            product(pull.value, slope.value, value),
            self.delta[layer][unit] * value,
        )

    def _input(self, parameter: int) -> tuple[str, float]:
        layer, source, _unit = self.network.locate(parameter)
        if source is None:
            return "1", 1.0
        return self.update.input_symbol(layer, source), self.a[layer][source]

    def _share(self, parameter: int) -> Formula:
        layer, _source, unit = self.network.locate(parameter)
        name, size = self.network.parameter_name(parameter), self.update.size
        symbol, value = self._input(parameter)
        delta = self.delta[layer][unit]
        if layer < self.last:
            symbols, numbers = loss_slope(name), short(delta * value)
        else:
            symbols, numbers = f"{self.symbol('δ', layer, unit)}·{symbol}", product(delta, value)
        title = _("share of {name}").format(name=name)
        return Formula(title, f"{symbols} / n", f"{numbers} / {size}", delta * value / size)

    def _gradient(self, parameter: int) -> Formula:
        update, settings = self.update, self.settings
        shares = update.shares(parameter)
        terms = list(map(operand, shares)) if update.size <= MAX_TERMS else [short(shares.sum())]
        symbols, w = _("Σ shares"), update.before.parameters[parameter]
        if self.network.is_weight[parameter]:
            name = self.network.parameter_name(parameter)
            if settings.l1:
                symbols += f" + λ₁·sign({name})"
                terms.append(product(settings.l1, np.sign(w)))
            if settings.l2:
                symbols += f" + λ₂·{name}"
                terms.append(product(settings.l2, w))
        return Formula(
            f"∂L/∂{self.network.parameter_name(parameter)}",
            symbols,
            " + ".join(terms) if len(terms) > 1 else "",
            update.trace.gradient[parameter],
        )
