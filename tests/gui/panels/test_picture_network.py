import base64
import io
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QRect, QRectF

from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.gui.panels.network.picture_equation import term_boxes
from tests.gui.panels.on_diagram import OnDiagram, faults_of, number
from tests.gui.panels.on_pad import layers_of, oblong_pictures, pixels, placed, warmth, written
from tests.gui.survey import controls
from tests.gui.test_exporting import SVG, export, texts_in

SIZES = ((1024, 600), (1366, 768), (1920, 1080))


def on_screen(diagram, box, shape):
    """The warmth in the middle of each pixel of a picture that is fitted into `box`."""
    step = min(box.height() / shape[0], box.width() / shape[1])
    down, across = ((np.arange(side) - (side - 1) / 2) * step for side in shape)
    places = np.ix_((box.center().y() + down).astype(int), (box.center().x() + across).astype(int))
    return warmth(diagram.grab().toImage())[places]


def likeness(one, other):
    return np.corrcoef(np.ravel(one), np.ravel(other))[0, 1]


def test_the_digits_open_on_ten_blank_templates(user, pad):
    on = OnDiagram(user)
    assert user.run.problem.network.sizes == (400, 10)
    assert not any(on_screen(on.diagram, on.tile(Neuron(0, k)), (8, 8)).any() for k in range(10))


@pytest.mark.parametrize("hidden", [(), (5,)])
@pytest.mark.parametrize("shape", [(6, 10), (10, 6), (8, 8)])
def test_each_square_shows_its_own_neuron_s_weights_the_right_way_up(user, pad, shape, hidden):
    user.controller.loader.load_data(oblong_pictures(*shape))
    user.set("hidden", hidden)
    user.train(30)
    on, weights = OnDiagram(user), layers_of(user.run)[0][0].T
    for k, own in enumerate(weights):
        seen = on_screen(on.diagram, on.tile(Neuron(0, k)), shape)
        assert likeness(seen, own) > 0.9
        assert np.argmax([likeness(seen, each) for each in weights]) == k


@pytest.mark.parametrize("hidden", [(), (6,)])
def test_an_opened_neuron_shows_picture_times_weights_summing_to_z(user, pad, hidden):
    user.controller.loader.load_data(oblong_pictures())
    user.set("hidden", hidden)
    user.train(30)
    pad.page("all")
    picture = pixels(user.run.dataset, pad.choose(0))
    on, (weights, biases) = OnDiagram(user), layers_of(user.run)[0]
    on.click(Neuron(0, 2))
    terms, diagram = on.diagram.scene.pictures.equation, on.diagram
    assert [term.name for term in terms] == ["picture", "weights", "products"]
    boxes, products = term_boxes(terms, diagram.inside_card()), picture * weights[:, 2]
    assert likeness(on_screen(diagram, boxes[1], (6, 10)), weights[:, 2]) > 0.9
    assert likeness(on_screen(diagram, boxes[2], (6, 10)), products) > 0.9
    line = next(text for text in on.texts if "sum of the products" in text)
    assert number(line) == pytest.approx(products.sum() + biases[2], abs=1e-3)
    assert number(line.split(" = ")[2].split(" + ")[0]) == pytest.approx(products.sum(), abs=1e-3)


def test_the_perceptron_rule_adds_the_mistaken_digit_to_its_template(user, pad):
    user.set("optimizer", "perceptron")
    user.train(12)
    while not user.controller.clock.frame.trace.change.any():
        user.train(1)
    on, dataset = OnDiagram(user, "update"), user.run.dataset
    row = on.diagram.scene.pictures.followed.row
    picture, label, before = pixels(dataset, row), int(dataset.labels[row]), layers_of(user.run)
    flows = warmth(on.diagram.scene.pictures.flows).reshape(10, 400)
    user.train(1)
    change = (layers_of(user.run)[0][0] - before[0][0]).T
    assert change[label] == pytest.approx(user.run.settings.lr * picture)
    for seen, own in zip(flows, change, strict=True):
        if own.any():
            assert likeness(seen, own) > 0.95
        else:
            assert not seen.any()
    user.train(-1)
    on.click(Neuron(0, label))
    old, added, new = (warmth(term.image) for term in on.diagram.scene.pictures.equation)
    assert likeness(added, picture) > 0.95
    assert likeness(new, before[0][0][:, label] + change[label]) > 0.9 > likeness(old, new)


def misplaced_squares(diagram, first):
    x, y, side = diagram.places.tiles[first:].T
    if min(x.min(), y.min()) < 0 or (x + side).max() > diagram.width():
        yield "a square is cut off"
    if (y + side).max() > diagram.height():
        yield "a square is cut off below"
    shared = [np.minimum.outer(v + side, v + side) - np.maximum.outer(v, v) for v in (x, y)]
    if np.triu((shared[0] > 0) & (shared[1] > 0), 1).any():
        yield "squares overlap"


def misplaced_controls(panel, more=()):
    widgets = [each for each in (*controls(panel), *more) if each.isVisible()]
    boxes = [QRect(each.mapTo(panel, QPoint()), each.size()) for each in widgets]
    named = [(each.accessibleName(), box) for each, box in zip(widgets, boxes, strict=True)]
    yield from (f"{name} is cut off" for name, box in named if not panel.rect().contains(box))
    for (one, box), (other, other_box) in combinations(named, 2):
        if box.adjusted(1, 1, -1, -1).intersects(other_box):
            yield f"{one} covers {other}"


def covered_templates(diagram):
    sizes = diagram.scene.network.sizes
    tiles = diagram.places.tiles[sizes[0] : sizes[0] + sizes[1]]
    squares = [QRectF(x, y, side, side) for x, y, side in tiles.tolist()]
    for label in diagram.labels:
        if label.text and any(map(label.box.adjusted(2, 2, -2, -2).intersects, squares)):
            yield f"{label.text} covers a square"


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_nothing_is_cut_off_or_covered(user, pad, chinese_font, language):
    if language != "en":
        user.switch(language)
    pad.draw(placed(written(3)))
    faults = []
    for hidden in ((), (1,), (10,), (32,), (512,), (128, 64, 32), (16,) * 8):
        assert user.controller.change_settings(hidden=hidden) or not hidden
        for size in SIZES:
            user.window.resize(*size)
            diagram, panel = user.view("network").diagram, pad.panel
            found = [*faults_of(diagram), *misplaced_squares(diagram, 400)]
            found += [*covered_templates(diagram), *misplaced_controls(diagram)]
            found += misplaced_controls(panel, (panel.pad, panel.bars, panel.gallery.grid))
            *_others, last = panel.gallery.grid.boxes().values()
            with_caption = last.toRect().adjusted(0, 0, 0, 14)
            if not panel.gallery.grid.viewport().rect().contains(with_caption):
                found.append("the gallery has no whole row")
            user.controller.view.choose(part=Neuron(0, 0), opened=Neuron(0, 0))
            user.settle()
            found += [
                f"opened: {each}"
                for each in (*faults_of(diagram), *misplaced_squares(diagram, 400))
            ]
            user.controller.view.choose(part=None)
            faults += [(hidden, size, each) for each in sorted(set(found))]
    assert not faults, "\n".join(map(str, faults))


@pytest.mark.parametrize("hidden", [(), (4,)])
def test_long_names_of_classes_cover_nothing(user, pad, hidden):
    user.controller.loader.load_data(oblong_pictures(classes=("WWWWWWWWWW", "a long name", "→")))
    user.set("hidden", hidden)
    for size in SIZES:
        user.window.resize(*size)
        for phase in (None, "update"):
            diagram = user.phase(phase).diagram
            assert [*faults_of(diagram), *covered_templates(diagram)] == [], (size, phase)


@pytest.mark.parametrize("hidden", [(512,), (512, 64)])
def test_layers_of_512_are_orderly_on_two_inputs_too(user, hidden):
    user.set("hidden", hidden)
    assert user.run.settings.hidden == hidden
    for size in SIZES:
        user.window.resize(*size)
        diagram = user.view("network").diagram
        found = [*faults_of(diagram), *misplaced_squares(diagram, 0), *misplaced_controls(diagram)]
        assert found == [], size


def test_pictures_are_exported_with_the_drawing_and_without_controls(user, pad, tmp_path):
    user.train(3)
    pad.draw(placed(written(3)))
    path = export(user, tmp_path / "a.svg", "Picture", "The panels on screen")
    texts = texts_in(path)
    assert set(pad.reading.texts) < set(texts) and not {"Clear", "Centre and scale"} & set(texts)
    shown = []
    for image in ElementTree.parse(path).iter(f"{SVG}image"):
        link = image.get("{http://www.w3.org/1999/xlink}href")
        with Image.open(io.BytesIO(base64.b64decode(link.split(",")[1]))) as tile:
            colours = np.asarray(tile.convert("RGB").resize((20, 20), Image.NEAREST), dtype=int)
        shown.append(colours[..., 0] - colours[..., 2])
    for weights in layers_of(user.run)[0][0].T:
        assert max(likeness(each, weights) for each in shown if each.std()) > 0.95
    with Image.open(export(user, tmp_path / "a.png", "Picture", "The panels on screen")) as image:
        assert image.size == (2560, 1440)
    with Image.open(export(user, tmp_path / "a.gif", "Animation", "The panels on screen")) as gif:
        assert gif.n_frames == 4


@pytest.mark.parametrize(("classes", "names"), [((0, 1, 2), "₀₁₂"), ((1, 2, 3), "₁₂₃")])
def test_an_output_is_numbered_like_its_class(user, classes, names):
    points = np.random.default_rng(0).normal(size=(12, 2))
    user.controller.loader.load_data(Dataset.from_arrays(points, list(classes) * 4))
    user.train(3)
    on, (weights, biases) = OnDiagram(user, "forward"), layers_of(user.run)[0]
    for k, name in enumerate(names):
        user.controller.view.choose(part=None)
        user.settle()
        on.click(Neuron(0, k))
        z = on.diagram.scene.point.a[0] @ weights[:, k] + biases[k]
        assert on.formula.startswith(f"z{name} = "), on.formula
        assert f"{z:.2f}".replace("-", "−")[:-1] in on.formula


def test_the_opening_formula_is_in_x(user):
    on = OnDiagram(user)
    on.open_formulas()
    assert "x₁" in on.formula and "x₂" in on.formula
    assert "u₁" not in " ".join([on.formula, *on.texts])
