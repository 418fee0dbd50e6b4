"""What the lessons on digits say beyond their `claims`, and the figures of pictures."""

from functools import cache

import numpy as np
import pytest

from perceptron_gui.core.history import Logged
from perceptron_gui.core.pictures import as_inputs, render_centred
from perceptron_gui.core.run import Run
from perceptron_gui.lessons.catalogue import built_in
from perceptron_gui.lessons.challenge import Challenge
from perceptron_gui.lessons.figures import LessonState, value_of
from perceptron_gui.lessons.setup import Setup


@cache
def opened(name, number):
    stage = built_in()[name].stages[number - 1]
    return stage, stage.setup.run(lambda share: None)


def figure(name, run, **window):
    return value_of(name, LessonState(run, run, **window))


def drawn(*strokes):
    return as_inputs(render_centred(strokes, (20, 20)))


def test_digits_get_the_defaults_for_pictures_unless_the_lesson_says_otherwise():
    settings = Setup.of({"data": "digits", "digits": [3, 8]}, {"l2": 0}).settings
    assert (settings.optimizer, settings.lr, settings.batch_size) == ("momentum", 0.2, 200)
    assert not settings.standardize and settings.l2 == 0
    assert Setup.of({"data": "digits", "optimizer": "adam"}).settings.lr == 0.005


def test_the_figures_of_pictures_agree_with_a_calculation_by_hand():
    run = opened("templates", 2)[1]
    rows, parameters = run.problem.validation.rows, run.state.parameters
    pictures = run.dataset.pictures_at(rows) / 255
    eights = run.dataset.labels[rows] == 1
    weights = parameters[:400].reshape(20, 20)
    bias = parameters[400]
    read = (pictures * weights).sum(axis=(1, 2)) + bias >= 0
    moved = (pictures[:, :, :-2] * weights[:, 2:]).sum(axis=(1, 2)) + bias >= 0
    assert figure("wrong_pictures", run) == np.sum(read != eights)
    assert figure("class3_as8", run) == np.sum(read & ~eights) != figure("class8_as3", run)
    assert figure("shift2_accuracy", run) == pytest.approx(np.mean(moved == eights))


def test_the_figures_of_pictures_are_the_same_once_a_class_is_renamed():
    stage, run = opened("templates", 3)
    renamed = run.edited(run.settings, run.dataset.renamed(0, "three"))
    drawing = drawn(*stage.strokes)
    assert figure("drawing_class", renamed, drawing=drawing) == 3
    for name in ("wrong_pictures", "class3_as8", "class3_as3", "shift2_accuracy"):
        assert figure(name, renamed) == figure(name, run)


def test_the_figures_of_pictures_do_not_exist_for_points():
    run = opened("bias", 1)[1]
    assert np.isnan([figure("wrong_pictures", run), figure("drawing_class", run)]).all()


def test_the_strongest_orange_is_where_only_an_8_has_ink():
    run = opened("templates", 2)[1]
    pictures, weights = run.dataset.points[np.arange(len(run.dataset))], run.state.parameters[:400]
    three, eight = (pictures[run.dataset.labels == k].mean(axis=0) for k in (0, 1))
    order = np.argsort(weights)
    assert (eight[order[-5:]] > 2 * three[order[-5:]]).all()
    assert (order[-5:] % 20 < 10).all()  # on the left
    assert np.mean(three[order[:30]] > eight[order[:30]]) > 0.75  # most of the strong blue
    corners = [0, 19, 380, 399]
    assert not pictures[:, corners].any() and not weights[corners].any()


def test_only_ink_in_the_openings_turns_the_3_into_an_8():
    stage, run = opened("templates", 3)
    tries = [(), stage.task.strokes, [[(0.75, 0.3), (0.75, 0.7)]], [[(0.35, 0.15), (0.65, 0.15)]]]
    read = [figure("drawing_class", run, drawing=drawn(*stage.strokes, *more)) for more in tries]
    assert read == [3, 8, 3, 3]


def test_the_perceptrons_template_is_the_second_picture_minus_the_first():
    run = opened("templates", 5)[1]
    three, eight = run.dataset.points[np.arange(2)]
    assert run.state.parameters[:400] == pytest.approx(-three)
    assert run.advance(1).state.parameters[:400] == pytest.approx(eight - three, abs=1e-6)


@pytest.mark.parametrize(
    ("pixels", "bias", "solves"),
    [([210], -0.1, True), ([230], -0.1, True), ([209, 210], -0.2, True), ([210], 0, False)],
)
def test_a_template_by_hand_is_judged(pixels, bias, solves):
    stage, run = opened("templates", 7)
    parameters = np.zeros(401)
    parameters[pixels], parameters[400] = 1, bias
    assert Challenge(run, stage.goal, stage.free).is_met(run.with_parameters(parameters)) is solves


def test_a_7_is_most_often_taken_for_a_9():
    run = opened("reading-digits", 1)[1].complete()
    wrong = {read: figure(f"class7_as{read}", run) for read in range(10) if read != 7}
    assert max(wrong, key=wrong.get) == 9


@pytest.mark.parametrize(("number", "digit"), [(4, 7), (5, 3)])
def test_the_given_drawings_are_read_right_at_first(number, digit):
    stage, run = opened("reading-digits", number)
    assert figure("drawing_class", run, drawing=drawn(*stage.strokes)) == digit


@pytest.mark.parametrize(
    ("changes", "best"),
    [
        ({}, (0, 0.9)),  # worse than ten templates
        ({"activation": "tanh"}, (0, 0.9)),
        ({"hidden": [16]}, (0.9, 0.938)),
        ({"hidden": [16], "activation": "relu"}, (0.94, 1)),
    ],
)
def test_sixteen_neurons_need_both_a_wide_first_layer_and_a_non_linear_function(changes, best):
    setup = built_in()["reading-digits"].stages[-1].setup
    run = Run.start(setup.settings.changed(**changes), setup.dataset).complete()
    assert best[0] < run.epochs[Logged.VALIDATION_METRIC].max() < best[1]
