"""The names and numbers on a network whose input is a picture."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QRectF

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.neurons.maps import position
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.formatting import two_decimals
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.geometry import bar_width
from perceptron_gui.gui.panels.network.labels import DiagramLabel, LabelWriter, Tone
from perceptron_gui.gui.panels.network.network_layout import NetworkLayout
from perceptron_gui.gui.panels.network.picture_layout import (
    BESIDE_A_TEMPLATE,
    BESIDE_AN_OUTPUT,
    PictureLayout,
)
from perceptron_gui.gui.state.view_options import Part
from perceptron_gui.i18n import _

_MOST_LETTERS = 16  # of a text that has to be cut


def picture_labels(
    scene: DiagramScene, layout: NetworkLayout, places: PictureLayout, pointed: Part | None
) -> list[DiagramLabel]:
    writer = _PictureWriter(scene, layout)
    found = [*writer.around_the_input(places), *writer.outputs()]
    for part in dict.fromkeys([scene.part, pointed]):
        if isinstance(part, Neuron):
            found += writer.of_hidden_neuron(part)
        elif part is not None:
            found.append(writer.of_parameter(part))
    return found


def _whole_or_cut(text: str) -> list[str]:
    """Longest first. A cut has a sign, or a picture's number would read as another."""
    longest = min(_MOST_LETTERS, len(text) - 1)
    return [text, *(f"{text[:count]}…" for count in range(longest, 0, -1))]


def _first_within(labels: Iterable[DiagramLabel], width: float) -> DiagramLabel:
    """Or else the last."""
    for label in labels:
        if label.box.width() <= width:
            break
    return label


class _PictureWriter(LabelWriter):
    def __init__(self, scene: DiagramScene, layout: NetworkLayout) -> None:
        super().__init__(scene, layout.zoom)
        self.layout = layout
        self.last = len(self.network.layers) - 1

    def _tile(self, neuron: Neuron) -> list[float]:
        """Its x, y and side."""
        tile: list[float] = self.layout.tiles[position(self.network, neuron)].tolist()
        return tile

    def around_the_input(self, places: PictureLayout) -> Iterator[DiagramLabel]:
        """Its size under it, and over it which picture it is."""
        assert self.scene.pictures and self.problem.dataset.picture
        picture = QRectF(*places.picture)

        def note(texts: list[str], y: float) -> DiagramLabel:
            labels = (self.put(text, picture.center().x(), y, "note", size=12) for text in texts)
            return _first_within(labels, places.block.left)

        height, width = self.problem.dataset.picture.shape
        size = _("{width} × {height} pixels").format(width=width, height=height)
        under = picture.bottom() + 0.8 * self.line
        yield note([size, f"{width} × {height}"], under)
        followed = self.scene.pictures.followed
        titles = followed.name.split(" · ", 1) if followed else []
        for k, title in enumerate(reversed(titles)):
            yield note(_whole_or_cut(title), picture.top() - (0.8 + k) * self.line)
        if self.point and self.scene.phase == "loss":
            yield self.verdict(picture.left(), under + 1.6 * self.line, align="left")

    def _value(self, neuron: Neuron) -> tuple[float, Tone]:
        assert self.point
        if self.scene.shows_gradient:
            return float(self.point.delta[neuron.layer][neuron.number]), "backward"
        return float(self.point.a[neuron.layer + 1][neuron.number]), "forward"

    def outputs(self) -> Iterator[DiagramLabel]:
        """Each with its class and its value."""
        count, has_hidden = self.network.sizes[-1], self.last > 0
        for k in range(count):
            neuron = Neuron(self.last, k)
            label = k if count > 1 else 1  # a single output is that of the second class
            name = self.problem.dataset.class_names[label]
            if count == 1 and self.network.output.gives_probability and not has_hidden:
                name = f"P({name})"
            value = ""
            tone: Tone = "note"
            if self.point:
                number, own_tone = self._value(neuron)
                value = two_decimals(number)
                if label == self.scene.predicted or self.scene.phase:
                    tone = own_tone
            write = self._beside_circle if has_hidden else self._beside_template
            yield from write(neuron, name, value, tone)

    def _beside_circle(
        self, neuron: Neuron, name: str, value: str, tone: Tone
    ) -> Iterator[DiagramLabel]:
        x, y, side = self._tile(neuron)
        level = y + side / 2
        if all(len(each) == 1 for each in self.problem.dataset.class_names):  # they fit inside
            yield self.put(name, x + side / 2, level, "name", size=min(14, 0.6 * side / self.zoom))
            yield self.put(value, x + side + 3, level, tone, align="left", size=12)
            return
        left = x + side + 1
        apart = min(max(side / 4, 0.38 * self.line), 0.5 * self.line)
        yield self._name(
            name, left, level - apart, edge=left + BESIDE_AN_OUTPUT * self.zoom, size=11
        )
        yield self.put(value, x + side + 3, level + apart, tone, align="left", size=11)

    def _beside_template(
        self, neuron: Neuron, name: str, value: str, tone: Tone
    ) -> Iterator[DiagramLabel]:
        assert self.scene.pictures
        x, y, side = self._tile(neuron)
        edge = x + side + BESIDE_A_TEMPLATE * self.zoom
        if self.network.sizes[-1] == 1:  # it has no neighbour for its name to run into
            edge += BESIDE_A_TEMPLATE * self.zoom
        if self.scene.pictures.flows:  # whose small square takes the value's place
            size = min(13, 0.27 * side / self.zoom)
            yield self._name(name, x + side + 3, y + 0.11 * side, edge=edge, size=size)
            return
        left = x + side + float(bar_width(side, self.zoom)) + 3
        level, apart = y + side / 2, 0.55 * self.line
        size = min(17, 0.4 * side / self.zoom) if len(name) < 3 else 11
        yield self._name(name, left, level - apart, edge=edge, size=size)
        yield self.put(value, left, level + apart, tone, align="left", size=12)

    def _name(self, name: str, x: float, y: float, *, edge: float, size: float) -> DiagramLabel:
        """As much of an output's name as has room before `edge`."""
        texts = _whole_or_cut(name)
        labels = (self.put(text, x, y, "name", align="left", size=size) for text in texts)
        return _first_within(labels, edge - x)

    def of_hidden_neuron(self, neuron: Neuron) -> Iterator[DiagramLabel]:
        if not (self.point and 0 <= neuron.layer < self.last):
            return
        x, y, side = self._tile(neuron)
        value, tone = self._value(neuron)
        name = symbols.neuron(self.problem, "δ" if tone == "backward" else "a", neuron)
        text = self.equation(name, value)
        yield self.put(text, x + side / 2, y + side + 0.7 * self.line, tone, backed=True)

    def of_parameter(self, index: int) -> DiagramLabel:
        text, tone = self.parameter_text(index, named=True)
        layer, _source, number = self.network.locate(index)
        if layer == 0:  # it has no line, so it stands under its neuron's picture
            left, top, side = self._tile(Neuron(0, number))
            x, y = left + side / 2, top + side + 0.8 * self.line
        else:
            x, y = self.layout.segments[index].reshape(2, 2).mean(axis=0).tolist()
        return self.put(text, x, y, tone, parameter=index)
