"""The one point that every view follows."""

from PySide6.QtCore import QObject, Signal

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.gui.state.clock import Clock


class Selection(QObject):
    changed = Signal()

    def __init__(self, clock: Clock) -> None:
        super().__init__(clock)
        self._clock = clock
        self._chosen: tuple[Dataset, int] | None = None

    @property
    def row(self) -> int | None:
        """Among the points at the position, which differ from the newest when rewound."""
        return self.row_in(self._clock.run.points_now)

    def row_in(self, dataset: Dataset) -> int | None:
        if self._chosen is None:
            return None
        chosen_in, row = self._chosen
        return row if chosen_in is dataset else chosen_in.row_in(dataset, row)

    def choose(self, row: int | None, among: Dataset | None = None) -> None:
        """`among` defaults to the points at the position."""
        if among is None:
            among = self._clock.run.points_now
        chosen = (among, row) if row is not None and 0 <= row < len(among) else None
        if chosen != self._chosen:
            self._chosen = chosen
            self._clock.refresh()
            self.changed.emit()
