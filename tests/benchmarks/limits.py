"""The largest data with the largest network, in the real window."""

from functools import partial

from perceptron_gui.core.settings import MAX_LAYERS, MAX_POINTS
from perceptron_gui.gui.panel_parts.waiting import JobBar
from perceptron_gui.panel_names import VIEW_SETUPS
from tests.benchmarks.report import milliseconds, table
from tests.benchmarks.watching import (
    forget_peak,
    megabytes,
    playground,
    seconds_until,
    stalls,
    until,
    wait,
    watched,
    wide,
)

_WIDTH = 376  # eight such layers come just under the limit on parameters


def _time(action, condition=lambda: True):
    return milliseconds(seconds_until(action, condition))


def _views(w):
    """Each is opened, and then sees a step begin, beside which the old frame stays."""
    for view in VIEW_SETUPS:
        forget_peak()
        with stalls() as longest:
            opened = _time(partial(w.show, view), w.idle)
            w.controller.clock.set_playing(True)
            wait(2)
            paused = _time(partial(w.controller.clock.set_playing, False), w.idle)
        yield view, opened, paused, milliseconds(longest()), f"{megabytes('VmHWM'):,.0f}"


def _cancel(w, mode):
    """From the click until the comparison's thread has ended."""
    panel = w.window.workspace.area.views.panel("compare")
    panel.pages.buttons[mode].click()
    panel.study.run_button.click()
    until((job_bar := panel.study.findChild(JobBar)).isVisible)
    wait(2)
    thread = panel.study.studies.training._job
    return _time(job_bar.cancel_button.click, lambda: not thread.active)


def limits():
    largest = playground((_WIDTH,) * MAX_LAYERS, MAX_POINTS, None, validation=0.2)
    with watched(playground((4, 2)).advance(100)) as w:
        controller, veil = w.controller, w.window.workspace.veil
        forget_peak()
        rows = [
            (
                "New data, until old figures are greyed",
                _time(partial(controller.loader.load_run, largest), veil.isVisible),
            ),
            ("From then until its frame", _time(w.settle)),
            ("One step", _time(partial(controller.clock.move, 1), w.idle)),
            ("Most memory so far", f"{megabytes('VmHWM'):,.0f} MB"),
        ]
        table(("View", "Open", "Pause", "Longest stall", "Most MB"), _views(w))
        forget_peak()
        w.show("compare")
        for mode in ("starts", "rates"):
            rows.append((f"Cancel a comparison: {mode}", _cancel(w, mode)))
        rows.append(("Most memory in those", f"{megabytes('VmHWM'):,.0f} MB"))
        w.show("landscape")
        w.settle()
        controller.clock.set_playing(True)
        wait(1)
        rows.append(("Close while playing", _time(w.window.close)))
    table((f"200,000 points, 8 layers of {_WIDTH}", ""), rows)

    dataset, rows = wide(784, 10_000, ()).dataset, []
    with watched(playground((32,))) as w:
        for name, action in {
            "Load": partial(w.controller.loader.load_data, dataset),
            "Delete a point": lambda: w.controller.edit_points(w.controller.run.dataset.without(0)),
            "Change the learning rate": partial(w.controller.change_settings, lr=0.01),
        }.items():
            with stalls() as longest:
                action()
                w.settle()
                wait(0.1)
            rows.append((name, milliseconds(longest())))
            w.controller.clock.move(3)
            w.settle()
    table(("784 columns by 10,000 points", "Longest stall"), rows)
