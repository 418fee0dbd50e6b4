"""The numbers on a network of squares: which are shown, and where each stands.

Only a network as small as a book's has all of its numbers. In a larger one they come on request.
"""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QRectF

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.neurons.maps import all_neurons, position
from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.core.network import Network
from perceptron_gui.formatting import class_label
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.labels import DiagramLabel, LabelWriter, Tone
from perceptron_gui.gui.panels.network.network_layout import NetworkLayout, curves
from perceptron_gui.gui.state.view_options import Part

_BOOK_WEIGHTS = 9  # as in 2-3-1
_MOST_LIT_NUMBERS = 8
_ALONG = np.array([0.3, 0.7, 0.2, 0.8, 0.4, 0.6, 0.5, 0.12, 0.88])  # lines cross at 0.5
_NAME_LETTERS = 10
_ROOM_FOR_Z = 170  # pixels between two layers


def is_book_sized(network: Network) -> bool:
    return bool(np.count_nonzero(network.is_weight) <= _BOOK_WEIGHTS)


def network_labels(
    scene: DiagramScene, layout: NetworkLayout, part: Part | None, pointed: Part | None
) -> list[DiagramLabel]:
    writer, network = _NetworkWriter(scene, layout), scene.network
    found = list(writer.on_neurons(asked={part, pointed}))
    # Of many squares, only the outputs are kept clear.
    tiles = layout.tiles if len(layout.tiles) < 30 else layout.tiles[-network.sizes[-1] :]
    squares = [QRectF(x, y, side, side) for x, y, side in tiles.tolist()]

    def add(indices: list[int], forced: bool = False) -> list[DiagramLabel]:
        written = {label.parameter for label in found}
        taken = [*squares, *(label.box for label in found)]
        return writer.edge_numbers([k for k in indices if k not in written], taken, forced)

    def force(index: int) -> list[DiagramLabel]:
        own = add([index], forced=True)
        return [each for each in found if not any(each.box.intersects(o.box) for o in own)] + own

    if isinstance(part, Neuron):
        lit = np.flatnonzero(scene.lit(part) & network.is_weight).tolist()
        found += add(lit if len(lit) <= _MOST_LIT_NUMBERS else [])
    elif part is not None:
        found = force(part)
    only_the_formula = scene.phase == "loss" or (scene.phase and isinstance(part, Neuron))
    if is_book_sized(network) and not only_the_formula:
        found += add(np.flatnonzero(network.is_weight).tolist())
    return force(pointed) if isinstance(pointed, int) else found


class _NetworkWriter(LabelWriter):
    def __init__(self, scene: DiagramScene, layout: NetworkLayout) -> None:
        super().__init__(scene, layout.zoom)
        self.layout = layout

    def edge_numbers(
        self, indices: list[int], taken: list[QRectF], forced: bool
    ) -> list[DiagramLabel]:
        """Each on its line, wherever it covers no other number."""
        placed: list[DiagramLabel] = []
        for index in indices:
            text, tone = self.parameter_text(index, named=forced)
            segment = self.layout.segments[[index]]
            if not self.network.is_weight[index]:
                x, y = segment[0, :2].tolist()
                placed.append(self.put(text, x - self.line / 2, y, tone, 1, True, index))
                continue
            crossed = self.network.layers[self.network.locate(index)[0]].shape[1] > 1
            along = _ALONG if crossed else np.append(0.4, _ALONG)
            places = [
                self.put(text, x, y, tone, 0.5, True, index)
                for x, y in curves(segment, along)[0].tolist()
            ]
            boxes = [*taken, *(other.box for other in placed)]
            free = next((p for p in places if not any(map(p.box.intersects, boxes))), None)
            if free or forced:
                placed.append(free or places[-3])
        return placed

    def on_neurons(self, asked: set[Part | None]) -> Iterator[DiagramLabel]:
        network, layout = self.network, self.layout
        folded = np.ptp(layout.tiles[: network.sizes[0], 0]) > 0  # names have no room in a block
        last = len(network.layers) - 1
        for neuron in all_neurons(network):
            captioned = layout.captioned[neuron.layer + 1]
            named = neuron.layer == last or (neuron.layer == INPUTS and not folded)
            if not (captioned or named or neuron in asked):
                continue
            x, y, side = layout.tiles[position(network, neuron)].tolist()
            if neuron.layer == INPUTS and folded:
                name = self.problem.input_names[neuron.number]
                yield self.put(name, x + side + 4, y + side / 2, "name", 0, backed=True)
            elif neuron.layer == INPUTS:
                yield from self._input(neuron.number, x - 2, y + side / 2, side)
            elif captioned:
                yield from self._caption(neuron, x + side / 2, y + side + 0.75 * self.line)
            elif neuron in asked and (number := self._number(neuron)):
                if neuron.layer < last - 1:
                    yield self.put(number[0], x + side + 12, y + side / 2, number[1], 0, True)
                else:
                    yield self.put(number[0], x - 12, y + side / 2, number[1], 1, True)
            if neuron.layer == last:
                yield from self._output(neuron.number, x, y, side)

    def _input(self, k: int, x: float, y: float, side: float) -> Iterator[DiagramLabel]:
        problem, point, name = self.problem, self.point, self.problem.input_names[k]
        if not (point and self.scene.phase and self.layout.captioned[0]):
            yield self.squeezed(name, x, y, "name", 14)
            return
        if problem.settings.standardize and side >= 1.7 * self.line:
            raw = self.equation(name, point.features[k])
            yield self.squeezed(raw, x, y - self.line / 2, "note", 12)
            y += self.line / 2
        given = self.equation(symbols.source(problem, 0, k), point.a[0][k])
        yield self.squeezed(given, x, y, "forward", 12)

    def _output(self, k: int, x: float, y: float, side: float) -> Iterator[DiagramLabel]:
        point, line, phase = self.point, self.line, self.scene.phase
        target = ""
        if point and phase in ("loss", "backward"):
            neuron = Neuron(len(self.network.layers) - 1, k)
            target = self.equation(symbols.neuron(self.problem, "y", neuron), point.y[k])
        if self.network.sizes[-1] == 1:
            if target:
                yield self.put(target, x + side / 2, y - 0.7 * line, "name")
            if point and phase == "loss":
                yield self.verdict(x + side + 4, y + side + 2.2 * line, 1, size=15)
            return
        x += side + (10 * self.zoom if phase == "forward" else 2)  # past the bar
        y += side / 2
        if target and side >= 1.7 * line:
            yield self.put(self._output_name(k), x, y - line / 2, "note", 0, size=12)
            yield self.put(target, x, y + line / 2, "name", 0, size=12)
        else:
            yield self.put(target or self._output_name(k), x, y, "note", 0, size=12)

    def _output_name(self, k: int) -> str:
        dataset = self.problem.dataset
        if not self.layout.captioned[0]:
            return (dataset.target_names or dataset.class_names)[k][:3]
        name = dataset.target_names[k] if dataset.regression else class_label(dataset.classes[k])
        return name if len(name) <= _NAME_LETTERS else name[: _NAME_LETTERS - 1] + "…"

    def _caption(self, neuron: Neuron, x: float, y: float) -> Iterator[DiagramLabel]:
        """Under a square: what the phase is about, or else the bias."""
        point, phase, (layer, k) = self.point, self.scene.phase, neuron
        if number := self._number(neuron):
            text, tone = number
            is_last = layer == len(self.network.layers) - 1
            if point and phase == "forward" and self.layout.stride >= _ROOM_FOR_Z * self.zoom:
                z = self.equation("z", point.z[layer][k])
                if not is_last and is_book_sized(self.network):
                    text = f"{z} → {text}"
                elif is_last and self.network.sizes[-1] == 1:
                    yield self.put(z, x, y, "note")
                    y += self.line
            yield self.put(text, x, y, tone, backed=True)
        elif phase != "loss" and self.network.bias and is_book_sized(self.network):
            index = self.network.layers[layer].biases.start + k
            text, tone = self.parameter_text(index, named=False)
            yield self.put(text, x, y, tone, 0.5, True, index, size=12)

    def _number(self, neuron: Neuron) -> tuple[str, Tone] | None:
        (layer, k), point, phase = neuron, self.point, self.scene.phase
        if point and phase == "backward":
            return self.error_of(neuron), "backward"
        if point and (phase == "forward" or (phase == "loss" and layer == len(point.z) - 1)):
            name = "a" if self.problem.rule.descends else "ŷ"
            return self.equation(name, point.a[layer + 1][k]), "forward"
        return None
