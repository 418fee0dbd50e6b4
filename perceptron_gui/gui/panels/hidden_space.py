"""The Hidden space view: the points and the input grid, as a hidden layer bends them."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, QVariantAnimation
from PySide6.QtGui import QImage, QMouseEvent, QPainter

from perceptron_gui.analysis.boundary.separability import is_linear
from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.neurons.edges import neuron_of
from perceptron_gui.analysis.neurons.hidden_space import HiddenSpace, hidden_space
from perceptron_gui.analysis.neurons.morph import Morph, morph
from perceptron_gui.analysis.neurons.picture_space import PictureSpace, picture_space
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.problem import Problem
from perceptron_gui.gui.kit.items import (
    Paint,
    Picture,
    Sketch,
    ToPixels,
    colour_codes,
    draw_line,
    draw_markers,
    heat_map,
)
from perceptron_gui.gui.kit.pixel_images import picture_image
from perceptron_gui.gui.kit.plot import Plot
from perceptron_gui.gui.kit.slider_field import JumpSlider
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    Readout,
    boxed,
    column,
    drop_down,
    explain,
    fill,
    label,
    push_button,
    row,
    tool_button,
)
from perceptron_gui.gui.panel_parts.choosers import layer_names
from perceptron_gui.gui.panel_parts.followed_picture import DRAWING
from perceptron_gui.gui.panel_parts.followed_point import picture_to_follow
from perceptron_gui.gui.panel_parts.option_controls import option_box
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.panel_parts.picture_points import paint_class_names, paint_picture_at
from perceptron_gui.gui.panel_parts.point_marks import nearest_point, point_marks, ring, sets_of
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.layer_edits import add_layer
from perceptron_gui.gui.state.view_options import ViewOptions
from perceptron_gui.i18n import _

_STOPS = 100  # of the slider
_MORPH_MS = 1800
_GRAB_PIXELS = 10


class _Drawing(NamedTuple):
    space: HiddenSpace
    morph: Morph
    regions: QImage | None
    points: Paint
    ringed: np.ndarray  # the selected point, or none


class _PictureDrawing(NamedTuple):
    space: PictureSpace
    points: Paint
    followed: tuple[Floats, QImage] | None  # its place, and its picture


def _picture_drawing(
    options: ViewOptions, selected: int | None, frame: Frame, layer: int, first: int | None
) -> _PictureDrawing:
    dataset = frame.problem.dataset
    space = picture_space(frame.problem, frame.run.state.parameters, layer, first)
    marks = point_marks(space.points, dataset.labels[space.rows], sets_of(dataset)[space.rows])
    followed = picture_to_follow(selected, options, frame)
    if followed is None or (selected is None and followed.row != DRAWING):
        return _PictureDrawing(space, marks, None)
    place = followed.point.a[layer + 1] @ space.basis
    assert dataset.picture
    return _PictureDrawing(space, marks, (place, picture_image(followed.pixels, dataset.picture)))


def _drawing(
    options: ViewOptions, selected: int | None, frame: Frame
) -> _Drawing | _PictureDrawing | None:
    problem = frame.problem
    network = problem.network
    dataset = problem.dataset
    if len(network.layers) == 1:
        return None
    last = len(network.layers) - 2
    layer = last if options.space_layer is None else min(options.space_layer, last)
    first = None  # of the two neurons that are the axes
    if options.neurons_as_axes:
        neuron = neuron_of(network, options.part or 0)
        first = neuron.number if neuron.layer == layer else 0
    if dataset.picture:
        return _picture_drawing(options, selected, frame, layer, first)
    cut = options.cut(problem, selected)
    space = hidden_space(problem, frame.run.state.parameters, layer, first, cut)
    rows = options.shown_rows(dataset)
    made = morph(space, options.morph, rows, selected, frame.moving)
    codes = colour_codes(dataset, space.cut.target)[made.rows]
    marks = point_marks(made.points, codes, sets_of(dataset)[made.rows])
    regions = heat_map(made.regions) if made.regions else None
    return _Drawing(space, made, regions, marks, made.points[made.rows == selected])


class SpacePlot(Plot):
    def __init__(self, controller: Controller) -> None:
        super().__init__(" ", " ")
        self._controller = controller
        self.morph: Morph | PictureSpace | None = None  # the points that can be clicked
        self.setAccessibleName(_("Hidden space"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = self.position_of(event)
        if self.morph and at is not None:
            found = nearest_point((self.morph.points - at.toTuple()) / self.pixel, _GRAB_PIXELS)
            self._controller.selection.choose(
                None if found is None else int(self.morph.rows[found])
            )


class HiddenSpacePanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.layer_box = drop_down(_("Layer"), _("The hidden layer whose outputs are shown."))
        tip = _("Use the outputs of the selected neuron and the next one as the axes.")
        self.neuron_axes = option_box(
            _("Two neurons as axes"), tip, controller.view, "neurons_as_axes"
        )
        self.slider = JumpSlider()
        self.slider.setMaximum(_STOPS)
        explain(self.slider, _("From input space to hidden space"))
        self.play_button = tool_button(
            _("Animate"),
            _("Watch input space turn into hidden space."),
            self._animate,
            symbol="play",
        )
        self.plot = SpacePlot(controller)
        self.note = Readout(theme().muted)
        self._regions = self.plot.add(Picture())
        self._lines = self.plot.add(Sketch())
        self._points = self.plot.add(Sketch())
        self.add_button = push_button(_("Add a hidden layer"), "", self._add_layer, "primary")
        text = _(
            "A hidden layer moves the points so that a straight line can separate or fit them. "
            "This network has no hidden layer yet."
        )
        why = label(text, "note", wrap=True)
        why.setAlignment(Qt.AlignmentFlag.AlignCenter)
        button = row(STRETCH, self.add_button, STRETCH)
        self._invitation = boxed(column(STRETCH, why, button, STRETCH, spacing=10, margin=20))
        top = boxed(row(self.layer_box, self.neuron_axes, STRETCH, spacing=12))
        from_input = label(_("Input space"))
        to_hidden = label(_("Hidden space"))
        self._morphing = boxed(row(self.play_button, from_input, self.slider, to_hidden))
        foot = boxed(row(self._morphing))  # an export hides this box, whatever `draw` shows in it
        self._content = boxed(column(top, self.plot, self.note, foot, spacing=2))
        self.controls = [top, foot, self.add_button]
        self.setLayout(column(self._content, self._invitation, margin=6))
        self._invitation.hide()
        self._animation = QVariantAnimation(self, startValue=0, endValue=_STOPS, duration=_MORPH_MS)
        self._animation.valueChanged.connect(self.slider.setValue)
        self.slider.valueChanged.connect(self._on_slide)
        self.slider.sliderPressed.connect(self._animation.stop)
        controller.editor.data_replaced.connect(self._animation.stop)
        self.layer_box.activated.connect(self._on_layer)

    def request(self) -> Compute:
        return partial(_drawing, self.controller.view.options, self.controller.selection.row)

    def draw(self, frame: Frame, drawing: _Drawing | _PictureDrawing | None) -> None:
        self._content.setVisible(drawing is not None)
        self._invitation.setVisible(drawing is None)
        self.plot.morph = None
        if drawing is None:
            return
        network = frame.problem.network
        layer = drawing.space.layer
        fill(self.layer_box, layer_names(len(network.layers))[:-1], layer)
        self.neuron_axes.setEnabled(network.sizes[layer + 1] > 1)
        self._morphing.setVisible(isinstance(drawing, _Drawing))
        if isinstance(drawing, _Drawing):
            self._draw_plane(frame, drawing)
        else:
            self._draw_pictures(frame, drawing)

    def _draw_pictures(self, frame: Frame, drawing: _PictureDrawing) -> None:
        space = drawing.space
        problem = frame.problem
        self.plot.morph = space
        of_neurons = np.count_nonzero(space.basis) <= 2
        self.plot.set_labels(*(_neuron_names(problem, space) if of_neurons else _spread_names()))
        self._show_ticks(True)
        self.plot.show_extent(space.extent)
        self._regions.set_paint(None)
        self._lines.set_paint(None)
        labels = problem.dataset.labels[space.rows]
        names = problem.dataset.class_names
        size = self.plot.box.size()

        def paint(painter: QPainter, to_pixels: ToPixels) -> None:
            drawing.points(painter, to_pixels)
            paint_class_names(painter, to_pixels, space.points, labels, names)
            if drawing.followed:
                place, image = drawing.followed
                paint_picture_at(painter, to_pixels(place), image, size)

        self._points.set_paint(paint)
        about = _("{count:,} training pictures, in 2 of {width} dimensions.")
        about = about.format(count=len(space.rows), width=len(space.basis))
        if len(space.basis) <= 2:
            about = _("{count:,} training pictures.").format(count=len(space.rows))
        self.note.setText(f"{about} " + _("Click a point to see its picture."), about)

    def _show_ticks(self, shown: bool) -> None:
        for axis in (self.plot.left_axis, self.plot.bottom_axis):
            if axis.style["showValues"] != shown:
                axis.setStyle(showValues=shown)

    def _draw_plane(self, frame: Frame, drawing: _Drawing) -> None:
        space, made = drawing.space, drawing.morph
        self.plot.morph = made
        if not self.slider.held:
            self.slider.setValue(round(_STOPS * self.controller.view.options.morph))
        between = 0 < made.share < 1
        if between:
            self.plot.set_labels(_("between the two spaces"), " ")
        elif made.share == 1:
            self.plot.set_labels(*_axis_names(space))
        else:
            self.plot.set_labels(*space.cut.axis_names(frame.problem.dataset))
        self._show_ticks(not between)
        self.plot.show_extent(made.extent)
        self._regions.set_paint(None)
        if drawing.regions:
            self._regions.set_image(drawing.regions, made.extent)
        self._lines.set_paint(partial(_paint_lines, made))
        self._points.set_paint(partial(_paint_points, drawing))
        self.note.setText(*_notes(space, made))

    def _on_slide(self, stop: int) -> None:
        self.controller.view.choose(morph=stop / _STOPS)

    def _animate(self) -> None:
        self._animation.stop()
        self._animation.start()

    def _on_layer(self, layer: int) -> None:
        last = layer == self.layer_box.count() - 1
        self.controller.view.choose(space_layer=None if last else layer)

    def _add_layer(self) -> None:
        add_layer(self.controller)


def _paint_lines(made: Morph, painter: QPainter, to_pixels: ToPixels) -> None:
    t = theme()
    draw_line(painter, to_pixels(made.grid), t.pen(faded(t.ink, 0.28)))
    for line in made.boundary:
        draw_line(painter, to_pixels(line), t.pen(t.ink, 2))


def _paint_points(drawing: _Drawing, painter: QPainter, to_pixels: ToPixels) -> None:
    drawing.points(painter, to_pixels)
    around = ring(len(drawing.morph.rows), 2.4, theme().accent, 2)
    draw_markers(painter, to_pixels(drawing.ringed), around)


def _neuron_names(problem: Problem, space: HiddenSpace | PictureSpace) -> list[str]:
    neurons = (
        Neuron(space.layer, int(np.abs(axis).argmax())) for axis in space.basis.T if axis.any()
    )
    names = [symbols.neuron(problem, "a", neuron) for neuron in neurons]
    return [*names, _("(only one neuron)")][:2]


def _spread_names() -> list[str]:
    return [_("direction in which the points spread most"), _("second direction")]


def _axis_names(space: HiddenSpace) -> list[str]:
    if space.kind == "neurons":
        return _neuron_names(space.problem, space)
    across = _("at right angles to those weights")
    if space.kind == "output":
        return [_("along the output's weights: w·a / |w|"), across]
    if space.kind == "classes":
        return [_("along the weights that separate class 1 from class 0"), across]
    return _spread_names()


def _notes(space: HiddenSpace, made: Morph) -> list[str]:
    """Longest first."""
    width = len(space.basis)
    grid = _("The thin lines are the grid of the input plane.")
    if space.cut.held:
        grid = _("The points use all columns. The thin grid is the slice in the main plot.")
    if space.problem.dataset.regression and (made.share < 1 or made.regions):
        about = _("The colour shows the value.")
        if made.share == 1 and space.kind == "output":
            about = _("Here the prediction changes only from left to right.")
    elif made.share < 1:
        about = _("The thick line is the decision boundary.")
    elif made.regions and made.regions.undecided:
        about = _("The model is undecided everywhere.")
    elif made.regions and is_linear(space.problem):  # then it is straight in every space
        about = _("The thick line is the decision boundary.")
    elif made.regions:
        about = _("Here the boundary is exactly straight.")
    elif width > 2:
        about = _("This shows 2 of {count} dimensions.").format(count=width)
    else:
        about = _("Later layers change this space further.")
    if made.sampled:
        about += " " + _("Only {count:,} points are shown.").format(count=len(made.rows))
    return [f"{about} {grid}", about]
