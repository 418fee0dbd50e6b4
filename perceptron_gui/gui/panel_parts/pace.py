"""Slows changing text down to a pace at which it can be read."""

from time import perf_counter

from perceptron_gui.gui.state.frame import Frame

_READING_SECONDS = 0.08


class Pace:
    """Digits that change 60 times a second cannot be read, and are slow to draw."""

    def __init__(self, seconds: float = _READING_SECONDS) -> None:
        self._seconds = seconds
        self._next = 0.0

    def skips(self, frame: Frame) -> bool:
        return self.waits(frame.moving)

    def waits(self, moving: bool) -> bool:
        if moving and perf_counter() < self._next:
            return True
        self._next = perf_counter() + self._seconds
        return False
