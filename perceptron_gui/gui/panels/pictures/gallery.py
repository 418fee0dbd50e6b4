"""The mistakes, all pictures, and the confusion matrix that filters them."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from perceptron_gui.gui.kit.tab_row import Tab, TabRow
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import Readout, attach_menu, boxed, column, row, tool_button
from perceptron_gui.gui.panels.pictures.grid import PictureGrid
from perceptron_gui.gui.panels.pictures.listing import GalleryView
from perceptron_gui.gui.panels.pictures.matrix import ConfusionMatrix
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.view_options import GalleryPage, PictureSet, ViewOptions
from perceptron_gui.i18n import N_, _

SET_TITLES: dict[PictureSet, str] = {
    "validation": N_("Validation pictures"),
    "training": N_("Training pictures"),
    "test": N_("Test pictures"),
}


def shows_matrix(options: ViewOptions) -> bool:
    """A chosen cell's pictures take the matrix's place."""
    return options.gallery == "matrix" and not options.gallery_cell


class Gallery(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.tabs = TabRow("phase")
        self.summary = Readout(theme().muted)
        self.grid = PictureGrid()
        self.matrix = ConfusionMatrix()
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
        self._pages.setCurrentWidget(self.matrix if shows_matrix(options) else self.grid)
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
