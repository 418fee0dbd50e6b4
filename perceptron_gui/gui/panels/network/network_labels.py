"""The numbers on a network of squares: which are shown, and where each stands.

Only a network as small as a book's has all of its numbers. In a larger one they come on request.
"""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QRectF

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.neurons.maps import all_neurons, position
from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Network
from perceptron_gui.formatting import class_label
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.labels import DiagramLabel, LabelWriter, Tone
from perceptron_gui.gui.panels.network.network_layout import NetworkLayout, curves
from perceptron_gui.gui.state.view_options import Part

_BOOK_WEIGHTS = 9  # as in 2-3-1
_MOST_LIT_NUMBERS = 8
# The places on a line that a number tries, best first. Lines cross at 0.5.
_ALONG = np.array([0.3, 0.7, 0.2, 0.8, 0.4, 0.6, 0.5, 0.12, 0.88])
_MANY_SQUARES = 30  # of so many, only the outputs are kept clear of numbers
_NAME_LETTERS = 10
_CROWDED_NAME_LETTERS = 3
_ROOM_FOR_Z = 170  # pixels between two layers


def _is_book_sized(network: Network) -> bool:
    return bool(np.count_nonzero(network.is_weight) <= _BOOK_WEIGHTS)


def network_labels(
    scene: DiagramScene, layout: NetworkLayout, pointed: Part | None
) -> list[DiagramLabel]:
    network, part = scene.network, scene.part
    writer = _NetworkWriter(scene, layout)
    writer.labels += writer.on_neurons(asked={part, pointed})
    if isinstance(part, Neuron):
        lit = np.flatnonzero(scene.lit(part) & network.is_weight).tolist()
        if len(lit) <= _MOST_LIT_NUMBERS:
            writer.add_where_free(lit)
    elif part is not None:
        writer.add_named(part)
    only_the_formula = scene.phase == "loss" or (scene.phase and isinstance(part, Neuron))
    if _is_book_sized(network) and not only_the_formula:
        writer.add_where_free(np.flatnonzero(network.is_weight).tolist())
    if isinstance(pointed, int):
        writer.add_named(pointed)
    return writer.labels


class _NetworkWriter(LabelWriter):
    def __init__(self, scene: DiagramScene, layout: NetworkLayout) -> None:
        super().__init__(scene, layout.zoom)
        self.layout = layout
        self.last = len(self.network.layers) - 1
        self.labels: list[DiagramLabel] = []
        tiles = layout.tiles
        if len(tiles) >= _MANY_SQUARES:
            tiles = tiles[-self.network.sizes[-1] :]
        self._kept_clear = [QRectF(x, y, side, side) for x, y, side in tiles.tolist()]

    def add_where_free(self, weights: list[int]) -> None:
        """The numbers of those `weights` whose lines have a place where they cover nothing."""
        for index in weights:
            if not self._is_written(index) and (label := self._free_label(index, named=False)):
                self.labels.append(label)

    def add_named(self, index: int) -> None:
        """A parameter's name and number. The labels that it has to cover are taken away."""
        if self._is_written(index):
            return
        if self.network.is_weight[index]:
            label = self._free_label(index, named=True)
            if label is None:
                [label] = self._along_line(index, np.array([0.5]), named=True)
        else:
            text, tone = self.parameter_text(index, named=True)
            x, y = self.layout.segments[index, :2].tolist()
            label = self.put(text, x - self.line / 2, y, tone, align="right", parameter=index)
        self.labels = [each for each in self.labels if not each.box.intersects(label.box)]
        self.labels.append(label)

    def _is_written(self, index: int) -> bool:
        return any(label.parameter == index for label in self.labels)

    def _along_line(self, index: int, along: Floats, named: bool) -> Iterator[DiagramLabel]:
        text, tone = self.parameter_text(index, named)
        for x, y in curves(self.layout.segments[[index]], along)[0].tolist():
            yield self.put(text, x, y, tone, parameter=index)

    def _free_label(self, index: int, named: bool) -> DiagramLabel | None:
        layer, _source, _number = self.network.locate(index)
        lines_cross = self.network.sizes[layer + 1] > 1
        along = _ALONG if lines_cross else np.append(0.4, _ALONG)
        taken = [*self._kept_clear, *(label.box for label in self.labels)]
        for label in self._along_line(index, along, named):
            if not any(map(label.box.intersects, taken)):
                return label
        return None

    def on_neurons(self, asked: set[Part | None]) -> Iterator[DiagramLabel]:
        network, layout = self.network, self.layout
        folded = np.ptp(layout.tiles[: network.sizes[0], 0]) > 0  # names have no room in a block
        for neuron in all_neurons(network):
            captioned = layout.captioned[neuron.layer + 1]
            named = neuron.layer == self.last or (neuron.layer == INPUTS and not folded)
            if not (captioned or named or neuron in asked):
                continue
            x, y, side = layout.tiles[position(network, neuron)].tolist()
            level = y + side / 2
            if neuron.layer == INPUTS and folded:
                name = self.problem.input_names[neuron.number]
                yield self.put(name, x + side + 4, level, "name", align="left", backed=True)
            elif neuron.layer == INPUTS:
                yield from self._input(neuron.number, x - 2, level, side)
            elif captioned:
                yield from self._caption(neuron, x + side / 2, y + side + 0.75 * self.line)
            elif neuron in asked and (number := self._number(neuron)):
                text, tone = number
                if neuron.layer < self.last - 1:
                    yield self.put(text, x + side + 12, level, tone, align="left", backed=True)
                else:
                    yield self.put(text, x - 12, level, tone, align="right", backed=True)
            if neuron.layer == self.last:
                yield from self._output(neuron.number, x, y, side)

    def _has_two_lines(self, side: float) -> bool:
        """Whether two lines of text fit beside a square."""
        return side >= 1.7 * self.line

    def _input(self, k: int, x: float, y: float, side: float) -> Iterator[DiagramLabel]:
        problem, point = self.problem, self.point
        name = problem.input_names[k]
        if not (point and self.scene.phase and self.layout.captioned[0]):
            yield self.squeezed(name, x, y, "name", size=14)
            return
        if problem.settings.standardize and self._has_two_lines(side):
            raw = self.equation(name, point.features[k])
            yield self.squeezed(raw, x, y - self.line / 2, "note", size=12)
            y += self.line / 2
        given = self.equation(symbols.source(problem, 0, k), point.a[0][k])
        yield self.squeezed(given, x, y, "forward", size=12)

    def _output(self, k: int, x: float, y: float, side: float) -> Iterator[DiagramLabel]:
        point, line, phase = self.point, self.line, self.scene.phase
        target = ""
        if point and phase in ("loss", "backward"):
            name = symbols.neuron(self.problem, "y", Neuron(self.last, k))
            target = self.equation(name, point.y[k])
        if self.network.sizes[-1] == 1:
            if target:
                yield self.put(target, x + side / 2, y - 0.7 * line, "name")
            if point and phase == "loss":
                yield self.verdict(x + side + 4, y + side + 2.2 * line, align="right")
            return
        x += side + (10 * self.zoom if phase == "forward" else 2)  # past the bar
        y += side / 2
        if target and self._has_two_lines(side):
            yield self.put(self._output_name(k), x, y - line / 2, "note", align="left", size=12)
            yield self.put(target, x, y + line / 2, "name", align="left", size=12)
        else:
            yield self.put(target or self._output_name(k), x, y, "note", align="left", size=12)

    def _output_name(self, k: int) -> str:
        dataset = self.problem.dataset
        if not self.layout.captioned[0]:
            return (dataset.target_names or dataset.class_names)[k][:_CROWDED_NAME_LETTERS]
        name = dataset.target_names[k] if dataset.regression else class_label(dataset.classes[k])
        return name if len(name) <= _NAME_LETTERS else name[: _NAME_LETTERS - 1] + "…"

    def _caption(self, neuron: Neuron, x: float, y: float) -> Iterator[DiagramLabel]:
        """Under a square: what the phase is about, or else the bias."""
        point, phase = self.point, self.scene.phase
        layer, k = neuron
        if number := self._number(neuron):
            text, tone = number
            if point and phase == "forward" and self.layout.stride >= _ROOM_FOR_Z * self.zoom:
                z = self.equation("z", point.z[layer][k])
                if layer < self.last and _is_book_sized(self.network):
                    text = f"{z} → {text}"
                elif layer == self.last and self.network.sizes[-1] == 1:
                    yield self.put(z, x, y, "note")
                    y += self.line
            yield self.put(text, x, y, tone, backed=True)
        elif phase != "loss" and self.network.bias and _is_book_sized(self.network):
            index = self.network.layers[layer].biases.start + k
            text, tone = self.parameter_text(index, named=False)
            yield self.put(text, x, y, tone, parameter=index, size=12)

    def _number(self, neuron: Neuron) -> tuple[str, Tone] | None:
        """The neuron's a or δ, if the phase is about that."""
        point, phase = self.point, self.scene.phase
        if point is None:
            return None
        if phase == "backward":
            return self.error_of(neuron), "backward"
        if phase == "forward" or (phase == "loss" and neuron.layer == self.last):
            name = "a" if self.problem.rule.descends else "ŷ"
            return self.equation(name, point.a[neuron.layer + 1][neuron.number]), "forward"
        return None
