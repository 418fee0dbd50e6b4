"""Colours can be told apart, and lines lie where they should."""

from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.gui.kit.preferences import preferences
from perceptron_gui.gui.kit.theme import theme
from tests.gui.panels.scenes import load


def luminance(colour):
    """From WCAG 2.1."""
    shares = (each / 255 for each in QColor(colour).getRgb()[:3])
    r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in shares)
    return 0.2126 * r + 0.7152 * g + 0.0722 * b


def contrast(*colours):
    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.fixture(params=["light", "dark"])
def themed(request, start):
    preferences().setValue("dark", request.param == "dark")
    user = start("en")
    user.window.showNormal()
    user.window.resize(1366, 768)
    assert theme().dark == (request.param == "dark")
    return user


@pytest.mark.parametrize("confidence", [0.01, 100])
def test_all_ten_markers_have_3_to_1_contrast_against_their_regions(themed, confidence):
    """Ten points on a circle, each in the middle of its class's sector."""
    turns = np.arange(10) * np.pi / 5
    points = np.column_stack([np.cos(turns), np.sin(turns)])
    given = {"weights": [(confidence * points.T).tolist()], "standardize": False}
    load(themed, Dataset.from_arrays(points, range(10), task="classification"), **given)
    themed.view("points")  # so that no point is ringed
    assert themed.run.score.metric == 1
    image = themed.canvas.viewport().grab().toImage()
    for label, point in enumerate(points):
        at, turn = themed.pixel(*point), turns[label] + 0.2
        region = image.pixelColor(themed.pixel(np.cos(turn), np.sin(turn)))
        assert contrast(image.pixelColor(at), region) >= 3, label


def test_the_dark_themes_orange_is_not_mud(user):
    user.switch("dark")
    load(user, "xor", weights=[[[50], [0]]])
    colour = user.canvas.viewport().grab().toImage().pixelColor(user.pixel(1, 0.3))
    assert 15 <= colour.hue() <= 40 and colour.saturationF() > 0.8 and colour.valueF() > 0.6


def test_layers_have_one_ramp_from_the_first_to_the_output(themed):
    load(themed, "moons", 3, hidden=(3,) * 6)
    curves = themed.area.gradients._shown[1].chart.curves
    contrasts = [contrast(curve.colour, theme().paper) for curve in curves]
    assert len(contrasts) == 7 and all(one < other for one, other in pairwise(contrasts))


def test_a_check_box_has_an_outline_in_both_themes(themed):
    themed.set("standardize", False)
    box = themed.field("standardize")
    themed.settle()
    box.clearFocus()
    image = themed.window.grab().toImage()
    across = (box.mapTo(themed.window, QPoint(x, box.height() // 2)) for x in range(10))
    assert max(contrast(image.pixelColor(at), theme().window) for at in across) >= 3


def test_the_boundary_of_step_neurons_is_within_a_pixel_of_their_lines(user):
    weights, biases = np.array([[1, 1], [0.7, 1.3]]), np.array([-0.4, -1.7])
    steps = {"activation": "step", "output": "step", "standardize": False}
    given = {"weights": [weights.tolist(), [[1], [-1]]], "biases": [biases.tolist(), [-0.5]]}
    load(user, "xor", hidden=2, **steps, **given)
    lines = user.window.boundary.shown[1].boundary
    corners = np.concatenate(lines)
    corners = corners[np.isfinite(corners).all(axis=1)]
    pixels = np.abs(corners @ weights + biases) / np.linalg.norm(
        weights.T * user.canvas.pixel, axis=1
    )
    assert len(corners) > 50 and set(pixels.argmin(axis=1)) == {0, 1}
    assert pixels.min(axis=1).max() < 1
