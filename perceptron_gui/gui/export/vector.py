"""Widgets as SVG.

Qt's generator misplaces the clipping of any widget that is not at the origin, and lets children
spill out of their parents. So each widget is drawn alone, and the pieces are placed here.
"""

import html
import re
from collections.abc import Callable, Iterator

from PySide6.QtCore import QBuffer, QPoint, QRect, QSize
from PySide6.QtGui import QPainter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_EMPTY_GROUP = re.compile(r"<g\b[^>]*>\s*</g>\s*")


class Drawing:
    def __init__(self, size: QSize, dots_per_inch: int) -> None:
        self._size = size
        self._resolution = dots_per_inch
        self._pieces: list[str] = []

    def add(self, paint: Callable[[QPainter], None], place: QRect, visible: QRect) -> None:
        """What `paint` draws from the origin, moved to `place` and cut to `visible`."""
        buffer = QBuffer()
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # Tiny SVG cannot clip
        generator.setOutputDevice(buffer)
        generator.setResolution(self._resolution)
        generator.setSize(place.size())
        with QPainter(generator) as painter:
            paint(painter)
        text = bytes(buffer.data().data()).decode(errors="replace")
        body = text[text.index("<defs>") : text.rindex("</svg>")]
        removed = 1
        while removed:
            body, removed = _EMPTY_GROUP.subn("", body)
        if "<g" not in body:
            return
        name = f"p{len(self._pieces)}"
        # Qt escapes the quotation marks in text, so these can only be attributes.
        body = re.sub(r'( id="|="url\(#|href="#)', rf"\1{name}-", body)
        body = re.sub(r'(font-family="[^"]*)', r"\1, sans-serif", body)
        x, y, width, height = visible.x(), visible.y(), visible.width(), visible.height()
        self._pieces.append(
            f'<defs><clipPath id="{name}">'  # outside <defs>, Qt's viewer would paint it black
            f'<rect x="{x}" y="{y}" width="{width}" height="{height}"/></clipPath></defs>\n'
            f'<g clip-path="url(#{name})">'
            f'<g transform="translate({place.x()} {place.y()})">\n{body}</g></g>\n'
        )

    def add_widget(self, widget: QWidget, corner: QPoint) -> None:
        """With its children."""
        for part, place, visible in _parts(widget, corner, QRect(corner, widget.size())):
            self.add(_painting(part), place, visible)

    def to_bytes(self, title: str) -> bytes:
        width, height = self._size.width(), self._size.height()
        text = (
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'version="1.1" width="{width}" height="{height}" viewBox="0 0 {width} {height}">\n'
            f"<title>{html.escape(title)}</title>\n{''.join(self._pieces)}</svg>\n"
        )
        return _NOT_XML.sub("\ufffd", text).encode()


def _painting(widget: QWidget) -> Callable[[QPainter], None]:
    alone = QWidget.RenderFlag(0)  # QWidget's own `render`, which graphics views hide with theirs
    return lambda painter: QWidget.render(widget, painter, QPoint(), QRegion(), alone)


def _parts(widget: QWidget, corner: QPoint, room: QRect) -> Iterator[tuple[QWidget, QRect, QRect]]:
    """From back to front: each widget, its place, and the part of it that its parents show."""
    place = QRect(corner, widget.size())
    if not (visible := place.intersected(room)).isEmpty():
        yield widget, place, visible
        for child in widget.children():
            if isinstance(child, QWidget) and not child.isHidden() and not child.isWindow():
                yield from _parts(child, corner + child.pos(), visible)
