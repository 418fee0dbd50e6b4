"""A click opens any neuron as the one-neuron diagram, and each phase has a look of its own."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from perceptron_gui.analysis.explain.explanation import PHASES
from perceptron_gui.analysis.neurons.maps import all_neurons
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.panels.network.lines import phase_colour
from tests.gui.driver import SHIFT
from tests.gui.panels.on_diagram import OnDiagram, faults_of, number, pixels_of
from tests.gui.panels.scenes import load
from tests.textbook import parameter_names, point_values, symbol_of, update_values

Key = Qt.Key
SIZES = [(1024, 600), (1366, 768), (1920, 1080)]


def number_nearest(diagram, x, y):
    def distance(label):
        return np.hypot(*(label.box.center() - QPointF(x, y)).toTuple())

    bare = [each for each in diagram.labels if each.tone == "forward"]
    return number(min(bare, key=distance).text)


def named_number(net, start):
    [text] = [text for text in net.texts if text.startswith(start)]
    return number(text)


@pytest.mark.parametrize("phase", [None, *PHASES])
@pytest.mark.parametrize(("data", "hidden"), [("moons", (3, 2)), ("three-classes", (2,))])
def test_every_opened_neuron_has_the_textbooks_numbers(user, data, hidden, phase):
    load(user, data, 3, hidden=hidden)
    problem, network = user.run.problem, user.run.problem.network
    row, names = int(problem.training.rows[7]), parameter_names(network)
    user.controller.selection.choose(row)
    values = update_values(user.run) | point_values(user.run, row)
    net, prefix = OnDiagram(user, phase), {"backward": "∂L/∂", "update": "Δ"}.get(phase, "")
    for neuron in all_neurons(network)[network.sizes[0] :]:
        net.click(neuron)
        diagram, (layer, k) = net.diagram, neuron
        layout, z = diagram.neuron, symbol_of(network, "z", layer, k)
        assert layout.neuron == neuron and "Σ" in net.texts
        total, curve = QRectF(*layout.total), QRectF(*layout.curve)
        wires = {"z": total.right() + curve.left(), "a": curve.right() + layout.tip}
        shown = {
            symbol_of(network, letter, layer, k): number_nearest(diagram, x / 2, curve.center().y())
            for letter, x in wires.items()
        }
        assert shown.keys() <= set(net.texts)
        shown[symbol_of(network, "δ", layer, k)] = named_number(net, "◀ δ")
        if phase == "backward" and network.activations[layer] != "softmax":
            shown[f"f′({z})"] = named_number(net, "f′(z)")
        sources = [*range(network.sizes[layer]), None]
        for source, (x, y, side) in zip(sources, layout.inputs, strict=True):
            name = symbol_of(network, "b" if source is None else "w", layer, k, source)
            label = net.label(names.index(name))
            assert label.box.center().y() == pytest.approx(y + side / 2, abs=1)
            shown[prefix + name] = number(label.text)
            if source is not None:  # ∂z/∂w is the input
                shown[f"∂{z}/∂{name}"] = number_nearest(diagram, x, y + side / 2)
        assert shown == pytest.approx({name: values[name] for name in shown}, rel=5e-3, abs=1e-8)


def test_opening_a_neuron_fades_the_rest_and_three_ways_lead_back(user):
    load(user, "circles", 100, hidden=4, lr=1)
    net = OnDiagram(user)

    def depth(neuron):
        inside = net.tile(neuron).adjusted(2, 2, -2, -2).toRect()
        return 255 - pixels_of(net.diagram.grab(inside)).min()

    before = [depth(Neuron(0, k)) for k in range(4)]
    for leave in (
        lambda: user.click(net.diagram.close_button),
        lambda: net.keys(Key.Key_Escape),
        lambda: user.click(net.panel.foot.close_button),
    ):
        net.click(Neuron(0, 1))
        assert net.diagram.card and net.diagram.card_title == "Layer 1, neuron 2"
        kept = [depth(Neuron(0, k)) / before[k] for k in range(4)]
        assert kept.pop(1) > 0.7 and max(kept) < 0.4
        leave()
        user.settle()
        assert net.diagram.card is None and not net.panel.formulas.isVisible()


@pytest.mark.parametrize("index", [13, 21], ids=["weight", "bias"])
def test_an_opened_neuron_stays_open_while_its_parameter_is_typed(user, index):
    load(user, "moons", hidden=8)
    net = OnDiagram(user)
    net.click(Neuron(0, 5))
    net.click(index)
    net.keys("2", Key.Key_Return)
    assert net.parameters[index] == 2 and net.diagram.neuron.neuron == Neuron(0, 5)


def test_backward_passes_each_hidden_delta_without_being_asked(user):
    load(user, "moons", 3, hidden=(3, 4, 2))
    net, network = OnDiagram(user, "backward"), user.run.problem.network
    values, passed = point_values(user.run, net.diagram.scene.point.row), []
    for layer in (3, 2, 1, 0):
        deltas = [symbol_of(network, "δ", layer, k) for k in range(network.sizes[layer + 1])]
        largest = max(deltas, key=lambda name: abs(values[name]))
        main = net.panel.formulas.card.text().splitlines()[:-1]
        assert user.options.phase == "backward" and main[0].startswith(f"{largest} = ")
        assert number(main[-1]) == pytest.approx(values[largest], rel=5e-3)
        passed.append(net.formula)
        user.click(net.panel.foot.next_button)
        user.settle()
    assert user.options.phase == "update"
    for formula in reversed(passed):
        net.keys(Key.Key_W, modifier=SHIFT)
        assert net.formula == formula
    assert user.run.state.step == 3


@pytest.mark.parametrize("hidden", [(), (8,), (6, 6, 6)])
def test_each_phase_looks_different_at_a_glance(user, hidden):
    load(user, "moons", 3, hidden=hidden)
    pictures = {}
    for phase in PHASES:
        diagram = user.phase(phase).diagram
        diagram._pulse.stop()
        pictures[phase] = pixels_of(diagram.grab())
    for one, other in combinations(PHASES, 2):  # in a tenth of what is drawn, or more
        drawn = np.minimum(pictures[one], pictures[other]).min(axis=2) < 225
        assert (np.abs(pictures[one] - pictures[other]).max(axis=2) > 30)[drawn].mean() > 0.1

    def pixels_in_the_hue_of(phase, picture):
        own = np.array(QColor(phase_colour(theme(), phase)).getRgb()[:3])
        ink, wanted = 255 - picture.reshape(-1, 3), (255 - own) / np.linalg.norm(255 - own)
        strength = np.linalg.norm(ink, axis=1)
        return np.count_nonzero((strength > 60) & (ink @ wanted > 0.998 * strength))

    for phase in PHASES:
        counts = {each: pixels_in_the_hue_of(phase, pictures[each]) for each in PHASES}
        assert max(counts, key=counts.get) == phase


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_the_line_with_the_numbers_is_never_the_smallest_type(user, size):
    user.window.resize(*size)
    for hidden in ((), (8, 8), (64,)):
        load(user, "moons", 3, hidden=hidden)
        card = user.view("network").formulas.card
        for phase in (None, *PHASES):
            for part in (Neuron(0, 0), Neuron(len(hidden), 0), 1):
                user.controller.view.choose(phase=phase, part=part)
                user.settle()
                symbols, *numbers, remark = card.sizes()
                assert min(numbers) >= max(symbols, remark), card.text()


@pytest.mark.parametrize("code", ["en", "zh_CN"])
@pytest.mark.parametrize("size", SIZES, ids=str)
def test_nothing_is_clipped_or_overlaps_in_an_opened_neuron(chinese_font, start, code, size):
    user, faults = start(code), []
    user.window.showNormal()
    user.window.resize(*size)
    load(user, "moons", 5, hidden=(8, 64))
    for phase in (None, *PHASES):
        net = OnDiagram(user, phase)
        for neuron in (Neuron(0, 1), Neuron(1, 63), Neuron(2, 0)):  # of 2, 8 and 64 inputs
            net.click(neuron)
            user.settle()  # the charts may have made way
            assert net.diagram.neuron.neuron == neuron
            faults += [f"{phase}, {neuron}: {fault}" for fault in faults_of(net.diagram)]
    assert not faults, "\n".join(faults)


def test_a_click_on_delta_shows_where_it_comes_from(user):
    load(user, "moons", 3, hidden=(3,))
    net = OnDiagram(user)
    net.click(Neuron(0, 1))
    assert net.formula.startswith("z") and "u is x, standardised." in net.panel.legend.text()
    [delta] = [each for each in net.diagram.labels if each.text.startswith("◀ δ")]
    for action in ("Move", "Press", "Release"):
        net.mouse(action, delta.box.center().toPoint())
    assert net.formula.startswith("δ") and net.diagram.neuron.neuron == Neuron(0, 1)
    assert "is for the batch" in net.panel.legend.text()


def test_a_double_click_that_closes_a_neuron_adds_no_layer(user):
    load(user, "moons", 3, hidden=(3,))
    net = OnDiagram(user)
    net.click(Neuron(0, 1))
    at = net.diagram.close_button.geometry().center()
    for action in ("Move", "Press", "Release"):
        net.mouse(action, at)
    appeared = net.diagram.childAt(at)
    assert net.diagram.card is None and appeared.text() == "1 hidden layer"  # and its ⊕
    QTest.mouseDClick(appeared, Qt.MouseButton.LeftButton)
    QTest.mouseRelease(appeared, Qt.MouseButton.LeftButton)
    assert user.run.settings.hidden == (3,) and user.run.state.step == 3


def test_the_formula_of_a_long_sum_begins_with_weights_that_the_diagram_shows(user):
    load(user, "moons", 3, hidden=(20,))
    net = OnDiagram(user)
    net.click(Neuron(1, 0))
    last = user.run.problem.network.layers[-1]
    largest = last.weights.start + int(np.abs(net.parameters[last.weights]).argmax())
    name, value = net.label(largest).text.split(" = ")
    written = net.formula.split(" = ")[1]
    assert written.startswith(name)
    assert value in net.formula.split(" × ")[0]


def test_an_opened_neuron_keeps_to_its_largest_weights_but_not_under_an_edit(user):
    load(user, "moons", hidden=(20,), lr=1)
    net = OnDiagram(user)
    net.click(Neuron(1, 0))
    last = user.run.problem.network.layers[-1].weights

    def largest():
        return set(last.start + np.argsort(-np.abs(net.parameters[last]))[:8])

    def shown():
        return set(net.diagram.neuron.parameters[:-1])

    at_first = largest()
    user.train(300)
    assert "8 largest of 20" in net.diagram.card_title
    assert shown() == largest() != at_first
    edited = min(shown())
    net.click(edited)
    net.keys("0", Key.Key_Return)
    assert edited in shown() - largest()
    user.train(1)
    assert shown() == largest()
