"""Presentation mode shows the pictures, the scores and Play, in the same way every time."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from perceptron_gui.gui.kit.preferences import preferences
from tests.gui.driver import CTRL
from tests.gui.panels.scenes import load
from tests.gui.survey import controls

Key = Qt.Key


def press(user, key, modifier=Qt.KeyboardModifier.NoModifier):
    user.activate()
    QTest.keyClick(user.window.windowHandle(), key, modifier)
    user.settle()


def switch(user, key):
    old = user.window.workspace
    press(user, key)
    user.until(lambda: user.window.workspace is not old)
    user.settle()


def layout(user):
    user.settle()
    user.settle()  # the charts may have made way
    panels = {"sidebar": user.window.workspace.sidebar, **user.area.slots}
    shown = {name: panel for name, panel in panels.items() if panel.isVisible()}
    return {name: (each.mapTo(user.window, QPoint()), each.size()) for name, each in shown.items()}


def on_a_projector(user, size=(1366, 768)):
    """The screen of the tests has another size."""
    user.window.showNormal()
    user.window.resize(*size)
    return layout(user)


def test_it_shows_the_pictures_the_scores_and_play_until_f9(user):
    load(user, "circles", 5, hidden=8)
    switch(user, Key.Key_F5)
    assert set(on_a_projector(user)) == {"view", "loss", "gradients", "boundary"}
    transport, tabs = user.window.workspace.transport, user.area.views.tabs.buttons.values()
    shown = [each for each in controls(user.window) if each not in tabs]
    assert transport.buttons["play"] in shown and transport.scores.isVisible()
    assert len(shown) <= 6, [each.accessibleName() for each in shown]
    assert not user.window.menuBar().isVisible()
    press(user, Key.Key_F9)
    for widget in (user.window.menuBar(), user.window.workspace.sidebar, transport.buttons["step"]):
        assert widget.isVisible()


@pytest.mark.parametrize("size", [(1366, 768), (1920, 1080)], ids=str)
def test_its_layout_is_the_same_however_it_was_reached(start, size):
    def by_key(user):
        switch(user, Key.Key_F5)

    def from_a_small_window(user):
        on_a_projector(user, (1024, 600))
        user.phase("backward")
        user.phase(None)
        user.switch("presenting")

    def a_second_time(user):
        for key in (Key.Key_F5, Key.Key_F9, Key.Key_F9, Key.Key_Escape, Key.Key_F5):
            if key == Key.Key_F9:
                press(user, key)
            else:
                switch(user, key)

    def at_the_start(user):
        assert user.window.isFullScreen()

    layouts = []
    for way in (by_key, from_a_small_window, a_second_time, at_the_start):
        preferences().setValue("presenting", way is at_the_start)
        user = start("en")
        load(user, "circles", 5, hidden=8)
        way(user)
        layouts.append(on_a_projector(user, size))
        user.window.hide()
    assert layouts == [layouts[0]] * 4


def test_its_keys_work_while_the_menu_bar_is_hidden(user):
    switch(user, Key.Key_F5)
    assert not user.window.menuBar().isVisible()
    for key, step in ((Key.Key_Right, 1), (Key.Key_E, 2), (Key.Key_Left, 1), (Key.Key_R, 0)):
        press(user, key)
        assert user.run.state.step == step
    for key, phase in ((Key.Key_PageDown, "forward"), (Key.Key_W, "loss"), (Key.Key_Escape, None)):
        press(user, key)
        assert user.options.phase == phase
    press(user, Key.Key_6, CTRL)
    assert user.options.view == "points"
    for playing in (True, False):
        QTest.keyClick(user.window.windowHandle(), Key.Key_Space)
        assert user.controller.clock.playing == playing


@pytest.mark.parametrize("size", [(1024, 600), (1366, 768)], ids=str)
@pytest.mark.parametrize("way", [Key.Key_F5, Key.Key_Escape, "button"])
def test_leaving_it_brings_the_layout_back(user, size, way):
    load(user, "circles", 5, hidden=8)
    before = on_a_projector(user, size)
    switch(user, Key.Key_F5)
    assert layout(user) != before
    if way == "button":
        old = user.window.workspace
        user.click(old.transport.leave_button)
        user.until(lambda: user.window.workspace is not old)
    else:
        switch(user, way)
    assert layout(user) == before and user.window.menuBar().isVisible()
