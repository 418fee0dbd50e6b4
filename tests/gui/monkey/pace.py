"""How long the monkey waits for the window.

A patient run depends on its seed alone, however busy the machine is. A hasty one acts while
frames and jobs are under way, and so it finds races, but it cannot be repeated.
"""

import random
import time
from functools import wraps

import pytest
from PySide6.QtCore import QAbstractAnimation, QEvent, QTimer, QTimerEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui.gui.findings import diagnoser
from perceptron_gui.gui.kit.toast import Toast
from perceptron_gui.gui.state.clock import Clock
from perceptron_gui.gui.window import Window

_HASTY_SECONDS = 0.5
_STEPS_BETWEEN_MOVES = (1, 5, 30, 300)


class Hasty:
    def __init__(self):
        self._random = random.Random()

    def pause(self):
        QTest.qWait(self._random.choice((1, 5, 5, 20)))

    def wait_for(self, condition):
        """Like a user, it does not wait for long."""
        deadline = time.monotonic() + _HASTY_SECONDS
        while not condition() and time.monotonic() < deadline:
            QTest.qWait(5)
        return condition()

    def let_train(self, clock, chance):
        """Training goes on all the while."""

    def is_ready(self):
        return True

    def cancels_a_wait(self):
        return self._random.random() < 0.1

    def stop(self):
        """It has changed nothing."""


class Patient:
    """Play trains only between two moves, and each move finds the window at rest."""

    def __init__(self):
        self._last_step = 0  # to which Play may train
        self._patch = pytest.MonkeyPatch()
        tick = Clock._tick

        @wraps(tick)
        def rationed_tick(clock):
            clock._owed = max(0, self._last_step - clock.lineup.step)
            tick(clock)

        self._patch.setattr(Clock, "_tick", rationed_tick)
        # Waiting for trials after every edit would take most of the time. It asks for some.
        self._patch.setattr(diagnoser, "quick_to_try", lambda run: False)

    def pause(self):
        """Until all is done that would be done in time. No timer needs to run out."""
        while True:
            _wait_until(self.is_ready)
            if not any(map(_skip_a_delay, _windows())):
                return

    def wait_for(self, condition):
        self.pause()
        return condition()

    def let_train(self, clock, chance):
        if clock.playing:
            self._last_step = clock.lineup.step + chance.choice(_STEPS_BETWEEN_MOVES)
            _wait_until(lambda: not clock.playing or clock.lineup.step >= self._last_step)
            self._last_step = 0
            self.pause()

    def is_ready(self):
        return not any(_is_working(window.controller) for window in _windows())

    def cancels_a_wait(self):
        return False

    def stop(self):
        self._patch.undo()


def _windows():
    widgets = QApplication.topLevelWidgets()
    return [each for each in widgets if isinstance(each, Window) and each.isVisible()]


def _is_working(controller):
    """Unlike `Clock.idle`, this does not count playing."""
    clock = controller.clock
    moving = clock._goal is not None or clock._replay
    return controller.jobs.busy or moving or clock._stale or clock._in_flight is not None


def _wait_until(condition):
    """For however long: only the test's own time limit ends it."""
    while True:
        QTest.qWait(1)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if condition():
            return


def _skip_a_delay(window):
    """End one of its animations or fire one of its timers. False if there is none."""
    for animation in filter(_is_the_apps, window.findChildren(QAbstractAnimation)):
        if animation.state() == QAbstractAnimation.State.Running:
            animation.setCurrentTime(animation.totalDuration())
            return True
    for timer in filter(_is_the_apps, window.findChildren(QTimer)):
        owner = timer.parent()
        if isinstance(owner, Toast) and owner.button.isVisible():
            timer.stop()  # so that the monkey can take the offer
        elif timer.isActive() and (timer.isSingleShot() or window.controller.clock.idle):
            QApplication.sendEvent(timer, QTimerEvent(timer.timerId()))
            return True
    return False


def _is_the_apps(part):
    """And not one of Qt's own."""
    return type(part.parent()).__module__.startswith("perceptron_gui")
