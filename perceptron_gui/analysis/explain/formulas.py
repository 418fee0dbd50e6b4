"""Each stage of an update as formulas: in symbols, then with one point's numbers put in."""

from collections.abc import Iterator

import numpy as np

from perceptron_gui.analysis.explain.explanation import Explanation, Phase
from perceptron_gui.analysis.explain.notation import (
    MAX_TERMS,
    Formula,
    Line,
    Places,
    fill,
    loss_slope,
    operand,
    product,
    short,
    sum_of_products,
    sum_of_symbols,
)
from perceptron_gui.analysis.explain.update_formulas import correction_lines, update_lines
from perceptron_gui.core.training import penalty
from perceptron_gui.i18n import _

SMALL_NETWORK = 12  # up to so many units are all worked through


@np.errstate(all="ignore")
def formulas(update: Explanation, stage: Phase, point: int, parameter: int) -> list[Line]:
    """The lines of `stage` for one point of the batch and one chosen parameter."""
    writer = _Writer(update, point, parameter)
    descends = update.problem.rule.descends
    stages = {
        "forward": writer.forward(),
        "loss": writer.loss() if descends else writer.answer(),
        "backward": writer.backward() if descends else correction_lines(update, parameter),
        "update": update_lines(update, parameter),
    }
    lines = list(stages[stage])
    if any(isinstance(line, Formula) and " + [" in line.numbers for line in lines):
        remark = _("A number in [ ] stands for all terms after the first {count}, added up.")
        lines.append(remark.format(count=MAX_TERMS))
    return lines


class _Writer:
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
        self.activations = [layer.activation for layer in self.network.layers]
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
        for layer, activation in enumerate(self.activations):
            for unit in self._units(layer):
                yield self._sum(layer, unit)
                if not activation.joint:
                    yield self._activation(layer, unit)
        if self.network.output.joint:
            yield from self._softmax()
        yield from dict.fromkeys(_(each.note) for each in self.activations if each.note)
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

    def _places(self, layer: int, unit: int) -> Places:
        values = {"z": self.z[layer][unit], "a": self.a[layer + 1][unit]}
        if layer == self.last:
            values["y"] = self.y[unit]
        return {name: (self.symbol(name, layer, unit), value) for name, value in values.items()}

    def _activation(self, layer: int, unit: int) -> Formula:
        written = fill(self.activations[layer].formula, self._places(layer, unit))
        return Formula(self.symbol("a", layer, unit), *written, self.a[layer + 1][unit])

    def _slope(self, layer: int, unit: int) -> Formula:
        written = fill(self.activations[layer].slope_formula, self._places(layer, unit))
        slope = self.activations[layer].slope(self.z[layer], self.a[layer + 1])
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
        for unit, value in enumerate(gap):
            places = {"z": (self.symbol("z", self.last, unit) + less, value), "S": ("S", total)}
            written = fill(self.network.output.formula, places)
            yield Formula(self.symbol("a", self.last, unit), *written, self.a[-1][unit])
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
        if self.settings.penalised:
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
        loss, z = self.update.problem.loss, self.z[-1]
        places = {
            **self._places(self.last, int(self.y.argmax())),
            "c": ("max z", z.max()),
            "S": ("Σ exp(z − max z)", np.exp(z - z.max()).sum()),
        }
        symbols, numbers = fill(loss.formula, places)
        if loss.formula_at:
            simplified, numbers = fill(loss.formula_at(z, self.y), places)
            symbols = f"{symbols} = {simplified}" if len(z) == 1 else simplified
        return symbols, numbers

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
        used = self.activations[self.layer :]
        yield from dict.fromkeys(_(each.slope_note) for each in used if each.slope_note)

    def _output_deltas(self) -> Iterator[Line]:
        loss, last = self.update.problem.loss, self.last
        for unit, delta in enumerate(self.delta[-1]):
            slope = self._slope(last, unit)
            if loss.uses_slope:
                yield slope
            places = {**self._places(last, unit), "slope": (slope.name, slope.value)}
            yield Formula(self.symbol("δ", last, unit), *fill(loss.delta_formula, places), delta)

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
