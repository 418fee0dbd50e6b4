"""The network as a picture, and what lies under the pointer in it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_gui.analysis.neurons import edges
from perceptron_gui.analysis.neurons.maps import all_neurons
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.arrays import Bools, Ints
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.panels.network import diagram_paint as paint
from perceptron_gui.gui.panels.network.diagram_labels import DiagramLabel, labels
from perceptron_gui.gui.panels.network.diagram_layout import (
    DiagramLayout,
    as_in_a_textbook,
    lay_out,
)
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.health_marks import HEALTH_MARKS, draw_marks
from perceptron_gui.gui.state.view_options import Part
from perceptron_gui.i18n import _

_REACH = 6  # pixels from an edge at which the pointer is on it
_PULSE_MS = 900
_ONE_ROW_WIDTH = 150  # of a layer, from which its controls stand side by side


class Diagram(QWidget):
    laid_out = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.scene: DiagramScene | None = None
        self.places: DiagramLayout | None = None
        self.labels: list[DiagramLabel] = []
        self.selected: Part | None = None
        self.pointed: Part | None = None
        self.marked: list[Ints] = []  # for each of HEALTH_MARKS
        self.headings: list[tuple[QRectF, str]] = []  # in place of the controls, in a picture
        self.header_rows = 1  # kept free for the layers' controls
        self._arranged_for: object = None
        self._pulse = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_PULSE_MS)
        self._pulse.valueChanged.connect(self._repaint)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(theme().px(110))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(_("Network diagram"))

    def show_scene(self, scene: DiagramScene, with_text: bool) -> None:
        before, self.scene, self.selected = self.scene, scene, scene.part
        if before and before.phase != scene.phase and not scene.frame.moving:
            self._pulse.stop()
            if scene.phase in ("forward", "backward") and not self.headings:
                self._pulse.start()
        if self._arrange() or with_text:
            self.write_labels()
        self.update()

    def write_labels(self) -> None:
        if self.scene and self.places:
            self.labels = labels(self.scene, self.places, self.selected)
            written = any(label.parameter == self.pointed for label in self.labels)
            if not (isinstance(self.pointed, Neuron | None) or written):
                own = labels(self.scene, self.places, self.pointed)
                self.labels += [label for label in own if label.parameter == self.pointed]
            for label in self.labels:  # none may be cut off at the side
                label.box.moveLeft(max(0, min(label.box.left(), self.width() - label.box.width())))
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._arrange():
            self.write_labels()

    def _arrange(self) -> bool:
        """Whether anything had to move."""
        if self.scene is None:
            return False
        t, network, settings = theme(), self.scene.network, self.scene.frame.problem.settings
        named = max(map(len, self.scene.frame.problem.input_names)) > 4
        wanted = (network.shape, settings.standardize, named, self.size())
        if wanted == self._arranged_for:
            return False
        self._arranged_for, self.pointed, self.marked = wanted, None, []
        narrow = self.width() / len(network.sizes) < t.px(_ONE_ROW_WIDTH)
        self.header_rows = 1 + (narrow and len(network.layers) > 1)
        top = t.px(22) * self.header_rows + t.px(4)
        box = (2, top, self.width() - 4, max(20, self.height() - top - 2))
        self.places = lay_out(network, box, t.scale, settings.standardize, named)
        self.laid_out.emit()
        return True

    def _drawn_edges(self, scene: DiagramScene) -> Bools:
        if as_in_a_textbook(scene.network):
            return np.ones(scene.network.size, dtype=bool)
        drawn = edges.strongest(scene.network, scene.edge_values)
        if self.selected is not None:
            drawn |= scene.lit(self.selected) & scene.network.is_weight
        return drawn

    def _repaint(self) -> None:
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme().paper)
            if self.scene and self.places:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._paint(painter, self.scene, self.places)

    def _paint(self, painter: QPainter, scene: DiagramScene, places: DiagramLayout) -> None:
        painter.setPen(QColor(theme().muted))
        for box, text in self.headings:
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
        drawn, parts = self._drawn_edges(scene), {self.selected, self.pointed} - {None}
        for part in (part for part in parts if isinstance(part, int)):
            paint.draw_halo(painter, places, part, scene)
        paint.draw_edges(painter, scene, places, drawn, self.selected)
        if self._pulse.state() == QVariantAnimation.State.Running:
            paint.draw_pulses(painter, scene, places, drawn, self._pulse.currentValue())
        for neuron in (part for part in parts if isinstance(part, Neuron)):
            painter.setOpacity(1 if neuron == self.selected else 0.4)
            paint.draw_halo(painter, places, neuron, scene)
        painter.setOpacity(1)
        if places.curve:
            paint.draw_one_neuron(painter, scene, places)
        else:
            paint.draw_tiles(painter, scene, places)
            paint.draw_values_as_colours(painter, scene, places)
        for mark, neurons in zip(HEALTH_MARKS, self.marked, strict=False):
            draw_marks(painter, places.tiles[scene.network.sizes[0] + neurons], mark)
        paint.draw_labels(painter, self.labels, self.selected)

    def label_at(self, point: QPointF) -> DiagramLabel | None:
        """The number of a weight or a bias, if one stands there."""
        numbers = (label for label in reversed(self.labels) if label.parameter is not None)
        return next((label for label in numbers if label.box.contains(point)), None)

    @np.errstate(all="ignore")
    def part_at(self, point: QPointF) -> Part | None:
        scene, places, at = self.scene, self.places, np.array(point.toTuple())
        if not (scene and places):
            return None
        if label := self.label_at(point):
            return label.parameter
        if places.curve and QRectF(*places.curve).contains(point):
            return Neuron(0, 0)
        starts, spans = places.segments[:, :2], places.segments[:, 2:] - places.segments[:, :2]
        along = np.nan_to_num(((at - starts) * spans).sum(axis=1) / (spans * spans).sum(axis=1))
        distances = np.hypot(*(starts + along.clip(0, 1)[:, None] * spans - at).T)
        sides = places.tiles[edges.ends(scene.network)[1], 2]
        biases = ~spans.any(axis=1) & (sides >= paint.SMALLEST_TILE_WITH_BIAS)
        if len(on_bias := np.flatnonzero(biases & (distances <= _REACH))):
            return int(on_bias[0])
        offsets = at - places.tiles[:, :2]
        inside = ((offsets >= 0) & (offsets <= places.tiles[:, 2:])).all(axis=1)
        if inside.any():
            return all_neurons(scene.network)[int(inside.argmax())]
        distances[~self._drawn_edges(scene)] = np.inf
        if self.selected is not None:  # where edges cross, those that are lit come first
            distances[scene.lit(self.selected) & scene.network.is_weight] -= 2
        return int(distances.argmin()) if distances.min() <= theme().px(_REACH) else None
