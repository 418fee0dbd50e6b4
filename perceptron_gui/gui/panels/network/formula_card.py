"""The one formula under the diagram, with the numbers put in."""

import re

from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.analysis.explain.explanation import Phase
from perceptron_gui.analysis.explain.formulas import PointFormulas
from perceptron_gui.analysis.explain.notation import NEARLY_ZERO, Line, Notation
from perceptron_gui.analysis.explain.phases import key_formulas
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.typeset import typeset
from perceptron_gui.gui.kit.widgets import rich_tip
from perceptron_gui.gui.panels.network.lines import phase_colour
from perceptron_gui.gui.state.view_options import Part
from perceptron_gui.i18n import N_, _

Piece = tuple[str, str, bool]  # text, colour, and whether it is bold
_SYMBOLS, _NUMBERS, _REMARK = 15, 16, 14  # pixels of type
_LEAST_NUMBERS = 14  # rather than smaller numbers, a sum shows fewer terms
_SMALLEST = 9
_LINE, _MARGIN = 22, 10
_LONGEST = 400  # letters; more than any screen holds
_TERMS = (8, 4, 3, 2, 1)  # of a sum: as many as fit
_SIGNS = {
    " + [": N_("A number in [ ] stands for the other terms, added up."),
    NEARLY_ZERO: N_("≈ 0 differs from 0 only by round-off. “All digits” shows its value."),
    "μ": N_("μ and σ are the mean and the standard deviation of the training points."),
}


class FormulaCard(QWidget):
    """In symbols, in numbers, and the line that goes with them."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: list[list[Piece]] = []
        self._shown: tuple[PointFormulas, Phase | None, Part | None] | None = None
        self.zoom, self._number_lines = 0.0, 0
        self.set_size(theme().scale, 1)

    def set_size(self, zoom: float, number_lines: int) -> None:
        if (zoom, number_lines) != (self.zoom, self._number_lines):
            self.zoom, self._number_lines = zoom, number_lines
            self.setFixedHeight(round(((2 + number_lines) * _LINE + 4) * zoom))

    def text(self) -> str:
        return "\n".join("".join(piece[0] for piece in line) for line in self._lines)

    def show_remark(self, text: str) -> None:
        self._shown = None
        self._set_lines([[], [(text, theme().muted, False)], []])

    def show_formulas(self, f: PointFormulas, phase: Phase | None, part: Part | None) -> None:
        self._shown, t = (f, phase, part), theme()
        for terms in _TERMS:
            n = f.notation._replace(terms=terms)
            main, second = key_formulas(PointFormulas(f.update, f.point, n), phase, part)
            value = n.number(main.value)
            numbers = f"= {main.numbers} = " if main.numbers not in ("", value) else "= "
            numbers = numbers.removesuffix("= ") if value == NEARLY_ZERO else numbers
            rest = "  " + _("[ ] = the other terms") if " + [" in main.numbers else ""
            lines = [
                [
                    (" = ".join(filter(None, main[:2])), t.ink, False),
                    ("    " + rest, t.muted, False),
                ][: 1 + bool(rest)],
                *self._wrapped(numbers, value, phase_colour(t, phase or "forward")),
                _in_one_line(second, n),
            ]
            numbers_fit = all(self._fits(line, _LEAST_NUMBERS) for line in lines[1:-1])
            if numbers_fit and (isinstance(second, str) or self._fits(lines[-1])):
                break
        if isinstance(second, str) and len(second) > _LONGEST:  # before it is measured at all
            second = second[:_LONGEST]
            lines[-1] = _in_one_line(second, n)
        while isinstance(second, str) and not self._fits(lines[-1]) and " " in second:
            second = re.sub(r" [+−] [^+−]*$| [^ ]*$", "", second, count=1)  # a term, or a word
            lines[-1] = _in_one_line(second + " …", n)
        self._set_lines(lines)

    def _wrapped(self, numbers: str, value: str, colour: str) -> list[list[Piece]]:
        """On one line, or on two that part at the plus sign nearest to the middle."""
        result = (value, theme().ink, True)
        whole = [("  " + numbers, colour, False), result]
        breaks = [found.start() for found in re.finditer(r" \+ ", numbers)]
        if self._number_lines == 1 or not breaks or self._fits(whole, _NUMBERS):
            return [whole]
        at = min(breaks, key=lambda each: abs(2 * each - len(numbers) - len(value)))
        first, second = "  " + numbers[:at], "    " + numbers[at:]
        return [[(first, colour, False)], [(second, colour, False), result]]

    def _set_lines(self, lines: list[list[Piece]]) -> None:
        if lines != self._lines:
            self._lines = lines
            self.setAccessibleName(self.text())
            notes = [_(note) for sign, note in _SIGNS.items() if sign in self.text()]
            self.setToolTip(rich_tip(*self.text().splitlines(), *notes))
            self.update()

    @property
    def _room(self) -> float:
        return self.width() - 2 * _MARGIN * self.zoom

    def _fits(self, line: list[Piece], size: int = 11) -> bool:
        return self._width(line, round(size * self.zoom)) <= self._room

    def _fitting_size(self, line: list[Piece], size: int) -> int:
        while size > _SMALLEST and (width := self._width(line, size)) > self._room:
            size = max(_SMALLEST, min(size - 1, int(size * self._room / width) + 1))
        return size

    def sizes(self) -> list[int]:
        """Of each line's type. No line is larger than those with the numbers in."""
        symbols, *numbers, remark = self._lines
        size = min(self._fitting_size(line, round(_NUMBERS * self.zoom)) for line in numbers)
        first = self._fitting_size(symbols, min(size, round(_SYMBOLS * self.zoom)))
        last = self._fitting_size(remark, min(size, round(_REMARK * self.zoom)))
        return [first, *[size] * len(numbers), last]

    def _width(self, line: list[Piece], size: int) -> float:
        return sum(typeset(text, size, bold).width for text, _colour, bold in line)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._shown:
            self.show_formulas(*self._shown)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._lines:
            return
        pitch = (self.height() - 4 * self.zoom) / len(self._lines)
        with QPainter(self) as painter:
            for k, (line, size) in enumerate(zip(self._lines, self.sizes(), strict=True)):
                x = _MARGIN * self.zoom
                for text, colour, bold in line:
                    painter.setPen(QColor(colour))
                    piece = typeset(text, size, bold)
                    piece.draw(painter, x, (k + 0.5) * pitch + 0.4 * _LINE * self.zoom)
                    x += piece.width


def _in_one_line(line: Line, n: Notation) -> list[Piece]:
    t = theme()
    if isinstance(line, str):
        return [(line, t.muted, False)]
    value = n.number(line.value)
    return [(n.text(line).removesuffix(value), t.muted, False), (value, t.ink, True)]
