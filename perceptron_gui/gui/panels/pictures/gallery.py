"""The mistakes, all pictures, and the confusion matrix that filters them."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from perceptron_gui.analysis.boundary.confusion import confusion_matrix
from perceptron_gui.analysis.mistakes import worst_first
from perceptron_gui.core.arrays import Ints
from perceptron_gui.gui.kit.tab_row import Tab, TabRow
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import Readout, attach_menu, boxed, column, row, tool_button
from perceptron_gui.gui.panels.pictures.grid import Listed, PictureGrid
from perceptron_gui.gui.panels.pictures.matrix import ConfusionMatrix
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import GalleryPage, PictureSet, ViewOptions
from perceptron_gui.i18n import N_, _

SET_TITLES: dict[PictureSet, str] = {
    "validation": N_("Validation pictures"),
    "training": N_("Training pictures"),
    "test": N_("Test pictures"),
}


class GalleryView(NamedTuple):
    listed: Listed
    counts: Ints  # the confusion matrix
    shown_set: PictureSet
    sets: list[PictureSet]  # that have pictures
    summary: list[str]  # longest first


def gallery_view(options: ViewOptions, frame: Frame) -> GalleryView:
    problem, dataset = frame.problem, frame.problem.dataset
    samples = {"validation": problem.validation, "training": problem.training, "test": problem.test}
    sets = [name for name in SET_TITLES if len(samples[name].rows)]
    if not options.validation:  # they are hidden until the teacher reveals them
        sets = [name for name in sets if name == "training"]
    shown_set = options.gallery_set
    if shown_set not in sets:
        shown_set = sets[0] if sets else "training"
    rows = samples[shown_set].rows
    labels, predicted = dataset.labels[rows], frame.predicted[rows]
    counts = confusion_matrix(labels, predicted, len(dataset.classes))
    undecided = not len(rows) or problem.classification.undecided(frame.outcome.sums[rows[:200]])
    order = partial(
        worst_first,
        z=frame.outcome.sums,
        labels=dataset.labels,
        threshold=problem.network.output.threshold,
    )
    cell, notice = options.gallery_cell, ""
    if not len(rows):
        listed, summary = rows, [""]
        notice = _("Draw a symbol, and add it to a class. About ten of each class are enough.")
    elif cell and max(cell) < len(dataset.classes):
        listed = order(rows[(labels == cell[0]) & (predicted == cell[1])])
        text = _("Class {true}, read as {predicted}: {count:,}")
        true_name, predicted_name = (dataset.class_names[k] for k in cell)
        whole = text.format(true=true_name, predicted=predicted_name, count=len(listed))
        summary = [whole, f"{true_name} → {predicted_name}: {len(listed):,}"]
    elif options.gallery == "all":
        drawn = dataset.drawn[rows]  # the newest drawing comes first
        listed = np.concatenate([rows[drawn][::-1], rows[~drawn]])
        summary = [_("Pictures: {count:,}").format(count=len(rows))]
    elif undecided:
        listed, summary = (
            rows,
            [_("The network has not learned yet. Press Play."), _("Press Play to train.")],
        )
    else:
        listed = order(rows[labels != predicted])
        texts = [_("{wrong:,} of {count:,} are wrong.")]
        if options.gallery == "mistakes" and len(listed) > 1:
            texts.insert(0, _("{wrong:,} of {count:,} are wrong, worst first."))
        summary = [text.format(wrong=len(listed), count=len(rows)) for text in texts]
        notice = _("Every one of these pictures is read right.")
    pictures = Listed(dataset, listed, None if undecided else frame.predicted, notice)
    return GalleryView(pictures, counts, shown_set, sets, summary)


class Gallery(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.tabs, self.summary = TabRow("phase"), Readout(theme().muted)
        self.grid, self.matrix = PictureGrid(), ConfusionMatrix()
        self.set_button = tool_button("", _("Which pictures to show."), role="fold")
        self._set_menu = attach_menu(self.set_button)
        self._sets: list[PictureSet] = []
        self.all_button = tool_button(
            _("Back to the confusion matrix"), "", self._unfilter, symbol="close", role="stepper"
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(self.grid)
        self._pages.addWidget(self.matrix)
        self.controls = [self.tabs, self.all_button]
        note = boxed(row(self.all_button, self.summary, self.set_button, spacing=4))
        note.setFixedHeight(theme().px(22))
        self.setLayout(column(self.tabs, note, self._pages, spacing=2, stretch=(0, 0, 1)))
        self.tabs.chosen.connect(self._choose_page)
        self.grid.chosen.connect(self._choose_picture)
        self.grid.removed.connect(self._remove_picture)
        self.matrix.chosen.connect(self._filter)
        controller.view.changed.connect(self._follow)
        self._follow()

    def show_view(self, view: GalleryView) -> None:
        dataset = view.listed.dataset
        self.grid.show_pictures(view.listed, self._controller.selection.row_in(dataset))
        self.matrix.show_counts(view.counts, dataset.class_names)
        self.summary.setText(*view.summary)
        self.set_button.setText(_(SET_TITLES[view.shown_set]) + " ▾")
        self.set_button.setVisible(bool(view.sets))
        if view.sets != self._sets:
            self._sets = view.sets
            self._set_menu.clear()
            for name in view.sets:
                choose = partial(self._controller.view.choose, gallery_set=name)
                self._set_menu.addAction(_(SET_TITLES[name]), choose)

    def hide_controls(self) -> None:
        """For an exported picture. The button still says which pictures these are."""
        self.grid.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.set_button.setText(self.set_button.text().removesuffix(" ▾"))

    def _follow(self) -> None:
        options = self._controller.view.options
        tabs = [
            Tab(
                "mistakes",
                _("Wrongly read"),
                _("The pictures that the network reads wrongly."),
                "alert",
            ),
            Tab("all", _("All pictures"), _("Click one to follow it in every view."), "grid"),
            Tab("matrix", _("Confusion matrix"), _("Which classes are taken for which."), "table"),
        ]
        self.tabs.show_tabs(tabs, options.gallery)
        shows_matrix = options.gallery == "matrix" and not options.gallery_cell
        self._pages.setCurrentWidget(self.matrix if shows_matrix else self.grid)
        self.all_button.setVisible(options.gallery_cell is not None)

    def _choose_page(self, page: GalleryPage) -> None:
        self._controller.view.choose(gallery=page, gallery_cell=None)
        self.grid.verticalScrollBar().setValue(0)

    def _filter(self, true: int, predicted: int) -> None:
        self._controller.view.choose(gallery_cell=(true, predicted))
        self.grid.verticalScrollBar().setValue(0)

    def _unfilter(self) -> None:
        self._controller.view.choose(gallery_cell=None)

    def _choose_picture(self, number: int | None) -> None:
        if self.grid.listed:
            self._controller.selection.choose(number, self.grid.listed.dataset)

    def _remove_picture(self) -> None:
        self._controller.remove_selected()
