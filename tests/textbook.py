"""What each symbol of an update stands for, worked out anew with plain loops and differences."""

import re

import numpy as np
import pytest

from perceptron_gui.analysis.explain.explanation import PHASES, Explanation
from perceptron_gui.analysis.explain.formulas import PointFormulas
from perceptron_gui.analysis.explain.notation import Formula, Notation
from perceptron_gui.analysis.explain.phases import all_formulas, key_formulas
from perceptron_gui.analysis.neurons.maps import all_neurons
from perceptron_gui.core.features import expand
from perceptron_gui.core.training import step
from tests.calculator import assert_adds_up, calculator

_LOW, _HIGH = (str.maketrans("0123456789", digits) for digits in ("₀₁₂₃₄₅₆₇₈₉", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
_EPSILON = 1e-6
_MUST_BE_KNOWN = "[zaδuyŷ∂Δ]|f′|this|new [wb]|predicted"


def symbol_of(network, letter, layer, k, source=None):
    indices = [source + 1] if source is not None else []
    if network.sizes[layer + 1] > 1:  # an output has the number of its class
        indices.append(network.output_numbers[k] if layer == len(network.layers) - 1 else k + 1)
    has_two_digits = max(*network.sizes[layer : layer + 2], *indices) > 9
    separator = "," if has_two_digits else ""
    low = separator.join(map(str, indices))
    high = f"⁽{layer + 1}⁾" if len(network.layers) > 1 and letter != "y" else ""
    return letter + low.translate(_LOW) + high.translate(_HIGH)


def parameter_names(network):
    bias = [None] if network.bias else []
    return [
        symbol_of(network, "b" if source is None else "w", layer, k, source)
        for layer, inputs in enumerate(network.sizes[:-1])
        for source in [*range(inputs), *bias]
        for k in range(network.sizes[layer + 1])
    ]


def _slope(function, at):
    """Of each entry of `at`, by central differences."""
    nudges = _EPSILON * np.eye(len(at))
    return np.array([function(at + h) - function(at - h) for h in nudges]) / (2 * _EPSILON)


def masks_of(run):
    """(points, neurons) for each hidden layer, for the next batch. Without dropout, all are 1."""
    settings = run.settings
    batch = run.problem.batch(run.state.epoch, run.state.cursor)
    random = np.random.default_rng([settings.seed, 5, run.state.step])
    kept = random.random((len(batch.rows), sum(settings.hidden))) >= settings.dropout
    return np.split(1.0 * kept, np.cumsum(settings.hidden, dtype=int), axis=1)[:-1]


def point_values(run, row):
    """The value of each symbol in one point's pass. No backpropagation is used."""
    problem, parameters, network = run.problem, run.state.parameters, run.problem.network
    weights, biases = network.unpack(parameters)
    dataset = problem.dataset
    last = len(weights) - 1
    x = expand(dataset.points[[row]][:, problem.columns], problem.settings.features)[0]
    y = problem.task.targets(dataset.labels[[row]])[0]
    mean, std = 0, 1
    if dataset.regression:
        if problem.settings.standardize and network.activations[-1] == "identity":
            known = dataset.labels[dataset.training]
            mean, std = known.mean(axis=0), known.std(axis=0)
        y = (dataset.labels[row] - mean) / std
    values = dict(zip([*problem.input_names, *problem.input_symbols], [*x, *x], strict=True))
    a = x
    if problem.settings.standardize:
        a = (x - problem.scaler.mean) / problem.scaler.std
        inputs = [f"u{k + 1}".translate(_LOW) for k in range(len(x))]
        values |= zip(inputs, a, strict=True)

    batch = problem.batch(run.state.epoch, run.state.cursor).rows.tolist()
    masks = [mask[batch.index(row)] for mask in masks_of(run)] if row in batch else []
    values["p"] = problem.settings.dropout

    def output(layer, z):
        a = network.layers[layer].activation.f(z)
        return a * masks[layer] / (1 - values["p"]) if layer < len(masks) else a

    def loss_from_z(layer, z):
        a = output(layer, z)
        return problem.loss.per_point(z, a, y) if layer == last else loss_from_a(layer, a)

    def loss_from_a(layer, a):
        return loss_from_z(layer + 1, a @ weights[layer + 1] + biases[layer + 1])

    for layer, f in enumerate(each.activation.f for each in network.layers):
        z, before = a @ weights[layer] + biases[layer], a
        a, slopes = output(layer, z), np.diag(_slope(f, z))
        slopes_of_a = np.diag(_slope(lambda z, k=layer: output(k, z), z))
        found = {"z": z, "a": a, "δ": _slope(lambda z, k=layer: loss_from_z(k, z), z)}
        found |= {"y": y} if layer == last else {}
        found |= {"m": masks[layer]} if layer < len(masks) else {}
        back = _slope(lambda a, k=layer: loss_from_a(k, a), a) if layer < last else None
        for k in range(len(z)):
            names = {letter: symbol_of(network, letter, layer, k) for letter in "zaδym"}
            values |= {names[letter]: each[k] for letter, each in found.items()}
            values[f"f({names['z']})"], values[f"f′({names['z']})"] = f(z)[k], slopes[k]
            values[f"∂{names['a']}/∂{names['z']}"] = slopes_of_a[k]
            if back is not None:
                values[f"∂loss/∂{names['a']}"] = back[k]
            if layer == last:
                values[f"{names['a']} − {names['y']}"] = a[k] - y[k]
                values |= {"a − y": a[k] - y[k]} if len(z) == 1 else {}
                predicted = symbol_of(network, "ŷ", layer, k)
                values |= {predicted: a[k], f"{names['y']} − {predicted}": y[k] - a[k]}
            for source, given in [*enumerate(before), (None, 1.0)]:
                name = symbol_of(network, "b" if source is None else "w", layer, k, source)
                values[f"∂{names['z']}/∂{name}"] = given
                values[f"∂loss/∂{name}"] = found["δ"][k] * given
    for name, value in zip(dataset.target_names, mean + std * a, strict=False):
        values[f"predicted {name}"] = value
    if dataset.regression and problem.loss_name == "squared-error":
        assert loss_from_z(last, z) == pytest.approx(np.square(a - y).sum() / 2)
    return values | {"loss": loss_from_z(last, z)}


def update_values(run):
    """The value of each symbol that the whole batch shares."""
    problem, settings, old = run.problem, run.settings, run.state.parameters
    network = problem.network
    batch = problem.batch(run.state.epoch, run.state.cursor)
    masks = masks_of(run)

    def loss(parameters):
        a = batch.inputs
        for k, (w, b) in enumerate(zip(*network.unpack(parameters), strict=True)):
            z = a @ w + b
            a = network.layers[k].activation.f(z)
            a = a * masks[k] / (1 - settings.dropout) if k < len(masks) else a
        return problem.loss.per_point(z, a, batch.targets)

    def penalty(parameters):
        w = parameters[network.is_weight]
        return settings.l1 * np.abs(w).sum() + settings.l2 * (w**2).sum() / 2

    gradient = _slope(lambda each: loss(each).mean() + penalty(each), old)
    lr = settings.lr * settings.decay ** (run.state.epoch // settings.decay_every)
    values = {"L": loss(old).mean(), "penalty": penalty(old), "n": len(batch.rows), "η": lr}
    new = step(problem, run.state)[0].parameters
    for k, name in enumerate(parameter_names(network)):
        values |= {name: old[k], f"∂L/∂{name}": gradient[k]}
        values |= {f"new {name}": new[k], f"Δ{name}": new[k] - old[k]}
    return values


def _with_values(symbols, values):
    """None if the formula has words, or leaves terms out."""
    names = sorted((name for name in values if name in symbols), key=len, reverse=True)
    known = f"(?<![a-z])(?:{'|'.join(map(re.escape, names))})(?![a-z₀-₉⁽])"
    text = re.sub(known, lambda found: f"({values[found[0]]})", symbols) if names else symbols
    rest = re.sub(r"tanh|cosh|exp|ln|max\(|min\(|step|e[-−+]\d", "", text)
    return None if re.search(r"[^\d\s.,()+\-−·/²|>]", rest) else text


def lines_of(f, part):
    for phase in PHASES:
        yield from all_formulas(f, phase, part)
    for phase in (None, *PHASES):
        yield from key_formulas(f, phase, part)


@np.errstate(all="ignore")
def assert_every_line_is_true(run, parts):
    """Its name stands for its value, and both its symbols and its digits work out to that."""
    problem = run.problem
    network = problem.network
    update = Explanation.of(problem, run.state)
    chosen = [
        each[k]
        for each in (range(network.size), all_neurons(network))
        for k in np.unique(np.linspace(0, len(each) - 1, parts).astype(int))
    ]
    batch = update.trace.batch.rows
    shared = update_values(run)
    rows = set()  # outside the batch
    if problem.rule.descends:
        rows = {*problem.validation.rows[:1], *np.setdiff1d(problem.training.rows, batch)[:1]}
    named = worked = 0
    for row in {batch[0], batch[-1], *rows}:
        values = shared | point_values(run, row)
        point = update.point(row)
        if row in batch:
            for name in parameter_names(network):
                values[f"this point's share of ∂L/∂{name}"] = values[f"∂loss/∂{name}"] / len(batch)
        for n in (Notation(all_digits=True), Notation(), Notation(terms=1)):
            f = PointFormulas(update, point, n)
            lines = {line for part in (None, *chosen) for line in lines_of(f, part)}
            for line in (line for line in lines if isinstance(line, Formula)):
                if line.numbers:
                    assert_adds_up(line.numbers, line.value, n.all_digits)
                true = pytest.approx(line.value, rel=1e-5, abs=1e-7)
                for name in line.name.split(" = "):
                    assert name in values or not re.match(_MUST_BE_KNOWN, name), line
                    assert name not in values or values[name] == true, line
                    named += name in values
                for symbols in line.symbols.split(" = ") if n.all_digits else ():
                    # The long form of the loss has no digits left when a is almost 0 or 1.
                    extreme = line.name == "loss" and not 1e-9 < line.value < 15
                    if (text := _with_values(symbols, values)) and not extreme:
                        assert calculator(text) == true, line
                        worked += 1
    assert named >= 20 and worked >= 5
