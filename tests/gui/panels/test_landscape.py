import numpy as np
import pytest
from perceptron_gui.analysis.loss_surface import cell_centres
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.panels.landscape import surface_job
from tests.gui.driver import RIGHT
from tests.gui.panels.scenes import BY_HAND, SHIFT, by_hand, load


def pick(user, chooser, *texts):
    """Go down the chooser's menus with the keyboard."""
    chooser.entries.popup(chooser.mapToGlobal(chooser.rect().bottomLeft()))
    for text in texts:
        menu = QApplication.activePopupWidget()
        menu.setActiveAction(next(each for each in menu.actions() if each.text() == text))
        QTest.keyClick(menu, Qt.Key.Key_Return)
    user.settle()
    assert chooser.text() == texts[-1]


def opened(user):
    panel = user.view("landscape")
    user.until(lambda: not panel.surface_job.job.busy)
    return panel


def test_the_by_hand_example_has_its_surface_its_gradient_and_its_path(user):
    load(user, by_hand(), **BY_HAND)
    panel = opened(user)
    landscape = panel.surface_job.computed.landscape
    w1, w2 = np.meshgrid(*cell_centres(panel.plot.extent, *landscape.loss.shape[::-1]))
    expected = (np.log1p(np.exp(-w1 - 2 * w2)) + np.log1p(np.exp(-w1 + 0.5 * w2))) / 2
    np.testing.assert_allclose(landscape.loss, expected)
    assert [v.text() for v in panel.key.values] == ["∂L/∂w₁ = −0.2125", "∂L/∂w₂ = 0.04696"]
    assert panel.plot.downhill == pytest.approx([0.212483, -0.046959], abs=1e-6)
    assert "slice" in panel.key.notes.text()
    user.train(1)
    assert panel.plot.path == pytest.approx(np.array([[1, 1], [1.0212483, 0.9953041]]))
    user.train(-1)
    assert panel.plot.path.tolist() == [[1, 1]]


def test_the_surface_is_darker_where_the_loss_is_high(user):
    load(user, by_hand(), **BY_HAND)
    panel = opened(user)
    image = panel.plot.viewport().grab().toImage()

    def lightness(x, y):
        at = user.pixel(x, y, panel.plot)
        return max(image.pixelColor(at.x() + k, at.y()).lightness() for k in range(-3, 4))

    assert lightness(3, 0) > lightness(3, 2.7) > lightness(-1.5, 2.7)  # losses 0.05, 0.09 and 1.5


def test_a_click_restarts_from_there_in_a_view_that_stands_still_and_is_undone(user):
    load(user, "overlapping", steps=30)
    panel, before = opened(user), user.run
    extent = panel.plot.extent
    user.click_at(-2, 1.2, RIGHT, panel.plot)
    assert user.run is before
    user.hover(-2, 1.2, panel.plot)
    promised = float(panel.readout.text().split("Loss = ")[1])
    user.click_at(-2, 1.2, plot=panel.plot)
    user.settle()
    assert user.run.head.step == 0 and panel.plot.extent == extent
    assert user.run.state.parameters[:2] == pytest.approx([-2, 1.2], abs=0.03)
    assert user.run.state.parameters[2] == before.state.parameters[2]
    assert user.run.score.loss == pytest.approx(promised, rel=1e-3)
    user.controller.editor.undo()
    assert user.run is before


def test_the_keyboard_restarts_too(user):
    load(user, by_hand(), **BY_HAND)
    panel = opened(user)
    panel.plot.setFocus(Qt.FocusReason.TabFocusReason)
    for key in (Qt.Key.Key_Left, Qt.Key.Key_Up, Qt.Key.Key_Up):
        user.key(key, SHIFT)
    user.key(Qt.Key.Key_Return)
    left, up, bias = user.run.state.parameters - (1, 1, 0)
    assert left < 0 and up == pytest.approx(-2 * left) and bias == 0


def test_any_two_parameters_can_be_chosen_but_never_one_twice(user):
    load(user, "moons", steps=3, points=20, hidden=(6, 5))
    panel = opened(user)
    pick(user, panel.across, "Layer 2, neuron 4", "w₃₄⁽²⁾")
    pick(user, panel.up, "Layer 1, neuron 1", "b₁⁽¹⁾")
    weights, biases = user.run.problem.network.unpack(user.run.state.parameters)
    assert panel.plot.path[-1].tolist() == [weights[1][2, 3], biases[0][0]]
    load(user, "blobs")
    pick(user, panel.across, "w₂")
    assert panel.up.text() == "w₁"
    user.controller.change_settings(bias=False)
    opened(user)
    assert "slice" not in panel.key.notes.text()
    user.controller.change_settings(features=("x1",))
    user.settle()
    assert "needs two parameters" in panel.plot.notice


def test_a_zigzag_is_spread_out_unless_equal_scales_are_asked_for(user):
    def stretch():
        left, right, bottom, top = panel.plot.extent
        return (right - left) / (top - bottom) / panel.plot.aspect

    load(user, "badly-scaled", steps=40, standardize=False)
    panel = opened(user)
    assert not panel.equal.isChecked() and stretch() > 10
    panel.equal.setFocus()
    panel.equal.click()
    user.train(1)
    assert stretch() == pytest.approx(1)
    load(user, "badly-scaled", steps=40)
    assert panel.equal.isChecked()
    wide = panel.plot.extent
    user.click(panel.zoom_in)
    assert np.ptp(panel.plot.extent[:2]) == pytest.approx(np.ptp(wide[:2]) / 1.5)
    user.click(panel.fit)
    assert panel.plot.extent == pytest.approx(wide)


def test_a_dead_neuron_is_said_to_be_flat(user):
    load(user, "blobs", output="relu", biases=[[-100]])
    assert "does not depend" in opened(user).plot.notice


def test_a_sample_of_many_points_is_owned_up_to(user, monkeypatch):
    monkeypatch.setattr(surface_job, "_FINE_WORK", 4_000_000)
    load(user, "blobs", points=100_000)
    assert "1,000 of 70,000 training points" in opened(user).key.notes.text()


def test_nothing_is_computed_while_hidden(user, monkeypatch):
    panel = opened(user)
    user.view("network")
    monkeypatch.setattr(surface_job, "loss_grid", lambda *a: pytest.fail("worked while hidden"))
    user.train(5)
    user.window.resize(1200, 700)
    user.settle()
    assert not panel.surface_job.job.busy and len(panel.plot.path) == 1


def test_the_arrow_goes_at_the_minimum(user):
    def arrow_pixels():
        image, red = opened(user).plot.viewport().grab().toImage(), theme().danger
        places = ((x, y) for x in range(image.width()) for y in range(0, image.height(), 2))
        return sum(image.pixelColor(x, y).name() == red for x, y in places)

    points = Dataset.from_arrays([[-1], [0], [1], [2]], [0, 3, 2, 5], task="regression")
    load(user, points, standardize=False, weights=[[[-1.5]]], biases=[[-1]], lr=0.1)
    assert arrow_pixels() > 10
    user.train(150)
    assert user.run.state.parameters == pytest.approx([1.4, 1.8], abs=1e-4)
    assert arrow_pixels() == 0
