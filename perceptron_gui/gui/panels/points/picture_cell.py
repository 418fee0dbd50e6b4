"""The cell that stands in the place of a picture's hundreds of columns."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyleOptionViewItem

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.pictures import INK
from perceptron_gui.gui.kit.pixel_images import draw_picture, picture_image
from perceptron_gui.gui.panel_parts.table import CellDelegate, Index

ROW_HEIGHT = 34  # pixels


class PictureDelegate(CellDelegate):
    dataset: Dataset | None = None

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if self.dataset and self.dataset.picture and index.row() < len(self.dataset):
            image = picture_image(self.dataset.pictures_at(index.row()) / INK, self.dataset.picture)
            draw_picture(painter, image, QRectF(option.rect).adjusted(2, 2, -2, -2))
