"""Each view alone, at the sizes that the window's middle column can have."""

from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from perceptron_gui.gui.kit.plot import Plot
from perceptron_gui.gui.kit.remark import Remark
from perceptron_gui.gui.kit.widgets import Readout, row
from perceptron_gui.gui.language import apply_language
from perceptron_gui.gui.panels.activation.panel import ActivationPanel
from perceptron_gui.gui.panels.compare.panel import ComparePanel
from perceptron_gui.gui.panels.landscape.panel import LandscapePanel
from perceptron_gui.gui.panels.points.panel import PointsPanel
from tests.gui.panels.scenes import each_page, load, race
from tests.gui.survey import controls

SIZES = ((1350, 620), (400, 300), (900, 620), (600, 430))


@pytest.fixture
def alone(user):
    host = QWidget()

    def show(kind, size):
        panel = host.findChild(kind)
        if not panel:
            host.setLayout(row(panel := kind(user.controller)))
        host.setFixedSize(*size)
        host.show()
        user.settle()
        user.finish_jobs()
        return panel

    yield show
    host.hide()
    host.deleteLater()


def assert_tidy(panel):
    for _level in range(4):  # a layout asks its parent's for more room, and so on up
        QApplication.processEvents()
    kinds = Plot | Readout | Remark | QLabel
    shown = [w for w in panel.findChildren(QWidget) if isinstance(w, kinds) and w.isVisible()]
    parts = [w for w in (*controls(panel), *shown) if w.height()]
    boxes = {part: QRect(part.mapTo(panel, QPoint()), part.size()) for part in parts}
    for part, box in boxes.items():
        assert panel.rect().contains(box), part
        assert part.parentWidget().rect().contains(part.geometry()), part
        if isinstance(part, QAbstractButton | QLabel):
            assert part.width() >= part.sizeHint().width(), part.text()
        if isinstance(part, Readout):
            assert part.width() >= part.width_of(part.entries), part.text()
    for first, second in combinations(parts, 2):
        nested = first.isAncestorOf(second) or second.isAncestorOf(first)
        assert nested or not boxes[first].intersects(boxes[second]), (first, second)
    assert panel.minimumSizeHint().width() <= 400 and panel.minimumSizeHint().height() <= 300


@pytest.mark.parametrize("language", ["en", "zh_CN"])
@pytest.mark.parametrize("kind", [ActivationPanel, LandscapePanel, ComparePanel, PointsPanel])
def test_nothing_is_cut_off_or_overlaps(user, alone, kind, language):
    apply_language(language)
    load(user, "moons", steps=5, points=40, hidden=(6, 5), activation="relu")
    user.controller.selection.choose(0)
    panel = alone(kind, SIZES[0])
    if kind is ComparePanel:
        user.controller.view.choose(study_epochs=3, study_count=4)
        for study in ("starts", "rates"):
            panel.study.studies.start(study)
            user.finish_jobs()
        race(user, "activation", "tanh, relu, sigmoid, identity")
    for size in SIZES:
        alone(kind, size)
        assert_tidy(panel)
        for _page in each_page(user, panel):
            assert_tidy(panel)


def test_a_small_comparison_names_its_curves_and_has_its_table_a_click_away(user, alone):
    panel = alone(ComparePanel, (600, 430))
    race(user, "lr", "0.01, 0.1")
    page = panel.runs
    assert list(page.key.names.values()) == ["η = 0.01", "η = 0.1"] and page.key.isVisible()
    assert page.note.text() == "Dashed: validation"
    assert page.plot.height() > panel.height() / 2 and not page.table.isVisible()
    user.click(page.pages.buttons["table"])
    user.settle()
    assert page.table.isVisible() and not page.plot.isVisible()
