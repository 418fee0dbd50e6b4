"""Working the pad and the gallery, and a forward pass to check them against."""

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from perceptron_gui.core.dataset import Dataset
from tests.gui.driver import LEFT
from tests.strokes import HELD_OUT

_FUNCTIONS = {"tanh": np.tanh, "relu": lambda z: np.maximum(z, 0)}


def layers_of(run):
    """(weights, biases) of each layer, with a column of weights for each neuron."""
    values = run.state.parameters
    layers = run.problem.network.layers
    return [(values[each.weights].reshape(each.shape), values[each.biases]) for each in layers]


def hidden_outputs(run, pictures):
    """Of the last hidden layer, for rows of pixels from 0 to 1."""
    a = pictures
    for (w, b), name in zip(layers_of(run), run.settings.hidden_activations, strict=False):
        a = _FUNCTIONS[name](a @ w + b)
    return a


def sums(run, pictures):
    w, b = layers_of(run)[-1]
    return hidden_outputs(run, pictures) @ w + b


def softmax(z):
    return np.exp(z - z.max()) / np.exp(z - z.max()).sum()


def pixels(dataset, rows):
    found = dataset.pictures_at(rows)
    return found.reshape(*found.shape[:-2], -1) / 255


def rgb(image):
    """(rows, columns, 3) of a QImage."""
    values = np.array(image.constBits()).reshape(image.height(), -1, 4)[:, : image.width()]
    return values[..., 2::-1].astype(int)


def ink(image):
    """From 0 to 1, of an image in the light theme that has some full ink."""
    darkness = 255 - rgb(image)[..., 1]
    return darkness / max(1, darkness.max())


def warmth(image):
    """Positive where it is orange, and negative where it is blue."""
    return rgb(image)[..., 0] - rgb(image)[..., 2]


def written(digit, number=0):
    return [each["strokes"] for each in HELD_OUT if each["label"] == digit][number]


def placed(strokes, size=0.7, at=(0.5, 0.5)):
    """In shares of the pad. `at` goes from 0 to 1 over the room that is left."""
    points = np.concatenate(strokes)
    low, spans = points.min(axis=0), np.ptp(points, axis=0)
    scale = size / spans.max()
    corner = 0.02 + np.multiply(at, 0.96 - spans * scale)
    return [(np.array(stroke) - low) * scale + corner for stroke in strokes]


def anywhere(strokes, random):
    return placed(strokes, random.uniform(0.25, 0.95), random.random(2))


def oblong_pictures(height=6, width=10, classes=("corner", "edge", "foot")):
    """Each class has its ink in one place, which no turn or mirror maps to another's."""
    random, labels = np.random.default_rng(0), np.arange(90) % len(classes)
    pictures = random.integers(0, 30, (90, height, width)).astype(np.uint8)
    pictures[labels == 0, :2, :3] = 255
    pictures[labels == 1, 1:4, -1] = 255
    pictures[labels == 2, -1, 1:5] = 255
    return Dataset.of_pictures(pictures, labels, classes, title="marks")


def trace(pad, strokes):
    for stroke in strokes:
        places = [QPoint(*each) for each in np.rint(np.multiply(stroke, pad.width())).astype(int)]
        QTest.mousePress(pad, LEFT, pos=places[0])
        for place in places[1:]:
            QTest.mouseMove(pad, place)
        QTest.mouseRelease(pad, LEFT, pos=places[-1])


class OnPad:
    def __init__(self, user):
        self.user = user

    @property
    def panel(self):
        return self.user.area.pictures

    @property
    def reading(self):
        return self.panel.bars.reading

    @property
    def gallery(self):
        return self.panel.gallery

    @property
    def listed(self):
        return self.gallery.grid.listed.rows

    def click(self, widget):
        assert widget.isVisible() and widget.isEnabled()
        self.user.click(widget)
        self.user.settle()

    def draw(self, strokes):
        """On an empty pad."""
        if self.panel.clear_button.isEnabled():
            self.user.click(self.panel.clear_button)
        trace(self.panel.pad, strokes)
        self.user.settle()

    def add_as(self, label):
        self.click(self.panel.classes.buttons[label])

    def page(self, name):
        self.click(self.gallery.tabs.buttons[name])

    def choose(self, place):
        """Click a picture of the gallery, and return its row in the data."""
        row, box = list(self.gallery.grid.boxes().items())[place]
        QTest.mouseClick(self.gallery.grid.viewport(), LEFT, pos=box.center().toPoint())
        self.user.settle()
        return row

    def choose_cell(self, true, predicted):
        matrix = self.gallery.matrix
        QTest.mouseClick(matrix, LEFT, pos=matrix.cell(true, predicted).center().toPoint())
        self.user.settle()

    def share_read_right(self, digits):
        random, right = np.random.default_rng(0), []
        for digit in digits:
            self.draw(anywhere(digit["strokes"], random))
            right.append(self.reading.predicted == digit["label"])
        return np.mean(right)
