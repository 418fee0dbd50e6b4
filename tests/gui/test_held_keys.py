"""A key that starts slow work acts once, however long it is held."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui.gui import window as window_module
from perceptron_gui.gui.kit.preferences import is_on
from tests.gui.driver import CTRL, NO_MODIFIER, SHIFT


def hold(user, key, modifier=NO_MODIFIER, repeats=9):
    user.activate()
    for repeat in [False] + [True] * repeats:
        event = QKeyEvent(QEvent.Type.KeyPress, key, modifier, "", repeat)
        QApplication.sendEvent(user.window.windowHandle(), event)
        QTest.qWait(1)
    user.settle()


@pytest.fixture
def rebuilds(monkeypatch):
    made, apply_theme = [], window_module.apply_theme
    monkeypatch.setattr(window_module, "apply_theme", lambda *to: made.append(apply_theme(*to)))
    return made


@pytest.mark.parametrize(
    ("key", "modifier", "preference"),
    [(Qt.Key.Key_F5, NO_MODIFIER, "presenting"), (Qt.Key.Key_D, CTRL, "dark")],
)
def test_a_held_key_rebuilds_the_window_once(user, rebuilds, key, modifier, preference):
    hold(user, key, modifier)
    assert len(rebuilds) == 1 and is_on(preference)


def test_presses_that_queued_up_make_one_rebuild(user, rebuilds):
    for _press in range(5):
        user.window.commands.named["dark"].trigger()
    user.settle()
    assert len(rebuilds) == 1 and is_on("dark")


def test_pinning_and_enter_act_once_but_stepping_repeats(user):
    hold(user, Qt.Key.Key_P, CTRL)
    user.key(Qt.Key.Key_Right, SHIFT)
    hold(user, Qt.Key.Key_Return)
    hold(user, Qt.Key.Key_Right)
    assert len(user.controller.clock.lineup.others) == 1
    assert (len(user.run.dataset), user.run.state.step) == (201, 10)
