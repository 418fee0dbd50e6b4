"""The Network view: the model, edited in place, and one update followed through it."""

from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from perceptron_gui.analysis.explain.explanation import PHASES, PointPass
from perceptron_gui.analysis.neurons.edges import into
from perceptron_gui.analysis.neurons.maps import position
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import Readout, column, keep_focus_on_click
from perceptron_gui.gui.panel_parts.audience import for_audience
from perceptron_gui.gui.panel_parts.health_watch import HealthWatch
from perceptron_gui.gui.panel_parts.pace import Pace
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.panels.network import key
from perceptron_gui.gui.panels.network.computing import Computed, compute
from perceptron_gui.gui.panels.network.diagram_editor import DiagramEditor
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.foot import Foot
from perceptron_gui.gui.panels.network.formula_bar import FormulaBar
from perceptron_gui.gui.panels.network.health_marks import HEALTH_MARKS, marked_neurons
from perceptron_gui.gui.panels.network.layer_controls import LayerControls
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import Part, ViewOptions
from perceptron_gui.i18n import _

# Pixels of height.
_AROUND_THE_DIAGRAM = 85
_FORMULAS = 125
_LEAST_PITCH = 18  # for each neuron of the tallest layer
_ALL_THE_ROOM = 10_000


def _telling_part(frame: Frame, options: ViewOptions) -> Part | None:
    """The part whose formula is shown. That is the selected one, except in a picture's update.

    There it is the weight that changes most, since the weight of a corner's pixel never does.
    """
    problem, network, part = frame.problem, frame.problem.network, options.part
    corrects = options.phase == "backward" and not problem.rule.descends
    shows_change = options.phase == "update" or corrects
    if not (problem.dataset.picture and frame.trace and shows_change) or isinstance(part, int):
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
        self.diagram = DiagramEditor(controller)
        self.formulas = FormulaBar(controller)
        self.layer_controls = LayerControls(controller, self.diagram)
        self.foot = Foot(controller)
        self.legend = Readout(theme().muted)
        self.health = HealthWatch(self, controller.jobs)
        self._scales_targets = False
        self._details: dict[str, Panel] = {}
        self._pace = Pace()
        self._with_text = True  # the frame that was last asked for renews the text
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
        if options.phase or options.details:
            return True
        if self.controller.run.dataset.picture:
            explains_itself = options.opened and options.opened.layer == 0
            return options.part is not None and not explains_itself
        return options.part is not None or self.controller.selection.row is not None

    @property
    def _shows_formulas(self) -> bool:
        """The lessons on one neuron speak of its formula from the start."""
        run = self.controller.run
        simple = not (run.settings.hidden or run.dataset.picture)
        return self._asked_for_formulas or (self.controller.document.in_lesson and simple)

    def least_height(self) -> int:
        if self._open_details():
            return _ALL_THE_ROOM
        rows = int(np.clip(max(self.controller.run.problem.network.sizes) + 1, 6, 8))
        options = self.controller.view.options
        formulas = _FORMULAS if options.phase or options.opened else 0
        return theme().px(_AROUND_THE_DIAGRAM + formulas + _LEAST_PITCH * rows)

    def details(self, name: str) -> Panel:
        """One of the panels that can stand under the diagram."""
        if name not in self._details:
            panel = _details_panel(name, self.controller)
            self._details[name] = panel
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
        if options.details == "table" and not options.phase:
            return "weights"
        return options.details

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
        self._size_the_formula()
        self.foot.follow(self._asked_for_formulas)
        self._place_legend()
        self._place_controls()

    def _size_the_formula(self) -> None:
        run = self.controller.run
        room = min(self.width() / 640, self.height() / 480)
        zoom = round(float(np.clip(room, theme().scale, 1.6)), 1)
        long_sums = max(run.problem.network.sizes[:-1]) > 3 and not run.dataset.picture
        two_lines = long_sums and self.height() > 340 * zoom
        self.formulas.card.set_size(zoom, number_lines=2 if two_lines else 1)

    def _place_legend(self) -> None:
        """It shares the last row, unless the phases need that."""
        in_foot = self.diagram.animated and not self.controller.view.options.phase
        if in_foot == (self.legend.parent() is self.foot):
            return
        if in_foot:
            self.foot.row.insertWidget(0, self.legend)
        else:
            self._layout.insertWidget(1, self.legend)
        self.legend.show()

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
        options = self.controller.view.options
        return partial(compute, self.controller.selection.row, options, self._with_text)

    def draw(self, frame: Frame, computed: Computed | None) -> None:
        if computed is None:
            return
        options, formulas, pictures = self.options_for(frame), computed.formulas, computed.pictures
        point = None
        if formulas:
            point = formulas.point
        elif pictures and pictures.followed:  # a drawing, before there is any data
            point = pictures.followed.point
        if options.part is None and point:
            options = options._replace(part=_passed_neuron(point, options.delta_layer))
        opened = options.opened if computed.thumbnails else None
        if pictures and opened and opened.layer == 0 and not pictures.equation:
            opened = None  # it was opened after this frame was asked for
        scene = DiagramScene(
            frame=frame,
            phase=options.phase,
            part=options.part,
            point=point,
            thumbnails=computed.thumbnails,
            notation=formulas.notation if formulas else options.notation,
            opened=opened,
            pictures=pictures,
        )
        self._scales_targets = bool(formulas and formulas.scales_targets)
        self.diagram.show_scene(scene, self._with_text)
        self._place_controls()
        if not self._with_text:
            return
        if pictures and frame.moving:  # the judging would take the frames' time
            self.health.rest()
        else:
            self.health.follow(frame, computed.judgement)
        if self._shows_formulas:
            self.formulas.show_frame(
                frame, options._replace(part=_telling_part(frame, options)), formulas
            )
        self._show_health()

    def detach(self) -> None:
        super().detach()
        self.health.job.cancel()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._follow_options()

    def _show_health(self) -> None:
        """The marks on the neurons, and the legend that counts them."""
        scene, judgement = self.diagram.scene, self.health.judgement
        if not scene:
            return
        network = scene.network
        if judgement and judgement.problem.network.shape != network.shape:
            return  # it has come late, and the next frame with text will replace it
        marked = marked_neurons(network, judgement.layers) if judgement else []
        self.diagram.marked = marked
        self.diagram.update()
        reason = ""
        if judgement and isinstance(scene.part, Neuron) and not scene.phase:
            place = position(network, scene.part) - network.sizes[0]
            if any(place in neurons for neurons in marked):
                reason = judgement.about(scene.part)
        self._show_legend(scene, reason)

    def _show_legend(self, scene: DiagramScene, reason: str) -> None:
        """`reason` says why the selected neuron is marked."""
        tallies = [
            (mark.marker(theme().px(12)), _(mark.tally).format(count=len(neurons)))
            for mark, neurons in zip(HEALTH_MARKS, self.diagram.marked, strict=False)
            if len(neurons)
        ]
        signs = key.signs(scene)
        notes = self._notes(scene)
        hint = self._hint(scene, reason)
        self.legend.set_entries(  # the first of these that has room
            [*tallies, *signs, (None, f"{notes} {hint}".strip())],
            [*tallies, *signs, (None, notes or hint)],
            [*tallies, (None, notes or hint)],
            [(None, reason)] if reason else [*tallies, *signs],
        )

    def _notes(self, scene: DiagramScene) -> str:
        notes = []
        if scene.phase and not self.diagram.animated:  # an export has no tabs to name the phase
            notes.append(_(scene.frame.problem.rule.stage_titles[PHASES.index(scene.phase)]) + ".")
        if self.health.caveat and not scene.pictures:
            notes.append(self.health.caveat)
        return " ".join(notes + key.notes(scene, self._scales_targets))

    def _hint(self, scene: DiagramScene, reason: str) -> str:
        if self.diagram.tabbed and self.diagram.hasFocus() and not isinstance(scene.part, int):
            return _("Use the arrow keys to select a weight.")
        if reason or not self._editing:
            return reason
        return key.hint(scene, may_edit=not self.controller.locks.locked("weights"))
