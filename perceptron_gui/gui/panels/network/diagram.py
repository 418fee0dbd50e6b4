"""The network as a picture.

It is a network of squares, or one neuron, or one neuron that is opened beside its network.
"""

import numpy as np
from PySide6.QtCore import QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_gui.analysis.neurons.maps import position
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.panel_parts.choosers import neuron_name
from perceptron_gui.gui.panels.network import lines, network_paint, neuron_paint, picture_paint
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.geometry import Box
from perceptron_gui.gui.panels.network.health_marks import HEALTH_MARKS, draw_marks
from perceptron_gui.gui.panels.network.labels import DiagramLabel, draw_labels
from perceptron_gui.gui.panels.network.network_labels import network_labels
from perceptron_gui.gui.panels.network.network_layout import (
    MAP_ZOOM,
    NetworkLayout,
    curves,
    lay_out,
    lay_out_map,
)
from perceptron_gui.gui.panels.network.neuron_labels import neuron_labels
from perceptron_gui.gui.panels.network.neuron_layout import (
    NeuronLayout,
    as_in_a_textbook,
    largest_inputs,
    lay_out_alone,
    lay_out_opened,
)
from perceptron_gui.gui.panels.network.picture_equation import draw_equation, equation_labels
from perceptron_gui.gui.panels.network.picture_labels import picture_labels
from perceptron_gui.gui.panels.network.picture_layout import PictureLayout, lay_out_pictures
from perceptron_gui.gui.state.view_options import Part
from perceptron_gui.i18n import _

ROW = 22  # pixels that are kept free for controls, over the layers and under them
_PULSE_MS = 900
_FOR_WORDS = 56  # pixels more, where the inputs have names of their own
_MOST_NAMED = 20  # more inputs have no room for their names
_LONGEST_SYMBOL = 4  # letters; a longer name of an input is a word
_LEAST_HEIGHT = 20  # of a layout, while the widget is too small to be of use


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
        self.pointed: Part | None = None
        self.marked: list[Ints] = []  # for each of HEALTH_MARKS
        self.headings: list[tuple[QRectF, str]] = []  # in the place of controls that are hidden
        self.animated = True  # it is on the screen, and not in an exported picture
        self.layouts_made = 0
        self._arranged_for: object = None
        self._opened_inputs: list[int] = []  # that the opened neuron shows
        self._pulse = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_PULSE_MS)
        self._pulse.valueChanged.connect(self._repaint)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(theme().px(110))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(_("Network diagram"))

    def show_scene(self, scene: DiagramScene, with_text: bool) -> None:
        """Without `with_text` the labels stay as they are, unless they must move."""
        before, self.scene = self.scene, scene
        if before and before.network.shape != scene.network.shape:
            self.marked = []
        if before and before.phase != scene.phase and not scene.frame.moving:
            self._pulse.stop()
            if scene.travels and self.animated:
                self._pulse.start()
        self._choose_opened_inputs(before, scene, with_text)
        renamed = before and before.followed_row != scene.followed_row
        if self._arrange() or with_text or renamed:
            self.write_labels()
        self.update()

    def _choose_opened_inputs(
        self, before: DiagramScene | None, scene: DiagramScene, with_text: bool
    ) -> None:
        """They follow the weights, but none moves away while the user is editing a weight."""
        if scene.opened is None or scene.opened_as_equation:
            self._opened_inputs = []
            return
        state = scene.frame.run.state
        if before and (before.opened, before.network.shape) == (scene.opened, scene.network.shape):
            editing = isinstance(scene.part, int) and before.frame.run.state.step == state.step
            if self._opened_inputs and (editing or not with_text):
                return
        self._opened_inputs = largest_inputs(scene.network, scene.opened, state.parameters)

    def write_labels(self) -> None:
        scene = self.scene
        if not scene:
            return
        if self.neuron:
            self.labels = neuron_labels(scene, self.neuron)
        elif scene.opened:
            self.labels = equation_labels(scene, scene.opened, self.inside_card())
        elif self.places and self.picture_places:
            self.labels = picture_labels(scene, self.places, self.picture_places, self.pointed)
        elif self.places:
            self.labels = network_labels(scene, self.places, self.pointed)
        for label in self.labels:  # none may be cut off at the side
            label.box.moveLeft(max(0, min(label.box.left(), self.width() - label.box.width())))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._arrange():
            self.write_labels()

    def _arrange(self) -> bool:
        """Whether anything had to move."""
        scene = self.scene
        if scene is None:
            return False
        t, network, problem = theme(), scene.network, scene.frame.problem
        has_words = max(map(len, problem.input_names)) > _LONGEST_SYMBOL
        named = has_words and network.sizes[0] <= _MOST_NAMED
        standardised = problem.settings.standardize
        stepping = scene.phase is not None
        picture = problem.dataset.picture
        opened = (scene.opened, self._opened_inputs)
        wanted = (network.shape, picture, standardised, named, stepping, opened, self.size())
        if wanted == self._arranged_for:
            return False
        self._arranged_for = wanted
        self.pointed = None
        self.places = self.picture_places = self.neuron = self.card = None
        left = 2 + (min(t.px(_FOR_WORDS), self.width() // 10) if named else 0)
        width = self.width() - left - 2
        row = t.px(ROW) + 2
        between_rows = Box(left, row, width, max(_LEAST_HEIGHT, self.height() - 2 * row))
        if as_in_a_textbook(network) and not picture:
            box = between_rows._replace(height=max(_LEAST_HEIGHT, self.height() - row - 2))
            self.neuron = lay_out_alone(network, box, t.scale, standardised)
        elif scene.opened:
            self._arrange_opened(scene, scene.opened)
        elif picture:
            laid_out = lay_out_pictures(network, picture.shape, between_rows, t.scale, as_map=False)
            self.places, self.picture_places = laid_out
        else:
            self.places = lay_out(network, between_rows, t.scale, with_values=stepping)
        self.layouts_made += 1
        self.laid_out.emit()
        return True

    def _arrange_opened(self, scene: DiagramScene, neuron: Neuron) -> None:
        """A small map of the network on the left, and the neuron's card on the right."""
        scale, network = theme().scale, scene.network
        picture = scene.frame.problem.dataset.picture
        split = round(min(0.28, 0.1 + 0.045 * len(network.sizes)) * self.width())
        box = Box(0, 6, split - 8, self.height() - 12)
        if picture:
            laid_out = lay_out_pictures(network, picture.shape, box, MAP_ZOOM * scale, as_map=True)
            self.places, self.picture_places = laid_out
        else:
            self.places = lay_out_map(network, box, scale)
        self.card = QRectF(split, 2, self.width() - split, self.height() - 4)
        if not scene.opened_as_equation:
            inside = self.inside_card()
            room = Box(inside.x(), inside.y(), inside.width(), inside.height())
            self.neuron = lay_out_opened(network, neuron, self._opened_inputs, room, scale)

    def inside_card(self) -> QRectF:
        """The room under its title."""
        assert self.card
        inside = self.card.adjusted(3, theme().px(ROW) + 4, -3, -4)
        inside.setHeight(max(_LEAST_HEIGHT, inside.height()))
        return inside

    def line_of(self, index: int) -> Floats:
        """(places, 2) along a parameter's line. In a network of squares, a bias is a point."""
        if self.neuron and index in self.neuron.parameters:
            paths = self.neuron.paths[[self.neuron.parameters.index(index)]]
        else:
            assert self.scene and self.places
            along = network_paint.places_along(self.scene, self.scene.drawn_weights())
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
                draw_equation(painter, self.scene.pictures.equation, self.inside_card())
            draw_labels(painter, self.labels, self.scene.part)

    def _paint_network(self, painter: QPainter, scene: DiagramScene, places: NetworkLayout) -> None:
        network = scene.network
        drawn = scene.drawn_weights()
        if not scene.opened:
            self._paint_halos(painter, scene, places.zoom)
            if self.picture_places:
                picture_paint.draw_input(painter, scene, self.picture_places)
        network_paint.draw_edges(painter, scene, places, drawn)
        if scene.flow and self._pulsing and not scene.opened:
            dots = network_paint.pulse_places(scene, places, drawn, self._progress(scene))
            lines.draw_pulses(painter, dots, scene.flow, places.zoom)
        for part, opacity in ((self.pointed, 0.4), (scene.opened or scene.part, 1)):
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
            bottom_row = self.height() - theme().px(ROW) / 2
            network_paint.draw_direction(painter, scene, places, bottom_row)
        for mark, neurons in zip(HEALTH_MARKS, self.marked, strict=False):
            draw_marks(painter, places.tiles[network.sizes[0] + neurons], mark)

    def _paint_card(self, painter: QPainter, scene: DiagramScene, card: QRectF) -> None:
        assert self.places and scene.opened
        px = theme().px
        tile = self.places.tiles[position(scene.network, scene.opened)]
        neuron_paint.draw_card(painter, card, tile)
        box = QRectF(card.left() + px(10), card.top() + 2, card.width() - px(ROW + 16), px(ROW))
        elide = painter.fontMetrics().elidedText
        painter.setPen(QColor(theme().accent))
        title = elide(self.card_title, Qt.TextElideMode.ElideRight, int(box.width()))
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, title)

    def _paint_neuron(self, painter: QPainter, scene: DiagramScene, layout: NeuronLayout) -> None:
        self._paint_halos(painter, scene, layout.zoom)
        neuron_paint.draw_neuron(painter, scene, layout)
        if scene.flow and self._pulsing:
            dots = neuron_paint.pulse_places(layout, self._progress(scene))
            lines.draw_pulses(painter, dots, scene.flow, layout.zoom)
        for mark, neurons in zip(HEALTH_MARKS, self.marked, strict=False):
            if not self.card and len(neurons):
                draw_marks(painter, np.array([layout.total.square]), mark)

    @property
    def card_title(self) -> str:
        assert self.scene and self.scene.opened
        name = neuron_name(self.scene.frame.problem, self.scene.opened)
        if not self.neuron:
            return name
        count = self.scene.network.sizes[self.scene.opened.layer]
        shown = len(self.neuron.sources)
        if shown == count:
            return name
        text = _("{name} (the {shown} largest of {count} weights)")
        return text.format(name=name, shown=shown, count=count)

    def _paint_halos(self, painter: QPainter, scene: DiagramScene, zoom: float) -> None:
        for part in {scene.part, self.pointed}:
            if not isinstance(part, int):
                continue
            layer, _source, _number = scene.network.locate(part)
            if layer > 0 or not scene.pictures:  # a pixel's weight has no line
                lines.draw_halo(painter, self.line_of(part), zoom)

    @property
    def _pulsing(self) -> bool:
        return self._pulse.state() == QVariantAnimation.State.Running

    def _progress(self, scene: DiagramScene) -> float:
        """How far from the inputs the moving dots are, from 0 to 1."""
        elapsed = float(self._pulse.currentValue())
        return 1 - elapsed if scene.flow == "backward" else elapsed
