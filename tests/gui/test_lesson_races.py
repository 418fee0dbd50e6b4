"""Stages with several runs, and a learner who clicks and drags what the loss surface offers."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from tests.gui.driver import LEFT
from tests.gui.panels.on_runs import click_tile, drag


def surface(user):
    user.finish_jobs()
    return user.area.views.panel("landscape")


def choose_run(user, place):
    click_tile(user, place)
    assert user.controller.clock.lineup.chosen == place


def drag_by(user, widget, start, by):
    list(drag(user, widget, start, start + by * 0.5, start + by))


def drag_start(user):
    canvas = surface(user).canvas
    start = canvas.pixel_of(user.controller.clock.lineup.chosen, 0).toPoint()
    drag_by(user, canvas, start, QPoint(30, -20))


def drag_rate(user):
    slider = surface(user).tuning.sliders["lr"]
    drag_by(user, slider, slider.rect().center(), QPoint(-40, 0))


def play(learner):
    learner.hurry()
    learner.press("play")


@pytest.mark.parametrize(
    ("name", "stage", "place"),
    [
        ("learning-rate", 2, 2),
        ("mini-batches", 2, 3),
        ("mini-batches", 2, 1),
        ("overfitting", 3, 3),
    ],
)
def test_the_explanation_is_the_same_whichever_run_is_chosen(user, learner, name, stage, place):
    pages = []
    for chosen in (0, place):
        learner.start(name, stage)
        learner.predict()
        choose_run(user, chosen)
        play(learner)
        assert learner.place.result
        pages.append(learner.page)
    assert pages[0] == pages[1]


@pytest.mark.parametrize(("move", "word"), [(drag_start, "weights"), (drag_rate, "Learning rate")])
def test_a_drag_in_a_race_ends_in_a_word_and_start_over(user, learner, move, word):
    learner.start("learning-rate")
    learner.predict()
    choose_run(user, 1)
    move(user)
    choose_run(user, 0)
    play(learner)
    hint = learner.panel.hint
    assert not learner.place.result
    assert hint.isVisible() and word in hint.text() and "Start over" in hint.text()
    learner.click(learner.panel.again_button)
    learner.ready()
    play(learner)
    assert learner.place.result


def test_a_drag_after_the_task_is_not_passed_off_as_the_explained_run(user, learner):
    learner.start("momentum", 5)
    learner.predict()
    learner.do(learner.place.stage.task)
    assert learner.place.result and not learner.panel.hint.isVisible()
    drag_start(user)
    assert "before your change" in learner.panel.hint.text()
    assert not learner.panel.hint.visibleRegion().isEmpty()


def test_a_sweep_of_the_learners_own_is_not_explained(user, learner):
    learner.start("overfitting", 2)
    learner.predict()
    user.controller.comparing.sweep("hidden", "1, 2")
    learner.hurry()
    user.settle()
    assert not learner.place.result and "runs have changed" in learner.panel.hint.text()


def test_a_challenge_is_solved_with_the_slider_once_it_is_let_go(user, learner):
    learner.start("learning-rate", 6)
    play(learner)
    slider = surface(user).tuning.sliders["lr"]
    place = QPoint(round(0.955 * slider.width()), slider.height() // 2)
    QTest.mousePress(slider, LEFT, pos=place)
    user.settle()
    assert user.run.score.loss < 0.37 and not learner.place.result
    QTest.mouseRelease(slider, LEFT, pos=place)
    user.settle()
    assert "You solved it" in learner.page


def test_a_stage_that_names_no_page_shows_a_map_of_two_weights(user, learner):
    learner.start("standardising", 3)
    panel = surface(user)
    assert user.run.problem.network.size == 3
    assert panel.scene.plane.pair == (0, 1) and not panel.canvas.solid
    assert panel.canvas.shown.arrows
