import base64
import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.formatting import percent
from perceptron_gui.gui.kit.colours import marker_colour
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.panel_parts import waiting
from perceptron_gui.panel_names import VIEWS
from tests.gui.answers import answering, cancelling, choose
from tests.gui.driver import CTRL, SHIFT
from tests.gui.panels.on_runs import sweep

SVG = "{http://www.w3.org/2000/svg}"


def export(user, path, *entries):
    with answering(path):
        choose(user.window, "Export", *entries)
    assert user.toast == f"Exported {path.name}."
    return path


def texts_in(path):
    return [text.text for text in ElementTree.parse(path).iter(f"{SVG}text")]


def where(image, colour):
    """The (row, column) of each pixel of exactly this colour."""
    return np.argwhere((np.asarray(image.convert("RGB")) == QColor(colour).getRgb()[:3]).all(-1))


def test_a_png_shows_each_class_where_it_is_and_leaves_the_window_as_it_was(user, tmp_path):
    user.train(5)
    before = (user.run.state.step, user.canvas.extent, list(user.controller.clock.viewers))
    with Image.open(export(user, tmp_path / "a.png", "Picture", "Decision")) as image:
        assert image.size == (2560, 1440)
        colours = (marker_colour(theme(), label) for label in (0, 1))
        lower_left, upper_right = (np.median(where(image, each), axis=0) for each in colours)
    assert lower_left[0] > 720 > upper_right[0] and lower_left[1] < 1280 < upper_right[1]
    assert (user.run.state.step, user.canvas.extent, user.controller.clock.viewers) == before


def test_an_svg_has_shapes_and_text_and_follows_the_view(user, tmp_path):
    enough_to_cache = Recipe.of(points=1600)
    user.controller.loader.load_recipe(enough_to_cache)
    user.controller.edit_points(user.run.dataset.renamed(0, '<是> & id="x"\x01'))
    user.train(8)
    user.train(-3)
    user.loss_menu("Accuracy")
    path = export(user, tmp_path / "a.svg", "Picture", "Boundary, loss")
    root, texts = ElementTree.parse(path), "".join(texts_in(path))
    assert len(list(root.iter(f"{SVG}image"))) == 2  # the regions and their colour scale
    assert len(list(root.iter(f"{SVG}path"))) > 1600
    assert '<是> & id="x"' in texts and "Epoch 5 " in texts and "Accuracy (%)" in texts
    assert "Log" not in texts and "Click" not in texts
    ids = [element.get("id") for element in root.iter() if element.get("id")]
    assert len(ids) == len(set(ids))


@pytest.mark.parametrize("name", VIEWS)
def test_each_view_is_exported_and_keeps_its_controls(user, tmp_path, name):
    user.train(3)
    panel = user.view(name)
    hidden = [control.isHidden() for control in panel.controls]
    assert len(texts_in(export(user, tmp_path / "a.svg", "Picture", VIEWS[name].title))) > 1
    assert [control.isHidden() for control in panel.controls] == hidden
    assert user.controller.clock.viewers.count(panel) == 1


def test_each_neuron_of_the_network_has_a_picture_of_its_own(user, tmp_path):
    user.controller.change_settings(hidden=(3,))
    root = ElementTree.parse(export(user, tmp_path / "a.svg", "Picture", "Network"))
    links = {image.get("{http://www.w3.org/1999/xlink}href") for image in root.iter(f"{SVG}image")}
    assert len(links) == 2 + 3 + 1
    with Image.open(io.BytesIO(base64.b64decode(links.pop().split(",")[1]))) as tile:
        assert tile.width == tile.height


def test_the_clipboard_gets_the_panels_on_screen(user):
    user.key(Qt.Key.Key_C, CTRL | SHIFT)
    image = QGuiApplication.clipboard().image()
    assert image.size().toTuple() == (2560, 1440)
    assert image.pixelColor(400, 1240).name() == theme().paper  # inside the empty loss plot
    QGuiApplication.clipboard().clear()


def test_a_gif_has_a_frame_for_each_step_of_a_short_run(user, tmp_path):
    user.train(4)
    user.train(-2)
    with Image.open(export(user, tmp_path / "a.gif", "Animation", "Decision")) as gif:
        assert (gif.n_frames, gif.size, gif.info["loop"]) == (5, (1280, 720), 0)
        assert gif.convert("RGB").getpixel((1, 1)) == (255, 255, 255)
    assert user.run.state.step == 2


def test_cancel_keeps_the_old_file(user, tmp_path, monkeypatch):
    monkeypatch.setattr(waiting, "_QUIET_SECONDS", 0)
    user.train(100)
    (path := tmp_path / "a.gif").write_bytes(b"old")
    with cancelling(), answering(path.with_suffix(""), "replace"):
        choose(user.window, "Export", "Animation", "Boundary, loss")
    assert (user.toast, path.read_bytes()) == ("The export was cancelled.", b"old")


def test_tables_and_the_script(user, tmp_path):
    with answering():
        choose(user.window, "Export", "Training history")
    assert "no training" in user.toast
    user.train(3)
    assert export(user, tmp_path / "h.csv", "Training history").read_bytes().count(b"\n") == 5
    assert export(user, tmp_path / "p.csv", "Points").read_bytes().count(b"\n") == 201
    assert b"EPOCHS = 3\n" in export(user, tmp_path / "s.py", "Python").read_bytes()
    assert b'"EPOCHS = 3\\n"' in export(user, tmp_path / "n.ipynb", "PyTorch").read_bytes()


def test_a_refusal_is_explained(user, tmp_path):
    user.controller.loader.load_recipe(Recipe.of(name="empty"))
    with answering(tmp_path / "s.py", "ok") as texts:
        choose(user.window, "Export", "Python")
    assert texts[0].startswith("Nothing was exported. There are no points")


def test_ten_long_class_names_are_all_written_out(user, tmp_path):
    names = [f"a long class name {k}" for k in range(10)]
    user.controller.loader.load_data(Dataset.from_arrays(np.arange(20).reshape(10, 2), names))
    assert set(names) < set(texts_in(export(user, tmp_path / "a.svg", "Picture", "Decision")))


def arrange_a_slide(user):
    """The caption that it must get, with accuracies counted here."""
    user.set("name", "moons")
    user.set("hidden", (3,))
    user.set("lr", 0.3)
    user.set("l2", 0.001)
    user.train(3)
    dataset = user.run.dataset
    right = user.controller.clock.frame.predicted == dataset.labels
    shares = [percent(right[rows].mean()) for rows in (~dataset.validating, dataset.validating)]
    assert shares[0] != shares[1]
    settings = [
        "A network of 2-3-1 on Moons",
        "Tanh, Sigmoid",
        "Learning rate 0.3",
        "L2 regularisation 0.001",
    ]
    return [*settings, f"Accuracy {shares[0]}", f"Validation {shares[1]}"]


@pytest.mark.parametrize(
    ("entry", "ending", "size"),
    [
        ("Picture", "png", (2560, 1440)),
        ("Picture", "svg", (1280, 720)),
        ("Animation", "gif", (1280, 720)),
    ],
)
def test_network_and_boundary_make_a_captioned_slide(user, tmp_path, painted, entry, ending, size):
    caption = arrange_a_slide(user)
    user.view("points")
    path = export(user, tmp_path / f"a.{ending}", entry, "Network and boundary")
    if ending == "svg":
        box = ElementTree.parse(path).getroot().get("viewBox")
        assert tuple(map(float, box.split()[2:])) == size
        texts = texts_in(path)
        assert "Inputs" in texts
    else:
        with Image.open(path) as image:
            assert (image.size, image.n_frames) == (size, 4 if ending == "gif" else 1)
        starts = ("A network of", "Epoch 3 · ", "Tanh, ")
        texts = [text for text in painted if text.startswith(starts)]
    assert [part for part in caption if part not in " ".join(texts)] == []
    assert user.options.view == "points"


def test_the_panels_on_screen_are_exported_as_they_are_arranged(user, tmp_path):
    def exported(name):
        return " ".join(texts_in(export(user, tmp_path / name, "Picture", "The panels on screen")))

    user.train(3)
    network, gradients, boundary = "Inputs", "∂L/∂w₁", "P(class 1)"
    loss = "Training"
    parts, text = (network, gradients, loss, boundary), exported("a.svg")
    assert all(part in text for part in parts)
    user.command("show_gradients")
    text = exported("b.svg")
    assert [part for part in parts if part in text] == [network, loss, boundary]
    user.command("maximise_loss")
    text = exported("c.svg")
    assert [part for part in parts if part in text] == [loss]


def test_a_picture_leaves_out_the_validation_score_while_that_is_hidden(user, tmp_path):
    for shown in (True, False):
        user.controller.view.choose(validation=shown)
        path = export(user, tmp_path / f"{shown}.svg", "Picture", "Decision")
        caption = next(text for text in texts_in(path) if text.startswith("Epoch 0"))
        assert ("Validation" in caption) == shown


def test_a_picture_of_the_loss_surface_names_its_runs(user, tmp_path):
    sweep(user, "lr", "0.1, 1", step=6)
    user.view("landscape")
    path = export(user, tmp_path / "paths.svg", "Picture", "Loss surface")
    assert {"Learning rate 0.1", "Learning rate 1"} <= set(texts_in(path))
