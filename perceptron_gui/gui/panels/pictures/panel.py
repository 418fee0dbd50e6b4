"""The pad and its bars, over the gallery."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSlider, QWidget

from perceptron_gui.formatting import two_decimals
from perceptron_gui.gui.kit.pixel_images import draw_picture, picture_image
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    Readout,
    boxed,
    column,
    explain,
    keep_focus_on_click,
    label,
    row,
    tool_button,
)
from perceptron_gui.gui.panel_parts.audience import HiddenFromAudience
from perceptron_gui.gui.panel_parts.followed_picture import (
    DRAWING,
    FollowedPicture,
    followed_picture,
    follows_drawing,
)
from perceptron_gui.gui.panel_parts.followed_point import followed_row
from perceptron_gui.gui.panel_parts.option_controls import MaximiseButton, option_box
from perceptron_gui.gui.panel_parts.pace import Pace
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.panels.pictures.bars import Bars, Reading
from perceptron_gui.gui.panels.pictures.class_row import ClassRow
from perceptron_gui.gui.panels.pictures.gallery import Gallery, shows_matrix
from perceptron_gui.gui.panels.pictures.listing import GalleryView, gallery_view
from perceptron_gui.gui.panels.pictures.pad import Pad
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import ViewOptions
from perceptron_gui.i18n import _
from perceptron_gui.lessons.schema import FARTHEST_SHIFT

_GALLERY_SECONDS = 0.4  # between two changes while training, so that it can be looked at
_INPUT_SIDE = 42
_ROOM_FOR_ALL = 600  # pixels of height; with less, the confusion matrix takes that of the controls


class _Computed(NamedTuple):
    followed: FollowedPicture | None  # of the data
    gallery: GalleryView | None  # None if it is to stay as it is


def _compute(
    selected: int | None, options: ViewOptions, lists: bool, frame: Frame
) -> _Computed | None:
    if not frame.problem.dataset.picture:
        return None
    followed = followed_picture(frame, followed_row(frame, selected, options.phase), options)
    return _Computed(followed, gallery_view(options, frame) if lists else None)


def _reading(frame: Frame, followed: FollowedPicture | None) -> Reading:
    problem, dataset = frame.problem, frame.problem.dataset
    names = tuple(dataset.class_names)
    if followed is None:
        return Reading(names)
    z, outputs = followed.point.z[-1], followed.point.a[-1]
    output = problem.network.output
    if len(outputs) == 1:
        shares = np.nan_to_num(problem.classification.probabilities(z[None], outputs[None])[0])
    else:
        shares = np.nan_to_num(outputs).clip(0, 1)
    # Only these are probabilities that add up to 1. Other outputs are shown as they are.
    if output.joint or (output.gives_probability and len(outputs) == 1):
        texts = [f"{100 * share:.0f} %" for share in shares]
    else:
        # Steps of 0 and 1 would not show why a class wins, which is by the largest z.
        letter, values = ("z", z) if output.jumps else ("a", outputs)
        texts = [f"{letter} = {two_decimals(each)}" for each in values]
        if len(values) == 1:  # it stands beside the class that it chooses
            texts = [texts[0] if k == followed.predicted else "" for k in range(len(names))]
    known = followed.row != DRAWING and followed.predicted is not None
    wrong = bool(known and followed.predicted != dataset.labels[followed.row])
    return Reading(names, tuple(shares.round(3).tolist()), tuple(texts), followed.predicted, wrong)


class NetworkInput(QWidget):
    """The drawing as the network gets it."""

    def __init__(self) -> None:
        super().__init__()
        self.image: QImage | None = None
        self.setFixedSize(theme().px(_INPUT_SIDE), theme().px(_INPUT_SIDE))
        explain(self, _("What the network gets"))

    def show_image(self, image: QImage) -> None:
        if image != self.image:
            self.image = image
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image:
            with QPainter(self) as painter:
                draw_picture(painter, self.image, QRectF(self.rect()).adjusted(1, 1, -1, -1))


class PicturesPanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        view = controller.view
        self.pad = Pad(controller)
        self.bars = Bars()
        self.input = NetworkInput()
        self.title = Readout(bold=True)
        self._bars_title = Readout(bold=True)
        self._bars_title.setText(_("The network reads"), _("Result"))
        tip = _("Empty the pad. A right-click on it does the same.")
        self.clear_button = tool_button(_("Clear"), tip, self.pad.clear, role="switch")
        tip = _("Prepare the drawing as the data was prepared. Try without: a dense network fails.")
        self.centring = option_box(_("Centre and scale"), tip, view, "centring")
        self.shift = QSlider(Qt.Orientation.Horizontal)
        self.shift.setRange(-FARTHEST_SHIFT, FARTHEST_SHIFT)
        self.shift.setPageStep(1)
        self.shift.setMaximumWidth(theme().px(110))
        explain(self.shift, _("Shift"), _("Move the drawing sideways, by whole pixels."))
        self._shift_text = Readout(theme().muted)
        self.classes = ClassRow(controller)
        self.gallery = Gallery(controller)
        self._pace = Pace(_GALLERY_SECONDS)
        self._listed_for: object = None
        self._exported = False
        self._frame: Frame | None = None  # that is shown
        self._lay_out()
        self.shift.valueChanged.connect(self._on_shift)
        view.changed.connect(self._follow_options)
        view.changed.connect(self._follow_the_pen)
        controller.selection.changed.connect(self._follow_options)
        self._follow_options()

    def _lay_out(self) -> None:
        px = theme().px
        maximise = MaximiseButton(self.controller.view, "boundary", self)
        self._left = boxed(column(row(self.title, self.clear_button), self.pad))
        for title in (self.title, self._bars_title):
            title.setFixedHeight(self.clear_button.sizeHint().height())
        right = column(row(self._bars_title, maximise), self.bars, stretch=(0, 1))
        gets = label(_("What the network gets"), "note")
        knobs = row(self.centring, self.shift, self._shift_text, spacing=px(8))
        preparing = row(self.input, column(gets, knobs, spacing=0), spacing=px(8))
        self._for_the_drawing = boxed(column(preparing, self.classes, spacing=px(4)))
        rest = boxed(column(self._for_the_drawing))
        top = row(self._left, right, spacing=px(14), stretch=(0, 1))
        self.setLayout(
            column(top, rest, self.gallery, spacing=px(6), margin=px(8), stretch=(0, 0, 1))
        )
        self.controls = [self.clear_button, rest, *self.gallery.controls]
        keep_focus_on_click(self)
        HiddenFromAudience(self.controller, rest)

    def hide_controls(self) -> None:
        super().hide_controls()
        self._exported = True
        self.gallery.hide_controls()

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = round(min(0.54 * self.width(), 0.39 * self.height()))
        self.pad.setFixedSize(side, side)
        self._left.setFixedWidth(side)
        self._follow_options()

    def _on_shift(self, pixels: int) -> None:
        self.controller.view.choose(shift=pixels)

    def _follow_options(self) -> None:
        options = self.controller.view.options
        short = self.height() < theme().px(_ROOM_FOR_ALL)
        self._for_the_drawing.setVisible(not (shows_matrix(options) and short))
        self.shift.setValue(options.shift)
        selected = self.controller.selection.row
        self.shift.setEnabled(follows_drawing(options, selected))
        self.centring.setEnabled(selected is None and options.phase is None)
        shift = f"{options.shift:+d}".replace("-", "−") if options.shift else "0"
        self._shift_text.setText(_("Shift: {pixels}").format(pixels=shift), shift)

    @property
    def _follows_drawing(self) -> bool:
        return follows_drawing(self.controller.view.options, self.controller.selection.row)

    def _follow_the_pen(self) -> None:
        """One picture's pass is quick, and the next frame may wait for thousands to be scored."""
        if self._frame and self._follows_drawing:
            drawing = followed_picture(self._frame, DRAWING, self.controller.view.options)
            self._show_followed(self._frame, drawing)

    def detach(self) -> None:
        super().detach()
        self._frame = None

    def request(self) -> Compute:
        controller, options = self.controller, self.controller.view.options
        run, selected = controller.run, controller.selection.row
        chosen = (options.gallery, options.gallery_cell, options.gallery_set, selected, run.dataset)
        lists = not self._pace.waits(controller.clock.playing and chosen == self._listed_for)
        self._listed_for = chosen
        return partial(_compute, selected, options, lists)

    def draw(self, frame: Frame, computed: _Computed | None) -> None:
        if computed is None:
            return
        self._frame = frame
        phase = self.controller.view.options.phase
        if self._follows_drawing:
            self._follow_the_pen()
        elif phase or self.controller.selection.row is not None or self._exported:
            self._show_followed(frame, computed.followed)
        else:  # the pad waits for a drawing
            self._show_followed(frame, None)
        if computed.gallery:
            self.gallery.show_view(computed.gallery)

    def _show_followed(self, frame: Frame, followed: FollowedPicture | None) -> None:
        dataset = frame.problem.dataset
        assert dataset.picture
        pixels = followed.pixels if followed else np.zeros(dataset.picture.shape)
        image = picture_image(pixels, dataset.picture)
        of_the_data = followed is not None and followed.row != DRAWING
        self.input.show_image(image)
        digits = all(name.isdecimal() for name in dataset.class_names) and not dataset.drawn.all()
        invitation = _("Draw a digit here.") if digits else _("Draw here.")
        self.pad.show_picture(image if of_the_data else None, invitation)
        if followed and of_the_data:
            _number, class_name = followed.name.split(" · ", 1)
            self.title.setText(followed.name, class_name)
        elif followed and self._exported:
            self.title.setText(followed.name)
        else:
            self.title.setText(_("Draw a digit") if digits else _("Draw"))
        self.clear_button.setEnabled(followed is not None)
        self.bars.show_reading(_reading(frame, followed))
