"""The Network view: the model, edited in place, and one update followed through it."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QImage, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from perceptron_gui.analysis.boundary.surfaces import data_extent
from perceptron_gui.analysis.explain.explanation import PHASES, Phase
from perceptron_gui.analysis.explain.formulas import PointFormulas
from perceptron_gui.analysis.neurons.edges import DECADES, EDGES_PER_LAYER, neuron_of
from perceptron_gui.analysis.neurons.maps import affordable_size, neuron_maps
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.gui.kit.items import Marker
from perceptron_gui.gui.kit.tab_row import Tab, TabRow
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    LegendEntry,
    Readout,
    boxed,
    column,
    keep_focus_on_click,
    row,
)
from perceptron_gui.gui.panel_parts.followed_point import followed_formulas
from perceptron_gui.gui.panel_parts.health_watch import HealthWatch, Judgement
from perceptron_gui.gui.panel_parts.pace import Pace
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.panels.network.diagram_editor import DiagramEditor
from perceptron_gui.gui.panels.network.diagram_layout import as_in_a_textbook
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.formula_bar import FormulaBar
from perceptron_gui.gui.panels.network.health_marks import HEALTH_MARKS, marked_neurons
from perceptron_gui.gui.panels.network.layer_controls import LayerControls, LayerCount
from perceptron_gui.gui.panels.network.thumbnails import NEGATIVE, POSITIVE, atlas, neuron_colours
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import ViewOptions
from perceptron_gui.i18n import N_, _

_MOVING, _RESTING = (25_000, 32), (600_000, 72)  # the work for the thumbnails; their largest side
_PHASE_TIPS = (
    N_("The point's values go from left to right."),
    N_("The output is compared with the target y."),
    N_("δ goes back from right to left, and gives each weight its gradient."),
    N_("Each weight changes."),
)
_CORRECTION_TIP = N_("If the prediction is wrong, each weight gets a correction.")
_AROUND_THE_DIAGRAM, _FORMULAS, _LEAST_PITCH = 115, 80, 22  # pixels


class _Computed(NamedTuple):
    formulas: PointFormulas | None
    thumbnails: QImage | None
    judgement: Judgement | None


def _compute(selected: int | None, options: ViewOptions, judge: bool, frame: Frame) -> _Computed:
    problem, network, thumbnails = frame.problem, frame.problem.network, None
    if not as_in_a_textbook(network):
        cut = options.cut(problem, selected)
        size = affordable_size(network, *(_MOVING if frame.moving else _RESTING))
        extent = data_extent(problem, cut)
        maps = neuron_maps(problem, frame.run.state.parameters, extent, size, cut)
        thumbnails = atlas(maps, neuron_colours(network))
    formulas = followed_formulas(selected, options, frame)
    return _Computed(formulas, thumbnails, Judgement.if_quick(frame) if judge else None)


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
        self.phases = TabRow("phase", first_gives_way=True)
        self.layer_count = LayerCount(controller)
        self.diagram, self.formulas = DiagramEditor(controller), FormulaBar(controller)
        self.layer_controls = LayerControls(controller, self.diagram)
        self.legend = Readout(theme().muted)
        self.health = HealthWatch(self, controller.jobs)
        self._scales_targets = False
        self._details: dict[str, Panel] = {}
        self._pace, self._with_text = Pace(), True
        top = boxed(row(self.phases, self.layer_count))
        self.controls = [top, self.layer_controls.strip, self.layer_controls.output]
        self.controls += self.formulas.controls
        self._layout = column(top, self.diagram, self.legend, self.formulas, spacing=1)
        self._layout.setContentsMargins(6, 3, 6, 6)
        self._layout.setStretch(1, 5)
        self.setLayout(self._layout)
        self.phases.chosen.connect(self._choose_phase)
        self.diagram.laid_out.connect(self.layer_controls.follow)
        self.health.arrived.connect(self._show_health)
        controller.view.changed.connect(self._follow_options)
        controller.changed.connect(self._follow_options)
        self._follow_options()

    def least_height(self) -> int:
        if self._open_details():
            return 10_000
        tallest = min(8, max(self.controller.run.problem.network.sizes) + 1)
        formulas = _FORMULAS if self.controller.view.options.phase else 0
        return theme().px(_AROUND_THE_DIAGRAM + formulas + _LEAST_PITCH * max(5, tallest))

    def details(self, name: str) -> Panel:
        """One of the panels that can stand under the diagram."""
        if name not in self._details:
            panel = self._details[name] = _details_panel(name, self.controller)
            panel.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            panel.hide()
            keep_focus_on_click(panel)
            self._layout.addWidget(panel, 5 if name in ("check", "neuron") else 4)
        return self._details[name]

    def _open_details(self) -> str | None:
        options = self.controller.view.options
        if options.details == "check" and options.phase != "backward":
            return None
        return "weights" if options.details == "table" and not options.phase else options.details

    def _follow_options(self) -> None:
        rule, opened = self.controller.run.settings.rule, self._open_details()
        tabs = [Tab(None, _("Weights"), _("Read and change the weights."), "weight")]
        for k, (phase, title) in enumerate(zip(PHASES, rule.stage_titles, strict=True)):
            tip = _CORRECTION_TIP if phase == "backward" and not rule.descends else _PHASE_TIPS[k]
            tabs.append(Tab(phase, _(title), _(tip), f"numeric-{k + 1}-circle-outline"))
        self.phases.show_tabs(tabs, self.controller.view.options.phase)
        for name, panel in self._details.items():
            if name != opened:
                panel.hide()
        if opened:
            self.details(opened).show()
        # Beside the weights, the formula makes way before the diagram is squeezed.
        hidden = self.controller.run.settings.hidden
        crowded = len(hidden) > 2 and max(hidden) > 6
        wanted = self.least_height() + theme().px(_FORMULAS * (1 + crowded))
        short = not opened and self.height() < wanted
        wanted_card = bool(self.controller.view.options.phase) or not short
        self.formulas.card.setVisible(wanted_card and opened != "check")  # which needs the room

    def _choose_phase(self, phase: Phase | None) -> None:
        self.controller.view.choose(phase=phase)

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
        scene = DiagramScene(
            frame, options.phase, options.part, point, computed.thumbnails, notation
        )
        self._scales_targets = bool(f and f.scales_targets)
        self.diagram.show_scene(scene, with_text)
        self.layer_controls.follow()
        if with_text:
            self.health.follow(frame, computed.judgement)
            self.formulas.show_frame(frame, options, f)
            self._show_health()

    def detach(self) -> None:
        super().detach()
        self.health.job.cancel()

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = min(self.width() / 640, self.height() / 480)
        self.formulas.card.set_zoom(round(float(np.clip(room, theme().scale, 1.6)), 1))
        self._follow_options()
        self.layer_count.title.setText(
            _("Hidden layers") if self.width() >= theme().px(530) else _("Layers")
        )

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
        signs: list[LegendEntry] = [(POSITIVE, _("positive")), (NEGATIVE, _("negative"))]
        if self.diagram.places and not self.diagram.places.curve and network.bias:
            signs.append((Marker("s", theme().px(8), theme().paper, theme().muted), _("bias")))
        editing, titles = self.formulas.more.isVisible(), scene.frame.problem.rule.stage_titles
        notes = [self.health.caveat, _scale_note(scene)]
        labels, places = self.diagram.labels, self.diagram.places
        numbered = any(each.tone == "gradient" and each.parameter is not None for each in labels)
        if numbered and not as_in_a_textbook(network):
            notes.append(_("Numbers on lines are ∂L/∂w."))
        if places and None in places.captions[1:] and scene.phase in ("forward", "backward"):
            notes.append(
                _("Dots show {name}.").format(name="a" if scene.phase == "forward" else "δ")
            )
        if scene.phase == "loss" and self._scales_targets:
            notes.append(_("a and y are standardised."))
        if scene.phase and not editing:  # a picture has no tabs to name the phase
            notes.insert(0, _(titles[PHASES.index(scene.phase)]) + ".")
        locked = scene.phase is None and self.controller.locks.locked("weights")
        hint = _hint(scene, part) if editing and not locked else ""
        if judgement and isinstance(part, Neuron) and not scene.phase:
            hint = judgement.about(neuron_of(network, part)) or hint
        if self.diagram.tabbed and self.diagram.hasFocus() and not isinstance(part, int):
            hint = _("Use the arrow keys to select a weight.")
        text = " ".join(filter(None, notes))
        both = f"{text} {hint}".strip()
        self.legend.set_entries(
            [*tallies, *signs, (None, both)],
            [*tallies, *signs[:2], (None, both)],
            [*tallies, (None, both)],
            [*tallies, (None, text or hint)],
        )


def _scale_note(scene: DiagramScene) -> str:
    network = scene.network
    if max(layer.shape[0] * layer.shape[1] for layer in network.layers) > EDGES_PER_LAYER:
        return _("Each layer shows its {count} strongest lines.").format(count=EDGES_PER_LAYER)
    if scene.shows_weights or len(network.layers) < 3:
        return ""
    text = _("Lines show Δw, from {low} to 1.")
    if scene.shows_gradient:
        text = _("Lines show ∂L/∂w, from {low} to 1.")
    return text.format(low=f"1e−{DECADES}")


def _hint(scene: DiagramScene, part: Neuron | int | None) -> str:
    if scene.phase is None and isinstance(part, int):
        return _("Type a number and press Enter. Tab goes to the next weight.")
    if scene.phase is None:
        return _("Drag a weight, or click it and type.")
    if scene.phase == "loss":
        free = scene.frame.problem.rule.descends  # the perceptron rule takes the points in turn
        return _("Click a point on the plot to follow it.") if free else ""
    if scene.phase == "forward" or (scene.shows_gradient and isinstance(part, int)):
        return _("Click a neuron to see its formula.")
    if scene.shows_gradient and part is None and not as_in_a_textbook(scene.network):
        return _("Click a neuron or a line for its formula.")
    return _("Click a weight to see its formula.")
