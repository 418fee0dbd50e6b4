"""Several runs on one timeline, and the scenes of a lecture, in the real window."""

import tempfile
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest

from perceptron_gui.analysis.compare.variants import PRESETS
from perceptron_gui.core.examples import EXAMPLES
from perceptron_gui.files.lecture import add_scene
from perceptron_gui.gui.documents.examples import open_race
from perceptron_gui.gui.state.clock import ONE_A_TICK
from perceptron_gui.lessons.tour import tour
from tests.benchmarks.report import milliseconds, table
from tests.benchmarks.watching import playground, seconds_until, until, wait, watched
from tests.gui.driver import LEFT, NO_MODIFIER


def _mouse(window, widget, action, at):
    kind = getattr(QTest.MouseAction, f"Mouse{action}")
    button = Qt.MouseButton.NoButton if action == "Move" else LEFT
    QTest.mouseEvent(kind, window.windowHandle(), button, NO_MODIFIER, widget.mapTo(window, at))


def _painted(widget, what):
    """Collects the time of each painting of `widget`, with `what()` it showed."""
    paints, paint = [], widget.paintEvent

    def counted(event):
        paint(event)
        paints.append((perf_counter(), what()))

    widget.paintEvent = counted
    return paints


def _new_each_second(paints, seconds=2.0):
    wait(0.3)
    paints.clear()
    wait(seconds)
    return len({shown for _time, shown in paints}) / seconds


def _turning(w):
    """Frames with a new step, while the runs play and the mouse turns the surface."""
    canvas = w.window.workspace.area.views.panel("landscape").canvas
    paints = _painted(canvas, lambda: w.controller.clock.lineup.step)
    w.controller.view.choose(speed=ONE_A_TICK)
    w.controller.clock.set_playing(True)
    began, timer = perf_counter(), QTimer(interval=8, timerType=Qt.TimerType.PreciseTimer)
    _mouse(w.window, canvas, "Press", QPoint(5, 5))

    def move():
        _mouse(w.window, canvas, "Move", QPoint(20 + round(150 * (perf_counter() - began)), 5))

    timer.timeout.connect(move)
    timer.start()
    rate = _new_each_second(paints)
    timer.stop()
    _mouse(w.window, canvas, "Release", QPoint(5, 5))
    w.controller.clock.set_playing(False)
    return f"{rate:.1f} frames a second"


def _dragging(w, name):
    """From each move of the mouse until all the paths are painted anew, 300 steps long."""
    panel = w.window.workspace.area.views.panel("landscape")
    w.controller.reset()
    w.settle()
    wait(0.3)
    widget = panel.canvas if name == "start" else panel.tuning.sliders[name]
    grip = widget.rect().center()
    if name == "start":
        grip = widget.pixel_of(w.controller.clock.lineup.chosen, 0).toPoint()

    def whole_paths():
        lineup = w.controller.clock.frame.lineup
        return lineup.run.settings if all(run.head.step >= 300 for run in lineup.runs) else None

    paints, times = _painted(panel.canvas, whole_paths), []
    _mouse(w.window, widget, "Press", grip)
    for k in range(100):
        wait(0.03)
        w.settle()
        before, began = w.controller.run.settings, perf_counter()
        _mouse(w.window, widget, "Move", grip + QPoint(-30 + 6 * (k % 5), 0))
        until(lambda old=before: paints and paints[-1][1] not in (None, old))
        times.append(paints[-1][0] - began)
    _mouse(w.window, widget, "Release", grip)
    return f"{milliseconds(np.median(times))}; {milliseconds(np.percentile(times, 99))}"


def _open_valley(w):
    open_race(w.controller, EXAMPLES["valley"])
    w.settle()
    wait(0.3)


def races():
    rows = []
    with watched(playground(())) as w:
        _open_valley(w)
        rows.append(("Four runs play in the valley, while it is turned", _turning(w)))
        for name in ("start", "lr", "momentum"):
            _open_valley(w)
            w.controller.editor.choose_run(1)
            rows.append((f"Drag of {name} (median; 99th percentile)", _dragging(w, name)))
    for hidden, points in (((8, 8), 200), ((8, 8), 2_000)):
        with watched(playground(hidden, points, None), "landscape") as w:
            w.controller.comparing.sweep("lr", "0.03, 0.1, 0.3, 1")
            rows.append((f"Four runs of 2-8-8-1 on {points:,} points, turned", _turning(w)))
    with watched(playground(())) as w:
        paints = _painted(w.window.workspace.area.tiles, lambda: w.controller.clock.lineup.step)
        for name, preset in PRESETS.items():
            w.controller.comparing.demonstrate(name)
            w.controller.view.choose(speed=ONE_A_TICK)
            w.controller.change_settings(epochs=None)
            w.controller.clock.set_playing(True)
            rate = _new_each_second(paints, 1.5)
            rows.append((f"Demonstration: {preset.title}", f"{rate:.1f} frames a second"))
    table(("Several runs", "Result"), rows)


def scenes():
    """The tour, trained and saved as a folder: from the key until the scene is painted whole."""
    with tempfile.TemporaryDirectory() as folder, watched(playground(())) as w:
        for scene in tour():
            trained = scene.experiment.with_lineup(scene.experiment.lineup.advanced(200))
            add_scene(Path(folder), scene.title, trained)
        lectures, old = w.window.lectures, w.window.workspace

        def shown():
            views = w.window.workspace.area.views
            has_ground = views.panel("landscape").canvas.shown is not None
            return w.idle() and (has_ground or w.controller.view.options.view != "landscape")

        def show(index):
            lectures.presenter.go_to(index)
            until(shown)
            w.window.repaint()

        first = seconds_until(
            partial(lectures.present, Path(folder)),
            lambda: w.window.workspace is not old and w.idle(),
        )
        rows = [("From Present to the first scene", milliseconds(first))]
        for index, scene in enumerate(lectures.presenter.scenes[1:], 1):
            wait(0.5)
            rows.append((scene.title, milliseconds(seconds_until(partial(show, index)))))
        lectures.presenter.end()
        wait(0.5)
    table(("Scene", "Time"), rows)
