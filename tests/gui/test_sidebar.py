"""Data pictures, sliders, new data and the automatic learning rate."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from perceptron_gui.core.generators import GENERATORS, generate
from perceptron_gui.core.recipe import Recipe
from tests.gui.driver import LEFT, click_entry, turn_wheel


@pytest.fixture
def sidebar(user):
    return user.window.workspace.sidebar


def checked(sidebar):
    return [name for name, button in sidebar.pictures.buttons.items() if button.isChecked()]


def slide(slider, *shares):
    places = [QPoint(round(share * slider.width()), slider.height() // 2) for share in shares]
    QTest.mousePress(slider, LEFT, pos=places[0])
    for place in places[1:]:
        QTest.mouseMove(slider, place)
        QTest.qWait(1)
    QTest.mouseRelease(slider, LEFT, pos=places[-1])


def rate(user):
    """The one in force, which must be the one that is shown."""
    assert user.shown_rate == user.run.settings.lr
    return user.run.settings.lr


def is_automatic(user):
    field = user.field("lr")
    return not field.text() and "automatic" in field.placeholderText()


def choose_rate(user, text):
    field = user.field("lr")
    user.click(field.findChild(QToolButton))
    assert field.menu.isVisible()
    click_entry(field.menu, text)
    user.settle()


def test_each_data_set_is_chosen_by_a_picture_of_its_own(user, sidebar):
    pictures = set()
    for name, button in sidebar.pictures.buttons.items():
        if name not in GENERATORS or GENERATORS[name].pictures:  # test_pad.py has those
            continue
        task = "classification" if GENERATORS[name].classes else "regression"
        user.click(sidebar.pictures.tasks.buttons[task])
        last = name
        assert button.isVisible()
        user.click(button)
        expected = generate(Recipe.of(name=name), 42)
        assert np.array_equal(user.run.dataset.points, expected.points)
        assert checked(sidebar) == [name]
        if not button.icon().isNull():
            pictures.add(bytes(button.icon().pixmap(40).toImage().constBits()))
    with_icons = {
        name for name, each in sidebar.pictures.buttons.items() if not each.icon().isNull()
    }
    assert len(pictures) == len(with_icons)
    without = {name for name in GENERATORS if not name.startswith("empty")} - with_icons
    assert without <= {"digits", "three-spirals"}  # the spirals are in the Examples menu
    user.command("undo")
    assert checked(sidebar) == [user.run.dataset.recipe.name] != [last]


@pytest.mark.parametrize("name", ["noise", "validation"])
def test_a_drag_of_a_slider_is_one_undo(user, name):
    def value():
        user.settle()
        if name == "noise":
            fresh = generate(Recipe.of(noise=float(user.field(name).text())), 42)
            assert np.array_equal(fresh.points, user.run.dataset.points)
        else:
            assert float(user.field(name).text()) == getattr(user.run.settings, name)
        return float(user.field(name).text())

    user.train(5)
    values, slider = [value()], user.fields[name].slider
    for shares in ((0.6, 0.7, 0.8, 0.9), (0.4, 0.3, 0.15)):
        slide(slider, *shares)
        values.append(value())
    assert values[2] < values[0] < values[1]
    for expected in (values[1], values[0]):
        user.command("undo")
        assert value() == expected
    assert user.run.head.step == 5 and not user.window.commands.named["undo"].isEnabled()


def test_a_slider_follows_its_field_and_ignores_the_wheel(user):
    user.set("validation", 0.52)
    slider = user.fields["validation"].slider
    assert (user.run.settings.validation, slider.value()) == (0.52, 10)
    turn_wheel(slider, slider.rect().center(), 1)
    assert user.run.settings.validation == 0.52
    slider.setFocus(Qt.FocusReason.TabFocusReason)
    user.key(Qt.Key.Key_Right)
    assert user.run.settings.validation == 0.55


def test_new_data_is_of_the_same_kind_and_keeps_drawn_points(drawn, sidebar):
    drawn.set("noise", 0.3)
    before = drawn.run.dataset
    drawn.click(sidebar.new_button)
    after = drawn.run.dataset
    assert (after.recipe, after.class_counts) == (before.recipe, before.class_counts)
    assert (after.points == before.points).all(axis=1).nonzero()[0].tolist() == [200]
    drawn.command("undo")
    assert drawn.run.dataset is before


def test_there_is_no_new_data_for_a_gate(user, sidebar):
    user.set("name", "xor")
    assert not sidebar.new_button.isEnabled() and not user.field("noise").isEnabled()


def test_the_learning_rate_follows_until_it_is_set(user):
    user.set("name", "circles")  # standardised, as the moons are
    rates = [rate(user)]
    user.set("hidden", (4,))
    rates.append(rate(user))
    user.set("optimizer", "adam")
    rates.append(rate(user))
    assert rates[2] < rates[0] < rates[1] and is_automatic(user)

    user.set("lr", rates[2])  # even the very number that was there
    user.set("optimizer", "sgd")
    user.set("hidden", ())
    user.set("name", "moons")
    assert rate(user) == rates[2] and not is_automatic(user)

    choose_rate(user, "Automatic")
    assert rate(user) == rates[0] and is_automatic(user)
    user.set("hidden", (4,))
    assert rate(user) == rates[1]


def test_a_rate_that_is_no_longer_automatic_stays(user):
    choose_rate(user, "0.1")
    user.set("hidden", (4,))
    assert rate(user) == 0.1 and not is_automatic(user)


def test_the_opening_screen_points_to_lesson_1(user, sidebar):
    assert sidebar.lesson_button.visibleRegion().boundingRect() == sidebar.lesson_button.rect()
    user.click(sidebar.lesson_button)
    user.until(lambda: user.window.tutor.active and not sidebar.isVisible())


def test_lesson_1_is_offered_only_until_it_has_been_started(user, sidebar):
    for lesson, offered in (("2", True), ("1", False)):
        user.window.tutor.start(lesson)
        user.window.tutor.leave()
        user.settle()
        assert sidebar.isVisible() and sidebar.lesson_button.isVisible() == offered
