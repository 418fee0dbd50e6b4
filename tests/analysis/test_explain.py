"""The numbers of one update, against hand calculation, differences and a pocket calculator."""

import math

import numpy as np
import pytest

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.explain.explanation import PHASES, Explanation
from perceptron_gui.analysis.explain.formulas import PointFormulas
from perceptron_gui.analysis.explain.notation import Formula, Notation, fixed, rounded, short
from perceptron_gui.analysis.explain.phases import all_formulas, key_formulas
from perceptron_gui.analysis.explain.tables import parameter_columns, point_columns
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from tests.calculator import assert_adds_up, calculator
from tests.shapes import iris, predicted_at, quantities, words
from tests.textbook import (
    assert_every_line_is_true,
    lines_of,
    parameter_names,
    point_values,
    update_values,
)


def five_classes():
    return Dataset.from_arrays(np.random.default_rng(0).normal(size=(15, 2)), list("abcde") * 3)


def fractions():
    return Dataset.from_arrays([[-2], [0], [1], [2]], [0.9, 0, 1, 0.25], task="regression")


MODELS = {
    "one neuron": ("badly-scaled", {}),
    "squared error": ("blobs", {"loss": "squared-error", "batch_size": 4, "l1": 0.01, "l2": 0.1}),
    "one at a time": ("moons", {"hidden": 2, "batch_size": 1, "standardize": False}),
    "short last batch": ("xor", {"hidden": 2, "batch_size": 3, "l2": 0.1}),
    "confidently wrong": ("blobs", {"weights": [[[-9], [-9]]], "lr": 1e-3}),
    "tanh output": ("moons", {"output": "tanh", "optimizer": "momentum", "bias": False}),
    "perceptron": ("xor", {"optimizer": "perceptron", "init": "large"}),
    "2-4-2-1": ("circles", {"hidden": (4, 2), "optimizer": "adam", "decay": 0.5, "decay_every": 1}),
    "every activation": (
        "moons",
        {"hidden": (2,) * 5, "activation": "step,relu,leaky-relu,identity,sigmoid"},
    ),
    "three classes": ("three-classes", {"hidden": 3, "optimizer": "rmsprop", "batch_size": 16}),
    "large softmax": ("three-classes", {"weights": [[[400, 0, -400], [-300, 0, 9]]]}),
    "three sigmoids": ("three-classes", {"output": "sigmoid", "class_weight": "balanced"}),
    "large sigmoids": (
        "three-classes",
        {"output": "sigmoid", "weights": [[[9, 0, -9], [-7, 0, 9]]]},
    ),
    "Nielsen": (five_classes(), {"hidden": 3, "output": "sigmoid", "loss": "squared-error"}),
    "five sigmoids": (five_classes(), {"output": "sigmoid"}),
    "five perceptrons": (five_classes(), {"optimizer": "perceptron", "init": "large"}),
    "wide": ("spirals", {"hidden": (12, 11), "features": "x1,x2,x1*x2,sin(x1),1"}),
    "dropout": ("moons", {"hidden": (4, 3), "activation": "tanh,sigmoid", "dropout": 0.4}),
    "dropped ReLUs": (
        "bumps",
        {"hidden": 5, "activation": "relu", "dropout": 0.5, "batch_size": 4},
    ),
    "fractions": (fractions(), {"output": "sigmoid", "loss": "cross-entropy"}),
    "far fractions": (
        fractions(),
        {"output": "sigmoid", "loss": "cross-entropy", "weights": [[[30]]], "lr": 1e-3},
    ),
    "line": ("line", {}),
    "raw cubic": ("sine", {"features": "x1,x1^2,x1^3", "standardize": False, "lr": 1e-3}),
    "bumps": ("bumps", {"hidden": 3, "batch_size": 4}),
    "sigmoid values": ("plane", {"output": "sigmoid"}),
    "three targets": (quantities(4, 3), {"hidden": 2, "columns_off": ["size 1"]}),
    "two raw targets": (quantities(1, 2), {"standardize": False, "lr": 0.01}),
    "ten columns": (quantities(10), {"bias": False}),
    "iris": (iris(), {"hidden": 2, "standardize": False}),
}
ALL_DIGITS = Notation(all_digits=True)


def started(name, steps=3):
    data, settings = MODELS[name]
    dataset = generate(Recipe.of(name=data), 1) if isinstance(data, str) else data
    return Run.start(Settings.of(**settings), dataset).advance(steps)


def explained(run):
    return Explanation.of(run.problem, run.state)


def by_hand(steps=0, **settings):
    data = Dataset.from_arrays([[1, 2], [-1, 0.5]], [1, 0])
    given = {"weights": [[[1], [1]]], "standardize": False, **settings}
    return explained(Run.start(Settings.of(**given), data).advance(steps))


def written(update, phase, part=None, row=0, n=ALL_DIGITS, lines=all_formulas):
    return [
        n.text(line) for line in lines(PointFormulas(update, update.point(row), n), phase, part)
    ]


def by_title(columns):
    return {column.title: column.values for column in columns}


def test_the_by_hand_example_reads_as_on_paper():
    lines = [line for phase in PHASES for line in written(by_hand(), phase)]
    assert lines[:2] == [
        "z = w₁·x₁ + w₂·x₂ + b = 1 × 1 + 1 × 2 + 0 = 3",
        "a = 1 / (1 + exp(−z)) = 1 / (1 + exp(−3)) = 0.9525741",
    ]
    assert "L = (the sum over all points) / n = (0.0485874 + 0.474077) / 2 = 0.2613322" in lines
    assert "δ = a − y = 0.9525741 − 1 = −0.0474259" in lines
    assert lines[-3] == "new w₁ = w₁ − η·∂L/∂w₁ = 1 − 0.1 × (−0.2124833) = 1.0212483"
    assert [line.split(" = ")[-1] for line in lines[-2:]] == ["0.9953041", "−0.0165057"]


@pytest.mark.parametrize(
    ("lr", "n", "expected"),
    [
        (0.1, Notation(), "1 − 0.1 × (−0.212) = 1.021"),
        (1e-3, Notation(), "1.0000 − 0.001 × (−0.212) = 1.0002"),
        (1e-8, ALL_DIGITS, "1.000000000 − 1e−8 × (−0.2124833) = 1.000000002"),
        (1e-6, Notation(digits=5), "1 − 1e−6 × (−0.212) = 1.000"),
    ],
)
def test_a_small_update_gets_the_digits_that_show_it_if_they_can_be_trusted(lr, n, expected):
    line, _gradient = written(by_hand(lr=lr), "update", 0, n=n, lines=key_formulas)
    assert line == f"new w₁ = w₁ − η·∂L/∂w₁ = {expected}"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (-0.92004, -0.92017, ("−0.9200", "−0.9202")),
        (123456.71, 123456.74, ("123456.71", "123456.74")),
        (2.5001e-9, 2.5004e-9, ("2.5001e−9", "2.5004e−9")),
        (0.92004, 0.92004, ("0.920", "0.920")),
        (1e308, math.inf, ("1e308", "∞")),
    ],
)
def test_a_value_before_and_after_a_change(old, new, expected):
    assert Notation().before_and_after(old, new) == expected


def test_several_perceptrons_show_one_that_is_corrected():
    data = Dataset.from_arrays([[1, 2], [0, 1], [1, 0]], ["cat", "dog", "fox"])
    given = {"weights": [[[3, -1, 1], [0, 0, 0]]], "standardize": False, "shuffle": False}
    update = explained(Run.start(Settings.of(optimizer="perceptron", lr=1, **given), data))
    assert written(update, "backward", lines=key_formulas) == [
        "Δw₂₃ = η·(y₃ − ŷ₃)·x₂ = 1 × (0 − 1) × 2 = −2",
        "A mistake. The perceptrons with ŷ ≠ y are corrected: fox.",
    ]
    assert written(update, "loss", Neuron(0, 1), lines=key_formulas)[0].startswith("ŷ₂ = step(z₂)")


def test_the_loss_of_several_sigmoids_always_shows_the_true_class_s_term():
    update = explained(started("five sigmoids"))
    assert written(update, "loss", row=2)[0].startswith(
        "loss = −ln(1 − a₁) + … − ln(a₃) + … − ln(1 − a₅) = "
    )


def test_one_points_share_becomes_the_gradient_in_three_digits():
    assert written(by_hand(), "backward", 0, n=Notation(), lines=key_formulas) == [
        "this point's share of ∂L/∂w₁ = δ·x₁ / n = (−0.0474) × 1 / 2 = −0.0237",
        "∂L/∂w₁ = the sum over all points = (−0.0237) + (−0.189) = −0.212",
    ]


@pytest.mark.parametrize("name", MODELS)
def test_every_line_is_true(name):
    assert_every_line_is_true(started(name), parts=5)


@pytest.mark.parametrize("all_digits", [False, True])
@pytest.mark.parametrize("name", [*MODELS, "digits"])
def test_every_line_adds_up_in_float32(name, all_digits):
    if name == "digits":
        settings = Settings.of(hidden=16, optimizer="adam", lr=0.02, l2=1e-4, standardize=False)
        dataset, steps = generate(Recipe.of(name="digits", points=60), 1), 60
    else:
        settings, dataset, steps = started(name).settings, started(name).dataset, 3
    run = Run.start(settings.changed(dtype="float32"), dataset).advance(steps)
    update, n = explained(run), Notation(all_digits, digits=run.problem.precision.digits)
    parts = np.linspace(0, run.problem.network.size - 1, 4).astype(int).tolist()
    lines = {
        line
        for row in update.trace.batch.rows[:4]
        for part in (None, *parts)
        for line in lines_of(PointFormulas(update, update.point(row), n), part)
        if isinstance(line, Formula) and line.numbers
    }
    assert len(lines) > 5
    for line in lines:
        assert_adds_up(line.numbers, line.value, all_digits, "float32")


@pytest.mark.parametrize("name", MODELS)
def test_every_column_holds_what_its_title_says(name):
    run = started(name)
    update, network = explained(run), run.problem.network
    shared, rows = update_values(run), update.trace.batch.rows
    for place in {0, len(rows) - 1}:
        with np.errstate(all="ignore"):
            values = shared | point_values(run, rows[place])
        values |= {
            f"share of {p}": values[f"∂loss/∂{p}"] / len(rows) for p in parameter_names(network)
        }
        wrong = any(value for name, value in values.items() if " − ŷ" in name)
        values["Answer"] = "wrong" if wrong else "right"
        label = run.dataset.labels[rows[place]]
        if run.settings.class_weight:
            labels = run.problem.training.labels
            values["class weight"] = len(labels) / (len(set(labels)) * (labels == label).sum())
        for parameter in range(0, network.size, 1 + network.size // 12):
            for column in point_columns(update, parameter):
                true = values[column.title]
                true = true if isinstance(true, str) else pytest.approx(true, rel=1e-5, abs=1e-7)
                assert column.values[place].item() == true, column.title


def test_the_raw_columns_are_the_points_themselves():
    update = explained(started("one neuron"))
    columns, points = by_title(point_columns(update, 0)), update.problem.dataset.points
    x = np.column_stack([columns["x₁"], columns["x₂"]])
    assert np.array_equal(x, points[update.trace.batch.rows])
    assert columns["u₁"] == pytest.approx((x[:, 0] - x[:, 0].mean()) / x[:, 0].std())


@pytest.mark.parametrize("name", MODELS)
def test_the_new_values_are_those_that_training_reaches(name):
    run = started(name)
    columns = by_title(parameter_columns(explained(run)))
    assert np.array_equal(columns["new value"], run.advance(1).state.parameters)
    assert np.array_equal(columns["old value"] + columns["change"], columns["new value"])


@pytest.mark.parametrize("name", [name for name in MODELS if "perceptron" not in name])
def test_the_shares_and_the_penalty_add_up_to_the_gradient(name):
    update = explained(started(name))
    columns, size = by_title(parameter_columns(update)), update.problem.network.size
    points = [
        PointFormulas(update, update.point(row), Notation()) for row in update.trace.batch.rows
    ]
    for p in range(0, size, 1 + size // 12):
        total = sum(f.share(p).value for f in points) + columns.get("penalty", np.zeros(size))[p]
        assert total == pytest.approx(columns["gradient"][p])


@pytest.mark.parametrize("name", MODELS)
def test_no_two_parameters_share_a_symbol(name):
    network = started(name, 0).problem.network
    names = [symbols.parameter(network, index) for index in range(network.size)]
    assert names == parameter_names(network) and len(set(names)) == network.size


def test_a_validation_point_has_its_pass_but_no_share():
    update = explained(started("2-4-2-1"))
    row = update.problem.validation.rows[0]
    for lines in (all_formulas, key_formulas):
        text = "\n".join(written(update, "backward", 0, row, lines=lines))
        assert f"Point {row + 1} is not in this batch" in text and "this point" not in text


def test_a_hidden_delta_names_the_weights_that_it_comes_back_through():
    [delta, _slope] = written(
        explained(started("2-4-2-1")), "backward", Neuron(0, 2), lines=key_formulas
    )
    assert delta.startswith("δ₃⁽¹⁾ = (δ₁⁽²⁾·w₃₁⁽²⁾ + δ₂⁽²⁾·w₃₂⁽²⁾)·f′(z₃⁽¹⁾) = ")


def test_only_squared_error_has_a_slope_column():
    assert "f′(z)" not in by_title(point_columns(by_hand(), 0))
    columns = by_title(point_columns(by_hand(loss="squared-error", weights=[[[-4], [-4]]]), 0))
    assert columns["a − y"][0] == pytest.approx(-1, abs=1e-4)
    assert columns["f′(z)"][0] == pytest.approx(math.exp(-12), rel=1e-4)


def test_the_perceptron_rule_says_right_or_wrong_and_corrects():
    right = by_hand(optimizer="perceptron", shuffle=False)
    assert written(right, "loss")[-1].startswith("Right")
    wrong = by_hand(optimizer="perceptron", shuffle=False, weights=[[[-1], [0]]])
    assert written(wrong, "loss")[-1].startswith("Wrong")
    assert written(wrong, "backward")[1] == "Δw₂ = η·(y − ŷ)·x₂ = 0.1 × (1 − 0) × 2 = 0.2"


@pytest.mark.parametrize("name", ["line", "raw cubic", "two raw targets", "ten columns"])
def test_the_fitted_equation_gives_the_prediction(name):
    run = started(name, 20)
    point, last = run.dataset.points[:1], len(run.dataset.target_names) - 1
    left, right = written(explained(run), None, Neuron(0, last), lines=key_formulas)[1].split(" = ")
    inputs = zip(run.problem.input_names, run.problem.features_at(point)[0], strict=True)
    for symbol, value in reversed(list(inputs)):
        right = right.replace(symbol, f"({value})")
    assert left == f"predicted {run.dataset.target_names[last]}"
    rounding = 5e-8 * (1 + np.abs(run.problem.features_at(point)).sum())  # of seven decimals
    assert calculator(right) == pytest.approx(predicted_at(run, point)[0, last], abs=rounding)


def test_a_word_column_stands_in_brackets_in_a_formula():
    update = explained(Run.start(Settings.of(), words()).advance(3))
    assert "·(sky=rain) " in written(update, None, lines=key_formulas)[1]
    assert written(update, "forward")[0].startswith("u₁ = ((sky=rain) − μ) / σ = ")


def test_each_target_has_columns_of_its_own():
    titles = [column.title for column in point_columns(explained(started("three targets")), 0)]
    assert len(set(titles)) == len(titles) and "a₃⁽²⁾ − y₃" in titles


def test_a_slow_decay_is_not_rounded_to_none():
    update = by_hand(1000, decay=0.9999, decay_every=1, epochs=None)
    assert written(update, "update", n=Notation())[0].endswith("= 0.1 × 0.9999^1000 = 0.0905")


def test_the_formula_beside_the_weights_gives_no_line_for_round_off():
    assert written(by_hand(), None, lines=key_formulas)[1] == "The boundary is 1·x₁ + 1·x₂ + 0 = 0"
    update = by_hand(weights=[[[1e-17], [-3e-17]]])
    assert written(update, None, lines=key_formulas)[1] == "The model is undecided everywhere."


@pytest.mark.parametrize(
    "model",
    [{"weights": [[[1e308], [1e308]]]}, {"hidden": 1, "weights": [[[1e308], [1e308]], [[1e308]]]}],
)
def test_overflow_is_shown_and_raises_nothing(model):
    update = by_hand(output="identity", activation="relu", optimizer="adam", l2=0.1, **model)
    for n in (ALL_DIGITS, Notation()):
        lines = [n.text(line) for line in lines_of(PointFormulas(update, update.point(0), n), 0)]
        assert lines[0].endswith("= ∞")
    assert point_columns(update, 0) and parameter_columns(update)


def test_numbers_keep_their_digits():
    values = (0.1, -0.0, 100.0, -2.5e-10, 1e20)
    assert " ".join(map(short, values)) == "0.1 0 100 −2.5e−10 1e20"
    assert " ".join(map(rounded, values)) == "0.1 0 100 −2.5e−10 1e20"
    inexact = (0.99996, 0.10004, -1000.4, 123456.0, 1.00004e-5)
    assert " ".join(map(rounded, inexact)) == "1.00 0.100 −1000 123456 1.00e−5"
    assert fixed(-0.5) == "−0.5000000"
    assert Notation().linear([-2, 0.5, -1], ["x", "y", ""]) == "−2·x + 0.5·y − 1"


@pytest.mark.parametrize("place", [2, 20])
def test_a_huge_batch_is_explained_truly_from_the_first_points_of_its_trace(place, monkeypatch):
    settings = Settings.of(hidden=3, l2=0.1, class_weight="balanced")
    run = Run.start(settings, generate(Recipe.of(name="moons", points=40), 1)).advance(2)
    whole = Explanation.of(run.problem, run.state)
    monkeypatch.setattr("perceptron_gui.core.training.TRACE_VALUES", 5 * 4)
    cut = Explanation.of(run.problem, run.state)
    for full, first in zip(point_columns(whole, 1), point_columns(cut, 1), strict=True):
        np.testing.assert_allclose(first.values, full.values[:5])
    row = int(run.problem.training.rows[place])
    f, g = (PointFormulas(update, update.point(row), Notation()) for update in (whole, cut))
    assert g.batch_loss().value == pytest.approx(f.batch_loss().value)
    assert g.share(1).value == pytest.approx(f.share(1).value)
    assert calculator(g.gradient(1).numbers) == pytest.approx(f.gradient(1).value, abs=1e-3)
