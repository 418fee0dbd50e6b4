"""A legend that takes as many lines as it needs."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.gui.kit.widgets import LegendEntry, Readout, column


class Legend(QWidget):
    def __init__(self, colour: str | None = None) -> None:
        super().__init__()
        self.entries: Sequence[LegendEntry] = ()
        self._widest: Sequence[LegendEntry] = ()
        self._colour, self.lines = colour, [Readout(colour)]
        self._column = column(*self.lines, spacing=0)
        self.setLayout(self._column)

    def line_starts(self, entries: Sequence[LegendEntry]) -> list[int]:
        starts: list[int] = []
        for k in range(len(entries)):
            if not k or self.lines[0].width_of(entries[starts[-1] : k + 1]) > self.width():
                starts.append(k)
        return starts

    def set_entries(
        self, entries: Sequence[LegendEntry], widest: Sequence[LegendEntry] = ()
    ) -> None:
        """The lines break as they would for `widest`, so that changing numbers hold still."""
        self.entries, self._widest = entries, widest
        starts = self.line_starts(widest or entries)
        packed = [entries[start:end] for start, end in pairwise([*starts, len(entries)])]
        while len(self.lines) < len(packed):
            self.lines.append(Readout(self._colour))
            self._column.addWidget(self.lines[-1])
        for k, line in enumerate(self.lines):
            line.set_entries(packed[k] if k < len(packed) else [])
            line.setVisible(k < len(packed))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.set_entries(self.entries, self._widest)
