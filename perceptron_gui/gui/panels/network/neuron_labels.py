"""The names and numbers on one neuron."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QRectF

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.explain.notation import sum_of_symbols
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.gui.panel_parts.followed_picture import DRAWING
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.labels import TEXT, DiagramLabel, LabelWriter
from perceptron_gui.gui.panels.network.neuron_layout import BEND, NeuronLayout
from perceptron_gui.i18n import _

# The ways to write a weight, best first: whether it is named, and its size of type.
_WEIGHT_STYLES = ((True, TEXT), (True, 12), (False, 12), (False, 9))


def neuron_labels(scene: DiagramScene, layout: NeuronLayout) -> list[DiagramLabel]:
    writer = _NeuronWriter(scene, layout)
    inputs = writer.pictured_inputs() if layout.opened else writer.circled_inputs()
    return [*inputs, *writer.sum_and_output(), *writer.weights(), *writer.formula()]


class _NeuronWriter(LabelWriter):
    def __init__(self, scene: DiagramScene, layout: NeuronLayout) -> None:
        super().__init__(scene, layout.zoom)
        self.layout = layout

    def circled_inputs(self) -> Iterator[DiagramLabel]:
        layout, point, line, problem = self.layout, self.point, self.line, self.problem
        standardised = problem.settings.standardize
        for k, (x, y, side) in zip(layout.sources, layout.inputs.tolist(), strict=False):
            name = symbols.source(problem, 0, k)
            level = y + side / 2
            size = min(16, side / layout.zoom * (0.62 if len(name) < 4 else 0.36))
            yield self.put(name, x + side / 2, level, "name", size=size)
            value = self.number(point.a[0][k]) if point else ""
            if layout.values_below:
                yield self.put(value, x + side / 2, y + side + line * 0.55)
            else:
                beside = self.put(value, x - 2, level, align="right")
                yield beside
                x = min(beside.box.left(), x - 3.3 * line)
            column = problem.input_names[k]
            if standardised:
                raw = self.equation(column, point.features[k]) if point else column
                yield self.squeezed(f"{raw} →", x - 2, level, "note")
            elif column != name:
                yield self.squeezed(column, x - 2, level, "note")
        if standardised and layout.values_below:
            x, y, side = layout.inputs[0].tolist()
            over_the_arrow = y + side / 2 - line
            yield self.put(_("standardise"), x - 4, over_the_arrow, "note", align="right", size=11)

    def pictured_inputs(self) -> Iterator[DiagramLabel]:
        """Each with its name over its value, or with its value alone where they crowd."""
        layout, point = self.layout, self.point
        layer, edge = layout.neuron.layer, layout.box.left
        for k, (x, y, side) in zip(layout.sources, layout.inputs.tolist(), strict=False):
            name = symbols.source(self.problem, layer, k)
            level = y + side / 2
            if point is None:
                yield self.squeezed(name, x - 2, level, "name", size=12, edge=edge)
                continue
            if side >= 2.1 * self.line:
                yield self.squeezed(name, x - 2, level - self.line / 2, "name", edge=edge)
                level += self.line / 2
            value = self.number(point.a[layer][k])
            yield self.squeezed(value, x - 2, level, "forward", size=12, edge=edge)

    def weights(self) -> list[DiagramLabel]:
        """On their lines, near the inputs. If they would touch there, level with the inputs."""
        places = range(len(self.layout.parameters))
        if not self.layout.has_level_lines:
            placed = [self._weight(k, level=False) for k in places]
            if not any(one.box.intersects(other.box) for one, other in pairwise(placed)):
                return placed
        return [self._weight(k, level=True) for k in places]

    def _weight(self, k: int, level: bool) -> DiagramLabel:
        index = self.layout.parameters[k]
        x0, y0, x1, y1 = self.layout.segments[k].tolist()
        room = (x1 - x0) * (BEND if self.layout.has_level_lines else 1) - 6
        for named, size in _WEIGHT_STYLES:
            text, tone = self.parameter_text(index, named)
            label = self.put(text, x0, y0, tone, align="left", parameter=index, size=size)
            # A long number is measured, so that all are named or none, whatever their digits.
            name = text.partition(" = ")[0].partition(" ≈ ")[0] if named else ""
            if self.put(f"{name} = −0.0000", 0, 0, size=size).box.width() <= room:
                break
        if level:
            label.box.translate(4, 0)
        else:
            spare = max(2, 0.35 * (x1 - x0 - label.box.width()))
            along = (spare + label.box.width() / 2) / (x1 - x0)
            label.box.translate(spare, along * (y1 - y0))
        return label

    def sum_and_output(self) -> Iterator[DiagramLabel]:
        layout, point, line, phase = self.layout, self.point, self.line, self.scene.phase
        neuron = layout.neuron
        total, curve = QRectF(*layout.total), QRectF(*layout.curve)
        y = total.center().y()
        z_x = (total.right() + curve.left()) / 2
        a_x = (curve.right() + layout.tip) / 2
        if self.network.bias:
            x, top, side = layout.inputs[-1].tolist()
            size = min(14, 0.7 * side / layout.zoom)
            yield self.put("1", x + side / 2, top + side / 2, "name", size=size)
        yield self.put("Σ", total.center().x(), y, "name", size=total.width() / layout.zoom / 2)
        for letter, x in (("z", z_x), ("a", a_x)):
            name = symbols.neuron(self.problem, letter, neuron)
            yield self.put(name, x, y - 0.9 * line, "name", size=16)
        if layout.opened:
            name = _(self.network.layers[neuron.layer].activation.label)
            yield self.put(name, curve.center().x(), curve.bottom() + 0.6 * line, "note", size=12)
        if point is None:
            return
        z, a = point.z[neuron.layer][neuron.number], point.a[neuron.layer + 1][neuron.number]
        z_label = self.put(self.number(z), z_x, y + 0.75 * line)
        a_label = self.put(self.number(a), a_x, y + 0.75 * line)
        # A long number moves away from the curve's frame.
        z_label.box.moveRight(min(z_label.box.right(), curve.left()))
        a_label.box.moveLeft(max(a_label.box.left(), curve.right()))
        yield from (z_label, a_label)
        is_output = neuron.layer == len(self.network.layers) - 1
        if is_output and phase not in (None, "forward"):
            text = self.equation(symbols.neuron(self.problem, "y", neuron), point.y[neuron.number])
            target = self.put(text, a_x, y + 2 * line, "name")
            if target.box.left() < curve.right():  # too long to stand beside the curve
                target = self.put(
                    text, layout.tip, curve.bottom() + 2 * line, "name", align="right"
                )
            yield target
        if is_output and phase == "loss":
            highest = layout.picture or layout.curve
            yield self.verdict(layout.tip, highest.top - 0.8 * line, align="right")
        if phase == "backward" or (layout.opened and point.row != DRAWING):
            yield from self._delta(neuron, total, curve)

    def _delta(self, neuron: Neuron, total: QRectF, curve: QRectF) -> Iterator[DiagramLabel]:
        """It stands under z, since it is the loss's derivative with respect to z."""
        assert self.point
        text, line = f"◀ {self.error_of(neuron)}", self.line
        if not self.layout.opened:
            y = max(curve.bottom() - 0.2 * line, total.bottom() + 0.7 * line)
            yield self.put(text, curve.left() - 4, y, "backward", align="right")
            return
        y = curve.bottom() + 1.8 * line
        label = self.put(text, total.center().x(), y, "backward", align="left", backed=True)
        if self.scene.phase != "backward":
            label = label._replace(explained_in="backward")
        yield label
        activation = self.network.layers[neuron.layer].activation
        if self.scene.shows_gradient and not activation.joint:
            slope = activation.slope_at(self.point.z[neuron.layer])[neuron.number]
            text, y = self.equation("f′(z)", slope), curve.top() - 0.6 * line
            yield self.put(text, curve.right(), y, "backward", align="right", size=12)

    def formula(self) -> Iterator[DiagramLabel]:
        """In symbols, over Σ, while no card has it with its numbers."""
        layout, scene = self.layout, self.scene
        if layout.opened or scene.phase or scene.part is not None or not layout.values_below:
            return
        names = [symbols.parameter(self.network, index) for index in layout.parameters]
        terms = [f"{names[k]}·{symbols.source(self.problem, 0, k)}" for k in layout.sources]
        bias = names[len(terms) :]
        text = " + ".join([sum_of_symbols(terms), *bias])
        x = (layout.total.left + layout.tip) / 2
        label = self.put(f"z = {text}", x, layout.curve.top - 2.2 * self.line, "name", size=17)
        if label.box.top() >= layout.box.top and label.box.right() <= layout.tip:
            yield label
