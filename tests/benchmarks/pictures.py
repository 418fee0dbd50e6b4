"""Frames, learning times and the pad's delay in the real window, on pictures."""

from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.files.pictures.dataset import dataset_of
from perceptron_gui.files.pictures.reading import read_picture_set
from perceptron_gui.gui.state.opening import first_experiment
from tests.benchmarks.report import milliseconds, table
from tests.benchmarks.watching import forget_peak, megabytes, until, wait, watched
from tests.benchmarks.window import late_event
from tests.gui.driver import LEFT
from tests.gui.panels.on_pad import placed, trace, written

_PATIENCE = 20  # seconds
_CASES = ((False, "network"), (True, "network"), (True, "hidden"))


@contextmanager
def _opened(dataset, hidden, view="network"):
    """With automatic settings, and one click on ⊕ if `hidden`."""
    with watched(first_experiment().run) as w:
        w.controller.loader.load_data(dataset)
        w.settle()
        area = w.window.workspace.area
        if hidden:
            QTest.mouseClick(area.views.panel("network").layer_controls.count.add_button, LEFT)
        w.show(view)
        w.settle()
        panel = area.views.panel(view)
        w.count_frames_of(panel.diagram if view == "network" else panel.plot)
        yield w


def _name(w):
    return "-".join(map(str, w.controller.run.problem.network.sizes))


def _frames(dataset, seconds):
    """With a digit on the pad."""
    for hidden, view in _CASES:
        with _opened(dataset, hidden, view) as w:
            trace(w.window.workspace.area.pictures.pad, placed(written(3)))
            yield f"{_name(w)}, {view}", f"{w.rates(seconds)[0]:.1f}"


def _until_learned(w, goal):
    """Until the score that is on the screen passes the goal."""
    clock, began = w.controller.clock, perf_counter()
    clock.set_playing(True)
    while clock.frame.score.validation_metric <= goal:
        if perf_counter() > began + _PATIENCE:
            return f"over {_PATIENCE} s"
        wait(0.005)
    return f"{perf_counter() - began:.1f} s ({clock.frame.outcome.step} steps)"


def _pad_delays(w):
    """From each move of the mouse until the bars of that very drawing are painted."""
    panel, random, times = w.window.workspace.area.pictures, np.random.default_rng(0), []
    show, paint = panel.bars.show_reading, panel.bars.paintEvent
    seen = {}  # the strokes, at each stage on their way to the screen

    def shown(reading):
        seen["shown"] = w.controller.view.options.strokes  # the panel reads the newest
        show(reading)
        if seen["shown"] != seen.get("painted"):
            panel.bars.update()  # also if the bars come out the same

    def painted(event):
        paint(event)
        if seen.get("painted") != seen.get("shown"):
            seen.update(painted=seen["shown"], at=perf_counter())

    panel.bars.show_reading, panel.bars.paintEvent = shown, painted
    QTest.mousePress(panel.pad, LEFT)
    for turn in np.linspace(0, 3 * np.pi, 100):
        place = panel.pad.width() * (0.5 + 0.35 * np.array([np.sin(turn), np.cos(turn)]))
        late, began = late_event(random), perf_counter()
        QTest.mouseMove(panel.pad, QPoint(*place.astype(int).tolist()))
        until(lambda: seen.get("painted") == w.controller.view.options.strokes)
        times.append(late + seen["at"] - began)
    QTest.mouseRelease(panel.pad, LEFT)
    panel.clear_button.click()
    panel.bars.show_reading, panel.bars.paintEvent = show, paint
    return map(milliseconds, np.percentile(times, (50, 99)))


def pictures(*mnist):
    """`mnist` may name a folder with MNIST's files."""
    digits = generate(Recipe.of(name="digits"), 42)
    table(("Digits", "Frames a second"), list(_frames(digits, 4)))
    learning, delays = [], []
    for hidden, goal in ((False, 0.88), (True, 0.92)):
        with _opened(digits, hidden) as w:
            learning.append((f"{_name(w)}, {goal:.0%}", _until_learned(w, goal)))
            for playing in (False, True):
                w.controller.clock.set_playing(playing)
                state = "playing" if playing else "paused"
                delays.append((f"{_name(w)}, {state}", *_pad_delays(w)))
    table(("Validation passes", "From Play"), learning)
    table(("Mouse to bars (100 moves)", "Median", "99th percentile"), delays)
    for folder in mnist:
        forget_peak()
        dataset = dataset_of(read_picture_set(Path(folder)))
        rows = list(_frames(dataset, 12))  # long enough to hold the scoring after an epoch
        table((f"MNIST, {len(dataset):,} pictures", "Frames a second"), rows)
        print(f"Most memory, from reading MNIST on: {megabytes('VmHWM'):,.0f} MB\n")
