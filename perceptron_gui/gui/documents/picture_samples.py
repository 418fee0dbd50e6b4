"""A few pictures of each class, with its name and its number of pictures."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.pictures import INK
from perceptron_gui.gui.kit.pixel_images import draw_picture, picture_image
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import explain
from perceptron_gui.i18n import _

_MOST = 24  # pictures of a class
_LARGEST = 64  # pixels of the screen, for a picture's longer side
_GAP = 3


class Samples(NamedTuple):
    name: str
    total: int
    images: list[QImage]


class PictureSamples(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.classes: list[Samples] = []
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_dataset(self, dataset: Dataset) -> None:
        assert dataset.picture
        self.classes = []
        for label, name in enumerate(dataset.class_names):
            rows = np.flatnonzero((dataset.labels == label) & ~dataset.testing)
            pictures = dataset.pictures_at(rows[:_MOST]) / INK
            images = [picture_image(each, dataset.picture) for each in pictures]
            self.classes.append(Samples(name, len(rows), images))
        counts = ", ".join(f"{each.name} ({each.total:,})" for each in self.classes)
        explain(self, _("The first pictures of each class, as the network gets them"), counts)
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(theme().px(200), theme().px(180))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.classes:
            return
        gap = theme().px(_GAP)
        metrics = self.fontMetrics()
        pitch = min(self.height() // len(self.classes), theme().px(_LARGEST) + gap)
        names = min(max(metrics.horizontalAdvance(c.name) for c in self.classes), self.width() // 4)
        counts = max(metrics.horizontalAdvance(f"({each.total:,})") for each in self.classes)
        left = names + counts + 6 * gap
        fitting = (self.width() - left + gap) // max(1, pitch)
        with QPainter(self) as painter:
            for k, (name, total, images) in enumerate(self.classes):
                line = QRect(0, k * pitch, left - 3 * gap, pitch - gap)
                flags = Qt.AlignmentFlag
                painter.setPen(QColor(theme().ink))
                name = metrics.elidedText(name, Qt.TextElideMode.ElideRight, names + 1)
                painter.drawText(line, flags.AlignVCenter, name)
                painter.setPen(QColor(theme().muted))
                painter.drawText(line, flags.AlignVCenter | flags.AlignRight, f"({total:,})")
                for place, image in enumerate(images[:fitting]):
                    room = QRectF(left + place * pitch, line.top(), line.height(), line.height())
                    draw_picture(painter, image, room)
