"""While a frame is slow to come. A gate in the forward pass stands in for a huge run."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from perceptron_gui.core import network
from perceptron_gui.core.cancelling import stop_if_cancelled
from perceptron_gui.gui.panel_parts.waiting import JobBar
from perceptron_gui.gui.state import clock


class Gate:
    """While it is shut, a pass on another thread goes on until it is cancelled."""

    def __init__(self):
        self.opened, self.waiting = threading.Event(), set()

    def __call__(self):
        if threading.current_thread() is threading.main_thread():
            return
        self.waiting.add(threading.get_ident())
        try:
            while not self.opened.wait(0.002):
                stop_if_cancelled()
        finally:
            self.waiting.discard(threading.get_ident())


@pytest.fixture
def gate(user, monkeypatch):
    user.train(50)
    user.finish_jobs()
    monkeypatch.setattr(network, "stop_if_cancelled", gate := Gate())
    yield gate
    gate.opened.set()


def darkest(user):
    """Of the boundary plot, as the window paints it."""
    canvas, image = user.canvas, user.window.grab().toImage()
    middle = canvas.mapTo(user.window, canvas.rect().center())
    column = range(middle.y() - canvas.height() // 2, middle.y() + canvas.height() // 2)
    return min(QColor(image.pixel(middle.x(), y)).lightness() for y in column)


@pytest.mark.parametrize(("name", "value"), [("name", "moons"), ("l2", 0.1)])
def test_old_figures_are_greyed_or_gone_until_the_new_ones_come(user, gate, name, value):
    workspace = user.window.workspace
    assert "Accuracy" in workspace.transport.scores.text()
    assert darkest(user) < 130
    user.set(name, value)
    user.until(workspace.veil.sign.isVisible)
    assert not workspace.transport.scores.text()
    assert darkest(user) > 200
    gate.opened.set()
    user.settle()
    assert not workspace.veil.isVisible()
    assert "Accuracy" in workspace.transport.scores.text()
    assert darkest(user) < 130


def test_a_huge_run_greys_them_at_once(user, gate, monkeypatch):
    monkeypatch.setattr(clock, "_SURELY_SLOW", 100)
    user.set("name", "moons")
    assert user.window.workspace.veil.isVisible()


def test_a_slow_step_leaves_true_figures_readable_and_pause_ends_it(user, gate):
    workspace = user.window.workspace
    user.click(workspace.transport.buttons["play"])
    user.until(workspace.veil.sign.isVisible)
    assert "Epoch 50" in workspace.transport.scores.text()
    assert darkest(user) < 130
    user.click(workspace.transport.buttons["play"])
    gate.opened.set()
    user.settle()
    assert user.run.state.step == 50
    assert not workspace.veil.isVisible()


def test_a_view_that_was_hidden_is_greyed_until_it_has_caught_up(user, gate):
    user.click(user.area.views.tabs.buttons["hidden"])
    user.until(lambda: user.controller.clock.delay == "outdated")
    gate.opened.set()
    user.settle()
    assert user.controller.clock.delay is None


def test_quick_frames_show_no_sign(user):
    user.controller.clock._patience.setInterval(60_000)  # on a slow machine, too
    changes = []
    user.controller.clock.delay_changed.connect(lambda: changes.append(user.controller.clock.delay))
    user.set("name", "moons")
    user.key(Qt.Key.Key_Space)
    user.until(lambda: user.run.state.step > 5)
    user.click_at(1, 1)
    user.key(Qt.Key.Key_Space)
    user.view("hidden")
    assert not changes


def test_cancel_and_close_end_a_pass_that_is_under_way(user, gate):
    gate.opened.set()
    compare = user.view("compare")
    user.finish_jobs()
    gate.opened.clear()
    user.click(compare.pages.buttons["starts"])
    user.click(compare.study.run_button)
    job_bar = compare.study.findChild(JobBar)
    user.until(lambda: gate.waiting and job_bar.isVisible())
    user.click(job_bar.cancel_button)
    user.until(lambda: not user.controller.jobs.busy)
    user.key(Qt.Key.Key_Space)
    user.until(lambda: gate.waiting)
    assert user.window.close()
    assert not gate.waiting
