"""A sigmoid or a perceptron for each class, chosen and watched in the window."""

import pytest

from perceptron_gui.analysis.explain.explanation import PHASES
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.panel_names import VIEWS


def in_force(user):
    settings = user.run.settings.in_force(len(user.run.dataset.classes))
    return settings["output"], settings["optimizer"]


@pytest.mark.parametrize("data", ["three-classes", "digits"])
@pytest.mark.parametrize("choice", [("output", "step"), ("optimizer", "perceptron")])
def test_the_step_function_and_the_perceptron_rule_choose_each_other(user, data, choice):
    user.controller.loader.load_recipe(Recipe.of(name=data))
    user.set(*choice)
    assert in_force(user) == ("step", "perceptron")
    user.train(600)
    assert user.controller.clock.frame.score.metric > 0.65
    user.set("hidden", (4,))
    assert in_force(user) == ("softmax", "sgd")


def test_squared_error_chooses_sigmoids_and_softmax_chooses_cross_entropy(user):
    user.set("name", "three-classes")
    user.set("loss", "squared-error")
    assert in_force(user) == ("sigmoid", "sgd")
    user.set("output", "softmax")
    assert user.run.problem.loss_name == "cross-entropy"


@pytest.mark.parametrize(("output", "hidden"), [("step", ()), ("sigmoid", (3,))])
def test_every_view_and_phase_shows_them(user, output, hidden):
    user.set("name", "three-classes")
    user.set("hidden", hidden)
    user.set("output", output)
    user.train(5)
    for name in VIEWS:
        user.view(name)
    for phase in PHASES:
        user.phase(phase)
    assert user.run.problem.network.activations[-1] == output
    assert user.options.phase == "update" and not user.toast
