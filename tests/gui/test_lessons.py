"""Every built-in lesson, played to its end through the window."""

import re
from pathlib import Path

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit

from perceptron_gui.gui.tutor.panel import Answer
from perceptron_gui.gui.tutor.place import finished_stages
from perceptron_gui.lessons.catalogue import built_in
from perceptron_gui.lessons.figures import value_of
from tests.gui.driver import LEFT
from tests.gui.learner import Learner

SMALL = (1024, 600)


def assert_explained(learner):
    place = learner.place
    scene = place.result or learner.tutor._arranger.scene(place.opening)
    for claim in place.stage.claims:
        figures = {name: value_of(name, scene) for name in claim.names}
        assert claim.holds(scene), f"stage {place.index + 1}: {claim}, but {figures}"
    assert place.result, f"stage {place.index + 1} is not done: {place.verdict}"
    assert not re.search(r"[{}*–]|NaN\b(?!\.| 的)", learner.page)


def assert_nothing_is_cut(learner, size):
    assert learner.user.window.size().toTuple() == size
    for part in (*learner.panel.findChildren(QAbstractButton), *learner.panel.findChildren(QLabel)):
        wraps = isinstance(part, Answer) or (isinstance(part, QLabel) and part.wordWrap())
        switch = part.property("role") == "switch"  # they share a row, and need no padding
        icon = isinstance(part.parent(), QLineEdit)  # Qt gives it its size
        if part.isVisible() and not (wraps or switch or icon):
            assert part.width() >= part.sizeHint().width(), part.accessibleName() or part.text()


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_every_stage_shows_its_panels_on_a_small_screen(user, language):
    user.window.prefer("language", language)
    user.window.resize(*SMALL)
    user.settle()
    learner = Learner(user)
    for name, lesson in built_in().items():
        learner.start(name)
        for stage in lesson.stages:
            learner.ready()
            learner.predict()
            assert_nothing_is_cut(learner, SMALL)
            # These views need the height, so the charts may fold into their buttons.
            tall = stage.tab in ("activation", "layers", "landscape")
            spare = {"loss", "gradients"} if tall else set()
            needed = set(user.area.slots) - stage.hidden
            assert needed - spare <= set(user.area.on_screen.slots) <= needed, name
            learner.click(learner.panel.skip_button)


@pytest.mark.parametrize("name", built_in())
def test_a_learner_can_finish_it_and_all_its_claims_hold(user, name):
    user.window.resize(*SMALL)
    learner, lesson = Learner(user), built_in()[name]
    learner.start(name)
    for index, stage in enumerate(lesson.stages):
        learner.ready()
        assert (learner.place.lesson, learner.place.index) == (lesson, index)
        assert not all(each.holds(learner.place.opening) for each in stage.until or stage.goal)
        learner.predict(lesson.text.stages[index].answer)
        assert learner.place.doing and learner.place.verdict.state == "waiting"
        assert not user.window.workspace.findings.isVisible()
        learner.do(stage.task)
        assert user.window.workspace.findings.isVisible() == stage.findings
        assert_explained(learner)
        if not stage.answer:
            assert ("You solved it" if stage.goal else "As you predicted") in learner.page
        assert_nothing_is_cut(learner, SMALL)
        user.click(learner.panel.next_button)
    assert len(finished_stages(lesson)) == len(lesson.stages)
    if name == list(built_in())[-1]:
        assert learner.place is None
    else:
        assert learner.place.lesson is not lesson


def test_show_me_does_each_kind_of_task(user):
    learner, seen = Learner(user), set()
    learner.tutor.demonstration.timer.setInterval(1)
    for name, lesson in built_in().items():
        for number, stage in enumerate(lesson.stages, 1):
            kind = (
                *stage.task.model_dump(exclude_defaults=True),
                stage.task.press,
                bool(stage.goal),
            )
            if kind in seen:
                continue
            seen.add(kind)
            learner.start(name, number)
            learner.predict()
            if stage.goal:
                learner.click(learner.panel.hint_button)
            user.click(learner.panel.show_button)
            user.until(lambda: learner.place.opening)
            learner.hurry()
            user.until(lambda: learner.place.result)
            assert_explained(learner)
    assert len(seen) >= 9


def test_play_at_the_end_of_a_stage_names_no_hidden_setting(user, learner):
    learner.start("z-and-a", 4)
    learner.predict()
    learner.press("play")
    assert "solved by hand" in user.toast
    learner.start("bias")
    learner.predict()
    learner.hurry()
    learner.press("play")
    user.until(lambda: user.run.stopped)
    learner.press("step")
    assert "ends at epoch 200" in user.toast


def test_a_drawing_is_judged_when_the_pen_is_lifted(user, learner):
    learner.start("templates", 3)
    learner.predict()
    learner.draw_stroke([(0.75, 0.3), (0.75, 0.7)])  # beside the 3
    assert learner.place.doing
    learner.draw_stroke(learner.place.stage.task.strokes[0], lift=False)
    assert learner.place.doing
    pad = learner.pictures.pad
    QTest.mouseRelease(pad, LEFT, pos=pad.rect().center())
    user.until(lambda: learner.place.result)
    assert "the neuron reads 8" in learner.page


def test_another_neuron_and_an_emptied_pad_get_a_word(user, learner):
    learner.start("reading-digits", 3)
    learner.predict()
    learner.open_neuron(2)
    assert "another neuron" in learner.panel.hint.text()
    learner.click(learner.panel.skip_button)
    learner.ready()
    learner.predict()
    learner.click(learner.pictures.clear_button)
    learner.click(learner.pictures.centring)
    assert learner.place.doing and "The pad is empty" in learner.panel.hint.text()


def test_the_weights_of_a_template_can_be_typed_in_the_table(user, learner):
    learner.start("templates", 7)
    learner.type_in_table(210, "1")
    learner.type_in_table(400, "-0.1")
    user.settle()
    assert "You solved it" in learner.page


def test_a_lesson_written_for_the_released_manual_still_plays(user, learner):
    learner.start(Path(__file__).parents[1] / "lessons" / "fixtures" / "released-lesson")
    for stage in learner.place.lesson.stages:
        learner.ready()
        learner.predict()
        learner.do(stage.task)
        assert_explained(learner)
        user.click(learner.panel.next_button)
    assert learner.place is None
