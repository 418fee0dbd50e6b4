"""Set-ups for the tests of the views."""

from dataclasses import replace

import numpy as np

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.gui.panel_parts.option_controls import PageSwitch
from perceptron_gui.gui.state.document import Origin
from perceptron_gui.gui.state.history import Reach
from tests.gui.answers import discarding

BY_HAND = {"standardize": False, "weights": [[[1], [1]]], "biases": [[0]]}


def by_hand():
    return Dataset.from_arrays([[1, 2], [-1, 0.5]], [1, 0])


def on_a_line(points):
    """x₁ = 0, 1, 2 …"""
    x = np.column_stack([np.arange(points), np.arange(points) % 3])
    return Dataset.from_arrays(x, np.arange(points) % 2)


def load(user, data, steps=0, points=None, **settings):
    if isinstance(data, str):
        data = generate(Recipe(name=data, points=points), 42)
    with discarding():
        user.controller.loader.load_run(
            Run.start(Settings.of(epochs=None, **settings), data).advance(steps)
        )
    user.settle()


def keep(user, *runs):
    """As in a saved file, whose kept runs may be of other data."""

    def with_runs(old):
        return replace(old, pins=runs)

    user.controller.editor.replace("kept runs", Reach.KEPT_RUNS, with_runs, Origin.kept)
    user.settle()


def race(user, name, values, steps=3):
    """A sweep, paused after `steps`."""
    user.controller.comparing.sweep(name, values)
    user.controller.clock.go_to(steps)
    user.settle()
    user.finish_jobs()


def each_page(user, panel):
    """Turns to each page of a view, and to each page within that page."""
    outer = getattr(panel, "pages", None)
    for button in outer.buttons.values() if outer else ():
        button.click()
        user.finish_jobs()
        yield button
        for switch in panel.findChildren(PageSwitch):
            for inner in switch.buttons.values():
                if switch is not outer and inner.isVisible():
                    inner.click()
                    user.settle()
                    user.finish_jobs()
                    yield inner
