"""Pictures and weights as images. Making one is safe on any thread."""

from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.pictures import PictureFormat
from perceptron_gui.gui.kit.colours import blend, shades_of
from perceptron_gui.gui.kit.items import as_image
from perceptron_gui.gui.kit.theme import Theme, faded, theme

_SHADES = 64


@lru_cache(maxsize=4)
def _inks(t: Theme) -> Any:
    return blend(t.paper, t.ink, np.linspace(0, 1, _SHADES))


@lru_cache(maxsize=4)
def _signs(t: Theme) -> Any:
    negative, positive = (shades_of(t, label, _SHADES + 1) for label in (0, 1))
    return np.concatenate([negative[:0:-1], positive])


def ink_image(pixels: Floats) -> QImage:
    """(height, width) from 0 for paper to 1 for ink."""
    return as_image(_inks(theme())[np.rint(pixels.clip(0, 1) * (_SHADES - 1)).astype(np.intp)])


def picture_image(pixels: Floats, form: PictureFormat) -> QImage:
    """In a photograph, high values are light, whatever the colour of the theme's ink."""
    is_photograph = form.fill is None
    return ink_image(1 - pixels if is_photograph and not theme().dark else pixels)


@np.errstate(all="ignore")
def signed_image(shares: Floats) -> QImage:
    """(height, width) from −1, blue, to 1, orange."""
    shades = np.nan_to_num(shares).clip(-1, 1) * _SHADES + (_SHADES + 0.5)
    return as_image(_signs(theme()).take(shades.astype(np.intp)))


def draw_picture(painter: QPainter, image: QImage, box: QRectF) -> QRectF:
    """As large as fits, in its own proportions and with sharp pixels. Returns where it stands."""
    place = QRectF(0, 0, image.width(), image.height())
    place.setSize(place.size().scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio))
    place.moveCenter(box.center())
    place = QRectF(place.toRect())
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, place.width() < image.width())
    painter.drawImage(place, image)
    painter.setPen(theme().pen(faded(theme().muted, 0.45)))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(place)
    painter.restore()
    return place
