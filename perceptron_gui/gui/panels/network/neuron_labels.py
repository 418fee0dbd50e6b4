"""The names and numbers on one neuron."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QRectF

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.explain.notation import sum_of_symbols
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.gui.panel_parts.followed_picture import DRAWING
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.labels import TEXT, DiagramLabel, LabelWriter, Tone
from perceptron_gui.gui.panels.network.neuron_layout import NeuronLayout
from perceptron_gui.gui.panels.network.neuron_paint import BEND, has_level_lines
from perceptron_gui.i18n import _

_SMALLEST_WEIGHT = 9  # pixels of type


def neuron_labels(scene: DiagramScene, layout: NeuronLayout) -> list[DiagramLabel]:
    writer = _NeuronWriter(scene, layout)
    inputs = writer.pictured_inputs() if layout.picture else writer.circled_inputs()
    return [*inputs, *writer.sum_and_output(), *writer.weights(), *writer.formula()]


class _NeuronWriter(LabelWriter):
    def __init__(self, scene: DiagramScene, layout: NeuronLayout) -> None:
        super().__init__(scene, layout.zoom)
        self.layout = layout

    def circled_inputs(self) -> Iterator[DiagramLabel]:
        layout, point, line, problem = self.layout, self.point, self.line, self.problem
        standardised = problem.settings.standardize
        for k, (x, y, side) in zip(layout.sources, layout.inputs.tolist(), strict=False):
            name, level = symbols.source(problem, 0, k), y + side / 2
            size = min(16, side / layout.zoom * (0.62 if len(name) < 4 else 0.36))
            yield self.put(name, x + side / 2, level, "name", size=size)
            value = self.number(point.a[0][k]) if point else ""
            if layout.values_below:
                yield self.put(value, x + side / 2, y + side + line * 0.55)
            else:
                yield (beside := self.put(value, x - 2, level, align=1))
                x = min(beside.box.left(), x - 3.3 * line)
            column = problem.input_names[k]
            if standardised:
                raw = self.equation(column, point.features[k]) if point else column
                yield self.squeezed(f"{raw} →", x - 2, level, "note")
            elif column != name:
                yield self.squeezed(column, x - 2, level, "note")
        if standardised and layout.values_below:
            x, y, side = layout.inputs[0].tolist()
            yield self.put(_("standardise"), x - 4, y + side / 2 - line, "note", 1, size=11)

    def pictured_inputs(self) -> Iterator[DiagramLabel]:
        """Each with its name over its value, or with its value alone where they crowd."""
        layout, point, layer = self.layout, self.point, self.layout.neuron.layer
        for k, (x, y, side) in zip(layout.sources, layout.inputs.tolist(), strict=False):
            name, level = symbols.source(self.problem, layer, k), y + side / 2
            value = point and self.number(point.a[layer][k])
            if value and side >= 2.1 * self.line:
                yield self.squeezed(name, x - 2, level - self.line / 2, "name", edge=layout.box[0])
                level += self.line / 2
            tone: Tone = "forward" if value else "name"
            yield self.squeezed(value or name, x - 2, level, tone, 12, layout.box[0])

    def weights(self) -> list[DiagramLabel]:
        """On their lines, near the inputs. If they would touch there, level with the inputs."""
        level = has_level_lines(self.layout)
        placed = [self._weight(k, level) for k in range(len(self.layout.parameters))]
        if any(one.box.intersects(other.box) for one, other in pairwise(placed)):
            placed = [self._weight(k, level=True) for k in range(len(placed))]
        return placed

    def _weight(self, k: int, level: bool) -> DiagramLabel:
        index, (x0, y0, x1, y1) = self.layout.parameters[k], self.layout.segments[k].tolist()
        room = (x1 - x0) * (BEND if has_level_lines(self.layout) else 1) - 6
        for named, size in ((True, TEXT), (True, 12), (False, 12), (False, _SMALLEST_WEIGHT)):
            text, tone = self.parameter_text(index, named)
            label = self.put(text, x0, y0, tone, 0, True, index, size)
            # All are named or none, whatever their digits.
            name = text.partition(" = ")[0].partition(" ≈ ")[0] if named else ""
            if self.put(f"{name} = −0.0000", 0, 0, size=size).box.width() <= room:
                break
        spare = 4.0 if level else max(2, 0.35 * (x1 - x0 - label.box.width()))
        along = (spare + label.box.width() / 2) / (x1 - x0)
        label.box.translate(spare, 0 if level else along * (y1 - y0))
        return label

    def sum_and_output(self) -> Iterator[DiagramLabel]:
        layout, point, line, neuron = self.layout, self.point, self.line, self.layout.neuron
        total, curve = QRectF(*layout.total), QRectF(*layout.curve)
        y = total.center().y()
        z_x, a_x = (total.right() + curve.left()) / 2, (curve.right() + layout.tip) / 2
        if self.network.bias:
            x, top, side = layout.inputs[-1].tolist()
            size = min(14, 0.7 * side / layout.zoom)
            yield self.put("1", x + side / 2, top + side / 2, "name", size=size)
        yield self.put("Σ", total.center().x(), y, "name", size=total.width() / layout.zoom / 2)
        for letter, x in (("z", z_x), ("a", a_x)):
            name = symbols.neuron(self.problem, letter, neuron)
            yield self.put(name, x, y - 0.9 * line, "name", size=16)
        if layout.picture:
            activation = _(self.network.layers[neuron.layer].activation.label)
            yield self.put(
                activation, curve.center().x(), curve.bottom() + 0.6 * line, "note", size=12
            )
        if point is None:
            return
        yield self.put(self.number(point.z[neuron.layer][neuron.number]), z_x, y + 0.75 * line)
        yield self.put(self.number(point.a[neuron.layer + 1][neuron.number]), a_x, y + 0.75 * line)
        is_output = neuron.layer == len(self.network.layers) - 1
        if is_output and self.scene.phase not in (None, "forward"):
            text = self.equation(symbols.neuron(self.problem, "y", neuron), point.y[neuron.number])
            target = self.put(text, a_x, y + 2 * line, "name")
            if target.box.left() < curve.right():  # too long to stand beside the curve
                target = self.put(text, layout.tip, curve.bottom() + 2 * line, "name", 1)
            yield target
        if self.scene.phase == "loss" and is_output:
            above = QRectF(*layout.picture) if layout.picture else curve
            yield self.verdict(layout.tip, above.top() - 0.8 * line, 1, size=15)
        if self.scene.phase == "backward" or (layout.picture and point.row != DRAWING):
            yield from self._delta(neuron, total, curve)

    def _delta(self, neuron: Neuron, total: QRectF, curve: QRectF) -> Iterator[DiagramLabel]:
        assert self.point
        layer, k = neuron
        text, line = self.error_of(neuron), self.line
        # Under z, of which it is the derivative.
        y = curve.bottom() + (1.8 if self.layout.picture else -0.2) * line
        if self.layout.picture:
            label = self.put(f"◀ {text}", total.center().x(), y, "backward", 0, backed=True)
            yield label._replace(
                explained_in=None if self.scene.phase == "backward" else "backward"
            )
        else:
            yield self.put(
                f"◀ {text}", curve.left() - 4, max(y, total.bottom() + 0.7 * line), "backward", 1
            )
        activation = self.network.layers[layer].activation
        if self.layout.picture and self.scene.shows_gradient and not activation.joint:
            slope = activation.slope_at(self.point.z[layer])[k]
            text = self.equation("f′(z)", slope)
            yield self.put(text, curve.right(), curve.top() - 0.6 * line, "backward", 1, size=12)

    def formula(self) -> Iterator[DiagramLabel]:
        """In symbols, over Σ, while no card has it with its numbers."""
        layout, scene = self.layout, self.scene
        if layout.picture or scene.phase or scene.part is not None or not layout.values_below:
            return
        names = [symbols.parameter(self.network, index) for index in layout.parameters]
        terms = [f"{names[k]}·{symbols.source(self.problem, 0, k)}" for k in layout.sources]
        text = " + ".join([sum_of_symbols(terms), *names[len(terms) :]])
        x = (layout.total[0] + layout.tip) / 2
        label = self.put(f"z = {text}", x, layout.curve[1] - 2.2 * self.line, "name", size=17)
        if label.box.top() >= layout.box[1] and label.box.right() <= layout.tip:
            yield label
