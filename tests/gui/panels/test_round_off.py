import re

import numpy as np
import pytest
from PySide6.QtWidgets import QWidget

from perceptron_gui.analysis.explain.explanation import PHASES
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.gui.state.frame import Frame
from tests.gui.panels.on_diagram import OnDiagram, number
from tests.gui.panels.scenes import load


def test_the_bias_of_centred_data_reads_nearly_0_until_all_digits_are_asked_for(user):
    x = np.random.default_rng(0).normal(size=(30, 1))
    load(user, Dataset.from_arrays(x, np.exp(x[:, 0]), task="regression"), steps=7, validation=0)
    on = OnDiagram(user)
    on.open_formulas()
    assert 0 < abs(on.parameters[1]) < 1e-15
    assert on.label(1).text == "b ≈ 0" and "+ (≈ 0)" in on.formula
    assert "round-off" in on.panel.formulas.card.toolTip()
    on.more("digits")
    assert abs(number(on.label(1).text) / on.parameters[1] - 1) < 0.01 and "≈" not in on.formula
    on.more("digits")
    on = OnDiagram(user, "backward")
    on.click(1)
    assert on.label(1).text == "∂L/∂b ≈ 0" and " ≈ 0" in on.formula
    assert "= ≈" not in on.formula


def test_a_vanishing_gradient_is_small_but_is_not_round_off():
    settings = Settings.of(hidden=(3,) * 8, activation="sigmoid")
    run = Run.start(settings, generate(Recipe(name="moons"), 42))
    parameters = np.random.default_rng(0).normal(0, 0.02, run.problem.network.size)
    frame = Frame.of(run.with_parameters(parameters))
    assert 0 < np.abs(frame.trace.gradient).min() < 1e-15 and not frame.round_off


def test_a_tiny_weight_on_a_huge_input_is_not_round_off():
    points = Dataset.from_arrays([[1e12, 1], [-1e12, 2]], [1, 0])
    settings = Settings.of(standardize=False, weights=[[[1e-14], [1e-17]]], biases=[[1]])
    assert Frame.of(Run.start(settings, points)).round_off == {1e-17}


def exact_line():
    x = np.random.default_rng(0).normal(size=(30, 1))
    return Dataset.from_arrays(x, 2 * x[:, 0] + 1, task="regression")


@pytest.mark.parametrize("data", ["xor", exact_line()], ids=["xor", "exact fit"])
def test_no_round_off_is_shown_as_a_value_after_long_training(user, painted, data):
    load(user, data, steps=3000)
    user.finish_jobs()
    for phase in (None, *PHASES):
        for part in (None, Neuron(0, 0), *range(user.run.problem.network.size)):
            user.controller.view.choose(phase=phase, part=part)
            user.settle()
            user.window.grab()
            shown = (each for each in user.window.findChildren(QWidget) if each.isVisible())
            painted.update(each.text() for each in shown if hasattr(each, "text"))
            painted.update(label.text for label in user.view("network").diagram.labels)
    values = {text for text in painted if not re.fullmatch(r"1e[−-]\d+", text)}  # but for ticks
    assert any("≈ 0" in text for text in values)
    assert {text for text in values if re.search(r"\de[−-](1[3-9]|[2-9]\d|\d{3})", text)} == set()
