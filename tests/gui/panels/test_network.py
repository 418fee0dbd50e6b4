import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.gui.panel_parts import health_watch
from perceptron_gui.gui.panels.network import panel as network
from tests.gui.driver import LEFT
from tests.gui.panels.scenes import BY_HAND, SHIFT, by_hand, load, on_a_line


def centre(panel, unit):
    return panel.diagram.tile(unit).center().toPoint()


def hover(panel, point):
    QTest.mouseMove(panel.diagram, point + QPoint(1, 0))
    QTest.mouseMove(panel.diagram, point)


def is_orange(image, point):
    colour = image.pixelColor(point)
    assert colour.red() != colour.blue()
    return colour.red() > colour.blue()


def marks(panel):
    return [text for _marker, text in panel.marks.entries]


def test_thumbnails_and_the_card_face_the_same_way_as_the_main_plot(user):
    corners = [[100, 0], [500, 0], [100, 1], [500, 1]]
    # Unit 1 is high on the left and unit 2 at the top; the output only at the top left.
    weights = [[[-9, 0], [0, 9]], [[9], [9]]]
    data = Dataset.from_arrays(corners, [0, 0, 1, 0])
    load(user, data, hidden=(2,), weights=weights, biases=[[0, 0], [-9]])
    panel = user.tab("network")
    picture = panel.diagram.grab().toImage()

    def quarters(unit):
        reach = round(panel.diagram.tile(unit).width() / 4)
        offsets = [QPoint(x, y) for y in (reach, -reach) for x in (-reach, reach)]
        return [is_orange(picture, centre(panel, unit) + offset) for offset in offsets]

    def in_plot(plot):
        image = plot.viewport().grab().toImage()
        return [is_orange(image, user.pixel(x, y, plot)) for y in (0.2, 0.8) for x in (180, 420)]

    assert quarters(Neuron(0, 0)) == [True, False, True, False]
    assert quarters(Neuron(0, 1)) == [False, False, True, True]
    assert quarters(Neuron(1, 0)) == in_plot(user.canvas) == [False, False, True, False]
    hover(panel, centre(panel, Neuron(1, 0)))
    user.settle()
    assert in_plot(panel.card.plot) == [False, False, True, False]


def test_edges_switch_to_the_gradient_that_trains_and_follow_the_timeline(user):
    load(user, by_hand(), **BY_HAND)
    panel = user.tab("network")
    assert panel.diagram.scene.edges.values.tolist() == [1, 1]
    user.click(panel.gradients_button)
    assert panel.diagram.scene.edges.values == pytest.approx([-0.212483, 0.046959], abs=1e-6)
    assert "0.212" in panel.legend.text()
    user.click(panel.weights_button)
    user.train(1)
    assert panel.diagram.scene.edges.values == pytest.approx([1.0212483, 0.9953041])
    user.train(-1)
    assert panel.diagram.scene.edges.values.tolist() == [1, 1]


def test_the_perceptron_rule_shows_corrections_and_is_not_called_dead(user):
    load(
        user,
        Dataset.from_arrays([[1, 2], [3, 1]], [0, 1]),
        optimizer="perceptron",
        standardize=False,
        shuffle=False,
    )
    panel = user.tab("network")
    user.click(panel.gradients_button)
    assert panel.gradients_button.text() == "Corrections"
    assert panel.diagram.scene.edges.values == pytest.approx([-0.1, -0.2])
    assert marks(panel) == []


def test_hovering_clicking_and_keys_choose_the_unit_shown_large(user):
    load(user, "moons", hidden=(4, 2))
    panel = user.tab("network")
    for unit, name in ((Neuron(0, 2), "Layer 1, neuron 3"), (Neuron(2, 0), "Output neuron")):
        hover(panel, centre(panel, unit))
        assert panel.card.isVisible() and panel.card.heading.text() == f"{name} · b = 0"
        assert not panel.card.geometry().contains(panel.diagram.mapToParent(centre(panel, unit)))
        assert not panel.card.geometry().intersects(panel.gradients_button.geometry())
    hover(panel, QPoint(3, 3))
    assert not panel.card.isVisible()
    QTest.mouseClick(panel.diagram, LEFT, pos=centre(panel, Neuron(0, 1)))
    hover(panel, QPoint(3, 3))
    assert panel.card.isVisible()
    panel.diagram.setFocus(Qt.FocusReason.TabFocusReason)
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Right):
        user.key(key, SHIFT)
    assert panel.card.heading.text().startswith("Layer 2, neuron 2")
    load(user, "moons")
    assert not panel.card.isVisible()


@pytest.mark.parametrize("points", [100, 100_000])
def test_marks_are_judged_over_all_training_points(user, points):
    # Flat on all points, on all but the last, and on none; then an output far into saturation.
    start = {"weights": [[[1, 1, 1], [0, 0, 0]], [[0], [0], [0]]], "standardize": False}
    biases = [[-points, 1.5 - points, 1], [9]]
    load(
        user,
        on_a_line(points),
        hidden=(3,),
        activation="relu",
        validation=0,
        biases=biases,
        **start,
    )
    panel = user.tab("network")
    user.until(lambda: not panel.health.caveat)
    assert marks(panel) == ["Dead: 1", "Nearly dead: 1", "Saturated: 1"]
    hover(panel, centre(panel, Neuron(0, 0)))
    assert panel.card.note.text() == "Dead: f′ is 0 on every training point."
    assert ("400 points shown" in panel.card.heading.text()) == (points > 400)


def test_a_late_judgement_says_which_step_it_is_of(user, monkeypatch):
    monkeypatch.setattr(health_watch, "_WORK_IN_A_FRAME", 0)
    panel = user.tab("network")
    user.until(lambda: not panel.health.caveat)
    legends = []
    user.controller.frame_ready.connect(lambda frame: legends.append(panel.legend.text()))
    user.train(1)
    assert "checked at step 0" in legends[0]
    user.until(lambda: "judged" not in panel.legend.text())


def test_a_wide_network_says_that_it_leaves_edges_out(user):
    load(user, "three-classes", points=30, hidden=(64,) * 8)
    panel = user.tab("network")
    assert "576 of 28,992" in panel.legend.text()
    hover(panel, centre(panel, Neuron(7, 63)))
    assert panel.card.heading.text().startswith("Layer 8, neuron 64")


@pytest.mark.parametrize("tab", ["network", "activation", "landscape"])
def test_empty_and_overflowing_runs_are_painted(user, tab):
    panel = user.tab(tab)
    for data, settings in (("empty", {}), ("blobs", {"output": "identity", "lr": 1e3})):
        load(user, data, steps=400, **settings)
        user.finish_jobs()
        assert not panel.grab().isNull()
    assert user.run.stop_reason == "diverged" and np.abs(user.run.state.parameters).max() > 1e100


def test_nothing_is_computed_while_hidden(user, monkeypatch):
    user.tab("network")
    user.click(user.window.workspace.drawer.tabs["network"])
    calls = []
    monkeypatch.setattr(network, "unit_maps", lambda *arguments: calls.append(arguments))
    user.train(3)
    assert not calls
