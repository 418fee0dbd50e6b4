"""Dropped neurons, the true curve, and the error on new points."""

import numpy as np
import pytest
from PySide6.QtGui import QColor

from perceptron_gui import Result
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.features import POWERS
from perceptron_gui.core.generators import generate, new_points
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.gui.kit.colours import truth_colour
from tests.gui.panels.on_diagram import OnDiagram
from tests.gui.panels.scenes import load


def scores(user):
    return {each.title: each.value for each in user.controller.clock.frame.shown_scores(True)}


def test_exactly_the_dropped_neurons_go_dark_and_only_while_stepping(user):
    def dark(phase):
        diagram = OnDiagram(user, phase).diagram
        image = diagram.grab().toImage()
        hidden = diagram.places.tiles[2:-1].tolist()
        centres = [image.pixelColor(int(x + side / 3), int(y + side / 3)) for x, y, side in hidden]
        return [colour.lightness() < 50 for colour in centres], diagram.scene

    load(user, "moons", 3, hidden=(4, 3), dropout=0.5)
    for phase in ("forward", "backward"):
        found, scene = dark(phase)
        assert found == (np.concatenate(scene.point.a[1:3]) == 0).tolist()
        assert any(found) and not all(found)
    assert not any(dark("update")[0]) and not any(dark(None)[0])


def test_ten_points_get_an_error_on_new_points(user):
    load(user, "sine", 200, points=10, features=POWERS[:3])
    fresh = new_points(user.run.dataset, user.run.settings.seed)
    errors = Result(user.run).predict(fresh.points) - fresh.labels[:, 0]
    assert not np.isin(fresh.labels, user.run.dataset.labels).any()
    shown = float(scores(user)["RMSE, new points"])
    assert shown == pytest.approx(np.sqrt(np.mean(errors**2)), abs=1e-3)
    load(user, "sine")
    assert "RMSE, new points" not in scores(user) and "Validation R²" in scores(user)


def test_built_in_regression_has_its_true_curve_and_own_points_have_none(user):
    def shows_truth_at(points):
        image = user.canvas.viewport().grab().toImage()
        colours = [image.pixelColor(user.pixel(*point)).name() for point in points]
        return np.mean([colour == QColor(truth_colour()).name() for colour in colours])

    clean = generate(Recipe(name="sine", noise=0), 1)
    on_curve = np.column_stack([clean.points, clean.labels])
    load(user, "sine", points=10)
    assert shows_truth_at(on_curve) > 0.6
    data = user.run.dataset
    load(user, Dataset.from_arrays(data.points, data.labels, task="regression"))
    assert shows_truth_at(on_curve) < 0.1
