"""Figures against hand calculation, and what the lessons say beyond the run on screen."""

import math

import numpy as np
import pytest

from perceptron_gui.analysis.neurons.health import neuron_health
from perceptron_gui.core.run import Run
from perceptron_gui.lessons.catalogue import built_in
from perceptron_gui.lessons.conditions import Condition
from perceptron_gui.lessons.figures import OF_A_RUN, OF_THE_WINDOW, LessonState, value_of
from perceptron_gui.lessons.setup import Setup


def opening(name, number, **changes):
    setup = built_in()[name].stages[number - 1].setup
    return Run.start(setup.settings.changed(**changes), setup.dataset)


def test_figures_agree_with_a_hand_calculation():
    before = opening("one-step", 3)
    scene = LessonState(before.advance(1), before, selected=1)
    a1, a2 = 1 / (1 + math.exp(-3)), 1 / (1 + math.exp(0.5))
    expected = {
        "before_point1_a": a1,
        "start_selected_z": -0.5,
        "selected_x2": 0.5,
        "before_point2_delta": a2,
        "before_loss": -(math.log(a1) + math.log(1 - a2)) / 2,
        "before_gradient_w2": ((a1 - 1) * 2 + a2 * 0.5) / 2,
        "w1": 1.0212483,
        "w2": 0.9953041,
        "b": -0.0165057,
        "selected": 2,
        "class1_found": 1,
    }
    assert {name: value_of(name, scene) for name in expected} == pytest.approx(expected, abs=1e-7)
    assert (round(-math.log(a1), 3), round(-math.log(1 - a2), 3)) == (0.049, 0.474)


def test_figures_of_any_layer_agree_with_a_hand_calculation():
    setup = Setup.of(
        {
            "rows": [[1, 2, 1], [-1, 3, 0]],
            "standardize": False,
            "hidden": [2],
            "activation": "relu",
            "batch_size": 1,
            "shuffle": False,
            "weights": [[[0.5, 2], [1, -0.5]], [[-0.8], [0.4]]],
            "biases": [[-0.5, 0.5], [-0.1]],
        }
    )
    run = Run.start(setup.settings, setup.dataset)
    a1, a2 = 1 / (1 + math.exp(1.1)), 1 / (1 + math.exp(1.7))
    expected = {
        "w2": 1,
        "w1_2": 2,
        "layer1_w2_2": -0.5,
        "b2": 0.5,
        "layer2_w2": 0.4,
        "layer2_b": -0.1,
        "point1_layer1_z2": 1.5,
        "point1_layer2_a": a1,
        "point1_loss": -math.log(a1),
        "point1_layer1_delta2": (a1 - 1) * 0.4,
        "gradient_w2_2": (a1 - 1) * 0.4 * 2,
        "gradient_layer2_w2": (a1 - 1) * 1.5,
        "gradient_layer1_b1": (a1 - 1) * -0.8,
        "selected_layer1_z2": -3,  # this point is not in the batch
        "selected_layer1_a2": 0,
        "selected_layer1_delta1": a2 * -0.8,
        "selected_layer1_delta2": 0,
    }
    scene = LessonState(run, run, selected=1)
    assert {name: value_of(name, scene) for name in expected} == pytest.approx(expected)
    for absent in ("w3", "w1_3", "layer3_b", "point1_z2", "point1_layer3_a", "point3_loss"):
        assert math.isnan(value_of(absent, scene))


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("w1 == 1", True),
        ("w1==w2", True),
        ("point1_z == 3 * w1", True),
        ("point2_z >= -5e-1", True),
        ("point2_z > -0.5", False),
        ("loss ~= 0.26", True),
        ("loss ~= 0.25", False),
        ("b != 1", True),
        ("validation_loss != 1", False),
        ("pin_loss < 1", False),
        ("point3_z < 1", False),
    ],
)
def test_conditions(text, holds):
    run = opening("one-step", 3)
    assert Condition.parse(text).holds(LessonState(run, run)) is holds


@pytest.mark.parametrize("name", ["xor", "perceptron-rule", "softmax"])
def test_every_figure_is_a_number_even_before_training(name):
    run = opening(name, 1)
    for figure in (*OF_A_RUN, *OF_THE_WINDOW, "selected_a", "point1_delta", "gradient_w1"):
        assert isinstance(value_of(figure, LessonState(run, run)), float)


def test_long_steps_cross_the_valley_and_diverge_only_beyond_its_limit():
    run = opening("learning-rate", 2)
    x = np.column_stack([run.dataset.points, np.ones(4)])
    curvatures, directions = np.linalg.eigh(x.T @ x / 4)
    assert 0.46 < 2 / curvatures[-1] < 0.51
    best = np.linalg.lstsq(x, run.dataset.labels.ravel())[0]
    for rate in (0.46, 0.51):
        run = opening("learning-rate", 2, lr=rate).complete()
        sides = np.sign(
            [(run.seek(k).state.parameters - best) @ directions[:, -1] for k in range(61)]
        )
        assert (sides[1:] == -sides[:-1]).all()


def test_steps_to_a_loss_are_those_of_a_plain_loop():
    run = opening("learning-rate", 2).complete()
    x, y = np.column_stack([run.dataset.points, np.ones(4)]), run.dataset.labels.ravel()
    w = np.array([0.5, -1])
    steps = 0
    while np.mean((x @ w - y) ** 2) / 2 > 0.01:
        w, steps = w - 0.25 * x.T @ (x @ w - y) / 4, steps + 1
    scene = LessonState(run, run, race=(run.seek(3), run))
    assert value_of("run2_steps_to_loss_0.01", scene) == steps
    assert np.isnan(value_of("run1_steps_to_loss_0.01", scene))
    assert value_of("run2_start_w1", scene) == 0.5
    assert not Condition.parse("stopped == 1").holds(scene)
    batches = opening("mini-batches", 2, batch_size=4).complete()
    scene = LessonState(batches, batches)
    assert value_of("steps_to_loss_0.4", scene) == 5 * value_of("epochs_to_loss_0.4", scene) > 0


def test_a_layers_rms_is_that_of_a_plain_forward_pass():
    run = opening("initialisation", 1)
    weights = run.problem.network.unpack(run.state.parameters)[0]
    z = np.maximum(run.problem.training.inputs @ weights[0], 0) @ weights[1]
    scene = LessonState(run, run)
    assert value_of("layer2_z_rms", scene) == pytest.approx(np.sqrt(np.mean(z**2)), rel=0.05)
    assert np.isnan(value_of("layer9_z_rms", scene))


def test_about_one_relu_start_in_four_dies():
    runs = (opening("dying-relu", 4, start=k, epochs=60).complete() for k in range(1, 101))
    deaths = sum(run.score.metric == 0.5 for run in runs)
    assert 17 <= deaths <= 33


def test_who_is_on_the_flat_side_of_the_relu():
    def flat_labels(run):
        sample = run.problem.training
        z = run.problem.network.outputs(run.state.parameters, sample.inputs)[0][:, 0]
        return sample.labels[z <= 0].tolist()

    assert flat_labels(opening("dying-relu", 1)) == [1] * 100
    assert set(flat_labels(opening("dying-relu", 2, init="auto").complete())) == {0}


def test_about_half_of_the_deep_relu_neurons_are_off():
    run = opening("vanishing-gradients", 3, activation="relu")
    layers = neuron_health(run.problem, run.state.parameters)[:-1]
    assert 0.35 < np.mean([layer.flat_share for layer in layers]) < 0.65


def test_the_numbers_that_questions_give_away():
    assert opening("xor", 2).score.metric == 0.75
    assert opening("accuracy", 1).complete().score.metric == 0.9
    assert len(opening("accuracy", 2).problem.validation.rows) == 30


def test_raising_one_bias_shrinks_both_other_regions():
    before = opening("softmax", 3)
    after = before.with_parameters(np.array(built_in()["softmax"].stages[2].task.weights))
    grid = np.random.default_rng(0).uniform(-4, 4, (2000, 2))
    old, new = (
        np.bincount(run.problem.network.outputs(run.state.parameters, grid)[0].argmax(axis=1))
        for run in (before, after)
    )
    assert (new[1:] < old[1:]).all()
