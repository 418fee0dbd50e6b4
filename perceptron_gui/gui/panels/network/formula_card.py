"""The one formula under the diagram, with the numbers put in."""

import re
from typing import NamedTuple

from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.analysis.explain.explanation import Phase
from perceptron_gui.analysis.explain.formulas import PointFormulas
from perceptron_gui.analysis.explain.notation import NEARLY_ZERO, Formula, Line, Notation
from perceptron_gui.analysis.explain.phases import key_formulas
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.typeset import typeset
from perceptron_gui.gui.kit.widgets import rich_tip
from perceptron_gui.gui.panels.network.lines import phase_colour
from perceptron_gui.gui.state.view_options import Part
from perceptron_gui.i18n import N_, _

# Pixels of type, for each kind of line.
_SYMBOLS = 15
_NUMBERS = 16
_REMARK = 14
_LEAST_NUMBERS = 14  # rather than smaller numbers, a sum shows fewer terms
_LEAST_REMARK = 11
_SMALLEST = 9

_LINE = 22  # pixels of height
_MARGIN = 10
_LONGEST = 400  # letters; more than any screen holds
_TERMS = (8, 4, 3, 2, 1)  # of a sum: as many as fit
_OTHER_TERMS = " + ["  # begins the number that stands for the terms that are left out
_LAST_TERM_OR_WORD = re.compile(r" [+−] [^+−]*$| [^ ]*$")
_SIGNS = {
    _OTHER_TERMS: N_("A number in [ ] stands for the other terms, added up."),
    NEARLY_ZERO: N_("≈ 0 differs from 0 only by round-off. “All digits” shows its value."),
    "μ": N_("μ and σ are the mean and the standard deviation of the training points."),
}


class Piece(NamedTuple):
    """Of a line."""

    text: str
    colour: str
    bold: bool = False


class FormulaCard(QWidget):
    """In symbols, in numbers, and the line that goes with them."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: list[list[Piece]] = []
        self._shown: tuple[PointFormulas, Phase | None, Part | None] | None = None
        self.zoom = 0.0
        self._number_lines = 0
        self.set_size(theme().scale, 1)

    def set_size(self, zoom: float, number_lines: int) -> None:
        if (zoom, number_lines) != (self.zoom, self._number_lines):
            self.zoom, self._number_lines = zoom, number_lines
            self.setFixedHeight(round(((2 + number_lines) * _LINE + 4) * zoom))

    def text(self) -> str:
        return "\n".join("".join(piece.text for piece in line) for line in self._lines)

    def show_remark(self, text: str) -> None:
        self._shown = None
        self._set_lines([[], [Piece(text, theme().muted)], []])

    def show_formulas(self, f: PointFormulas, phase: Phase | None, part: Part | None) -> None:
        """With as many terms of a sum as have room."""
        self._shown = (f, phase, part)
        colour = phase_colour(theme(), phase or "forward")
        for terms in _TERMS:
            notation = f.notation._replace(terms=terms)
            main, second = key_formulas(PointFormulas(f.update, f.point, notation), phase, part)
            numbers = self._in_numbers(main, notation.result(main), colour)
            last = _in_one_line(second, notation)
            numbers_fit = all(self._fits(line, _LEAST_NUMBERS) for line in numbers)
            if numbers_fit and (isinstance(second, str) or self._fits(last, _LEAST_REMARK)):
                break
        if isinstance(second, str):
            last = self._cut_to_fit(second)
        self._set_lines([_in_symbols(main), *numbers, last])

    def _cut_to_fit(self, remark: str) -> list[Piece]:
        remark = remark[:_LONGEST]  # before it is measured at all
        line = [Piece(remark, theme().muted)]
        while not self._fits(line, _LEAST_REMARK) and " " in remark:
            remark = _LAST_TERM_OR_WORD.sub("", remark, count=1)
            line = [Piece(f"{remark} …", theme().muted)]
        return line

    def _in_numbers(self, formula: Formula, value: str, colour: str) -> list[list[Piece]]:
        """On one line, or on two that part at the plus sign nearest to the middle."""
        numbers = "" if formula.numbers in ("", value) else f"= {formula.numbers} "
        if value != NEARLY_ZERO:  # which has a sign of its own
            numbers += "= "
        result = Piece(value, theme().ink, bold=True)
        whole = [Piece("  " + numbers, colour), result]
        breaks = [found.start() for found in re.finditer(r" \+ ", numbers)]
        if self._number_lines == 1 or not breaks or self._fits(whole, _NUMBERS):
            return [whole]
        middle = (len(numbers) + len(value)) / 2
        at = min(breaks, key=lambda place: abs(place - middle))
        return [
            [Piece("  " + numbers[:at], colour)],
            [Piece("    " + numbers[at:], colour), result],
        ]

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

    def _fits(self, line: list[Piece], size: int) -> bool:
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
        return sum(typeset(piece.text, size, piece.bold).width for piece in line)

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


def _in_symbols(formula: Formula) -> list[Piece]:
    t = theme()
    text = f"{formula.name} = {formula.symbols}" if formula.symbols else formula.name
    line = [Piece(text, t.ink)]
    if _OTHER_TERMS in formula.numbers:
        line.append(Piece("      " + _("[ ] = the other terms"), t.muted))
    return line


def _in_one_line(line: Line, notation: Notation) -> list[Piece]:
    t = theme()
    if isinstance(line, str):
        return [Piece(line, t.muted)]
    value = notation.result(line)
    working = notation.text(line).removesuffix(value)
    return [Piece(working, t.muted), Piece(value, t.ink, bold=True)]
