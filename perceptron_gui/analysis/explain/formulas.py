"""Each number of one point's pass as a formula: in symbols, and with the numbers put in."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.explain.explanation import Explanation, PointPass
from perceptron_gui.analysis.explain.notation import (
    Formula,
    Notation,
    Places,
    added,
    sum_of_symbols,
)
from perceptron_gui.analysis.neurons.edges import into, out_of
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.features import Scaler
from perceptron_gui.core.network import Network
from perceptron_gui.core.training import penalty, penalty_gradient
from perceptron_gui.i18n import _

_ALL_SHOWN = 8  # up to so many inputs or parameters; of more, only the chosen one
_LISTED = 4  # up to so many points of a batch are named one by one
_MASK = "{m} / (1 − {p})"  # dropout's factor
_ONE_TERM = re.compile(r"\w+\([^()]*\)|\{z\}")  # such a formula needs no brackets


def loss_slope(symbol: str) -> str:
    """The derivative of one point's loss; L is the batch's."""
    return _("∂loss/∂{symbol}").format(symbol=symbol)


def parameters_shown(network: Network, parameter: int) -> Sequence[int]:
    few = network.single_neuron and network.size <= _ALL_SHOWN
    return range(network.size) if few else [parameter]


def inputs_shown(network: Network, parameter: int) -> Sequence[int]:
    """All of a few inputs; of many, the one that `parameter` multiplies, or else the first."""
    if network.sizes[0] <= _ALL_SHOWN:
        return range(network.sizes[0])
    layer, source, _number = network.locate(parameter)
    return [source if layer == 0 and source is not None else 0]


class PointFormulas:
    def __init__(self, update: Explanation, point: PointPass, notation: Notation) -> None:
        self.update = update
        self.point = point
        self.notation = notation
        self.problem = update.problem
        self.network = update.problem.network
        self.parameters = update.before.parameters
        self.last = len(self.network.layers) - 1
        linear_values = self.problem.dataset.regression and self.network.output.linear
        self.scales_targets = linear_values and self.problem.settings.standardize

    def symbol(self, letter: str, neuron: Neuron) -> str:
        return symbols.neuron(self.problem, letter, neuron)

    def name(self, parameter: int) -> str:
        return symbols.parameter(self.network, parameter)

    def _places(self, neuron: Neuron) -> Places:
        layer, k = neuron
        values = {"z": self.point.z[layer][k], "a": self.point.a[layer + 1][k]}
        if layer == self.last:
            values["y"] = self.point.y[k]
        places = {name: (self.symbol(name, neuron), value) for name, value in values.items()}
        if weight_of := self.problem.loss.weight_of:
            places["weight"] = (_("class weight"), weight_of(self.point.y))
        if self.masked(neuron):
            places["m"] = (self.symbol("m", neuron), float(self.point.masks[layer][k]))
            places["p"] = ("p", self.problem.settings.dropout)
        return places

    def masked(self, neuron: Neuron) -> bool:
        """Whether dropout applies to it, be it kept or dropped."""
        return 0 <= neuron.layer < len(self.point.masks)

    def _standardised(self, value: float, scaler: Scaler, k: int) -> str:
        n = self.notation
        return f"({n.number(value)} − {n.operand(scaler.mean[k])}) / {n.number(scaler.std[k])}"

    def input(self, k: int) -> Formula:
        name = symbols.source(self.problem, 0, k)
        given = self.point.a[0][k]
        if not self.problem.settings.standardize:
            return Formula(name, "", "", given)
        numbers = self._standardised(self.point.features[k], self.problem.scaler, k)
        column = symbols.as_operand(self.problem.input_names[k])
        return Formula(name, f"({column} − μ) / σ", numbers, given)

    def weighted_sum(self, neuron: Neuron) -> Formula:
        layer, k = neuron
        n = self.notation
        inputs = self.point.a[layer]
        feeding = np.flatnonzero(into(self.network, neuron)).tolist()
        weights, biases = feeding[: len(inputs)], feeding[len(inputs) :]
        factors = np.column_stack([self.parameters[weights], inputs])

        def term(i: int) -> str:
            return f"{self.name(weights[i])}·{symbols.source(self.problem, layer, i)}"

        if len(inputs) > max(_ALL_SHOWN, n.terms + 1):
            # The largest weights come first, as on the diagram. Of pixels, many are blank.
            of_pixels = self.problem.dataset.picture and not layer
            sizes = np.abs(factors.prod(axis=1) if of_pixels else factors[:, 0])
            order = np.argsort(-sizes, kind="stable")
            factors = factors[order]
            written = " + ".join([*map(term, order[: min(n.terms, 2)].tolist()), "…"])
        else:
            ends = range(len(inputs)) if len(inputs) <= 3 else (0, 1, 2, len(inputs) - 1)
            written = sum_of_symbols([term(i) for i in ends])
        numbers = n.sum_of_products(factors.tolist())
        return Formula(
            self.symbol("z", neuron),
            " + ".join([written, *map(self.name, biases)]),
            " + ".join([numbers, *map(n.operand, self.parameters[biases])]),
            self.point.z[layer][k],
        )

    def activation(self, neuron: Neuron) -> Formula:
        activation = self.network.layers[neuron.layer].activation
        places = self._places(neuron)
        name, value = places["a"]
        if activation.joint:
            gaps, less = self._gaps()
            total = (f"Σ exp(z{less})", np.exp(gaps).sum())
            places = {"z": (places["z"][0] + less, gaps[neuron.number]), "S": total}
        template = activation.formula
        if self.masked(neuron):
            template = template if _ONE_TERM.fullmatch(template) else f"({template})"
            template += f" × {_MASK}"
        return Formula(name, *self.notation.fill(template, places), value)

    def _gaps(self) -> tuple[np.ndarray, str]:
        """A calculator overflows too, so large z are shifted, as in training."""
        z = self.point.z[-1]
        return (z - z.max(), " − max z") if np.abs(z).max() > 10 else (z, "")

    def softmax_total(self) -> Formula:
        gaps, less = self._gaps()
        powers = " + ".join(f"exp({self.notation.number(gap)})" for gap in gaps)
        return Formula(f"Σ exp(z{less})", "", powers, np.exp(gaps).sum())

    def target(self, k: int) -> Formula:
        """Of a regression whose targets are standardised."""
        assert self.problem.target_scaler
        dataset = self.problem.dataset
        scaler = self.problem.target_scaler
        numbers = self._standardised(dataset.labels[self.point.row, k], scaler, k)
        name = self.symbol("y", Neuron(self.last, k))
        words = _("(true {name} − μ) / σ").format(name=dataset.target_names[k])
        return Formula(name, words, numbers, self.point.y[k])

    def prediction(self, k: int) -> Formula:
        """From a standardised output back to the target's own units."""
        assert self.problem.target_scaler
        n = self.notation
        mean, std = (values[k] for values in self.problem.target_scaler)
        name = _("predicted {name}").format(name=self.problem.dataset.target_names[k])
        a = self.point.a[-1][k]
        written = f"μ + σ·{self.symbol('a', Neuron(self.last, k))}"
        return Formula(name, written, f"{n.number(mean)} + {n.product(std, a)}", mean + std * a)

    def point_loss(self) -> Formula:
        loss = self.problem.loss
        z = self.point.z[-1]
        y = self.point.y
        n = self.notation
        if len(z) > 1 and not self.network.output.joint:
            return self._sum_over_outputs()
        places = {
            **self._places(Neuron(self.last, int(y.argmax()))),
            "c": ("max z", z.max()),
            "S": ("Σ exp(z − max z)", np.exp(z - z.max()).sum()),
        }
        written, numbers = n.fill(loss.formula, places)
        if loss.formula_at and (template := loss.formula_at(z, y)) != loss.formula:
            simplified, numbers = n.fill(template, places)
            written = f"{written} = {simplified}" if len(z) == 1 else simplified
        return Formula(_("loss"), written, numbers, self.point.loss)

    def _sum_over_outputs(self) -> Formula:
        """A point's loss, with a term for each target or class."""
        loss = self.problem.loss
        z = self.point.z[-1]
        y = self.point.y
        written = []
        numbers = []
        for k in range(len(z)):
            template = loss.formula_at(z[[k]], y[[k]]) if loss.formula_at else loss.formula
            term = self.notation.fill(template, self._places(Neuron(self.last, k)))
            written.append(term[0])
            numbers.append(term[1])
        # The true class's term differs from the others, so it is never left out.
        kept = {0, len(z) - 1} if self.problem.dataset.regression else {0, y.argmax(), len(z) - 1}
        if len(z) > 3:
            shown = (term if k in kept else "…" for k, term in enumerate(written))
            written = [term for term, _repeats in groupby(shown)]
        return Formula(_("loss"), added(written), added(numbers), self.point.loss)

    def _over_the_batch(self, values: np.ndarray, total: float | None = None) -> tuple[str, str]:
        """A sum, in words and in numbers, in which this point's own term can be seen.

        Terms that cancel give other digits in another order, so `total` is the sum that trained.
        """
        n = self.notation
        place = self.point.place
        if len(values) <= _LISTED:
            return _("the sum over all points"), " + ".join(map(n.operand, values))
        if place is None:
            whole = values.sum() if total is None else total
            return _("the sum over all points"), n.operand(whole)
        own = values[place]
        others = np.delete(values, place)
        rest = others.sum()
        if total is not None and np.abs(others).sum() > abs(own):  # or this would lose digits
            rest = total - own
        words = _("this point + the other {count:,}").format(count=len(values) - 1)
        return words, f"{n.operand(own)} + {n.operand(rest)}"

    def batch_loss(self) -> Formula:
        losses = self.update.losses
        words, numbers = self._over_the_batch(losses)
        return Formula("L", f"({words}) / n", f"({numbers}) / {len(losses)}", losses.mean())

    def penalty(self) -> Formula:
        settings = self.problem.settings
        w = self.parameters[self.network.is_weight]
        l1 = self.notation.product(settings.l1, np.abs(w).sum())
        l2 = self.notation.product(settings.l2, float(w @ w))
        value = float(penalty(self.problem, self.parameters))
        return Formula(_("penalty"), "λ₁·Σ|w| + λ₂·Σw² / 2", f"{l1} + {l2} / 2", value)

    def slope(self, neuron: Neuron) -> Formula:
        layer, k = neuron
        activation = self.network.layers[neuron.layer].activation
        places = self._places(neuron)
        z = self.point.z[layer]
        a = self.point.a[layer + 1]
        if self.masked(neuron):  # then a is not f(z), which the derivative is made from
            a = activation.f(z)
            places = {**places, "a": (f"f({self.symbol('z', neuron)})", a[k])}
        written = self.notation.fill(activation.slope_formula, places)
        return Formula(f"f′({self.symbol('z', neuron)})", *written, activation.slope(z, a)[k])

    def _slope_of_a(self, neuron: Neuron) -> Formula:
        """∂a/∂z of a hidden neuron, as a factor: f′(z), times that of any dropout."""
        slope = self.slope(neuron)
        n = self.notation
        name = f"∂{self.symbol('a', neuron)}/∂{self.symbol('z', neuron)}"
        if not self.masked(neuron):
            return Formula(name, slope.name, n.operand(slope.value), slope.value)
        places = {**self._places(neuron), "slope": (slope.name, slope.value)}
        value = slope.value * places["m"][1] / (1 - places["p"][1])
        return Formula(name, *n.fill(f"{{slope}} × {_MASK}", places), value)

    def from_next_layer(self, neuron: Neuron) -> Formula:
        """∂loss/∂a of a hidden neuron."""
        leaving = np.flatnonzero(out_of(self.network, neuron))
        weights = self.parameters[leaving]
        deltas = self.point.delta[neuron.layer + 1]
        terms = [
            f"{self.symbol('δ', Neuron(neuron.layer + 1, j))}·{self.name(index)}"
            for j, index in enumerate(leaving.tolist())
        ]
        numbers = self.notation.sum_of_products(list(zip(deltas, weights, strict=True)))
        name = loss_slope(self.symbol("a", neuron))
        return Formula(name, sum_of_symbols(terms), numbers, float(weights @ deltas))

    def delta(self, neuron: Neuron) -> Formula:
        name = self.symbol("δ", neuron)
        slope = self.slope(neuron)
        value = self.point.delta[neuron.layer][neuron.number]
        if neuron.layer == self.last:
            places = {**self._places(neuron), "slope": (slope.name, slope.value)}
            written = self.notation.fill(self.problem.loss.delta_formula, places)
            return Formula(name, *written, value)
        back = self.from_next_layer(neuron)
        factor = self._slope_of_a(neuron)
        bracket = "({})" if self.network.sizes[neuron.layer + 2] > 1 else "{}"
        return Formula(
            name,
            f"{bracket.format(back.symbols)}·{factor.symbols}",
            f"{bracket.format(back.numbers)} × {factor.numbers}",
            value,
        )

    def _multiplied_by(self, parameter: int) -> tuple[str, float]:
        """The symbol and the value of what a parameter multiplies."""
        layer, source, _number = self.network.locate(parameter)
        if source is None:
            return "1", 1.0
        return symbols.source(self.problem, layer, source), self.point.a[layer][source]

    def chain_rule(self, parameter: int) -> Iterator[Formula]:
        """For a parameter of a hidden neuron, factor by factor."""
        layer, source, k = self.network.locate(parameter)
        neuron = Neuron(layer, k)
        name = self.name(parameter)
        back = self.from_next_layer(neuron)
        slope = self.slope(neuron)
        factor = self._slope_of_a(neuron)
        z, a = self.symbol("z", neuron), self.symbol("a", neuron)
        symbol, value = self._multiplied_by(parameter)
        yield back
        if self.masked(neuron):
            yield from (slope, factor)
        else:
            yield slope._replace(name=f"{factor.name} = {slope.name}")
        yield Formula(f"∂{z}/∂{name}", "" if source is None else symbol, "", value)
        yield Formula(
            loss_slope(name),
            f"{back.name} · ∂{a}/∂{z} · ∂{z}/∂{name}",
            self.notation.product(back.value, factor.value, value),
            self.point.delta[layer][k] * value,
        )

    def share(self, parameter: int) -> Formula:
        layer, _source, k = self.network.locate(parameter)
        symbol, value = self._multiplied_by(parameter)
        delta = self.point.delta[layer][k]
        return Formula(
            _("this point's share of ∂L/∂{name}").format(name=self.name(parameter)),
            f"{self.symbol('δ', Neuron(layer, k))}·{symbol} / n",
            f"{self.notation.product(delta, value)} / {self.update.size}",
            delta * value / self.update.size,
        )

    def gradient(self, parameter: int) -> Formula:
        settings = self.problem.settings
        name = self.name(parameter)
        w = self.parameters[parameter]
        shares = self.update.shares(parameter)
        found = self.update.trace.gradient[parameter]
        of_penalty = penalty_gradient(self.problem, self.parameters)[parameter]
        if len(shares) < self.update.size:  # the trace of a huge batch has only their sum
            words, numbers = self._over_the_batch(np.array([found - of_penalty]))
        elif np.abs(shares).sum() > abs(of_penalty):
            words, numbers = self._over_the_batch(shares, found - of_penalty)
        else:  # taking the penalty away would leave too few digits
            words, numbers = self._over_the_batch(shares)
        penalties = (
            (settings.l1, f"λ₁·sign({name})", np.sign(w)),
            (settings.l2, f"λ₂·{name}", w),
        )
        for strength, symbol, factor in penalties:
            if strength and self.network.is_weight[parameter]:
                words += f" + {symbol}"
                numbers += f" + {self.notation.product(strength, factor)}"
        numbers = numbers if " + " in numbers else ""
        return Formula(f"∂L/∂{name}", words, numbers, found)

    def correction(self, parameter: int) -> Formula:
        """Of the perceptron rule."""
        n = self.notation
        trace = self.update.trace
        symbol, value = self._multiplied_by(parameter)
        k = self.network.locate(parameter)[2]
        error = f"({n.number(self.point.y[k])} − {n.number(self.point.a[-1][k])})"
        if self.problem.settings.zero_is_mistake:  # then y − ŷ can be 0 for a mistake
            error = n.operand(0.0 - self.point.delta[0][k])
        return Formula(
            f"Δ{self.name(parameter)}",
            f"η·{symbols.direction(self.problem, k, as_factor=True)}·{symbol}",
            f"{n.number(float(trace.rate))} × {error} × {n.operand(value)}",
            trace.change[parameter],
        )
