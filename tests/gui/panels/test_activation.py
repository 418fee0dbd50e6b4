import numpy as np
import pytest

from perceptron_gui.core.activations import ACTIVATIONS
from perceptron_gui.gui.panels.activation import gallery, health_chart
from perceptron_gui.panel_names import VIEW_SETUPS
from tests.gui.cells import pick
from tests.gui.panels.scenes import BY_HAND, by_hand, load, on_a_line


def dots(plot):
    return np.concatenate([points for points, _marker in plot.dots.groups[:-1]])


def history(user, panel):
    if not panel.chart.isVisible():
        user.click(panel.pages.buttons["chart"])
    user.until(lambda: not panel.chart.job.busy)
    return panel.chart.history.moments


def test_the_by_hand_points_sit_on_f_and_on_its_derivative(user):
    load(user, by_hand(), **BY_HAND)
    panel = user.view("activation")
    assert dots(panel.f) == pytest.approx(np.array([[-0.5, 0.3775407], [3, 0.9525741]]))
    assert dots(panel.slope) == pytest.approx(np.array([[-0.5, 0.2350037], [3, 0.04517666]]))
    user.controller.selection.choose(0)
    user.settle()
    assert "at 3, with a = 0.9526 and f′ = 0.04518" in panel.note.text()
    user.train(1)
    assert dots(panel.f)[1, 0] == pytest.approx(1.0212483 + 2 * 0.9953041 - 0.0165057)


def test_any_neuron_can_be_chosen_and_its_points_are_on_its_curve(user):
    load(user, "three-classes", steps=20, hidden=(3, 2), activation=("relu", "tanh"))
    panel = user.view("activation")
    for name, kind in (
        ("Layer 1, neuron 3", "ReLU"),
        ("Layer 2, neuron 2", "Tanh"),
        ("Output for class 2", "Softmax"),
    ):
        pick(panel.chooser, name)
        user.settle()
        assert panel.summary.text().startswith(kind)
        z, a = dots(panel.f).T
        assert len(z) == user.run.problem.size and np.abs(z).max() < panel.f.extent.right
        assert a == pytest.approx(np.interp(z, *panel.f.curve.T), abs=2e-3)
    load(user, "blobs")
    assert panel.chooser.currentText() == "Output neuron"


def test_the_history_covers_steps_trained_while_hidden_and_follows_edits(user, monkeypatch):
    load(user, "blobs", output="relu", init="small", validation=0)
    panel = user.view("activation")
    history(user, panel)
    user.view("network")
    with monkeypatch.context() as patch:
        patch.setattr(health_chart, "health_history", lambda *a: pytest.fail("worked while hidden"))
        user.train(200)
    user.view("activation")
    moments = history(user, panel)
    assert [(m.epoch, m.nearly_dead[0]) for m in moments[::200]] == [(0, 0), (200, 1)]
    assert "Nearly dead: f′ is 0 on 98.5 %" in panel.summary.text()
    user.train(-150)
    assert history(user, panel) == moments
    user.controller.set_parameters(np.array([0.0, 0, -1]))
    user.settle()
    assert [m.dead[0] for m in history(user, panel)] == [0] * 50 + [1]
    load(user, "moons", hidden=(2, 2))
    assert [len(m.dead) for m in history(user, panel)] == [3]


def test_with_many_points_the_dots_are_a_sample_and_the_share_is_not(user):
    start = {"weights": [[[1], [0]]], "biases": [[-12_299]], "standardize": False}
    load(user, on_a_line(100_000), output="relu", validation=0, **start)
    panel = user.view("activation")
    user.until(lambda: not panel.health.caveat)
    assert "3,000 of the 100,000 training points" in panel.note.text()
    assert "f′ is 0 on 12.3 %" in panel.summary.text()


def all_activations(user):
    panel = user.view("activation")
    user.click(panel.pages.buttons["activations"])
    user.settle()
    return panel


def test_all_activations_marks_those_in_use_and_does_no_work_in_training(user, monkeypatch):
    load(user, "three-classes", hidden=(3, 2), activation=("relu", "tanh"))
    panel = all_activations(user)
    assert panel.gallery.isVisible() and not panel.f.isVisible()
    assert panel.gallery.in_use == {"relu", "tanh", "softmax"}
    with monkeypatch.context() as patch:
        patch.setattr(gallery, "plotted", lambda *a: pytest.fail("painted again"))
        patch.setattr(panel.health, "follow", lambda *a: pytest.fail("judged the neurons"))
        user.train(20)
    load(user, "blobs")
    assert panel.gallery.in_use == {"sigmoid"}
    user.click(panel.pages.buttons["curves"])
    user.settle()
    assert not panel.gallery.isVisible() and len(dots(panel.f)) == user.run.problem.size


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_each_dashed_curve_is_the_derivative_of_the_solid_one(name):
    z, a, slope = gallery.plotted(ACTIVATIONS[name])
    smooth = (np.abs(z) > 0.1) & (np.abs(z) < 4.9)
    assert slope[smooth] == pytest.approx(np.gradient(a, z)[smooth], abs=2e-3)
    assert not set("{}") & set("".join(gallery.formulas(ACTIVATIONS[name])))


def test_the_page_follows_the_view_options_and_has_room_for_its_formulas(user):
    user.window.resize(1366, 768)
    panel = user.view("activation")
    user.controller.view.choose(**VIEW_SETUPS["activations"])
    user.settle()
    assert panel.pages.current == "activations" and panel.gallery.isVisible()
    advance = panel.gallery.fontMetrics().horizontalAdvance
    for activation, cell in zip(ACTIVATIONS.values(), panel.gallery.cells(), strict=False):
        assert max(map(advance, gallery.formulas(activation))) < cell.width() - 10
        assert cell.height() > 120


def all_layers(user):
    panel = user.view("activation")
    user.click(panel.pages.buttons["layers"])
    user.settle()
    return panel.layers


def test_all_layers_have_the_histograms_of_a_pass_by_hand(user, painted):
    load(user, "moons", steps=10, points=40, hidden=(5, 4), validation=0)
    page = all_layers(user)
    user.train(1)
    weights, biases = user.run.problem.network.unpack(user.run.state.parameters)
    training, z, a = user.run.problem.training, [], []
    for k in range(3):
        z.append((a[-1] if a else training.inputs) @ weights[k] + biases[k])
        a.append(np.tanh(z[k]) if k < 2 else 1 / (1 + np.exp(-z[k])))
    deltas = [a[2] - training.labels[:, None]]
    for k in (1, 0):
        deltas.insert(0, deltas[0] @ np.transpose(weights[k + 1]) * (1 - a[k] ** 2))
    page.histograms.grab()
    for layer, *rows in zip(page.histograms.layers, z, a, deltas, strict=True):
        for histogram, values in zip(layer[:3], rows, strict=True):
            inside = values.clip(-histogram.reach, histogram.reach)
            counts = np.histogram(inside, histogram.edges)[0]
            assert histogram.shares == pytest.approx(counts / values.size)
            assert histogram.rms == pytest.approx(np.sqrt(np.mean(values**2)))
            assert f"RMS {histogram.shown_rms}" in painted
    assert {"Layer 1", "Layer 2", "Output"} <= painted and "40 training points" in page.note.text()


def test_a_scale_that_is_typed_beside_the_histograms_makes_z_fade_or_explode(user):
    load(user, "circles", points=40, hidden=(16,) * 4, activation="relu", init="he")
    page = all_layers(user)

    def growth(scale):
        user.type_into(page.forms[1].fields["init_scale"].field, str(scale))
        user.settle()
        return page.histograms.layers[3].z.rms / page.histograms.layers[0].z.rms

    usual = growth(1)
    assert 0.3 < usual < 3
    assert [growth(0.1), growth(10)] == pytest.approx([usual / 1000, usual * 1000])
    assert len({layer.z.reach for layer in page.histograms.layers}) == 1
    user.set_field(page.same_range, False)
    user.settle()
    assert len({layer.z.reach for layer in page.histograms.layers[:4]}) == 4


@pytest.mark.parametrize(
    ("data", "settings", "words"),
    [
        ("empty", {}, "no points"),
        ("blobs", {"output": "relu", "biases": [[-100]]}, "100 % dead"),
        ("blobs", {"hidden": (3,), "init": "zeros"}, "RMS 0"),
        ("blobs", {"optimizer": "perceptron"}, "Output"),
        ("line", {"hidden": (3, 3), "activation": "identity", "lr": 100}, "Layer 2"),
    ],
)
def test_all_layers_of_odd_networks(user, painted, data, settings, words):
    load(user, data, steps=30, **settings)
    page = all_layers(user)
    page.grab()
    assert any(words in text for text in (*painted, page.note.text()))


def test_show_opens_the_picture_with_the_numbers_that_the_finding_quotes(user):
    bar = user.window.workspace.findings
    load(user, "spirals", 300, hidden=(8, 8, 8, 8), activation="sigmoid", lr=1)
    user.until(bar.apply_button.isVisible)
    finding = bar.diagnoser.findings[0]
    assert finding.code == "vanishing-gradient" and bar.show_button.isVisible()
    user.click(bar.show_button)
    user.settle()
    histograms = user.area.views.panel("activation").layers.histograms
    assert histograms.isVisible() and not bar.show_button.isVisible()
    first, *_between, last = (layer.delta.shown_rms for layer in histograms.layers)
    assert f"is {last} in the output layer, but only {first} in hidden layer 1" in finding.evidence
