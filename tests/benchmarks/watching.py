"""A real window, and the times at which it paints."""

import gc
import math
import os
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from time import perf_counter

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.gui import app
from perceptron_gui.panel_names import VIEW_SETUPS


def wait(seconds):
    loop = QEventLoop()
    timer = QTimer(loop, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(round(1000 * seconds))
    loop.exec()


def until(condition):
    while not condition():
        wait(0.001)


def seconds_until(action, condition=lambda: True):
    began = perf_counter()
    action()
    until(condition)
    return perf_counter() - began


@cache
def _application():
    return app.application(), app.collect_on_this_thread()


class Watched:
    """A window, with the time of each painting of its boundary panel that showed a new step."""

    def __init__(self, window):
        self.window, self.controller = window, window.controller
        self.canvas = window.boundary.canvas
        self.frames, self.paints, self.step = [], [], None
        self.painted = self.canvas.frame
        self.count_frames_of(self.canvas)

    def count_frames_of(self, widget):
        paint = widget.paintEvent

        def counted(event):
            paint(event)
            self.painted = self.canvas.frame
            self.paints.append(perf_counter())
            if self.step != (step := self.controller.run.state.step):
                self.step = step
                self.frames.append(perf_counter())

        widget.paintEvent = counted

    def rates(self, seconds):
        """Frames and epochs a second."""
        self.controller.clock.set_playing(True)
        wait(0.5)
        self.frames.clear()
        began, epoch = perf_counter(), self.controller.clock.frame.epoch
        wait(seconds)
        took = perf_counter() - began
        return len(self.frames) / took, (self.controller.clock.frame.epoch - epoch) / took

    def idle(self):
        return self.controller.clock.idle

    def settle(self):
        until(self.idle)

    def show(self, view):
        self.controller.view.choose(**VIEW_SETUPS[view])

    def add_point(self, x=64, y=18):
        """In a corner, as a click on a point would only select it."""
        QTest.mouseClick(self.canvas.viewport(), Qt.MouseButton.RightButton, pos=QPoint(x, y))

    def until_painted(self, action):
        began, count = perf_counter(), len(self.paints)
        action()
        until(lambda: len(self.paints) > count)
        return self.paints[count] - began


@contextmanager
def watched(run, view="network", top_speed=False):
    application = _application()[0]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CONFIG_HOME"] = folder
        window = app.open_window("en")
        window.resize(1366, 768)
        window.controller.document.ask = lambda work: True
        window.controller.loader.load_run(run)
        window.controller.view.choose(**VIEW_SETUPS[view])
        if top_speed:
            window.controller.view.choose(speed=math.inf)
        wait(0.5)
        gc.freeze()
        (seen := Watched(window)).settle()
        yield seen
        window.controller.close()
        window.hide()
        window.deleteLater()
        application.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def playground(hidden, points=500, batch_size=10, validation=0.5):
    settings = Settings.of(
        hidden=hidden, batch_size=batch_size, validation=validation, lr=0.03, epochs=None
    )
    return Run.start(settings, generate(Recipe.of(name="circles", points=points), 42))


def wide(columns, points, hidden):
    x = np.random.default_rng(0).standard_normal((points, columns))
    dataset = Dataset.from_arrays(x, x[:, :5].sum(axis=1) > 0)
    return Run.start(Settings.of(hidden=hidden, epochs=None), dataset)


@contextmanager
def stalls():
    """Collects the gaps between the beats of a 1 ms timer on the GUI thread."""
    beats, timer = [perf_counter()], QTimer(interval=1)
    timer.timeout.connect(lambda: beats.append(perf_counter()))
    timer.start()
    yield lambda: float(np.diff(beats).max())
    timer.stop()


def megabytes(kind="VmRSS"):
    """The memory in use, or with VmHWM the most since `forget_peak`. Linux only."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(kind)) * 1.024e-3


def forget_peak():
    Path("/proc/self/clear_refs").write_text("5")
