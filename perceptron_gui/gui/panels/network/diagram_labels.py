"""The numbers on the network diagram: which are shown, and where each stands."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.explain.notation import NEARLY_ZERO, nearly, rounded
from perceptron_gui.analysis.neurons.maps import all_neurons, position
from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.formatting import class_label
from perceptron_gui.gui.kit.typeset import Typeset, typeset
from perceptron_gui.gui.panels.network.diagram_layout import LINE, DiagramLayout
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.state.view_options import Part
from perceptron_gui.i18n import _

# A value goes forward, a gradient goes back, and a change is what the update does.
Tone = Literal["name", "note", "value", "gradient", "change"]

_TEXT, _SMALLEST = 13, 10
_EDGES_WITH_NUMBERS = 8  # in a layer; of more, only the selected ones get theirs
_ALONG = (0.3, 0.7, 0.2, 0.8, 0.4, 0.6, 0.5, 0.12, 0.88)  # places to try; lines cross at 0.5
_FAN = 4
_NAME_LETTERS = 10


class DiagramLabel(NamedTuple):
    box: QRectF
    text: str
    set_text: Typeset
    tone: Tone
    backed: bool  # it lies on lines or on a picture
    parameter: int | None  # that it stands for, and so lets the user edit


def labels(scene: DiagramScene, layout: DiagramLayout, part: Part | None) -> list[DiagramLabel]:
    writer = _Writer(scene, layout, part)
    if layout.curve:
        return [*writer.one_neuron(), *writer.one_neurons_weights()]
    found = list(writer.layers())
    lit = [] if part is None else np.flatnonzero(scene.lit(part)).tolist()
    written = {label.parameter for label in found}
    lit = [index for index in lit if index not in written]
    # Of many squares, only the outputs are kept clear.
    tiles = layout.tiles[0 if len(layout.tiles) < 30 else -scene.network.sizes[-1] :].tolist()
    taken = [*(QRectF(x, y, side, side) for x, y, side in tiles), *(label.box for label in found)]
    if isinstance(part, Neuron):
        lit = [index for index in lit if scene.network.is_weight[index]]
        found += writer.edge_numbers(lit if len(lit) <= 16 else [], taken)
    elif part is not None:
        own = writer.edge_numbers(lit, taken, forced=True)
        found = [each for each in found if not any(each.box.intersects(o.box) for o in own)] + own
    if scene.phase == "loss" or (scene.phase and isinstance(part, Neuron)):
        return found  # only the numbers that the formula names
    written, taken = {label.parameter for label in found}, [*taken, *(each.box for each in found)]
    for layer in scene.network.layers:
        if layer.shape[0] * layer.shape[1] <= _EDGES_WITH_NUMBERS * (1 + (layer.shape[1] == 1)):
            weights = [
                k for k in range(layer.weights.start, layer.weights.stop) if k not in written
            ]
            numbers = writer.edge_numbers(weights, taken)
            found += numbers if len(numbers) == len(weights) else []
    return found


def _shortened(text: str) -> str:
    """With one letter less in the name, and the value after it whole."""
    name, equals, value = text.partition(" = ")
    name = name.removesuffix("…")
    return text if len(name) <= 2 else f"{name[:-1]}…{equals}{value}"


class _Writer:
    def __init__(self, scene: DiagramScene, layout: DiagramLayout, part: Part | None) -> None:
        self.scene, self.layout, self.part = scene, layout, part
        self.problem, self.network, self.point = scene.frame.problem, scene.network, scene.point
        self.line = LINE * layout.zoom

    def put(
        self,
        text: str,
        x: float,
        y: float,
        tone: Tone = "value",
        align: float = 0.5,
        backed: bool = False,
        parameter: int | None = None,
        size: float = _TEXT,
    ) -> DiagramLabel:
        """With its middle at `y`. `align` is the share of its width that lies left of `x`."""
        set_text = typeset(text, round(size * self.layout.zoom))
        width = set_text.width + (10 if parameter is not None else 4) * self.layout.zoom
        height = self.line + (3 * self.layout.zoom if parameter is not None else 0)
        box = QRectF(x - align * width, y - height / 2, width, height)
        return DiagramLabel(box, text, set_text, tone, backed, parameter)

    def squeezed(
        self, text: str, x: float, y: float, tone: Tone, size: float = _TEXT
    ) -> DiagramLabel:
        """Between the left edge and `x`: smaller if need be, and then with a shorter name."""
        while (
            label := self.put(text, x, y, tone, 1, size=size)
        ).box.left() < 0 and text != _shortened(text):
            size, text = (size - 1, text) if size > _SMALLEST else (size, _shortened(text))
        return label

    def parameter_text(self, index: int, named: bool) -> tuple[str, Tone]:
        scene, name = self.scene, symbols.parameter(self.network, index)
        if not (named or self.network.is_weight[index]):
            name, named = "b", True
        value = scene.edge_values[index]
        number = scene.notation.brief(value)
        if scene.carries_delta and not named:
            return f"◀ × {number}", "name"
        if scene.shows_weights:
            return nearly(f"{name} = " * named + number), "name"
        if scene.shows_gradient:
            return nearly(f"∂L/∂{name} = " * named + number), "gradient"
        plus = "+" * bool(value > 0 and number != NEARLY_ZERO)
        return nearly(f"Δ{name} = " * named + plus + number), "change"

    def edge_numbers(
        self, indices: list[int], taken: list[QRectF], forced: bool = False
    ) -> list[DiagramLabel]:
        """Each on its edge, wherever it covers no other number."""
        placed: list[DiagramLabel] = []
        for index in indices:
            text, tone = self.parameter_text(index, named=forced)
            x0, y0, x1, y1 = self.layout.segments[index].tolist()
            if x0 == x1:  # a bias
                placed.append(self.put(text, x0 - self.line / 2, y0, tone, 1, True, index))
                continue
            sources, targets = self.network.layers[self.network.locate(index)[0]].shape
            crossed = targets > 1
            places: Iterable[DiagramLabel] = (
                self.put(text, x0 + t * (x1 - x0), y0 + t * (y1 - y0), tone, 0.5, True, index)
                for t in (_ALONG if crossed else (0.5, *_ALONG))
            )
            if sources > _FAN and not crossed:  # the lines run together, so each is at its source
                x = x0 + 6 * self.layout.zoom
                at_source = self.put(text, x, y0, tone, 0, True, index, size=12)
                elsewhere = places if forced or isinstance(self.part, Neuron) else ()
                places = [at_source, *elsewhere]
            boxes = [*taken, *(other.box for other in placed)]
            free = next((p for p in places if not any(map(p.box.intersects, boxes))), None)
            if free or forced:
                placed.append(
                    free or self.put(text, (x0 + x1) / 2, (y0 + y1) / 2, tone, 0.5, True, index)
                )
        return placed

    def one_neurons_weights(self) -> list[DiagramLabel]:
        """On their lines, near the inputs. If they would touch there, level with the inputs."""
        for level in (False, True):
            placed = []
            for index, (x0, y0, x1, y1) in enumerate(self.layout.segments.tolist()):
                text, tone = self.parameter_text(index, named=True)
                placed.append(label := self.put(text, x0, y0, tone, 0, True, index))
                spare = max(2, 0.35 * (x1 - x0 - label.box.width()))
                along = (spare + label.box.width() / 2) / (x1 - x0)
                label.box.translate(spare, 0 if level else along * (y1 - y0))
            if not any(one.box.intersects(other.box) for one, other in pairwise(placed)):
                break
        return placed

    def one_neuron(self) -> Iterator[DiagramLabel]:
        layout, point, line, problem = self.layout, self.point, self.line, self.problem
        *inputs, (sum_x, sum_y, sum_side) = layout.tiles.tolist()
        below, standardised = layout.captions[0] == "below", problem.settings.standardize
        for k, (x, y, side) in enumerate(inputs):
            name = symbols.source(problem, 0, k)
            size = min(16, side / layout.zoom * (0.62 if len(name) < 4 else 0.36))
            yield self.put(name, x + side / 2, y + side / 2, "name", size=size)
            value = rounded(point.a[0][k]) if point else ""
            if below:
                yield self.put(value, x + side / 2, y + side + line * 0.55)
            else:
                yield (beside := self.put(value, x - 2, y + side / 2, align=1))
                x = min(beside.box.left(), x - 3.3 * line)
            if not standardised and problem.input_names[k] != name:
                yield self.squeezed(problem.input_names[k], x - 2, y + side / 2, "note")
            if standardised:
                raw = problem.input_names[k] + (f" = {rounded(point.features[k])}" if point else "")
                yield self.squeezed(f"{raw} →", x - 2, y + side / 2, "note")
        if standardised and below:
            x, y, side = inputs[0]
            yield self.put(_("standardise"), x - 4, y + side / 2 - line, "note", 1, size=11)
        if self.network.bias:
            x, y = layout.segments[-1, :2].tolist()
            yield self.put("1", x - inputs[0][2] / 2, y, "name", size=14)
        assert layout.curve
        left, _top, side, _side = layout.curve
        y, z_x = sum_y + sum_side / 2, (sum_x + sum_side + left) / 2
        a_x, a = left + side + 2.1 * line, symbols.neuron(problem, "a", Neuron(0, 0))
        yield self.put("Σ", sum_x + sum_side / 2, y, "name", size=24)
        yield self.put("z", z_x, y - 0.75 * line, "name", size=16)
        yield self.put(a, a_x, y - 0.75 * line, "name", size=16)
        if point is None:
            return
        yield self.put(rounded(point.z[0][0]), z_x, y + 0.75 * line)
        yield self.put(rounded(point.a[1][0]), a_x, y + 0.75 * line)
        if self.scene.phase not in (None, "forward"):
            target = self.put(f"y = {rounded(point.y[0])}", a_x, y + 2 * line, "name")
            if target.box.left() < left + side:  # too long to stand beside the curve
                target = self.put(target.text, a_x, y + (side + line) / 2, "name", size=11)
            yield target
        if self.scene.phase == "loss":
            yield self._verdict(left + side + 4.3 * line, y - side / 2 - 0.7 * line, 1)
        elif self.scene.phase == "backward":
            error = f"δ = {rounded(point.delta[0][0])}"
            if not problem.rule.descends:
                error = f"{symbols.direction(problem)} = {rounded(-point.delta[0][0])}"
            yield self.put(f"◀ {error}", left - 4, y + sum_side / 2 + 0.7 * line, "gradient", 1)

    def _verdict(self, x: float, y: float, align: float) -> DiagramLabel:
        assert self.point
        text = _("wrong") if self.point.loss else _("right")
        if self.problem.rule.descends:
            text = f"{_('loss')} = {rounded(self.point.loss)}"
        return self.put(text, x, y, "gradient", align, backed=True)

    def layers(self) -> Iterator[DiagramLabel]:
        """What stands on or by each tile."""
        network, layout = self.network, self.layout
        inputs = layout.tiles[: network.sizes[0]]
        folded = np.ptp(inputs[:, 0]) > 0  # into a block, where names have no room
        for neuron in all_neurons(network)[len(inputs) * (folded and self.part is None) :]:
            captions = layout.captions[neuron.layer + 1]
            outer = neuron.layer in (INPUTS, len(network.layers) - 1)
            if not (captions or outer or neuron == self.part):
                continue
            x, y, side = layout.tiles[position(network, neuron)].tolist()
            if neuron.layer == INPUTS and folded:
                if neuron == self.part:
                    name = self.problem.input_names[neuron.number]
                    yield self.put(name, x + side + 4, y + side / 2, "name", 0, backed=True)
                continue
            if neuron.layer == INPUTS:
                yield from self._input(
                    neuron.number, x - 2, y + side / 2, side, captions is not None
                )
                continue
            if outer:
                yield from self._output(neuron.number, x, y, side)
            if captions == "below":
                yield from self._large_tile(neuron, x + side / 2, y, side)
            elif (captions or neuron == self.part) and (number := self._number(neuron)):
                right = not outer and neuron.layer < len(network.layers) - 2 + bool(captions)
                at = x + side + 6 if right else x - self.line / 2
                yield self.put(number[0], at, y + side / 2, number[1], float(not right), True)

    def _input(self, k: int, x: float, y: float, side: float, room: bool) -> Iterator[DiagramLabel]:
        problem, point, name = self.problem, self.point, self.problem.input_names[k]
        if not (point and self.scene.phase and room):
            if room and problem.settings.standardize and len(name) < 4:
                name += f" → {symbols.source(problem, 0, k)}"
            yield self.squeezed(name, x, y, "name", 14)
            return
        given = f"{symbols.source(problem, 0, k)} = {rounded(point.a[0][k])}"
        both = problem.settings.standardize and side >= 1.7 * self.line
        if both:
            raw = f"{name} = {rounded(point.features[k])}"
            yield self.squeezed(raw, x, y - self.line / 2, "note", 12)
        yield self.squeezed(given, x, y + both * self.line / 2, "value", 12)

    def _output(self, k: int, x: float, y: float, side: float) -> Iterator[DiagramLabel]:
        point, line, several = self.point, self.line, self.network.sizes[-1] > 1
        symbol = symbols.neuron(self.problem, "y", Neuron(len(self.network.layers) - 1, k))
        compared = self.scene.phase in ("loss", "backward")
        target = point and compared and f"{symbol} = {rounded(point.y[k])}"
        if several:
            dataset = self.problem.dataset
            name = (
                dataset.target_names[k] if dataset.regression else class_label(dataset.classes[k])
            )
            if not self.layout.captions[0]:
                name = (dataset.target_names or dataset.class_names)[k][:3]
            name = name if len(name) <= _NAME_LETTERS else name[: _NAME_LETTERS - 1] + "…"
            both = bool(target) and side >= 1.7 * line
            if both or not target:
                yield self.put(name, x + side + 2, y + (side - both * line) / 2, "note", 0, size=12)
            if target:
                yield self.put(
                    target, x + side + 2, y + (side + both * line) / 2, "name", 0, size=12
                )
        elif target:
            yield self.put(target, x + side / 2, y - 0.6 * line, "name")
        if point and self.scene.phase == "loss" and not several:
            yield self._verdict(x + side + 4, y + side + 0.7 * line, 1)

    def _large_tile(
        self, neuron: Neuron, x: float, y: float, side: float
    ) -> Iterator[DiagramLabel]:
        """Its output on the picture, and what the phase is about under it."""
        point, phase, under = self.point, self.scene.phase, y + side + 0.75 * self.line
        layer, k = neuron
        if point and phase:
            yield self.put(rounded(point.a[layer + 1][k]), x, y + side / 2, backed=True)
        if point and phase == "forward":
            yield self.put(f"z = {rounded(point.z[layer][k])}", x, under, "note")
        elif phase == "backward" and (number := self._number(neuron)):
            yield self.put(number[0], x, under, number[1])
        elif phase != "loss" and self.network.bias:
            index = self.network.layers[layer].biases.start + k
            text, tone = self.parameter_text(index, named=False)
            yield self.put(text, x, under, tone, 0.5, True, index, size=12)

    def _number(self, neuron: Neuron) -> tuple[str, Tone] | None:
        (layer, k), point, phase = neuron, self.point, self.scene.phase
        if point and phase == "backward":
            return f"δ = {rounded(point.delta[layer][k])}", "gradient"
        if point and (phase == "forward" or (phase == "loss" and layer == len(point.z) - 1)):
            return f"a = {rounded(point.a[layer + 1][k])}", "value"
        return None
