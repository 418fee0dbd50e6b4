"""No text of a plot is cut off, on the screen or in an exported picture."""

import numpy as np
import pytest
from PIL import Image

from perceptron_gui.gui.kit.plot import Axis
from tests.gui.answers import answering, choose
from tests.gui.panels.scenes import load


@pytest.fixture
def ticks(monkeypatch):
    """The numbers that each axis drew last, each with whether it lies inside its plot."""
    drawn, real = {}, Axis.generateDrawSpecs

    def record(axis, painter):
        specs, view = real(axis, painter), axis.scene().views()[0]
        own = drawn[id(axis)] = {}
        for box, _flags, text in specs[2] if specs else ():
            half = painter.fontMetrics().horizontalAdvance(text) / 2
            middle = view.mapFromScene(axis.mapToScene(box.center())).x()
            own[text] = half - 1 <= middle <= view.width() - half + 1
        return specs

    monkeypatch.setattr(Axis, "generateDrawSpecs", record)
    return drawn


def test_no_stray_0_stands_at_the_origin(user, painted):
    user.canvas.viewport().grab()  # the axes keep their numbers as a picture
    painted.clear()
    user.canvas.viewport().grab()
    assert "0" not in painted


@pytest.mark.parametrize("code", ["en", "zh_CN"])
@pytest.mark.parametrize("size", [(1024, 600), (1280, 720), (1366, 768)], ids=str)
def test_the_charts_titles_and_legends_are_whole(chinese_font, start, code, size):
    """1280 by 720 is what 1920 by 1080 leaves at a scaling of 150 %."""
    user = start(code)
    user.window.showNormal()
    user.window.resize(*size)
    for hidden in (None, (8,), (4,) * 6):
        if hidden:
            load(user, "moons", 5, hidden=hidden)
        user.settle()
        for panel in (user.area.loss, user.area.gradients):
            for line in (panel.heading, panel.legend):
                assert line.text() and line.width_of(line.entries) <= line.width(), line.text()
                assert panel.header.rect().contains(line.geometry())


def test_an_export_has_margins_and_its_last_ticks_are_whole(user, tmp_path, ticks):
    load(user, "moons", 1000, hidden=3)
    with answering(path := tmp_path / "a.png"):
        choose(user.window, "Export", "Picture", "Boundary, loss")
    with Image.open(path) as image:
        rows, columns = np.nonzero((np.asarray(image.convert("RGB")) != 255).any(axis=2))
        width, height = image.size
    assert min(rows.min(), columns.min(), height - rows.max(), width - columns.max()) >= 24
    ends = [axis["1000"] for axis in ticks.values() if "1000" in axis]
    assert len(ends) >= 2 and all(ends)
    assert [text for axis in ticks.values() for text, whole in axis.items() if not whole] == []
