"""The Loss surface view: the loss over a plane of the parameters, with every run's path on it."""

from collections.abc import Sequence
from functools import partial

from perceptron_gui.analysis.surface.plane import Plane
from perceptron_gui.core.arrays import Floats
from perceptron_gui.formatting import figure
from perceptron_gui.gui.kit.colour_bar import ColourBar
from perceptron_gui.gui.kit.colours import terrain_shades
from perceptron_gui.gui.kit.remark import Remark
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    LegendEntry,
    Readout,
    attach_menu,
    boxed,
    column,
    label,
    row,
    tool_button,
)
from perceptron_gui.gui.panel_parts.choosers import ParameterChooser
from perceptron_gui.gui.panel_parts.option_controls import PageSwitch, option_action, option_box
from perceptron_gui.gui.panel_parts.pace import Pace
from perceptron_gui.gui.panel_parts.panel import ResponsivePanel
from perceptron_gui.gui.panels.landscape import words
from perceptron_gui.gui.panels.landscape.arrows import Arrow, arrows_of, enlargement
from perceptron_gui.gui.panels.landscape.canvas import Shown, SurfaceCanvas
from perceptron_gui.gui.panels.landscape.ground_job import SHADES, Ground, GroundJob, GroundRequest
from perceptron_gui.gui.panels.landscape.path_paint import laid
from perceptron_gui.gui.panels.landscape.scene import Scene, chosen_pair, scene_of
from perceptron_gui.gui.panels.landscape.tuning import TuningSliders
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import MOST_NOTCHES, ViewOptions
from perceptron_gui.i18n import N_, _

_PAGES = {
    "solid": (N_("3D"), N_("The height is the loss. Drag the surface to turn it.")),
    "map": (N_("Map"), N_("Seen from above. Each line joins places of equal loss.")),
}
_ZOOM_A_NOTCH = 1.5


def _can_stand_for(drawn: Plane, wanted: Plane) -> bool:
    """A slice that is a moment old can. Another plane cannot, so its picture must wait."""
    return drawn is wanted or (drawn.pair is not None and drawn.pair == wanted.pair)


class LandscapePanel(ResponsivePanel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.canvas = SurfaceCanvas()
        self.bar = ColourBar(52)
        self.pages = PageSwitch(controller.view, _PAGES, self._show)
        tip = _("Show the next step of the chosen run, and what it is made of.")
        self.arrows_box = option_box(_("Arrows"), tip, controller.view, "arrows")
        self.across = ParameterChooser(_("Across"), _("The parameter on the horizontal axis."))
        self.up = ParameterChooser(_("Up"), _("The parameter on the vertical axis."))
        self._choosers = boxed(row(self.across, label("×", "note"), self.up, spacing=3))
        self.hint = Readout(theme().muted, right=True)
        self.key = Readout(theme().muted)
        self.tuning = TuningSliders(controller)
        self.notes = Remark(theme().muted)
        self.notes.setAccessibleName(_("About this loss surface"))
        self._add_menu()
        head = boxed(row(self.pages, self.arrows_box, self._choosers, self.hint, self.more))
        self.controls = [head, self.tuning]
        picture = row(self.canvas, self.bar, spacing=0)
        self.setLayout(
            column(head, picture, self.key, self.notes, self.tuning, margin=6, spacing=1)
        )
        self.key.hide()
        self._choosers.hide()

        self.ground_job = GroundJob(self, controller.jobs)
        self.scene: Scene | None = None
        self._frame: Frame | None = None
        self._dragged: tuple[Plane, Floats] | None = None  # the plane and the start before it
        self._pace = Pace()
        self._connect()

    def _add_menu(self) -> None:
        self.more = tool_button(_("Surface options"), symbol="dots-horizontal")
        menu, view = attach_menu(self.more), self.controller.view
        self.two_weights = option_action(
            menu, _("Choose two weights as the axes"), view, "two_weights"
        )
        menu.addSeparator()
        menu.addAction(_("Zoom in"), partial(self._zoom_by, 1))
        menu.addAction(_("Zoom out"), partial(self._zoom_by, -1))
        menu.addAction(_("Fit the paths"), self._fit)

    def _connect(self) -> None:
        canvas, editor = self.canvas, self.controller.editor
        editor.data_replaced.connect(self._forget)
        editor.interrupted.connect(canvas.finish_drag)
        self.across.chosen.connect(partial(self.choose, 0))
        self.up.chosen.connect(partial(self.choose, 1))
        self.ground_job.changed.connect(self._show)
        self.controller.clock.playing_changed.connect(self._follow_playing)
        canvas.resized.connect(self._show)
        canvas.start_moved.connect(self._move_start)
        canvas.start_dropped.connect(self._drop_start)
        canvas.run_clicked.connect(editor.choose_run)
        canvas.turned.connect(self._keep_angles)
        canvas.zoomed.connect(self._zoom_by)
        canvas.pointer_moved.connect(self._show_hint)

    def request(self) -> Compute:
        held = self.controller.editor.in_gesture
        return partial(scene_of, self.controller.view.options, self.scene, held)

    def draw(self, frame: Frame, scene: Scene | None) -> None:
        self._frame = frame
        self.scene = scene
        network = frame.problem.network
        self.controls[0].setEnabled(scene is not None)
        self.tuning.follow()
        self.two_weights.setEnabled(network.size > 2)
        pair = scene.plane.pair if scene and network.size > 2 else None
        self._choosers.setVisible(pair is not None and self.controller.view.options.two_weights)
        if pair:
            self.across.offer(frame.problem, pair[0])
            self.up.offer(frame.problem, pair[1])
        self._show()

    def detach(self) -> None:
        super().detach()
        self.ground_job.job.cancel()

    def _forget(self) -> None:
        """Other data, such as a lesson's next stage, is framed afresh."""
        self.scene = self._frame = None
        self.ground_job.forget()

    def _follow_playing(self) -> None:
        self.canvas.playing = self.controller.clock.playing

    def _show(self) -> None:
        self._follow_playing()
        canvas, options = self.canvas, self.controller.view.options
        frame, scene = self._frame, self.scene
        canvas.solid = self.pages.current == "solid"
        if canvas.drag != "turn":
            canvas.angles = options.surface_angles
        canvas.update()
        if not (frame and scene):
            self._show_nothing(frame)
            return
        extent = scene.plan.framing.extent(canvas.aspect, _ZOOM_A_NOTCH**options.surface_zoom)
        if self.isVisible():
            is_slice = scene.plane.pair is not None and frame.problem.network.size > 2
            moving = frame.moving and is_slice  # only a slice changes as the run moves
            self.ground_job.follow(GroundRequest(scene.terrain, scene.plane, extent, moving))
        ground = self.ground_job.ground
        if ground and _can_stand_for(ground.relief.plane, scene.plane):
            self._show_on(ground, frame, scene)

    def _show_on(self, ground: Ground, frame: Frame, scene: Scene) -> None:
        t, canvas, lineup = theme(), self.canvas, frame.lineup
        options = self.controller.view.options
        whole = frame.problem.network.size == 2 and ground.relief.terrain is scene.terrain
        paths = {k: laid(track, ground.relief, whole) for k, track in scene.tracks.items()}
        colours = {k: t.run(k) if lineup.several else t.accent for k in paths}
        arrows = arrows_of(frame, scene.plane) if options.arrows else []
        names, scale = words.axis_names(ground.relief), ground.relief.scale
        canvas.shown = Shown(ground, names, paths, colours, lineup.chosen, arrows)
        canvas.notice = words.notice_of(scale)
        name = words.height_name(frame.problem)
        self.bar.show_scale(name, terrain_shades(t, SHADES), words.scale_ticks(scale))
        if not self._pace.skips(frame):
            left_the_ground = any(path.off.any() for path in paths.values())
            any_off = left_the_ground and frame.problem.network.size > 2
            steady = frame.moving or self.controller.editor.in_gesture
            self.notes.setText(" ".join(words.notes_of(frame, scene, any_off)), steady)
            self._explain_arrows(arrows, ground)
            self.key.setVisible(options.arrows)
            self._show_hint()

    def _explain_arrows(self, arrows: Sequence[Arrow], ground: Ground) -> None:
        entries: list[LegendEntry] = [(arrow.colour, arrow.name) for arrow in reversed(arrows)]
        times = enlargement(arrows, ground.relief.extent)
        if arrows and times > 1:
            entries.insert(0, (None, _("{times} times their length:").format(times=times)))
        self.key.set_entries(entries)

    def _show_nothing(self, frame: Frame | None) -> None:
        self.canvas.shown, self.canvas.notice = None, ""
        if frame and frame.problem.network.size < 2:
            self.canvas.notice = _("A loss surface needs two parameters; this model has one.")
        elif frame:
            self.canvas.notice = _("There are no points, so there is no loss.")
        self.bar.show_scale("", terrain_shades(theme(), SHADES), ())
        self.notes.setText("")
        self.hint.setText("")
        self.key.hide()

    def _show_hint(self) -> None:
        place, shown = self.canvas.pointer, self.canvas.shown
        if place is None or not shown:
            if self.controller.locks.locked("weights"):
                self.hint.setText("")
            else:
                long = _("Drag the start, and every path follows.")
                self.hint.setText(long, _("Drag the start."))
            return
        relief = shown.ground.relief
        loss = float(relief.terrain.loss_of(relief.plane.parameters_at(place)))
        parts = [
            f"{name} = {figure(value, 3)}" for name, value in zip(shown.names, place, strict=True)
        ]
        height = f"{words.height_name(relief.terrain.problem)} = {figure(loss)}"
        self.hint.setText("   ".join([*parts, height]), height)

    def _move_start(self, place: Floats) -> None:
        run = self.controller.run
        if self._dragged is None:
            # The picture may be a frame behind a change of network.
            if (
                not self.scene
                or self.scene.terrain.problem.network.shape != run.problem.network.shape
            ):
                return
            if not self.controller.begin_tuning("weights"):
                self.canvas.drag = None
                return
            self._dragged = self.scene.plane, run.segments[0].state.parameters
        plane, start = self._dragged
        self.controller.tune("weights", plane.moved(start, place))

    def _drop_start(self) -> None:
        if self._dragged:
            self._dragged = None
            self.controller.editor.end_gesture()

    def choose(self, axis: int, parameter: int) -> None:
        """Axis 0 is across, and 1 is up. Choosing the other axis's parameter swaps the two."""
        view = self.controller.view
        pair = chosen_pair(self.controller.run.problem, view.options)
        chosen = list(pair)
        chosen[axis] = parameter
        if chosen[0] == chosen[1]:
            chosen[1 - axis] = pair[axis]
        view.choose(part=chosen[0], surface_up=chosen[1])

    def _keep_angles(self) -> None:
        self.controller.view.choose(surface_angles=self.canvas.angles)

    def _zoom_by(self, notches: float) -> None:
        zoom = self.controller.view.options.surface_zoom + notches
        self.controller.view.choose(surface_zoom=max(-MOST_NOTCHES, min(zoom, MOST_NOTCHES)))

    def _fit(self) -> None:
        self.scene = None
        self.controller.view.choose(surface_zoom=0.0, surface_angles=ViewOptions().surface_angles)
        self.controller.clock.refresh()
