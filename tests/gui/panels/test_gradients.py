import numpy as np
import pytest
from PySide6.QtCore import QPointF

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.gui.kit.theme import theme
from tests.gui.panels.on_runs import lineup, sweep
from tests.gui.panels.scenes import BY_HAND, by_hand, load


def legend(user):
    user.settle()
    line = user.area.gradients.legend
    assert line.width_of(line.entries) <= line.width()
    return [text for _colour, text in line.entries]


def test_one_neurons_legend_names_derivatives_and_gives_their_values(user):
    load(user, by_hand(), **BY_HAND)
    user.command("maximise_gradients")
    assert legend(user) == ["∂L/∂w₁: −0.212", "∂L/∂w₂: 0.047", "∂L/∂b: 0.165"]


@pytest.mark.parametrize("size", [(1024, 600), (1366, 768), (1920, 1080)])
@pytest.mark.parametrize("layers", [0, 2, 6, 8])
def test_the_legend_keeps_its_names_at_any_size(user, size, layers):
    user.window.resize(*size)
    load(user, "moons", steps=3, hidden=(3,) * layers)
    assert user.area.gradients.isVisible()
    names = [text.split(":")[0] for text in legend(user)]
    if layers:  # the two ends of the ramp are enough to read it
        assert names[0] in ("Layer 1", "1") and names[-1] == "Output"
    else:
        assert [name.removeprefix("∂L/∂") for name in names] == ["w₁", "w₂", "b"]
    plot = user.area.gradients.plot
    user.hover(1, np.mean(plot.extent[2:]), plot)
    assert len(legend(user)) >= 2 and user.area.gradients.heading.text() == "Step 1"


def test_a_gradient_of_exactly_0_is_drawn_at_a_tick_that_says_0(user):
    """x₂ is 0 at both points, so ∂L/∂w₂ is."""
    load(user, Dataset.from_arrays([[1, 0], [-2, 0]], [1, 0]), steps=5, **BY_HAND)
    panel = user.area.gradients
    plot, axis = panel.plot, panel.plot.left_axis
    ((spacing, places),) = axis.tickValues(*plot.extent[2:], plot.box.height())
    ticks = dict(zip(axis.tickStrings(places, 1, spacing), places, strict=True))
    w1, w2, _b = (curve.points[:, 1] for curve in panel._shown[1].chart.curves)
    assert set(w2) == {ticks["0"]} and plot.extent.bottom < ticks["0"] < w1.min()
    assert 10 ** w1[0] == pytest.approx((1 / (1 + np.e) + 2 / (1 + np.e**2)) / 2)
    zero, lowest = (plot.box.mapViewToScene(QPointF(0, y)).y() for y in sorted(places)[:2])
    assert zero - lowest >= 10  # pixels, so that it cannot be read as a small number

    load(user, by_hand(), steps=5, **BY_HAND)
    assert axis.zero is None


def test_round_off_has_no_bar(user):
    """The inputs are centred and so are the targets, so ∂L/∂b is 0 but for round-off."""
    x = np.random.default_rng(0).normal(size=(30, 1))
    load(user, Dataset.from_arrays(x, np.exp(x[:, 0]), task="regression"), steps=7, validation=0)
    user.command("maximise_gradients")
    user.settle()
    panel = user.area.gradients
    assert 0 < panel._shown[1].sizes[1] < 1e-15
    picture = panel.bars.grab().toImage()
    just_over_the_floor = round(panel.bars.box.sceneBoundingRect().bottom()) - 2
    w, b = (
        picture.pixelColor(round(share * picture.width()), just_over_the_floor).name()
        for share in (0.25, 0.75)
    )
    assert w == theme().curve(0).lower() and b != theme().curve(1).lower()


def test_side_by_side_each_run_has_one_curve_which_is_the_length_of_its_gradient(user):
    load(user, "moons", points=20, hidden=(3,))
    sweep(user, "lr", "0.1, 1", step=6)
    panel = user.area.gradients
    for run, curve in zip(lineup(user).runs, panel._shown[1].chart.curves, strict=True):
        path = [run.advance(step - 6).state.parameters for step in range(8)]
        lengths = np.linalg.norm(np.diff(path, axis=0), axis=1) / run.settings.lr
        assert 10 ** curve.points[:, 1] == pytest.approx(lengths)
    user.click(user.area.run_bar.layouts.buttons[False])
    user.view("network")
    assert [text.split(":")[0] for text in legend(user)] == ["Layer 1", "Output"]


def test_runs_of_the_perceptron_rule_are_not_said_to_have_a_gradient(user):
    load(user, "blobs", optimizer="perceptron")
    sweep(user, "lr", "0.1, 1", step=6)
    assert "correction" in user.area.gradients.heading.text().lower()
