"""The Step tab's numbers, against hand calculation and against a pocket calculator."""

import math

import numpy as np
import pytest

from perceptron_gui.analysis.explain.explanation import PHASES, Explanation
from perceptron_gui.analysis.explain.formulas import formulas
from perceptron_gui.analysis.explain.notation import Formula, fixed, linear, short
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from tests.calculator import assert_adds_up

MODELS = {
    "one unit": ("blobs", {}),
    "squared error": ("blobs", {"loss": "squared-error", "batch_size": 4, "l1": 0.01, "l2": 0.1}),
    "confidently wrong": ("blobs", {"weights": [[[-9], [-9]]], "lr": 1e-3}),
    "tanh output": ("moons", {"output": "tanh", "optimizer": "momentum", "bias": False}),
    "perceptron": ("xor", {"optimizer": "perceptron"}),
    "2-4-2-1": ("circles", {"hidden": (4, 2), "optimizer": "adam", "decay": 0.5, "decay_every": 1}),
    "every activation": (
        "moons",
        {"hidden": (2,) * 5, "activation": "step,relu,leaky-relu,identity,sigmoid"},
    ),
    "three classes": ("three-classes", {"hidden": 3, "optimizer": "rmsprop"}),
    "large softmax": ("three-classes", {"weights": [[[400, 0, -400], [-300, 0, 9]]]}),
    "wide": ("spirals", {"hidden": (20, 20), "features": "x1,x2,x1*x2,sin(x1),1"}),
}


def started(name, steps=3):
    data, settings = MODELS[name]
    return Run.start(Settings.of(**settings), generate(Recipe.of(name=data), 1)).advance(steps)


def explained(run):
    return Explanation.of(run.problem, run.state)


def by_hand(**settings):
    data = Dataset.from_arrays([[1, 2], [-1, 0.5]], [1, 0])
    given = {"weights": [[[1], [1]]], "standardize": False, **settings}
    return explained(Run.start(Settings.of(**given), data))


def test_the_by_hand_example_reads_as_on_paper():
    lines = [str(line) for stage in PHASES for line in formulas(by_hand(), stage, 0, 0)]
    assert lines[:2] == [
        "z = w₁·x₁ + w₂·x₂ + b = 1 × 1 + 1 × 2 + 0 = 3",
        "a = 1 / (1 + exp(−z)) = 1 / (1 + exp(−3)) = 0.9525741",
    ]
    assert "L = Σ loss / n = (0.0485874 + 0.474077) / 2 = 0.2613322" in lines
    assert [line.split(" = ")[-1] for line in lines[-3:]] == [
        "1.0212483",
        "0.9953041",
        "−0.0165057",
    ]


@pytest.mark.parametrize("name", MODELS)
def test_a_calculator_gets_every_formula_from_its_digits(name):
    update = explained(started(name))
    size, worked = update.problem.network.size, 0
    for parameter in np.unique(np.linspace(0, size - 1, 9).astype(int)):
        for stage in PHASES:
            for point in {0, update.size // 2, update.size - 1}:
                for line in formulas(update, stage, point, int(parameter)):
                    if isinstance(line, Formula) and line.numbers:
                        assert_adds_up(line)
                        worked += 1
    assert worked >= 20


@pytest.mark.parametrize("name", MODELS)
def test_the_new_values_are_those_that_training_reaches(name):
    run = started(name)
    columns = {column.title: column.values for column in explained(run).parameter_columns()}
    assert np.array_equal(columns["new value"], run.advance(1).state.parameters)
    assert np.array_equal(columns["old value"] + columns["change"], columns["new value"])


@pytest.mark.parametrize("name", ["one unit", "squared error", "2-4-2-1", "three classes"])
def test_the_shares_and_the_penalty_add_up_to_the_gradient(name):
    update = explained(started(name))
    columns = {column.title: column.values for column in update.parameter_columns()}
    totals = [update.shares(p).sum() for p in range(update.problem.network.size)]
    assert totals + columns.get("penalty", np.zeros(1)) == pytest.approx(columns["gradient"])


def test_the_chain_rules_factors_multiply_to_the_share():
    update = explained(started("2-4-2-1"))
    columns = {c.title: c.values for c in update.point_columns(update.weight_index(1, 2, 1))}
    chain = columns["∂loss/∂a2[2]"] * columns["f′(z2[2])"] * columns["a1[3]"]
    assert chain / update.size == pytest.approx(columns["share of W2[3,2]"])


def test_only_squared_error_has_a_slope_column():
    assert "f′(z)" not in [column.title for column in by_hand().point_columns(0)]
    update = by_hand(loss="squared-error", weights=[[[-4], [-4]]])
    columns = {column.title: column.values for column in update.point_columns(0)}
    assert columns["a − y"][0] == pytest.approx(-1, abs=1e-4)
    assert columns["f′(z)"][0] == pytest.approx(math.exp(-12), rel=1e-4)


def test_the_perceptron_rule_says_right_or_wrong_and_corrects():
    right = by_hand(optimizer="perceptron", shuffle=False)
    assert formulas(right, "loss", 0, 0)[-1].startswith("Right")
    wrong = by_hand(optimizer="perceptron", shuffle=False, weights=[[[-1], [0]]])
    assert formulas(wrong, "loss", 0, 0)[-1].startswith("Wrong")
    assert str(formulas(wrong, "backward", 0, 0)[1]) == (
        "Δw₂ = lr·(y − ŷ)·x₂ = 0.1 × (1 − 0) × 2 = 0.2"
    )


def test_overflow_is_shown_and_raises_nothing():
    update = by_hand(output="identity", optimizer="adam", weights=[[[1e308], [1e308]]])
    lines = [str(line) for stage in PHASES for line in formulas(update, stage, 0, 0)]
    assert lines[0].endswith("= ∞")
    assert len(update.point_columns(0)) > len(update.parameter_columns())


def test_numbers_keep_their_digits():
    assert [short(v) for v in (0.1, -0.0, 100.0, -2.5e-10, 1e20)] == [
        "0.1",
        "0",
        "100",
        "−2.5e−10",
        "1e+20",
    ]
    assert fixed(-0.5) == "−0.5000000"
    assert linear([-2, 0.5, -1], ["x", "y", ""]) == "−2·x + 0.5·y − 1"
