"""Frames really painted, and latencies, in the real window."""

import gc
import math
import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from time import perf_counter

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import GENERATORS, generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.gui import app
from perceptron_gui.panel_names import VIEW_SETUPS, VIEWS
from tests.benchmarks.report import table

FIRST_SCREENS = {
    "one neuron": ("blobs", ()),
    "2-2-1": ("xor", (2,)),
    "three classes": ("three-classes", (6,)),
    "six layers of 8": ("spirals", (8,) * 6),
    "8 layers of 64": ("spirals", (64,) * 8),
}
PLAYGROUND = {"2-4-2-1": (4, 2), "2-8-8-1": (8, 8), "six layers of 8": (8,) * 6}
FAILING = [
    ("xor", {"hidden": "1", "epochs": 2000}),
    ("xor", {"hidden": "2", "bias": False, "lr": 0.5, "epochs": 2000}),
    ("circles", {"hidden": "1", "epochs": 500}),
    ("circles", {"hidden": "4,4", "l2": 0.1, "epochs": 500}),
    ("circles", {"hidden": "8,8,8,8,8,8", "activation": "sigmoid"}),
    ("blobs", {"output": "identity", "lr": 10}),
    ("overlapping", {"hidden": "4,6,32", "activation": "sigmoid", "lr": 0.001}),
    ("overlapping", {"optimizer": "perceptron", "epochs": 71}),
    ("moons", {"hidden": "2", "batch_size": 10}),
    ("spirals", {"hidden": "8"}),
    ("spirals", {"hidden": "8,8"}),
    ("spirals", {"hidden": "4,4", "epochs": 500}),
    ("spirals", {"hidden": "4,4", "epochs": 3720}),
    ("sine", {"hidden": "4"}),
    ("bumps", {"hidden": "4"}),
]


def wait(seconds):
    loop = QEventLoop()
    timer = QTimer(loop, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(round(1000 * seconds))
    loop.exec()


@cache
def _application():
    return app.application(), app.collect_on_this_thread()


class Watched:
    """A window, with the time of each painting of its boundary panel that showed a new step."""

    def __init__(self, window):
        self.window, self.controller, self.canvas = (
            window,
            window.controller,
            window.boundary.canvas,
        )
        self.frames, self.paints, self._step = [], [], None
        paint = self.canvas.paintEvent

        def counted(event):
            paint(event)
            self.paints.append(perf_counter())
            if self._step != (step := self.controller.run.state.step):
                self._step = step
                self.frames.append(perf_counter())

        self.canvas.paintEvent = counted

    def rates(self, seconds):
        """Frames and epochs a second."""
        self.controller.set_playing(True)
        wait(0.7)
        self.frames.clear()
        began, epoch = perf_counter(), self.controller.frame.epoch
        wait(seconds)
        took = perf_counter() - began
        return len(self.frames) / took, (self.controller.frame.epoch - epoch) / took

    def settle(self):
        while not self.controller.idle:
            wait(0.001)

    def until_painted(self, action):
        began, count = perf_counter(), len(self.paints)
        action()
        while len(self.paints) == count:
            wait(0.001)
        return self.paints[count] - began


@contextmanager
def watched(run, view="network", top_speed=False):
    application = _application()[0]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CONFIG_HOME"] = folder
        window = app.open_window("en")
        window.resize(1366, 768)
        window.controller.document.ask = lambda work: True
        window.controller.load_run(run)
        window.controller.view.choose(**VIEW_SETUPS[view])
        if top_speed:
            window.controller.speed = math.inf
        wait(0.5)
        gc.freeze()
        (seen := Watched(window)).settle()
        yield seen
        window.controller.close()
        window.hide()
        window.deleteLater()
        application.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def playground(hidden, points=500, batch_size=10):
    settings = Settings.of(
        hidden=hidden, batch_size=batch_size, validation=0.5, lr=0.03, epochs=None
    )
    return Run.start(settings, generate(Recipe.of(name="circles", points=points), 42))


def wide(columns, points, hidden):
    x = np.random.default_rng(0).standard_normal((points, columns))
    dataset = Dataset.from_arrays(x, x[:, :5].sum(axis=1) > 0)
    return Run.start(Settings.of(hidden=hidden, epochs=None), dataset)


def frames():
    views = {name: view.title for name, view in VIEWS.items()} | {"step": "Forward phase"}
    rows = []
    for name, (data, hidden) in FIRST_SCREENS.items():
        run = Run.start(Settings.of(hidden=hidden, epochs=None), generate(Recipe.of(name=data), 42))
        rows.append([name])
        for view in views:
            with watched(run, view) as window:
                rows[-1].append(f"{window.rates(3)[0]:.1f}")
    table(("Frames a second", *views.values()), rows)

    rows = []
    for name, hidden in PLAYGROUND.items():
        with watched(playground(hidden)) as window:
            rows.append([name, f"{window.rates(4)[0]:.1f}"])
        with watched(playground(hidden), top_speed=True) as window:
            rows[-1].append("{1:.0f} at {0:.0f} frames".format(*window.rates(4)))
    for name, batch_size in (("batch 10", 10), ("full batch", None)):
        with watched(playground((4, 2), 10_000, batch_size)) as window:
            rows.append((f"2-4-2-1, 10,000 points, {name}", f"{window.rates(4)[0]:.1f}", ""))
    for name, hidden in (("one neuron", ()), ("a hidden layer of 8", (8,))):
        with watched(wide(60, 1000, hidden)) as window:
            rows.append((f"60 columns, 1,000 points, {name}", f"{window.rates(4)[0]:.1f}", ""))
    for name in ("sine", "bumps"):
        run = Run.start(Settings.of(hidden=8, epochs=None), generate(Recipe.of(name=name), 42))
        with watched(run) as window:
            rows.append((f"Regression, {name}", f"{window.rates(4)[0]:.1f}", ""))
    table(("Run", "Frames a second", "Epochs a second at top speed"), rows)


@contextmanager
def stalls():
    """Collects the gaps between the beats of a 1 ms timer on the GUI thread."""
    beats, timer = [perf_counter()], QTimer(interval=1)
    timer.timeout.connect(lambda: beats.append(perf_counter()))
    timer.start()
    yield lambda: float(np.diff(beats).max())
    timer.stop()


def _milliseconds(seconds):
    return f"{1000 * seconds:.0f} ms"


def _input_latency(top_speed):
    """From when an event is due, at a random moment, until its effect is painted."""
    random, clicks, pauses = np.random.default_rng(0), [], []
    with watched(playground((8, 8)), top_speed=top_speed) as w:
        play = w.window.workspace.transport.buttons["play"]

        def late():
            due = perf_counter() + (delay := random.integers(40, 80) / 1000)
            wait(delay)
            return max(0, perf_counter() - due)

        def click():
            at = QPoint(*random.integers(120, 400, 2).tolist())
            QTest.mouseClick(w.canvas.viewport(), Qt.MouseButton.RightButton, pos=at)

        for _ in range(100):
            w.controller.set_playing(True)
            clicks.append(late() + w.until_painted(click))
            pauses.append(late() + w.until_painted(play.click))
    return [_milliseconds(np.percentile(times, 99)) for times in (clicks, pauses)]


def _launch_seconds():
    program = (
        "import os, sys; from perceptron_gui.cli.main import main\n"
        "from perceptron_gui.gui.panels.boundary.panel import BoundaryPanel as B\n"
        "B._paint_marks = lambda *arguments: os._exit(0)\n"
        "main([])"
    )
    return _median_of_five([sys.executable, "-c", program])


def _median_of_five(command):
    times = []
    for _ in range(5):
        began = perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(perf_counter() - began)
    return float(np.median(times))


def latency():
    rows = []
    for name, top_speed in (("normal speed", False), ("top speed", True)):
        click, pause = _input_latency(top_speed)
        rows += [(f"Click to point, {name} (99th percentile)", click), (f"Pause, {name}", pause)]
    with watched(playground((4, 2)).advance(1_000_000)) as w:
        jumps = []
        for step in np.random.default_rng(0).integers(0, 1_000_000, 100).tolist():
            began = perf_counter()
            w.controller.go_to(step)
            while w._step != step:
                wait(0.001)
            jumps.append(w.frames[-1] - began)
        rows.append(("Jump in a million-step run (worst of 100)", _milliseconds(max(jumps))))
    for name, run in (
        ("100,000 points", playground((4, 2), 100_000, None)),
        ("8 layers of 64", playground((64,) * 8)),
        ("784 columns by 10,000 points", wide(784, 10_000, (32,))),
    ):
        with watched(run, top_speed=True) as w:
            worst = {}
            for view in VIEW_SETUPS:
                with stalls() as longest:
                    w.controller.view.choose(**VIEW_SETUPS[view])
                    w.rates(0.6)
                    QTest.mouseClick(
                        w.canvas.viewport(), Qt.MouseButton.RightButton, pos=QPoint(150, 90)
                    )
                    w.controller.set_playing(False)
                    w.settle()
                    wait(0.2)
                    worst[view] = longest()
            view = max(worst, key=worst.get)
            rows.append(
                (f"Longest stall over all views, {name}", f"{_milliseconds(worst[view])} ({view})")
            )
    command = Path(sys.executable).with_name("perceptron-gui")
    with tempfile.TemporaryDirectory() as os.environ["XDG_CONFIG_HOME"]:
        rows.append(("Command to the first painted frame", _milliseconds(_launch_seconds())))
    rows.append(("`--help`", _milliseconds(_median_of_five([command, "--help"]))))
    table(("Latency", "Time"), rows)


def _until_fix(name, settings):
    """From a Play that follows the set-up at once, so that no trial has a head start."""
    run = Run.start(Settings.of(**{"epochs": None} | settings), generate(Recipe.of(name=name), 42))
    with watched(Run.start(Settings.of(epochs=None), generate(Recipe.of(), 42))) as w:
        diagnoser = w.window.workspace.findings.diagnoser
        w.controller.load_run(run)
        while not w.controller.idle:  # the picture of the set-up
            wait(0.001)
        w.frames.clear()
        began = perf_counter()
        w.controller.set_playing(True)
        while diagnoser.fix_state != "tried" and (diagnoser.behind or perf_counter() < began + 2):
            wait(0.01)
        seconds, gaps = perf_counter() - began, np.diff(w.frames)
        found = diagnoser.fix_state == "tried"
        return (
            diagnoser.findings[0].title if diagnoser.findings else "",
            f"{seconds:.1f} s" if found else "",
            f"{1 / gaps.mean():.0f}" if len(gaps) else "",
            _milliseconds(gaps.max()) if len(gaps) else "",
        )


def diagnosis():
    set_ups = [(name, {}) for name in GENERATORS if not name.startswith("empty")] + FAILING
    rows = [
        (name, ", ".join(f"{k} {v}" for k, v in settings.items()), *_until_fix(name, settings))
        for name, settings in set_ups
    ]
    table(("Data", "Settings", "Finding", "Play to fix", "Frames a second", "Longest frame"), rows)


def _megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def lecture(minutes=20):
    """Top speed for a long time, and then a stall of 5 s."""
    rows = []
    with watched(playground((8, 8)), top_speed=True) as w:
        for minute in range(1, minutes + 1):
            frame_rate, epoch_rate = w.rates(59.3)
            w.paints.clear()
            if minute in (1, 2, minutes) or minute % 5 == 0:
                rows.append(
                    (minute, f"{frame_rate:.1f}", f"{epoch_rate:.0f}", f"{_megabytes():.0f}")
                )
        step = w.controller.run.state.step
        time.sleep(5)
        wait(0.1)
        steps = w.controller.run.state.step - step
    table(("Minute", "Frames a second", "Epochs a second", "MB"), rows)
    print(f"Steps in a stall of 5 s and the 0.1 s after it: {steps}\n")
