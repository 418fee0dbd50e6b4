"""The window is calm before the first click, and the network and the points have room."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QRectF, Qt
from PySide6.QtWidgets import QApplication, QWidget

from perceptron_gui.analysis.explain.explanation import PHASES
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.dataset import Dataset
from tests.gui.driver import RIGHT
from tests.gui.panels.on_diagram import OnDiagram
from tests.gui.panels.scenes import load
from tests.gui.survey import controls

Key = Qt.Key


def test_the_first_screen_has_at_most_45_controls(user):
    """The titles of the menus, the weights and the line's handles are not counted."""
    for widget in user.window.findChildren(QWidget):
        QApplication.sendEvent(widget, QEvent(QEvent.Type.Leave))
    names = [each.accessibleName() for each in controls(user.window)]
    assert len(names) <= 45, names


def test_formulas_and_phases_wait_until_they_are_asked_for(user):
    net = OnDiagram(user)
    foot = net.panel.foot

    def shown():
        user.settle()
        return net.panel.formulas.isVisible(), foot.phases.isVisible()

    assert shown() == (False, False) and "Σ" in net.texts
    for select in (lambda: net.click(Neuron(0, 0)), net.open_formulas):
        select()
        assert shown() == (True, False)
        user.click(foot.close_button)
        assert shown() == (False, False)
    user.click(foot.next_button)
    assert shown() == (True, True)
    user.key(Key.Key_Escape)
    assert shown() == (False, False)


@pytest.mark.parametrize("hidden", [(8,), (8, 8)])
def test_a_layer_of_8_has_tiles_of_40_pixels_with_nothing_over_them(user, hidden):
    load(user, "circles", 5, hidden=hidden)
    assert user.area.loss.isVisible() and user.area.gradients.isVisible()
    assert user.view("network").diagram.places.tiles[:, 2].min() >= 40
    for phase in (None, *PHASES):
        diagram = user.phase(phase).diagram
        tiles = [QRectF(x, y, side, side) for x, y, side in diagram.places.tiles]
        covering = [e.text for e in diagram.labels if any(map(e.box.intersects, tiles))]
        assert not covering, phase
        assert all(sum(map(tile.adjusted(-2, -2, 2, 2).intersects, tiles)) == 1 for tile in tiles)


def test_the_scores_are_large_and_true(user):
    user.train(7)
    board, score = user.window.workspace.transport.scores, user.run.score
    assert board.columns()[0].pixelSize() >= 1.5 * user.window.font().pixelSize()
    shown = {each.title: float(each.value.removesuffix(" %")) for each in board.scores}
    true = [7, score.loss, 100 * score.metric, 100 * score.validation_metric]
    assert list(shown) == ["Epoch", "Loss", "Accuracy", "Validation"]
    assert list(shown.values()) == pytest.approx(true, rel=5e-3)


def test_the_curves_get_most_of_their_panels_area(user):
    load(user, "moons", 50, hidden=8)
    for panel in (user.area.loss, user.area.gradients):
        box = panel.plot.box
        assert box.width() * box.height() > 0.5 * panel.width() * panel.height()


@pytest.mark.parametrize("data", ["moons", "circles", "blobs", "spirals"])
def test_the_plot_fits_the_points(user, data):
    user.set("name", data)
    user.settle()
    shares = np.ptp(user.run.dataset.points, axis=0) / np.ptp(user.canvas.extent.corners, axis=0)
    assert shares.min() > 0.6 and 0.8 < shares.max() < 1


def test_with_one_point_the_diagram_takes_the_plots_room(user):
    before = user.area.views.width()
    load(user, Dataset.from_arrays([[1, 2]], [3.0], task="regression"), standardize=False)
    assert not user.canvas.isVisible() and user.area.views.width() == user.area.width()
    user.click(user.area.views.plot_button)
    user.settle()
    assert user.canvas.isVisible() and user.area.views.width() == before


def test_the_plot_stays_for_the_first_point_that_is_drawn(user):
    user.set("name", "empty")
    user.settle()
    user.click_at(1, 1)
    user.settle()
    assert len(user.run.dataset) == 1 and user.canvas.isVisible()


def test_the_opening_line_is_visibly_wrong_and_play_puts_it_right(user):
    assert user.run.score.metric < 0.6
    user.train(300)  # five seconds at the usual speed
    assert user.run.score.metric > 0.95


def test_dragging_draws_points_along_the_way_as_one_undo(user):
    user.set("name", "empty")
    user.settle()
    extent = user.canvas.extent
    user.drag((-2, 1), (0, 1), (2, 1))
    user.drag((-2, -1), (2, -1), button=RIGHT)
    dataset = user.run.dataset
    for label, height in enumerate((1, -1)):
        x, y = dataset.points[dataset.labels == label].T
        assert len(x) > 10 and y == pytest.approx(height, abs=0.03)
        assert x.min() < -1.9 and x.max() > 1.7
    assert user.canvas.extent == extent
    user.command("undo")
    assert user.run.dataset.class_counts == [dataset.class_counts[0], 0]


@pytest.mark.parametrize("size", [(1024, 600), (1366, 768)])
@pytest.mark.parametrize("data", ["blobs", "three-classes"])
def test_choosing_a_tool_moves_no_class_button(user, data, size):
    user.window.resize(*size)
    load(user, data)
    strip = user.window.boundary.tools

    def places():
        return [(each.mapTo(user.window, QPoint()), each.size()) for each in controls(strip)]

    before = places()
    for tool in ("spray", "erase", "relabel", "point"):
        user.tool(tool)
        assert user.options.tool == tool and places() == before


def test_the_epoch_button_comes_only_where_it_differs_from_step(user):
    buttons = user.window.workspace.transport.buttons
    assert not buttons["epoch"].isVisible()
    user.set("batch_size", 10)
    user.settle()
    user.click(buttons["step"])
    user.settle()
    assert (user.run.state.step, user.run.state.epoch) == (1, 0)
    assert buttons["epoch"].isVisible()
    user.click(buttons["epoch"])
    user.settle()
    assert (user.run.state.step, user.run.state.epoch) == (14, 1)


def test_the_two_ways_to_start_again_say_how_they_differ(user):
    menu, start = user.window.workspace.transport.reset_menu, user.run.state.parameters.tolist()
    user.train(3)
    user.pick(menu, "Reset to the same initial weights")
    assert user.run.state.parameters.tolist() == start
    user.pick(menu, "Re-initialise with other random weights")
    assert user.run.state.step == 0 and user.run.state.parameters.tolist() != start


def test_the_counts_of_layers_and_of_neurons_say_what_they_count(user):
    layers = user.layers()
    assert layers.count.add_button.text() == "Add a hidden layer"
    user.set("hidden", (4,))
    assert layers.count.add_button.text() == "1 hidden layer"
    assert layers.layers[0].count.text() == "4 neurons"


def test_every_ring_and_handle_is_explained_on_the_plot(user):
    def key():
        user.settle()
        return user.window.boundary.mark_key.text()

    assert "drag" in key() and ("diagram" in key() or "followed" in key())
    assert "batch" not in key()
    user.set("batch_size", 10)
    assert "batch" in key()
    load(user, "overlapping", 200, hidden=2, points=60)
    assert "wrong" in key() and "drag" not in key()
    user.plot_menu("Rings around wrong points")
    assert "wrong" not in key()
