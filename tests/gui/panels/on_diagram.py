"""Working the network diagram. Events go through the window, so that focus and shortcuts count."""

from itertools import combinations

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from perceptron_gui.analysis.neurons.maps import position
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.gui.panels.network.pointing import part_at
from tests.gui.driver import CTRL, LEFT, NO_MODIFIER
from tests.gui.panels.on_pad import rgb


def number(text):
    return float(text.split(" ")[-1].replace("−", "-"))


def along(line, share):
    """The place on a line of the diagram that is `share` of the way across."""
    x = line[0, 0] + share * (line[-1, 0] - line[0, 0])
    return QPointF(x, np.interp(x, *line.T))


def faults_of(diagram):
    """A box has a margin around its letters, which may be shared."""
    boxes = [(each.text, each.box.adjusted(2, 2, -2, -2)) for each in diagram.labels if each.text]
    whole = diagram.card or QRectF(diagram.rect())
    yield from (f"{text} is cut off" for text, box in boxes if not whole.contains(box))
    yield from (f"{text} lacks its name" for text, _box in boxes if text[0] == "…" and "=" in text)
    for (one, box), (other, other_box) in combinations(boxes, 2):
        if box.intersects(other_box):
            yield f"{one} covers {other}"
    if layout := diagram.neuron:
        pictures = [QRectF(*layout.curve)]
        if layout.picture:
            squares = [layout.picture[:3], *layout.inputs[: len(layout.sources)]]
            pictures += [QRectF(x, y, side, side) for x, y, side in squares]
        yield from ("a picture is cut off" for each in pictures if not whole.contains(each))
        for text, box in boxes:
            if any(map(box.intersects, pictures)):
                yield f"{text} covers a picture"


def pixels_of(pixmap):
    """(rows, columns, 3): red, green and blue."""
    return rgb(pixmap.toImage().convertToFormat(QImage.Format.Format_RGB32))


class OnDiagram:
    def __init__(self, user, phase=None):
        self.user, self.panel = user, user.phase(phase)
        self.diagram = self.panel.diagram

    @property
    def texts(self):
        return [label.text for label in self.diagram.labels]

    @property
    def formula(self):
        return " ".join(self.panel.formulas.card.text().split())

    @property
    def parameters(self):
        return self.user.run.state.parameters

    def label(self, parameter):
        return next((each for each in self.diagram.labels if each.parameter == parameter), None)

    def tile(self, neuron):
        """Its square. A network that is one neuron has its Σ instead."""
        if self.diagram.places is None:
            return QRectF(*self.diagram.neuron.total)
        x, y, side = self.diagram.places.tiles[position(self.diagram.scene.network, neuron)]
        return QRectF(x, y, side, side)

    def place(self, part):
        """A neuron's middle; a parameter's number, or else a place on its line."""
        if isinstance(part, Neuron):
            return self.tile(part).center().toPoint()
        if label := self.label(part):
            return label.box.center().toPoint()
        places = (along(self.diagram.line_of(part), k / 20) for k in range(3, 18))
        return next(
            p.toPoint() for p in places if part_at(self.diagram, QPointF(p.toPoint())) == part
        )

    def mouse(self, action, at, modifier=NO_MODIFIER):
        """The panels are redrawn after each event, as they are under a real hand."""
        window, button = self.user.window, Qt.MouseButton.NoButton if action == "Move" else LEFT
        kind, at = getattr(QTest.MouseAction, f"Mouse{action}"), self.diagram.mapTo(window, at)
        QTest.mouseEvent(kind, window.windowHandle(), button, modifier, at)
        self.user.settle()

    def click(self, part):
        at = self.place(part)
        for action in ("Move", "Press", "Release"):
            self.mouse(action, at)

    def keys(self, *keys, modifier=NO_MODIFIER):
        self.user.activate()
        for key in keys:
            QTest.keyClick(self.user.window.windowHandle(), key, modifier)
            self.user.settle()

    def undo(self):
        self.keys(Qt.Key.Key_Z, modifier=CTRL)

    def open_formulas(self):
        """They wait until something is selected, so this clicks the first point on the plot."""
        if not self.panel.formulas.isVisible():
            problem, canvas = self.user.run.problem, self.user.canvas
            self.user.click_at(*canvas.places(problem.dataset)[problem.training.rows[0]])
            self.user.settle()

    def more(self, entry):
        """Switch an entry of the menu "Show more"."""
        self.open_formulas()
        self.user.pick(self.panel.formulas.more, self.panel.formulas.entries[entry].text())

    def details(self, name):
        if name == "weights":
            self.user.command("weights")
        else:
            self.more(name)
        assert self.panel.details(name).isVisible()
        return self.panel.details(name)
