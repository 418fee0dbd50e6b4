"""The table of predictions, with each picture as the network gets it."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyleOptionViewItem

from perceptron_gui.core.pictures import INK
from perceptron_gui.files.predicting.predictions import Field, Predictions
from perceptron_gui.gui.kit.pixel_images import draw_picture, picture_image
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.panel_parts.table import LEFT, CellDelegate, Index, LazyTable
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _

_PICTURE_ROW = 46  # pixels
_LONGEST_TEXT = 40  # characters of an ID or a class on screen


class PredictionTable(LazyTable):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, _("Predictions"), alignment=LEFT)
        self.predictions: Predictions | None = None
        self.horizontalHeader().setStretchLastSection(True)
        if controller.run.dataset.picture:
            self.setItemDelegateForColumn(0, _PictureDelegate(self))
            self.verticalHeader().setDefaultSectionSize(theme().px(_PICTURE_ROW))

    def show_predictions(self, predictions: Predictions) -> None:
        self.predictions = predictions
        lines, dataset = predictions.lines, predictions.dataset
        columns = predictions.columns(_)
        if dataset.picture:
            columns.insert(0, Field(_("input"), [None] * len(lines)))
        last = len(columns) - 1
        first_class = last - len(dataset.classes)
        tint = QColor(theme().tint)

        def cell(row: int, column: int) -> str:
            text = columns[column].text(row)
            if column < last and len(text) > _LONGEST_TEXT:
                return "…" + text[-_LONGEST_TEXT:]
            return text

        def shade(row: int, column: int) -> QColor | None:
            """The predicted class's probability stands out."""
            is_class = first_class <= column < last and not lines[row].reason
            if is_class and dataset.classes[column - first_class] == lines[row].prediction:
                return tint
            return None

        self.shade = shade
        self.in_full = lambda row, column: columns[column]._replace(digits=None).text(row)
        self.show_cells([each.title for each in columns], len(lines), cell)
        self.choose(None)
        self.scrollToTop()


class _PictureDelegate(CellDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        table = self.parent()
        assert isinstance(table, PredictionTable)
        if not table.predictions:
            return
        picture = table.predictions.lines[index.row()].picture
        form = table.predictions.dataset.picture
        if picture is not None and form:
            room = QRectF(option.rect).adjusted(2, 2, -2, -3)
            draw_picture(painter, picture_image(picture / INK, form), room)
