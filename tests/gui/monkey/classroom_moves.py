"""Moves in lessons, exercises and lectures."""

from PySide6.QtTest import QTest

from perceptron_gui.i18n import _
from perceptron_gui.lessons.catalogue import built_in
from tests.gui.answers import choose
from tests.gui.monkey.file_moves import open_path
from tests.gui.monkey.hands import Button, Key


def enter_lesson(monkey):
    tutor = monkey.window.tutor
    tutor.start(monkey.random.choice(list(built_in())))
    if tutor.place and monkey.random.random() < 0.5:  # the challenge comes last
        for _stage in tutor.place.lesson.stages[tutor.place.index + 1 :]:
            tutor.go_on()


def lesson_button(monkey):
    if monkey.window.tutor.active:
        monkey.hands.poke(monkey.window.tutor.panel)


def exercise(monkey):
    open_path(monkey, monkey.folder / "exercise.perceptron")


def exercise_button(monkey):
    if panel := monkey.window.exercises.panel:
        monkey.hands.poke(panel)


def form(monkey):
    if (panel := monkey.window.exercises.panel) and monkey.random.random() < 0.7:
        QTest.mouseClick(panel.hand_in_button, Button.LeftButton)
    else:
        choose(monkey.window, _("Save as exercise…"))


def report(monkey):
    exercises = monkey.window.exercises
    exercises.show_report(monkey.folder)
    if exercises.report:
        for _poke in range(3):
            monkey.answerer.poke(exercises.report)
        exercises.report.close()


def add_scene(monkey):
    monkey.command("add_scene")


def present(monkey):
    monkey.command("present")


def lecture_menu(monkey):
    monkey.hands.pick_from([monkey.window.commands.menus["lecture"]], monkey.window)


def clicker(monkey):
    key = monkey.random.choice((Key.Key_PageDown, Key.Key_PageDown, Key.Key_PageUp))
    QTest.keyClick(monkey.window.focusWidget() or monkey.window, key)


def scene_bar(monkey):
    """Go to a scene, keep the live changes or bring them back, or end the lecture."""
    if bar := monkey.window.lectures.bar:
        monkey.hands.poke(bar)


def end_lecture(monkey):
    monkey.window.lectures.bar.end.click()


REPLACING = (exercise,)


def moves(monkey):
    weights = {enter_lesson: 0.5, lesson_button: 1, exercise: 0.4, exercise_button: 1}
    weights |= {form: 0.8, report: 0.1, add_scene: 0.7, present: 0.7, lecture_menu: 0.3}
    if monkey.window.lectures.active and monkey.window.lectures.bar:
        weights |= {clicker: 10, scene_bar: 5, end_lecture: 0.5}
    return weights
