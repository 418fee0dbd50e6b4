"""Formulas set as in a book. Text such as δ₁⁽²⁾ gets real, stacked subscripts and superscripts."""

import re
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

_LOW = "₀₁₂₃₄₅₆₇₈₉"
_HIGH = "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾⁻"
_PLAIN = str.maketrans(_LOW + _HIGH, "01234567890123456789()−")
# Plain text, then any subscript, and then any superscript.
_SCRIPTS = re.compile(f"([^{_LOW}{_HIGH}]*)([{_LOW}]+(?:,[{_LOW}]+)?)?([{_HIGH}]*)")
# As shares of the font's size.
_SCRIPT_SIZE = 0.72
_DROP = 0.24
_RISE = 0.4


class Typeset(NamedTuple):
    pieces: list[tuple[float, float, QFont, str]]  # x, y from the baseline, font and text
    width: float

    def draw(self, painter: QPainter, x: float, baseline: float) -> None:
        for dx, dy, font, text in self.pieces:
            painter.setFont(font)
            painter.drawText(QPointF(x + dx, baseline + dy), text)


@lru_cache(maxsize=64)
def _font(size: int, bold: bool) -> tuple[QFont, QFontMetricsF]:
    font = QFont()
    font.setPixelSize(size)
    font.setBold(bold)
    return font, QFontMetricsF(font)


@lru_cache(maxsize=1024)
def typeset(text: str, size: int, bold: bool = False) -> Typeset:
    """`size` is the font's, in pixels."""
    font, metrics = _font(size, bold)
    small, small_metrics = _font(max(8, round(size * _SCRIPT_SIZE)), bold)
    pieces = []
    x = 0.0
    for base, low, high in _SCRIPTS.findall(text):
        if base:
            pieces.append((x, 0.0, font, base))
            x += metrics.horizontalAdvance(base)
        low, high = low.translate(_PLAIN), high.translate(_PLAIN)
        if low and high and not high.startswith("("):  # a power follows the index
            pieces.append((x, _DROP * size, small, low))
            x += small_metrics.horizontalAdvance(low)
            low = ""
        scripts = [(dy * size, each) for dy, each in ((_DROP, low), (-_RISE, high)) if each]
        pieces += [(x, dy, small, each) for dy, each in scripts]
        x += max((small_metrics.horizontalAdvance(each) for _dy, each in scripts), default=0)
    return Typeset(pieces, x)


def scripts_as_html(text: str) -> str:
    """The same for rich text, which sets them side by side."""

    def tagged(found: re.Match[str]) -> str:
        tags = (("sub", found[2]), ("sup", found[3]))
        return found[1] + "".join(f"<{t}>{s.translate(_PLAIN)}</{t}>" for t, s in tags if s)

    return _SCRIPTS.sub(tagged, text)
