"""The network as a picture: a thumbnail for each unit, joined by its weights."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPaintDevice,
    QPainter,
    QPaintEvent,
    QPixmap,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_gui.analysis.neurons.edges import Edges, Scale, edges_of
from perceptron_gui.analysis.neurons.maps import all_units, position
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.problem import Problem
from perceptron_gui.gui.kit.arrow_keys import ARROWS
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.panel_parts.choosers import activation_name
from perceptron_gui.gui.panels.network.diagram_layout import Layout, lay_out
from perceptron_gui.gui.panels.network.diagram_paint import (
    AILMENTS,
    draw_edges,
    draw_marks,
    draw_numbers,
)
from perceptron_gui.i18n import _

_MARGIN = 52  # for the names of inputs and classes


class Scene(NamedTuple):
    problem: Problem
    thumbnails: QImage  # from `atlas`
    values: Floats  # flat like the parameters
    scale: Scale
    edges: Edges


class _Arrangement(NamedTuple):
    """All that stays the same from frame to frame."""

    layout: Layout
    units: list[Neuron]
    tiles: list[QRectF]
    squares: list[QRectF]  # in the atlas
    texts: list[tuple[QRectF, Qt.AlignmentFlag, str]]


class Diagram(QWidget):
    """The chosen unit is the one under the pointer, or else the one held by a click or a key."""

    choice_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.scene: Scene | None = None
        self._ailing: list[Ints] = []
        self._hovered: Neuron | None = None
        self._held: Neuron | None = None
        self._arranged: tuple[object, _Arrangement] | None = None
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(theme().px(80))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(_("Network diagram"))
        self.setAccessibleDescription(_("Shift+arrows choose a unit, and show it large."))

    @property
    def chosen(self) -> Neuron | None:
        return self._hovered or self._held

    def show_scene(self, scene: Scene) -> None:
        if self.scene and self.scene.problem.network.sizes != scene.problem.network.sizes:
            self._hovered, self._held, self._ailing = None, None, []
        self.scene = scene
        self.update()

    def mark(self, ailing: list[Ints]) -> None:
        self._ailing = ailing
        self.update()

    def tile(self, unit: Neuron) -> QRectF:
        assert self.scene
        return self._arrangement().tiles[position(self.scene.problem.network, unit)]

    def _arrangement(self) -> _Arrangement:
        assert self.scene
        problem, size = self.scene.problem, self.scene.thumbnails.width()
        key = (problem, size, self.size())
        if not self._arranged or self._arranged[0] != key:
            margin, top = theme().px(_MARGIN), self.fontMetrics().height() + 2
            box = (margin, top, max(1, self.width() - 2 * margin), self.height() - top - 2)
            layout = lay_out(problem.network.sizes, box, theme().scale)
            tiles = [QRectF(x, y, side, side) for x, y, side in layout.tiles.tolist()]
            squares = [QRectF(0, k * size, size, size) for k in range(len(tiles))]
            texts = self._texts(problem, layout, tiles)
            self._arranged = (
                key,
                _Arrangement(layout, all_units(problem.network), tiles, squares, texts),
            )
        return self._arranged[1]

    def _texts(
        self, problem: Problem, layout: Layout, tiles: list[QRectF]
    ) -> list[tuple[QRectF, Qt.AlignmentFlag, str]]:
        network, metrics, align = problem.network, self.fontMetrics(), Qt.AlignmentFlag
        line, room = metrics.height(), float(np.diff(layout.middles).min()) - 4
        captions = [_("Inputs")]
        for k in range(len(network.layers)):
            last, name = k == len(network.layers) - 1, activation_name(network, k)
            short = _("Output") if last else str(k + 1)
            full = _("Output") if last else _("Layer {number}").format(number=k + 1)
            versions = (f"{full} · {name}", f"{short} · {name}")
            captions.append(
                next((v for v in versions if metrics.horizontalAdvance(v) < room), short)
            )
        texts = [
            (QRectF(x - room / 2, 0, room, line), align.AlignHCenter, caption)
            for x, caption in zip(layout.middles, captions, strict=True)
        ]
        for tile, name in zip(tiles, problem.input_names, strict=False):
            texts.append(
                (
                    QRectF(0, tile.center().y() - line / 2, tile.left() - 6, line),
                    align.AlignRight,
                    name,
                )
            )
        if (classes := network.sizes[-1]) > 1 and tiles[-1].left() == tiles[
            -classes
        ].left() == tiles[-2].left():
            for tile, name in zip(tiles[-classes:], problem.dataset.class_names, strict=True):
                room = self.width() - tile.right() - 6
                name = metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(room))
                texts.append(
                    (
                        QRectF(tile.right() + 6, tile.center().y() - line / 2, room, line),
                        align.AlignLeft,
                        name,
                    )
                )
        return texts

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.chosen:
            return self._paint_on(self)
        # The chosen unit's card cuts a hole in this widget, and lines clipped to that shape are
        # several times slower than lines on a sheet of their own.
        sheet = QPixmap(self.size() * self.devicePixelRatio())
        sheet.setDevicePixelRatio(self.devicePixelRatio())
        self._paint_on(sheet)
        with QPainter(self) as painter:
            return painter.drawPixmap(0, 0, sheet)

    def _paint_on(self, device: QPaintDevice) -> None:
        with QPainter(device) as painter:
            painter.setFont(self.font())
            painter.fillRect(self.rect(), theme().paper)
            if self.scene:
                self._paint(painter, self.scene, self._arrangement())

    def _paint(self, painter: QPainter, scene: Scene, arranged: _Arrangement) -> None:
        t, network, layout, edges = theme(), scene.problem.network, arranged.layout, scene.edges
        painter.setPen(t.pen(t.muted))
        for box, alignment, text in arranged.texts:
            # A line with Chinese in it is taller than the font says.
            painter.drawText(box, alignment | Qt.TextFlag.TextDontClip, text)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for tile, square in zip(arranged.tiles, arranged.squares, strict=True):
            painter.drawImage(tile, scene.thumbnails.copy(QRectF(square).toRect()))
        painter.setPen(t.pen(faded(t.muted, 0.5)))
        painter.drawRects(arranged.tiles)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        segments = np.hstack([layout.outlets[edges.sources], layout.inlets[edges.targets]])
        draw_edges(painter, segments, edges.values, edges.strengths, dimmed=bool(self.chosen))
        if self.chosen:
            self._paint_choice(painter, scene, self.chosen, layout)
        elif network.single_unit:
            draw_numbers(painter, segments, edges.values)
        for ailment, units in zip(AILMENTS, self._ailing, strict=False):
            if len(units):
                draw_marks(painter, layout.tiles[network.sizes[0] + units], ailment)

    def _paint_choice(self, painter: QPainter, scene: Scene, unit: Neuron, layout: Layout) -> None:
        network, t = scene.problem.network, theme()
        edges = edges_of(network, scene.values, scene.scale, unit)
        segments = np.hstack([layout.outlets[edges.sources], layout.inlets[edges.targets]])
        draw_edges(painter, segments, edges.values, edges.strengths)
        incoming = edges.targets == position(network, unit)
        draw_numbers(painter, segments[incoming], edges.values[incoming])
        painter.setPen(t.pen(t.accent, 2))
        painter.drawRect(self.tile(unit))

    def _unit_at(self, point: QPointF) -> Neuron | None:
        if not self.scene:
            return None
        arranged = self._arrangement()
        tiles = arranged.layout.tiles
        # A little beyond each tile, so that the choice does not blink between neighbours.
        away = np.abs(tiles[:, :2] + tiles[:, 2:] / 2 - (point.x(), point.y())).max(axis=1)
        nearest = int((away / tiles[:, 2]).argmin())
        return arranged.units[nearest] if away[nearest] <= 0.62 * tiles[nearest, 2] else None

    def _choose(self, hovered: Neuron | None, held: Neuron | None) -> None:
        before, self._hovered, self._held = self.chosen, hovered, held
        if self.chosen != before:
            self.choice_changed.emit()
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._choose(self._unit_at(event.position()), self._held)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        unit = self._unit_at(event.position())
        self._choose(unit, None if unit == self._held else unit)

    def leaveEvent(self, event: QEvent) -> None:
        self._choose(None, self._held)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.scene and event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        ):
            self._choose(None, self._held or Neuron(0, 0))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._choose(self._hovered, None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.scene or event.key() not in ARROWS:
            return super().keyPressEvent(event)
        across, up = ARROWS[event.key()]
        layer, number = self.chosen or Neuron(0, 0)
        return self._choose(
            None, Neuron(layer + across, number - up).nearest_in(self.scene.problem.network)
        )
