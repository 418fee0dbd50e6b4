import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor

from perceptron_gui.analysis.explain.explanation import PHASES
from perceptron_gui.analysis.neurons.maps import neuron_maps
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.panel_parts import health_watch
from perceptron_gui.gui.panels.network import computing
from tests.gui.panels.on_diagram import OnDiagram, pixels_of
from tests.gui.panels.scenes import BY_HAND, by_hand, load, on_a_line


def is_orange(image, point):
    colour = image.pixelColor(point)
    assert colour.red() != colour.blue()
    return colour.red() > colour.blue()


def marks(panel):
    return [text for _marker, text in panel.legend.entries if re.search(r": \d+$", text)]


def test_thumbnails_and_the_large_picture_face_the_same_way_as_the_main_plot(user):
    corners = [[100, 0], [500, 0], [100, 1], [500, 1]]
    # Neuron 1 is high on the left and neuron 2 at the top; the output only at the top left.
    weights = [[[-9, 0], [0, 9]], [[9], [9]]]
    data = Dataset.from_arrays(corners, [0, 0, 1, 0])
    load(user, data, hidden=(2,), weights=weights, biases=[[0, 0], [-9]])
    net = OnDiagram(user)
    picture = net.diagram.grab().toImage()

    def quarters(unit):
        reach = round(net.tile(unit).width() / 4)
        offsets = [QPoint(x, y) for y in (reach, -reach) for x in (-reach, reach)]
        return [is_orange(picture, net.place(unit) + offset) for offset in offsets]

    def in_plot(plot):
        image = plot.viewport().grab().toImage()
        return [is_orange(image, user.pixel(x, y, plot)) for y in (0.2, 0.8) for x in (180, 420)]

    assert quarters(Neuron(0, 0)) == [True, False, True, False]
    assert quarters(Neuron(0, 1)) == [False, False, True, True]
    assert quarters(Neuron(1, 0)) == in_plot(user.canvas) == [False, False, True, False]
    net.click(Neuron(1, 0))
    assert in_plot(net.details("neuron").plot) == [False, False, True, False]


def test_lines_show_the_weights_the_gradient_or_the_change_and_follow_the_timeline(user):
    load(user, by_hand(), **BY_HAND)
    for phase, values in (
        ("backward", [-0.212483, 0.046959, 0.165057]),
        ("update", [0.0212483, -0.0046959, -0.0165057]),
        (None, [1, 1, 0]),
    ):
        diagram = user.phase(phase).diagram
        assert diagram.scene.edge_values == pytest.approx(values, abs=1e-6)
    user.train(1)
    assert diagram.scene.edge_values == pytest.approx([1.0212483, 0.9953041, -0.0165057], abs=1e-7)
    user.train(-1)
    assert diagram.scene.edge_values.tolist() == [1, 1, 0]


def test_a_gradient_that_vanishes_is_seen_to_fade(user):
    load(user, "moons", hidden=(4,) * 6, activation="sigmoid")
    net = OnDiagram(user, "backward")
    image = net.diagram.grab().toImage()

    def ink(layer):
        """In a column of pixels halfway between a layer and the one before."""
        left, right = (net.tile(Neuron(k, 0)) for k in (layer - 1, layer))
        x, rows = (
            round((left.right() + right.left()) / 2),
            range(round(right.top()), image.height()),
        )
        return sum(255 - image.pixelColor(x, y).lightness() for y in rows)

    assert ink(1) < ink(5) / 2


def test_the_perceptron_rule_shows_corrections_and_is_not_called_dead(user):
    data = Dataset.from_arrays([[1, 2], [3, 1]], [0, 1])
    load(user, data, optimizer="perceptron", standardize=False, shuffle=False)
    net = OnDiagram(user, "backward")
    assert {"◀ y − ŷ = −1", "Δw₁ = −0.1", "Δw₂ = −0.2", "Δb = −0.1"} <= set(net.texts)
    assert marks(net.panel) == []


def test_a_click_chooses_the_neuron_that_is_shown_large(user):
    load(user, "moons", hidden=(4, 2))
    net = OnDiagram(user)
    picture = net.details("neuron")
    for neuron, name in ((Neuron(0, 2), "Layer 1, neuron 3"), (Neuron(2, 0), "Output neuron")):
        net.click(neuron)
        assert picture.heading.text() == name
    load(user, "moons")
    assert user.options.part is None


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
    panel = user.view("network")
    user.until(lambda: not panel.health.caveat)
    assert marks(panel) == ["Dead: 1", "Nearly dead: 1", "Saturated: 1"]
    net = OnDiagram(user)
    net.click(Neuron(0, 0))
    assert "Dead: f′ is 0 on every training point." in panel.legend.text()
    assert ("400 points shown" in net.details("neuron").heading.text()) == (points > 400)


def test_the_large_picture_of_a_curve_has_no_points_and_claims_none(user):
    load(user, "sine", points=1000, hidden=3)
    assert OnDiagram(user).details("neuron").heading.text() == "Layer 1, neuron 1"


def test_a_late_judgement_says_which_step_it_is_of(user, monkeypatch):
    monkeypatch.setattr(health_watch, "_WORK_IN_A_FRAME", 0)
    panel = user.view("network")
    user.until(lambda: not panel.health.caveat)
    legends = []
    user.controller.clock.frame_ready.connect(lambda frame: legends.append(panel.legend.text()))
    user.train(1)
    assert "checked at step 0" in legends[0]
    user.until(lambda: "checked" not in panel.legend.text())


def test_a_judgement_that_arrives_after_its_network_was_replaced_marks_nothing(user):
    load(user, "moons", hidden=(8,), activation="relu", biases=[[-99] * 8, [0]])
    panel = user.view("network")
    late = panel.health.judgement
    assert marks(panel) == ["Dead: 8"]
    load(user, "moons", hidden=(2,))
    panel.health._on_judged(late)
    assert marks(panel) == [] and not panel.grab().isNull()


def test_the_marks_stay_on_the_neurons_when_the_diagram_is_resized(user):
    load(user, "moons", hidden=(2,), activation="relu", biases=[[-99, 99], [0]])
    net = OnDiagram(user)
    net.diagram.resize(net.diagram.width() - 20, net.diagram.height())
    corner = net.tile(Neuron(0, 0)).adjusted(0, -8, 8, 0).toRect()
    danger = QColor(theme().danger).getRgb()[:3]
    assert (pixels_of(net.diagram.grab(corner)) == danger).all(axis=2).any()


def test_a_wide_network_says_that_it_leaves_edges_out(user):
    load(user, "three-classes", points=30, hidden=(64,) * 8)
    panel = user.view("network")
    assert "64 strongest lines" in panel.legend.text()
    OnDiagram(user).click(Neuron(7, 63))
    assert user.options.part == Neuron(7, 63)


@pytest.mark.parametrize("view", ["network", "activation", "landscape"])
def test_empty_and_overflowing_runs_are_painted(user, view):
    panel = user.view(view)
    for data, settings in (("empty", {}), ("blobs", {"output": "identity", "lr": 1e3})):
        load(user, data, steps=400, **settings)
        user.finish_jobs()
        assert not panel.grab().isNull()
    assert user.run.stop_reason == "diverged" and np.abs(user.run.state.parameters).max() > 1e100


@pytest.mark.parametrize("hidden", [(), (3, 3)])
def test_every_phase_of_empty_and_overflowing_runs_is_painted(user, hidden):
    linear = {"activation": "identity", "output": "identity", "hidden": hidden}
    for data in ("empty", "blobs"):
        load(user, data, steps=400, lr=1e3, **linear)
        for phase in (None, *PHASES):
            for details, part in (("formulas", Neuron(0, 0)), ("table", 0), ("neuron", None)):
                user.controller.view.choose(details=details, part=part)
                assert not user.phase(phase).grab().isNull()
    assert user.run.stop_reason == "diverged"


def test_nothing_is_computed_while_hidden(user, monkeypatch):
    load(user, "moons", hidden=3)
    user.view("points")
    calls = []

    def counted(*arguments):
        calls.append(arguments)
        return neuron_maps(*arguments)

    monkeypatch.setattr(computing, "neuron_maps", counted)
    user.train(3)
    assert not calls
    user.view("network")
    assert calls


def test_a_layer_without_room_for_its_buttons_has_them_in_its_menu(user):
    user.window.resize(1024, 600)
    load(user, "moons", hidden=(3,) * 6)
    layer = user.layers().layers[1]
    assert not layer.more.isVisible()
    user.pick(layer.activation, "Add a neuron")
    assert user.run.settings.hidden == (3, 4, 3, 3, 3, 3)
    user.pick(user.layers().layers[0].activation, "Remove a neuron")
    assert user.run.settings.hidden == (2, 4, 3, 3, 3, 3)


def test_the_gradient_check_can_be_closed_under_the_perceptron_rule(user):
    network = user.phase("backward")
    user.click(network.formulas.check_button)
    user.set("optimizer", "perceptron")
    user.finish_jobs()
    assert "correction" in network.foot.phases.buttons["backward"].toolTip()
    assert network.formulas.check_button.isVisible()
    user.click(network.formulas.check_button)
    user.settle()
    assert not network.details("check").isVisible()
