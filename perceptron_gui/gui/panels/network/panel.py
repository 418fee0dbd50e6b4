"""The Network tab: what each unit computes, and the weights or gradients between them."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QResizeEvent
from PySide6.QtWidgets import QButtonGroup

from perceptron_gui.analysis.neurons.edges import DECADES, Scale, strongest_edges
from perceptron_gui.analysis.neurons.maps import affordable_size, unit_maps
from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.core.arrays import Floats
from perceptron_gui.formatting import figure
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import Readout, column, row, tool_button
from perceptron_gui.gui.panel_parts.health_watch import HealthWatch, Judgement
from perceptron_gui.gui.panel_parts.pace import Pace
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.panels.network.diagram import Diagram, Scene
from perceptron_gui.gui.panels.network.diagram_paint import AILMENTS, ailing
from perceptron_gui.gui.panels.network.thumbnails import (
    NEGATIVE,
    POSITIVE,
    atlas,
    extent_of,
    unit_colours,
)
from perceptron_gui.gui.panels.network.unit_card import UnitCard
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.trainer import Compute
from perceptron_gui.i18n import N_, _

_WORK_MOVING, _WORK_RESTING = 25_000, 600_000
_LARGEST_MOVING, _LARGEST_RESTING = 32, 64
_CARD_WIDTH, _CARD_ASPECT = 380, 1.3


class _Computed(NamedTuple):
    thumbnails: QImage
    judgement: Judgement | None


def _compute(frame: Frame) -> _Computed:
    problem, network = frame.problem, frame.problem.network
    budget = (_WORK_MOVING, _LARGEST_MOVING) if frame.moving else (_WORK_RESTING, _LARGEST_RESTING)
    size = affordable_size(network, *budget)
    maps = unit_maps(problem, frame.run.state.parameters, extent_of(problem.dataset), size)
    return _Computed(atlas(maps, unit_colours(network)), Judgement.if_quick(frame))


class NetworkPanel(Panel):
    title = N_("Network")

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        t = theme()
        self.weights_button = tool_button(
            _("Weights"), _("Edges show the weights."), self._redraw, checkable=True
        )
        self.gradients_button = tool_button(
            _("Gradients"),
            _("Edges show the gradient of the next update, on a logarithmic scale."),
            self._redraw,
            checkable=True,
        )
        self.weights_button.setChecked(True)
        switch = QButtonGroup(self)
        for button in (self.weights_button, self.gradients_button):
            switch.addButton(button)
            self.controls.append(button)
        self.legend, self.marks = Readout(t.muted), Readout(right=True)
        self.diagram, self.card = Diagram(), UnitCard(self)
        self.health = HealthWatch(self, controller.jobs)
        self._shown: tuple[Frame, QImage] | None = None
        self._pace = Pace()
        top = row(*self.controls, self.legend, self.marks)
        self._layout = column(top, self.diagram, spacing=2, margin=4)
        self.setLayout(self._layout)
        self.card.raise_()
        self.diagram.choice_changed.connect(self._redraw)
        self.health.arrived.connect(self._redraw)

    def request(self) -> Compute:
        return _compute

    def draw(self, frame: Frame, computed: _Computed) -> None:
        self._shown = frame, computed.thumbnails
        self.health.follow(frame, computed.judgement)
        self._redraw(with_text=not self._pace.skips(frame))

    def detach(self) -> None:
        super().detach()
        self.health.job.cancel()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()

    def _values(self, frame: Frame) -> Floats:
        if self.weights_button.isChecked():
            return frame.run.state.parameters
        if not frame.trace:
            return np.zeros(frame.problem.network.size)
        return frame.trace.signal(frame.problem.rule)

    def _redraw(self, with_text: bool = True) -> None:
        if not self._shown:
            return
        frame, thumbnails = self._shown
        network, values = frame.problem.network, self._values(frame)
        scale = Scale.of(network, values, logarithmic=self.gradients_button.isChecked())
        edges = strongest_edges(network, values, scale)
        scene = Scene(frame.problem, thumbnails, values, scale, edges)
        self.diagram.show_scene(scene)
        judgement, rule = self.health.judgement, not frame.problem.rule.descends
        marked = ailing(judgement.layers) if judgement and not rule else []
        self.diagram.mark(marked)
        self._show_card()
        if with_text:
            self.marks.set_entries(
                [
                    (ailment.marker(theme().px(12)), _(ailment.tally).format(count=len(units)))
                    for ailment, units in zip(AILMENTS, marked, strict=False)
                    if len(units)
                ]
            )
            self._layout.activate()  # the legend chooses its wording by the room that is left
            self._show_legend(frame, scene)

    def _show_legend(self, frame: Frame, scene: Scene) -> None:
        rule = not frame.problem.rule.descends
        self.gradients_button.setText(_("Corrections") if rule else _("Gradients"))
        largest = figure(scene.scale.largest, 3)
        if not scene.scale.logarithmic:
            scale = _("Largest |w|: {size}.").format(size=largest)
        elif not frame.trace:
            scale = _("There is nothing to train on.")
        elif not scene.scale.largest:
            scale = _("Every edge is exactly 0.")
        else:
            faintest = figure(scene.scale.largest / 10**DECADES, 3)
            scale = _("Log scale from {low} to {high}.").format(low=faintest, high=largest)
        notes = [self.health.caveat]
        weights = int(np.count_nonzero(frame.problem.network.is_weight))
        if (count := len(scene.edges.values)) < weights:
            message = _("Each layer’s strongest edges: {count:,} of {total:,}.")
            notes.append(message.format(count=count, total=weights))
        signs = [(POSITIVE, _("positive")), (NEGATIVE, _("negative"))]
        text = " ".join(filter(None, [*notes, scale]))
        hint = _("Point at a unit to see it large; click to keep it.")
        # An exported picture has no switch, and nothing to point at.
        hinting = self.weights_button.isVisible() and not self.diagram.chosen
        longest = [[*signs, (None, f"{text} {hint}")]] if hinting else []
        self.legend.set_entries(*longest, [*signs, (None, text)], [(None, text)])

    def _show_card(self) -> None:
        unit = self.diagram.chosen
        if unit and self._shown:
            frame, judgement = self._shown[0], self.health.judgement
            health = judgement.about(unit) if judgement else ""
            self.card.show_unit(frame, unit, self._bias(frame, unit), health)
            self.card.setGeometry(self._beside(unit))
        self.card.setVisible(bool(unit))

    def _bias(self, frame: Frame, unit: Neuron) -> str:
        """It has no edge, so the card gives what an edge would."""
        network = frame.problem.network
        if unit.layer == INPUTS or not network.bias:
            return ""
        value = self._values(frame)[network.layers[unit.layer].biases][unit.number]
        change = frame.problem.rule.signal_symbol.format(name="b")
        return f"{'b' if self.weights_button.isChecked() else change} = {figure(value, 3)}"

    def _beside(self, unit: Neuron) -> QRect:
        """On the right, unless it would hide the unit; then on the left, under the switch."""
        px = theme().px
        height = min(self.height() - 4, px(460))
        width = min(max(px(_CARD_WIDTH), round(height * _CARD_ASPECT)), self.width() * 2 // 5)
        left = self.width() - width - 2
        if self.diagram.tile(unit).right() + px(12) < left:
            return QRect(left, self.height() - height - 2, width, height)
        height = min(height, self.diagram.height())
        return QRect(2, self.height() - height - 2, width, height)
