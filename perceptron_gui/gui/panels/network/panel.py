"""The Network view: the model, edited in place, and one update followed through it."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QImage, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from perceptron_gui.analysis.boundary.surfaces import data_extent
from perceptron_gui.analysis.explain.explanation import PHASES, PointPass
from perceptron_gui.analysis.explain.formulas import PointFormulas
from perceptron_gui.analysis.neurons.edges import into
from perceptron_gui.analysis.neurons.maps import affordable_size, neuron_maps, position
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    Readout,
    column,
    keep_focus_on_click,
)
from perceptron_gui.gui.panel_parts.audience import for_audience
from perceptron_gui.gui.panel_parts.followed_point import followed_formulas, picture_to_follow
from perceptron_gui.gui.panel_parts.health_watch import HealthWatch, Judgement
from perceptron_gui.gui.panel_parts.pace import Pace
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.panels.network import key
from perceptron_gui.gui.panels.network.diagram_editor import DiagramEditor
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.foot import Foot
from perceptron_gui.gui.panels.network.formula_bar import FormulaBar
from perceptron_gui.gui.panels.network.health_marks import HEALTH_MARKS, marked_neurons
from perceptron_gui.gui.panels.network.layer_controls import LayerControls
from perceptron_gui.gui.panels.network.neuron_layout import as_in_a_textbook
from perceptron_gui.gui.panels.network.picture_scene import PictureScene, picture_scene
from perceptron_gui.gui.panels.network.thumbnails import atlas, neuron_colours
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import Part, ViewOptions
from perceptron_gui.i18n import _

_MOVING, _RESTING = (25_000, 32), (600_000, 72)  # the work for the thumbnails; their largest side
_AROUND_THE_DIAGRAM, _FORMULAS, _LEAST_PITCH = 85, 125, 18  # pixels


class _Computed(NamedTuple):
    formulas: PointFormulas | None
    thumbnails: QImage | None
    judgement: Judgement | None
    pictures: PictureScene | None = None


def _compute(selected: int | None, options: ViewOptions, judge: bool, frame: Frame) -> _Computed:
    problem, network, thumbnails = frame.problem, frame.problem.network, None
    if problem.dataset.picture:
        return _compute_for_pictures(selected, options, frame)
    if not as_in_a_textbook(network):
        cut = options.cut(problem, selected)
        size = affordable_size(network, *(_MOVING if frame.moving else _RESTING))
        extent = data_extent(problem, cut)
        maps = neuron_maps(problem, frame.run.state.parameters, extent, size, cut)
        thumbnails = atlas(maps, neuron_colours(problem))
    formulas = followed_formulas(selected, options, frame)
    return _Computed(formulas, thumbnails, Judgement.if_quick(frame) if judge else None)


def _compute_for_pictures(selected: int | None, options: ViewOptions, frame: Frame) -> _Computed:
    formulas, opened = followed_formulas(selected, options, frame), options.opened
    if opened and opened != opened.nearest_in(frame.problem.network):  # of another network
        opened = None
    delta = formulas.point.delta[opened.layer][opened.number] if formulas and opened else 0.0
    followed = picture_to_follow(selected, options, frame)
    if followed and formulas and formulas.point.masks:  # the update's pass, and not a score's
        followed = followed._replace(point=formulas.point)
    pictures = picture_scene(frame, followed, options.phase, opened, delta)
    return _Computed(formulas, pictures.squares, None, pictures)


def _telling_part(frame: Frame, options: ViewOptions) -> Part | None:
    """For a picture's update: the weight that changes most, since a corner's weight never does."""
    network, part = frame.problem.network, options.part
    of_a_weight = options.phase == "update" or (
        options.phase == "backward" and not frame.problem.rule.descends
    )
    if not (frame.problem.dataset.picture and frame.trace and of_a_weight) or isinstance(part, int):
        return part
    among = network.is_weight if part is None else into(network, part) & network.is_weight
    return int(np.where(among, np.abs(frame.trace.change), -1).argmax())


def _passed_neuron(point: PointPass, layer: int | None) -> Neuron | None:
    """The one with the largest δ in the hidden layer to which Backward has come."""
    if layer is None or layer >= len(point.delta) - 1:
        return None
    return Neuron(layer, int(np.abs(point.delta[layer]).argmax()))


def _details_panel(name: str, controller: Controller) -> Panel:
    """Imported here, since most starts never open one."""
    from perceptron_gui.gui.panels.network import (
        check,
        formula_list,
        neuron_picture,
        step_table,
        weights_table,
    )

    return {
        "check": check.CheckPanel,
        "formulas": formula_list.FormulaList,
        "neuron": neuron_picture.NeuronPicture,
        "table": step_table.StepTable,
        "weights": weights_table.WeightsTable,
    }[name](controller)


class NetworkPanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.diagram, self.formulas = DiagramEditor(controller), FormulaBar(controller)
        self.layer_controls = LayerControls(controller, self.diagram)
        self.foot, self.legend = Foot(controller), Readout(theme().muted)
        self.health = HealthWatch(self, controller.jobs)
        self._scales_targets = False
        self._details: dict[str, Panel] = {}
        self._pace, self._with_text = Pace(), True
        self.controls = [self.foot, *self.formulas.controls]
        self._layout = column(self.diagram, self.legend, self.formulas, self.foot, spacing=2)
        self._layout.setContentsMargins(6, 3, 6, 4)
        self._layout.setStretch(0, 5)
        self.setLayout(self._layout)
        self.diagram.laid_out.connect(self._place_controls)
        self.diagram.released.connect(self._follow_options)
        self.health.arrived.connect(self._show_health)
        controller.view.changed.connect(self._follow_options)
        controller.selection.changed.connect(self._follow_options)
        controller.changed.connect(self._follow_options)
        self._follow_options()

    def hide_controls(self) -> None:
        super().hide_controls()
        self.diagram.animated = False
        self.diagram.close_button.hide()
        self._follow_options()

    @property
    def _asked_for_formulas(self) -> bool:
        options = self.controller.view.options
        selected = options.part is not None or self.controller.selection.row is not None
        if self.controller.run.dataset.picture:  # a neuron of the first layer explains itself
            selected = options.part is not None and not (
                options.opened and options.opened.layer == 0
            )
        return bool(options.phase or options.details or selected)

    @property
    def _shows_formulas(self) -> bool:
        """The lessons on one neuron speak of its formula from the start."""
        in_lesson = self.controller.document.in_lesson
        run = self.controller.run
        return self._asked_for_formulas or (
            in_lesson and not (run.settings.hidden or run.dataset.picture)
        )

    def least_height(self) -> int:
        if self._open_details():
            return 10_000
        tallest = min(8, max(self.controller.run.problem.network.sizes) + 1)
        options = self.controller.view.options
        formulas = _FORMULAS if options.phase or options.opened else 0
        return theme().px(_AROUND_THE_DIAGRAM + formulas + _LEAST_PITCH * max(6, tallest))

    def details(self, name: str) -> Panel:
        """One of the panels that can stand under the diagram."""
        if name not in self._details:
            panel = self._details[name] = _details_panel(name, self.controller)
            panel.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            panel.hide()
            keep_focus_on_click(panel)
            stretch = 5 if name in ("check", "neuron") else 4
            self._layout.insertWidget(self._layout.indexOf(self.foot), panel, stretch)
        return self._details[name]

    def _open_details(self) -> str | None:
        options = self.controller.view.options
        if options.details == "check" and options.phase != "backward":
            return None
        return "weights" if options.details == "table" and not options.phase else options.details

    def _follow_options(self) -> None:
        if self.diagram.held:  # nothing may move under a drag
            return
        opened = self._open_details()
        for name, panel in self._details.items():
            if name != opened:
                panel.hide()
        if opened:
            self.details(opened).show()
        self.formulas.setVisible(self._shows_formulas)
        self.formulas.card.setVisible(opened != "check")  # which needs the room
        room = min(self.width() / 640, self.height() / 480)
        zoom = round(float(np.clip(room, theme().scale, 1.6)), 1)
        long_sums = max(self.controller.run.problem.network.sizes[:-1]) > 3
        long_sums = long_sums and not self.controller.run.dataset.picture
        self.formulas.card.set_size(zoom, 2 if long_sums and self.height() > 340 * zoom else 1)
        self.foot.follow(self._asked_for_formulas)
        # The key shares the last row, unless the phases need that.
        shares = self.diagram.animated and not self.controller.view.options.phase
        if shares != (self.legend.parent() is self.foot):
            home, place = (self.foot.row, 0) if shares else (self._layout, 1)
            home.insertWidget(place, self.legend)
            self.legend.show()
        self._place_controls()

    @property
    def _editing(self) -> bool:
        return self.diagram.animated and not for_audience(self.controller)

    def _place_controls(self) -> None:
        self.layer_controls.follow(self._editing)

    def request(self) -> Compute | None:
        # Decided now, so that the worker can skip what only goes with the text.
        self._with_text = not self._pace.waits(self.controller.clock.playing)
        if self.controller.clock.top_speed and not self._with_text:  # training gets the time
            return None
        return partial(
            _compute, self.controller.selection.row, self.controller.view.options, self._with_text
        )

    def draw(self, frame: Frame, computed: _Computed | None) -> None:
        if computed is None:
            return
        options, f, with_text = self.options_for(frame), computed.formulas, self._with_text
        point, notation = (f.point, f.notation) if f else (None, options.notation)
        if not point and computed.pictures and computed.pictures.followed:
            point = computed.pictures.followed.point  # a drawing, before there is any data
        if options.part is None and point:
            options = options._replace(part=_passed_neuron(point, options.delta_layer))
        opened = options.opened if computed.thumbnails else None
        if computed.pictures and opened and opened.layer == 0 and not computed.pictures.equation:
            opened = None  # it was opened after this frame was asked for
        scene = DiagramScene(
            frame,
            options.phase,
            options.part,
            point,
            computed.thumbnails,
            notation,
            opened,
            computed.pictures,
        )
        self._scales_targets = bool(f and f.scales_targets)
        self.diagram.show_scene(scene, with_text)
        self._place_controls()
        if with_text:
            if computed.pictures and frame.moving:  # the judging would take the frames' time
                self.health.rest()
            else:
                self.health.follow(frame, computed.judgement)
            if self._shows_formulas:
                self.formulas.show_frame(
                    frame, options._replace(part=_telling_part(frame, options)), f
                )
            self._show_health()

    def detach(self) -> None:
        super().detach()
        self.health.job.cancel()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._follow_options()

    def _show_health(self) -> None:
        if not (scene := self.diagram.scene):
            return
        judgement, part, network = self.health.judgement, self.diagram.selected, scene.network
        marked = marked_neurons(network, judgement.layers) if judgement else []
        self.diagram.marked = marked
        self.diagram.update()
        tallies = [
            (mark.marker(theme().px(12)), _(mark.tally).format(count=len(neurons)))
            for mark, neurons in zip(HEALTH_MARKS, marked, strict=False)
            if len(neurons)
        ]
        caveat = "" if scene.pictures else self.health.caveat
        notes = [caveat, *key.notes(scene, self._scales_targets)]
        if scene.phase and not self.diagram.animated:  # a picture has no tabs to name the phase
            notes.insert(
                0, _(scene.frame.problem.rule.stage_titles[PHASES.index(scene.phase)]) + "."
            )
        hint = key.hint(scene, not self.controller.locks.locked("weights")) if self._editing else ""
        reason = ""  # why the selected neuron is marked
        if judgement and isinstance(part, Neuron) and not scene.phase:
            place = position(network, part) - network.sizes[0]
            if any(place in neurons for neurons in marked):
                hint = reason = judgement.about(part) or hint
        if self.diagram.tabbed and self.diagram.hasFocus() and not isinstance(part, int):
            hint = _("Use the arrow keys to select a weight.")
        text, signs = " ".join(filter(None, notes)), key.signs(scene)
        both = f"{text} {hint}".strip()
        self.legend.set_entries(
            [*tallies, *signs, (None, both)],
            [*tallies, *signs, (None, text or hint)],
            [*tallies, (None, text or hint)],
            [(None, reason)] if reason else [*tallies, *signs],
        )
