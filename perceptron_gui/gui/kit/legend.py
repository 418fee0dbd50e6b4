"""A legend that takes as many lines as it needs."""

from collections.abc import Sequence

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import LegendEntry, Readout, column


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[LegendEntry] = ()
        self._lines = [Readout(theme().muted)]
        self._column = column(*self._lines, spacing=0)
        self.setLayout(self._column)

    def set_entries(self, entries: Sequence[LegendEntry]) -> None:
        self.entries = entries
        packed: list[list[LegendEntry]] = []
        for entry in entries:
            if packed and self._lines[0].width_of([*packed[-1], entry]) <= self.width():
                packed[-1].append(entry)
            else:
                packed.append([entry])
        while len(self._lines) < len(packed):
            self._lines.append(Readout(theme().muted))
            self._column.addWidget(self._lines[-1])
        for k, line in enumerate(self._lines):
            line.set_entries(packed[k] if k < len(packed) else [])
            line.setVisible(k < len(packed))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.set_entries(self.entries)
