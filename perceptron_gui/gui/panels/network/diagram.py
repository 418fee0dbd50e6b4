"""The network as a picture, and what lies under the pointer in it.

It is a network of squares, or one neuron, or one neuron that is opened beside its network.
"""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_gui.analysis.explain.explanation import Phase
from perceptron_gui.analysis.neurons import edges
from perceptron_gui.analysis.neurons.maps import all_neurons, position
from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.core.arrays import Bools, Floats, Ints
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.panel_parts.choosers import neuron_name
from perceptron_gui.gui.panels.network import lines, network_paint, neuron_paint, picture_paint
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.health_marks import HEALTH_MARKS, draw_marks
from perceptron_gui.gui.panels.network.labels import DiagramLabel, draw_labels
from perceptron_gui.gui.panels.network.network_labels import network_labels
from perceptron_gui.gui.panels.network.network_layout import (
    NetworkLayout,
    curves,
    lay_out,
    lay_out_map,
)
from perceptron_gui.gui.panels.network.neuron_labels import neuron_labels
from perceptron_gui.gui.panels.network.neuron_layout import (
    NeuronLayout,
    as_in_a_textbook,
    lay_out_alone,
    lay_out_opened,
)
from perceptron_gui.gui.panels.network.picture_equation import draw_equation, equation_labels
from perceptron_gui.gui.panels.network.picture_layout import PictureLayout, lay_out_pictures
from perceptron_gui.gui.state.view_options import Part
from perceptron_gui.i18n import _

ROW = 22  # pixels that are kept free for controls, over the layers and under them
PICTURE_LINES = 16  # in a layer after the first
_REACH = 6  # pixels from a line at which the pointer is on it
_PULSE_MS = 900
_FOR_WORDS = 56  # pixels more, where the inputs have names of their own
_MOST_NAMED = 20


class Diagram(QWidget):
    laid_out = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.scene: DiagramScene | None = None
        self.places: NetworkLayout | None = None
        self.neuron: NeuronLayout | None = None
        self.picture_places: PictureLayout | None = None
        self.card: QRectF | None = None  # around an opened neuron
        self.labels: list[DiagramLabel] = []
        self.selected: Part | None = None
        self.pointed: Part | None = None
        self.marked: list[Ints] = []  # for each of HEALTH_MARKS
        self.headings: list[tuple[QRectF, str]] = []  # in place of the controls, in a picture
        self.animated = True  # it is on the screen, and not in an exported picture
        self.layouts_made = 0
        self._arranged_for: object = None
        self._pulse = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_PULSE_MS)
        self._pulse.valueChanged.connect(self._repaint)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(theme().px(110))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(_("Network diagram"))

    def show_scene(self, scene: DiagramScene, with_text: bool) -> None:
        before = self.scene
        self.scene, self.selected = scene, scene.part
        if before and before.phase != scene.phase and not scene.frame.moving:
            self._pulse.stop()
            if scene.flow in ("forward", "backward") and self.animated:
                self._pulse.start()
        renamed = before and before.followed_picture != scene.followed_picture
        if self._arrange() or with_text or renamed:
            self.write_labels()
        self.update()

    def write_labels(self) -> None:
        if not self.scene:
            return
        if self.neuron:
            self.labels = neuron_labels(self.scene, self.neuron)
        elif self.card and self.scene.opened:
            self.labels = list(
                equation_labels(self.scene, self.scene.opened, self._inside(self.card))
            )
        elif self.places and self.picture_places:
            asked = {self.selected, self.pointed}
            self.labels = picture_paint.picture_labels(
                self.scene, self.places, self.picture_places, asked
            )
        elif self.places:
            self.labels = network_labels(self.scene, self.places, self.selected, self.pointed)
        for label in self.labels:  # none may be cut off at the side
            label.box.moveLeft(max(0, min(label.box.left(), self.width() - label.box.width())))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._arrange():
            self.write_labels()

    def _arrange(self) -> bool:
        """Whether anything had to move."""
        if (scene := self.scene) is None:
            return False
        t, network, problem = theme(), scene.network, scene.frame.problem
        named = max(map(len, problem.input_names)) > 4 and network.sizes[0] <= _MOST_NAMED
        standardised, stepping = problem.settings.standardize, scene.phase is not None
        picture = problem.dataset.picture
        wanted = (network.shape, picture, standardised, named, stepping, scene.opened, self.size())
        if wanted == self._arranged_for:
            return False
        self._arranged_for, self.pointed, self.marked = wanted, None, []
        self.places = self.picture_places = self.neuron = self.card = None
        left = 2 + (min(t.px(_FOR_WORDS), self.width() // 10) if named else 0)
        width, row = self.width() - left - 2, t.px(ROW) + 2
        if as_in_a_textbook(network) and not picture:
            box = (left, row, width, max(20, self.height() - row - 2))
            self.neuron = lay_out_alone(network, box, t.scale, standardised)
        elif scene.opened:
            self._arrange_opened(scene, scene.opened)
        else:
            box = (left, row, width, max(20, self.height() - 2 * row))
            if picture:
                laid_out = lay_out_pictures(network, picture.shape, box, t.scale, as_map=False)
                self.places, self.picture_places = laid_out
            else:
                self.places = lay_out(network, box, t.scale, stepping)
        self.layouts_made += 1
        self.laid_out.emit()
        return True

    def _arrange_opened(self, scene: DiagramScene, neuron: Neuron) -> None:
        t, network, picture = theme(), scene.network, scene.frame.problem.dataset.picture
        split = round(min(0.28, 0.1 + 0.045 * len(network.sizes)) * self.width())
        box = (0, 6, split - 8, self.height() - 12)
        if picture:
            laid_out = lay_out_pictures(network, picture.shape, box, 0.6 * t.scale, as_map=True)
            self.places, self.picture_places = laid_out
        else:
            self.places = lay_out_map(network, box, t.scale)
        self.card = QRectF(split, 2, self.width() - split, self.height() - 4)
        if not (picture and neuron.layer == 0):
            inside = self._inside(self.card)
            room = (inside.x(), inside.y(), inside.width(), inside.height())
            self.neuron = lay_out_opened(
                network, neuron, scene.frame.run.state.parameters, room, t.scale
            )

    def _inside(self, card: QRectF) -> QRectF:
        """Under its title."""
        inside = card.adjusted(3, theme().px(ROW) + 4, -3, -4)
        inside.setHeight(max(20, inside.height()))
        return inside

    def _drawn_edges(self, scene: DiagramScene) -> Bools:
        network = scene.network
        most = PICTURE_LINES if scene.pictures else edges.EDGES_PER_LAYER
        values, followed = scene.line_values, scene.pictures and scene.pictures.followed
        if (
            followed
            and followed.predicted is not None
            and scene.carries_outputs
            and network.sizes[-1] > 1
        ):
            # Into the outputs, only what speaks for or against the class that is read.
            others = ~edges.into(network, Neuron(len(network.layers) - 1, followed.predicted))
            others[: network.layers[-1].weights.start] = False
            drawn = edges.strongest(network, np.where(others, 0, values), most) & ~others
        else:
            drawn = edges.strongest(network, values, most)
        if self.selected is not None:
            drawn |= scene.lit(scene.opened or self.selected) & network.is_weight
        if scene.pictures:  # the first layer's weights are the pictures
            drawn[network.layers[0].weights] = False
        return drawn

    def line_of(self, index: int) -> Floats:
        """(places, 2) along a parameter's line. In a network of squares, a bias is a point."""
        if self.neuron and index in self.neuron.parameters:
            paths = neuron_paint.paths(self.neuron)[[self.neuron.parameters.index(index)]]
        else:
            assert self.scene and self.places
            count = int(np.count_nonzero(self._drawn_edges(self.scene)))
            along = network_paint.places_along(self.scene, count)
            paths = curves(self.places.segments[[index]], along)
        return paths.reshape(-1, 2)

    def _repaint(self) -> None:
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme().paper)
            if not self.scene:
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme().muted))
            for box, text in self.headings:
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
            if self.places:
                self._paint_network(painter, self.scene, self.places)
            if self.card:
                self._paint_card(painter, self.scene, self.card)
            if self.neuron:
                self._paint_neuron(painter, self.scene, self.neuron)
            elif self.card and self.scene.pictures:
                draw_equation(painter, self.scene.pictures.equation, self._inside(self.card))
            draw_labels(painter, self.labels, self.selected)

    def _paint_network(self, painter: QPainter, scene: DiagramScene, places: NetworkLayout) -> None:
        drawn, network = self._drawn_edges(scene), scene.network
        if not scene.opened:
            self._paint_halos(painter, places.zoom)
        if self.picture_places and not scene.opened:
            picture_paint.draw_input(painter, scene, self.picture_places)
        network_paint.draw_edges(painter, scene, places, drawn, self.selected)
        if scene.flow and not scene.opened and (progress := self._progress(scene)) is not None:
            dots = network_paint.pulse_places(scene, places, drawn, progress)
            lines.draw_pulses(painter, dots, scene.flow, places.zoom)
        for part, opacity in ((self.pointed, 0.4), (scene.opened or self.selected, 1)):
            if isinstance(part, Neuron):
                painter.setOpacity(opacity)
                tile = places.tiles[position(network, part)]
                network_paint.draw_frame_around(painter, tile, places.zoom)
        painter.setOpacity(1)
        if scene.pictures:
            picture_paint.draw_neurons(painter, scene, places)
        else:
            network_paint.draw_tiles(painter, scene, places)
        network_paint.draw_dropped(painter, scene, places)
        if not scene.opened:
            network_paint.draw_bars(painter, scene, places)
            network_paint.draw_direction(
                painter, scene, places, self.height() - theme().px(ROW) / 2
            )
        for mark, neurons in zip(HEALTH_MARKS, self.marked, strict=False):
            draw_marks(painter, places.tiles[network.sizes[0] + neurons], mark)

    def _paint_card(self, painter: QPainter, scene: DiagramScene, card: QRectF) -> None:
        assert self.places and scene.opened
        px = theme().px
        neuron_paint.draw_card(
            painter, card, self.places.tiles[position(scene.network, scene.opened)]
        )
        box = QRectF(card.left() + px(10), card.top() + 2, card.width() - px(ROW + 16), px(ROW))
        elide = painter.fontMetrics().elidedText
        painter.setPen(QColor(theme().accent))
        title = elide(self.card_title, Qt.TextElideMode.ElideRight, int(box.width()))
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, title)

    def _paint_neuron(self, painter: QPainter, scene: DiagramScene, layout: NeuronLayout) -> None:
        self._paint_halos(painter, layout.zoom)
        neuron_paint.draw_neuron(painter, scene, layout)
        if scene.flow and (progress := self._progress(scene)) is not None:
            dots = neuron_paint.pulse_places(layout, progress)
            lines.draw_pulses(painter, dots, scene.flow, layout.zoom)
        for mark, neurons in zip(HEALTH_MARKS, self.marked, strict=False):
            if not self.card and len(neurons):
                draw_marks(painter, np.array([layout.total[:3]]), mark)

    @property
    def card_title(self) -> str:
        assert self.scene and self.scene.opened
        name = neuron_name(self.scene.frame.problem, self.scene.opened)
        if not self.neuron:
            return name
        count, shown = self.scene.network.sizes[self.neuron.neuron.layer], len(self.neuron.sources)
        if shown == count:
            return name
        text = _("{name} (the {shown} largest of {count} weights)")
        return text.format(name=name, shown=shown, count=count)

    def _paint_halos(self, painter: QPainter, zoom: float) -> None:
        for part in {self.selected, self.pointed}:
            if isinstance(part, int) and not self._is_pixel_weight(part):
                lines.draw_halo(painter, self.line_of(part), zoom)

    def _is_pixel_weight(self, index: int) -> bool:
        assert self.scene
        return self.scene.pictures is not None and self.scene.network.locate(index)[0] == 0

    def _progress(self, scene: DiagramScene) -> float | None:
        """How far from the inputs the dots are, while they move."""
        if self._pulse.state() != QVariantAnimation.State.Running:
            return None
        elapsed = float(self._pulse.currentValue())
        return 1 - elapsed if scene.flow == "backward" else elapsed

    def label_at(self, point: QPointF) -> DiagramLabel | None:
        """The number of a weight or a bias, if one stands there."""
        numbers = (label for label in reversed(self.labels) if label.parameter is not None)
        return next((label for label in numbers if label.box.contains(point)), None)

    def phase_at(self, point: QPointF) -> Phase | None:
        """That explains the number which stands there."""
        found = (label.explained_in for label in self.labels if label.box.contains(point))
        return next(filter(None, found), None)

    def part_at(self, point: QPointF) -> Part | None:
        if not self.scene:
            return None
        if label := self.label_at(point):
            return label.parameter
        if self.neuron and (not self.card or self.card.contains(point)):
            return self._part_of_neuron(self.neuron, point)
        if self.card and self.card.contains(point):
            return None
        assert self.places
        return self._part_of_network(self.scene, self.places, np.array(point.toTuple()))

    def _part_of_neuron(self, layout: NeuronLayout, point: QPointF) -> Part | None:
        at = np.array(point.toTuple())
        if QRectF(*layout.curve).contains(point) or QRectF(*layout.total).contains(point):
            return layout.neuron
        if (k := _square_at(layout.inputs, at)) is not None:
            is_bias = k == len(layout.sources)
            return (
                layout.parameters[k]
                if is_bias
                else Neuron(layout.neuron.layer - 1, layout.sources[k])
            )
        distances = _distances(neuron_paint.paths(layout), at)
        return (
            layout.parameters[distances.argmin()] if distances.min() <= theme().px(_REACH) else None
        )

    def _part_of_network(
        self, scene: DiagramScene, places: NetworkLayout, at: Floats
    ) -> Part | None:
        if (k := _square_at(places.tiles, at)) is not None:
            neuron = all_neurons(scene.network)[k]
            return None if scene.pictures and neuron.layer == INPUTS else neuron
        if scene.opened:  # its lines are too small to point at
            return None
        drawn = np.flatnonzero(self._drawn_edges(scene))
        if not len(drawn):
            return None
        paths = curves(places.segments[drawn], network_paint.places_along(scene, len(drawn)))
        distances = _distances(paths, at)
        if self.selected is not None:  # where lines cross, those that are lit come first
            distances[scene.lit(self.selected)[drawn]] -= 2
        return int(drawn[distances.argmin()]) if distances.min() <= theme().px(_REACH) else None


def _square_at(squares: Floats, at: Floats) -> int | None:
    offsets = at - squares[:, :2]
    inside = ((offsets >= 0) & (offsets <= squares[:, 2:])).all(axis=1)
    return int(inside.argmax()) if inside.any() else None


@np.errstate(all="ignore")
def _distances(paths: Floats, at: Floats) -> Floats:
    """From `at` to each of (lines, places, 2)."""
    starts, spans = paths[:, :-1], np.diff(paths, axis=1)
    along = np.nan_to_num(((at - starts) * spans).sum(axis=2) / (spans * spans).sum(axis=2))
    nearest = starts + along.clip(0, 1)[..., None] * spans
    distances: Floats = np.linalg.norm(nearest - at, axis=2).min(axis=1)
    return distances
