"""Frames really painted, and latencies, in the real window."""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.gui.language import has_font
from perceptron_gui.panel_names import VIEW_SETUPS, VIEWS
from tests.benchmarks.diagnosis_cases import BUILT_IN
from tests.benchmarks.report import fastest, milliseconds, table
from tests.benchmarks.watching import (
    megabytes,
    playground,
    seconds_until,
    stalls,
    until,
    wait,
    watched,
    wide,
)
from tests.gui.driver import LEFT, NO_MODIFIER
from tests.gui.panels.on_diagram import along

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


def _built_in(name, hidden):
    return Run.start(Settings.of(hidden=hidden, epochs=None), generate(Recipe.of(name=name), 42))


def frames():
    views = {name: view.title for name, view in VIEWS.items()} | {"step": "Forward phase"}
    rows = []
    for name, (data, hidden) in FIRST_SCREENS.items():
        rows.append([name])
        with watched(run := _built_in(data, hidden)) as w:
            for view in views:
                w.controller.loader.load_run(run)
                w.show(view)
                w.settle()
                rows[-1].append(f"{w.rates(1.5)[0]:.1f}")
    table(("Frames a second", *views.values()), rows)

    rows = []
    for name, run in {
        **{name: playground(hidden) for name, hidden in PLAYGROUND.items()},
        "2-4-2-1, 10,000 points, batch 10": playground((4, 2), 10_000),
        "2-4-2-1, 10,000 points, full batch": playground((4, 2), 10_000, None),
        "60 columns, 1,000 points, one neuron": wide(60, 1000, ()),
        "60 columns, 1,000 points, a hidden layer of 8": wide(60, 1000, (8,)),
        "Regression, sine": _built_in("sine", 8),
        "Regression, bumps": _built_in("bumps", 8),
    }.items():
        with watched(run) as w:
            rows.append((name, f"{w.rates(2)[0]:.1f}"))
    table(("Run", "Frames a second"), rows)


def top_speed():
    """The same run in the window, and then without it for as many epochs."""
    rows = []
    for name, hidden in PLAYGROUND.items():
        with watched(run := playground(hidden), top_speed=True) as w:
            frame_rate, rate = w.rates(3)
        epochs = round(rate)
        alone = Run.start(run.settings.changed(epochs=epochs), run.dataset)
        headless = epochs / fastest(alone.complete)
        figures = f"{frame_rate:.1f}", f"{rate:.0f}", f"{headless:.0f}", f"{rate / headless:.0%}"
        rows.append((name, *figures))
    table(("Top speed", "Frames a second", "Epochs a second", "Headless", "Share"), rows)


def late_event(random):
    """Wait until an event is due, at a random moment. Returns how late the window can take it."""
    due = perf_counter() + (delay := random.integers(40, 80) / 1000)
    wait(delay)
    return max(0, perf_counter() - due)


def _worst(times):
    return milliseconds(np.percentile(times, 99))


def _clicks_and_pauses(top_speed):
    random, clicks, pauses = np.random.default_rng(0), [], []
    with watched(playground((8, 8)), top_speed=top_speed) as w:
        play = w.window.workspace.transport.buttons["play"]
        for _ in range(100):
            w.controller.clock.set_playing(True)
            click = partial(w.add_point, *random.integers(120, 400, 2).tolist())
            clicks.append(late_event(random) + w.until_painted(click))
            pauses.append(late_event(random) + w.until_painted(play.click))
    return _worst(clicks), _worst(pauses)


def _drags(run):
    """From each move of the mouse until the boundary of the new weight is painted."""
    random, times = np.random.default_rng(0), []
    with watched(run) as w:
        diagram = w.window.workspace.area.views.panel("network").diagram
        grip = along(diagram.line_of(0), 0.2).toPoint()

        def mouse(action, up):
            kind = getattr(QTest.MouseAction, f"Mouse{action}")
            button = Qt.MouseButton.NoButton if action == "Move" else LEFT
            at = diagram.mapTo(w.window, grip - QPoint(0, up))
            QTest.mouseEvent(kind, w.window.windowHandle(), button, NO_MODIFIER, at)

        mouse("Move", 0)
        mouse("Press", 0)
        for k in range(100):
            late, before = late_event(random), w.painted.run.state.parameters
            began = perf_counter()
            mouse("Move", 20 + k % 40)
            until(lambda old=before: (w.painted.run.state.parameters != old).any())
            times.append(late + w.paints[-1] - began)
        mouse("Release", 0)
    return _worst(times)


def _switches():
    """From the command until the new window has painted a frame."""
    names = {"theme": ("dark",) * 2, "language": ("zh_CN", "en"), "mode": ("presenting",) * 2}
    with watched(playground((8, 8))) as w:

        def switch(command):
            old = w.window.workspace
            w.window.commands.named[command].trigger()
            until(lambda: w.window.workspace is not old and w.window.boundary.shown)
            w.window.repaint()

        for name, commands in names.items():
            if "zh_CN" in commands and not has_font("zh_CN"):
                yield f"Change of {name}", "no Chinese font"
                continue
            times = []
            for command in commands * 2:
                times.append(seconds_until(partial(switch, command)))
                wait(0.3)
            yield f"Change of {name} (worst of 4)", milliseconds(max(times))


def latency():
    rows = []
    for name, top_speed in (("normal speed", False), ("top speed", True)):
        click, pause = _clicks_and_pauses(top_speed)
        rows += [(f"Click to point, {name}", click), (f"Pause, {name}", pause)]
    for name in ("one neuron", "2-2-1", "six layers of 8"):
        rows.append(
            (f"Dragged weight to boundary, {name}", _drags(_built_in(*FIRST_SCREENS[name])))
        )
    table(("Latency (99th percentile of 100)", "Time"), [*rows, *_switches()])


def stalling():
    rows = []
    for name, run in (
        ("100,000 points", playground((4, 2), 100_000, None)),
        ("8 layers of 64", playground((64,) * 8)),
        ("784 columns by 10,000 points", wide(784, 10_000, (32,))),
    ):
        with watched(run, top_speed=True) as w:
            worst = {}
            for view in VIEW_SETUPS:
                with stalls() as longest:
                    w.show(view)
                    w.rates(0.3)
                    w.add_point()
                    w.controller.clock.set_playing(False)
                    w.settle()
                    wait(0.2)
                    worst[view] = longest()
        view = max(worst, key=worst.get)
        rows.append(
            (f"Longest stall over all views, {name}", f"{milliseconds(worst[view])} ({view})")
        )
    table(("Wait", "Time"), rows)


# It steps in only when the window is built, so that the program imports in its own way.
_UNTIL_FIRST_FRAME = """
import os, runpy, sys
from PySide6.QtWidgets import QApplication
source, run = sys.argv.pop(), QApplication.exec

def run_until_painted(application):
    from perceptron_gui.gui.panels import boundary
    assert boundary.__file__.startswith(source), boundary.__file__
    if not hasattr(boundary, "BoundaryPanel"):  # versions differ in where it is
        from perceptron_gui.gui.panels.boundary import panel as boundary
    boundary.BoundaryPanel._paint_marks = lambda *arguments: os._exit(0)
    return run()

QApplication.exec = run_until_painted
runpy.run_module("perceptron_gui", run_name="__main__")
"""


def starting(*others):
    """`others` are folders with other versions of the source. They take turns with this one."""
    with tempfile.TemporaryDirectory() as folder:
        # Each is copied, so that all are compiled in the same way and none is written to.
        sources = {"this version": Path(__file__).parents[2], **{p: Path(p) for p in others}}
        copies = [Path(folder, str(k)) for k in range(len(sources))]
        for source, copy in zip(sources.values(), copies, strict=True):
            shutil.copytree(source / "perceptron_gui", copy / "perceptron_gui")
            shutil.copytree(source / "resources", copy / "perceptron_gui" / "resources")
            compileall.compile_dir(copy, quiet=1)

        def seconds(copy, *arguments):
            env = os.environ | {"XDG_CONFIG_HOME": tempfile.mkdtemp(dir=folder)}
            run = partial(subprocess.run, cwd=copy, env=env, check=True, stdout=subprocess.DEVNULL)
            return fastest(partial(run, [sys.executable, *arguments]), 1)

        turns = [
            [
                (
                    seconds(copy, "-c", _UNTIL_FIRST_FRAME, copy.resolve()),
                    seconds(copy, "-m", "perceptron_gui", "--help"),
                )
                for copy in copies
            ]
            for _ in range(7)
        ]
    medians = zip(sources, np.median(turns, axis=0), strict=True)
    rows = [(name, *map(milliseconds, times)) for name, times in medians]
    table(("Start (median of 7)", "Command to the first painted frame", "`--help`"), rows)


def _until_fix(name, settings):
    """From a Play that follows the set-up at once, so that no trial has a head start."""
    run = Run.start(Settings.of(**{"epochs": None} | settings), generate(Recipe.of(name=name), 42))
    with watched(Run.start(Settings.of(epochs=None), generate(Recipe.of(), 42))) as w:
        diagnoser = w.window.workspace.findings.diagnoser
        w.controller.loader.load_run(run)
        while not w.controller.clock.idle:  # the picture of the set-up
            wait(0.001)
        w.frames.clear()
        began = perf_counter()
        w.controller.clock.set_playing(True)
        while diagnoser.fix_state != "tried" and (diagnoser.behind or perf_counter() < began + 2):
            wait(0.01)
        seconds, gaps = perf_counter() - began, np.diff(w.frames)
        found = diagnoser.fix_state == "tried"
        return (
            diagnoser.findings[0].title if diagnoser.findings else "",
            f"{seconds:.1f} s" if found else "",
            f"{1 / gaps.mean():.0f}" if len(gaps) else "",
            milliseconds(gaps.max()) if len(gaps) else "",
        )


def diagnosis():
    set_ups = [(name, {}) for name in BUILT_IN] + FAILING
    rows = [
        (name, ", ".join(f"{k} {v}" for k, v in settings.items()), *_until_fix(name, settings))
        for name, settings in set_ups
    ]
    table(("Data", "Settings", "Finding", "Play to fix", "Frames a second", "Longest frame"), rows)


def lecture(minutes=20):
    """Digits at top speed for a long time, then a stall of 5 s, and jumps along that long run."""
    rows = []
    digits = generate(Recipe.of(name="digits"), 42)
    with watched(playground(()), top_speed=True) as w:
        w.controller.loader.load_data(digits)
        w.controller.change_settings(hidden=(32,), epochs=None)
        w.settle()
        w.count_frames_of(w.window.workspace.area.views.panel("network").diagram)
        for minute in range(1, minutes + 1):
            frame_rate, epoch_rate = w.rates(59.3)
            w.paints.clear()
            if minute in (1, 2, minutes) or minute % 5 == 0:
                rows.append(
                    (minute, f"{frame_rate:.1f}", f"{epoch_rate:.0f}", f"{megabytes():.0f}")
                )
        step = w.controller.run.state.step
        time.sleep(5)
        wait(0.1)
        steps = w.controller.run.state.step - step
        jumps = [
            seconds_until(partial(w.controller.clock.go_to, to), lambda to=to: w.step == to)
            for to in np.random.default_rng(0).integers(0, step, 100).tolist()
        ]
    table(("Minute", "Frames a second", "Epochs a second", "MB"), rows)
    print(f"Steps in a stall of 5 s and the 0.1 s after it: {steps}\n")
    print(f"Jump in this run of {step:,} steps (worst of 100): {milliseconds(max(jumps))}\n")
